//! Aggregates: their initializers, members, layout and overlap, and pointers into them.

use super::EXOTIC;
use super::known::Domain;
use super::operators::show;
use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::record::{Field, Record};
use crate::c::tree::{BinaryOp, Builtin, Expr, Init, Op, Storage, Var};
use crate::c::types::{Kind, Length, Qualifiers, Rank, RecordId, Type};

/// The most scalars in an object that is observed whole.
const MOST_LEAVES: usize = 14;

pub fn aggregate_type(builder: &mut Builder<'_>) -> Type {
    let draw = |builder: &mut Builder<'_>| {
        let depth = builder.draw.between(1, 3);
        match builder.draw.percent(45) && builder.has(F::ARRAY) {
            true => builder.object_type(depth - 1, EXOTIC).array(builder.draw.between(1, 4)),
            false => builder.some_record(depth, EXOTIC),
        }
    };
    let ty = (0..4)
        .map(|_| draw(builder))
        .collect::<Vec<_>>()
        .into_iter()
        .find(|ty| builder.leaves(ty) <= MOST_LEAVES);
    let ty = ty.unwrap_or_else(|| Type::from(builder.ordinary_int()).array(2));
    builder.spelled(ty)
}

/// A new object, global or local, with all its parts set.
pub fn object(builder: &mut Builder<'_>, ty: Type) -> Expr {
    let depth = if builder.draw.percent(40) { 0 } else { builder.frame.depth };
    let (init, var) = (Some(builder.plain_initializer(&ty, depth)), Var::new(ty));
    let id = if depth == 0 { builder.global(var, init) } else { builder.local(var, init) };
    builder.var(id)
}

pub fn initialization(builder: &mut Builder<'_>) {
    let mut ty =
        if builder.draw.percent(88) { aggregate_type(builder) } else { builder.arithmetic_type(EXOTIC) };
    if builder.maybe(F::CONST, 8) {
        ty = ty.qualified(Qualifiers::CONST);
    }
    let homes: &[(usize, &[F], u8)] =
        &[(6, &[], 0), (2, &[F::STATIC_LOCAL], 1), (9, &[], 2), (2, &[F::COMPOUND_LITERAL, F::POINTER], 3)];
    let home = builder.choose(homes).unwrap_or(2);
    if home >= 2 {
        // Something for the values to be computed from.
        for _ in 0..builder.draw.below(3) {
            let source =
                builder.draw.try_pick(&builder.records).cloned().filter(|_| builder.draw.percent(40));
            let source = source.unwrap_or_else(|| builder.ordinary_int().into());
            object(builder, source);
        }
    }
    let depth = if home < 2 { 0 } else { builder.frame.depth };
    if home == 3 {
        let literal = builder.compound_literal(&ty, depth);
        let pointer = builder.temporary(ty.pointer(), builder.node(Op::AddressOf, [literal]));
        return builder.observe_all(builder.node(Op::Deref, [pointer]));
    }
    let init = builder.initializer(&ty, depth);
    let open_bound = ty.is_array() && builder.maybe(F::OPEN_BOUND, 30);
    if let (true, Some(element), Ok(plan)) = (open_bound, ty.pointee(), builder.unit.plan(&ty, &init)) {
        ty = element.clone().array(plan.extent.max(1));
    }
    let storage =
        if home == 1 || (home == 0 && builder.draw.percent(50)) { Storage::Static } else { Storage::Usual };
    let var =
        Var { storage, open_bound, tentative: home == 0 && builder.maybe(F::TENTATIVE, 8), ..Var::new(ty) };
    let id = if home == 0 { builder.global(var, Some(init)) } else { builder.hidden_local(var, Some(init)) };
    if open_bound {
        builder.observe(builder.node(Op::SizeOfExpr, [builder.var(id)]));
    }
    builder.observe_all(builder.var(id));
}

/// Stores to members, which must leave their neighbours alone, and copies of the whole.
pub fn members(builder: &mut Builder<'_>) {
    let ty = aggregate_type(builder);
    let whole = object(builder, ty.clone());
    for _ in 0..builder.draw.between(1, 4) {
        let Some(place) = builder.descend(whole.clone(), Access::Write, &Type::is_arithmetic) else {
            continue;
        };
        let update = builder.update(place, 0);
        if builder.maybe(F::ASSIGNMENT_VALUE, 30) { show(builder, update) } else { builder.emit(update) }
    }
    if ty.is_array() || !builder.maybe(F::AGGREGATE_COPY, 50) {
        return builder.observe_all(whole);
    }
    let other = object(builder, ty.clone());
    let mut value = builder.value_for(&ty, 1);
    value = match builder.draw.below(4) {
        0 => builder.node(Op::Assign, [whole, value]),
        1 if builder.has(F::COMMA) => builder.node(Op::Comma, [builder.cast(Type::VOID, whole), value]),
        _ => value,
    };
    let copy = builder.node(Op::Assign, [other.clone(), value]);
    match builder
        .descend(copy.clone(), Access::Read, &Type::is_int)
        .filter(|_| builder.maybe(F::TEMPORARY_MEMBER, 30))
    {
        Some(part) => builder.observe(part),
        None => builder.emit(copy),
    }
    builder.observe_all(other);
}

pub fn layout(builder: &mut Builder<'_>) {
    let ty = if builder.draw.percent(85) {
        builder.some_record(2, EXOTIC * 2)
    } else {
        builder.object_type(2, EXOTIC)
    };
    builder.observe(builder.node(Op::SizeOf(ty.clone()), []));
    if builder.has(F::ALIGNOF) {
        builder.observe(builder.node(Op::AlignOf(ty.clone()), []));
    }
    if let Some(record) = ty.as_record().filter(|_| builder.has(F::OFFSETOF)) {
        let offsets =
            builder.unit.positions(&ty).map(|field| builder.node(Op::OffsetOf(record, field as u16), []));
        offsets
            .filter(|offset| !offset.is_literal())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|offset| builder.observe(offset));
    }
    if builder.maybe(F::ALIGNMENT_TEST, 50) {
        let (align, is_global) = (builder.alignment(&ty, 80), builder.draw.percent(50));
        let bytes = align.map_or(builder.unit.layouts().align(&ty) as u8, |align| align.bytes);
        // Something small before it, so that it is not aligned by luck.
        builder.holder(Expr::int(builder.unit.int_of(Rank::Char, true), 1));
        let id = if is_global {
            builder.global(Var { align, ..Var::new(ty) }, None)
        } else {
            builder.hidden_local(Var { align, ..Var::new(ty) }, None)
        };
        let address = builder.temporary(
            Type::VOID.pointer().qualified(Qualifiers::VOLATILE),
            builder.node(Op::AddressOf, [builder.var(id)]),
        );
        builder.observe(builder.node(Op::Builtin(Builtin::IsAligned(bytes)), [address]));
    }
}

/// Writes one member of a union and reads another, or reads an object as bytes.
pub fn punning(builder: &mut Builder<'_>) {
    let first = if builder.draw.percent(50) { builder.some_record(1, 2) } else { builder.arithmetic_type(2) };
    let (size, piece) = (builder.unit.layouts().size(&first), builder.ordinary_int());
    let byte = Type::from(builder.unit.int_of(Rank::Char, false));
    let pieces = if size.is_multiple_of(piece.size()) && size <= 8 * piece.size() {
        Type::from(piece).array(size / piece.size())
    } else {
        byte.clone().array(size)
    };
    if size > 24 || size == 0 {
        return members(builder);
    }
    if first.is_arithmetic() && builder.maybe(F::POINTER, 30) {
        let whole = object(builder, first);
        let bytes = builder.temporary(
            byte.clone().pointer(),
            builder.cast(byte.pointer(), builder.node(Op::AddressOf, [whole.clone()])),
        );
        let (read, written, value) =
            (builder.small_constant(size), builder.small_constant(size), builder.small_constant(128));
        builder.observe(builder.node(Op::Index, [bytes.clone(), read]));
        builder.assign(builder.node(Op::Index, [bytes, written]), value);
        return builder.observe(whole);
    }
    let mut fields = vec![Field::new(first), Field::new(pieces)];
    builder.draw.shuffle(&mut fields);
    let union = builder.unit.add_record(Record { is_union: true, fields, ..Record::default() });
    let whole = object(builder, union);
    if let Some(place) =
        builder.descend(whole.clone(), Access::Write, &Type::is_int).filter(|_| builder.draw.percent(60))
    {
        let update = builder.update(place, 0);
        builder.emit(update);
    }
    builder.observe_all(whole);
}

/// Its elements get their room from a union around the struct.
pub fn flexible_array(builder: &mut Builder<'_>) {
    let (head, element, count) = (builder.ordinary_int(), builder.ordinary_int(), builder.draw.between(1, 4));
    let fields = vec![Field::new(head.into()), Field::new(Type::from(element).array_of(Length::Flexible))];
    let open = builder.unit.add_record(Record { fields, ..Record::default() });
    builder.observe(builder.node(Op::SizeOf(open.clone()), []));
    let room = Type::from(builder.unit.int_of(Rank::PlainChar, true)).array(16 + count * element.size());
    let union = builder.unit.add_record(Record {
        is_union: true,
        fields: vec![Field::new(open), Field::new(room)],
        ..Record::default()
    });
    let id = if builder.draw.percent(50) {
        builder.global(Var::new(union), None)
    } else {
        builder.hidden_local(Var::new(union), None)
    };
    let (elements, value) =
        (builder.member(builder.member(builder.var(id), 0), 1), builder.literal_for(&element.into()));
    builder.count_up(builder.count(count), count, |builder, index| {
        builder.assign(
            builder.node(Op::Index, [elements.clone(), index.clone()]),
            builder.binary(BinaryOp::Xor, value, index),
        );
    });
    (0..count).for_each(|at| builder.observe(builder.node(Op::Index, [elements.clone(), builder.count(at)])));
}

/// A pointer that moves through an array by every operator, with steps of every integer type.
pub fn pointer_arithmetic(builder: &mut Builder<'_>) {
    let (element, length) = (builder.object_type(1, 2), builder.draw.between(3, 5));
    let element = if builder.leaves(&element) > 3 { builder.ordinary_int().into() } else { element };
    let (array, at) = (object(builder, element.clone().array(length)), builder.draw.below(length));
    let start = match builder.draw.percent(50) {
        true => builder.binary(BinaryOp::Add, array.clone(), builder.count(at)),
        false => builder.node(Op::AddressOf, [builder.node(Op::Index, [array.clone(), builder.count(at)])]),
    };
    let is_constant = builder.depth_of(&array) == 0 && builder.maybe(F::ADDRESS_CONSTANT, 70);
    let (var, init) = (Var::new(element.pointer()), Some(Init::Expr(start)));
    let id = if is_constant { builder.global(var, init) } else { builder.hidden_local(var, init) };
    wander(builder, &array, &builder.var(id), at, length);
}

/// Moves a pointer that is at this element of the array, and observes where it gets to.
pub fn wander(builder: &mut Builder<'_>, array: &Expr, pointer: &Expr, mut at: usize, length: usize) {
    for _ in 0..builder.draw.between(2, 4) {
        let to = builder.draw.below(length);
        let (distance, subtracts) = (to as i128 - at as i128, builder.draw.percent(40));
        let (op, steps) = if subtracts { (BinaryOp::Sub, -distance) } else { (BinaryOp::Add, distance) };
        let ty = builder.ordinary_int();
        let steps = builder.hide(Expr::int(if steps < 0 { ty.with_sign(true) } else { ty }, steps), 60);
        let moved = match builder.draw.below(4) {
            _ if distance.abs() == 1 && builder.maybe(F::INCREMENT, 80) => {
                builder.step(pointer.clone(), distance > 0)
            }
            0 if !subtracts => {
                builder.node(Op::Assign, [pointer.clone(), builder.binary(op, steps, pointer.clone())])
            }
            1 => builder.node(Op::Assign, [pointer.clone(), builder.binary(op, pointer.clone(), steps)]),
            _ => builder.node(Op::CompoundAssign(op), [pointer.clone(), steps]),
        };
        at = to;
        let value = if builder.draw.percent(60) {
            builder.emit(moved);
            pointer.clone()
        } else {
            moved
        };
        let (op, other) = (builder.operator(&BinaryOp::COMPARISONS), builder.small_constant(length + 1));
        let shown = match builder.draw.below(3) {
            0 => builder.descend(builder.node(Op::Deref, [value.clone()]), Access::Read, &Type::is_int),
            1 => Some(builder.binary(op, value.clone(), builder.binary(BinaryOp::Add, array.clone(), other))),
            _ => None,
        };
        builder.observe(shown.unwrap_or_else(|| builder.binary(BinaryOp::Sub, value, array.clone())));
    }
}

pub fn linked_list(builder: &mut Builder<'_>) {
    let (payload, next) = (
        builder.any_literal(Domain::Integer).ty,
        Type::from(Kind::Record(builder.unit.records.len() as RecordId)).pointer(),
    );
    let node = builder.unit.add_record(Record {
        fields: vec![Field::new(payload.clone()), Field::new(next.clone())],
        ..Record::default()
    });
    let (mut head, is_static) =
        (builder.int(0), builder.draw.percent(50) || !builder.has(F::DYNAMIC_INITIALIZER));
    for _ in 0..builder.draw.between(1, 3) {
        let init =
            Some(Init::List(vec![Init::Expr(builder.literal_for(&payload)).into(), Init::Expr(head).into()]));
        let id = if is_static {
            builder.global(Var::new(node.clone()), init)
        } else {
            builder.hidden_local(Var::new(node.clone()), init)
        };
        head = builder.node(Op::AddressOf, [builder.var(id)]);
    }
    builder.emit_for(next, head, |builder, id| {
        let (cursor, current) = (builder.var(id), builder.node(Op::Deref, [builder.var(id)]));
        let body = builder.block(|builder| builder.observe(builder.member(current.clone(), 0)));
        (cursor.clone(), builder.node(Op::Assign, [cursor, builder.member(current, 1)]), body)
    });
}
