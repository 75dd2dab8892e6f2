//! C's arithmetic on numbers: conversions and operators, exact or refused.

use std::cmp::Ordering;

use super::fault::{Fault, require};
use super::tree::{BinaryOp, UnaryOp};
use super::types::{Float, Int, Kind, Rank};

/// Every floating value is exact in `f64`, whatever its type, so one format serves them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i128),
    Float(f64),
    Complex(f64, f64),
}

impl Number {
    pub fn is_true(self) -> bool {
        match self {
            Self::Int(value) => value != 0,
            Self::Float(value) => value != 0.0,
            Self::Complex(real, imaginary) => real != 0.0 || imaginary != 0.0,
        }
    }

    pub fn as_int(self) -> Option<i128> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub fn is_finite(self) -> bool {
        !matches!(self, Self::Float(value) if !value.is_finite())
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

fn significant_bits(magnitude: u128) -> u32 {
    128u32.saturating_sub(magnitude.leading_zeros() + magnitude.trailing_zeros())
}

fn mantissa_bits(value: f64) -> u32 {
    significant_bits(u128::from(value.to_bits() & ((1 << 52) - 1) | 1 << 52))
}

/// The value, if the type holds it exactly. Magnitudes stay far from overflow and subnormals.
pub fn exact(value: f64, float: Float) -> Result<f64, Fault> {
    let (precision, range) = match float {
        Float::Half => (11, 1e-3..6e4),
        Float::Single => (24, 1e-30..1e30),
        Float::Double | Float::Long => (53, 1e-30..1e40),
    };
    let fits = value == 0.0
        || !value.is_finite()
        || (mantissa_bits(value) <= precision && range.contains(&value.abs()));
    require(fits, Fault::Inexact).map(|()| value)
}

pub fn convert(value: Number, from: &Kind, to: &Kind) -> Result<Number, Fault> {
    let real = |float| match value {
        Number::Int(value) => {
            let unsigned = matches!(from, Kind::Int(Int { signed: false, .. }));
            let magnitude = if unsigned { value as u128 } else { value.unsigned_abs() };
            require(significant_bits(magnitude) <= 53, Fault::Inexact)?;
            exact(if unsigned { magnitude as f64 } else { value as f64 }, float)
        }
        Number::Float(value) | Number::Complex(value, _) => exact(value, float),
    };
    match (value, to) {
        (_, Kind::Int(Int { rank: Rank::Bool, .. })) => Ok(value.is_true().into()),
        (Number::Int(value), Kind::Int(int)) => Ok(Number::Int(int.wrap(value))),
        (Number::Float(value) | Number::Complex(value, _), Kind::Int(int)) => {
            let whole = value as i128;
            let fits = value.abs() < 1e38 && int.holds(whole) && (int.signed || whole >= 0);
            require(fits, Fault::FloatOutOfRange).map(|()| Number::Int(whole))
        }
        (_, Kind::Float(float)) => real(*float).map(Number::Float),
        (_, Kind::Complex(float)) => {
            require(value.is_finite(), Fault::ImplementationDefined)?;
            let imaginary = if let Number::Complex(_, imaginary) = value { imaginary } else { 0.0 };
            Ok(Number::Complex(real(*float)?, exact(imaginary, *float)?))
        }
        _ => Err(Fault::Constraint),
    }
}

/// The operand has been promoted to `ty`.
pub fn unary(op: UnaryOp, ty: &Kind, value: Number) -> Result<Number, Fault> {
    Ok(match (op, value, ty) {
        (UnaryOp::Not, ..) => (!value.is_true()).into(),
        (UnaryOp::Plus, ..) => value,
        (UnaryOp::Negate, Number::Int(value), Kind::Int(int)) => {
            Number::Int(integer(BinaryOp::Sub, *int, 0, value)?)
        }
        (UnaryOp::Negate, Number::Float(value), _) => Number::Float(-value),
        (UnaryOp::Negate, Number::Complex(real, imaginary), _) => Number::Complex(-real, -imaginary),
        (UnaryOp::Complement, Number::Int(value), Kind::Int(int)) => Number::Int(int.wrap(!value)),
        (UnaryOp::Real, Number::Complex(part, _), _) | (UnaryOp::Imaginary, Number::Complex(_, part), _) => {
            Number::Float(part)
        }
        _ => return Err(Fault::Constraint),
    })
}

/// Both operands have been converted to `ty`, except for the count of a shift.
pub fn binary(op: BinaryOp, ty: &Kind, left: Number, right: Number) -> Result<Number, Fault> {
    match (left, right, ty) {
        (Number::Int(a), Number::Int(b), Kind::Int(int)) => integer(op, *int, a, b).map(Number::Int),
        (Number::Float(a), Number::Float(b), _) if op.compares() => Ok(compare(op, a.partial_cmp(&b)).into()),
        (Number::Float(a), Number::Float(b), Kind::Float(float)) => {
            floating(op, *float, a, b).map(Number::Float)
        }
        (Number::Complex(a, b), Number::Complex(c, d), Kind::Complex(float)) => {
            let part = |op, x, y| floating(op, *float, x, y);
            let product = |x, y| part(BinaryOp::Mul, x, y);
            match op {
                BinaryOp::Eq | BinaryOp::Ne => Ok(((left == right) == (op == BinaryOp::Eq)).into()),
                BinaryOp::Add | BinaryOp::Sub => Ok(Number::Complex(part(op, a, c)?, part(op, b, d)?)),
                BinaryOp::Mul => Ok(Number::Complex(
                    part(BinaryOp::Sub, product(a, c)?, product(b, d)?)?,
                    part(BinaryOp::Add, product(a, d)?, product(b, c)?)?,
                )),
                // Libraries divide in several ways, which agree only for a real power of two.
                BinaryOp::Div if d == 0.0 && c != 0.0 && mantissa_bits(c) == 1 => {
                    Ok(Number::Complex(part(op, a, c)?, part(op, b, c)?))
                }
                _ => Err(Fault::Inexact),
            }
        }
        _ => Err(Fault::Constraint),
    }
}

pub fn compare(op: BinaryOp, order: Option<Ordering>) -> bool {
    order.map_or(op == BinaryOp::Ne, |order| match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Gt => order.is_gt(),
        BinaryOp::Le => order.is_le(),
        _ => order.is_ge(),
    })
}

#[inline]
pub fn integer(op: BinaryOp, int: Int, a: i128, b: i128) -> Result<i128, Fault> {
    let (result, overflowed) = match op {
        BinaryOp::Add => a.overflowing_add(b),
        BinaryOp::Sub => a.overflowing_sub(b),
        BinaryOp::Mul if int.bits <= 64 => (a.wrapping_mul(b), false),
        BinaryOp::Mul => a.overflowing_mul(b),
        BinaryOp::And => return Ok(a & b),
        BinaryOp::Or => return Ok(a | b),
        BinaryOp::Xor => return Ok(a ^ b),
        BinaryOp::Div | BinaryOp::Rem => {
            require(b != 0, Fault::DivisionByZero)?;
            require(!(int.signed && a == int.min() && b == -1), Fault::SignedOverflow)?;
            let quotient = if int.signed { a / b } else { (a as u128 / b as u128) as i128 };
            return Ok(if op == BinaryOp::Div { quotient } else { a.wrapping_sub(quotient.wrapping_mul(b)) });
        }
        BinaryOp::Shl | BinaryOp::Shr => {
            require((0..int.bits.into()).contains(&b), Fault::ShiftCount)?;
            match op {
                BinaryOp::Shl => (a << b, a < 0 || a << b >> b != a),
                _ if int.signed => return Ok(a >> b),
                _ => return Ok((a as u128 >> b) as i128),
            }
        }
        _ => {
            let order = if int.signed { a.cmp(&b) } else { (a as u128).cmp(&(b as u128)) };
            return Ok(compare(op, Some(order)).into());
        }
    };
    let wrapped = int.wrap(result);
    require(!int.signed || (!overflowed && wrapped == result), Fault::SignedOverflow).map(|()| wrapped)
}

fn floating(op: BinaryOp, float: Float, a: f64, b: f64) -> Result<f64, Fault> {
    let multiplies_exactly = |x: f64, y: f64| x.mul_add(y, -(x * y)) == 0.0;
    let (result, is_exact) = match op {
        BinaryOp::Add | BinaryOp::Sub => {
            let b = if op == BinaryOp::Sub { -b } else { b };
            (a + b, (a + b) - a == b && (a + b) - b == a)
        }
        BinaryOp::Mul => (a * b, multiplies_exactly(a, b)),
        BinaryOp::Div => (a / b, b == 0.0 || (multiplies_exactly(a / b, b) && a / b * b == a)),
        _ => return Err(Fault::Constraint),
    };
    require(is_exact || !a.is_finite() || !b.is_finite(), Fault::Inexact)?;
    exact(result, float)
}
