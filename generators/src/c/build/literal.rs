//! Constants: boundary values, values related to earlier ones, strings, and their spellings.

use std::sync::Arc;

use super::Builder;
use crate::Feature as F;
use crate::c::arithmetic::{self, Number};
use crate::c::tree::{Encoding, Expr, Op, Spelling, Text};
use crate::c::types::{Float, Int, Kind, Rank, Type};

impl Builder<'_> {
    pub fn int_value(&mut self, int: Int) -> i128 {
        if let Rank::Enum(id) = int.rank {
            return (*self.draw.pick(&self.unit.enums[usize::from(id)])).into();
        }
        if int.rank == Rank::Bool {
            return self.draw.below(2) as i128;
        }
        if self.is_modest && self.draw.percent(85) {
            return int.wrap(*self.draw.pick(&[0, 0, 0, 1, 1, 1, -1, -1, 2, 3, 4, -2, 7]));
        }
        let bits = if self.has(F::BIG_CONSTANT) { int.bits } else { int.bits.min(31) };
        let (power, near) = (1i128 << self.draw.below(bits.into()), self.draw.below(3) as i128 - 1);
        let value = match self.draw.below(20) {
            0..=5 => self.draw.below(10) as i128,
            6 => -(self.draw.between(1, 9) as i128),
            7 | 8 => self.draw.below(256) as i128,
            9 | 10 => power.wrapping_add(near),
            11 => power.wrapping_neg().wrapping_add(near),
            12 | 13 => {
                let edge = Int {
                    bits: (8 << self.draw.below(5)).min(bits).max(2),
                    signed: self.draw.percent(50),
                    rank: Rank::Int,
                };
                (if self.draw.percent(60) { edge.max() } else { edge.min() }).wrapping_add(near)
            }
            14..=16 if !self.constants.is_empty() => {
                let earlier = *self.draw.pick(&self.constants);
                *self.draw.pick(&[
                    earlier,
                    earlier.wrapping_add(near),
                    earlier.wrapping_neg(),
                    !earlier,
                    earlier << 1,
                    earlier >> 1,
                ])
            }
            _ => {
                (i128::from(self.draw.bits()) << 64 | i128::from(self.draw.bits()))
                    >> (127 - self.draw.below(bits.into()))
            }
        };
        if self.constants.len() == 4 {
            self.constants.remove(0);
        }
        self.constants.push(value);
        int.wrap(value)
    }

    /// Few significant bits, so that sums and products of them stay exact.
    pub fn float_value(&mut self, float: Float) -> f64 {
        let magnitude = match self.draw.below(12) {
            0 => 0.0,
            1..=4 => self.draw.between(1, 8) as f64,
            5 => {
                f64::from(*self.draw.pick(&[7, 8, 15, 16, 24, 31, 32, 53, 63, 64])).exp2()
                    * self.draw.pick(&[1.0, 1.0, 1.5, 0.75])
            }
            6 => self.draw.below(70_000) as f64,
            _ => self.draw.between(1, 40) as f64 / f64::from(1 << self.draw.between(1, 3)),
        };
        let value = if self.draw.percent(30) && (magnitude != 0.0 || self.has(F::NON_FINITE)) {
            -magnitude
        } else {
            magnitude
        };
        arithmetic::exact(value, float).unwrap_or(1.5)
    }

    /// A constant of exactly this arithmetic type.
    pub fn literal(&mut self, ty: &Type) -> Expr {
        let number = match ty.kind {
            Kind::Float(float) => Number::Float(self.float_value(float)),
            Kind::Complex(float) => Number::Complex(
                self.float_value(float),
                if self.has(F::COMPLEX_PART) { self.float_value(float) } else { 0.0 },
            ),
            _ => Number::Int(self.int_value(ty.as_int().unwrap_or(self.unit.int()))),
        };
        let literal = Expr::number(ty, number).unwrap_or(self.int(1));
        self.respelled(literal)
    }

    /// A constant for an object of this type, written as people would: a small one is an `int`.
    pub fn literal_for(&mut self, ty: &Type) -> Expr {
        let literal = self.literal(ty);
        match (&literal.op, ty.as_int()) {
            (Op::Int(value), Some(Int { rank: Rank::Enum(id), .. })) if self.has(F::ENUMERATOR) => {
                let position =
                    self.unit.enums[usize::from(id)].iter().position(|known| i128::from(*known) == *value);
                self.node(Op::Enumerator(id, position.unwrap_or(0) as u8), [])
            }
            (Op::Int(value), _) if self.unit.int().holds(*value) => {
                self.int(*value).spelled(literal.spelling)
            }
            _ => literal,
        }
    }

    pub fn respelled(&mut self, literal: Expr) -> Expr {
        let rows: &[(usize, &[F], Spelling)] = match literal.op {
            _ if !literal.is_literal() || self.draw.percent(65) => return literal,
            Op::Int(value) if value.unsigned_abs() > 300 => &[
                (30, &[F::HEX_LITERAL], Spelling::Hex),
                (1, &[F::HEX_LITERAL], Spelling::Octal),
                (1, &[F::DIGIT_SEPARATOR], Spelling::Separated),
                (2, &[], Spelling::Plain),
            ],
            Op::Int(_) => &[
                (40, &[], Spelling::Plain),
                (4, &[F::HEX_LITERAL], Spelling::Hex),
                (1, &[F::HEX_LITERAL], Spelling::Octal),
                (1, &[F::BINARY_LITERAL], Spelling::Binary),
                (2, &[F::CHARACTER_LITERAL], Spelling::Character),
            ],
            _ => &[
                (4, &[], Spelling::Plain),
                (1, &[F::HEX_FLOAT], Spelling::Hex),
                (1, &[F::EXPONENT], Spelling::Exponent),
            ],
        };
        let spelling = self.choose(rows).unwrap_or_default();
        literal.spelled(spelling)
    }

    /// The same expression, now and then behind a macro.
    pub fn maybe_in_macro(&mut self, expr: Expr, percent: usize) -> Expr {
        if expr.spelling != Spelling::Plain || !self.maybe(F::MACRO, percent) {
            return expr;
        }
        let pasted = if expr.args.is_empty() { 4 } else { 0 };
        let spelling = self.choose(&[
            (4, &[], Spelling::Macro),
            (2, &[F::VARIADIC_MACRO], Spelling::VariadicMacro),
            (pasted, &[F::TOKEN_PASTE], Spelling::Pasted),
        ]);
        expr.spelled(spelling.unwrap_or_default())
    }

    /// The encoding of the strings that can initialize an array of this type.
    pub fn encoding_for(&mut self, element: &Type) -> Option<Encoding> {
        if element.is_character() {
            return Some(if self.maybe(F::UNICODE_STRING, 8) { Encoding::Utf8 } else { Encoding::Plain });
        }
        let fits = |encoding: &Encoding| {
            self.unit
                .text_type(&Text { encoding: *encoding, units: Vec::new() })
                .pointee()
                .is_some_and(|unit| unit.matches(element))
        };
        let encoding = [Encoding::Utf16, Encoding::Utf32, Encoding::Wide].into_iter().find(fits)?;
        self.has(if encoding == Encoding::Wide { F::WIDE_STRING } else { F::UNICODE_STRING })
            .then_some(encoding)
    }

    pub fn string(&mut self, encoding: Encoding, length: usize) -> Expr {
        let escapes = self.maybe(F::ESCAPE, 40);
        let unit = |builder: &mut Self| match (
            escapes && builder.draw.percent(40),
            encoding,
            builder.draw.percent(50),
        ) {
            (false, ..) => (*builder.draw.pick(b"abcdefxyz +-")).into(),
            (_, Encoding::Plain, true) => builder.draw.between(128, 255) as u32,
            (_, Encoding::Utf16, true) => builder.draw.between(0x100, 0xd7ff) as u32,
            (_, Encoding::Utf32 | Encoding::Wide, true) => {
                *builder.draw.pick(&[0xe9, 0x3b1, 0x4e2d, 0x1f600])
            }
            _ => (*builder.draw.pick(b"\0\x07\x08\t\n\x0b\x0c\r\x1b\"'?\\07")).into(),
        };
        let text = Text { encoding, units: (0..length).map(|_| unit(self)).collect() };
        let rows: &[(usize, &[F], Spelling)] = &[
            (12, &[], Spelling::Plain),
            (1, &[F::ESCAPE], Spelling::Hex),
            (1, &[F::ESCAPE], Spelling::Octal),
            (2, &[F::CONCATENATION], Spelling::Concatenated),
            (2, &[F::MACRO, F::STRINGIZE], Spelling::Stringized),
        ];
        let spelling = self.choose(rows).filter(|_| length > 0).unwrap_or_default();
        self.node(Op::String(Arc::new(text)), []).spelled(spelling)
    }
}
