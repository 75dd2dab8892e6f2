//! Functions of every signature and style, which hand their arguments back to be observed.

use super::EXOTIC;
use super::objects::object;
use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::tree::{Expr, Op, StmtKind, Storage, Var};
use crate::c::types::{Qualifiers, Type};

fn passable_type(builder: &mut Builder<'_>, aggregates: F) -> Type {
    let ty = match builder.draw.below(12) {
        0..4 if builder.has(aggregates) && builder.has(F::STRUCT) => {
            Some(builder.some_record(2, EXOTIC)).filter(|ty| builder.leaves(ty) <= 6)
        }
        4 if builder.has(F::POINTER) => Some(Type::from(builder.ordinary_int()).pointer()),
        5 if builder.has(F::FLOATING) => Some(builder.float().into()),
        _ => None,
    };
    let ty = ty.unwrap_or_else(|| builder.arithmetic_type(EXOTIC));
    builder.spelled(ty)
}

/// Mostly one type where there are many, so that the registers of its class run out.
fn passable_types(builder: &mut Builder<'_>) -> Vec<Type> {
    if !builder.maybe(F::MANY_ARGUMENTS, 22) {
        return (0..builder.draw.between(1, 4)).map(|_| passable_type(builder, F::STRUCT_ARGUMENT)).collect();
    }
    let filler = if builder.maybe(F::FLOATING, 35) {
        builder.float().into()
    } else {
        Type::from(builder.ordinary_int())
    };
    let count = builder.draw.between(6, 11);
    (0..count)
        .map(|at| if at + 3 < count { filler.clone() } else { passable_type(builder, F::STRUCT_ARGUMENT) })
        .collect()
}

/// With `exact`, of this very type, as an argument without a prototype has to be.
fn argument(builder: &mut Builder<'_>, ty: &Type, exact: bool) -> Expr {
    match ty.is_arithmetic() {
        true if exact => {
            let value = builder.literal(ty);
            if builder.draw.percent(40) { builder.temporary(ty.clone(), value) } else { value }
        }
        true if builder.draw.percent(60) => builder.literal_for(ty),
        _ if ty.is_pointer() || builder.draw.percent(30) => builder.value_for(ty, 1),
        _ => object(builder, ty.clone()),
    }
}

fn observe_result(builder: &mut Builder<'_>, call: Expr) {
    if call.ty.is_void() {
        return builder.emit(call);
    }
    match builder
        .descend(call.clone(), Access::Read, &Type::is_int)
        .filter(|_| call.ty.is_int() || builder.maybe(F::TEMPORARY_MEMBER, 40))
    {
        Some(number) => builder.observe(number),
        None => {
            let result = builder.temporary(call.ty.clone(), call);
            builder.observe_all(result);
        }
    }
}

pub fn call(builder: &mut Builder<'_>) {
    let types = passable_types(builder);
    let styles: &[(usize, &[F], u8)] =
        &[(20, &[], 0), (3, &[F::OLD_STYLE], 1), (1, &[F::SEPARATE_UNIT], 2), (3, &[F::FUNCTION_POINTER], 3)];
    let style = builder.choose(styles).unwrap_or(0);
    let result = match builder.draw.below(4) {
        0 if style != 2 => Type::VOID,
        1 => passable_type(builder, F::STRUCT_RETURN),
        _ => builder.draw.pick(&types).clone(),
    };
    let param = |builder: &mut Builder<'_>, ty: &Type| Var {
        storage: if builder.maybe(F::REGISTER, 4) { Storage::Register } else { Storage::Usual },
        ..Var::new(if builder.maybe(F::CONST, 5) {
            ty.clone().qualified(Qualifiers::CONST)
        } else {
            ty.clone()
        })
    };
    let params = types.iter().map(|ty| param(builder, ty)).collect();
    let callee = builder.function(result.clone(), params, false, |builder, _, params| {
        if style != 2 {
            params
                .iter()
                .skip(params.len().saturating_sub(5))
                .for_each(|param| builder.observe_all(builder.var(*param)));
        }
        // A write to a parameter must not reach the caller's object.
        if builder.draw.percent(50) {
            crate::c::smith::update(builder);
        }
        if !result.is_void() {
            builder.return_something(1);
        }
    });
    builder.restyle(callee.id);
    let manner = &mut builder.unit.functions[usize::from(callee.id)].style;
    (manner.old_style, manner.elsewhere) = (style == 1, style == 2);
    let arguments: Vec<Expr> = types.iter().map(|ty| argument(builder, ty, style == 1)).collect();
    let kept = arguments
        .iter()
        .find(|argument| matches!(argument.op, Op::Var(_)) && argument.ty.is_aggregate())
        .cloned();
    let mut function = builder.node(Op::Function(callee.id), []);
    if builder.maybe(F::REDECLARATION, 12) {
        builder.emit(StmtKind::Redeclare(function.clone()));
    }
    if style == 3 {
        function = builder.temporary(function.ty.decayed(), function);
    }
    observe_result(
        builder,
        builder.typed(Op::Call, [function].into_iter().chain(arguments).collect(), Type::VOID),
    );
    kept.into_iter().for_each(|kept| builder.observe_all(kept));
}

pub fn variadic_call(builder: &mut Builder<'_>) {
    let types = passable_types(builder);
    let extra: Vec<Expr> = types.iter().map(|ty| argument(builder, ty, true)).collect();
    let arriving: Vec<Type> = extra.iter().map(|argument| builder.unit.default_promoted(argument)).collect();
    let mut fixed: Vec<Type> =
        (0..builder.draw.below(3)).map(|_| passable_type(builder, F::STRUCT_ARGUMENT)).collect();
    fixed.push(builder.unit.int().into());
    let result = if builder.draw.percent(50) { passable_type(builder, F::STRUCT_RETURN) } else { Type::VOID };
    let callee = builder.function(
        result.clone(),
        fixed.iter().cloned().map(Var::new).collect(),
        false,
        |builder, _, _| {
            let reads = builder.block(|builder| {
                for ty in arriving {
                    let next = builder.typed(Op::VaArg, Vec::new(), ty.clone());
                    let value = if ty.is_int() { next } else { builder.temporary(ty, next) };
                    builder.observe_all(value);
                }
            });
            builder.emit(StmtKind::Variadic(reads));
            if !result.is_void() {
                builder.return_something(0);
            }
        },
    );
    builder.unit.functions[usize::from(callee.id)].variadic = true;
    let arguments = fixed
        .iter()
        .map(|ty| argument(builder, ty, false))
        .collect::<Vec<_>>()
        .into_iter()
        .chain(extra)
        .collect();
    observe_result(builder, builder.call_with(callee.id, arguments));
}
