//! The implementation-defined facts about a C target that the evaluator depends on.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Sizes and alignments are in bytes; an alignment is that of a struct member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub char_is_signed: bool,
    pub big_endian: bool,
    pub int_size: u8,
    pub long_size: u8,
    pub pointer_size: u8,
    /// The strictest alignment of the integer types up to `long long`, pointers, `float` and `double`.
    pub scalar_align: u8,
    /// 0 where there is no such type.
    pub long_double_size: u8,
    pub long_double_align: u8,
}

impl Target {
    /// x86-64 System V.
    pub const LP64: Self = Self {
        char_is_signed: true,
        big_endian: false,
        int_size: 4,
        long_size: 8,
        pointer_size: 8,
        scalar_align: 8,
        long_double_size: 16,
        long_double_align: 16,
    };

    /// Whether the C model can stand for this target.
    pub fn is_modelled(&self) -> bool {
        matches!((self.int_size, self.long_size), (2 | 4, 4) | (4, 8))
            && matches!(self.pointer_size, 2 | 4 | 8)
            && matches!(self.scalar_align, 1 | 2 | 4 | 8)
            && matches!(self.long_double_size, 0 | 4 | 8 | 12 | 16)
            && matches!(self.long_double_align, 0 | 1 | 2 | 4 | 8 | 16)
            && (self.long_double_size == 0) == (self.long_double_align == 0)
    }

    fn facts(&self) -> [String; 7] {
        [
            format!("{}-bit int", self.int_size * 8),
            format!("{}-bit long", self.long_size * 8),
            format!("{}-bit pointers", self.pointer_size * 8),
            format!("{} char", if self.char_is_signed { "signed" } else { "unsigned" }),
            format!("{}-endian", if self.big_endian { "big" } else { "little" }),
            format!("scalars aligned to {}", self.scalar_align),
            match self.long_double_size {
                0 => "no long double".to_owned(),
                size => format!("{size}-byte long double aligned to {}", self.long_double_align),
            },
        ]
    }

    /// Each fact on which the two differ, as (ours, theirs).
    pub fn differences(&self, other: &Self) -> Vec<(String, String)> {
        self.facts().into_iter().zip(other.facts()).filter(|(ours, theirs)| ours != theirs).collect()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.facts().join(", "))
    }
}
