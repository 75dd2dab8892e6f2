//! The kinds of constant expression: integer, arithmetic, address and preprocessor.

use super::Checker;
use crate::c::eval;
use crate::c::fault::{Fault, require};
use crate::c::tree::{BinaryOp, Expr, Op, UnaryOp};
use crate::c::types::{Kind, Rank};
use crate::c::walk::Node;

fn has_only_integers(expr: &Expr) -> bool {
    // A negative literal is really an operator, which may not work on floats here.
    let casts_literal = expr.op == Op::Cast
        && matches!(expr.args[0].op, Op::Float(value) if value.is_sign_positive())
        && expr.args[0].ty.is_real();
    expr.ty.is_int()
        && (casts_literal || expr.op == Op::SizeOfExpr || expr.args.iter().all(has_only_integers))
}

/// gcc does not fold all that turns a complex constant into something else.
fn takes_complex_apart(node: Node<'_>) -> bool {
    let is_complex = |expr: &Expr| matches!(expr.ty.kind, Kind::Complex(_));
    matches!(node, Node::Expr(expr) if expr.args.iter().any(is_complex) && !matches!(expr.op, Op::Binary(BinaryOp::Add | BinaryOp::Sub)))
}

/// `#if` works in `intmax_t`, so with `long long` literals alone it agrees with the compiler.
pub(super) fn suits_preprocessor(expr: &Expr) -> bool {
    match expr.op {
        Op::Int(_) => expr.ty.as_int().is_some_and(|int| int.rank == Rank::LongLong),
        Op::Unary(UnaryOp::Real | UnaryOp::Imaginary) => false,
        Op::Unary(_) | Op::Binary(_) | Op::LogicalAnd | Op::LogicalOr | Op::Conditional => {
            expr.args.iter().all(suits_preprocessor)
        }
        _ => false,
    }
}

impl Checker<'_> {
    pub(super) fn integer_constant(&self, expr: &Expr) -> Result<i128, Fault> {
        require(expr.facts.constant && has_only_integers(expr), Fault::NotConstant)?;
        eval::constant(self.unit, expr)?.as_int().ok_or(Fault::NotConstant)
    }

    pub(super) fn static_value(&self, expr: &Expr) -> Result<(), Fault> {
        match expr.op {
            Op::Int(_) | Op::Float(_) => Ok(()),
            _ if expr.facts.constant => {
                require(!Node::Expr(expr).any(takes_complex_apart), Fault::NotConstant)?;
                eval::constant(self.unit, expr).map(drop)
            }
            _ => require(self.is_address_constant(expr), Fault::NotConstant),
        }
    }

    fn is_address_constant(&self, expr: &Expr) -> bool {
        match (&expr.op, expr.args.as_slice()) {
            _ if !expr.ty.points() => false,
            _ if !expr.ty.is_pointer() => self.is_static_place(expr),
            (Op::Int(_), _) => true,
            (Op::AddressOf, [place]) => self.is_static_place(place),
            (Op::Cast, [pointer]) => self.is_address_constant(pointer),
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub), [pointer, offset]) => {
                self.is_address_constant(pointer) && self.integer_constant(offset).is_ok()
            }
            _ => false,
        }
    }

    fn is_static_place(&self, place: &Expr) -> bool {
        match (&place.op, place.args.as_slice()) {
            (Op::Var(var), _) => self.vars[usize::from(*var)].is_static,
            (Op::Function(_) | Op::String(_), _) => true,
            (Op::Literal(_), _) => self.function.is_none(),
            (Op::Member(_), [base]) => self.is_static_place(base),
            (Op::Deref, [pointer]) => self.is_address_constant(pointer),
            (Op::Index, [base, index]) => {
                self.is_address_constant(base) && self.integer_constant(index).is_ok()
            }
            _ => false,
        }
    }
}
