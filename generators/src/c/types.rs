//! C's types, with the widths that the target gives them.

use std::sync::Arc;

use super::tree::VarId;
use crate::Target;

/// In order of conversion rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rank {
    Bool,
    PlainChar,
    Char,
    Short,
    /// An index into the unit's enums. It promotes to `int` or `unsigned`.
    Enum(u8),
    Int,
    Long,
    LongLong,
    Int128,
    BitInt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    pub rank: Rank,
    pub signed: bool,
    pub bits: u8,
}

impl Int {
    pub fn new(target: &Target, rank: Rank, signed: bool) -> Self {
        let (signed, bits) = match rank {
            Rank::Bool => (false, 1),
            Rank::PlainChar => (target.char_is_signed, 8),
            Rank::Char => (signed, 8),
            Rank::Short => (signed, 16),
            Rank::Enum(_) | Rank::Int => (signed, target.int_size * 8),
            Rank::Long => (signed, target.long_size * 8),
            Rank::LongLong | Rank::BitInt => (signed, 64),
            Rank::Int128 => (signed, 128),
        };
        Self { rank, signed, bits }
    }

    pub fn plain(target: &Target) -> Self {
        Self::new(target, Rank::Int, true)
    }

    pub fn size_t(target: &Target) -> Self {
        let ranks = [Rank::Int, Rank::Long].into_iter().map(|rank| Self::new(target, rank, false));
        ranks.into_iter().find(|int| int.bits >= target.pointer_size * 8).unwrap_or(Self::new(
            target,
            Rank::LongLong,
            false,
        ))
    }

    pub fn with_sign(self, signed: bool) -> Self {
        let rank = if self.rank == Rank::PlainChar { Rank::Char } else { self.rank };
        Self { rank, signed, ..self }
    }

    pub fn size(self) -> usize {
        usize::from(self.bits).div_ceil(8).next_power_of_two()
    }

    /// Values are held as `i128`; only `unsigned __int128` shows its upper half as negative.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - u32::from(self.bits);
        match self.rank {
            Rank::Bool => i128::from(value != 0),
            _ if self.signed => value << spare >> spare,
            _ => ((value as u128) << spare >> spare) as i128,
        }
    }

    pub fn holds(self, value: i128) -> bool {
        self.wrap(value) == value
    }

    pub fn min(self) -> i128 {
        if self.signed { -1 << (self.bits - 1) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.wrap(!self.min())
    }

    pub fn promoted(self, target: &Target) -> Self {
        if self.rank >= Rank::Int {
            return self;
        }
        let int = Self::plain(target);
        int.with_sign(self.signed || self.bits < int.bits)
    }

    /// The usual arithmetic conversions, for two promoted types.
    pub fn common(self, other: Self) -> Self {
        // `_BitInt` ranks by its width, just below a standard type of that width.
        let order = |int: Self| (int.bits, int.rank != Rank::BitInt, int.rank);
        let (high, low) = if order(self) >= order(other) { (self, other) } else { (other, self) };
        high.with_sign(high.signed && (low.signed || high.bits > low.bits))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Float {
    Half,
    Single,
    Double,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// The value of a variable that never changes.
    Variable(VarId),
    Flexible,
}

pub type RecordId = u16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Int(Int),
    Float(Float),
    Complex(Float),
    Pointer(Arc<Type>),
    Array(Arc<Type>, Length),
    Vector(Arc<Type>, u8),
    Record(RecordId),
    Function(Arc<Signature>),
}

impl Kind {
    pub fn into_int(self) -> Option<Int> {
        if let Self::Int(int) = self { Some(int) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(2);
    pub const RESTRICT: Self = Self(4);
    pub const ATOMIC: Self = Self(8);

    pub fn has(self, all: Self) -> bool {
        self.0 & all.0 == all.0
    }

    pub fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub fn without(self, fewer: Self) -> Self {
        Self(self.0 & !fewer.0)
    }
}

/// How the printer spells a type; it never changes the meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alias {
    #[default]
    None,
    Typedef,
    Typeof,
    /// `int long unsigned const`
    Verbose,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    /// An array has none: they sit on its elements.
    pub quals: Qualifiers,
    pub alias: Alias,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, quals: Qualifiers::NONE, alias: Alias::None }
    }
}

impl From<Int> for Type {
    fn from(int: Int) -> Self {
        Kind::Int(int).into()
    }
}

impl From<Float> for Type {
    fn from(float: Float) -> Self {
        Kind::Float(float).into()
    }
}

impl Type {
    pub const VOID: Self = Self { kind: Kind::Void, quals: Qualifiers::NONE, alias: Alias::None };

    pub fn pointer(self) -> Self {
        Kind::Pointer(Arc::new(self)).into()
    }

    pub fn array(self, length: usize) -> Self {
        self.array_of(Length::Fixed(length as u32))
    }

    pub fn array_of(self, length: Length) -> Self {
        Kind::Array(Arc::new(self), length).into()
    }

    pub fn qualified(mut self, quals: Qualifiers) -> Self {
        match &mut self.kind {
            _ if quals == Qualifiers::NONE => {}
            Kind::Array(element, _) => *element = Arc::new(Self::clone(element).qualified(quals)),
            _ => self.quals = self.quals.with(quals),
        }
        self
    }

    /// The type of a value read from an object of this type.
    pub fn unqualified(&self) -> Self {
        self.kind.clone().into()
    }

    /// Arrays and functions become pointers.
    pub fn decayed(&self) -> Self {
        match &self.kind {
            Kind::Array(element, _) => Kind::Pointer(element.clone()).into(),
            Kind::Function(_) => self.clone().pointer(),
            _ => self.unqualified(),
        }
    }

    /// The element type under every array dimension.
    pub fn innermost(&self) -> &Self {
        if let Kind::Array(element, _) = &self.kind { element.innermost() } else { self }
    }

    pub fn is(&self, quals: Qualifiers) -> bool {
        self.innermost().quals.has(quals)
    }

    pub fn as_int(&self) -> Option<Int> {
        if let Kind::Int(int) = self.kind { Some(int) } else { None }
    }

    pub fn as_record(&self) -> Option<RecordId> {
        if let Kind::Record(record) = self.kind { Some(record) } else { None }
    }

    /// What a pointer points to, or an array decays to a pointer to.
    pub fn pointee(&self) -> Option<&Self> {
        if let Kind::Pointer(to) | Kind::Array(to, _) = &self.kind { Some(to) } else { None }
    }

    /// The type one step inside a pointer, array or vector.
    pub fn inner(&self) -> Option<&Self> {
        if let Kind::Vector(lane, _) = &self.kind { Some(lane) } else { self.pointee() }
    }

    /// Of a function or a pointer to one.
    pub fn signature(&self) -> Option<&Signature> {
        if let Kind::Function(signature) = &self.pointee().unwrap_or(self).kind {
            Some(signature)
        } else {
            None
        }
    }

    /// The number of elements of a fixed array or a vector.
    pub fn length(&self) -> Option<usize> {
        match self.kind {
            Kind::Array(_, Length::Fixed(length)) => Some(length as usize),
            Kind::Vector(_, lanes) => Some(lanes.into()),
            _ => None,
        }
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, Kind::Void)
    }

    pub fn is_int(&self) -> bool {
        matches!(self.kind, Kind::Int(_))
    }

    /// Whether `printf` has a format for it.
    pub fn is_printable(&self) -> bool {
        self.as_int().is_some_and(|int| int.bits <= 64)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.kind, Kind::Int(_) | Kind::Float(_))
    }

    pub fn is_arithmetic(&self) -> bool {
        matches!(self.kind, Kind::Int(_) | Kind::Float(_) | Kind::Complex(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(..))
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.kind, Kind::Vector(..))
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self.kind, Kind::Array(..) | Kind::Record(_) | Kind::Vector(..))
    }

    /// Whether its value is a pointer, perhaps by decay.
    pub fn points(&self) -> bool {
        matches!(self.kind, Kind::Pointer(_) | Kind::Array(..) | Kind::Function(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.points()
    }

    pub fn is_character(&self) -> bool {
        matches!(self.kind, Kind::Int(Int { rank: Rank::Char | Rank::PlainChar, .. }))
    }

    pub fn is_variably_modified(&self) -> bool {
        matches!(self.kind, Kind::Array(_, Length::Variable(_)))
            || self.pointee().is_some_and(Self::is_variably_modified)
    }

    /// Compatible but for the outermost qualifiers. A variable length matches any.
    pub fn matches(&self, other: &Self) -> bool {
        let fully = |a: &Self, b: &Self| a.quals == b.quals && a.matches(b);
        match (&self.kind, &other.kind) {
            (Kind::Pointer(a), Kind::Pointer(b)) => fully(a, b),
            (Kind::Array(a, m), Kind::Array(b, n)) => {
                fully(a, b)
                    && (m == n || matches!(m, Length::Variable(_)) || matches!(n, Length::Variable(_)))
            }
            (Kind::Vector(a, m), Kind::Vector(b, n)) => m == n && a.matches(b),
            (Kind::Function(a), Kind::Function(b)) => {
                a.variadic == b.variadic
                    && a.result.matches(&b.result)
                    && a.params.len() == b.params.len()
                    && a.params.iter().zip(&b.params).all(|(a, b)| a.matches(b))
            }
            (a, b) => a == b,
        }
    }
}
