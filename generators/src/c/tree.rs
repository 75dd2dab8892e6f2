//! The typed tree of a C program: units of declarations, statements and expressions.

use std::sync::Arc;

use super::arithmetic::Number;
use super::record::{Alignment, Layouts, Record};
use super::types::{Alias, Kind, RecordId, Signature, Type};
use crate::Target;

pub type VarId = u16;
pub type FuncId = u16;
pub type LabelId = u16;
/// Statements and expressions are numbered in source order when a unit is checked.
pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
    Real,
    Imaginary,
}

/// From the plainest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BinaryOp {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Gt,
    Le,
    Ge,
}

impl BinaryOp {
    pub const ARITHMETIC: [Self; 10] = [
        Self::Add,
        Self::Sub,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::Mul,
        Self::Div,
        Self::Rem,
        Self::Shl,
        Self::Shr,
    ];
    pub const COMPARISONS: [Self; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Gt, Self::Le, Self::Ge];

    pub fn compares(self) -> bool {
        self >= Self::Eq
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Rem)
    }

    pub fn needs_integers(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor | Self::Rem | Self::Shl | Self::Shr)
    }

    pub fn symbol(self) -> &'static str {
        ["+", "-", "&", "|", "^", "*", "/", "%", "<<", ">>", "==", "!=", "<", ">", "<=", ">="][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Memcpy,
    Memmove,
    Memset,
    /// Only the sign of the result is specified, so it comes with its comparison to zero.
    Memcmp(BinaryOp),
    Strcmp(BinaryOp),
    Strlen,
    Strcpy,
    Strchr,
    Abs,
    Popcount,
    Parity,
    Clz,
    Ctz,
    Ffs,
    ByteSwap,
    Overflow(BinaryOp),
    Expect,
    /// `(T *)(uintptr_t)p`
    RoundTrip,
    /// Whether an address is a multiple of this.
    IsAligned(u8),
}

/// Places where C demands an integer constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantUse {
    /// `sizeof(char[E])`
    ArrayBound,
    /// `enum { e = E }`
    Enumerator,
    /// `#if E`, which gives 0 or 1.
    Preprocessor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

/// A string literal's code units, without the terminator.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub encoding: Encoding,
    pub units: Vec<u32>,
}

/// Operands are in [`Expr::args`]. Literals, casts and `va_arg` take their type from [`Expr::ty`].
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// With a pointer type, the null pointer.
    Int(i128),
    /// With a complex type, an imaginary literal.
    Float(f64),
    String(Arc<Text>),
    /// An enum and a position in it.
    Enumerator(u8, u8),
    Var(VarId),
    Function(FuncId),
    Unary(UnaryOp),
    Binary(BinaryOp),
    LogicalAnd,
    LogicalOr,
    Comma,
    Conditional,
    Elvis,
    Assign,
    CompoundAssign(BinaryOp),
    Step {
        up: bool,
        postfix: bool,
    },
    Cast,
    AddressOf,
    Deref,
    Index,
    Member(u16),
    /// The callee, then the arguments.
    Call,
    Builtin(Builtin),
    VaArg,
    SizeOfExpr,
    SizeOf(Type),
    AlignOf(Type),
    OffsetOf(RecordId, u16),
    Literal(Box<Init>),
    /// Statements, then the one operand as the value.
    Statements(Block),
    /// The controlling expression, an arm for each type, then the default arm.
    Generic(Vec<Type>),
    Constant(ConstantUse),
    /// Never valid: the checker takes it out, with whatever cannot stand without it.
    Removed,
}

/// How the printer spells an expression; it never changes the meaning, and is ignored where it
/// does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Plain,
    Hex,
    Octal,
    Binary,
    Separated,
    Character,
    Exponent,
    Concatenated,
    Stringized,
    Swapped,
    Macro,
    VariadicMacro,
    Pasted,
}

/// What typing has learned about an expression, besides its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub lvalue: bool,
    /// The width of the bit-field that it names, or 0.
    pub bits: u8,
    /// Its value is sure but compilers differ on its type, so it may only be converted or tested.
    pub vague: bool,
    /// It may write, or call something that does.
    pub effects: bool,
    /// An arithmetic constant expression.
    pub constant: bool,
    /// Inside a union, a packed record, a vector, a temporary or a `register` variable.
    pub unaddressable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    /// As declared: qualified, and before any decay.
    pub ty: Type,
    pub spelling: Spelling,
    pub facts: Facts,
    pub id: NodeId,
}

impl Expr {
    /// Untyped until [`Unit::infer`] has seen it.
    pub fn new(op: Op, args: Vec<Expr>, ty: Type) -> Self {
        Self { op, args, ty, spelling: Spelling::Plain, facts: Facts::default(), id: 0 }
    }

    fn literal(op: Op, ty: Type) -> Self {
        let facts = Facts { constant: ty.is_arithmetic(), ..Facts::default() };
        Self { facts, ..Self::new(op, Vec::new(), ty) }
    }

    pub fn int(ty: impl Into<Type>, value: i128) -> Self {
        let ty = ty.into();
        Self::literal(Op::Int(ty.as_int().map_or(0, |int| int.wrap(value))), ty)
    }

    pub fn float(ty: impl Into<Type>, value: f64) -> Self {
        Self::literal(Op::Float(value), ty.into())
    }

    /// A constant of this type and value, unless the value is not finite.
    pub fn number(ty: &Type, number: Number) -> Option<Self> {
        let ty = ty.unqualified();
        match (number, &ty.kind) {
            (Number::Int(value), _) => Some(Self::int(ty, value)),
            (Number::Float(value), _) => value.is_finite().then(|| Self::float(ty, value)),
            (Number::Complex(real, imaginary), Kind::Complex(float)) => {
                let real = Self::float(*float, real);
                let (op, args) = match imaginary == 0.0 {
                    true => (Op::Cast, vec![real]),
                    false => (Op::Binary(BinaryOp::Add), vec![real, Self::float(ty.clone(), imaginary)]),
                };
                Some(Self { args, ..Self::literal(op, ty) })
            }
            (Number::Complex(..), _) => None,
        }
    }

    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(Op::Removed, Vec::new(), Type::VOID))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Float(_))
    }

    pub fn assigns(&self) -> bool {
        matches!(self.op, Op::Assign | Op::CompoundAssign(_) | Op::Step { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Designator {
    /// A position among the record's fields, or in the array.
    At(u32),
    Range(u32, u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub designators: Vec<Designator>,
    pub init: Init,
}

/// An initializer as it is written; [`super::initializer`] works out what it means.
#[derive(Clone, Debug, PartialEq)]
pub enum Init {
    Expr(Expr),
    List(Vec<Item>),
}

impl From<Init> for Item {
    fn from(init: Init) -> Self {
        Self { designators: Vec::new(), init }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    While,
    DoWhile,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub form: LoopForm,
    /// At most one declaration or expression; only `for` has it.
    pub start: Block,
    pub condition: Expr,
    pub step: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    Expr(Expr),
    Declare(VarId, Option<Init>),
    DefineRecord(RecordId),
    /// Declares a global variable or a function once more, with `extern`.
    Redeclare(Expr),
    /// Adds a number to the unit's output. One that is not printable is compared with its first value.
    Observe(Expr),
    StaticAssert(Expr),
    Block(Block),
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    Switch(Expr, Block),
    /// No value for `default`, one for a label, two for a range.
    Case(Vec<Expr>),
    Label(LabelId),
    Goto(LabelId),
    /// Jumps to the label at this index.
    ComputedGoto(Expr, Vec<LabelId>),
    Break,
    Continue,
    Return(Option<Expr>),
    /// Between `va_start` and `va_end`.
    Variadic(Block),
    /// `if (setjmp(env) == 0) first else second`
    SetJump(Block, Block),
    LongJump,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub id: NodeId,
}

impl From<StmtKind> for Stmt {
    fn from(kind: StmtKind) -> Self {
        Self { kind, id: 0 }
    }
}

impl From<Expr> for Stmt {
    fn from(expr: Expr) -> Self {
        StmtKind::Expr(expr).into()
    }
}

impl Stmt {
    pub fn is_declaration(&self) -> bool {
        matches!(
            self.kind,
            StmtKind::Declare(..)
                | StmtKind::Redeclare(_)
                | StmtKind::DefineRecord(_)
                | StmtKind::StaticAssert(_)
        )
    }
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Automatic in a function; external at file scope.
    Usual,
    Register,
    Static,
}

/// Whose name a variable reuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shadow {
    Var(VarId),
    /// `T T;`
    OwnTypedef,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    pub ty: Type,
    pub storage: Storage,
    pub align: Option<Alignment>,
    pub shadows: Option<Shadow>,
    pub cleanup: Option<FuncId>,
    /// Declared once more, first, without its initializer.
    pub tentative: bool,
    /// Written `[]`, the initializer giving the length; a pointer parameter is written as what decays to it.
    pub open_bound: bool,
    /// Written in one declaration with the variable before it, where their specifiers agree.
    pub joined: bool,
}

impl Var {
    /// The type that its declaration begins with, if it begins with nothing else.
    pub fn specifiers(&self) -> Option<&Type> {
        let mut parts = std::iter::successors(Some(&self.ty), |ty| ty.pointee());
        let is_plain = self.storage == Storage::Usual && self.align.is_none() && self.shadows.is_none();
        let base = parts.find(|ty| ty.alias != Alias::None || ty.pointee().is_none());
        base.filter(|base| {
            is_plain
                && base.signature().is_none()
                && !base.is_variably_modified()
                && base.as_record().is_none()
        })
    }

    pub fn new(ty: Type) -> Self {
        Self {
            ty,
            storage: Storage::Usual,
            align: None,
            shadows: None,
            cleanup: None,
            tentative: false,
            open_bound: false,
            joined: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FunctionStyle {
    pub is_static: bool,
    pub inline: bool,
    pub noinline: bool,
    pub old_style: bool,
    pub prototyped: bool,
    /// Defined in the second translation unit.
    pub elsewhere: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub result: Type,
    pub params: Vec<VarId>,
    pub variadic: bool,
    pub style: FunctionStyle,
    pub body: Block,
    /// A removed function keeps its place, so that the others keep their ids.
    pub removed: bool,
}

impl Function {
    pub fn new(result: Type, params: Vec<VarId>, body: Block) -> Self {
        Self { result, params, variadic: false, style: FunctionStyle::default(), body, removed: false }
    }
}

/// A self-contained part of a program. Its last function is its entry, which nothing else calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub target: Target,
    pub records: Vec<Record>,
    /// The values of each enum's enumerators.
    pub enums: Vec<Vec<i32>>,
    pub vars: Vec<Var>,
    /// Declarations only.
    pub globals: Block,
    pub functions: Vec<Function>,
}

impl Unit {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            records: Vec::new(),
            enums: Vec::new(),
            vars: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
        }
    }

    pub fn layouts(&self) -> Layouts<'_> {
        Layouts { target: &self.target, records: &self.records }
    }

    pub fn var(&self, id: VarId) -> &Var {
        &self.vars[usize::from(id)]
    }

    pub fn var_mut(&mut self, id: VarId) -> &mut Var {
        &mut self.vars[usize::from(id)]
    }

    pub fn function(&self, id: FuncId) -> &Function {
        &self.functions[usize::from(id)]
    }

    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[usize::from(id)]
    }

    pub fn add_var(&mut self, var: Var) -> VarId {
        self.vars.push(var);
        (self.vars.len() - 1) as VarId
    }

    pub fn add_function(&mut self, function: Function) -> FuncId {
        self.functions.push(function);
        (self.functions.len() - 1) as FuncId
    }

    pub fn add_record(&mut self, mut record: Record) -> Type {
        record.layout = self.layouts().lay_out(&record);
        self.records.push(record);
        Kind::Record((self.records.len() - 1) as RecordId).into()
    }

    /// After a change to a record, which moves the members of those that hold it.
    pub fn lay_out_records(&mut self) {
        for id in 0..self.records.len() {
            self.records[id].layout = self.layouts().lay_out(&self.records[id]);
        }
    }

    pub fn function_type(&self, id: FuncId) -> Type {
        let function = self.function(id);
        let params = function.params.iter().map(|param| self.var(*param).ty.unqualified()).collect();
        Kind::Function(Arc::new(Signature {
            result: function.result.clone(),
            params,
            variadic: function.variadic,
        }))
        .into()
    }
}
