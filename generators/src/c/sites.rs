//! Names the features that meet at each place in a unit.

use super::eval::Run;
use super::initializer::Write;
use super::tree::{
    BinaryOp, Builtin, ConstantUse, Encoding, Expr, FuncId, Init, LoopForm, NodeId, Op, Shadow, Spelling,
    Stmt, StmtKind, Storage, Text, UnaryOp, Unit, VarId,
};
use super::type_features::{self, DeepFeatures};
use super::types::{Kind, Type};
use super::walk::Node;
use crate::{Feature as F, FeatureSet};

/// What has to go for a site to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Node(NodeId),
    /// The initializer of a declaration.
    Initializer(NodeId),
    Function(FuncId),
    /// The linkage, attributes and old style of a function.
    Style(FuncId),
}

/// So common that they tell no two bugs apart: they count as features, but belong to no site.
pub const AMBIENT: FeatureSet = FeatureSet::of(&[F::MIXED_DECLARATIONS, F::FOR_DECLARATION]);

pub fn each_site(unit: &Unit, run: &Run, visit: &mut impl FnMut(Owner, FeatureSet)) {
    let deep = DeepFeatures::new(&unit.records);
    let mut survey = Survey {
        unit,
        run,
        deep,
        visit,
        function: None,
        context: FeatureSet::EMPTY,
        breaks_loop: false,
        switched: FeatureSet::EMPTY,
    };
    survey.block(&unit.globals, false);
    for (id, _) in (0..).zip(&unit.functions).filter(|(_, function)| !function.removed) {
        survey.function(id);
    }
}

struct Survey<'a, V> {
    unit: &'a Unit,
    run: &'a Run,
    deep: DeepFeatures<'a>,
    visit: &'a mut V,
    function: Option<FuncId>,
    /// Where the constant expression being surveyed is used.
    context: FeatureSet,
    breaks_loop: bool,
    /// The features of the innermost switch's operand.
    switched: FeatureSet,
}

const fn set(features: &[F]) -> FeatureSet {
    FeatureSet::of(features)
}

fn flags<const N: usize>(rows: [(bool, F); N]) -> FeatureSet {
    let mut set = FeatureSet::EMPTY;
    rows.into_iter().for_each(|(present, feature)| set.insert_if(present, feature));
    set
}

pub fn of_operator(op: BinaryOp) -> FeatureSet {
    match op {
        BinaryOp::Add => FeatureSet::EMPTY,
        BinaryOp::Sub => set(&[F::SUBTRACT]),
        BinaryOp::And => set(&[F::BITWISE]),
        BinaryOp::Or => set(&[F::BITWISE, F::BIT_OR]),
        BinaryOp::Xor => set(&[F::BITWISE, F::BIT_XOR]),
        BinaryOp::Mul => set(&[F::MULTIPLY]),
        BinaryOp::Div => set(&[F::DIVIDE]),
        BinaryOp::Rem => set(&[F::DIVIDE, F::REMAINDER]),
        BinaryOp::Shl => set(&[F::SHIFT]),
        BinaryOp::Shr => set(&[F::SHIFT, F::SHIFT_RIGHT]),
        BinaryOp::Eq | BinaryOp::Ne => set(&[F::COMPARE]),
        _ => set(&[F::COMPARE, F::ORDER]),
    }
}

fn of_builtin(builtin: Builtin) -> F {
    match builtin {
        Builtin::Popcount | Builtin::Parity | Builtin::Clz | Builtin::Ctz | Builtin::Ffs => F::BIT_BUILTIN,
        Builtin::ByteSwap => F::BYTE_SWAP,
        Builtin::Overflow(_) => F::OVERFLOW_BUILTIN,
        Builtin::Expect => F::EXPECT,
        Builtin::RoundTrip => F::POINTER_ROUND_TRIP,
        Builtin::IsAligned(_) => F::ALIGNMENT_TEST,
        _ => F::LIBRARY_CALL,
    }
}

fn of_text(text: &Text) -> FeatureSet {
    flags([
        (true, F::STRING),
        (text.units.is_empty(), F::EMPTY_STRING),
        (text.encoding == Encoding::Wide, F::WIDE_STRING),
        (matches!(text.encoding, Encoding::Utf8 | Encoding::Utf16 | Encoding::Utf32), F::UNICODE_STRING),
        (
            text.units.iter().any(|unit| !(32..127).contains(unit) || b"\\\"?".contains(&(*unit as u8))),
            F::ESCAPE,
        ),
    ])
}

fn of_spelling(expr: &Expr) -> FeatureSet {
    set(match (expr.spelling, &expr.op) {
        (Spelling::Plain, _) => &[],
        (Spelling::Hex | Spelling::Octal, Op::String(_)) => &[F::ESCAPE],
        (Spelling::Hex, Op::Float(_)) => &[F::HEX_FLOAT],
        (Spelling::Hex | Spelling::Octal, _) => &[F::HEX_LITERAL],
        (Spelling::Binary, _) => &[F::BINARY_LITERAL],
        (Spelling::Separated, _) => &[F::DIGIT_SEPARATOR],
        (Spelling::Character, Op::Int(32..=126)) => &[F::CHARACTER_LITERAL],
        (Spelling::Character, _) => &[F::CHARACTER_LITERAL, F::ESCAPE],
        (Spelling::Exponent, _) => &[F::EXPONENT],
        (Spelling::Concatenated, _) => &[F::CONCATENATION],
        (Spelling::Stringized, _) => &[F::MACRO, F::STRINGIZE],
        (Spelling::Swapped, _) => &[F::SWAPPED_INDEX],
        (Spelling::Macro, _) => &[F::MACRO],
        (Spelling::VariadicMacro, _) => &[F::MACRO, F::VARIADIC_MACRO],
        (Spelling::Pasted, _) => &[F::MACRO, F::TOKEN_PASTE],
    })
}

impl<V: FnMut(Owner, FeatureSet)> Survey<'_, V> {
    #[inline]
    fn site(&mut self, at: NodeId, features: FeatureSet) {
        if !features.is_empty() {
            (self.visit)(Owner::Node(at), features | self.context);
        }
    }

    fn within(&mut self, context: FeatureSet, inside: impl FnOnce(&mut Self)) {
        let outer = self.context;
        self.context |= context;
        inside(self);
        self.context = outer;
    }

    #[inline]
    fn operand(&self, expr: &Expr) -> FeatureSet {
        let big = matches!(expr.op, Op::Int(value) if !(i32::MIN.into()..=u32::MAX.into()).contains(&value));
        let non_finite = self.run.visits.get(expr.id as usize).is_some_and(|visit| visit.non_finite);
        type_features::shallow(&expr.ty, &self.unit.records)
            | flags([
                (expr.facts.bits != 0, F::BIT_FIELD),
                (big, F::BIG_CONSTANT),
                (non_finite, F::NON_FINITE),
            ])
    }

    /// A value on its way into an object or through a call.
    fn passage(&self, to: &Type, from: &Expr) -> FeatureSet {
        let target = type_features::shallow(to, &self.unit.records);
        let keeps_value = match (&from.op, &to.kind) {
            (Op::Int(value), Kind::Int(int)) => int.holds(*value),
            (Op::Int(_), _) => true,
            _ => !to.is_arithmetic() || to.kind == from.ty.kind,
        };
        match &from.op {
            Op::String(text) => target | of_text(text),
            _ if to.as_record().is_some() => self.deep.of(&to.unqualified()),
            Op::Int(_) if keeps_value => target | (self.operand(from) & set(&[F::BIG_CONSTANT])),
            _ if keeps_value => target,
            _ => target | self.operand(from) | set(&[F::CONVERSION]),
        }
    }

    fn tested(&self, condition: &Expr) -> FeatureSet {
        let features = self.operand(condition);
        features | flags([(!features.is_empty(), F::TRUTH_TEST)])
    }

    fn function(&mut self, id: FuncId) {
        let function = self.unit.function(id);
        self.function = Some(id);
        let style = function.style;
        let styled = [
            (style.is_static, F::STATIC_FUNCTION),
            (style.inline, F::INLINE),
            (style.noinline, F::NOINLINE),
            (style.old_style, F::OLD_STYLE),
            (style.prototyped, F::PROTOTYPE),
            (style.elsewhere, F::SEPARATE_UNIT),
        ];
        (self.visit)(Owner::Style(id), flags(styled));
        let result =
            flags([(function.result.is_aggregate(), F::STRUCT_RETURN), (function.variadic, F::VARARGS)]);
        (self.visit)(Owner::Function(id), self.deep.of(&function.result) | result);
        for &param in &function.params {
            let passing = flags([(self.unit.var(param).ty.is_aggregate(), F::STRUCT_ARGUMENT)]);
            let declared = self.variable(param);
            (self.visit)(Owner::Function(id), declared | passing);
        }
        self.block(&function.body, false);
    }

    fn variable(&self, id: VarId) -> FeatureSet {
        let (var, is_local) = (self.unit.var(id), self.function.is_some());
        let is_static = !is_local || var.storage == Storage::Static;
        let align = self.unit.layouts().align(&var.ty).max(var.align.map_or(1, |align| align.bytes.into()));
        let own = flags([
            (is_static, F::STATIC_STORAGE),
            (is_static && is_local, F::STATIC_LOCAL),
            (var.storage == Storage::Register, F::REGISTER),
            (var.shadows.is_some(), F::SHADOWING),
            (var.shadows == Some(Shadow::OwnTypedef), F::TYPEDEF),
            (var.cleanup.is_some(), F::CLEANUP),
            (var.tentative, F::TENTATIVE),
            (var.open_bound, if var.ty.is_array() { F::OPEN_BOUND } else { F::ARRAY_PARAMETER }),
            (var.joined, F::DECLARATOR_LIST),
            (!is_static && align > 2 * usize::from(self.unit.target.pointer_size), F::OVER_ALIGNED_LOCAL),
        ]);
        own | self.deep.of(&var.ty) | type_features::of_alignment(var.align)
    }

    fn initializer(&mut self, owner: Owner, declared: FeatureSet, ty: &Type, init: &Init) {
        let is_static = declared.contains(F::STATIC_STORAGE);
        self.within(declared & set(&[F::STATIC_STORAGE]), |survey| {
            let Ok(plan) = survey.unit.plan(ty, init) else { return };
            let mut whole = declared | plan.features;
            for write in &plan.writes {
                let Write::Store(slot, expr) = write else { continue };
                let addresses = is_static && slot.ty.is_pointer() && !expr.is_literal();
                let own = flags([
                    (slot.bits != 0, F::BIT_FIELD),
                    (addresses, F::ADDRESS_CONSTANT),
                    (slot.ty.as_record().is_some(), F::AGGREGATE_COPY),
                ]);
                let owner =
                    if expr.ty.is_arithmetic() && !expr.is_literal() { Owner::Node(expr.id) } else { owner };
                let passed = survey.passage(slot.ty, expr);
                (survey.visit)(owner, passed | own | survey.context);
                let is_dynamic =
                    !is_static && !expr.facts.constant && !matches!(expr.op, Op::String(_) | Op::Int(_));
                whole.insert_if(is_dynamic && matches!(init, Init::List(_)), F::DYNAMIC_INITIALIZER);
                whole |= if let (Op::String(text), true) = (&expr.op, slot.ty.is_array()) {
                    of_text(text)
                } else {
                    FeatureSet::EMPTY
                };
            }
            (survey.visit)(owner, whole);
            survey.initial_values(init);
        });
    }

    fn initial_values(&mut self, init: &Init) {
        match init {
            Init::Expr(expr) => self.expr(expr, true),
            Init::List(items) => items.iter().for_each(|item| self.initial_values(&item.init)),
        }
    }

    fn block(&mut self, block: &[Stmt], is_switch_body: bool) {
        for (position, stmt) in block.iter().enumerate() {
            if stmt.is_declaration() && position > 0 && !block[position - 1].is_declaration() {
                self.site(stmt.id, set(&[F::MIXED_DECLARATIONS]));
            }
            let features = self.statement(stmt, is_switch_body);
            self.site(stmt.id, features);
        }
    }

    fn statement(&mut self, stmt: &Stmt, in_switch_body: bool) -> FeatureSet {
        let outer = (self.breaks_loop, self.switched);
        let features = match &stmt.kind {
            StmtKind::Expr(expr) => {
                self.expr(expr, false);
                return FeatureSet::EMPTY;
            }
            StmtKind::Declare(var, init) => {
                let declared = self.variable(*var);
                init.iter().for_each(|init| {
                    self.initializer(Owner::Initializer(stmt.id), declared, &self.unit.var(*var).ty, init)
                });
                return declared;
            }
            StmtKind::StaticAssert(expr) => {
                self.within(set(&[F::STATIC_ASSERT]), |survey| survey.expr(expr, true));
                return set(&[F::STATIC_ASSERT]);
            }
            StmtKind::Case(values) => {
                values
                    .iter()
                    .for_each(|value| self.within(set(&[F::SWITCH]), |survey| survey.expr(value, true)));
                let own = flags([
                    (true, F::SWITCH),
                    (values.is_empty(), F::DEFAULT),
                    (values.len() > 1, F::CASE_RANGE),
                    (!in_switch_body, F::NESTED_CASE),
                ]);
                return values
                    .iter()
                    .map(|value| self.operand(value) | self.switched)
                    .collect::<FeatureSet>()
                    | own;
            }
            StmtKind::Switch(value, body) => {
                (self.breaks_loop, self.switched) = (false, self.operand(value));
                self.expr(value, true);
                self.block(body, true);
                (self.breaks_loop, self.switched) = outer;
                return self.operand(value) | set(&[F::SWITCH]);
            }
            StmtKind::DefineRecord(record) => {
                let shadows = self.unit.record(*record).shadows.is_some();
                self.deep.of(&Kind::Record(*record).into())
                    | flags([(true, F::LOCAL_TAG), (shadows, F::SHADOWING)])
            }
            StmtKind::Redeclare(name) => self.deep.of(&name.ty) | set(&[F::REDECLARATION]),
            StmtKind::Observe(expr) => {
                let imaginary = matches!(expr.ty.kind, Kind::Complex(_));
                let non_finite = self.operand(expr) & set(&[F::NON_FINITE]);
                flags([(imaginary, F::COMPLEX_PART)]) | non_finite
            }
            StmtKind::If(condition, ..) => self.tested(condition) | set(&[F::IF]),
            StmtKind::Loop(repeat) => {
                self.breaks_loop = true;
                self.site(
                    stmt.id,
                    flags([(repeat.start.iter().any(Stmt::is_declaration), F::FOR_DECLARATION)]),
                );
                self.tested(&repeat.condition)
                    | flags([(true, F::LOOP), (repeat.form == LoopForm::DoWhile, F::DO_WHILE)])
            }
            StmtKind::Goto(_) => set(&[F::GOTO]),
            StmtKind::ComputedGoto(..) => set(&[F::GOTO, F::COMPUTED_GOTO]),
            StmtKind::Break => flags([(self.breaks_loop, F::BREAK)]),
            StmtKind::Continue => set(&[F::CONTINUE]),
            StmtKind::Return(Some(value)) => self
                .function
                .map_or(FeatureSet::EMPTY, |id| self.passage(&self.unit.function(id).result, value)),
            StmtKind::Variadic(_) => set(&[F::VARARGS]),
            StmtKind::SetJump(..) | StmtKind::LongJump => set(&[F::SETJMP]),
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Return(None) => FeatureSet::EMPTY,
        };
        let step = if let StmtKind::Loop(repeat) = &stmt.kind {
            repeat.step.as_ref().map(|step| step.id)
        } else {
            None
        };
        Node::Stmt(stmt).each_child(|child| match child {
            Node::Block(block) => self.block(block, false),
            Node::Expr(expr) => self.expr(expr, Some(expr.id) != step),
            _ => {}
        });
        self.breaks_loop = outer.0;
        features
    }

    fn expr(&mut self, expr: &Expr, used: bool) {
        let mut features = match expr.op {
            Op::Var(_) | Op::Function(_) => FeatureSet::EMPTY,
            _ => self.operation(expr),
        };
        if expr.spelling != Spelling::Plain {
            features |= of_spelling(expr);
        }
        features.insert_if(used && expr.assigns(), F::ASSIGNMENT_VALUE);
        features.insert_if(
            expr.facts.constant && !expr.args.is_empty() && !features.is_empty(),
            F::CONSTANT_OPERANDS,
        );
        self.site(expr.id, features);
        let outer = self.context;
        if let Op::Constant(_) = expr.op {
            self.context |= features - set(&[F::CONSTANT_OPERANDS]);
        }
        for (position, arg) in expr.args.iter().enumerate() {
            let discarded = expr.op == Op::Comma && (position == 0 || !used);
            self.expr(arg, !discarded);
        }
        self.context = outer;
    }

    fn operation(&mut self, expr: &Expr) -> FeatureSet {
        let args = expr.args.as_slice();
        let operands = |survey: &Self| args.iter().map(|arg| survey.operand(arg)).collect::<FeatureSet>();
        let measured = |survey: &Self, ty: &Type| {
            survey.deep.of(ty) | survey.unit.layouts().assumptions(ty).unwrap_or_default()
        };
        let moves = |survey: &Self| {
            flags([(args.iter().any(|arg| arg.ty.points()), F::POINTER_ARITHMETIC)]) | operands(survey)
        };
        match &expr.op {
            // The least value of a type has no literal, and is written as a difference.
            Op::Int(value)
                if expr.ty.as_int().is_some_and(|int| {
                    int.bits >= self.unit.int().bits && int.signed && *value == int.min()
                }) =>
            {
                self.operand(expr) | set(&[F::SUBTRACT, F::CONSTANT_OPERANDS])
            }
            Op::Int(_) => self.operand(expr),
            Op::Float(_) => self.operand(expr) | flags([(!expr.ty.is_real(), F::COMPLEX_PART)]),
            Op::String(text) => of_text(text),
            Op::Enumerator(..) => set(&[F::ENUMERATOR]),
            Op::Unary(UnaryOp::Not) => self.tested(&args[0]) | set(&[F::NOT]),
            Op::Unary(op) => {
                operands(self)
                    | set(&[[
                        F::UNARY_PLUS,
                        F::NEGATE,
                        F::COMPLEMENT,
                        F::NOT,
                        F::COMPLEX_PART,
                        F::COMPLEX_PART,
                    ][*op as usize]])
            }
            Op::Binary(op) if op.compares() => of_operator(*op) | operands(self),
            Op::Binary(op) => of_operator(*op) | moves(self) | self.operand(expr),
            Op::LogicalAnd | Op::LogicalOr => {
                self.tested(&args[0]) | self.tested(&args[1]) | set(&[F::LOGICAL])
            }
            Op::Comma => self.operand(expr) | set(&[F::COMMA]),
            Op::Conditional => {
                self.tested(&args[0])
                    | operands(self)
                    | flags([(true, F::CONDITIONAL), (args[0].facts.constant, F::CONSTANT_OPERANDS)])
            }
            Op::Elvis => operands(self) | set(&[F::ELVIS]),
            Op::Assign => {
                self.operand(&args[0])
                    | self.passage(&args[0].ty, &args[1])
                    | flags([(expr.ty.as_record().is_some(), F::AGGREGATE_COPY)])
            }
            Op::CompoundAssign(op) => of_operator(*op) | moves(self) | set(&[F::COMPOUND_ASSIGN]),
            // It is a compound assignment to most compilers, and fails where those do.
            Op::Step { postfix, .. } => {
                moves(self)
                    | flags([(true, F::COMPOUND_ASSIGN), (true, F::INCREMENT), (*postfix, F::POSTFIX)])
            }
            Op::Cast if expr.ty.is_void() => operands(self) | set(&[F::VOID_CAST]),
            Op::Cast => self.deep.of(&expr.ty) | operands(self) | set(&[F::CAST, F::CONVERSION]),
            Op::AddressOf => self.operand(expr) | set(&[F::ADDRESS_OF]),
            Op::Deref => self.operand(expr) | operands(self) | set(&[F::DEREFERENCE]),
            Op::Index => {
                let temporary = args[0].ty.is_array() && !args[0].facts.lvalue;
                self.operand(expr)
                    | operands(self)
                    | flags([
                        (!args[1].facts.constant, F::VARIABLE_INDEX),
                        (args[0].ty.is_pointer(), F::DEREFERENCE),
                        (temporary, F::TEMPORARY_ARRAY),
                    ])
            }
            Op::Member(field) => {
                let field = args[0].ty.as_record().map(|record| {
                    type_features::of_field(&self.unit.record(record).fields[usize::from(*field)])
                });
                self.operand(expr)
                    | operands(self)
                    | field.unwrap_or_default()
                    | flags([(!args[0].facts.lvalue, F::TEMPORARY_MEMBER)])
            }
            Op::Call => self.call(expr),
            Op::Builtin(builtin) => {
                let wide_abs = *builtin == Builtin::Abs && expr.ty.as_int() != Some(self.unit.int());
                operands(self) | flags([(true, of_builtin(*builtin)), (wide_abs, F::WIDE_ABS)])
            }
            Op::VaArg => self.deep.of(&expr.ty) | set(&[F::VARARGS]),
            Op::SizeOfExpr => measured(self, &args[0].ty.unqualified()) | set(&[F::SIZEOF]),
            Op::SizeOf(ty) => measured(self, ty) | set(&[F::SIZEOF]),
            Op::AlignOf(ty) => measured(self, ty) | set(&[F::ALIGNOF]),
            Op::OffsetOf(record, _) => measured(self, &Kind::Record(*record).into()) | set(&[F::OFFSETOF]),
            Op::Literal(init) => {
                let declared = self.deep.of(&expr.ty)
                    | flags([(true, F::COMPOUND_LITERAL), (self.function.is_none(), F::STATIC_STORAGE)]);
                self.initializer(Owner::Node(expr.id), declared, &expr.ty, init);
                FeatureSet::EMPTY
            }
            Op::Statements(block) => {
                self.block(block, false);
                self.operand(expr) | set(&[F::STATEMENT_EXPRESSION])
            }
            Op::Generic(types) => {
                types.iter().map(|ty| self.deep.of(ty)).collect::<FeatureSet>()
                    | self.operand(&args[0])
                    | set(&[F::GENERIC])
            }
            Op::Constant(ConstantUse::ArrayBound) => set(&[F::ARRAY_BOUND]),
            Op::Constant(ConstantUse::Enumerator) => set(&[F::ENUMERATOR]),
            Op::Constant(ConstantUse::Preprocessor) => set(&[F::PREPROCESSOR_IF]),
            Op::Var(_) | Op::Function(_) | Op::Removed => FeatureSet::EMPTY,
        }
    }

    fn call(&mut self, expr: &Expr) -> FeatureSet {
        let [callee, arguments @ ..] = expr.args.as_slice() else { return FeatureSet::EMPTY };
        let Some(signature) = callee.ty.signature() else { return FeatureSet::EMPTY };
        let named = if let Op::Function(id) = callee.op { Some(id) } else { None };
        let manner = flags([
            (true, F::CALL),
            (named.is_none(), F::FUNCTION_POINTER),
            (named.is_some() && named == self.function, F::RECURSION),
            (named.is_some_and(|id| self.unit.function(id).style.old_style), F::OLD_STYLE),
            (signature.variadic, F::VARARGS),
            (arguments.len() > 6, F::MANY_ARGUMENTS),
        ]);
        for (position, argument) in arguments.iter().enumerate() {
            let passed = self.passage(signature.params.get(position).unwrap_or(&argument.ty), argument);
            self.site(
                expr.id,
                manner | passed | flags([(argument.ty.as_record().is_some(), F::STRUCT_ARGUMENT)]),
            );
        }
        manner | self.deep.of(&expr.ty) | flags([(expr.ty.is_aggregate(), F::STRUCT_RETURN)])
    }
}
