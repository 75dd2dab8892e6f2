//! Making, initializing, reading and writing objects.

use super::memory::{self, Byte, Pointer, Seal, Value};
use super::{Eval, Machine, Remedy};
use crate::c::arithmetic::{self, Number};
use crate::c::fault::{Fault, require};
use crate::c::initializer::{Slot, Write};
use crate::c::tree::{Init, Op, StmtKind, Storage, Text, VarId};
use crate::c::types::{Float, Int, Kind, Length, Qualifiers, Rank, Type};
use crate::c::walk::Node;

/// The longest array of variable length.
const LONGEST_VLA: i128 = 256;

/// What an lvalue designates.
#[derive(Clone, Copy)]
pub struct Place {
    pub at: Pointer,
    /// The first bit and the width of a bit-field; the width is 0 otherwise.
    pub first_bit: u8,
    pub bits: u8,
    pub in_union: bool,
}

impl From<Pointer> for Place {
    fn from(at: Pointer) -> Self {
        Self { at, first_bit: 0, bits: 0, in_union: false }
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn size_of(&mut self, ty: &Type) -> Eval<usize> {
        match &ty.kind {
            Kind::Int(int) => Ok(int.size()),
            Kind::Array(element, length) => Ok(self.length_of(*length)? * self.size_of(element)?),
            _ => Ok(self.unit.layouts().size(ty)),
        }
    }

    pub(super) fn length_of(&mut self, length: Length) -> Eval<usize> {
        match length {
            Length::Fixed(length) => Ok(length as usize),
            Length::Flexible => Ok(0),
            Length::Variable(var) => match self.load(self.variable(var), &self.unit.var(var).ty)? {
                Value::Number(Number::Int(length @ 1..=LONGEST_VLA)) => Ok(length as usize),
                _ => Err(Fault::OutOfBounds.into()),
            },
        }
    }

    #[inline]
    pub(super) fn variable(&self, var: VarId) -> Place {
        self.memory.objects[usize::from(self.bindings[usize::from(var)])].whole.into()
    }

    pub(super) fn temporary(&mut self, ty: &Type) -> Eval<Pointer> {
        let size = self.size_of(ty)?;
        let object = self.memory.allocate(size, self.unit.layouts().align(ty), self.statement)?;
        object.may_merge = ty.is(Qualifiers::CONST);
        object.whole.read_only = object.may_merge;
        Ok(object.whole)
    }

    pub(super) fn create(&mut self, id: VarId) -> Eval<Pointer> {
        let (var, whole) = (self.unit.var(id), self.temporary(&self.unit.var(id).ty)?);
        let object = &mut self.memory.objects[usize::from(whole.object)];
        object.may_merge = false;
        object.align = object.align.max(var.align.map_or(1, |align| align.bytes));
        object.binds = Some((id, std::mem::replace(&mut self.bindings[usize::from(id)], whole.object)));
        Ok(whole)
    }

    /// Makes the strings and the objects of static storage, before anything runs.
    pub(super) fn start_statics(&mut self) -> Eval<()> {
        let unit = self.unit;
        let (mut strings, mut statics) = (Vec::new(), unit.globals.iter().collect::<Vec<_>>());
        unit.walk(&mut |node| match node {
            Node::Expr(expr) if matches!(expr.op, Op::String(_)) => strings.push(expr),
            Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Declare(var, _) if unit.var(var).storage == Storage::Static) => statics.push(stmt),
            _ => {}
        });
        for expr in strings {
            let (Op::String(text), Some(element)) = (&expr.op, expr.ty.pointee()) else { continue };
            let whole = self.temporary(&expr.ty.clone().qualified(Qualifiers::CONST))?;
            self.put_text(whole.address, element, text.units.len() + 1, text);
            self.strings.push((expr.id, whole));
        }
        self.strings.sort_unstable_by_key(|(id, _)| *id);
        statics.sort_unstable_by_key(|stmt| stmt.id);
        statics.dedup_by_key(|stmt| stmt.id);
        for stmt in statics {
            self.run.visits[stmt.id as usize].ran = true;
            let StmtKind::Declare(var, init) = &stmt.kind else { continue };
            let (whole, ty) = (self.create(*var)?, &unit.var(*var).ty);
            self.zero(whole.address, Slot { ty, start: 0, bits: 0 })?;
            if let Some(Err(stop)) = init.as_ref().map(|init| self.initialize(whole, ty, init)) {
                self.survive(stmt.id, stop, Remedy::Skip)?;
            }
        }
        Ok(())
    }

    fn put_text(&mut self, address: u32, element: &Type, room: usize, text: &Text) {
        let size = self.unit.layouts().size(element);
        for (at, unit) in text.units.iter().chain([&0]).take(room).enumerate() {
            let bits = self.in_memory_order((*unit).into(), size);
            memory::write_plain(self.memory.at_mut(address + (at * size) as u32, size), bits);
        }
    }

    pub(super) fn initialize(&mut self, whole: Pointer, ty: &'a Type, init: &'a Init) -> Eval<()> {
        if let (Init::Expr(expr), false) = (init, ty.is_array()) {
            let value = self.value(expr)?;
            let value = self.convert(value, &expr.ty, ty)?;
            return self.put(whole.into(), ty, value).map(drop);
        }
        let plan = self.unit.plan(ty, init)?;
        let stored = plan
            .writes
            .iter()
            .filter_map(|write| if let Write::Store(_, expr) = write { Some(*expr) } else { None });
        let mut values = self.all(stored)?.into_iter();
        for write in &plan.writes {
            match *write {
                Write::Zero(slot) => self.zero(whole.address, slot)?,
                Write::Forget(slot) => {
                    let size = self.size_of(slot.ty)?;
                    self.memory.at_mut(whole.address + (slot.start / 8) as u32, size).fill(Byte::default());
                }
                Write::Store(slot, expr) => match (&expr.op, &slot.ty.kind, values.next()) {
                    (Op::String(text), Kind::Array(element, _), _) => {
                        self.put_text(
                            whole.address + (slot.start / 8) as u32,
                            element,
                            slot.ty.length().unwrap_or(0),
                            text,
                        );
                    }
                    (_, _, value) => {
                        let value =
                            self.convert_into(value.unwrap_or(Value::Void), &expr.ty, slot.ty, slot.bits);
                        let stored =
                            value.and_then(|value| self.put(slot_place(whole.address, slot), slot.ty, value));
                        stored.map(drop).or_else(|stop| self.survive(expr.id, stop, Remedy::Replace))?;
                    }
                },
            }
        }
        Ok(())
    }

    /// Gives each member the value zero, and leaves the padding unspecified.
    fn zero(&mut self, base: u32, slot: Slot<'a>) -> Eval<()> {
        let (unit, ty) = (self.unit, slot.ty);
        let value = match (&ty.kind, &ty.innermost().kind) {
            (_, Kind::Int(_) | Kind::Vector(..)) if slot.bits == 0 => {
                self.memory
                    .at_mut(base + (slot.start / 8) as u32, unit.layouts().size(ty))
                    .fill(Byte::plain(0));
                return Ok(());
            }
            (Kind::Int(_), _) => Value::Number(Number::Int(0)),
            (Kind::Float(_), _) => Value::Number(Number::Float(0.0)),
            (Kind::Complex(_), _) => Value::Number(Number::Complex(0.0, 0.0)),
            (Kind::Pointer(_), _) => Value::Pointer(Pointer::default()),
            _ => {
                let parts = if unit.is_union(ty) { 1 } else { usize::MAX };
                return unit
                    .positions(ty)
                    .take(parts)
                    .try_for_each(|at| self.zero(base, unit.part_slot(slot, at)));
            }
        };
        self.put(slot_place(base, slot), ty, value).map(drop)
    }

    /// Turns a number's bits into its bytes from the lowest address up, or back.
    fn in_memory_order(&self, bits: u128, size: usize) -> u128 {
        if self.unit.target.big_endian { bits.swap_bytes() >> (128 - 8 * size) } else { bits }
    }

    /// Checks an access of this many bytes, and notes it.
    #[inline]
    pub(super) fn access(&mut self, at: &Pointer, size: usize, writes: bool) -> Eval<()> {
        at.holds(size)?;
        self.memory.check_alive(at)?;
        if writes {
            require(!at.read_only, Fault::WriteToConst)?;
            self.memory.objects[usize::from(at.object)].written = true;
        }
        self.log.note(at.address..at.address + size as u32, writes, at.based_on, self.depth());
        Ok(())
    }

    pub(super) fn span(&self, place: &Place, ty: &Type) -> usize {
        if place.bits == 0 {
            self.unit.layouts().size(ty)
        } else {
            usize::from(place.first_bit + place.bits).div_ceil(8)
        }
    }

    #[inline]
    pub(super) fn load(&mut self, place: Place, ty: &Type) -> Eval<Value> {
        let size = self.span(&place, ty);
        self.access(&place.at, size, false)?;
        let bytes = self.memory.at(place.at.address, size);
        Ok(match &ty.kind {
            Kind::Int(int) if place.bits != 0 => {
                let field = Int { bits: place.bits, ..*int };
                Value::Number(Number::Int(
                    field.wrap(memory::read_bits(bytes, place.first_bit, place.bits)? as i128),
                ))
            }
            Kind::Pointer(_) => {
                let pointer = self.memory.pointers[memory::read_sealed(bytes, Seal::Pointer)?];
                self.memory.check_alive(&pointer)?;
                Value::Pointer(pointer)
            }
            Kind::Record(_) | Kind::Vector(..) => {
                require(
                    size == 0 || bytes.iter().any(|byte| byte.known != 0 || byte.seal != 0),
                    Fault::Uninitialized,
                )?;
                Value::Bytes(bytes.into())
            }
            kind => Value::Number(self.decode(bytes, kind)?),
        })
    }

    #[inline]
    pub(super) fn decode(&self, bytes: &[Byte], kind: &Kind) -> Result<Number, Fault> {
        let bits = || memory::read_plain(bytes).map(|bits| self.in_memory_order(bits, bytes.len()));
        match kind {
            Kind::Int(int) => {
                let bits = bits()? as i128;
                require(int.rank != Rank::Bool || bits < 2, Fault::TrapRepresentation)?;
                Ok(Number::Int(int.wrap(bits)))
            }
            Kind::Float(_) if bytes[0].seal != 0 => {
                Ok(Number::Float(self.memory.floats[memory::read_sealed(bytes, Seal::Float)?]))
            }
            Kind::Float(float) => {
                let value = match float {
                    Float::Single => f32::from_bits(bits()? as u32).into(),
                    Float::Double => f64::from_bits(bits()? as u64),
                    Float::Half | Float::Long => return Err(Fault::Uninitialized),
                };
                require(value.is_finite(), Fault::TrapRepresentation)?;
                arithmetic::exact(value, *float).map(Number::Float)
            }
            Kind::Complex(float) => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                match (
                    self.decode(real, &Kind::Float(*float))?,
                    self.decode(imaginary, &Kind::Float(*float))?,
                ) {
                    (Number::Float(real), Number::Float(imaginary))
                        if real.is_finite() && imaginary.is_finite() =>
                    {
                        Ok(Number::Complex(real, imaginary))
                    }
                    _ => Err(Fault::TrapRepresentation),
                }
            }
            _ => Err(Fault::Constraint),
        }
    }

    /// The bytes that stand for a number: its own, or else a seal and an index into the floats.
    pub(super) fn encode(&mut self, number: Number, kind: &Kind, size: usize) -> Encoded {
        let specified = |value: f64| value.is_finite() && (value != 0.0 || !self.zero_sign_lost);
        let bits = match (number, kind) {
            (Number::Int(value), _) => value as u128,
            (Number::Float(value), Kind::Float(Float::Single)) if specified(value) => {
                (value as f32).to_bits().into()
            }
            (Number::Float(value), Kind::Float(Float::Double)) if specified(value) => value.to_bits().into(),
            (Number::Float(value) | Number::Complex(value, _), _) => {
                self.memory.floats.push(value);
                return Encoded::Sealed(Seal::Float, self.memory.floats.len() - 1);
            }
        };
        Encoded::Plain(self.in_memory_order(bits, size))
    }

    /// Stores a value that has the place's type, and gives the value that the place then has.
    pub(super) fn store(&mut self, place: Place, ty: &Type, value: Value) -> Eval<Value> {
        self.access(&place.at, self.span(&place, ty), true)?;
        self.put(place, ty, value)
    }

    pub(super) fn put(&mut self, place: Place, ty: &Type, value: Value) -> Eval<Value> {
        let (address, size) = (place.at.address, self.span(&place, ty));
        let encoded = match (&value, &ty.kind) {
            (Value::Number(Number::Int(value)), Kind::Int(int)) if place.bits != 0 => {
                let field = Int { bits: place.bits, ..*int };
                require(field.holds(*value) || !matches!(int.rank, Rank::Enum(_)), Fault::EnumOutOfRange)?;
                memory::write_bits(
                    self.memory.at_mut(address, size),
                    place.first_bit,
                    place.bits,
                    *value as u128,
                );
                return Ok(Value::Number(Number::Int(field.wrap(*value))));
            }
            (Value::Number(Number::Complex(real, imaginary)), Kind::Complex(float)) => {
                for (offset, part) in [(0, *real), (size / 2, *imaginary)] {
                    self.put(
                        place.at.narrowed(offset, size / 2).into(),
                        &(*float).into(),
                        Value::Number(Number::Float(part)),
                    )?;
                }
                return Ok(value);
            }
            (Value::Number(number), kind) => self.encode(*number, kind, size),
            (Value::Pointer(pointer), _) => {
                self.memory.pointers.push(*pointer);
                Encoded::Sealed(Seal::Pointer, self.memory.pointers.len() - 1)
            }
            (Value::Bytes(bytes), _) => {
                self.memory.at_mut(address, size).copy_from_slice(bytes);
                self.forget_padding(address, ty);
                return Ok(value);
            }
            (Value::Void, _) => return Err(Fault::Constraint.into()),
        };
        encoded.write(self.memory.at_mut(address, size))?;
        Ok(value)
    }

    /// Storing to a record or to one of its members leaves its padding unspecified.
    pub(super) fn forget_padding(&mut self, address: u32, ty: &Type) {
        let Some(layout) = self.unit.layouts().layout_of(ty) else { return };
        for (byte, bits) in self.memory.at_mut(address, layout.size).iter_mut().zip(&layout.value_bits) {
            byte.known &= bits;
            byte.seal &= if *bits == u8::MAX { u8::MAX } else { 0 };
        }
    }
}

pub enum Encoded {
    Plain(u128),
    Sealed(Seal, usize),
}

impl Encoded {
    #[inline]
    pub fn write(self, bytes: &mut [Byte]) -> Result<(), Fault> {
        match self {
            Self::Plain(bits) => memory::write_plain(bytes, bits),
            // The shortest sealed values have two bytes.
            Self::Sealed(seal, index) => {
                memory::write_sealed(bytes, seal, u16::try_from(index).map_err(|_| Fault::StepBudget)?)
            }
        }
        Ok(())
    }
}

fn slot_place(base: u32, slot: Slot<'_>) -> Place {
    let at = Pointer { address: base + (slot.start / 8) as u32, ..Pointer::default() };
    Place { at, first_bit: (slot.start % 8) as u8, bits: slot.bits, in_union: false }
}
