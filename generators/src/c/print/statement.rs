//! Statements, declarations and function definitions.

use super::declarator::{alignment_words, int_name, parameter_list};
use super::expression::Precedence;
use super::{Name, Printer, Style, put};
use crate::c::arithmetic::Number;
use crate::c::tree::{
    Expr, FuncId, Init, Loop, LoopForm, NodeId, Shadow, Spelling, Stmt, StmtKind, Storage, VarId,
};
use crate::c::types::{Alias, Float, Kind, Length, Rank, Type};

impl Printer<'_> {
    fn pad(&self, out: &mut String) {
        (0..self.indent).for_each(|_| out.push_str("    "));
    }

    fn name_variable(&mut self, id: VarId) -> String {
        let var = self.unit.var(id);
        let name = match var.shadows {
            Some(Shadow::Var(outer)) => self.variable(outer),
            Some(Shadow::OwnTypedef) => self.fresh_typedef(&var.ty.unqualified()),
            None if self.function.is_none() => self.output.fresh(b'g'),
            None => {
                self.locals += 1;
                Name::short(self.locals - 1)
            }
        };
        self.vars[usize::from(id)] = name;
        self.declared[self.file].vars[usize::from(id)] = true;
        name.to_string()
    }

    fn parameter(&mut self, id: VarId) -> String {
        let (name, var) = (self.name_variable(id), self.unit.var(id));
        let ty = match var.ty.pointee().filter(|_| var.open_bound) {
            Some(function @ Type { kind: Kind::Function(_), .. }) => function.clone(),
            Some(element) => element.clone().array_of(Length::Flexible),
            None => var.ty.clone(),
        };
        [if var.storage == Storage::Register { "register " } else { "" }, &self.declare(&ty, &name)].concat()
    }

    fn head(&mut self, id: FuncId, params: &str) -> String {
        let (function, name) = (self.unit.function(id), self.function_name(id));
        [
            if function.style.is_static { "static " } else { "" },
            &self.declare(&function.result, &format!("{name}({params})")),
        ]
        .concat()
    }

    pub(super) fn prototype(&mut self, id: FuncId) {
        let function = self.unit.function(id);
        let unnamed = |printer: &mut Self, ty: &Type| match ty.pointee().and_then(Type::pointee) {
            // Only a prototype may leave a variable length open.
            Some(element) if ty.is_variably_modified() => printer.declare(element, "(*)[*]"),
            _ => printer.declare(ty, ""),
        };
        let params = function.params.iter().map(|param| unnamed(self, &self.unit.var(*param).ty)).collect();
        let head = self.head(id, &parameter_list(params, function.variadic));
        self.emit(&format!("{head};\n"));
    }

    fn is_main(&self) -> bool {
        self.harness.style == Style::Main
            && self.function.is_some_and(|id| usize::from(id) + 1 == self.unit.functions.len())
    }

    pub(super) fn definition(&mut self, id: FuncId, out: &mut String) {
        let function = self.unit.function(id);
        (self.function, self.locals) = (Some(id), 0);
        // Without a declaration that lacks `inline`, there would be no external definition.
        if function.style.prototyped || (function.style.inline && !function.style.is_static) {
            self.function(id);
        }
        self.declared[self.file].functions[usize::from(id)] = true;
        let params: Vec<String> = function.params.iter().map(|param| self.parameter(*param)).collect();
        out.push_str(if function.style.noinline { "__attribute__((noinline)) " } else { "" });
        if self.is_main() {
            out.push_str("int main(void)");
        } else if function.style.old_style {
            let names: Vec<String> =
                function.params.iter().map(|param| self.vars[usize::from(*param)].to_string()).collect();
            put!(out, "{} {};", self.head(id, &names.join(", ")), params.join("; "));
        } else {
            let head = self.head(id, &parameter_list(params, function.variadic));
            let (linkage, rest) = head.split_at(if function.style.is_static { "static ".len() } else { 0 });
            put!(out, "{linkage}{}{rest}", if function.style.inline { "inline " } else { "" });
        }
        if self.is_main() {
            self.braced(&function.body, &[], "return 0;", out);
        } else {
            self.compact(&function.body, out);
        }
        out.push('\n');
    }

    fn lines(&mut self, block: &[Stmt], followed: bool, out: &mut String) {
        for (position, stmt) in block.iter().enumerate() {
            let is_label = matches!(stmt.kind, StmtKind::Label(_) | StmtKind::Case(_));
            self.indent -= usize::from(is_label);
            let start = out.len();
            self.statement(stmt, out);
            self.indent += usize::from(is_label);
            if position > 0 {
                self.join_declarations(&block[position - 1], stmt, start, out);
            }
            // Before C23 only a statement can follow a label.
            if is_label && block.get(position + 1).map_or(!followed, Stmt::is_declaration) {
                out.insert(out.len() - 1, ';');
            }
        }
    }

    /// Turns `T a;` and `T *b;`, the latter printed from `start`, into `T a, *b;`.
    fn join_declarations(&mut self, first: &Stmt, second: &Stmt, start: usize, out: &mut String) {
        let (StmtKind::Declare(first, _), StmtKind::Declare(second, _)) = (&first.kind, &second.kind) else {
            return;
        };
        let (first, second) = (self.unit.var(*first), self.unit.var(*second));
        if let Some(base) =
            first.specifiers().filter(|base| second.joined && second.specifiers() == Some(base))
        {
            let specifiers = format!("{}{} ", "    ".repeat(self.indent), self.declare(base, ""));
            if out[start..].starts_with(&specifiers) {
                out.replace_range(start - ";\n".len()..start + specifiers.len(), ", ");
            }
        }
    }

    fn braced(&mut self, block: &[Stmt], first: &[&str], last: &str, out: &mut String) {
        out.push_str(if out.ends_with([' ', '(']) { "{\n" } else { " {\n" });
        self.indent += 1;
        for line in first {
            self.pad(out);
            put!(out, "{line}\n");
        }
        self.lines(block, !last.is_empty(), out);
        if !last.is_empty() {
            self.pad(out);
            put!(out, "{last}\n");
        }
        self.indent -= 1;
        self.pad(out);
        out.push('}');
    }

    /// A block in braces, on one line if it is at most one simple statement.
    fn compact(&mut self, block: &[Stmt], out: &mut String) {
        match block {
            [] => out.push_str(" {}"),
            [only] if is_simple(only) => {
                out.push_str(" { ");
                self.unpadded(only, out);
                out.push_str(" }");
            }
            _ => self.braced(block, &[], "", out),
        }
    }

    fn body(&mut self, block: &[Stmt], out: &mut String) {
        match block {
            [only] if is_simple(only) => {
                out.push(' ');
                self.unpadded(only, out);
            }
            _ => self.compact(block, out),
        }
    }

    pub(super) fn statement_expression(&mut self, block: &[Stmt], last: &Expr, out: &mut String) {
        let typedefs = self.local_typedefs.take();
        out.push_str("({\n");
        self.indent += 1;
        self.lines(block, false, out);
        self.pad(out);
        self.expr(last, Precedence::Comma, out);
        self.indent -= 1;
        out.push_str("; })");
        self.local_typedefs = typedefs;
    }

    pub(super) fn statement(&mut self, stmt: &Stmt, out: &mut String) {
        self.pad(out);
        let start = out.len();
        if self.function.is_some() && matches!(stmt.kind, StmtKind::Declare(..)) {
            self.local_typedefs = Some(Vec::new());
        }
        self.unpadded(stmt, out);
        for line in self.local_typedefs.take().into_iter().flatten().rev() {
            out.insert_str(start, &(line + &"    ".repeat(self.indent)));
        }
        out.push('\n');
    }

    fn keyword_with(&mut self, keyword: &str, operand: &Expr, out: &mut String) {
        put!(out, "{keyword} (");
        self.expr(operand, Precedence::Comma, out);
        out.push(')');
    }

    fn unpadded(&mut self, stmt: &Stmt, out: &mut String) {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.expr(expr, Precedence::Comma, out),
            StmtKind::Declare(var, init) => self.declaration(*var, init.as_ref(), out),
            StmtKind::DefineRecord(record) => out.push_str(&self.record_definition(*record)),
            StmtKind::Redeclare(name) => {
                let mut word = String::new();
                self.expr(name, Precedence::Comma, &mut word);
                put!(out, "extern {}", self.declare(&name.ty, &word));
            }
            StmtKind::Observe(expr) => self.observe(stmt.id, expr, out),
            StmtKind::StaticAssert(expr) => {
                out.push_str("_Static_assert(");
                self.expr(expr, Precedence::Conditional, out);
                out.push_str(", \"\")");
            }
            StmtKind::Goto(label) => put!(out, "goto L{label}"),
            StmtKind::Break => out.push_str("break"),
            StmtKind::Continue => out.push_str("continue"),
            StmtKind::Return(None) => out.push_str(if self.is_main() { "return 0" } else { "return" }),
            StmtKind::Return(Some(value)) => {
                out.push_str("return ");
                self.expr(value, Precedence::Assignment, out);
            }
            StmtKind::LongJump => put!(out, "longjmp({}, 1)", self.jump_buffer()),
            _ => return self.compound(stmt, out),
        }
        out.push(';');
    }

    fn compound(&mut self, stmt: &Stmt, out: &mut String) {
        match &stmt.kind {
            StmtKind::Block(block) => self.braced(block, &[], "", out),
            StmtKind::If(condition, then, otherwise) => {
                self.keyword_with("if", condition, out);
                self.branches(then, otherwise, out);
            }
            StmtKind::SetJump(first, second) => {
                put!(out, "if (setjmp({}) == 0)", self.jump_buffer());
                self.branches(first, second, out);
            }
            StmtKind::Loop(repeat) => self.repeat(repeat, out),
            StmtKind::Switch(value, body) => {
                self.keyword_with("switch", value, out);
                self.braced(body, &[], "", out);
            }
            StmtKind::Case(values) => {
                out.push_str(if values.is_empty() { "default" } else { "case " });
                for (position, value) in values.iter().enumerate() {
                    out.push_str(if position == 0 { "" } else { " ... " });
                    self.expr(value, Precedence::LogicalOr, out);
                }
                out.push(':');
            }
            StmtKind::Label(label) => put!(out, "L{label}:"),
            StmtKind::ComputedGoto(index, labels) => {
                let addresses: Vec<String> = labels.iter().map(|label| format!("&&L{label}")).collect();
                put!(out, "{{ static void *to[] = {{ {} }}; goto *to[", addresses.join(", "));
                self.expr(index, Precedence::Comma, out);
                out.push_str("]; }");
            }
            StmtKind::Variadic(block) => {
                self.need("#include <stdarg.h>");
                let last = self
                    .function
                    .and_then(|id| self.unit.function(id).params.last())
                    .map(|last| self.vars[usize::from(*last)]);
                let start = format!("va_start(ap, {});", last.unwrap_or_default());
                let nested = [StmtKind::Block(block.clone()).into()];
                // C89 has no declaration after `va_start`.
                self.braced(
                    if block.first().is_some_and(Stmt::is_declaration) { &nested } else { block },
                    &["va_list ap;", &start],
                    "va_end(ap);",
                    out,
                );
            }
            _ => {}
        }
    }

    fn branches(&mut self, then: &[Stmt], otherwise: &[Stmt], out: &mut String) {
        self.body(then, out);
        if otherwise.is_empty() {
            return;
        }
        if out.ends_with('}') {
            out.push(' ');
        } else {
            out.push('\n');
            self.pad(out);
        }
        out.push_str("else");
        self.body(otherwise, out);
    }

    fn repeat(&mut self, repeat: &Loop, out: &mut String) {
        match repeat.form {
            LoopForm::While => self.keyword_with("while", &repeat.condition, out),
            LoopForm::DoWhile => out.push_str("do"),
            LoopForm::For => {
                out.push_str("for (");
                match repeat.start.first() {
                    Some(start) => self.unpadded(start, out),
                    None => out.push(';'),
                }
                out.push(' ');
                self.expr(&repeat.condition, Precedence::Comma, out);
                out.push_str("; ");
                repeat.step.iter().for_each(|step| self.expr(step, Precedence::Comma, out));
                out.push(')');
            }
        }
        self.body(&repeat.body, out);
        if repeat.form == LoopForm::DoWhile {
            self.keyword_with(" while", &repeat.condition, out);
            out.push(';');
        }
    }

    fn jump_buffer(&mut self) -> Name {
        self.need("#include <setjmp.h>");
        self.jump_buffer.unwrap_or_else(|| {
            let name = self.output.fresh(b'j');
            self.emit(&format!("static jmp_buf {name};\n"));
            *self.jump_buffer.insert(name)
        })
    }

    fn declaration(&mut self, id: VarId, init: Option<&Init>, out: &mut String) {
        let var = self.unit.var(id);
        let (name, (before, after)) = (self.name_variable(id), alignment_words(var.align));
        let storage = ["", "register ", "static "][var.storage as usize];
        let mut declarator = match &var.ty.kind {
            _ if var.shadows == Some(Shadow::OwnTypedef) => {
                self.declare(&Type { quals: var.ty.quals, ..Type::VOID }, &name).replace("void", &name)
            }
            _ => self.declare(&var.ty, &name),
        };
        if var.tentative {
            self.emit(&format!("{storage}{before}{declarator}{after};\n"));
        }
        if let (Kind::Array(element, _), true) = (&var.ty.kind, var.open_bound) {
            declarator = self.declare(
                &Type { alias: Alias::None, ..Type::clone(element).array_of(Length::Flexible) },
                &name,
            );
        }
        put!(out, "{storage}{before}{declarator}{after}");
        if let Some(cleanup) = var.cleanup {
            put!(out, " __attribute__((cleanup({})))", self.function(cleanup));
        }
        if let Some(init) = init {
            // A typedef for the initializer could not see the variable.
            let typedefs = self.local_typedefs.take();
            out.push_str(" = ");
            self.initializer(&var.ty, init, out);
            self.local_typedefs = typedefs;
        }
    }

    fn observe(&mut self, at: NodeId, expr: &Expr, out: &mut String) {
        let int =
            self.unit.promoted(expr).into_int().filter(|_| expr.ty.is_printable()).unwrap_or(self.unit.int());
        let needs_cast = expr.ty.is_printable() && (expr.facts.vague || int.rank > Rank::LongLong);
        let shown = if needs_cast {
            self.harness.sum.with_sign(expr.ty.as_int().is_some_and(|int| int.signed))
        } else {
            int
        };
        if self.harness.style == Style::Checksum {
            out.push_str("mix(");
        } else {
            self.need(super::harness::PRINTF);
            put!(
                out,
                "printf(\"%{}{}\\n\", ",
                super::literal::length_modifier(shown),
                if shown.signed { 'd' } else { 'u' }
            );
        }
        if !expr.ty.is_printable() {
            self.comparison(expr, self.run.compared_with(at), out);
        } else if needs_cast && self.harness.style != Style::Checksum {
            put!(out, "({})", int_name(shown));
            self.expr(expr, Precedence::Unary, out);
        } else {
            self.expr(expr, Precedence::Assignment, out);
        }
        out.push(')');
    }

    fn comparison(&mut self, expr: &Expr, first: Option<Number>, out: &mut String) {
        let start = out.len();
        self.expr(expr, Precedence::Shift, out);
        let ty = expr.ty.unqualified();
        match (first, &ty.kind) {
            (Some(Number::Float(value)), _) if value.is_nan() => *out += &format!(" != {}", &out[start..]),
            // No finite value that the evaluator allows comes near these.
            (Some(Number::Float(value)), Kind::Float(float)) if value.is_infinite() => {
                put!(
                    out,
                    " {}{}",
                    if value > 0.0 { "> " } else { "< -" },
                    if *float >= Float::Double { "1e300" } else { "1e38f" }
                );
            }
            (Some(Number::Float(value)), _) => {
                out.push_str(" == ");
                self.floating(&ty, value, Spelling::Plain, out);
            }
            (Some(Number::Complex(real, imaginary)), Kind::Complex(float)) => {
                out.push_str(" == ");
                self.floating(&(*float).into(), real, Spelling::Plain, out);
                if imaginary != 0.0 {
                    out.push_str(" + ");
                    self.floating(&ty, imaginary, Spelling::Plain, out);
                }
            }
            (Some(Number::Int(value)), _) => {
                out.push_str(" == ");
                self.integer(&ty, value, Spelling::Hex, out);
            }
            _ => out.push_str(" == 0"),
        }
    }
}

fn is_simple(stmt: &Stmt) -> bool {
    use StmtKind::{Break, Continue, Expr, Goto, LongJump, Observe, Return};
    matches!(stmt.kind, Expr(_) | Observe(_) | Goto(_) | Break | Continue | Return(_) | LongJump)
}
