//! Random types: scalars, records, arrays, and the ways to qualify and spell them.

use super::Builder;
use crate::Feature as F;
use crate::c::record::{Alignment, Field, Packing, Record};
use crate::c::types::{Alias, Float, Int, Kind, Qualifiers, Rank, Type};

const ORDINARY: &[(usize, &[F], Rank)] = &[
    (10, &[], Rank::Int),
    (4, &[F::CHAR], Rank::Char),
    (1, &[F::CHAR], Rank::PlainChar),
    (4, &[F::SHORT], Rank::Short),
    (4, &[F::WIDE], Rank::Long),
    (2, &[F::WIDE, F::LONG_LONG], Rank::LongLong),
];

impl Builder<'_> {
    /// From `char` to `long long`.
    pub fn ordinary_int(&mut self) -> Int {
        let (rank, unsigned) = (self.choose(ORDINARY).unwrap_or(Rank::Int), self.maybe(F::UNSIGNED, 50));
        self.unit.int_of(rank, !unsigned)
    }

    /// `exotic` weighs the types that are not ordinary, against 100 for those that are.
    pub fn any_int(&mut self, exotic: usize) -> Int {
        let rows: &[(usize, &[F], Option<Rank>)] = &[
            (100, &[], None),
            (exotic * 2, &[F::BOOL], Some(Rank::Bool)),
            (exotic, &[F::ENUM], Some(Rank::Enum(0))),
            (exotic, &[F::INT128], Some(Rank::Int128)),
            (exotic, &[F::BIT_INT], Some(Rank::BitInt)),
        ];
        let signed = self.draw.percent(50);
        match self.choose(rows).flatten() {
            None => self.ordinary_int(),
            Some(Rank::Enum(_)) => self.enumeration(),
            Some(Rank::BitInt) => {
                let widest = if self.has(F::INT128) && self.draw.percent(25) { 128 } else { 64 };
                Int { rank: Rank::BitInt, signed, bits: self.draw.between(2, widest) as u8 }
            }
            Some(rank) => self.unit.int_of(rank, signed),
        }
    }

    pub fn enumeration(&mut self) -> Int {
        if self.unit.enums.is_empty() || (self.unit.enums.len() < 4 && self.draw.percent(40)) {
            let (mut next, mut values) = (
                if self.maybe(F::UNSIGNED_ENUM, 60) { 0 } else { -(self.draw.between(1, 200) as i32) },
                Vec::new(),
            );
            for _ in 0..self.draw.between(2, 5) {
                values.push(next);
                next += if self.draw.percent(70) { 1 } else { self.draw.between(2, 3000) as i32 };
            }
            self.unit.enums.push(values);
        }
        let id = self.draw.below(self.unit.enums.len());
        self.unit.int_of(Rank::Enum(id as u8), self.unit.enums[id][0] < 0)
    }

    pub fn float(&mut self) -> Float {
        let rows: &[(usize, &[F], Float)] = &[
            (10, &[], Float::Double),
            (8, &[F::FLOAT], Float::Single),
            (5, &[F::LONG_DOUBLE], Float::Long),
            (1, &[F::FLOAT16], Float::Half),
        ];
        self.choose(rows).unwrap_or(Float::Double)
    }

    /// `exotic` is as for [`Self::any_int`], and also sets the share of floating types.
    pub fn arithmetic_type(&mut self, exotic: usize) -> Type {
        if !self.maybe(F::FLOATING, 6 + exotic * 2) {
            return self.any_int(exotic).into();
        }
        match self.float() {
            float if float != Float::Half && self.maybe(F::COMPLEX, exotic) => Kind::Complex(float).into(),
            float => float.into(),
        }
    }

    pub fn vector_type(&mut self) -> Type {
        let lane: Type = match self.ordinary_int() {
            _ if self.maybe(F::FLOATING, 20) => (*self.draw.pick(&[Float::Single, Float::Double])).into(),
            Int { rank: Rank::PlainChar, .. } => self.unit.int().into(),
            int => int.into(),
        };
        let lanes = *self.draw.pick(&[16, 16, 16, 8, 32]) / self.unit.layouts().size(&lane);
        Kind::Vector(lane.into(), lanes.clamp(2, 16) as u8).into()
    }

    pub fn spelled(&mut self, ty: Type) -> Type {
        let rows: &[(usize, &[F], Alias)] = &[
            (100, &[], Alias::None),
            (6, &[F::TYPEDEF], Alias::Typedef),
            (2, &[F::TYPEOF], Alias::Typeof),
            (if ty.is_int() { 4 } else { 0 }, &[F::LONG_SPECIFIERS], Alias::Verbose),
        ];
        Type { alias: self.choose(rows).unwrap_or_default(), ..ty }
    }

    /// A scalar, or an aggregate at most this deep.
    pub fn object_type(&mut self, depth: usize, exotic: usize) -> Type {
        let ty = match self.draw.below(if depth == 0 { 1 } else { 10 }) {
            6 | 7 if self.has(F::ARRAY) => {
                let element = self.object_type(depth - 1, exotic);
                let length = self.draw.between(1, if element.is_aggregate() { 3 } else { 4 });
                element.array(length)
            }
            8 | 9 if self.has(F::STRUCT) || self.has(F::UNION) => self.some_record(depth, exotic),
            _ => self.arithmetic_type(exotic),
        };
        self.spelled(ty)
    }

    /// A record made earlier, or a new one.
    pub fn some_record(&mut self, depth: usize, exotic: usize) -> Type {
        let known =
            self.draw.try_pick(&self.records).filter(|known| self.leaves(known) <= 4 * depth + 2).cloned();
        known.filter(|_| self.draw.percent(60)).unwrap_or_else(|| {
            let record = self.record(depth, exotic);
            let ty = self.unit.add_record(record);
            self.records.push(ty.clone());
            ty
        })
    }

    /// The number of scalars in an object.
    pub fn leaves(&self, ty: &Type) -> usize {
        match (ty.length(), ty.as_record()) {
            (Some(length), _) => length * ty.inner().map_or(1, |element| self.leaves(element)),
            (_, Some(record)) => {
                self.unit.record(record).fields.iter().map(|field| self.leaves(&field.ty)).sum()
            }
            _ => 1,
        }
    }

    pub fn alignment(&mut self, ty: &Type, percent: usize) -> Option<Alignment> {
        let attribute = self.choose(&[
            (100 - percent, &[], None),
            (percent / 2, &[F::ALIGNAS], Some(false)),
            (percent / 2, &[F::ALIGNED], Some(true)),
        ])??;
        let bytes = (self.unit.layouts().align(ty) << self.draw.below(4)).min(64);
        Some(Alignment { bytes: bytes as u8, attribute })
    }

    pub fn bit_field(&mut self) -> Field {
        let int = match self.choose(&[
            (10, &[], 0),
            (6, &[F::TYPED_BIT_FIELD], 1),
            (1, &[F::BOOL], 2),
            (1, &[F::ENUM, F::ENUM_BIT_FIELD], 3),
        ]) {
            Some(1) => {
                Some(self.ordinary_int()).filter(|int| int.rank != Rank::PlainChar).unwrap_or(self.unit.int())
            }
            Some(2) => self.unit.int_of(Rank::Bool, false),
            Some(3) => self.enumeration(),
            _ => self.unit.int().with_sign(self.draw.percent(45)),
        };
        let widest = if self.has(F::WIDE_BIT_FIELD) { int.bits } else { int.bits.min(31) };
        let bits = match (int.rank, self.draw.below(8)) {
            (Rank::Enum(_), _) => self.draw.between(15, widest.into()) as u8,
            (_, 0) => widest,
            (_, 1) => (widest - 1).max(1),
            (_, 2..=4) => self.draw.between(1, widest.min(8).into()) as u8,
            _ => self.draw.between(1, widest.into()) as u8,
        };
        Field {
            bits: Some(bits),
            plain: int == self.unit.int() && self.maybe(F::PLAIN_BIT_FIELD, 50),
            ..Field::new(int.into())
        }
    }

    pub fn record(&mut self, depth: usize, exotic: usize) -> Record {
        let is_union = self.maybe(F::UNION, if self.has(F::STRUCT) { 20 } else { 100 });
        let bit_fields =
            if self.maybe(F::BIT_FIELD, 35) && (!is_union || self.has(F::BIT_FIELD_LAYOUT)) { 65 } else { 0 };
        let packings: &[(usize, &[F], Packing)] = &[
            (100, &[], Packing::Natural),
            (10, &[F::PACKED], Packing::Attribute),
            (8, &[F::PRAGMA_PACK], Packing::Pragma(1 << self.draw.below(3))),
        ];
        let mut record = Record {
            is_union,
            packing: self.choose(packings).filter(|_| !is_union).unwrap_or_default(),
            ..Record::default()
        };
        for _ in 0..self.draw.between(1, if is_union { 3 } else { 5 }) + usize::from(is_union) {
            let field = if self.draw.percent(bit_fields) {
                self.bit_field()
            } else {
                self.field(&record, depth, exotic)
            };
            let overlaps_safely = |builder: &Self| {
                builder.unit.layouts().assumptions(&field.ty).is_some_and(|assumed| builder.has_all(assumed))
            };
            if !is_union || overlaps_safely(self) {
                record.fields.push(field);
            }
            if !is_union && self.maybe(F::UNNAMED_BIT_FIELD, bit_fields / 8) {
                let padding = self.bit_field();
                record.fields.push(Field {
                    named: false,
                    bits: if self.draw.percent(40) { Some(0) } else { padding.bits },
                    ..padding
                });
            }
        }
        if record.fields.is_empty() {
            record.fields.push(Field::new(self.ordinary_int().into()));
        }
        record.align = self.maybe(F::ALIGNED, exotic / 2).then(|| 4 << self.draw.below(4));
        record
    }

    fn field(&mut self, outer: &Record, depth: usize, exotic: usize) -> Field {
        if depth > 1 && outer.packing == Packing::Natural && self.maybe(F::ANONYMOUS_MEMBER, 10) {
            let inner = Record { packing: Packing::Natural, align: None, ..self.record(depth - 1, exotic) };
            return Field { named: false, ..Field::new(self.unit.add_record(inner)) };
        }
        let ty = match self.draw.below(100) {
            0..8 if self.has(F::STRING) && self.has(F::ARRAY) => {
                Type::from(self.unit.int_of(Rank::PlainChar, true)).array(self.draw.between(1, 5))
            }
            8..13 if !outer.is_union && self.has(F::POINTER) => Type::from(self.ordinary_int()).pointer(),
            13 if !outer.is_union && self.has(F::VOLATILE) => {
                Type::from(self.ordinary_int()).qualified(Qualifiers::VOLATILE)
            }
            14 if !outer.is_union && self.has(F::CONST) => {
                Type::from(self.ordinary_int()).qualified(Qualifiers::CONST)
            }
            15 if !outer.is_union && !outer.fields.is_empty() && self.has(F::EMPTY_STRUCT) => {
                self.unit.add_record(Record::default())
            }
            _ => self.object_type(depth.saturating_sub(1), exotic),
        };
        Field { align: self.alignment(&ty, exotic / 2), ..Field::new(ty) }
    }
}
