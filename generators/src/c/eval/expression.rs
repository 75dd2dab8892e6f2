//! The values and effects of expressions.

use super::memory::{Byte, Pointer, Value};
use super::storage::Place;
use super::{Eval, Machine, Remedy, Seen};
use crate::c::arithmetic::{self, Number};
use crate::c::fault::{Fault, require};
use crate::c::tree::{BinaryOp, ConstantUse, Expr, NodeId, Op, UnaryOp};
use crate::c::types::{Int, Kind, Rank, Type};

fn int(value: i128) -> Value {
    Value::Number(Number::Int(value))
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn value(&mut self, expr: &'a Expr) -> Eval<Value> {
        let value = match expr.op {
            Op::Int(value) if expr.ty.is_int() => Ok(int(value)),
            _ => self.compute(expr),
        };
        match value {
            Ok(Value::Number(Number::Int(_))) if self.run.values.is_empty() => value,
            _ => self.review(expr, value),
        }
    }

    fn review(&mut self, expr: &Expr, value: Eval<Value>) -> Eval<Value> {
        let value = match value {
            Err(stop) if expr.ty.is_arithmetic() && !expr.assigns() => {
                self.survive(expr.id, stop, Remedy::Replace)?;
                Value::Number(arithmetic::convert(
                    Number::Int(1),
                    &Kind::Int(self.unit.int()),
                    &expr.ty.kind,
                )?)
            }
            other => other?,
        };
        let Some(visit) = self.run.visits.get_mut(expr.id as usize) else {
            require(!matches!(value, Value::Number(number) if !number.is_finite()), Fault::NotConstant)?;
            return Ok(value);
        };
        visit.ran = true;
        if let Value::Number(number) = value {
            visit.non_finite |= !number.is_finite();
            if let Some(seen) = self.run.values.get_mut(expr.id as usize) {
                seen.get_or_insert(Seen { first: number, last: number }).last = number;
            }
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn number(&mut self, expr: &'a Expr) -> Eval<Number> {
        match self.value(expr)? {
            Value::Number(number) => Ok(number),
            _ => Err(Fault::Constraint.into()),
        }
    }

    pub(super) fn truth(&mut self, expr: &'a Expr) -> Eval<bool> {
        let value = self.value(expr)?;
        self.is_true(&value)
    }

    fn is_true(&self, value: &Value) -> Eval<bool> {
        match value {
            Value::Number(number) => Ok(number.is_true()),
            Value::Pointer(pointer) => Ok(self.memory.check_alive(pointer).map(|()| !pointer.is_null())?),
            _ => Err(Fault::Constraint.into()),
        }
    }

    fn converted(&mut self, expr: &'a Expr, to: &Type) -> Eval<Value> {
        let value = self.value(expr)?;
        self.convert(value, &expr.ty, to)
    }

    pub(super) fn convert(&mut self, value: Value, from: &Type, to: &Type) -> Eval<Value> {
        Ok(match (value, &to.kind) {
            (_, Kind::Void) => Value::Void,
            (Value::Number(_), Kind::Pointer(_)) => Value::Pointer(Pointer::default()),
            (Value::Number(number), kind) => Value::Number(self.convert_number(number, &from.kind, kind)?),
            (Value::Pointer(pointer), Kind::Pointer(to)) => {
                Value::Pointer(self.retype(pointer, from.pointee().unwrap_or(from), to)?)
            }
            (pointer @ Value::Pointer(_), _) => int(self.is_true(&pointer)?.into()),
            (other, _) => other,
        })
    }

    /// For a bit-field of this width, or with 0 for any other object.
    pub(super) fn convert_into(&mut self, value: Value, from: &Type, to: &Type, bits: u8) -> Eval<Value> {
        if let (Value::Number(number), Some(int), false) = (&value, to.as_int(), bits == 0 || from.is_int()) {
            arithmetic::convert(*number, &from.kind, &Kind::Int(Int { bits, ..int }))?;
        }
        self.convert(value, from, to)
    }

    #[inline]
    fn convert_number(&mut self, number: Number, from: &Kind, to: &Kind) -> Eval<Number> {
        match (number, to) {
            // The type behind an enum is the implementation's choice, but holds these at least.
            (_, Kind::Int(Int { rank: Rank::Enum(id), .. })) => {
                let values = &self.unit.enums[usize::from(*id)];
                let (low, high) = values
                    .iter()
                    .fold((0, 127), |(low, high), value| ((*value).min(low), (*value).max(high)));
                let whole =
                    arithmetic::convert(number, from, &Kind::Int(self.unit.int_of(Rank::Int128, true)))?;
                let negative_is_huge = matches!(from, Kind::Int(Int { signed: false, .. }));
                let fits = whole.as_int().is_some_and(|value| {
                    (low.into()..=high.into()).contains(&value) && (value >= 0 || !negative_is_huge)
                });
                Ok(require(fits, Fault::EnumOutOfRange).map(|()| whole)?)
            }
            (Number::Int(value), Kind::Int(int)) => Ok(Number::Int(int.wrap(value))),
            _ => {
                self.zero_sign_lost |= matches!(to, Kind::Complex(_));
                Ok(arithmetic::convert(number, from, to)?)
            }
        }
    }

    fn compute(&mut self, expr: &'a Expr) -> Eval<Value> {
        let unit = self.unit;
        Ok(match (&expr.op, expr.args.as_slice()) {
            (Op::Var(_) | Op::Deref | Op::Member(_) | Op::Index | Op::String(_) | Op::Literal(_), _) => {
                match &expr.ty.kind {
                    Kind::Array(..) => Value::Pointer(self.elements(expr, false)?.at),
                    Kind::Function(_) => self.value(&expr.args[0])?,
                    _ => {
                        let place = self.place(expr, false)?;
                        self.load(place, &expr.ty)?
                    }
                }
            }
            (Op::Binary(op), [left, right]) if left.ty.points() || right.ty.points() => {
                self.pointer_operation(*op, left, right)?
            }
            (Op::Binary(op), [left, right]) => {
                let (a, b) = self.both(
                    expr.facts.effects,
                    |machine| machine.value(left),
                    |machine| machine.value(right),
                )?;
                self.operate(expr, *op, a, b)?
            }
            (Op::Assign | Op::CompoundAssign(_) | Op::Step { .. }, _) => self.assignment(expr)?,
            (Op::Cast, [operand]) => self.converted(operand, &expr.ty)?,
            (Op::Int(_), _) => Value::Pointer(Pointer::default()),
            (Op::Float(value), _) if expr.ty.is_real() => Value::Number(Number::Float(*value)),
            (Op::Float(value), _) => {
                self.zero_sign_lost = true;
                Value::Number(Number::Complex(0.0, *value))
            }
            (Op::Enumerator(id, at), _) => int(unit.enums[usize::from(*id)][usize::from(*at)].into()),
            (Op::Function(function), _) => Value::Pointer(Pointer::to_function(*function)),
            (Op::Unary(UnaryOp::Not), [operand]) => int((!self.truth(operand)?).into()),
            (Op::Unary(op), [operand]) => self.unary(expr, *op, operand)?,
            (Op::LogicalAnd, [left, right]) => int((self.truth(left)? && self.truth(right)?).into()),
            (Op::LogicalOr, [left, right]) => int((self.truth(left)? || self.truth(right)?).into()),
            (Op::Comma, [first, second]) => self.value(first).and_then(|_| self.value(second))?,
            (Op::Conditional, [condition, first, second]) => {
                let arm = if self.truth(condition)? { first } else { second };
                self.converted(arm, &expr.ty)?
            }
            (Op::Elvis, [first, second]) => match self.value(first)? {
                value if self.is_true(&value)? => self.convert(value, &first.ty, &expr.ty)?,
                _ => self.converted(second, &expr.ty)?,
            },
            (Op::AddressOf, [function]) if !function.facts.lvalue => self.value(function)?,
            (Op::AddressOf, [place]) => Value::Pointer(self.place(place, false)?.at),
            (Op::Call, _) => self.call(expr)?,
            (Op::Builtin(builtin), _) => self.builtin(*builtin, expr)?,
            (Op::VaArg, _) => self.next_argument(&expr.ty)?,
            (Op::SizeOfExpr, [operand]) => {
                if operand.ty.is_array() && operand.ty.is_variably_modified() {
                    self.place(operand, false)?;
                }
                int(self.size_of(&operand.ty)? as i128)
            }
            (Op::SizeOf(ty), _) => int(self.size_of(ty)? as i128),
            (Op::AlignOf(ty), _) => int(unit.layouts().align(ty) as i128),
            (Op::OffsetOf(record, field), _) => {
                int(unit.record(*record).layout.offsets[usize::from(*field)] as i128 / 8)
            }
            (Op::Statements(block), [last]) => self.statement_expression(block, last)?,
            (Op::Generic(_), _) => self.value(unit.selected_arm(expr)?)?,
            (Op::Constant(ConstantUse::Preprocessor), [operand]) => int(self.truth(operand)?.into()),
            (Op::Constant(_), [operand]) => self.value(operand)?,
            _ => return Err(Fault::Constraint.into()),
        })
    }

    fn unary(&mut self, expr: &'a Expr, op: UnaryOp, operand: &'a Expr) -> Eval<Value> {
        match self.value(operand)? {
            Value::Bytes(lanes) => {
                self.lanes(&operand.ty, &lanes, &lanes, |kind, lane, _| arithmetic::unary(op, kind, lane))
            }
            Value::Number(number) => match arithmetic::unary(op, &expr.ty.kind, number) {
                Ok(result) => Ok(Value::Number(result)),
                // Only the lowest integer overflows, and wraps to itself.
                Err(fault) => {
                    self.survive(expr.id, fault.into(), Remedy::Tame).map(|()| Value::Number(number))
                }
            },
            _ => Err(Fault::Constraint.into()),
        }
    }

    fn lanes(
        &mut self,
        ty: &Type,
        a: &[Byte],
        b: &[Byte],
        operate: impl Fn(&Kind, Number, Number) -> Result<Number, Fault>,
    ) -> Eval<Value> {
        let lane = ty.inner().ok_or(Fault::Constraint)?;
        let size = self.unit.layouts().size(lane);
        let mut result: Box<[Byte]> = a.into();
        for ((a, b), out) in a.chunks(size).zip(b.chunks(size)).zip(result.chunks_mut(size)) {
            let number = operate(&lane.kind, self.decode(a, &lane.kind)?, self.decode(b, &lane.kind)?)?;
            require(number.is_finite(), Fault::Inexact)?;
            self.encode(number, &lane.kind, size).write(out)?;
        }
        Ok(Value::Bytes(result))
    }

    /// A binary operator, or the one inside a compound assignment, on the values of its operands.
    #[inline]
    fn operate(&mut self, expr: &'a Expr, op: BinaryOp, a: Value, b: Value) -> Eval<Value> {
        let (left, right) = (&expr.args[0], &expr.args[1]);
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => {
                let kind = self.unit.common_kind(op, left, right);
                let a = self.convert_number(a, &left.ty.kind, &kind)?;
                let b = if op.shifts() { b } else { self.convert_number(b, &right.ty.kind, &kind)? };
                self.arithmetic(expr.id, op, &kind, a, b).map(Value::Number)
            }
            (Value::Bytes(a), Value::Bytes(b)) => {
                self.lanes(&left.ty, &a, &b, |kind, a, b| match arithmetic::binary(op, kind, a, b)? {
                    Number::Int(truth) if op.compares() => Ok(Number::Int(-truth)),
                    result => Ok(result),
                })
            }
            (Value::Pointer(pointer), Value::Number(Number::Int(steps))) => {
                require(steps >= 0 || right.ty.as_int().is_some_and(|int| int.signed), Fault::OutOfBounds)?;
                self.advance(pointer, op, steps, &left.ty)
            }
            _ => Err(Fault::Constraint.into()),
        }
    }

    #[inline]
    fn arithmetic(&mut self, at: NodeId, op: BinaryOp, kind: &Kind, a: Number, b: Number) -> Eval<Number> {
        require(
            !(self.zero_sign_lost && op == BinaryOp::Div && b == Number::Float(0.0)),
            Fault::ImplementationDefined,
        )?;
        match (arithmetic::binary(op, kind, a, b), kind, a, b) {
            (Err(fault), Kind::Int(int), Number::Int(a), Number::Int(b)) => {
                self.survive(at, fault.into(), Remedy::Tame)?;
                let unsigned = int.with_sign(false);
                let b = match fault {
                    Fault::ShiftCount => b & crate::c::mend::count_mask(*int),
                    Fault::DivisionByZero => 1,
                    _ => b,
                };
                let tamed = arithmetic::integer(op, *int, a, b)
                    .or_else(|_| arithmetic::integer(op, unsigned, unsigned.wrap(a), unsigned.wrap(b)));
                Ok(Number::Int(int.wrap(tamed?)))
            }
            (result, ..) => Ok(result?),
        }
    }

    fn assignment(&mut self, expr: &'a Expr) -> Eval<Value> {
        let (target, source) = (&expr.args[0], expr.args.get(1));
        let effects = expr.args.iter().any(|arg| arg.facts.effects);
        let operands = |machine: &mut Self| {
            let read =
                |machine: &mut Self| source.map_or(Ok((Value::Void, None)), |source| machine.source(source));
            machine.both(effects, read, |machine| {
                let place = machine.place(target, true)?;
                Ok((
                    place,
                    if expr.op == Op::Assign { Value::Void } else { machine.load(place, &target.ty)? },
                ))
            })
        };
        let ((value, from), (place, old)) = match effects {
            false => operands(self)?,
            true => self.watched(|machine, watch| {
                let operands @ (_, (place, _)) = operands(machine)?;
                let address = place.at.address;
                machine.log.check_store(
                    watch,
                    address..address + machine.span(&place, &target.ty) as u32,
                    machine.depth(),
                )?;
                Ok(operands)
            })?,
        };
        let old = self.review(target, Ok(old))?;
        let (new, ty) = match (&expr.op, source) {
            (Op::Assign, Some(source)) => {
                self.check_overlap(&place, &target.ty, from, &source.ty)?;
                (value, source.ty.clone())
            }
            (Op::CompoundAssign(op), Some(source)) => {
                let kind = if target.ty.is_arithmetic() {
                    self.unit.common_kind(*op, target, source)
                } else {
                    target.ty.kind.clone()
                };
                (self.operate(expr, *op, old.clone(), value)?, kind.into())
            }
            _ => self.stepped(target, &old, matches!(expr.op, Op::Step { up: true, .. }))?,
        };
        let new = self.convert_into(new, &ty, &target.ty, place.bits)?;
        let new = self.store(place, &target.ty, new)?;
        Ok(if matches!(expr.op, Op::Step { postfix: true, .. }) { old } else { new })
    }

    /// The value to assign, and the object that it is read from, if it is plainly one.
    fn source(&mut self, source: &'a Expr) -> Eval<(Value, Option<Place>)> {
        match (&source.op, source.args.as_slice()) {
            (Op::Comma, [first, second]) if source.ty.is_aggregate() => {
                self.value(first).and_then(|_| self.source(second))
            }
            (Op::Conditional, [condition, first, second]) if source.ty.is_aggregate() => {
                let arm = if self.truth(condition)? { first } else { second };
                self.source(arm)
            }
            (Op::Member(_) | Op::Index | Op::Deref | Op::Var(_), _)
                if source.facts.lvalue && !source.ty.is_array() =>
            {
                let mut from = None;
                let loaded =
                    self.place(source, false).and_then(|place| self.load(*from.insert(place), &source.ty));
                Ok((self.review(source, loaded)?, from))
            }
            _ => Ok((self.value(source)?, None)),
        }
    }

    fn check_overlap(
        &self,
        to: &Place,
        to_type: &Type,
        from: Option<Place>,
        from_type: &Type,
    ) -> Result<(), Fault> {
        let Some(from) = from else { return Ok(()) };
        let bits = |place: &Place, ty| {
            let start = place.at.address as usize * 8 + usize::from(place.first_bit);
            start..start + if place.bits == 0 { self.span(place, ty) * 8 } else { place.bits.into() }
        };
        let (a, b) = (bits(to, to_type), bits(&from, from_type));
        require(
            a.end <= b.start || b.end <= a.start || (a == b && to_type.matches(from_type)),
            Fault::OverlappingCopy,
        )
    }

    fn stepped(&mut self, target: &'a Expr, old: &Value, up: bool) -> Eval<(Value, Type)> {
        let op = if up { BinaryOp::Add } else { BinaryOp::Sub };
        let kind = self.unit.promoted(target);
        let new = match *old {
            Value::Pointer(pointer) => self.advance(pointer, op, 1, &target.ty)?,
            Value::Number(old @ Number::Int(_)) => {
                Value::Number(arithmetic::binary(op, &kind, old, Number::Int(1))?)
            }
            Value::Number(old) => Value::Number(arithmetic::binary(op, &kind, old, Number::Float(1.0))?),
            _ => return Err(Fault::Constraint.into()),
        };
        Ok((new, kind.into()))
    }
}
