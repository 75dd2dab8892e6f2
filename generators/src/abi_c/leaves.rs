//! The scalars inside a value: how to reach each, what it holds, and how to print it.

use std::cmp::Reverse;

use crate::abi::Pattern;
use crate::c::record::{Field, Layouts};
use crate::c::types::{Float, Int, Kind, Rank, RecordId, Type};

pub struct Leaf {
    /// `__real__ `, `__imag__ ` or nothing.
    part: &'static str,
    /// Such as `.b[2]`.
    path: String,
    pub literal: String,
    pub shown: Shown,
}

/// How a wrong value is printed.
#[derive(Clone, Copy)]
pub enum Shown {
    Int(Int),
    Float,
    Pointer,
}

impl Leaf {
    pub fn of(&self, whole: &str) -> String {
        format!("{}{whole}{}", self.part, self.path)
    }

    pub fn label(&self, whole: &str) -> String {
        let part = self.part.trim_matches(['_', ' ']);
        format!("{whole}{}{}{part}", self.path, if part.is_empty() { "" } else { "." })
    }

    pub fn is_whole(&self) -> bool {
        self.part.is_empty() && self.path.is_empty()
    }
}

/// Gives the leaves of one value their numbers.
pub struct Filler<'a> {
    pub layouts: Layouts<'a>,
    pub field_name: &'a dyn Fn(RecordId, usize) -> Option<String>,
    pub pattern: &'a mut Pattern,
    pub top_bit: bool,
}

impl Filler<'_> {
    /// Padding and unnamed bit-fields have no leaves, and a union has those of one member.
    pub fn leaves(&mut self, ty: &Type, path: &str) -> Vec<Leaf> {
        let Some(id) = ty.as_record() else { return self.unstructured(ty, None, path) };
        let (layouts, field_name) = (self.layouts, self.field_name);
        let named = layouts.record(id).fields.iter().enumerate();
        let mut fields: Vec<_> = named.filter_map(|(at, field)| Some((field_name(id, at)?, field))).collect();
        if layouts.record(id).is_union {
            fields.sort_by_key(|(_, field)| {
                Reverse(field.bits.map_or(8 * layouts.size(&field.ty), usize::from))
            });
            fields.truncate(1);
        }
        let of_field = |(name, field): (String, &Field)| match field.bits {
            Some(bits) => self.unstructured(&field.ty, Some(bits), &format!("{path}.{name}")),
            None => self.leaves(&field.ty, &format!("{path}.{name}")),
        };
        fields.into_iter().flat_map(of_field).collect()
    }

    fn unstructured(&mut self, ty: &Type, bits: Option<u8>, path: &str) -> Vec<Leaf> {
        let leaf = |part, literal, shown| Leaf { part, path: path.to_owned(), literal, shown };
        match &ty.kind {
            Kind::Int(int) => {
                vec![leaf("", self.int(*int, bits.unwrap_or(int.bits).into()), Shown::Int(*int))]
            }
            Kind::Float(float) => vec![leaf("", self.float(*float), Shown::Float)],
            Kind::Complex(float) => {
                ["__real__ ", "__imag__ "].map(|part| leaf(part, self.float(*float), Shown::Float)).into()
            }
            Kind::Array(element, _) | Kind::Vector(element, _) => (0..ty.length().unwrap_or(0))
                .flat_map(|at| self.leaves(element, &format!("{path}[{at}]")))
                .collect(),
            _ => {
                let address = Int::size_t(self.layouts.target);
                vec![leaf("", format!("(void *){}", self.int(address, address.bits.into())), Shown::Pointer)]
            }
        }
    }

    /// A literal of exactly the promoted type, as a variadic call needs.
    fn int(&mut self, int: Int, width: u32) -> String {
        match int.rank {
            Rank::Bool => u8::from(self.pattern.truth()).to_string(),
            // Every enum holds what lies between its enumerators.
            Rank::Enum(_) => self.pattern.signed(15, self.top_bit).to_string(),
            Rank::Int128 | Rank::BitInt => {
                let sign = if int.signed { "" } else { "unsigned " };
                let name = if int.rank == Rank::Int128 {
                    "__int128".to_owned()
                } else {
                    format!("_BitInt({width})")
                };
                if width <= 64 {
                    return format!("({sign}{name}){}", self.int(Int { rank: Rank::LongLong, ..int }, width));
                }
                let high = self.int(Int { rank: Rank::LongLong, ..int }, width - 64);
                let low = self.int(Int::new(self.layouts.target, Rank::LongLong, false), 64);
                format!("({sign}{name})((unsigned __int128){high} << 64 | {low})")
            }
            rank => {
                let suffix = match rank {
                    Rank::Long => "L",
                    Rank::LongLong => "LL",
                    _ => "",
                };
                if int.signed {
                    return format!("{}{suffix}", self.pattern.signed(width, self.top_bit));
                }
                let unsigned = if rank >= Rank::Int { "U" } else { "" };
                format!("{:#x}{unsigned}{suffix}", self.pattern.bits(width, self.top_bit))
            }
        }
    }

    /// A `long double` gets no more bits than a `double`, which some compilers compute it in.
    fn float(&mut self, float: Float) -> String {
        let double = if self.layouts.target.long_double_size == 4 || self.layouts.target.int_size == 2 {
            24
        } else {
            53
        };
        let (prefix, precision, suffix) = match float {
            Float::Half => ("(_Float16)", 11, ""),
            Float::Single => ("", 24, "f"),
            Float::Double => ("", double, ""),
            Float::Long => ("", double, "L"),
        };
        format!("{prefix}{}{suffix}", self.pattern.float(precision, self.top_bit))
    }
}
