//! Random expressions over the variables in scope, whose values the builder does not know.

use super::initial::is_enum;
use super::{Access, Builder};
use crate::Feature as F;
use crate::c::sites::of_operator;
use crate::c::tree::{BinaryOp, Builtin, Expr, Op, UnaryOp};
use crate::c::types::{Float, Kind, Qualifiers, Rank, Type};

type Form = fn(&mut Builder<'_>, usize) -> Expr;

const INTEGER_FORMS: &[(usize, &[F], Form)] = &[
    (40, &[], |builder, depth| builder.arithmetic(depth)),
    (26, &[], |builder, depth| builder.idiom(depth)),
    (8, &[], |builder, _| {
        let int = builder.ordinary_int();
        builder.dense(int)
    }),
    (6, &[F::COMPARE], |builder, depth| builder.condition(depth)),
    (6, &[], |builder, depth| builder.prefixed(depth)),
    (7, &[F::CAST], |builder, depth| {
        let (ty, operand) = (builder.any_int(2), builder.integer(depth));
        if is_enum(&ty.into()) { operand } else { builder.cast(ty, operand) }
    }),
    (5, &[F::CONDITIONAL], |builder, depth| {
        let parts = [builder.condition(depth), builder.integer(depth), builder.integer(depth)];
        builder.node(Op::Conditional, parts)
    }),
    (1, &[F::ELVIS], |builder, depth| {
        let parts = [builder.integer(depth), builder.integer(depth)];
        builder.node(Op::Elvis, parts)
    }),
    (5, &[F::CALL], |builder, depth| builder.pure_call(depth).unwrap_or_else(|| builder.leaf())),
    (4, &[F::ASSIGNMENT_VALUE], |builder, depth| builder.side_effect(depth)),
    (1, &[F::COMMA], |builder, depth| {
        let parts = [builder.side_effect(depth), builder.integer(depth)];
        builder.node(Op::Comma, parts)
    }),
    (2, &[F::FLOATING, F::CAST], |builder, depth| {
        let (rank, value) = (*builder.draw.pick(&[Rank::Int, Rank::Long]), builder.floating(depth));
        builder.cast(builder.unit.int_of(rank, true), value)
    }),
    (1, &[F::STATEMENT_EXPRESSION], |builder, depth| builder.statement_expression(depth)),
    (3, &[], |builder, _| builder.draw.try_pick(&builder.common).cloned().unwrap_or_else(|| builder.leaf())),
];

impl Builder<'_> {
    pub fn integer(&mut self, depth: usize) -> Expr {
        if depth == 0 || self.draw.percent(12) {
            return self.leaf();
        }
        let expr = self.choose(INTEGER_FORMS).map_or(self.int(1), |form| form(self, depth - 1));
        if depth == 1 && !expr.facts.effects && self.draw.percent(15) {
            self.common.push(expr.clone());
        }
        self.maybe_in_macro(expr, 1)
    }

    pub fn leaf(&mut self) -> Expr {
        if self.draw.percent(85) { self.opaque() } else { self.constant() }
    }

    /// An integer that the compiler probably cannot know.
    pub fn opaque(&mut self) -> Expr {
        match self.place(Access::Read, &Type::is_int) {
            Some(place) if place.facts.vague => self.cast(place.ty.unqualified(), place),
            Some(place) => place,
            None => self.constant(),
        }
    }

    pub fn constant(&mut self) -> Expr {
        let ty = self.ordinary_int().promoted(&self.unit.target);
        let literal = self.literal(&ty.into());
        if literal.ty.as_int().is_some_and(|int| int.signed) && self.draw.percent(70) {
            self.literal_for(&ty.into())
        } else {
            literal
        }
    }

    pub fn operator(&mut self, choices: &[BinaryOp]) -> BinaryOp {
        let (first, second) = (*self.draw.pick(choices), *self.draw.pick(choices));
        [first, second].into_iter().find(|op| self.has_all(of_operator(*op))).unwrap_or(choices[0])
    }

    /// The right operand of an integer operator, kept in its domain.
    pub fn right_operand(&mut self, op: BinaryOp, left: &Expr, depth: usize) -> Expr {
        let bits = usize::from(self.unit.promoted(left).into_int().map_or(8, |int| int.bits));
        match (op.shifts(), op.divides(), self.draw.below(10)) {
            (true, _, 0..7) => self.small_constant(bits),
            (true, ..) => {
                let count = self.integer(depth);
                self.bounded(count, bits)
            }
            (_, true, 0..6) => {
                Some(self.constant()).filter(|divisor| divisor.op != Op::Int(0)).unwrap_or(self.int(7))
            }
            (_, true, _) => {
                let divisor = self.integer(depth);
                self.binary(BinaryOp::Or, divisor, self.int(1))
            }
            (.., 0..3) => self.constant(),
            _ => self.integer(depth),
        }
    }

    fn arithmetic(&mut self, depth: usize) -> Expr {
        use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let (op, left) = (
            self.operator(&[Add, Add, Add, Sub, Sub, Xor, Xor, And, Or, Mul, Mul, Shl, Shr, Shr, Div, Rem]),
            self.integer(depth),
        );
        let right = self.right_operand(op, &left, depth);
        self.binary(op, left, right)
    }

    fn prefixed(&mut self, depth: usize) -> Expr {
        let rows: &[(usize, &[F], UnaryOp)] = &[
            (4, &[F::NEGATE], UnaryOp::Negate),
            (5, &[F::COMPLEMENT], UnaryOp::Complement),
            (3, &[F::NOT], UnaryOp::Not),
            (1, &[F::UNARY_PLUS], UnaryOp::Plus),
        ];
        let operand = self.integer(depth);
        match self.choose(rows) {
            Some(op) => self.unary(op, operand),
            None => operand,
        }
    }

    pub fn condition(&mut self, depth: usize) -> Expr {
        let (op, below) = (self.operator(&BinaryOp::COMPARISONS), depth.saturating_sub(1));
        let (left, right) = match self.draw.below(20) {
            0..4 if depth > 0 && self.has(F::LOGICAL) => {
                let (op, parts) = (
                    self.draw.pick(&[Op::LogicalAnd, Op::LogicalOr]).clone(),
                    [self.condition(below), self.condition(below)],
                );
                return self.node(op, parts);
            }
            4 | 5 => return self.integer(depth),
            6..9 if depth > 0 => return self.test_idiom(),
            9 if self.has(F::FLOATING) => (self.floating(below), self.floating(0)),
            10 if self.has(F::POINTER) => return self.pointer_test(),
            11 if depth > 0 && self.has(F::EXPECT) && self.draw.percent(30) => {
                let parts = [self.condition(below), self.small_constant(2)];
                return self.node(Op::Builtin(Builtin::Expect), parts);
            }
            12..16 => (self.integer(below), self.constant()),
            _ => (self.integer(below), self.integer(below)),
        };
        self.binary(op, left, right)
    }

    fn pointer_test(&mut self) -> Expr {
        let Some(pointer) = self.place(Access::Read, &|ty| ty.is_pointer()) else { return self.opaque() };
        let other = if self.draw.percent(25) {
            self.int(0)
        } else {
            self.pointer_value(&pointer.ty.unqualified(), self.frame.depth)
        };
        let op = self.operator(&[BinaryOp::Eq, BinaryOp::Ne]);
        self.binary(op, pointer, other)
    }

    /// An assignment inside an expression, to a variable that the rest of the statement leaves alone.
    pub fn side_effect(&mut self, depth: usize) -> Expr {
        let plain = |place: &Expr| matches!(place.op, Op::Var(_)) && !is_enum(&place.ty);
        let Some(place) = self.place(Access::Write, &Type::is_int).filter(plain) else { return self.leaf() };
        if let Op::Var(id) = place.op {
            self.reserved.push(id);
        }
        self.update(place, depth)
    }

    /// Some assignment to an arithmetic place.
    pub fn update(&mut self, place: Expr, depth: usize) -> Expr {
        use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let rows: &[(usize, &[F], u8)] =
            &[(10, &[], 0), (9, &[F::COMPOUND_ASSIGN], 1), (2, &[F::COMPOUND_ASSIGN, F::INCREMENT], 2)];
        let (op, value) = match self.choose(rows).filter(|_| !is_enum(&place.ty) && !place.facts.vague) {
            Some(1) if place.ty.is_int() => {
                let op = self
                    .operator(&[Add, Add, Add, Sub, Sub, Xor, Xor, Xor, Or, And, Mul, Shl, Shr, Div, Rem]);
                (Op::CompoundAssign(op), self.right_operand(op, &place, depth))
            }
            Some(1) => (Op::CompoundAssign(self.operator(&[Add, Sub])), self.floating(0)),
            Some(2) if place.ty.is_real() => {
                let up = self.draw.percent(60);
                return self.step(place, up);
            }
            _ => (Op::Assign, self.value_for(&place.ty, depth)),
        };
        self.node(op, [place, value])
    }

    fn statement_expression(&mut self, depth: usize) -> Expr {
        let mut last = self.int(0);
        let block = self.block(|builder| {
            let (ty, start) = (builder.ordinary_int(), builder.integer(depth));
            let (local, other) = (builder.temporary(ty, start), builder.leaf());
            last = builder.binary(BinaryOp::Xor, local, other);
        });
        self.node(Op::Statements(block), [last])
    }

    /// Short and mostly from small numbers, so that it has a fair chance to be exact.
    pub fn floating(&mut self, depth: usize) -> Expr {
        if depth > 0 && self.draw.percent(25) {
            return self.float_idiom();
        }
        if depth > 0 {
            let (op, left) = (
                self.operator(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Div]),
                self.floating(depth - 1),
            );
            let right = match op {
                BinaryOp::Div => Expr::float(Float::Double, *self.draw.pick(&[2.0, 4.0, -2.0, 0.5])),
                _ => self.floating(0),
            };
            return self.binary(op, left, right);
        }
        let ty = Type::from(self.float());
        match self.draw.below(10) {
            0..6 => self
                .place(Access::Read, &|ty| matches!(ty.kind, Kind::Float(_)))
                .unwrap_or_else(|| self.literal(&ty)),
            6..8 => {
                let whole = self.opaque();
                self.cast(ty, self.bounded(whole, 64))
            }
            _ => Expr::float(ty, self.draw.between(1, 12) as f64 / 2.0),
        }
    }

    /// A value that can be assigned to this type.
    pub fn value_for(&mut self, ty: &Type, depth: usize) -> Expr {
        match &ty.kind {
            Kind::Int(_) if is_enum(ty) => {
                self.place(Access::Read, &|other| other.matches(ty)).unwrap_or_else(|| self.literal_for(ty))
            }
            Kind::Int(_) => self.integer(depth),
            Kind::Float(_) | Kind::Complex(_) => self.floating(depth.min(2)),
            Kind::Pointer(_) => self.pointer_value(ty, self.frame.depth),
            _ => self.aggregate_value(ty, depth),
        }
    }

    fn aggregate_value(&mut self, ty: &Type, depth: usize) -> Expr {
        if depth > 0 && self.maybe(F::CONDITIONAL, 12) {
            let parts = [self.condition(1), self.aggregate_value(ty, 0), self.aggregate_value(ty, 0)];
            return self.node(Op::Conditional, parts);
        }
        if self.maybe(F::COMPOUND_LITERAL, 12) {
            return self.compound_literal(&ty.unqualified(), self.frame.depth);
        }
        self.place(Access::Read, &|other| other.matches(ty)).unwrap_or_else(|| {
            let ty = Type { quals: Qualifiers::NONE, ..ty.clone() };
            let init = self.plain_initializer(&ty, 0);
            let id = self.global(crate::c::tree::Var::new(ty), Some(init));
            self.var(id)
        })
    }
}
