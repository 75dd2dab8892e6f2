//! Lvalues and pointers: what they designate, and how they move, convert and compare.

use super::memory::{Byte, Origin, Pointer, Value};
use super::storage::Place;
use super::{Eval, Machine};
use crate::c::arithmetic::{self, Number};
use crate::c::fault::{Fault, require};
use crate::c::tree::{BinaryOp, Expr, Op};
use crate::c::types::{Kind, Length, Qualifiers, Rank, Type};

impl<'a> Machine<'a> {
    /// With `writing`, the unions on the way lose the bytes of their other members.
    pub(super) fn place(&mut self, expr: &'a Expr, writing: bool) -> Eval<Place> {
        match (&expr.op, expr.args.as_slice()) {
            (Op::Var(var), _) => Ok(self.variable(*var)),
            (Op::Deref, [pointer]) => dereference(self.pointer(pointer)?),
            (Op::Member(field), [base]) => self.member(base, usize::from(*field), writing),
            (Op::Index, [base, index]) => {
                let elements = |machine: &mut Self| match base.ty.is_pointer() {
                    true => dereference(machine.pointer(base)?),
                    false => machine.elements(base, writing),
                };
                let (elements, steps) =
                    self.both(expr.facts.effects, elements, |machine| machine.count(index))?;
                Ok(Place { at: elements.at.moved(steps, self.size_of(&expr.ty)?)?, ..elements })
            }
            (Op::String(_), _) => {
                let found = self.strings.binary_search_by_key(&expr.id, |(id, _)| *id);
                Ok(self.strings[found.map_err(|_| Fault::NotConstant)?].1.into())
            }
            (Op::Literal(init), _) => {
                let whole = self.temporary(&expr.ty)?;
                self.initialize(whole, &expr.ty, init).map(|()| whole.into())
            }
            _ => {
                let (value, whole) = (self.value(expr)?, self.temporary(&expr.ty)?);
                self.put(whole.into(), &expr.ty, value).map(|_| whole.into())
            }
        }
    }

    /// The first element of an array or vector, free to move among the others.
    pub(super) fn elements(&mut self, array: &'a Expr, writing: bool) -> Eval<Place> {
        let (place, size) = (self.place(array, writing)?, self.size_of(&array.ty)?);
        place.at.holds(size)?;
        let flexible = matches!(array.ty.kind, Kind::Array(_, Length::Flexible));
        Ok(if flexible { place } else { Place { at: place.at.narrowed(0, size), ..place } })
    }

    fn member(&mut self, base: &'a Expr, position: usize, writing: bool) -> Eval<Place> {
        let outer = self.place(base, writing)?;
        let record = self.unit.record(base.ty.as_record().ok_or(Fault::Constraint)?);
        let (field, start, whole) =
            (&record.fields[position], record.layout.offsets[position], record.layout.size);
        outer.at.holds(whole)?;
        self.memory.check_alive(&outer.at)?;
        let mut place = Place {
            at: outer.at,
            first_bit: (start % 8) as u8,
            bits: field.bits.unwrap_or(0),
            in_union: outer.in_union || record.is_union,
        };
        let size = self.span(&place, &field.ty);
        place.at = outer.at.narrowed(start / 8, size);
        place.at.read_only |= field.ty.is(Qualifiers::CONST);
        let has_tail =
            |ty: &Type| ty.as_record().is_some_and(|inner| self.unit.record(inner).has_flexible_array());
        if matches!(field.ty.kind, Kind::Array(_, Length::Flexible)) && outer.in_union {
            // It reaches as far as the union around it, but a store to it may not rest on padding.
            place.at.high = outer.at.high;
            require(start / 8 == whole, Fault::ImplementationDefined)?;
        } else if record.is_union && has_tail(&field.ty) {
            place.at.high = outer.at.address + whole as u32;
            return Ok(place);
        }
        if writing && record.is_union {
            let rest = Pointer { address: place.at.high, ..outer.at };
            self.access(&rest, whole - size, true)?;
            self.memory.at_mut(rest.address, whole - size).fill(Byte::default());
            if let Some(last) = self
                .memory
                .at_mut(place.at.address, size)
                .last_mut()
                .filter(|_| !place.bits.is_multiple_of(8))
            {
                last.known &= (1 << (place.bits % 8)) - 1;
            }
        } else if writing && outer.in_union {
            self.forget_padding(outer.at.address, &base.ty);
        }
        Ok(place)
    }

    pub(super) fn pointer(&mut self, expr: &'a Expr) -> Eval<Pointer> {
        match self.value(expr)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => Ok(Pointer::default()),
        }
    }

    /// An integer that counts elements; a huge unsigned one is out of any bounds.
    pub(super) fn count(&mut self, expr: &'a Expr) -> Eval<i128> {
        let count = self.number(expr)?.as_int().ok_or(Fault::Constraint)?;
        require(count >= 0 || expr.ty.as_int().is_some_and(|int| int.signed), Fault::OutOfBounds)?;
        Ok(count)
    }

    /// The same for types that may stand for each other behind a pointer.
    fn key(&mut self, ty: &Type) -> Eval<u32> {
        let mix = |tag: u32, inner: u32| (inner ^ tag).wrapping_mul(0x9e37_79b1).rotate_left(13);
        Ok(match &ty.kind {
            Kind::Void => 0,
            Kind::Int(_) if ty.is_character() => 1,
            Kind::Int(int) => match int.rank {
                Rank::Enum(id) => mix(2, id.into()),
                rank => mix(
                    3,
                    u32::from(int.bits) << 2
                        | u32::from(rank == Rank::Long) << 1
                        | u32::from(rank == Rank::BitInt),
                ),
            },
            Kind::Float(float) => mix(4 << 16, *float as u32),
            Kind::Complex(float) => mix(5 << 16, *float as u32),
            Kind::Record(record) => mix(6 << 16, (*record).into()),
            Kind::Function(_) => mix(7 << 16, 0),
            Kind::Pointer(to) => {
                mix(8 << 16 | u32::from(to.as_int().is_some_and(|int| int.signed)), self.key(to)?)
            }
            Kind::Vector(lane, lanes) => mix(9 << 16 | u32::from(*lanes), self.key(lane)?),
            Kind::Array(element, length) => {
                mix(10 << 16 | self.length_of(*length)? as u32, self.key(element)?)
            }
        })
    }

    /// A pointer may become `void *` or `char *`, and from there only its own type again.
    pub(super) fn retype(&mut self, pointer: Pointer, from: &Type, to: &Type) -> Eval<Pointer> {
        if pointer.serial == 0 || (from.kind == to.kind && !from.is_variably_modified()) {
            return Ok(pointer);
        }
        let origin = match pointer.origin {
            Some(origin) => origin,
            None => self.origin(from)?,
        };
        if self.key(to)? == origin.key {
            let aligned = (pointer.address - pointer.low).is_multiple_of(self.size_of(to)?.max(1) as u32);
            require(aligned, Fault::EffectiveType)?;
            return Ok(Pointer { origin: None, ..pointer });
        }
        require(to.is_void() || (to.is_character() && origin.size > 0), Fault::EffectiveType)?;
        Ok(Pointer { origin: Some(origin), ..pointer })
    }

    fn origin(&mut self, ty: &Type) -> Eval<Origin> {
        let layouts = self.unit.layouts();
        let layout = layouts.layout_of(ty);
        let assumes = layouts.assumptions(ty).filter(|_| !layout.is_some_and(|layout| layout.has_const));
        let opaque = ty.innermost().is_pointer()
            || layout.is_some_and(|layout| layout.has_pointer || layout.has_padding());
        Ok(Origin {
            key: self.key(ty)?,
            size: if assumes.is_some() { self.size_of(ty)? as u16 } else { 0 },
            transparent: assumes.is_some_and(|assumed| assumed.is_empty()) && !opaque,
        })
    }

    /// `left` or `right` is a pointer.
    pub(super) fn pointer_operation(&mut self, op: BinaryOp, left: &'a Expr, right: &'a Expr) -> Eval<Value> {
        let effects = left.facts.effects || right.facts.effects;
        if !(op.compares() || left.ty.points() && right.ty.points()) {
            let (base, index) = if left.ty.points() { (left, right) } else { (right, left) };
            let (pointer, steps) =
                self.both(effects, |machine| machine.pointer(base), |machine| machine.count(index))?;
            return self.advance(pointer, op, steps, &base.ty);
        }
        let (a, b) = self.both(effects, |machine| machine.pointer(left), |machine| machine.pointer(right))?;
        self.memory.check_alive(&a).and(self.memory.check_alive(&b))?;
        let same_array = a.serial != 0 && (a.serial, a.low, a.high) == (b.serial, b.low, b.high);
        if op == BinaryOp::Sub {
            require(same_array, Fault::UnrelatedPointers)?;
            let size = self.size_of(left.ty.pointee().ok_or(Fault::Constraint)?)?;
            return Ok(Value::Number(Number::Int(
                (i128::from(a.address) - i128::from(b.address)) / size as i128,
            )));
        }
        if op > BinaryOp::Ne {
            require(same_array, Fault::UnrelatedPointers)?;
        } else if a.serial != 0 && b.serial != 0 && !same_array {
            // What follows an object is unspecified, and equal literals may be one.
            let merges = |pointer: &Pointer| self.memory.objects[usize::from(pointer.object)].may_merge;
            let inside = a.address < a.high && b.address < b.high;
            require(
                inside && (a.serial == b.serial || !(merges(&a) || merges(&b))),
                Fault::UnrelatedPointers,
            )?;
        }
        Ok(Value::Number(arithmetic::compare(op, Some(a.address.cmp(&b.address))).into()))
    }

    pub(super) fn advance(&mut self, pointer: Pointer, op: BinaryOp, steps: i128, ty: &Type) -> Eval<Value> {
        self.memory.check_alive(&pointer)?;
        let size = self.size_of(ty.pointee().ok_or(Fault::Constraint)?)?;
        Ok(Value::Pointer(
            pointer.moved(if op == BinaryOp::Sub { steps.saturating_neg() } else { steps }, size)?,
        ))
    }
}

fn dereference(pointer: Pointer) -> Eval<Place> {
    require(!pointer.is_null(), Fault::NullPointer)?;
    require(pointer.origin.is_none_or(|origin| origin.transparent), Fault::EffectiveType)?;
    Ok(pointer.into())
}
