//! The statements of `smith`'s functions.

use super::kernel;
use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::tree::{BinaryOp, Expr, Init, Op, StmtKind, Storage, Var};
use crate::c::types::Type;

type Form = fn(&mut Builder<'_>);

const SIMPLE: &[(usize, &[F], Form)] = &[
    (50, &[], update),
    (14, &[], declaration),
    (12, &[F::CALL], call),
    (5, &[F::POINTER], repoint),
    (4, &[F::AGGREGATE_COPY], copy),
    (4, &[F::IF], early_exit),
    (2, &[], kernel::adjacent_stores),
    (1, &[F::OVERFLOW_BUILTIN], checked_arithmetic),
];

const COMPOUND: &[(usize, &[F], Form)] = &[
    (16, &[F::IF], |builder| {
        let condition = builder.condition(2);
        builder.branch(condition, &nested);
    }),
    (12, &[F::LOOP], |builder| {
        let turns = builder.draw.between(2, 5);
        builder.counted_loop(turns, |builder, _| nested(builder));
    }),
    (4, &[F::SWITCH], switch),
    (3, &[F::GOTO], |builder| builder.goto_web(&|builder| sequence(builder, 1))),
    (8, &[F::LOOP, F::ARRAY], kernel::array_loop),
    (2, &[F::LOOP], kernel::scalar_loop),
    (1, &[], kernel::pressure),
    (8, &[], crate::c::lang::interlude),
];

/// Deeper than this, or in code that runs more often than this, statements are simple.
const DEEPEST: u8 = 3;
const MOST_TURNS: usize = 6;

pub fn sequence(builder: &mut Builder<'_>, count: usize) {
    for _ in 0..count {
        let nests = builder.frame.depth <= DEEPEST
            && builder.frame.turns <= MOST_TURNS
            && builder.draw.percent(48 / usize::from(builder.frame.depth));
        if let Some(form) = builder.choose(if nests { COMPOUND } else { SIMPLE }) {
            form(builder);
        }
    }
}

fn nested(builder: &mut Builder<'_>) {
    let count = builder.draw.between(1, 3);
    sequence(builder, count);
}

/// Returns a value that depends on the locals, so that their computation is not dead.
pub fn finish(builder: &mut Builder<'_>) {
    if !builder
        .frame
        .result
        .as_ref()
        .is_some_and(|result| result.is_printable() && result.as_int().is_some_and(|int| int.bits > 1))
    {
        return builder.return_something(2);
    }
    let start = builder.value_for(&builder.frame.result.clone().unwrap_or(Type::VOID), 1);
    let locals =
        builder.frame.locals.iter().map(|known| builder.var(known.id)).filter(|local| local.ty.is_int());
    let folded = locals
        .rev()
        .take(4)
        .fold(start.clone(), |folded, local| builder.binary(BinaryOp::Xor, folded, local));
    builder.emit(StmtKind::Return(Some(if start.facts.effects { start } else { folded })));
}

pub fn update(builder: &mut Builder<'_>) {
    let Some(place) = builder.place(Access::Write, &Type::is_arithmetic) else { return declaration(builder) };
    let depth = builder.draw.between(1, 3);
    let update = builder.update(place, depth);
    builder.emit(update);
}

fn declaration(builder: &mut Builder<'_>) {
    let is_static = !builder.frame.pure && builder.maybe(F::STATIC_LOCAL, 6);
    let (var, init) = super::variable(builder, if is_static { 0 } else { builder.frame.depth });
    let storage = match (is_static, builder.maybe(F::REGISTER, 3)) {
        (true, _) => Storage::Static,
        (_, true) => Storage::Register,
        _ => Storage::Usual,
    };
    builder.local(Var { storage, ..var }, Some(init));
}

fn call(builder: &mut Builder<'_>) {
    let Some(call) = builder.call(1, |_, _| true) else { return update(builder) };
    if call.ty.is_void() || builder.draw.percent(10) {
        return builder.emit(call);
    }
    let suits = |ty: &Type| ty.matches(&call.ty) || (ty.is_printable() && call.ty.is_int());
    match builder
        .place(Access::Write, &suits)
        .filter(|place| matches!(place.op, Op::Var(_)) && !call.ty.is_pointer())
    {
        Some(place) => builder.assign(place, call),
        None => drop(builder.local(Var::new(call.ty.clone()), Some(Init::Expr(call)))),
    }
}

fn repoint(builder: &mut Builder<'_>) {
    let Some(place) = builder.place(Access::Write, &Type::is_pointer) else { return update(builder) };
    let value = builder.pointer_value(&place.ty.unqualified(), builder.depth_of(&place));
    builder.assign(place, value);
}

fn copy(builder: &mut Builder<'_>) {
    let Some(place) = builder.place(Access::Write, &|ty| ty.as_record().is_some()) else {
        return update(builder);
    };
    let value = builder.value_for(&place.ty, 1);
    builder.assign(place, value);
}

/// Seldom taken, so that what follows it runs.
fn early_exit(builder: &mut Builder<'_>) {
    let (value, other) = (builder.integer(1), builder.small_constant(8));
    let condition = builder.binary(BinaryOp::Eq, builder.bounded(value, 8), other);
    let looping = usize::from(builder.frame.in_loop) * 3;
    let then = match builder
        .choose(&[(1, &[], None), (looping, &[F::BREAK], Some(true)), (looping, &[F::CONTINUE], Some(false))])
        .flatten()
    {
        Some(breaks) => vec![if breaks { StmtKind::Break } else { StmtKind::Continue }.into()],
        None => builder.block(|builder| builder.return_something(1)),
    };
    builder.emit(StmtKind::If(condition, then, Vec::new()));
}

/// In a loop over its labels where it can be, so that most arms run.
fn switch(builder: &mut Builder<'_>) {
    let (count, stride) = (builder.draw.between(2, 6), *builder.draw.pick(&[1, 1, 1, 2, 7, 100]));
    let first = builder.draw.below(4) as i128 * 5 - 5;
    let dispatch = |builder: &mut Builder<'_>, position: Expr| {
        let scaled =
            if stride == 1 { position } else { builder.binary(BinaryOp::Mul, position, builder.int(stride)) };
        let selector =
            if first == 0 { scaled } else { builder.binary(BinaryOp::Add, scaled, builder.int(first)) };
        let labels = (0..count as i128).map(|at| builder.int(first + at * stride)).collect();
        builder.frame.turns = builder.frame.turns.div_ceil(count);
        builder.switch(selector, labels, &|builder| sequence(builder, 1));
    };
    let turns = builder.frame.turns;
    if builder.maybe(F::LOOP, 70) {
        builder.counted_loop(count + 1, dispatch);
    } else {
        let value = builder.integer(1);
        dispatch(builder, builder.bounded(value, count));
    }
    builder.frame.turns = turns;
}

fn checked_arithmetic(builder: &mut Builder<'_>) {
    let (ty, op) = (builder.ordinary_int(), builder.operator(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul]));
    let result = builder.local(Var::new(ty.into()), Some(Init::Expr(builder.int(0))));
    let address = builder.node(Op::AddressOf, [builder.var(result)]);
    let parts = [builder.opaque(), builder.leaf(), address];
    let overflowed = builder.node(Op::Builtin(crate::c::tree::Builtin::Overflow(op)), parts);
    let then = builder.block(update);
    builder.emit(StmtKind::If(overflowed, then, Vec::new()));
}
