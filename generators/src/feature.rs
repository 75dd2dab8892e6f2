//! The one vocabulary of features, shared by probing, swarm generation, signatures and muting.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Language;

/// The first dialect that has a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    C89,
    C99,
    C11,
    C23,
    Gnu,
    Go,
}

/// How a feature reads in a title: constructs first, then "on" and the types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    Construct,
    Type,
}

pub(crate) struct Row {
    pub name: &'static str,
    pub kind: FeatureKind,
    pub standard: Standard,
    pub label: &'static str,
}

/// Declares `ROWS` and a constant of [`Feature`] for each row, numbered from `$base`.
macro_rules! vocabulary {
    ($base:expr; $($constant:ident $name:literal $kind:ident $standard:ident $label:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl $crate::Feature {
            $(#[doc = $label] pub const $constant: Self = Self::numbered($base + Position::$constant as usize);)*
        }

        pub(crate) const ROWS: &[$crate::feature::Row] = &[$($crate::feature::Row {
            name: $name,
            kind: $crate::FeatureKind::$kind,
            standard: $crate::Standard::$standard,
            label: $label,
        }),*];
    };
}
pub(crate) use vocabulary;

pub(crate) const C_BASE: usize = 0;
pub(crate) const ABI_BASE: usize = 256;
pub(crate) const GO_BASE: usize = 320;
const WORDS: usize = 6;

const TABLES: [(usize, &[Row]); 3] = [
    (C_BASE, crate::c::vocabulary::ROWS),
    (ABI_BASE, crate::abi_c::vocabulary::ROWS),
    (GO_BASE, crate::go::vocabulary::ROWS),
];
const _: () = assert!(
    TABLES[0].1.len() <= ABI_BASE
        && ABI_BASE + TABLES[1].1.len() <= GO_BASE
        && GO_BASE + TABLES[2].1.len() <= WORDS * 64
);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(u16);

impl Feature {
    pub(crate) const fn numbered(number: usize) -> Self {
        Self(number as u16)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        TABLES.iter().flat_map(|(base, rows)| (*base..base + rows.len()).map(Self::numbered))
    }

    fn row(self) -> Option<&'static Row> {
        let number = usize::from(self.0);
        TABLES.iter().find_map(|(base, rows)| rows.get(number.checked_sub(*base)?))
    }

    fn known_row(self) -> &'static Row {
        self.row().expect("features come from the tables")
    }

    pub fn name(self) -> &'static str {
        self.known_row().name
    }

    /// A few words of Markdown, for titles and the manual.
    pub fn label(self) -> &'static str {
        self.known_row().label
    }

    pub fn kind(self) -> FeatureKind {
        self.known_row().kind
    }

    pub fn standard(self) -> Standard {
        self.known_row().standard
    }

    pub fn language(self) -> Language {
        if self.standard() == Standard::Go { Language::Go } else { Language::C }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no feature `{name}`; the nearest is `{nearest}`")]
pub struct UnknownFeature {
    pub name: String,
    pub nearest: &'static str,
}

impl FromStr for Feature {
    type Err = UnknownFeature;

    fn from_str(name: &str) -> Result<Self, UnknownFeature> {
        Self::all().find(|feature| feature.name() == name).ok_or_else(|| {
            let names = Self::all().map(Self::name);
            let nearest = names.min_by_key(|known| strsim::damerau_levenshtein(name, known));
            UnknownFeature { name: name.to_owned(), nearest: nearest.unwrap_or_default() }
        })
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Feature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Files hold names, which outlive releases; a case id holds numbers, which are short.
impl Serialize for Feature {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { out.serialize_str(self.name()) } else { out.serialize_u16(self.0) }
    }
}

impl<'de> Deserialize<'de> for Feature {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        if input.is_human_readable() {
            return String::deserialize(input)?.parse().map_err(Error::custom);
        }
        let feature = Self(u16::deserialize(input)?);
        feature.row().map(|_| feature).ok_or_else(|| Error::custom("no such feature"))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Feature>", into = "Vec<Feature>")]
pub struct FeatureSet([u64; WORDS]);

impl FeatureSet {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub const fn of(features: &[Feature]) -> Self {
        let mut set = Self::EMPTY;
        let mut at = 0;
        while at < features.len() {
            set.insert(features[at]);
            at += 1;
        }
        set
    }

    pub const fn insert(&mut self, feature: Feature) {
        self.0[feature.0 as usize / 64] |= 1 << (feature.0 % 64);
    }

    pub const fn insert_if(&mut self, present: bool, feature: Feature) {
        self.0[feature.0 as usize / 64] |= (present as u64) << (feature.0 % 64);
    }

    pub const fn remove(&mut self, feature: Feature) {
        self.0[feature.0 as usize / 64] &= !(1 << (feature.0 % 64));
    }

    pub const fn contains(&self, feature: Feature) -> bool {
        self.0[feature.0 as usize / 64] >> (feature.0 % 64) & 1 == 1
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        (*self - *other).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Feature> + use<> {
        self.0.into_iter().enumerate().flat_map(|(at, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|rest| *rest != 0)
                .map(move |rest| Feature::numbered(at * 64 + rest.trailing_zeros() as usize))
        })
    }

    fn combine(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| combine(self.0[at], other.0[at])))
    }
}

impl BitOr for FeatureSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for FeatureSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for FeatureSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for FeatureSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Feature> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        features.into_iter().map(|feature| Self::of(&[feature])).collect()
    }
}

impl FromIterator<FeatureSet> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, Self::bitor)
    }
}

impl From<Vec<Feature>> for FeatureSet {
    fn from(features: Vec<Feature>) -> Self {
        Self::of(&features)
    }
}

impl From<FeatureSet> for Vec<Feature> {
    fn from(set: FeatureSet) -> Self {
        set.iter().collect()
    }
}

impl fmt::Debug for FeatureSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.iter()).finish()
    }
}
