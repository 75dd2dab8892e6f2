//! Control flow, observed as the path that it takes.

use super::known::Domain;
use super::objects::object;
use super::operators::show;
use crate::Feature as F;
use crate::c::build::Builder;
use crate::c::tree::{BinaryOp, Expr, Init, Loop, LoopForm, Op, StmtKind, UnaryOp, Var};
use crate::c::types::{Qualifiers, Rank, Type};

/// Observes that this place was reached.
pub fn mark(builder: &mut Builder<'_>) {
    let number = builder.small_constant(1000);
    builder.observe(number);
}

fn variables(builder: &mut Builder<'_>) {
    for _ in 0..builder.draw.between(2, 3) {
        let ty = builder.ordinary_int().into();
        object(builder, ty);
    }
}

fn work(builder: &mut Builder<'_>) {
    if builder.draw.percent(50) { mark(builder) } else { crate::c::smith::update(builder) }
}

fn observe_variables(builder: &mut Builder<'_>) {
    let recent = |known: &[crate::c::build::Known]| {
        known.iter().rev().take(3).map(|known| known.id).collect::<Vec<_>>()
    };
    for id in [recent(&builder.frame.locals), recent(&builder.globals)].concat() {
        builder.observe_all(builder.var(id));
    }
}

/// Dense, sparse or far apart, run for each label and for values between them.
pub fn switch(builder: &mut Builder<'_>) {
    let int = Some(builder.any_int(3)).filter(|int| int.rank <= Rank::LongLong).unwrap_or(builder.unit.int());
    let (count, first, manner) = (builder.draw.between(1, 9), builder.int_value(int), builder.draw.below(3));
    let mut values: Vec<i128> = (0..count as i128)
        .map(|at| match manner {
            _ if matches!(int.rank, Rank::Enum(_)) => builder.int_value(int),
            0 => int.wrap(first + at),
            1 => int.wrap(first + at * at * 3),
            _ => builder.int_value(int),
        })
        .collect();
    values.sort_unstable();
    values.dedup();
    let labels: Vec<Expr> = values
        .iter()
        .map(|value| builder.respelled(Expr::int(int.promoted(&builder.unit.target), *value)))
        .collect();
    builder.draw.shuffle(&mut values);
    values.truncate(4);
    // One that differs from a label only in its upper half, and one that is anything.
    values.extend([int.wrap(values[0] ^ 1 << (int.bits / 2)), builder.int_value(int)]);
    let inputs = Init::List(
        values
            .iter()
            .map(|value| Init::Expr(Expr::int(int.promoted(&builder.unit.target), *value)).into())
            .collect(),
    );
    let inputs = builder.hidden_local(Var::new(Type::from(int).array(values.len())), Some(inputs));
    builder.count_up(builder.count(values.len()), values.len(), |builder, index| {
        builder.switch(builder.node(Op::Index, [builder.var(inputs), index]), labels, &|builder| {
            mark(builder);
            if builder.maybe(F::CONTINUE, 8) {
                builder.emit(StmtKind::Continue);
            }
        });
    });
    mark(builder);
}

/// `&&`, `||` and `?:` over constants, opaque values and operands that count their evaluations.
fn guarded(builder: &mut Builder<'_>, trace: &Expr, depth: usize) -> Expr {
    if depth == 0 {
        let ty = builder.any_literal(Domain::Arithmetic).ty;
        let value =
            if builder.draw.percent(45) { builder.cast(ty, builder.int(0)) } else { builder.literal(&ty) };
        let value = builder.hide(value, 55);
        let number = builder.small_constant(100);
        let counted = builder.node(Op::CompoundAssign(BinaryOp::Add), [trace.clone(), number]);
        return match builder.draw.below(8) {
            0 | 1 if builder.has(F::COMMA) => builder.node(Op::Comma, [counted, value]),
            2 => counted,
            3 if builder.has(F::POINTER) => builder.node(Op::AddressOf, [trace.clone()]),
            _ => value,
        };
    }
    let below = |builder: &mut Builder<'_>| {
        let depth = builder.draw.below(depth);
        guarded(builder, trace, depth)
    };
    let (first, second) = (below(builder), below(builder));
    match builder.draw.below(8) {
        0..3 => builder.node(Op::LogicalAnd, [first, second]),
        3 | 4 => builder.node(Op::LogicalOr, [first, second]),
        5 => builder.unary(UnaryOp::Not, builder.node(Op::LogicalOr, [first, second])),
        _ => {
            let third = below(builder);
            builder.node(Op::Conditional, [first, second, third])
        }
    }
}

pub fn short_circuit(builder: &mut Builder<'_>) {
    let (trace, depth) = (builder.temporary(builder.unit.int(), builder.int(0)), builder.draw.between(1, 3));
    let value = guarded(builder, &trace, depth);
    match builder.draw.below(6) {
        0 => builder.emit(value),
        1 if builder.has(F::VOID_CAST) => {
            let arms = [0, 1].map(|_| guarded(builder, &trace, 0)).map(|arm| builder.cast(Type::VOID, arm));
            let [first, second] = arms;
            builder.emit(builder.node(Op::Conditional, [value, first, second]));
        }
        _ => show(builder, value),
    }
    builder.observe(trace);
}

pub fn jumps(builder: &mut Builder<'_>) {
    variables(builder);
    builder.goto_web(&work);
    observe_variables(builder);
}

/// Perhaps a conditional `break` or `continue`.
pub fn leave_loop(builder: &mut Builder<'_>) {
    if let Some(breaks) = builder
        .choose(&[(2, &[], None), (1, &[F::BREAK], Some(true)), (1, &[F::CONTINUE], Some(false))])
        .flatten()
    {
        let condition = builder.condition(0);
        builder.emit_if(condition, if breaks { StmtKind::Break } else { StmtKind::Continue });
    }
}

/// Loops of every form, one in another or after a switch, over a few variables.
pub fn loops(builder: &mut Builder<'_>) {
    variables(builder);
    if builder.maybe(F::SWITCH, 40) {
        let (selector, labels) = (builder.opaque(), vec![builder.small_constant(8)]);
        builder.switch(selector, labels, &work);
    }
    let turns = builder.draw.between(2, 6);
    builder.counted_loop(turns, |builder, _| {
        crate::c::smith::update(builder);
        leave_loop(builder);
        if builder.draw.percent(30) {
            builder.counted_loop(2, |builder, _| work(builder));
        }
        work(builder);
    });
    observe_variables(builder);
}

/// Code that a constant or a jump cuts off, sometimes with a label by which it runs after all.
pub fn unreachable(builder: &mut Builder<'_>) {
    variables(builder);
    let (label, enters) = (builder.label(), builder.maybe(F::GOTO, 50));
    if enters {
        let condition = builder.condition(0);
        builder.emit_if(condition, StmtKind::Goto(label));
    }
    let cut_off = builder.block(|builder| {
        work(builder);
        if enters {
            builder.emit(StmtKind::Label(label));
        }
        builder.counted_loop(2, |builder, _| work(builder));
    });
    let never = builder.known(Domain::Integer, 1);
    let never =
        if builder.int_constant(&never) == Some(0) { never } else { builder.unary(UnaryOp::Not, never) };
    match builder.draw.below(4) {
        0 => builder.emit(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::While,
            start: Vec::new(),
            condition: never,
            step: None,
            body: cut_off,
        }))),
        1 if builder.has(F::GOTO) => {
            let after = builder.label();
            [StmtKind::Goto(after), StmtKind::Block(cut_off), StmtKind::Label(after)]
                .into_iter()
                .for_each(|stmt| builder.emit(stmt));
        }
        _ => {
            let taken = builder.block(work);
            builder.emit(StmtKind::If(never, cut_off, taken));
        }
    }
    observe_variables(builder);
}

/// After `longjmp`, what is `volatile`, static or unchanged still has its value.
pub fn long_jump(builder: &mut Builder<'_>) {
    let (ty, value) = (Type::from(builder.ordinary_int()), builder.constant());
    let (changed, unchanged) = (
        builder.temporary(ty.clone().qualified(Qualifiers::VOLATILE), builder.int(1)),
        builder.temporary(ty.clone(), value),
    );
    let thrower = builder.function(Type::VOID, vec![Var::new(ty)], false, |builder, _, params| {
        builder.emit_if(builder.var(params[0]), StmtKind::LongJump);
        mark(builder);
    });
    builder.restyle(thrower.id);
    let first = builder.block(|builder| {
        for _ in 0..2 {
            let update = builder.update(changed.clone(), 1);
            builder.emit(update);
            builder.emit(builder.call_with(thrower.id, vec![changed.clone()]));
        }
    });
    let second = builder.block(mark);
    builder.emit(StmtKind::SetJump(first, second));
    builder.observe(changed);
    builder.observe(unchanged);
}
