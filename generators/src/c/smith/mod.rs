//! `smith`: whole programs, in the manner of Csmith, that checksum their state.
//!
//! A unit has its own types, globals and call graph. Its entry calls the graph's roots and then
//! observes every global.

mod algebra;
mod kernel;
mod shapes;
mod statement;
mod sweep;
mod vectors;

use std::sync::Arc;

use super::build::{self, Builder};
use super::eval::Run;
use super::settle::{Settled, settle_and_trim};
use super::tree::{BinaryOp, Init, Op, Stmt, StmtKind, Storage, Unit, Var};
use super::types::{Qualifiers, Type};
use super::walk::Node;
use crate::recipe::Streams;
use crate::{Feature as F, Profile, SharedCase};

pub use statement::update;

pub const VERSION: u32 = 1;

/// The weight of rare types, against 100 for ordinary integers.
const EXOTIC: usize = 2;
/// About the nodes in one function with its share of the globals.
const NODES_PER_FUNCTION: usize = 300;

type Shape = fn(&mut Builder<'_>);

const SHAPES: &[(usize, &[F], Shape)] = &[
    (12, &[], algebra::integers),
    (2, &[F::FLOATING], algebra::floats),
    (2, &[F::POINTER, F::POINTER_ARITHMETIC], algebra::pointers),
    (6, &[F::LOOP, F::ARRAY], shapes::loop_nest),
    (2, &[F::POINTER], shapes::byte_assembly),
    (8, &[F::STRUCT], shapes::selection),
    (1, &[F::FLOATING, F::COMPLEX, F::LOOP], algebra::complex),
    (2, &[F::INT128, F::LONG_LONG], algebra::double_words),
    (3, &[F::LOOP, F::ARRAY], shapes::forwarding),
];

/// What a unit is about. `--focus loop` and `--focus vector` make the costly ones common.
const UNITS: &[(usize, &[F], Shape)] = &[
    (10, &[], call_graph),
    (3, &[], |builder| {
        builder.is_modest = true;
        call_graph(builder);
    }),
    (2, &[F::LOOP, F::ARRAY], sweep::sweeps),
    (1, &[F::VECTOR], vectors::vector_algebra),
];

/// The chance, in percent, that a case has a feature.
pub const SWARM: usize = 80;

pub fn generate(profile: &Profile, streams: Streams<'_>) -> SharedCase {
    build::program(profile, streams, SWARM, unit)
}

pub fn unit(mut builder: Builder<'_>) -> Option<Arc<Settled>> {
    builder.choose(UNITS)?(&mut builder);
    let (mut keep, without) = (builder.draw.bits(), builder.profile.without);
    settle_and_trim(builder.finish(), without, |unit, run| trim(unit, run, &mut keep))
}

fn call_graph(builder: &mut Builder<'_>) {
    let functions = builder.draw.between(3, 7).min(builder.room / NODES_PER_FUNCTION + 1);
    for _ in 0..builder.draw.between(3, 6) + functions / 2 {
        global(builder);
    }
    for _ in 0..functions {
        function(builder);
    }
    // The latest functions call the earlier ones, so few are left for the entry to call.
    for position in (0..builder.callees.len()).rev() {
        if !builder.callees[position].called || builder.draw.percent(25) {
            let call = builder.call_of(position, 0);
            if call.ty.is_void() {
                builder.emit(call);
            } else {
                let result = builder.temporary(call.ty.clone(), call);
                builder.observe_all(result);
            }
        }
    }
    observe_globals(builder, 0);
    for _ in 0..functions.div_ceil(2) {
        builder.choose(SHAPES).into_iter().for_each(|shape| shape(builder));
    }
}

/// A few statements over a few variables, as a topic for `lang`.
pub fn vignette(builder: &mut Builder<'_>) {
    let first = builder.globals.len();
    (0..builder.draw.between(2, 4)).for_each(|_| global(builder));
    let callee =
        builder.function(Type::VOID, Vec::new(), false, |builder, _, _| statement::sequence(builder, 3));
    builder.emit(builder.call_with(callee.id, Vec::new()));
    observe_globals(builder, first);
}

fn observe_globals(builder: &mut Builder<'_>, first: usize) {
    let globals = builder.globals[first..].to_vec();
    for known in globals {
        if !builder.unit.var(known.id).ty.is(Qualifiers::CONST) {
            builder.observe_all(builder.var(known.id));
        }
    }
}

/// The type of a variable: often a pointer to something that exists.
fn variable_type(builder: &mut Builder<'_>) -> Type {
    let target = builder.draw.try_pick(&builder.globals).map(|known| builder.unit.var(known.id).ty.clone());
    match target {
        Some(target)
            if builder.maybe(F::POINTER, 20)
                && (!target.is_pointer() || builder.has(F::POINTER_TO_POINTER)) =>
        {
            let whole = builder.maybe(F::POINTER_TO_ARRAY, 20);
            (if whole { target } else { target.innermost().clone() }).pointer()
        }
        _ if builder.is_modest && builder.draw.percent(80) => builder.ordinary_int().into(),
        _ => builder.object_type(2, EXOTIC),
    }
}

fn variable(builder: &mut Builder<'_>, depth: u8) -> (Var, Init) {
    let qualifiers: &[(usize, &[F], Qualifiers)] = &[
        (90, &[], Qualifiers::NONE),
        (5, &[F::VOLATILE], Qualifiers::VOLATILE),
        (4, &[F::CONST], Qualifiers::CONST),
        (1, &[F::ATOMIC], Qualifiers::ATOMIC),
    ];
    let (ty, quals) = (variable_type(builder), builder.choose(qualifiers).unwrap_or_default());
    let ty = if quals != Qualifiers::ATOMIC || ty.is_printable() { ty.qualified(quals) } else { ty };
    let init = match ty.is_aggregate() {
        false if depth > 0 => Init::Expr(builder.value_for(&ty, 2)),
        true if builder.draw.percent(20)
            && !builder.unit.layouts().layout_of(&ty).is_some_and(|layout| layout.has_pointer) =>
        {
            builder.initializer(&ty, depth)
        }
        _ => builder.plain_initializer(&ty, depth),
    };
    (Var::new(ty), init)
}

fn global(builder: &mut Builder<'_>) {
    let (var, init) = variable(builder, 0);
    let is_static = builder.draw.percent(if builder.is_modest { 60 } else { 30 });
    let storage = if is_static { Storage::Static } else { Storage::Usual };
    builder.global(Var { storage, ..var }, Some(init));
}

fn passable_type(builder: &mut Builder<'_>, aggregates: F) -> Type {
    match variable_type(builder) {
        ty if ty.is_array() || (ty.is_aggregate() && !builder.has(aggregates)) => {
            builder.ordinary_int().into()
        }
        ty => ty,
    }
}

fn function(builder: &mut Builder<'_>) {
    let pure = builder.draw.percent(35);
    let twin = builder.draw.try_pick(&builder.callees).copied().filter(|twin| !twin.pure && !pure);
    let twin = twin
        .filter(|_| builder.maybe(F::FUNCTION_POINTER, 30))
        .map(|twin| builder.unit.function_type(twin.id));
    let (result, params) = match twin.as_ref().and_then(Type::signature) {
        Some(signature) => (signature.result.clone(), signature.params.clone()),
        None => {
            let count = if builder.maybe(F::MANY_ARGUMENTS, 8) {
                builder.draw.between(7, 10)
            } else {
                builder.draw.below(5)
            };
            let result = if !pure && builder.draw.percent(25) {
                Type::VOID
            } else {
                passable_type(builder, F::STRUCT_RETURN)
            };
            (result, (0..count).map(|_| passable_type(builder, F::STRUCT_ARGUMENT)).collect())
        }
    };
    if builder.maybe(F::RECURSION, 10) {
        recursive_function(builder, pure);
    }
    let callee =
        builder.function(result, params.into_iter().map(Var::new).collect(), pure, |builder, _, _| {
            let count = if pure { builder.draw.between(1, 4) } else { builder.draw.between(3, 7) };
            statement::sequence(builder, count);
            if builder.frame.result.as_ref().is_some_and(|result| !result.is_void()) {
                statement::finish(builder);
            }
        });
    builder.restyle(callee.id);
    builder.callees.push(callee);
    if let Some(twin) = twin {
        let ty = if builder.maybe(F::ARRAY, 40) { twin.pointer().array(2) } else { twin.pointer() };
        let init = builder.plain_initializer(&ty, 0);
        builder.global(Var::new(ty), Some(init));
    }
}

/// Its first parameter counts the levels left, and the call to itself is often a tail call.
fn recursive_function(builder: &mut Builder<'_>, pure: bool) {
    const LEVELS: usize = 4;
    let (int, carried) = (Type::from(builder.unit.int()), Type::from(builder.ordinary_int()));
    let params = vec![Var::new(int), Var::new(carried.clone())];
    let mut callee = builder.function(carried, params, pure, |builder, id, params| {
        let (levels, carried) = (builder.var(params[0]), builder.var(params[1]));
        builder.emit(
            builder.node(Op::CompoundAssign(BinaryOp::And), [levels.clone(), builder.count(LEVELS - 1)]),
        );
        builder.frame.locals[0].counts_below = Some(LEVELS);
        builder.frame.turns = LEVELS;
        builder.emit_if(
            builder.binary(BinaryOp::Eq, levels.clone(), builder.int(0)),
            StmtKind::Return(Some(carried.clone())),
        );
        statement::sequence(builder, 1);
        let next = builder.integer(2);
        let call = builder.call_with(id, vec![builder.binary(BinaryOp::Sub, levels, builder.int(1)), next]);
        let op = builder.operator(&[BinaryOp::Add, BinaryOp::Mul, BinaryOp::Xor]);
        let value = if builder.draw.percent(50) { call } else { builder.binary(op, carried, call) };
        builder.emit(StmtKind::Return(Some(value)));
    });
    callee.cost *= 2;
    builder.restyle(callee.id);
    builder.callees.push(callee);
}

/// Drops most of what never ran. The rest stays, since compilers have to get dead code right too.
fn trim(unit: &mut Unit, run: &Run, keep: &mut u64) -> bool {
    let ran = |stmt: &Stmt| run.visits[stmt.id as usize].ran;
    let lands = |node: Node<'_>| {
        matches!(node, Node::Stmt(Stmt { kind: StmtKind::Label(_) | StmtKind::Case(_), .. }))
    };
    let entry = unit.functions.len() - 1;
    unit.functions[..entry]
        .iter_mut()
        .for_each(|function| function.removed |= !function.body.iter().any(ran));
    unit.each_block_mut(|block| {
        let mut first = !block.iter().any(ran);
        block.retain(|stmt| {
            if ran(stmt)
                || stmt.is_declaration()
                || matches!(stmt.kind, StmtKind::Return(_) | StmtKind::Break)
                || Node::Stmt(stmt).any(lands)
            {
                return true;
            }
            *keep = keep.rotate_left(1);
            (std::mem::take(&mut first)
                && matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Goto(_) | StmtKind::Continue))
                || keep.is_multiple_of(4)
        });
    });
    true
}
