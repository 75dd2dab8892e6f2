//! Every operator and conversion, over every arithmetic type, at boundary values.

use super::EXOTIC;
use super::known::Domain;
use crate::Feature as F;
use crate::c::build::Builder;
use crate::c::tree::{BinaryOp, ConstantUse, Expr, Init, Op, StmtKind, Storage, UnaryOp, Var};
use crate::c::types::{Kind, Rank, Type};

/// Observes a number, sometimes by way of a branch, a conversion or an object.
pub fn show(builder: &mut Builder<'_>, value: Expr) {
    match builder.draw.below(12) {
        0 if builder.has(F::IF) => {
            let (yes, no) =
                (StmtKind::Observe(builder.int(1)).into(), StmtKind::Observe(builder.int(0)).into());
            builder.emit(StmtKind::If(value, vec![yes], vec![no]));
        }
        1 | 2 if value.ty.is_int() => {
            let ty = builder.ordinary_int();
            let copy = builder.temporary(ty, value);
            builder.observe(copy);
        }
        _ if value.facts.effects && !value.ty.is_int() => {
            let copy = builder.temporary(value.ty.unqualified(), value);
            builder.observe(copy);
        }
        3 if matches!(value.ty.kind, Kind::Complex(_)) && builder.has(F::COMPLEX_PART) => {
            let part = *builder.draw.pick(&[UnaryOp::Real, UnaryOp::Imaginary]);
            builder.observe(builder.unary(part, value));
        }
        _ => builder.observe(value),
    }
}

pub fn operation(builder: &mut Builder<'_>) {
    for _ in 0..builder.draw.between(1, 3) {
        let (depth, percent) = (*builder.draw.pick(&[1, 1, 1, 2, 2, 3]), *builder.draw.pick(&[100, 100, 60]));
        let known = builder.known(Domain::Arithmetic, depth);
        let mut value = builder.hide(known, percent);
        if builder.maybe(F::ELVIS, 3) || builder.maybe(F::COMMA, 3) {
            let (other, op) = (
                builder.any_literal(Domain::Arithmetic),
                if builder.maybe(F::ELVIS, 50) { Op::Elvis } else { Op::Comma },
            );
            let other = builder.readable(other);
            value = builder.node(op, [other, value]);
        }
        if builder.maybe(F::SIZEOF, 5) && value.facts.bits == 0 {
            builder.observe(builder.node(Op::SizeOfExpr, [value.clone()]));
        }
        show(builder, value);
    }
}

/// Compound assignment, increment and decrement: the value of the expression, then of the object.
pub fn update(builder: &mut Builder<'_>) {
    let start = builder.any_literal(Domain::Arithmetic);
    let (place, op) = (builder.holder(start.clone()), builder.operator_for(&start.ty, false));
    let stays_in_range = |builder: &Builder<'_>, right: &Expr| {
        builder.is_defined(&builder.cast(start.ty.clone(), builder.binary(op, start.clone(), right.clone())))
    };
    let update = match builder.partner(op, &start, |builder| builder.any_literal(Domain::Arithmetic)) {
        Some(right) if builder.draw.percent(80) && stays_in_range(builder, &right) => {
            let right = builder.hide(right, 70);
            builder.node(Op::CompoundAssign(op), [place.clone(), right])
        }
        _ if builder.has(F::INCREMENT) => {
            let up = builder.draw.percent(50);
            builder.step(place.clone(), up)
        }
        _ => builder.node(Op::CompoundAssign(BinaryOp::Add), [place.clone(), builder.int(2)]),
    };
    if builder.maybe(F::ASSIGNMENT_VALUE, 45) {
        show(builder, update)
    } else {
        builder.emit(update)
    }
    builder.observe(place);
}

/// A value through a few types, by cast, assignment, initialization, argument or result.
pub fn conversion(builder: &mut Builder<'_>) {
    let mut known = builder.any_literal(Domain::Arithmetic);
    let mut value = builder.hide(known.clone(), 85);
    for _ in 0..builder.draw.between(1, 3) {
        let ty = builder.arithmetic_type(EXOTIC);
        let converted = builder.cast(ty.clone(), known.clone());
        if !builder.is_defined(&converted) {
            continue;
        }
        known = converted;
        value = match builder.draw.below(8) {
            0 | 1 => builder.temporary(ty, value),
            2 => {
                let place = builder.holder(builder.cast(ty, builder.int(0)));
                let assignment = builder.node(Op::Assign, [place, value]);
                if assignment.facts.vague {
                    builder.cast(assignment.ty.clone(), assignment)
                } else {
                    assignment
                }
            }
            3 if builder.has(F::CALL) => {
                let param = if builder.draw.percent(50) { ty.clone() } else { value.ty.unqualified() };
                let same = builder.function(ty, vec![Var::new(param)], true, |builder, _, params| {
                    builder.emit(StmtKind::Return(Some(builder.var(params[0]))))
                });
                builder.call_with(same.id, vec![value])
            }
            _ => builder.cast(ty, value),
        };
    }
    show(builder, value);
}

/// One expression where C needs a constant, as code that can be folded, and with opaque operands.
pub fn constant_expression(builder: &mut Builder<'_>) {
    let domains: &[(usize, &[F], Domain)] = &[
        (6, &[], Domain::Arithmetic),
        (6, &[], Domain::Integer),
        (1, &[F::PREPROCESSOR_IF, F::LONG_LONG], Domain::Preprocessor),
    ];
    let (domain, depth) = (builder.choose(domains).unwrap_or(Domain::Integer), builder.draw.between(1, 3));
    let known = builder.known(domain, depth);
    match (domain, builder.int_constant(&known)) {
        (Domain::Preprocessor, Some(value)) => {
            let test = if builder.draw.percent(70) {
                builder.binary(
                    BinaryOp::Eq,
                    known.clone(),
                    Expr::int(builder.unit.int_of(Rank::LongLong, true), value),
                )
            } else {
                known.clone()
            };
            builder.observe(builder.node(Op::Constant(ConstantUse::Preprocessor), [test]));
        }
        (Domain::Integer, Some(value)) => integer_constant(builder, known.clone(), value),
        _ => {
            let other = builder.arithmetic_type(EXOTIC);
            let ty = if builder.draw.percent(50)
                && builder.is_defined(&builder.cast(other.clone(), known.clone()))
            {
                other
            } else {
                known.ty.clone()
            };
            let (var, init) =
                (Var { storage: Storage::Static, ..Var::new(ty) }, Some(Init::Expr(known.clone())));
            let id = if builder.maybe(F::STATIC_LOCAL, 30) {
                builder.hidden_local(var, init)
            } else {
                builder.global(var, init)
            };
            builder.observe(builder.var(id));
        }
    }
    if builder.draw.percent(60) {
        show(builder, known.clone());
    }
    if builder.draw.percent(25) {
        let hidden = builder.hide(known, 100);
        builder.observe(hidden);
    }
}

fn integer_constant(builder: &mut Builder<'_>, known: Expr, value: i128) {
    let low_bits =
        |builder: &Builder<'_>, mask| builder.binary(BinaryOp::And, known.clone(), builder.int(mask));
    match builder.choose(&[
        (3, &[F::SWITCH], 0),
        (2, &[F::ARRAY_BOUND], 1),
        (2, &[F::ENUMERATOR], 2),
        (2, &[F::STATIC_ASSERT], 3),
    ]) {
        Some(0) => {
            let selector = builder.readable(Expr::int(known.ty.clone(), value));
            builder.switch(selector, vec![known], &super::control::mark);
        }
        Some(1) => {
            let bound = if (1..4096).contains(&value) {
                known.clone()
            } else {
                builder.binary(BinaryOp::Add, low_bits(builder, 255), builder.int(1))
            };
            builder.observe(builder.node(Op::Constant(ConstantUse::ArrayBound), [bound]));
        }
        Some(2) => {
            let fitting =
                if builder.unit.int().holds(value) { known.clone() } else { low_bits(builder, 0x7fff) };
            builder.observe(builder.node(Op::Constant(ConstantUse::Enumerator), [fitting]));
        }
        Some(_) => {
            builder.emit(StmtKind::StaticAssert(builder.binary(
                BinaryOp::Eq,
                known.clone(),
                Expr::int(known.ty, value),
            )));
            builder.observe(builder.int(1));
        }
        None => builder.observe(known),
    }
}

/// Infinities, NaN and signed zeros, made at run time and put through each operator.
pub fn non_finite(builder: &mut Builder<'_>) {
    let ty = Type::from(builder.float());
    let zero = builder.readable(Expr::float(ty.clone(), 0.0));
    let mut values = vec![builder.unary(UnaryOp::Negate, zero.clone()), builder.literal(&ty)];
    for numerator in [0.0, *builder.draw.pick(&[1.0, -1.0])] {
        let quotient = builder.binary(BinaryOp::Div, Expr::float(ty.clone(), numerator), zero.clone());
        values.push(builder.temporary(ty.clone(), quotient));
    }
    for _ in 0..builder.draw.between(3, 7) {
        let (left, right, compares) = (
            builder.draw.pick(&values).clone(),
            builder.draw.pick(&values).clone(),
            builder.draw.percent(55),
        );
        let op = builder.operator_for(&ty, compares);
        let value = match (builder.binary(op, left.clone(), right), builder.draw.below(8)) {
            (value, 0) => builder.unary(UnaryOp::Not, value),
            (_, 1) if builder.has(F::BOOL) => builder.cast(builder.unit.int_of(Rank::Bool, false), left),
            // Only a division shows the sign of a zero.
            (value, 2 | 3) if !compares => builder.binary(BinaryOp::Div, builder.int(1), value),
            (value, _) => value,
        };
        show(builder, value);
    }
}

pub fn vectors(builder: &mut Builder<'_>) {
    let (ty, depth) = (builder.vector_type(), builder.frame.depth);
    let lane = ty.inner().cloned().unwrap_or(Type::VOID);
    let vector = |builder: &mut Builder<'_>, small: bool| {
        let lanes = (0..ty.length().unwrap_or(0)).map(|_| {
            Init::Expr(if small {
                Expr::int(builder.unit.int(), builder.draw.between(1, 7) as i128)
            } else {
                builder.literal_for(&lane)
            })
            .into()
        });
        let (var, init) = (Var::new(ty.clone()), Some(Init::List(lanes.collect())));
        let id = if depth > 1 || builder.draw.percent(50) {
            builder.global(var, init)
        } else {
            builder.hidden_local(var, init)
        };
        builder.var(id)
    };
    let (left, compares) = (vector(builder, false), builder.draw.percent(20));
    let op = builder.operator_for(&lane, compares);
    let right = vector(builder, op > BinaryOp::Xor && !compares);
    let value = match builder.draw.below(8) {
        0 if lane.is_int() => builder.unary(UnaryOp::Complement, left),
        1 => {
            let other = builder.vector_type();
            builder.cast(other, left)
        }
        2 | 3 if !compares => builder.node(Op::CompoundAssign(op), [left, right]),
        _ => builder.binary(op, left, right),
    };
    let result = builder.temporary(value.ty.clone(), value);
    if result.ty.is_vector() && builder.draw.percent(40) {
        let (index, lane) =
            (builder.index_below(result.ty.length().unwrap_or(1)), builder.small_constant(100));
        builder.assign(builder.node(Op::Index, [result.clone(), index]), lane);
    }
    builder.observe_all(result);
}

/// The type that the compiler gives an expression.
pub fn generic_selection(builder: &mut Builder<'_>) {
    let depth = builder.draw.below(3);
    let known = builder.known(Domain::Arithmetic, depth);
    let mut control = builder.hide(known, 50);
    if builder.maybe(F::POINTER, 20) {
        control = Some(builder.node(Op::AddressOf, [control.clone()]))
            .filter(|address| !address.is_literal())
            .unwrap_or(control);
    }
    let mut types = vec![control.ty.decayed()];
    types.truncate(usize::from(builder.draw.percent(80)));
    for _ in 0..builder.draw.between(1, 4) {
        let other = builder.arithmetic_type(0);
        let other = if control.ty.is_pointer() { other.pointer() } else { other };
        types.extend((!types.iter().any(|ty| ty.matches(&other))).then_some(other));
    }
    builder.draw.shuffle(&mut types);
    let args = [control].into_iter().chain((0..=types.len()).map(|arm| builder.count(10 + arm))).collect();
    builder.observe(builder.typed(Op::Generic(types), args, Type::VOID));
}
