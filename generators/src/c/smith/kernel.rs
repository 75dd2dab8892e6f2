//! Statements shaped for loop, store and register optimizations.

use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::tree::{BinaryOp, Expr, Init, Loop, LoopForm, Op, StmtKind, UnaryOp, Var};
use crate::c::types::{Qualifiers, Type};

use BinaryOp::{Add, And, Gt, Lt, Mul, Ne, Or, Shl, Shr, Sub, Xor};

/// How far past the counter a loop may reach into its arrays.
const SLACK: usize = 2;

/// A global array of at least this many numbers, made if there is none.
fn long_array(builder: &mut Builder<'_>, least: usize) -> Expr {
    let fits = |ty: &Type| {
        ty.length().is_some_and(|length| length >= least)
            && ty.pointee().is_some_and(|element| element.is_real() && element.quals == Qualifiers::NONE)
    };
    let known: Vec<Expr> =
        builder.globals.iter().map(|known| builder.var(known.id)).filter(|array| fits(&array.ty)).collect();
    builder
        .draw
        .try_pick(&known)
        .cloned()
        .filter(|_| known.len() > 2 || builder.draw.percent(40))
        .unwrap_or_else(|| {
            let ty = Type::from(builder.ordinary_int()).array(least);
            let init = builder.plain_initializer(&ty, 0);
            let id = builder.global(Var::new(ty), Some(init));
            builder.var(id)
        })
}

/// A loop over arrays, in place or in a function that takes them as pointers.
pub fn array_loop(builder: &mut Builder<'_>) {
    if builder.frame.pure || builder.frame.turns > 1 {
        return scalar_loop(builder);
    }
    let turns = *builder.draw.pick(&[4, 8, 8, 9, 12, 16, 17, 19, 24, 33]);
    let arrays: Vec<Expr> =
        (0..builder.draw.between(2, 3)).map(|_| long_array(builder, turns + SLACK)).collect();
    let limit = match builder.draw.percent(50) {
        true => builder.count(turns),
        false => {
            let value = builder.opaque();
            builder.binary(
                Sub,
                builder.count(turns),
                builder.cast(builder.unit.int(), builder.bounded(value, 4)),
            )
        }
    };
    if !builder.maybe(F::POINTER, 45) {
        return sweep(builder, &arrays, limit, turns);
    }
    let distinct = arrays
        .iter()
        .enumerate()
        .all(|(at, array)| arrays[..at].iter().all(|earlier| earlier.op != array.op));
    let quals =
        if distinct && builder.maybe(F::RESTRICT, 50) { Qualifiers::RESTRICT } else { Qualifiers::NONE };
    let types =
        arrays.iter().map(|array| array.ty.decayed().qualified(quals)).chain([builder.unit.int().into()]);
    // Behind `restrict` the arrays may not also be reached by name.
    let globals =
        if quals == Qualifiers::RESTRICT { std::mem::take(&mut builder.globals) } else { Vec::new() };
    let callee = builder.function(Type::VOID, types.map(Var::new).collect(), false, |builder, _, params| {
        builder.frame.locals.drain(..arrays.len());
        builder.frame.locals[0].counts_below = Some(turns + 1);
        let mut pointers: Vec<Expr> = params.iter().map(|param| builder.var(*param)).collect();
        let limit = pointers.remove(arrays.len());
        sweep(builder, &pointers, limit, turns);
    });
    builder.globals.splice(..0, globals);
    builder.restyle(callee.id);
    builder.frame.cost += callee.cost;
    builder.emit(builder.call_with(callee.id, arrays.into_iter().chain([limit]).collect()));
}

fn sweep(builder: &mut Builder<'_>, arrays: &[Expr], limit: Expr, turns: usize) {
    let (ty, start) = (builder.ordinary_int(), builder.leaf());
    let total = builder.temporary(ty, start);
    match builder.draw.below(8) {
        0 if builder.has(F::POINTER_ARITHMETIC) => walk(builder, arrays, limit, &total),
        1 if turns >= 8 => {
            // Two loops over one array as rows and columns, in either order.
            let (columns, transposed) = (turns / 4, builder.draw.percent(50));
            builder.count_up(builder.int(4), 4, |builder, outer| {
                builder.count_up(builder.count(columns), columns, |builder, inner| {
                    let (major, minor, width) =
                        if transposed { (inner, outer, 4) } else { (outer, inner, columns) };
                    let index = builder.binary(Add, builder.binary(Mul, major, builder.count(width)), minor);
                    lane(builder, arrays, &index, &total);
                });
            });
        }
        2 => builder.count_up(builder.count(turns / 2), turns / 2, |builder, half| {
            let even = builder.binary(Mul, half, builder.int(2));
            lane(builder, arrays, &even, &total);
            let (value, odd) =
                (element_value(builder, arrays, &even, 1), builder.binary(Add, even, builder.int(1)));
            builder.assign(builder.node(Op::Index, [arrays[0].clone(), odd]), value);
        }),
        3 if limit.is_literal() => {
            builder.counted_loop(turns, |builder, index| lane(builder, arrays, &index, &total))
        }
        _ => builder.count_up(limit, turns, |builder, index| {
            (0..builder.draw.between(1, 2)).for_each(|_| lane(builder, arrays, &index, &total))
        }),
    }
    builder.observe(total);
}

/// The same loop with a pointer for its counter.
fn walk(builder: &mut Builder<'_>, arrays: &[Expr], limit: Expr, total: &Expr) {
    let end = builder.binary(Add, arrays[0].clone(), limit);
    builder.emit_for(arrays[0].ty.decayed(), arrays[0].clone(), |builder, id| {
        let cursor = builder.var(id);
        let body = builder.block(|builder| {
            let index = if builder.draw.percent(70) {
                builder.int(0)
            } else {
                builder.binary(Sub, cursor.clone(), arrays[0].clone())
            };
            lane(
                builder,
                if index.is_literal() { std::slice::from_ref(&cursor) } else { arrays },
                &index,
                total,
            );
        });
        let op = *builder.draw.pick(&[Lt, Ne]);
        (builder.binary(op, cursor.clone(), end), builder.step(cursor, true), body)
    });
}

fn element(builder: &mut Builder<'_>, arrays: &[Expr], index: &Expr) -> Expr {
    let (array, shift) = (builder.draw.pick(arrays).clone(), builder.draw.between(1, SLACK));
    let index = if builder.draw.percent(25) {
        builder.binary(Add, index.clone(), builder.count(shift))
    } else {
        index.clone()
    };
    builder.node(Op::Index, [array, index])
}

fn element_value(builder: &mut Builder<'_>, arrays: &[Expr], index: &Expr, depth: usize) -> Expr {
    if depth == 0 {
        return match builder.draw.below(10) {
            0 => builder.leaf(),
            1 if !index.is_literal() => index.clone(),
            _ => element(builder, arrays, index),
        };
    }
    let (left, mut right) =
        (element_value(builder, arrays, index, depth - 1), element_value(builder, arrays, index, 0));
    let op = builder.operator(&[Add, Add, Sub, Mul, And, Or, Xor, Shr, Shl, BinaryOp::Div, Lt, Gt]);
    if op.shifts() || op.divides() || builder.draw.percent(20) {
        right = if op.shifts() {
            builder.small_constant(8)
        } else {
            Expr::int(builder.unit.int(), builder.draw.between(1, 19) as i128)
        };
    }
    match builder.draw.below(8) {
        0 => {
            let ty = builder.ordinary_int();
            builder.binary(op, builder.cast(ty, left), right)
        }
        1 => {
            let difference = builder.binary(Sub, left, right);
            let negative = builder.binary(Lt, difference.clone(), builder.int(0));
            builder.node(
                Op::Conditional,
                [negative, builder.unary(UnaryOp::Negate, difference.clone()), difference],
            )
        }
        _ if op.compares() => {
            builder.node(Op::Conditional, [builder.binary(op, left.clone(), right.clone()), left, right])
        }
        _ => builder.binary(op, left, right),
    }
}

/// One statement of a loop over arrays: a map, a reduction, a search, a fill or a copy.
fn lane(builder: &mut Builder<'_>, arrays: &[Expr], index: &Expr, total: &Expr) {
    let depth = builder.draw.below(3);
    let (target, value) =
        (element(builder, &arrays[..1], index), element_value(builder, arrays, index, depth));
    let op = builder.operator(&[Add, Add, Xor, Or, And, Sub]);
    let work = match builder.draw.below(10) {
        0..3 => builder.node(Op::CompoundAssign(op), [total.clone(), value]),
        3 => {
            let order = *builder.draw.pick(&[Lt, Gt]);
            let better = builder.binary(order, value.clone(), total.clone());
            let kept = if builder.draw.percent(70) { value } else { index.clone() };
            return builder.emit_if(better, builder.node(Op::Assign, [total.clone(), kept]));
        }
        4 | 5 => builder.node(Op::CompoundAssign(op), [target, value]),
        _ => builder.node(Op::Assign, [target, value]),
    };
    let (op, left, right) =
        (builder.operator(&BinaryOp::COMPARISONS), element(builder, arrays, index), builder.leaf());
    match builder.draw.below(12) {
        0 | 1 => builder.emit_if(builder.binary(op, left, right), work),
        2 => {
            // The same on every turn, so that the loop can be unswitched.
            let (invariant, other) =
                (builder.condition(0), builder.node(Op::CompoundAssign(Xor), [total.clone(), left]));
            builder.emit(StmtKind::If(invariant, vec![work.into()], vec![other.into()]));
        }
        3 if builder.has(F::BREAK) => {
            builder.emit_if(builder.binary(BinaryOp::Eq, left, right), StmtKind::Break);
            builder.emit(work);
        }
        _ => builder.emit(work),
    }
}

/// A loop whose count or result an optimizer may find in closed form.
pub fn scalar_loop(builder: &mut Builder<'_>) {
    let (ty, start, seed) = (builder.ordinary_int(), builder.leaf(), builder.opaque());
    let total = builder.local(Var::new(ty.into()), Some(Init::Expr(start)));
    let total = builder.var(total);
    if builder.draw.percent(50) {
        let limit = builder.bounded(seed, 8);
        return builder.count_up(limit, 8, |builder, counter| {
            let (op, factor) = (builder.operator(&[Add, Add, Sub, Xor, Mul]), builder.leaf());
            let term = match builder.draw.below(3) {
                0 => factor,
                1 => counter,
                _ => builder.binary(Mul, counter, factor),
            };
            builder.emit(builder.node(Op::CompoundAssign(op), [total, term]));
        });
    }
    let rest = builder.temporary(
        ty.with_sign(false).promoted(&builder.unit.target).with_sign(false),
        builder.bounded(seed, 256),
    );
    let shrink = match builder.draw.below(3) {
        0 => builder
            .node(Op::CompoundAssign(And), [rest.clone(), builder.binary(Sub, rest.clone(), builder.int(1))]),
        1 => builder.node(Op::CompoundAssign(Shr), [rest.clone(), builder.int(1)]),
        _ => builder.node(Op::CompoundAssign(BinaryOp::Div), [rest.clone(), builder.int(10)]),
    };
    let term = if builder.draw.percent(60) { builder.int(1) } else { builder.bounded(rest.clone(), 2) };
    let body = vec![builder.node(Op::CompoundAssign(Add), [total, term]).into(), shrink.into()];
    builder.frame.cost += 10 * builder.frame.turns;
    builder.emit(StmtKind::Loop(Box::new(Loop {
        form: LoopForm::While,
        start: Vec::new(),
        condition: rest,
        step: None,
        body,
    })));
}

/// Stores to neighbouring members or elements: constants, pieces of one value, or copies.
pub fn adjacent_stores(builder: &mut Builder<'_>) {
    let Some(whole) = builder.place(Access::Write, &Type::is_aggregate) else { return };
    let (source, other, manner) =
        (builder.opaque(), builder.place(Access::Read, &|ty| ty.matches(&whole.ty)), builder.draw.below(4));
    let part = |builder: &Builder<'_>, of: &Expr, at: usize| match of.ty.as_record() {
        Some(_) => builder.member(of.clone(), at),
        None => builder.node(Op::Index, [of.clone(), builder.count(at)]),
    };
    for at in builder.unit.positions(&whole.ty).take(8).collect::<Vec<_>>() {
        let place = part(builder, &whole, at);
        let value = match (manner, &other) {
            _ if !place.ty.is_int() => continue,
            (0, _) => builder.binary(
                Shr,
                source.clone(),
                builder.count(at % 2 * 8 + at / 2 % 2 * 16 % usize::from(builder.unit.int().bits)),
            ),
            (1, Some(other)) => part(builder, other, at),
            (2, Some(other)) => builder.binary(Add, part(builder, other, at), source.clone()),
            _ => builder.literal_for(&place.ty),
        };
        builder.assign(place, value);
    }
}

/// More values than there are registers, live across other work.
pub fn pressure(builder: &mut Builder<'_>) {
    let mut live = Vec::new();
    for _ in 0..builder.draw.between(8, 18) {
        let (ty, value) = (builder.ordinary_int(), builder.integer(1));
        live.push(builder.temporary(ty, value));
    }
    super::statement::sequence(builder, 2);
    let first = live.remove(0);
    let all = live.into_iter().fold(first, |all, next| builder.binary(Xor, all, next));
    match builder.place(Access::Write, &Type::is_printable) {
        Some(place) => builder.assign(place, all),
        None => builder.emit(all),
    }
}
