//! Expressions and initializers, with the parentheses that C or a reader needs.

use super::{Name, Printer, put};
use crate::c::initializer::Path;
use crate::c::tree::{BinaryOp, Builtin, ConstantUse, Designator, Expr, Init, Op, Spelling};
use crate::c::types::{Alias, Int, Kind, Type};
use crate::c::walk::Node;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Comma,
    Assignment,
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Unary,
    Postfix,
}

/// An operator's own precedence, and what its right operand needs to go without parentheses.
fn precedence(op: BinaryOp) -> (Precedence, Precedence) {
    match op {
        BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => (Precedence::Product, Precedence::Unary),
        BinaryOp::Add | BinaryOp::Sub => (Precedence::Sum, Precedence::Product),
        BinaryOp::Shl | BinaryOp::Shr => (Precedence::Shift, Precedence::Unary),
        BinaryOp::And => (Precedence::BitAnd, Precedence::Unary),
        BinaryOp::Xor => (Precedence::BitXor, Precedence::Unary),
        BinaryOp::Or => (Precedence::BitOr, Precedence::Unary),
        BinaryOp::Eq | BinaryOp::Ne => (Precedence::Equality, Precedence::Shift),
        _ => (Precedence::Relation, Precedence::Shift),
    }
}

impl Printer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, least: Precedence, out: &mut String) {
        let start = out.len();
        let own = match expr.spelling {
            Spelling::Macro | Spelling::VariadicMacro | Spelling::Pasted => self.through_macro(expr, out),
            _ => self.bare(expr, out),
        };
        if own < least {
            out.insert(start, '(');
            out.push(')');
        }
    }

    /// An expression that is converted as if by assignment, where a null pointer can be just `0`.
    pub(super) fn converted(&mut self, expr: &Expr, to: &Type, out: &mut String) {
        match expr.op {
            Op::Int(_) if expr.ty.is_pointer() && to.is_pointer() => out.push('0'),
            _ => self.expr(expr, Precedence::Assignment, out),
        }
    }

    fn text(&mut self, expr: &Expr, least: Precedence) -> String {
        let mut text = String::new();
        self.expr(expr, least, &mut text);
        text
    }

    fn through_macro(&mut self, expr: &Expr, out: &mut String) -> Precedence {
        let mut text = String::new();
        if let (Spelling::Macro, Op::Binary(op), [left, right]) =
            (expr.spelling, &expr.op, expr.args.as_slice())
        {
            // Braces do not shield their commas from a macro.
            let shielded = |text: String| if text.contains('{') { format!("({text})") } else { text };
            let [left, right] =
                [left, right].map(|operand| shielded(self.text(operand, Precedence::Assignment)));
            let name = self.output.fresh(b'M');
            self.emit(&format!("#define {name}(x, y) ((x) {} (y))\n", op.symbol()));
            put!(out, "{name}({left}, {right})");
            return Precedence::Postfix;
        }
        let own = self.bare(expr, &mut text);
        let is_word = text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match expr.spelling {
            Spelling::Pasted if is_word && expr.args.is_empty() => {
                self.need("#define CAT(x, y) x##y");
                put!(out, "CAT({}, {})", &text[..1], &text[1..]);
            }
            Spelling::VariadicMacro => {
                self.need("#define SAME(...) __VA_ARGS__");
                put!(out, "SAME({text})");
            }
            Spelling::Macro if !text.contains('\n') => {
                let name = self.output.fresh(b'M');
                self.emit(&format!("#define {name} {text}\n"));
                put!(out, "{name}");
            }
            _ => out.push_str(&text),
        }
        own
    }

    fn infix(&mut self, expr: &Expr, symbol: &str, least: [Precedence; 2], out: &mut String) {
        self.expr(&expr.args[0], least[0], out);
        out.push_str(if symbol == "," { "" } else { " " });
        out.push_str(symbol);
        out.push(' ');
        self.expr(&expr.args[1], least[1], out);
    }

    fn prefix(&mut self, symbol: &str, operand: &Expr, out: &mut String) -> Precedence {
        out.push_str(symbol);
        let start = out.len();
        self.expr(operand, Precedence::Unary, out);
        if matches!(symbol, "-" | "+") && out[start..].starts_with(symbol) {
            out.insert(start, ' ');
        }
        Precedence::Unary
    }

    fn bare(&mut self, expr: &Expr, out: &mut String) -> Precedence {
        use Precedence::{Assignment, Comma, Conditional, Equality, LogicalAnd, LogicalOr, Postfix, Unary};
        let args = expr.args.as_slice();
        match &expr.op {
            Op::Var(var) => put!(out, "{}", self.variable(*var)),
            Op::Int(value) => return self.integer(&expr.ty, *value, expr.spelling, out),
            Op::Float(value) => return self.floating(&expr.ty, *value, expr.spelling, out),
            Op::String(text) => self.string(text, expr.spelling, out),
            Op::Enumerator(id, position) => {
                put!(out, "{}{}", self.enumeration(*id), Name::short((*position).into()))
            }
            Op::Function(function) => put!(out, "{}", self.function(*function)),
            Op::Unary(op) => {
                return self.prefix(
                    ["+", "-", "~", "!", "__real__ ", "__imag__ "][*op as usize],
                    &args[0],
                    out,
                );
            }
            Op::Binary(op) => {
                let (own, right) = precedence(*op);
                let chains = own >= Precedence::Sum || (args[0].op == expr.op && !op.compares());
                self.infix(expr, op.symbol(), [if chains { own } else { right }, right], out);
                return own;
            }
            Op::LogicalAnd | Op::LogicalOr => {
                let (own, symbol) =
                    if expr.op == Op::LogicalAnd { (LogicalAnd, "&&") } else { (LogicalOr, "||") };
                self.infix(expr, symbol, [if args[0].op == expr.op { own } else { Equality }, Equality], out);
                return own;
            }
            Op::Comma => {
                self.infix(expr, ",", [Comma, Assignment], out);
                return Comma;
            }
            Op::Elvis => {
                self.infix(expr, "?:", [LogicalOr, Conditional], out);
                return Conditional;
            }
            Op::Conditional => {
                self.infix(expr, "?", [LogicalOr, LogicalOr], out);
                out.push_str(" : ");
                self.expr(&args[2], Conditional, out);
                return Conditional;
            }
            Op::Assign => {
                self.expr(&args[0], Unary, out);
                out.push_str(" = ");
                self.converted(&args[1], &args[0].ty, out);
                return Assignment;
            }
            Op::CompoundAssign(op) => {
                self.infix(expr, &[op.symbol(), "="].concat(), [Unary, Assignment], out);
                return Assignment;
            }
            Op::Step { up, postfix: false } => {
                return self.prefix(if *up { "++" } else { "--" }, &args[0], out);
            }
            Op::Step { up, .. } => {
                self.expr(&args[0], Postfix, out);
                out.push_str(if *up { "++" } else { "--" });
            }
            Op::Cast => {
                let cast = ["(", &self.declare(&expr.ty, ""), ")"].concat();
                return self.prefix(&cast, &args[0], out);
            }
            Op::AddressOf => return self.prefix("&", &args[0], out),
            Op::Deref => return self.prefix("*", &args[0], out),
            Op::Index => {
                let swapped = usize::from(expr.spelling == Spelling::Swapped && !args[0].ty.is_vector());
                self.expr(&args[swapped], Postfix, out);
                out.push('[');
                self.expr(&args[1 - swapped], Comma, out);
                out.push(']');
            }
            Op::Member(field) => self.member(&args[0], usize::from(*field), out),
            Op::Call => {
                self.expr(&args[0], Postfix, out);
                self.arguments(&args[1..], out);
            }
            Op::Builtin(builtin) => return self.builtin(*builtin, expr, out),
            Op::VaArg => put!(out, "va_arg(ap, {})", self.declare(&suffixable(&expr.ty), "")),
            Op::SizeOfExpr => return self.measure("sizeof", |printer| printer.text(&args[0], Comma), out),
            Op::SizeOf(ty) => return self.measure("sizeof", |printer| printer.declare(ty, ""), out),
            Op::AlignOf(ty) => return self.measure("_Alignof", |printer| printer.declare(ty, ""), out),
            Op::OffsetOf(record, field) => {
                self.need("#include <stddef.h>");
                let field = self.field_name(*record, usize::from(*field)).unwrap_or_default();
                put!(out, "offsetof({}, {field})", self.declare(&Kind::Record(*record).into(), ""));
            }
            Op::Literal(init) => {
                put!(out, "({})", self.declare(&expr.ty, ""));
                self.initializer(&expr.ty, init, out);
            }
            Op::Statements(block) => self.statement_expression(block, &args[0], out),
            Op::Generic(types) => self.generic(types, args, out),
            Op::Constant(place) => return self.constant(*place, &args[0], out),
            Op::Removed => {}
        }
        Postfix
    }

    fn measure(
        &mut self,
        keyword: &str,
        operand: impl FnOnce(&mut Self) -> String,
        out: &mut String,
    ) -> Precedence {
        put!(out, "{keyword}({})", operand(self));
        Precedence::Unary
    }

    fn member(&mut self, mut base: &Expr, position: usize, out: &mut String) {
        let name =
            base.ty.as_record().and_then(|record| self.field_name(record, position)).unwrap_or_default();
        while self.unit.names_anonymous_member(base) {
            base = &base.args[0];
        }
        let through_pointer = base.op == Op::Deref;
        self.expr(if through_pointer { &base.args[0] } else { base }, Precedence::Postfix, out);
        out.push_str(if through_pointer { "->" } else { "." });
        out.push_str(&name);
    }

    fn arguments(&mut self, arguments: &[Expr], out: &mut String) {
        out.push('(');
        for (position, argument) in arguments.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { ", " });
            self.expr(argument, Precedence::Assignment, out);
        }
        out.push(')');
    }

    fn generic(&mut self, types: &[Type], args: &[Expr], out: &mut String) {
        put!(out, "_Generic({}", self.text(&args[0], Precedence::Assignment));
        for (position, arm) in args[1..].iter().enumerate() {
            let ty =
                types.get(position).map_or("default".to_owned(), |ty| self.declare(&ty.unqualified(), ""));
            put!(out, ", {ty}: {}", self.text(arm, Precedence::Assignment));
        }
        out.push(')');
    }

    fn constant(&mut self, place: ConstantUse, operand: &Expr, out: &mut String) -> Precedence {
        let text = self.text(operand, Precedence::Conditional);
        if place == ConstantUse::ArrayBound {
            return self.measure("sizeof", |_| format!("char[{text}]"), out);
        }
        let name = self.output.fresh(b'K');
        self.emit(&match place {
            ConstantUse::Enumerator => format!("enum {{ {name} = {text} }};\n"),
            _ => format!("#if {text}\n#define {name} 1\n#else\n#define {name} 0\n#endif\n"),
        });
        put!(out, "{name}");
        Precedence::Postfix
    }

    fn builtin(&mut self, builtin: Builtin, expr: &Expr, out: &mut String) -> Precedence {
        let size_t = super::declarator::int_name(Int::size_t(&self.unit.target));
        let operand = self.unit.promoted(&expr.args[0]).into_int().unwrap_or(self.unit.int());
        let (size, signed) =
            (super::literal::length_modifier(operand), super::declarator::int_name(operand.with_sign(true)));
        let library = |result: &str, name: &str, params: &str| {
            (name.to_owned(), Some(format!("{result}{name}({params});")))
        };
        let intrinsic = |name: &str, suffix: &str| (format!("__builtin_{name}{suffix}"), None);
        let (name, prototype) = match builtin {
            Builtin::Memcpy => library("void *", "memcpy", &format!("void *, const void *, {size_t}")),
            Builtin::Memmove => library("void *", "memmove", &format!("void *, const void *, {size_t}")),
            Builtin::Memset => library("void *", "memset", &format!("void *, int, {size_t}")),
            Builtin::Memcmp(_) => library("int ", "memcmp", &format!("const void *, const void *, {size_t}")),
            Builtin::Strcmp(_) => library("int ", "strcmp", "const char *, const char *"),
            Builtin::Strlen => library(&format!("{size_t} "), "strlen", "const char *"),
            Builtin::Strcpy => library("char *", "strcpy", "char *, const char *"),
            Builtin::Strchr => library("char *", "strchr", "const char *, int"),
            Builtin::Abs => library(&format!("{signed} "), &format!("{size}abs"), &signed),
            Builtin::Popcount => intrinsic("popcount", size),
            Builtin::Parity => intrinsic("parity", size),
            Builtin::Clz => intrinsic("clz", size),
            Builtin::Ctz => intrinsic("ctz", size),
            Builtin::Ffs => intrinsic("ffs", size),
            Builtin::ByteSwap => intrinsic("bswap", &(self.unit.layouts().size(&expr.ty) * 8).to_string()),
            Builtin::Overflow(BinaryOp::Add) => intrinsic("add", "_overflow"),
            Builtin::Overflow(BinaryOp::Sub) => intrinsic("sub", "_overflow"),
            Builtin::Overflow(_) => intrinsic("mul", "_overflow"),
            Builtin::Expect => intrinsic("expect", ""),
            Builtin::RoundTrip => {
                let casts = format!("({})({size_t})", self.declare(&expr.ty, ""));
                return self.prefix(&casts, &expr.args[0], out);
            }
            Builtin::IsAligned(bytes) => {
                put!(out, "({size_t}){} % {bytes} == 0", self.text(&expr.args[0], Precedence::Unary));
                return Precedence::Equality;
            }
        };
        prototype.inspect(|prototype| self.need(prototype));
        out.push_str(&name);
        self.arguments(&expr.args, out);
        let (Builtin::Memcmp(op) | Builtin::Strcmp(op)) = builtin else { return Precedence::Postfix };
        put!(out, " {} 0", op.symbol());
        Precedence::Equality
    }

    pub(super) fn initializer(&mut self, ty: &Type, init: &Init, out: &mut String) {
        let designates = |node: Node<'_>| matches!(node, Node::Init(Init::List(items)) if items.iter().any(|item| !item.designators.is_empty()));
        match init {
            Init::Expr(expr) => self.converted(expr, ty, out),
            // Only the names in designators need each item's type.
            _ if Node::Init(init).any(designates) => {
                self.list(init, &mut self.unit.item_paths(ty, init).unwrap_or_default().into_iter(), out)
            }
            _ => self.list(init, &mut std::iter::empty(), out),
        }
    }

    fn list(&mut self, init: &Init, paths: &mut dyn Iterator<Item = Path>, out: &mut String) {
        let items = match init {
            Init::List(items) => items,
            Init::Expr(expr) => return self.converted(expr, &expr.ty, out),
        };
        out.push('{');
        for (position, item) in items.iter().enumerate() {
            out.push_str(if position == 0 { " " } else { ", " });
            for (designator, (outer, _)) in item.designators.iter().zip(paths.next().unwrap_or_default()) {
                match (*designator, outer.as_record()) {
                    (Designator::At(field), Some(record)) => {
                        out.extend(self.field_name(record, field as usize).map(|name| format!(".{name}")))
                    }
                    (Designator::At(index), None) => put!(out, "[{index}]"),
                    (Designator::Range(first, last), _) => put!(out, "[{first} ... {last}]"),
                }
            }
            out.push_str(if item.designators.is_empty() { "" } else { " = " });
            self.list(&item.init, paths, out);
        }
        out.push_str(if items.is_empty() { "}" } else { " }" });
    }
}

/// `va_arg` needs a type that becomes a pointer by a `*` after it.
fn suffixable(ty: &Type) -> Type {
    let has_brackets = std::iter::successors(ty.pointee(), |inner| inner.pointee())
        .any(|inner| matches!(inner.kind, Kind::Array(..) | Kind::Function(_)));
    if has_brackets { Type { alias: Alias::Typedef, ..ty.clone() } } else { ty.clone() }
}
