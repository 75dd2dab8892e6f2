//! Expressions whose values the generator knows, and ways to hide those values from the compiler.

use super::EXOTIC;
use crate::Feature as F;
use crate::c::build::Builder;
use crate::c::eval;
use crate::c::record::{Field, Record};
use crate::c::tree::{BinaryOp, Expr, Init, Op, Storage, UnaryOp, Var};
use crate::c::types::{Int, Qualifiers, Rank, Type};

/// Where an expression has to be usable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Arithmetic,
    Integer,
    Preprocessor,
}

#[derive(Clone, Copy)]
enum Home {
    Local,
    Global,
    StaticLocal,
    Register,
    Qualified(Qualifiers),
    Member,
    BitField,
    Element,
    Pointee,
    Literal,
}

const HOMES: &[(usize, &[F], Home)] = &[
    (30, &[], Home::Local),
    (14, &[], Home::Global),
    (3, &[F::STATIC_LOCAL], Home::StaticLocal),
    (2, &[F::REGISTER], Home::Register),
    (8, &[F::VOLATILE], Home::Qualified(Qualifiers::VOLATILE)),
    (3, &[F::ATOMIC], Home::Qualified(Qualifiers::ATOMIC)),
    (4, &[F::STRUCT], Home::Member),
    (14, &[F::STRUCT, F::BIT_FIELD], Home::BitField),
    (4, &[F::ARRAY], Home::Element),
    (4, &[F::POINTER], Home::Pointee),
    (1, &[F::COMPOUND_LITERAL], Home::Literal),
];

/// How often a choice that turns out undefined is made again.
const ATTEMPTS: usize = 5;

impl Builder<'_> {
    pub(super) fn is_defined(&self, expr: &Expr) -> bool {
        eval::constant(&self.unit, expr).is_ok()
    }

    pub(super) fn int_constant(&self, expr: &Expr) -> Option<i128> {
        eval::constant(&self.unit, expr).ok()?.as_int()
    }

    pub(super) fn any_literal(&mut self, domain: Domain) -> Expr {
        let ty = match domain {
            Domain::Arithmetic => self.arithmetic_type(EXOTIC),
            Domain::Integer => self.any_int(EXOTIC).into(),
            Domain::Preprocessor => {
                let signed = self.draw.percent(65);
                self.unit.int_of(Rank::LongLong, signed).into()
            }
        };
        self.literal(&ty)
    }

    /// A right operand with which the operator is defined, if one turns up.
    pub(super) fn partner(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        mut draw: impl FnMut(&mut Self) -> Expr,
    ) -> Option<Expr> {
        (0..ATTEMPTS).find_map(|_| {
            let mut right = draw(self);
            if let (true, Op::Int(count)) = (op.shifts(), &mut right.op) {
                let bits = self.unit.promoted(left).into_int()?.bits;
                *count = if right.ty.as_int()?.bits < 8 { *count & 1 } else { count.rem_euclid(bits.into()) };
            }
            let whole = self.binary(op, left.clone(), right.clone());
            (!whole.is_literal() && self.is_defined(&whole)).then_some(right)
        })
    }

    pub(super) fn operator_for(&mut self, ty: &Type, compares: bool) -> BinaryOp {
        match (compares, ty.is_int()) {
            (true, _) if ty.is_real() => self.operator(&BinaryOp::COMPARISONS),
            (true, _) => self.operator(&[BinaryOp::Eq, BinaryOp::Ne]),
            (_, true) => self.operator(&BinaryOp::ARITHMETIC),
            _ => self.operator(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Div]),
        }
    }

    /// A constant expression that is defined.
    pub(super) fn known(&mut self, domain: Domain, depth: usize) -> Expr {
        if depth == 0 {
            return match self.draw.below(24) {
                0 if domain != Domain::Preprocessor && self.has(F::SIZEOF) => {
                    let ty = self.ordinary_int().into();
                    self.node(Op::SizeOf(ty), [])
                }
                1 if domain == Domain::Integer && self.has(F::FLOATING) => {
                    let (float, int) = (self.float(), self.ordinary_int());
                    self.cast(int, Expr::float(float, 2.5 + f64::from(int.bits)))
                }
                _ => self.any_literal(domain),
            };
        }
        let below = |builder: &mut Self| {
            let depth = builder.draw.below(depth);
            builder.known(domain, depth)
        };
        let first = self.known(domain, depth - 1);
        let whole = match self.draw.below(20) {
            0..3 => {
                let op = *self.draw.pick(&[
                    UnaryOp::Negate,
                    UnaryOp::Negate,
                    UnaryOp::Complement,
                    UnaryOp::Not,
                    UnaryOp::Plus,
                ]);
                self.unary(op, first.clone())
            }
            3..6 if domain != Domain::Preprocessor && self.has(F::CAST) => {
                let ty = self.any_literal(domain).ty;
                self.cast(ty, first.clone())
            }
            6 | 7 if self.has(F::LOGICAL) => {
                let (op, second) = (self.draw.pick(&[Op::LogicalAnd, Op::LogicalOr]).clone(), below(self));
                self.node(op, [first.clone(), second])
            }
            8..11 if self.has(F::CONDITIONAL) => {
                let mut parts = [below(self), below(self), first.clone()];
                self.draw.shuffle(&mut parts);
                self.node(Op::Conditional, parts)
            }
            _ => {
                let compares = self.draw.percent(30);
                let op = self.operator_for(&first.ty, compares);
                let Some(second) = self.partner(op, &first, below) else { return first };
                self.binary(op, first.clone(), second)
            }
        };
        if whole.is_literal() || !self.is_defined(&whole) { first } else { self.maybe_in_macro(whole, 4) }
    }

    /// The expression with this share of its constants, in percent, read from objects.
    pub(super) fn hide(&mut self, mut expr: Expr, percent: usize) -> Expr {
        if expr.is_literal()
            || (expr.facts.constant && !expr.ty.is_real() && expr.args.iter().all(Expr::is_literal))
        {
            return if self.draw.percent(percent) { self.readable(expr) } else { expr };
        }
        let args = std::mem::take(&mut expr.args).into_iter().map(|arg| self.hide(arg, percent)).collect();
        self.typed(expr.op, args, expr.ty).spelled(expr.spelling)
    }

    /// An expression that reads the constant from an object, and may be any operand.
    pub(super) fn readable(&mut self, value: Expr) -> Expr {
        let place = self.holder(value);
        let read = if place.facts.vague { self.cast(place.ty.unqualified(), place) } else { place };
        self.maybe_in_macro(read, 2)
    }

    /// A modifiable lvalue, of any kind, that has the constant's type and value.
    pub(super) fn holder(&mut self, value: Expr) -> Expr {
        let ty = self.spelled(value.ty.clone());
        let (home, is_int) = (self.choose(HOMES).unwrap_or(Home::Local), ty.is_printable());
        let written = match value.op {
            Op::Int(number) if self.unit.int().holds(number) => self.int(number).spelled(value.spelling),
            _ => value.clone(),
        };
        let list = |values: Vec<Expr>| {
            Init::List(values.into_iter().map(|value| Init::Expr(value).into()).collect())
        };
        let declare = |builder: &mut Self, var: Var, init: Init| {
            let id = builder.hidden_local(var, Some(init));
            builder.var(id)
        };
        match home {
            Home::Global => {
                let id = self.global(Var::new(ty), Some(Init::Expr(written)));
                self.var(id)
            }
            Home::StaticLocal => {
                declare(self, Var { storage: Storage::Static, ..Var::new(ty) }, Init::Expr(written))
            }
            Home::Register => {
                declare(self, Var { storage: Storage::Register, ..Var::new(ty) }, Init::Expr(written))
            }
            Home::Qualified(quals) if quals != Qualifiers::ATOMIC || is_int => {
                self.temporary(ty.qualified(quals), written)
            }
            Home::Member | Home::BitField => {
                let field = if matches!(home, Home::BitField) { self.bit_field_for(&value) } else { None };
                let (neighbour, field) = (
                    if field.is_some() { self.bit_field() } else { Field::new(self.ordinary_int().into()) },
                    field.unwrap_or(Field::new(ty)),
                );
                let position = self.draw.below(2);
                let (mut fields, mut values) = (vec![field], vec![written]);
                fields.splice(..0, (position == 1).then_some(neighbour));
                values.splice(..0, (position == 1).then(|| self.int(0)));
                let record = self.unit.add_record(Record { fields, ..Record::default() });
                let object = declare(self, Var::new(record), list(values));
                self.member(object, position)
            }
            Home::Element => {
                let array = declare(self, Var::new(ty.array(2)), list(vec![self.int(0), written]));
                self.element(array, self.int(1))
            }
            Home::Pointee => {
                let target = self.temporary(ty.clone(), written);
                let pointer = self.temporary(ty.pointer(), self.node(Op::AddressOf, [target]));
                self.node(Op::Deref, [pointer])
            }
            Home::Literal => self.typed(Op::Literal(Box::new(list(vec![written]))), Vec::new(), ty),
            Home::Local | Home::Qualified(_) => self.temporary(ty, written),
        }
    }

    /// A bit-field of the constant's type that holds it, often only just.
    fn bit_field_for(&mut self, value: &Expr) -> Option<Field> {
        let (Op::Int(number), Some(int)) = (&value.op, value.ty.as_int()) else { return None };
        let allowed = match int.rank {
            Rank::Int | Rank::Bool => true,
            Rank::Char | Rank::Short | Rank::Long | Rank::LongLong => self.has(F::TYPED_BIT_FIELD),
            _ => false,
        };
        let least =
            (1..=int.bits).find(|bits| Int { bits: *bits, ..int }.holds(*number)).filter(|_| allowed)?;
        let bits = *self.draw.pick(&[least, least, least + 1, int.bits - 1, int.bits]);
        Some(Field { bits: Some(bits.clamp(least, int.bits)), ..Field::new(int.into()) })
    }
}
