//! Chains of operations on GNU vectors, for instruction selectors to combine.

use super::shapes::{apart, private};
use crate::c::build::Builder;
use crate::c::tree::{BinaryOp, Expr, Init, Op, UnaryOp, Var};
use crate::c::types::{Kind, Rank, Type};

use BinaryOp::{Add, And, Div, Eq, Ge, Gt, Lt, Mul, Ne, Or, Rem, Shl, Shr, Sub, Xor};

/// Vectors of one size, so that each can be cast to each other's type.
struct Pool {
    bytes: usize,
    vectors: Vec<Expr>,
}

pub fn vector_algebra(builder: &mut Builder<'_>) {
    let mut pool = Pool { bytes: *builder.draw.pick(&[8, 16, 16, 16, 32, 32, 64]), vectors: Vec::new() };
    let types: Vec<Type> = (0..3).map(|_| pool.some_type(builder)).collect();
    let mut arguments: Vec<Expr> = types.iter().map(|ty| private(builder, ty.clone(), true)).collect();
    let scalar = Type::from(builder.ordinary_int());
    arguments.push(builder.literal_for(&scalar));
    let result = private(builder, types[0].clone(), false);
    apart(builder, &[types, vec![scalar]].concat(), vec![arguments], |builder, params| {
        pool.vectors = params[..3].to_vec();
        for _ in 0..builder.draw.between(3, 8) {
            let ty = builder.draw.pick(&pool.vectors).ty.clone();
            let value = pool.value(builder, &ty, 2);
            let next = builder.temporary(ty, value);
            if builder.draw.percent(20) {
                let (lane, value) = (Pool::lane(builder, next.clone()), builder.integer(1));
                builder.assign(lane, value);
            }
            pool.vectors.push(next);
        }
        let all = pool.vectors.drain(3..).map(|vector| as_type(builder, &result.ty, vector));
        let all = all.reduce(|all, next| builder.binary(Xor, all, next));
        all.into_iter().for_each(|all| builder.assign(result.clone(), all));
    });
    builder.observe_all(result);
}

fn as_type(builder: &Builder<'_>, ty: &Type, vector: Expr) -> Expr {
    if vector.ty.matches(ty) { vector } else { builder.cast(ty.clone(), vector) }
}

fn with_sign(ty: &Type, signed: bool) -> Type {
    match (ty.inner().and_then(Type::as_int), ty.length()) {
        (Some(lane), Some(lanes)) => {
            Kind::Vector(Type::from(lane.with_sign(signed)).into(), lanes as u8).into()
        }
        _ => ty.clone(),
    }
}

/// A vector whose lanes come from `lane`, in a variable of its own.
fn assembled(builder: &mut Builder<'_>, ty: &Type, mut lane: impl FnMut(&mut Builder<'_>) -> Expr) -> Expr {
    let lanes = (0..ty.length().unwrap_or(0)).map(|_| Init::Expr(lane(builder)).into()).collect();
    let id = builder.hidden_local(Var::new(ty.clone()), Some(Init::List(lanes)));
    builder.var(id)
}

impl Pool {
    /// Unsigned, since a lane that overflows would cost the whole statement.
    fn some_type(&self, builder: &mut Builder<'_>) -> Type {
        let lane = match builder.ordinary_int() {
            int if int.rank == Rank::PlainChar || !(2..=32).contains(&(self.bytes / int.size())) => {
                builder.unit.int_of(Rank::Short, false)
            }
            int => int.with_sign(false),
        };
        Kind::Vector(Type::from(lane).into(), (self.bytes / lane.size()) as u8).into()
    }

    fn lane(builder: &mut Builder<'_>, vector: Expr) -> Expr {
        let index = builder.index_below(vector.ty.length().unwrap_or(1));
        builder.node(Op::Index, [vector, index])
    }

    fn leaf(&self, builder: &mut Builder<'_>, ty: &Type) -> Expr {
        let (lane, source) = (ty.inner().unwrap_or(ty), builder.draw.pick(&self.vectors).clone());
        match builder.draw.below(12) {
            0 => assembled(builder, ty, |builder| builder.literal_for(lane)),
            1 | 2 => {
                let each = builder.leaf();
                assembled(builder, ty, |_| each.clone())
            }
            3 if ty.length() <= Some(16) => assembled(builder, ty, |builder| {
                let index = builder.small_constant(source.ty.length().unwrap_or(1));
                if builder.draw.percent(85) {
                    builder.node(Op::Index, [source.clone(), index])
                } else {
                    builder.int(0)
                }
            }),
            _ => as_type(builder, ty, source),
        }
    }

    fn value(&self, builder: &mut Builder<'_>, ty: &Type, depth: usize) -> Expr {
        if depth == 0 || builder.draw.percent(20) {
            return self.leaf(builder, ty);
        }
        let (left, bits) = (self.value(builder, ty, depth - 1), self.bytes * 8 / ty.length().unwrap_or(1));
        let op = builder
            .operator(&[Add, Add, Sub, Mul, And, And, Or, Xor, Shl, Shr, Shr, Div, Rem, Eq, Ne, Lt, Gt, Ge]);
        let right = if !op.shifts() && !op.divides() {
            self.value(builder, ty, depth - 1)
        } else if builder.draw.percent(60) {
            let (same, varies) = (builder.draw.between(1, bits - 1), builder.draw.percent(40));
            assembled(builder, ty, |builder| {
                let value = if varies { builder.draw.between(1, bits - 1) } else { same };
                builder.count(value)
            })
        } else {
            let (tame, bound) = if op.shifts() { (And, bits - 1) } else { (Or, 1) };
            let (free, bound) =
                (self.leaf(builder, ty), assembled(builder, ty, |builder| builder.count(bound)));
            builder.binary(tame, free, bound)
        };
        let may_be_signed = op.compares() || op.divides() || op == Shr;
        let working = with_sign(ty, may_be_signed && builder.draw.percent(40));
        let [left, right] = [left, right].map(|operand| as_type(builder, &working, operand));
        let value = Some(builder.binary(op, left.clone(), right)).filter(|value| value.ty.is_vector());
        let value = as_type(builder, ty, value.unwrap_or(left));
        match builder.draw.below(12) {
            0 => builder.unary(UnaryOp::Complement, value),
            1 => builder.unary(UnaryOp::Negate, value),
            _ => value,
        }
    }
}
