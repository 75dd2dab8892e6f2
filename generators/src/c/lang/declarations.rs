//! Declarators, scopes, storage durations and arrays of variable length.

use super::EXOTIC;
use super::known::Domain;
use super::objects::{object, wander};
use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::record::{Packing, Record};
use crate::c::tree::{BinaryOp, Expr, Init, Op, Shadow, StmtKind, Storage, Var};
use crate::c::types::{Alias, Kind, Length, Qualifiers, Type};

/// Builds a number up through pointers, arrays and functions, and then takes it out again.
pub fn derived_type(builder: &mut Builder<'_>) {
    let value = builder.any_literal(Domain::Arithmetic);
    let (mut ty, mut init) = (value.ty.clone(), Init::Expr(value));
    for _ in 0..builder.draw.between(1, 4) {
        let quals = builder.choose(&[
            (10, &[], Qualifiers::NONE),
            (2, &[F::CONST], Qualifiers::CONST),
            (1, &[F::VOLATILE], Qualifiers::VOLATILE),
        ]);
        let inner = builder.spelled(ty).qualified(quals.unwrap_or_default());
        (ty, init) = match builder.choose(&[
            (3, &[F::ARRAY], 0),
            (4, &[F::POINTER], 1),
            (2, &[F::POINTER, F::FUNCTION_POINTER], 2),
        ]) {
            Some(1) => {
                let id = builder.global(Var::new(inner.clone()), Some(init));
                (inner.pointer(), Init::Expr(builder.node(Op::AddressOf, [builder.var(id)])))
            }
            Some(2) if !inner.is_array() => {
                let id = builder.global(Var::new(inner.clone()), Some(init));
                let result = Type { quals: Qualifiers::NONE, ..inner };
                let getter = builder.function(result, Vec::new(), true, |builder, _, _| {
                    builder.emit(StmtKind::Return(Some(builder.var(id))))
                });
                let function = builder.node(Op::Function(getter.id), []);
                (builder.spelled(function.ty.clone()).pointer(), Init::Expr(function))
            }
            _ => (inner.array(builder.draw.between(1, 2)), Init::List(vec![init.into()])),
        };
    }
    let id = if builder.draw.percent(50) {
        builder.global(Var::new(ty), Some(init))
    } else {
        builder.hidden_local(Var::new(ty), Some(init))
    };
    let mut value = builder.var(id);
    while value.ty.points() {
        if builder.maybe(F::SIZEOF, 25) {
            builder.observe(builder.node(Op::SizeOfExpr, [value.clone()]));
        }
        value = match value.ty.signature().filter(|_| !value.ty.is_array()) {
            Some(_) if builder.draw.percent(70) => builder.node(Op::Call, [value]),
            None if builder.draw.percent(50) => builder.node(Op::Index, [value, builder.int(0)]),
            _ => builder.node(Op::Deref, [value]),
        };
    }
    super::operators::show(builder, value);
}

/// The same name for other things in inner scopes; afterwards the outer one is as it was.
pub fn shadowing(builder: &mut Builder<'_>) {
    let ty = builder.arithmetic_type(EXOTIC);
    let outer = object(builder, ty);
    let Op::Var(outer_id) = outer.op else { return };
    let hiding = |builder: &mut Builder<'_>, ty| Var {
        shadows: Some(if builder.maybe(F::TYPEDEF, 20) { Shadow::OwnTypedef } else { Shadow::Var(outer_id) }),
        ..Var::new(ty)
    };
    let value = builder.any_literal(Domain::Arithmetic);
    if builder.depth_of(&outer) == 0 && builder.maybe(F::CALL, 50) {
        let param = hiding(builder, value.ty.clone());
        let callee = builder.function(Type::VOID, vec![param], false, |builder, _, params| {
            builder.observe(builder.var(params[0]))
        });
        builder.emit(builder.call_with(callee.id, vec![value]));
    } else {
        let block = builder.block(|builder| {
            builder.observe(outer.clone());
            let storage = if builder.maybe(F::STATIC_LOCAL, 20) { Storage::Static } else { Storage::Usual };
            let var = Var { storage, ..hiding(builder, value.ty.clone()) };
            let inner = builder.hidden_local(var, Some(Init::Expr(value)));
            builder.observe(builder.node(Op::SizeOfExpr, [builder.var(inner)]));
            builder.observe(builder.var(inner));
        });
        builder.emit(StmtKind::Block(block));
    }
    builder.observe(outer);
}

pub fn local_tags(builder: &mut Builder<'_>) {
    let outer_type = builder.some_record(1, 2);
    let outer = object(builder, outer_type.clone());
    let block = builder.block(|builder| {
        let shadows = outer_type.as_record().filter(|_| builder.maybe(F::SHADOWING, 70));
        let record = Record { local: true, shadows, packing: Packing::Natural, ..builder.record(1, 2) };
        let ty = builder.unit.add_record(record);
        builder.emit(StmtKind::DefineRecord(ty.as_record().unwrap_or_default()));
        let (ty, init) = (builder.spelled(ty.clone()), builder.plain_initializer(&ty, builder.frame.depth));
        let inner = builder.hidden_local(Var::new(ty), Some(init));
        builder.observe_all(builder.var(inner));
        builder.observe_all(outer.clone());
    });
    builder.emit(StmtKind::Block(block));
    let copy = builder.temporary(outer_type, outer);
    builder.observe_all(copy);
}

/// Objects of static storage start as zero and keep their values between calls.
pub fn storage_duration(builder: &mut Builder<'_>) {
    let ty = builder.object_type(1, EXOTIC);
    let init = builder.draw.percent(50).then(|| builder.plain_initializer(&ty, 0));
    let (is_local, storage) = (
        builder.maybe(F::STATIC_LOCAL, 60),
        if builder.draw.percent(50) { Storage::Static } else { Storage::Usual },
    );
    let var = Var { storage, tentative: builder.maybe(F::TENTATIVE, 40), ..Var::new(ty) };
    let global = (!is_local).then(|| builder.global(var.clone(), init.clone()));
    let callee = builder.function(Type::VOID, Vec::new(), false, |builder, _, _| {
        if let Some(global) = global.filter(|_| builder.maybe(F::REDECLARATION, 60)) {
            builder.emit(StmtKind::Redeclare(builder.var(global)));
        }
        let id = global.unwrap_or_else(|| builder.local(Var { storage: Storage::Static, ..var }, init));
        if let Some(place) = builder.descend(builder.var(id), Access::Write, &Type::is_arithmetic) {
            builder.observe(place.clone());
            let update = builder.update(place, 1);
            builder.emit(update);
        }
    });
    builder.restyle(callee.id);
    (0..2).for_each(|_| builder.emit(builder.call_with(callee.id, Vec::new())));
}

pub fn variable_length_array(builder: &mut Builder<'_>) {
    let (columns, turns) = (builder.draw.between(1, 4), builder.draw.between(1, 3));
    let use_one = |builder: &mut Builder<'_>, length: Expr| {
        let length_type = builder.ordinary_int();
        let length = builder.hidden_local(Var::new(length_type.into()), Some(Init::Expr(length)));
        let element = Type::from(builder.ordinary_int());
        let alias = if builder.maybe(F::TYPEDEF, 30) { Alias::Typedef } else { Alias::None };
        let row = Type { alias, ..element.array_of(Length::Variable(length)) };
        let rows = if builder.draw.percent(55) { builder.draw.between(2, 3) } else { 0 };
        let id = builder
            .hidden_local(Var::new(if rows == 0 { row.clone() } else { row.clone().array(rows) }), None);
        let (array, length) = (builder.var(id), builder.var(length));
        let measured = if builder.draw.percent(70) {
            builder.node(Op::SizeOfExpr, [array.clone()])
        } else {
            builder.node(Op::SizeOf(row.clone()), [])
        };
        builder.observe(measured);
        let row_at = |builder: &Builder<'_>, at: usize| {
            if rows == 0 {
                array.clone()
            } else {
                builder.node(Op::Index, [array.clone(), builder.count(at)])
            }
        };
        builder.count_up(length.clone(), columns + turns, |builder, index| {
            for at in 0..rows.max(1) {
                builder.assign(
                    builder.node(Op::Index, [row_at(builder, at), index.clone()]),
                    builder.binary(BinaryOp::Add, index.clone(), builder.count(10 * at + 1)),
                );
            }
        });
        let last = builder.binary(BinaryOp::Sub, length.clone(), builder.int(1));
        builder.observe(builder.node(Op::Index, [row_at(builder, rows.max(1) - 1), last]));
        if rows > 0 && builder.maybe(F::POINTER, 60) {
            let pointer = builder.temporary(row.pointer(), array.clone());
            wander(builder, &array, &pointer, 0, rows);
            builder.observe(builder.node(Op::Index, [builder.node(Op::Deref, [pointer]), builder.int(0)]));
        } else if rows > 0 && builder.has(F::CALL) {
            pass_rows(builder, array, length, rows);
        }
    };
    // In a loop its storage has to be given back on every way out.
    if builder.maybe(F::LOOP, 30) {
        with_exits(builder, turns, |builder, turn| {
            use_one(builder, builder.binary(BinaryOp::Add, turn, builder.count(columns)))
        });
    } else {
        use_one(builder, builder.count(columns));
    }
}

/// Hands the array to a function whose parameter's type depends on another parameter.
fn pass_rows(builder: &mut Builder<'_>, array: Expr, length: Expr, rows: usize) {
    let (length_id, element) = (builder.unit.vars.len() as u16, array.ty.innermost().clone());
    let params = vec![
        Var::new(builder.unit.int().into()),
        Var::new(element.array_of(Length::Variable(length_id)).pointer()),
    ];
    let callee = builder.function(Type::VOID, params, false, |builder, _, params| {
        let row = builder.node(Op::Index, [builder.var(params[1]), builder.count(rows - 1)]);
        builder.observe(builder.node(Op::SizeOfExpr, [row.clone()]));
        builder.observe(builder.node(Op::Index, [row, builder.int(0)]));
    });
    builder.emit(builder.call_with(callee.id, vec![length, array]));
}

/// Cleanups run in reverse order, on every way out of their scope.
pub fn cleanup(builder: &mut Builder<'_>) {
    let ty = Type::from(Kind::Int(builder.ordinary_int()));
    let observer =
        builder.function(Type::VOID, vec![Var::new(ty.clone().pointer())], false, |builder, _, params| {
            builder.observe(builder.node(Op::Deref, [builder.var(params[0])]))
        });
    let guarded = |builder: &mut Builder<'_>| {
        let value = builder.value_for(&ty, 1);
        builder.local(Var { cleanup: Some(observer.id), ..Var::new(ty.clone()) }, Some(Init::Expr(value)));
    };
    let block = builder.block(|builder| {
        guarded(builder);
        with_exits(builder, 2, |builder, _| (0..builder.draw.between(1, 2)).for_each(|_| guarded(builder)));
    });
    builder.emit(StmtKind::Block(block));
    builder.observe(builder.int(0));
}

/// A loop whose body, after what `fill` declares, may be left by any kind of jump.
fn with_exits(builder: &mut Builder<'_>, turns: usize, fill: impl FnOnce(&mut Builder<'_>, Expr)) {
    let out = builder.label();
    builder.counted_loop(turns, |builder, turn| {
        fill(builder, turn.clone());
        super::control::leave_loop(builder);
        let is_void = builder.frame.result.as_ref().is_none_or(Type::is_void);
        match builder
            .choose(&[(2, &[], None), (2, &[F::GOTO], Some(true)), (usize::from(is_void), &[], Some(false))])
            .flatten()
        {
            Some(true) => builder.emit_if(turn, StmtKind::Goto(out)),
            Some(false) => builder.emit_if(turn, StmtKind::Return(None)),
            None => {}
        }
    });
    builder.emit(StmtKind::Label(out));
}
