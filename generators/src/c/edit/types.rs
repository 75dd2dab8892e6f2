//! Edits to types: fewer fields, shorter arrays, less nesting and plainer numbers.

use std::sync::Arc;

use super::initializer::{each_initializer, retain_items};
use super::weight::of_type;
use super::{Before, Picker};
use crate::c::arithmetic;
use crate::c::record::{Field, Record};
use crate::c::tree::{Designator, Expr, Init, Op, Stmt, StmtKind, Unit, VarId};
use crate::c::types::{Float, Kind, Length, Rank, RecordId, Type};
use crate::c::walk::{Node, NodeMut};

/// The variables and parameters that the unit still declares.
pub fn declared(unit: &Unit) -> Vec<VarId> {
    let mut vars: Vec<VarId> = unit
        .functions
        .iter()
        .filter(|function| !function.removed)
        .flat_map(|function| function.params.clone())
        .collect();
    unit.walk(&mut |node| {
        vars.extend(if let Node::Stmt(Stmt { kind: StmtKind::Declare(var, _), .. }) = node {
            Some(*var)
        } else {
            None
        })
    });
    vars
}

/// The records that the printed unit defines, the latest first.
pub fn used_records(unit: &Unit) -> Vec<RecordId> {
    fn mark(ty: &Type, used: &mut [bool]) {
        match &ty.kind {
            Kind::Record(id) => used[usize::from(*id)] = true,
            Kind::Function(signature) => {
                signature.params.iter().chain([&signature.result]).for_each(|ty| mark(ty, used))
            }
            _ => ty.inner().into_iter().for_each(|inner| mark(inner, used)),
        }
    }
    let mut used = vec![false; unit.records.len()];
    declared(unit).into_iter().for_each(|var| mark(&unit.var(var).ty, &mut used));
    unit.functions
        .iter()
        .filter(|function| !function.removed)
        .for_each(|function| mark(&function.result, &mut used));
    unit.walk(&mut |node| match node {
        Node::Expr(Expr { op: Op::OffsetOf(id, _), .. })
        | Node::Stmt(Stmt { kind: StmtKind::DefineRecord(id), .. }) => used[usize::from(*id)] = true,
        Node::Expr(Expr { op: Op::SizeOf(ty) | Op::AlignOf(ty), .. } | Expr { ty, .. }) => {
            mark(ty, &mut used)
        }
        _ => {}
    });
    for id in (0..used.len()).rev() {
        if used[id] {
            unit.records[id].fields.iter().for_each(|field| mark(&field.ty, &mut used));
        }
    }
    (0..used.len()).rev().filter(|id| used[*id]).map(|id| id as RecordId).collect()
}

fn each_part_mut(ty: &mut Type, visit: &mut impl FnMut(&mut Type)) {
    visit(ty);
    match &mut ty.kind {
        Kind::Pointer(inner) | Kind::Array(inner, _) | Kind::Vector(inner, _) => {
            each_part_mut(Arc::make_mut(inner), visit)
        }
        Kind::Function(signature) => {
            let signature = Arc::make_mut(signature);
            signature
                .params
                .iter_mut()
                .chain([&mut signature.result])
                .for_each(|ty| each_part_mut(ty, visit));
        }
        _ => {}
    }
}

/// Visits every type that the unit spells out, and each part of it. Literals follow their new types.
pub fn each_type_mut(unit: &mut Unit, visit: &mut impl FnMut(&mut Type)) {
    let records = used_records(unit);
    each_type_outside_records(unit, visit);
    for record in records {
        for field in &mut unit.records[usize::from(record)].fields {
            each_part_mut(&mut field.ty, visit);
            field.bits = field.bits.zip(field.ty.as_int()).map(|(bits, int)| bits.min(int.bits));
            field.plain &= field.bits.is_some()
                && field.ty.as_int().is_some_and(|int| int.signed && int.rank == Rank::Int);
        }
    }
}

fn each_type_outside_records(unit: &mut Unit, visit: &mut impl FnMut(&mut Type)) {
    for var in declared(unit) {
        each_part_mut(&mut unit.var_mut(var).ty, visit);
    }
    let results = unit.functions.iter_mut().filter(|function| !function.removed);
    results.for_each(|function| each_part_mut(&mut function.result, visit));
    let int = unit.int();
    unit.each_expr_mut(|expr| match &mut expr.op {
        Op::Cast | Op::Literal(_) | Op::VaArg => each_part_mut(&mut expr.ty, visit),
        Op::SizeOf(ty) | Op::AlignOf(ty) => each_part_mut(ty, visit),
        Op::Generic(types) => types.iter_mut().for_each(|ty| each_part_mut(ty, visit)),
        // A plain `int` constant is part of no type's story.
        Op::Int(_) if expr.ty.as_int() == Some(int) => {}
        Op::Int(_) | Op::Float(_) => retype_literal(expr, visit),
        _ => {}
    });
}

fn retype_literal(literal: &mut Expr, visit: &mut impl FnMut(&mut Type)) {
    let mut ty = literal.ty.clone();
    each_part_mut(&mut ty, visit);
    let number = match literal.op {
        Op::Int(value) if literal.ty.is_int() => arithmetic::Number::Int(value),
        Op::Float(value) if literal.ty.is_real() => arithmetic::Number::Float(value),
        _ => return literal.ty = ty,
    };
    if ty.kind != literal.ty.kind {
        let converted = arithmetic::convert(number, &literal.ty.kind, &ty.kind)
            .ok()
            .and_then(|number| Expr::number(&ty, number));
        converted.filter(Expr::is_literal).into_iter().for_each(|converted| *literal = converted);
    }
}

/// The arithmetic types that one may be exchanged for, the plainest first.
pub fn basic_types(unit: &Unit) -> Vec<Type> {
    let ints = [Rank::Int, Rank::Long, Rank::Char, Rank::Short, Rank::LongLong]
        .into_iter()
        .flat_map(|rank| [true, false].map(|signed| unit.int_of(rank, signed)));
    let ints = ints.chain([unit.int_of(Rank::Bool, false), unit.int_of(Rank::Int128, true)]);
    let mut types: Vec<Type> =
        ints.map(Type::from).chain([Float::Double, Float::Single, Float::Long].map(Type::from)).collect();
    types.push(Kind::Complex(Float::Double).into());
    // With a 64-bit `long`, `long long` has nothing of its own to show.
    types.retain(|ty| unit.target.long_size < 8 || ty.as_int().is_none_or(|int| int.rank != Rank::LongLong));
    types.sort_by_key(|ty| of_type(ty, &[]));
    types
}

pub fn plainer_than(unit: &Unit, ty: &Type) -> Vec<Kind> {
    let weight = if ty.is_arithmetic() {
        of_type(ty, &[])
            + u64::from(matches!(ty.as_int(), Some(int) if matches!(int.rank, Rank::Enum(_) | Rank::BitInt)))
                * 90
    } else {
        0
    };
    basic_types(unit)
        .into_iter()
        .filter(|other| of_type(other, &[]) < weight)
        .map(|other| other.kind)
        .collect()
}

/// Exchanges one type for one of its `alternatives` wherever it is spelled.
pub fn exchange_everywhere(unit: &mut Unit, picker: &mut Picker, alternatives: impl Fn(&Type) -> Vec<Kind>) {
    let mut kinds: Vec<(Kind, usize)> = Vec::new();
    each_type_mut(unit, &mut |ty| match kinds.iter_mut().find(|(kind, _)| *kind == ty.kind) {
        Some((_, count)) => *count += 1,
        None => kinds.push((ty.kind.clone(), 1)),
    });
    let repeated = kinds.into_iter().filter(|(_, count)| *count > 1).map(|(kind, _)| Type::from(kind));
    let exchanges =
        repeated.flat_map(|old| alternatives(&old).into_iter().map(move |new| (old.kind.clone(), new)));
    picker.pick(exchanges).into_iter().for_each(|(old, new)| exchange(unit, &old, &new.into()));
}

pub fn exchange_each(unit: &mut Unit, picker: &mut Picker, alternatives: impl Fn(&Type) -> Vec<Kind>) {
    each_type_mut(unit, &mut |ty| {
        if let Some(kind) = picker.pick(alternatives(ty)) {
            ty.kind = kind;
        }
    });
}

pub fn simplify_everywhere(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    exchange_everywhere(unit, picker, |ty| plainer_than(before.unit, ty));
}

pub fn simplify_each(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    exchange_each(unit, picker, |ty| match &ty.kind {
        Kind::Pointer(_) | Kind::Record(_) | Kind::Vector(..) | Kind::Array(..) => {
            [Kind::Int(before.unit.int())]
                .into_iter()
                .chain(ty.inner().map(|inner| inner.kind.clone()))
                .collect()
        }
        _ => plainer_than(before.unit, ty),
    });
    for record in used_records(unit) {
        for bits in
            unit.records[usize::from(record)].fields.iter_mut().filter_map(|field| field.bits.as_mut())
        {
            *bits = picker.pick([1, 2, 8, 31, 32].into_iter().filter(|fewer| fewer < bits)).unwrap_or(*bits);
        }
    }
}

/// Takes positions out of an aggregate type's initializers and accesses. `moved` gives each one's new place.
fn reposition(unit: &mut Unit, aggregate: &Kind, moved: impl Fn(usize) -> Option<usize>) {
    let before = unit.clone();
    let is_it = |ty: &Type| ty.kind == *aggregate;
    each_initializer(unit, &before, |ty, init| {
        let mut paths = before.item_paths(ty, init).unwrap_or_default().into_iter();
        retain_items(&before, init, &mut paths, &mut |item, path| {
            for (depth, (_, position)) in path.iter().enumerate().filter(|(_, (outer, _))| is_it(outer)) {
                let Some(new) = moved(*position) else { return false };
                match item.designators.get_mut(depth) {
                    Some(Designator::Range(first, last)) => {
                        (*first, *last) = (new as u32, moved(*last as usize).unwrap_or(new) as u32)
                    }
                    Some(designator) => *designator = Designator::At(new as u32),
                    None => {}
                }
            }
            true
        });
    });
    unit.each_expr_mut(|expr| match (&mut expr.op, expr.args.as_mut_slice()) {
        (Op::Member(field), [base]) if is_it(&base.ty) => {
            *field = moved((*field).into()).map_or(u16::MAX, |new| new as u16)
        }
        (Op::OffsetOf(record, field), _) if Kind::Record(*record) == *aggregate => {
            *field = moved((*field).into()).map_or(u16::MAX, |new| new as u16)
        }
        (Op::Index, [base, Expr { op: Op::Int(index), .. }]) if is_it(&base.ty) => {
            *index = moved(*index as usize).unwrap_or(0) as i128
        }
        _ => {}
    });
}

pub fn drop_fields(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    for id in used_records(unit) {
        let count = unit.record(id).fields.len();
        let mut stays: Vec<bool> = (0..count).map(|_| count == 1 || !picker.picks()).collect();
        if !stays.contains(&false) {
            continue;
        }
        stays[count - 1] |= !stays.contains(&true);
        reposition(unit, &Kind::Record(id), |at| {
            stays
                .get(at)
                .is_some_and(|stays| *stays)
                .then(|| stays[..at].iter().filter(|stays| **stays).count())
        });
        let mut stays = stays.into_iter();
        unit.records[usize::from(id)].fields.retain(|_| stays.next().unwrap_or(true));
        unit.lay_out_records();
    }
}

fn distinct_types(unit: &mut Unit, wanted: impl Fn(&Type) -> bool) -> Vec<Type> {
    let mut types: Vec<Type> = Vec::new();
    each_type_mut(unit, &mut |ty| {
        if wanted(ty) && !types.iter().any(|known| known.kind == ty.kind) {
            types.push(ty.clone());
        }
    });
    types
}

/// Keeps a run of elements from either end, or makes a variable length fixed.
pub fn shorten_arrays(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let runs = |array: Type| {
        let length = array.length().unwrap_or(0);
        let mut runs = vec![
            0..1,
            length.saturating_sub(1)..length,
            0..length / 2,
            length / 2..length,
            0..length.saturating_sub(1),
            1..length,
        ];
        runs.retain(|run| !run.is_empty() && run.len() < length);
        runs.dedup();
        runs.extend((length == 0).then_some(0..4));
        runs.into_iter().map(move |run| (array.kind.clone(), run))
    };
    let Some((array, kept)) = picker.pick(distinct_types(unit, Type::is_array).into_iter().flat_map(runs))
    else {
        return;
    };
    reposition(unit, &array, |at| kept.contains(&at).then(|| at - kept.start));
    each_type_mut(unit, &mut |ty| {
        if let (true, Kind::Array(_, length)) = (ty.kind == array, &mut ty.kind) {
            *length = Length::Fixed(kept.len() as u32);
        }
    });
}

/// An aggregate of one part becomes that part.
pub fn unwrap_aggregates(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let single = |ty: &Type| !ty.is_vector() && before.unit.positions(ty).count() == 1;
    let Some(wrapper) = picker.pick(distinct_types(unit, single)) else { return };
    let part = before.unit.part_type(&wrapper, before.unit.positions(&wrapper).next().unwrap_or(0)).clone();
    let is_it = |ty: &Type| ty.kind == wrapper.kind;
    let unbrace = |init: &mut Init| {
        if let Init::List(items) = init
            && let [only] = items.as_slice()
            && only.designators.is_empty()
            && (matches!(only.init, Init::List(_)) || !part.is_aggregate())
        {
            *init = only.init.clone();
        }
    };
    each_initializer(unit, before.unit, |ty, init| {
        let mut paths = before.unit.item_paths(ty, init).unwrap_or_default().into_iter();
        retain_items(before.unit, init, &mut paths, &mut |item, path| {
            let mut outers = path.iter();
            item.designators.retain(|_| !outers.next().is_some_and(|(outer, _)| is_it(outer)));
            if path.last().is_some_and(|(outer, position)| is_it(before.unit.part_type(outer, *position))) {
                unbrace(&mut item.init);
            }
            true
        });
        if is_it(ty) {
            unbrace(init);
        }
    });
    unit.each_expr_mut(|expr| {
        while matches!(expr.op, Op::Member(_) | Op::Index) && is_it(&expr.args[0].ty) {
            *expr = expr.args[0].take();
        }
    });
    exchange(unit, &wrapper.kind, &part);
}

/// A record whose members have one type becomes an array of them, which is the plainer aggregate.
pub fn record_to_array(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let uniform = |ty: &Type| {
        let fields =
            ty.as_record().map(|record| before.unit.record(record).fields.as_slice()).unwrap_or_default();
        !fields.is_empty() && fields.iter().all(|field| field.bits.is_none())
    };
    let records = distinct_types(unit, uniform).into_iter();
    let shapes = records.flat_map(|ty| {
        let count = before.unit.positions(&ty).count();
        let mut elements: Vec<Type> = (0..count).map(|at| before.unit.part_type(&ty, at).clone()).collect();
        elements.dedup();
        elements.into_iter().map(move |element| (ty.kind.clone(), element.array(count)))
    });
    let Some((record, array)) = picker.pick(shapes) else { return };
    unit.each_expr_mut(|expr| {
        if let (Op::Member(field), true) =
            (&expr.op, expr.args.first().is_some_and(|base| base.ty.kind == record))
        {
            expr.args.push(Expr::int(before.unit.int(), (*field).into()));
            expr.op = Op::Index;
        }
    });
    exchange(unit, &record, &array);
}

/// The other way round.
pub fn array_to_record(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let short = |ty: &Type| ty.is_array() && ty.length().is_some_and(|length| length <= 8);
    let Some(array) = picker.pick(distinct_types(unit, short)) else { return };
    let fields = array
        .pointee()
        .into_iter()
        .cycle()
        .take(array.length().unwrap_or(0))
        .cloned()
        .map(Field::new)
        .collect();
    let record = unit.add_record(Record { fields, ..Record::default() });
    unit.each_expr_mut(|expr| {
        let position = match (&expr.op, expr.args.as_slice()) {
            (Op::Index, [base, Expr { op: Op::Int(index), .. }]) if base.ty.kind == array.kind => {
                *index as u16
            }
            (Op::Deref, [base]) if base.ty.kind == array.kind => 0,
            _ => return,
        };
        expr.args.truncate(1);
        expr.op = Op::Member(position);
    });
    exchange(unit, &array.kind, &record);
    move_last_record(unit, array.innermost().as_record().map_or(0, |element| element + 1));
}

/// Moves the latest record forward in the table, to before the records that now hold it.
fn move_last_record(unit: &mut Unit, to: RecordId) {
    let last = unit.records.len() as RecordId - 1;
    let renumber = |id: &mut RecordId| *id = if *id == last { to } else { *id + RecordId::from(*id >= to) };
    let mut renumber_type = |ty: &mut Type| {
        if let Kind::Record(id) = &mut ty.kind {
            renumber(id);
        }
    };
    let mut records = std::mem::take(&mut unit.records);
    for record in &mut records {
        record.shadows.iter_mut().for_each(renumber);
        record.fields.iter_mut().for_each(|field| each_part_mut(&mut field.ty, &mut renumber_type));
    }
    records[usize::from(to)..].rotate_right(1);
    each_type_outside_records(unit, &mut renumber_type);
    unit.records = records;
    unit.walk_mut(&mut |node| match node {
        NodeMut::Expr(Expr { op: Op::OffsetOf(id, _), .. })
        | NodeMut::Stmt(Stmt { kind: StmtKind::DefineRecord(id), .. }) => renumber(id),
        _ => {}
    });
}

fn exchange(unit: &mut Unit, old: &Kind, new: &Type) {
    // A record that points to itself would unfold without end.
    let mut holds_old = false;
    each_part_mut(&mut new.clone(), &mut |part| holds_old |= part.kind == *old);
    each_type_mut(unit, &mut |ty| {
        if ty.kind == *old && !holds_old {
            *ty = Type { alias: ty.alias, ..new.clone().qualified(ty.quals) };
        }
    });
}
