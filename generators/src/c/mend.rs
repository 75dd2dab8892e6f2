//! Rewrites the places where a run met a fault, each as the evaluator assumed it would be.

use super::arithmetic::{self, Number};
use super::eval::{Incident, Remedy};
use super::fault::Fault;
use super::tree::{BinaryOp, Expr, Op, StmtKind, Unit};
use super::types::{Int, Kind, Type};

/// The largest run of low bits that is always a valid shift count.
pub fn count_mask(int: Int) -> i128 {
    (1 << int.bits.ilog2()) - 1
}

pub fn mend(unit: &mut Unit, incidents: &[Incident]) {
    let at = |id| incidents.iter().find(|incident| incident.at == id);
    let context = Unit::new(unit.target);
    unit.each_expr_mut(|expr| match at(expr.id) {
        Some(Incident { remedy: Remedy::Tame, fault, .. }) => tame(&context, expr, *fault),
        Some(_) => *expr = Expr { id: UNNUMBERED, ..one(&context, &expr.ty) },
        None => {}
    });
    unit.each_block_mut(|block| {
        block.retain_mut(|stmt| match (at(stmt.id), &mut stmt.kind) {
            (Some(_), StmtKind::Declare(_, init)) => init.take().is_some(),
            (_, StmtKind::Observe(expr) | StmtKind::Expr(expr))
                if expr.id == UNNUMBERED && expr.is_literal() =>
            {
                false
            }
            (incident, _) => incident.is_none(),
        });
    });
}

/// The id of new nodes, so that the walk that made them passes over them.
const UNNUMBERED: u32 = u32::MAX;

fn one(context: &Unit, ty: &Type) -> Expr {
    let one = arithmetic::convert(Number::Int(1), &Kind::Int(context.int()), &ty.kind);
    one.ok()
        .and_then(|one| Expr::number(ty, one))
        .filter(Expr::is_literal)
        .unwrap_or(Expr::int(context.int(), 1))
}

fn wrap(expr: &mut Expr, op: Op, ty: Int, second: Option<i128>) {
    let second = second.map(|value| Expr { id: UNNUMBERED, ..Expr::int(ty, value) });
    *expr = Expr {
        id: UNNUMBERED,
        ..Expr::new(op, [expr.take()].into_iter().chain(second).collect(), ty.into())
    };
}

fn tame(context: &Unit, expr: &mut Expr, fault: Fault) {
    expr.id = UNNUMBERED;
    let kind = match (&expr.op, expr.args.as_slice()) {
        (Op::Binary(op) | Op::CompoundAssign(op), [left, right]) => context.common_kind(*op, left, right),
        _ => expr.ty.kind.clone(),
    };
    let Kind::Int(int) = kind else { return };
    let is_compound = expr.assigns();
    match fault {
        Fault::ShiftCount => {
            wrap(&mut expr.args[1], Op::Binary(BinaryOp::And), context.int(), Some(count_mask(int)))
        }
        Fault::DivisionByZero => wrap(&mut expr.args[1], Op::Binary(BinaryOp::Or), context.int(), Some(1)),
        _ if expr.op == Op::CompoundAssign(BinaryOp::Shl) => expr.op = Op::CompoundAssign(BinaryOp::Shr),
        _ if is_compound => wrap(&mut expr.args[1], Op::Cast, int.with_sign(false), None),
        _ => {
            wrap(&mut expr.args[0], Op::Cast, int.with_sign(false), None);
            wrap(expr, Op::Cast, int, None);
        }
    }
}
