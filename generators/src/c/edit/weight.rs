//! How far a unit is from the plainest program. Each edit that a reader would welcome lowers it.

use crate::c::record::Record;
use crate::c::settle::Settled;
use crate::c::tree::{Designator, Expr, Init, Op, StmtKind};
use crate::c::type_features;
use crate::c::types::{Kind, Rank, Type};
use crate::c::walk::Node;

const FEATURE: u64 = 30;

/// Only the records in `records` are looked into, which ends the walk round a self-pointer.
pub fn of_type(ty: &Type, records: &[Record]) -> u64 {
    let inner = ty.inner().map_or(0, |inner| 100 + of_type(inner, records));
    let own = match &ty.kind {
        // Among types with as many features: narrower before wider, and plain `char` last.
        Kind::Int(int) => {
            u64::from(int.size().ilog2())
                + 3 * u64::from(int.rank == Rank::PlainChar)
                + if int.rank == Rank::Bool { 4 * FEATURE } else { 0 }
        }
        Kind::Float(_) | Kind::Complex(_) => 4 * FEATURE,
        Kind::Record(id) => match records.get(usize::from(*id)) {
            Some(record) => {
                let field = |field: &crate::c::record::Field| {
                    200 + of_type(&field.ty, &records[..usize::from(*id)])
                        + u64::from(field.bits.unwrap_or(0))
                };
                return 200 + record.fields.iter().map(field).sum::<u64>();
            }
            None => return 0,
        },
        Kind::Function(signature) => {
            signature.params.iter().chain([&signature.result]).map(|ty| 50 + of_type(ty, records)).sum()
        }
        _ => ty.length().unwrap_or(0) as u64,
    };
    let features =
        if ty.is_arithmetic() { type_features::shallow(ty, records).len() as u64 * FEATURE } else { 0 };
    own + inner + features
}

fn of_expr(expr: &Expr, records: &[Record]) -> u64 {
    let magnitude = |bits: u128| u64::from(128 - bits.leading_zeros() + bits.count_ones());
    match &expr.op {
        Op::Int(value) => {
            100 + magnitude(value.unsigned_abs()) + u64::from(*value < 0) + of_type(&expr.ty, &[]) / 4
        }
        Op::Float(value) => {
            100 + magnitude(value.abs() as u128)
                + u64::from(*value < 0.0)
                + (value.to_bits() << 12).count_ones() as u64
                + 4 * u64::from(value.fract() != 0.0)
        }
        Op::String(text) => {
            500 + text.units.iter().map(|unit| 2 + u64::from(*unit != u32::from(b'a'))).sum::<u64>()
        }
        Op::Var(_) => 500,
        Op::Binary(op) | Op::CompoundAssign(op) => 700 + *op as u64,
        Op::Step { up, .. } => 900 + u64::from(!up),
        Op::LogicalOr => 701,
        Op::Deref if expr.args[0].ty.is_array() => 900,
        Op::Cast | Op::Literal(_) | Op::VaArg => 700 + of_type(&expr.ty, records),
        Op::SizeOf(ty) | Op::AlignOf(ty) => 700 + of_type(ty, records),
        Op::OffsetOf(record, _) => 700 + of_type(&Kind::Record(*record).into(), records),
        _ => 700,
    }
}

pub fn weight(settled: &Settled) -> u64 {
    let (unit, mut total) = (&settled.unit, 1000);
    let of_var = |id| 400 + of_type(&unit.var(id).ty, &unit.records);
    unit.walk(&mut |node| {
        total += match node {
            Node::Block(_) | Node::Init(Init::Expr(_)) => 0,
            Node::Init(Init::List(items)) => {
                let designator = |designator: &Designator| {
                    if let Designator::Range(first, last) = designator {
                        80 + u64::from(last - first)
                    } else {
                        60
                    }
                };
                20 + items.iter().flat_map(|item| &item.designators).map(designator).sum::<u64>()
            }
            Node::Expr(expr) => of_expr(expr, &unit.records),
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Declare(var, _) => of_var(*var),
                StmtKind::ComputedGoto(_, labels) => 400 + 50 * labels.len() as u64,
                StmtKind::Loop(_) => 600,
                _ => 400,
            },
        };
    });
    total += 300 * unit.globals.len() as u64;
    total += unit.enums.iter().flatten().map(|value| 2 + u64::from(value.unsigned_abs() > 4)).sum::<u64>();
    for function in unit.functions.iter().filter(|function| !function.removed) {
        let result =
            if function.result.is_void() { 0 } else { 50 + of_type(&function.result, &unit.records) };
        total += 1500 + result + function.params.iter().map(|param| of_var(*param)).sum::<u64>();
    }
    settled.each_site(|_, site| total += (site - crate::c::sites::AMBIENT).len() as u64 * FEATURE);
    total
}
