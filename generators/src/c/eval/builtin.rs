//! The library functions and builtins that compilers expand.

use super::memory::{self, Byte, Pointer, Value};
use super::{Eval, Machine};
use crate::c::arithmetic::{self, Number};
use crate::c::fault::{Fault, require};
use crate::c::tree::{BinaryOp, Builtin, Expr};
use crate::c::types::{Int, Type};

fn int(value: impl Into<i128>) -> Value {
    Value::Number(Number::Int(value.into()))
}

impl<'a> Machine<'a> {
    pub(super) fn builtin(&mut self, builtin: Builtin, expr: &'a Expr) -> Eval<Value> {
        let mut pointers = Vec::new();
        let mut numbers = Vec::new();
        for (value, arg) in self.all(expr.args.iter())?.into_iter().zip(&expr.args) {
            match (value, arg.ty.pointee()) {
                (Value::Pointer(pointer), _)
                    if matches!(builtin, Builtin::Overflow(_) | Builtin::RoundTrip) =>
                {
                    pointers.push(pointer)
                }
                (Value::Pointer(pointer), Some(pointee)) => {
                    pointers.push(self.retype(pointer, pointee, &Type::VOID)?)
                }
                (Value::Number(Number::Int(number)), _) => numbers.push(number),
                _ => return Err(Fault::Constraint.into()),
            }
        }
        let length = |count: i128| {
            usize::try_from(count).ok().filter(|count| *count < 1 << 20).ok_or(Fault::OutOfBounds)
        };
        Ok(match (builtin, pointers.as_slice(), numbers.as_slice()) {
            (Builtin::Memcpy | Builtin::Memmove, [to, from], [count]) => {
                self.copy(to, from, length(*count)?, builtin == Builtin::Memmove)?;
                Value::Pointer(*to)
            }
            (Builtin::Memset, [to], [byte, count]) => {
                let count = length(*count)?;
                require(covers_whole_elements(to, count), Fault::EffectiveType)?;
                self.access(to, count, true)?;
                self.memory.at_mut(to.address, count).fill(Byte::plain(*byte as u8));
                Value::Pointer(*to)
            }
            (Builtin::Memcmp(op), [a, b], [count]) => {
                let (a, b) = (self.read_bytes(a, length(*count)?)?, self.read_bytes(b, length(*count)?)?);
                int(arithmetic::compare(op, Some(a.cmp(&b))))
            }
            (Builtin::Strcmp(op), [a, b], []) => {
                int(arithmetic::compare(op, Some(self.read_string(a)?.cmp(&self.read_string(b)?))))
            }
            (Builtin::Strlen, [string], []) => int(self.read_string(string)?.len() as i128 - 1),
            (Builtin::Strcpy, [to, from], []) => {
                let count = self.read_string(from)?.len();
                self.copy(to, from, count, false)?;
                self.convert(Value::Pointer(*to), &Type::VOID.pointer(), &expr.ty)?
            }
            (Builtin::Strchr, [string], [wanted]) => {
                let found = self.read_string(string)?.iter().position(|byte| *byte == *wanted as u8);
                let pointer = found.map_or(Ok(Pointer::default()), |at| string.moved(at as i128, 1))?;
                self.convert(Value::Pointer(pointer), &Type::VOID.pointer(), &expr.ty)?
            }
            (Builtin::IsAligned(bytes), [pointer], []) => {
                pointer.holds(0)?;
                self.memory.check_alive(pointer)?;
                let object = &self.memory.objects[usize::from(pointer.object)];
                let offset = pointer.address - object.whole.low;
                let layout_is_known = object.binds.is_some_and(|(var, _)| {
                    self.unit
                        .layouts()
                        .assumptions(&self.unit.var(var).ty)
                        .is_some_and(|assumed| assumed.is_empty())
                });
                require(object.align >= bytes && layout_is_known, Fault::ImplementationDefined)?;
                int(offset.is_multiple_of(bytes.into()))
            }
            (Builtin::Overflow(op), [sum], [a, b]) => {
                let ty = expr.args[2].ty.pointee().ok_or(Fault::Constraint)?;
                let (exact, huge) = match op {
                    BinaryOp::Add => (a + b, false),
                    BinaryOp::Sub => (a - b, false),
                    _ => a.overflowing_mul(*b),
                };
                let wrapped = ty.as_int().ok_or(Fault::Constraint)?.wrap(exact);
                require(sum.origin.is_none(), Fault::EffectiveType)?;
                self.store((*sum).into(), ty, int(wrapped))?;
                int(huge || wrapped != exact)
            }
            (Builtin::RoundTrip, [pointer], []) => {
                // Through an integer, no compiler could tell what a pointer is based on.
                require(pointer.based_on == 0, Fault::Restrict)?;
                pointer.holds(1).and(self.memory.check_alive(pointer))?;
                Value::Pointer(*pointer)
            }
            (Builtin::Expect, [], [value, _]) => int(expr.ty.as_int().ok_or(Fault::Constraint)?.wrap(*value)),
            (_, [], [value]) => {
                let operand = if builtin == Builtin::ByteSwap {
                    expr.ty.as_int()
                } else {
                    self.unit.promoted(&expr.args[0]).into_int()
                };
                int(bit_function(builtin, operand.ok_or(Fault::Constraint)?, *value)?)
            }
            _ => return Err(Fault::Constraint.into()),
        })
    }

    fn copy(&mut self, to: &Pointer, from: &Pointer, count: usize, may_overlap: bool) -> Eval<()> {
        let alike = to.origin == from.origin
            && covers_whole_elements(to, count)
            && covers_whole_elements(from, count);
        require(alike || (is_transparent(to) && is_transparent(from)), Fault::EffectiveType)?;
        self.access(from, count, false)?;
        self.access(to, count, true)?;
        require(may_overlap || to.address.abs_diff(from.address) as usize >= count, Fault::OverlappingCopy)?;
        let source = from.address as usize;
        self.memory.bytes.copy_within(source..source + count, to.address as usize);
        Ok(())
    }

    fn read_bytes(&mut self, from: &Pointer, count: usize) -> Eval<Vec<u8>> {
        require(is_transparent(from), Fault::EffectiveType)?;
        self.access(from, count, false)?;
        let bytes = self.memory.at(from.address, count).chunks(1);
        Ok(bytes.map(|byte| memory::read_plain(byte).map(|byte| byte as u8)).collect::<Result<_, _>>()?)
    }

    /// With its terminator.
    fn read_string(&mut self, from: &Pointer) -> Eval<Vec<u8>> {
        self.access(from, 0, false)?;
        let rest = self.memory.at(from.address, (from.high - from.address) as usize);
        let end = rest.iter().position(|byte| *byte == Byte::plain(0)).ok_or(Fault::OutOfBounds)?;
        self.read_bytes(from, end + 1)
    }
}

fn is_transparent(pointer: &Pointer) -> bool {
    pointer.origin.is_none_or(|origin| origin.transparent)
}

fn covers_whole_elements(pointer: &Pointer, count: usize) -> bool {
    let whole = |size: u16| {
        size > 0
            && count.is_multiple_of(size.into())
            && (pointer.address - pointer.low).is_multiple_of(size.into())
    };
    pointer.origin.is_none_or(|origin| origin.transparent || whole(origin.size))
}

fn bit_function(builtin: Builtin, ty: Int, value: i128) -> Result<i128, Fault> {
    let (bits, width) = (ty.with_sign(false).wrap(value) as u128, u32::from(ty.bits));
    require(bits != 0 || !matches!(builtin, Builtin::Clz | Builtin::Ctz), Fault::BuiltinDomain)?;
    Ok(match builtin {
        Builtin::Popcount => bits.count_ones().into(),
        Builtin::Parity => (bits.count_ones() % 2).into(),
        Builtin::Clz => (bits.leading_zeros() + width - 128).into(),
        Builtin::Ctz => bits.trailing_zeros().into(),
        Builtin::Ffs => {
            if bits == 0 {
                0
            } else {
                (bits.trailing_zeros() + 1).into()
            }
        }
        Builtin::ByteSwap => (bits.swap_bytes() >> (128 - width)) as i128,
        _ => {
            let (signed, value) = (ty.with_sign(true), ty.with_sign(true).wrap(value));
            require(value != signed.min(), Fault::SignedOverflow).map(|()| value.abs())?
        }
    })
}
