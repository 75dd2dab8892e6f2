//! Numbers, characters and strings in their many spellings.

use super::expression::Precedence;
use super::{Printer, put};
use crate::c::tree::{Encoding, Spelling, Text};
use crate::c::types::{Float, Int, Kind, Rank, Type};

/// For `printf`.
pub fn length_modifier(int: Int) -> &'static str {
    match int.rank {
        Rank::Long => "l",
        Rank::LongLong => "ll",
        _ => "",
    }
}

fn put_code_unit(unit: u32, quote: char, spelling: Spelling, out: &mut String) {
    let named =
        "\x07a\x08b\x0cf\nn\rr\tt\x0bv\\\\??".as_bytes().chunks(2).find(|pair| u32::from(pair[0]) == unit);
    match (char::from_u32(unit), named) {
        _ if spelling == Spelling::Hex => put!(out, "\\x{unit:x}"),
        _ if spelling == Spelling::Octal && unit < 0o400 => put!(out, "\\{unit:03o}"),
        (_, Some(pair)) => put!(out, "\\{}", char::from(pair[1])),
        (Some(same), _) if same == quote => put!(out, "\\{quote}"),
        (Some(printable @ ' '..='~'), _) => out.push(printable),
        _ if unit < 0o400 => put!(out, "\\{unit:03o}"),
        _ if unit <= 0xffff => put!(out, "\\u{unit:04x}"),
        _ => put!(out, "\\U{unit:08x}"),
    }
}

fn put_digits(magnitude: u128, spelling: Spelling, out: &mut String) {
    match spelling {
        Spelling::Hex => put!(out, "0x{magnitude:x}"),
        Spelling::Octal => put!(out, "0{magnitude:o}"),
        Spelling::Binary => put!(out, "0b{magnitude:b}"),
        Spelling::Separated if magnitude >= 1000 => put!(out, "{}'{:03}", magnitude / 1000, magnitude % 1000),
        _ => put!(out, "{}", magnitude as u64),
    }
}

/// Every digit, since a shorter spelling would be another `long double`.
fn put_magnitude(magnitude: f64, spelling: Spelling, out: &mut String) {
    let mut places = 0;
    while (magnitude * f64::from(places).exp2()).fract() != 0.0 {
        places += 1;
    }
    let decimal = format!("{magnitude:.0$}", places.max(1) as usize);
    match spelling {
        Spelling::Hex => put!(out, "0x{:x}p-{places}", (magnitude * f64::from(places).exp2()) as u128),
        Spelling::Exponent => put!(out, "{}e-{}", decimal.replace('.', ""), places.max(1)),
        _ => out.push_str(&decimal),
    }
}

impl Printer<'_> {
    /// An expression of exactly this type and value.
    pub fn integer(&mut self, ty: &Type, value: i128, spelling: Spelling, out: &mut String) -> Precedence {
        let Some(int) = ty.as_int().filter(|int| matches!(int.rank, Rank::Int | Rank::Long | Rank::LongLong))
        else {
            put!(out, "({})", self.declare(&ty.unqualified(), ""));
            self.bare_integer(ty, value, spelling, out);
            return Precedence::Unary;
        };
        let is_character =
            (0..128).contains(&value) || (self.unit.target.char_is_signed && (-128..0).contains(&value));
        if spelling == Spelling::Character && int == self.unit.int() && is_character {
            out.push('\'');
            put_code_unit((value as u8).into(), '\'', Spelling::Plain, out);
            out.push('\'');
            return Precedence::Postfix;
        }
        if int.signed && value == int.min() {
            out.push('(');
            self.integer(ty, value + 1, spelling, out);
            out.push_str(" - 1)");
            return Precedence::Postfix;
        }
        out.push_str(if value < 0 { "-" } else { "" });
        put_digits(value.unsigned_abs(), spelling, out);
        if self
            .natural_type(value.abs(), matches!(spelling, Spelling::Hex | Spelling::Octal | Spelling::Binary))
            != Some(int)
        {
            out.push_str(if int.signed { "" } else { "U" });
            out.push_str(&"LL"[..length_modifier(int).len()]);
        }
        if value < 0 { Precedence::Unary } else { Precedence::Postfix }
    }

    /// The type of a literal without a suffix, where every standard agrees on it.
    fn natural_type(&self, magnitude: i128, may_be_unsigned: bool) -> Option<Int> {
        let types = [(Rank::Int, true), (Rank::Int, false), (Rank::Long, true), (Rank::Long, false)];
        let types = types.into_iter().filter(|(_, signed)| *signed || may_be_unsigned);
        types.map(|(rank, signed)| self.unit.int_of(rank, signed)).find(|int| int.holds(magnitude))
    }

    /// The value in some type that converts to `ty`.
    fn bare_integer(&mut self, ty: &Type, value: i128, spelling: Spelling, out: &mut String) {
        let types = [(Rank::Int, true), (Rank::Long, true), (Rank::LongLong, true), (Rank::LongLong, false)];
        if let Some(int) = types
            .into_iter()
            .map(|(rank, signed)| self.unit.int_of(rank, signed))
            .find(|int| int.holds(value))
        {
            self.integer(&int.into(), value, spelling, out);
            return;
        }
        let unsigned = super::declarator::int_name(ty.as_int().unwrap_or(self.unit.int()).with_sign(false));
        put!(out, "(({unsigned}){:#x}ULL << 64 | {:#x}ULL)", (value >> 64) as u64, value as u64);
    }

    /// A finite number; with a complex type, an imaginary one.
    pub fn floating(&mut self, ty: &Type, value: f64, spelling: Spelling, out: &mut String) -> Precedence {
        let (Kind::Float(float) | Kind::Complex(float)) = ty.kind else { return Precedence::Postfix };
        out.push_str(if float == Float::Half { "(_Float16)" } else { "" });
        out.push_str(if value.is_sign_negative() { "-" } else { "" });
        put_magnitude(value.abs(), spelling, out);
        out.push_str(["f", "f", "", "L"][float as usize]);
        out.push_str(if ty.is_real() { "" } else { "i" });
        if value.is_sign_negative() || float == Float::Half { Precedence::Unary } else { Precedence::Postfix }
    }

    pub(super) fn string(&mut self, text: &Text, spelling: Spelling, out: &mut String) {
        let plain: Option<String> = text.units.iter().map(|unit| char::from_u32(*unit)).collect();
        let is_tokens = |plain: &String| {
            plain.split(' ').all(|word| {
                !word.is_empty()
                    && word.bytes().all(|byte| byte.is_ascii_lowercase() || b"+-<".contains(&byte))
            })
        };
        if let Some(tokens) = plain.filter(|plain| {
            spelling == Spelling::Stringized && text.encoding == Encoding::Plain && is_tokens(plain)
        }) {
            self.need("#define STR(x) #x");
            put!(out, "STR( {} )", tokens.replace(' ', "  "));
            return;
        }
        let split = if spelling == Spelling::Concatenated { text.units.len() / 2 } else { usize::MAX };
        let prefix = ["", "u8", "u", "U", "L"][text.encoding as usize];
        put!(out, "{prefix}\"");
        for (at, unit) in text.units.iter().enumerate() {
            if at == split {
                put!(out, "\" {prefix}\"");
            }
            put_code_unit(*unit, '"', spelling, out);
        }
        out.push('"');
    }
}
