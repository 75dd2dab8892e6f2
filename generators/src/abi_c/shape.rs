//! A C type as one tree, which an edit can change without touching any other signature.

use crate::c::record::{Alignment, Field, Layouts, Packing, Record};
use crate::c::tree::Unit;
use crate::c::type_features::DeepFeatures;
use crate::c::types::{Float, Int, Kind, Rank, RecordId, Type};
use crate::{Feature, FeatureSet, Target};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Any type of the C model that holds no record or array.
    Scalar(Type),
    Array(Box<Shape>, usize),
    Record(Aggregate),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aggregate {
    /// Of a union, only the largest member is written and read.
    pub is_union: bool,
    pub members: Vec<Member>,
    pub packing: Packing,
    pub align: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub shape: Shape,
    pub bits: Option<u8>,
    /// Only a bit-field may lack a name.
    pub named: bool,
    pub align: Option<Alignment>,
}

impl From<Shape> for Member {
    fn from(shape: Shape) -> Self {
        Self { shape, bits: None, named: true, align: None }
    }
}

impl Shape {
    pub fn int(target: &Target, rank: Rank, signed: bool) -> Self {
        Self::Scalar(Int::new(target, rank, signed).into())
    }

    pub fn long(target: &Target) -> Self {
        Self::int(target, Rank::Long, true)
    }

    pub fn float(float: Float) -> Self {
        Self::Scalar(float.into())
    }

    pub fn structure(members: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(Aggregate {
            members: members.into_iter().map(Member::from).collect(),
            ..Aggregate::default()
        })
    }

    pub fn kind(&self) -> Option<&Kind> {
        if let Self::Scalar(ty) = self { Some(&ty.kind) } else { None }
    }

    pub fn as_int(&self) -> Option<Int> {
        if let Self::Scalar(ty) = self { ty.as_int() } else { None }
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Array(element, _) => vec![element],
            Self::Record(record) => record.members.iter().map(|member| &member.shape).collect(),
        }
    }

    /// How many scalars it holds.
    pub fn leaves(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(element, length) => length * element.leaves(),
            Self::Record(_) => self.parts().into_iter().map(Self::leaves).sum(),
        }
    }

    /// The same type in the C model. Records that the unit lacks are added to it.
    pub fn lower(&self, unit: &mut Unit) -> Type {
        match self {
            Self::Scalar(ty) => {
                if ty.as_int().is_some_and(|int| matches!(int.rank, Rank::Enum(_))) && unit.enums.is_empty() {
                    unit.enums.push(vec![-32_767, 32_767]);
                }
                ty.clone()
            }
            Self::Array(element, length) => element.lower(unit).array(*length),
            Self::Record(Aggregate { is_union, members, packing, align }) => {
                let field = |Member { shape, bits, named, align }: &Member| Field {
                    bits: *bits,
                    named: *named,
                    align: *align,
                    ..Field::new(shape.lower(unit))
                };
                let fields = members.iter().map(field).collect();
                let mut record = Record {
                    is_union: *is_union,
                    fields,
                    packing: *packing,
                    align: *align,
                    ..Record::default()
                };
                record.layout = unit.layouts().lay_out(&record);
                let known = unit.records.iter().position(|other| *other == record);
                let id = known.unwrap_or(unit.records.len());
                unit.records.extend(known.is_none().then_some(record));
                Kind::Record(id as RecordId).into()
            }
        }
    }

    /// Asks a question of the C model about this shape alone.
    pub fn measure<R>(&self, target: &Target, question: impl FnOnce(Layouts<'_>, &Type) -> R) -> R {
        let mut unit = Unit::new(*target);
        let ty = self.lower(&mut unit);
        question(unit.layouts(), &ty)
    }

    pub fn size(&self, target: &Target) -> usize {
        self.measure(target, |layouts, ty| layouts.size(ty))
    }

    pub fn features(&self, target: &Target) -> FeatureSet {
        self.measure(target, |layouts, ty| {
            let mut features = DeepFeatures::new(layouts.records).of(ty);
            for record in layouts.records {
                let either = FeatureSet::of(&[Feature::BIT_FIELD_LAYOUT, Feature::PACKED_BIT_FIELD_LAYOUT]);
                for field in &record.fields {
                    features |=
                        field.bits.map(|_| record.layout.assumes.unwrap_or(either)).unwrap_or_default();
                    features.insert_if(field.bits == Some(0), Feature::ABI_ZERO_WIDTH);
                    features.insert_if(field.align.is_some(), Feature::ABI_ALIGNED_MEMBER);
                }
            }
            features
        })
    }

    /// Whether a literal in it is put together in an `__int128`.
    pub fn needs_int128(&self) -> bool {
        self.as_int().is_some_and(|int| int.bits > 64) || self.parts().into_iter().any(Self::needs_int128)
    }

    pub fn is_valid(&self, target: &Target) -> bool {
        let itself = match self {
            Self::Scalar(_) => true,
            Self::Array(_, length) => *length > 0,
            Self::Record(record) => {
                let members = &record.members;
                // With members but no name, a record has undefined behaviour.
                (members.iter().any(|member| member.named) || (members.is_empty() && !record.is_union))
                    && members.iter().all(|member| member.is_valid(record, target))
            }
        };
        itself && self.parts().into_iter().all(|part| part.is_valid(target))
    }
}

impl Member {
    fn is_valid(&self, record: &Aggregate, target: &Target) -> bool {
        // Compilers differ on what `#pragma pack` does to these two, and no standard says.
        if matches!(record.packing, Packing::Pragma(_)) && (self.align.is_some() || self.bits == Some(0)) {
            return false;
        }
        let Some(bits) = self.bits else {
            let natural = || self.shape.measure(target, |layouts, ty| layouts.align(ty));
            return self.named && self.align.is_none_or(|align| usize::from(align.bytes) >= natural());
        };
        let holds =
            |int: Int| bits <= int.bits && !matches!(int.rank, Rank::Enum(_) | Rank::Int128 | Rank::BitInt);
        self.shape.as_int().is_some_and(holds) && self.align.is_none() && (bits > 0 || !self.named)
    }
}
