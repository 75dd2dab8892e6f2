//! The features of types.

use super::record::{Field, Packing, Record};
use super::types::{Alias, Float, Int, Kind, Length, Qualifiers, Rank, Type};
use crate::{Feature as F, FeatureSet};

fn of_int(int: Int) -> FeatureSet {
    let mut set = match int.rank {
        Rank::Bool => return FeatureSet::of(&[F::BOOL]),
        Rank::Enum(_) if !int.signed => return FeatureSet::of(&[F::ENUM, F::UNSIGNED_ENUM]),
        Rank::Enum(_) => FeatureSet::of(&[F::ENUM]),
        Rank::PlainChar | Rank::Char => FeatureSet::of(&[F::NARROW, F::CHAR]),
        Rank::Short => FeatureSet::of(&[F::NARROW, F::SHORT]),
        Rank::Int => FeatureSet::EMPTY,
        Rank::Long => FeatureSet::of(&[F::WIDE]),
        Rank::LongLong => FeatureSet::of(&[F::WIDE, F::LONG_LONG]),
        Rank::Int128 => FeatureSet::of(&[F::INT128]),
        Rank::BitInt => FeatureSet::of(&[F::BIT_INT]),
    };
    set.insert_if(!int.signed, F::UNSIGNED);
    set
}

fn of_float(float: Float) -> FeatureSet {
    FeatureSet::of(&[F::FLOATING, [F::FLOAT16, F::FLOAT, F::FLOATING, F::LONG_DOUBLE][float as usize]])
}

pub fn of_alignment(align: Option<super::record::Alignment>) -> FeatureSet {
    align.map(|align| if align.attribute { F::ALIGNED } else { F::ALIGNAS }).into_iter().collect()
}

/// What a record is, leaving out its members.
pub fn of_record(record: &Record) -> FeatureSet {
    let mut set = FeatureSet::of(&[if record.is_union { F::UNION } else { F::STRUCT }]);
    set.insert_if(record.packing == Packing::Attribute, F::PACKED);
    set.insert_if(matches!(record.packing, Packing::Pragma(_)), F::PRAGMA_PACK);
    set.insert_if(record.align.is_some(), F::ALIGNED);
    set.insert_if(record.fields.is_empty(), F::EMPTY_STRUCT);
    // Its members overlap, so its meaning rests on their layout.
    set | record.layout.assumes.filter(|_| record.is_union).unwrap_or_default()
}

/// What a field adds to its type.
pub fn of_field(field: &Field) -> FeatureSet {
    let mut set = of_alignment(field.align);
    set.insert_if(field.is_anonymous(), F::ANONYMOUS_MEMBER);
    if let (Some(bits), Some(int)) = (field.bits, field.ty.as_int()) {
        set.insert(F::BIT_FIELD);
        set.insert_if(bits >= 32, F::WIDE_BIT_FIELD);
        set.insert_if(!field.named, F::UNNAMED_BIT_FIELD);
        set.insert_if(field.plain, F::PLAIN_BIT_FIELD);
        set.insert_if(matches!(int.rank, Rank::Enum(_)), F::ENUM_BIT_FIELD);
        set.insert_if(!matches!(int.rank, Rank::Int | Rank::Bool | Rank::Enum(_)), F::TYPED_BIT_FIELD);
    }
    set
}

/// What matters about the type of an operand.
#[inline]
pub fn shallow(ty: &Type, records: &[Record]) -> FeatureSet {
    let mut set = match &ty.kind {
        Kind::Int(int) => of_int(*int),
        Kind::Float(float) => of_float(*float),
        Kind::Complex(float) => of_float(*float) | FeatureSet::of(&[F::COMPLEX]),
        Kind::Vector(lane, _) => shallow(lane, records) | FeatureSet::of(&[F::VECTOR]),
        Kind::Record(record) => of_record(&records[usize::from(*record)]),
        Kind::Void | Kind::Function(_) => FeatureSet::EMPTY,
        Kind::Array(_, length) => FeatureSet::of(&[
            F::ARRAY,
            if *length == Length::Flexible { F::FLEXIBLE_ARRAY } else { F::ARRAY },
        ]),
        Kind::Pointer(to) => FeatureSet::of(&[
            F::POINTER,
            match to.kind {
                Kind::Pointer(_) => F::POINTER_TO_POINTER,
                Kind::Array(..) => F::POINTER_TO_ARRAY,
                Kind::Function(_) => F::FUNCTION_POINTER,
                Kind::Void => F::VOID_POINTER,
                _ => F::POINTER,
            },
        ]),
    };
    set.insert_if(ty.is_variably_modified(), F::VLA);
    set.insert_if(ty.quals.has(Qualifiers::ATOMIC), F::ATOMIC);
    set
}

/// Everything that spelling a type out involves, with what each record holds worked out once.
pub struct DeepFeatures<'a> {
    records: &'a [Record],
    members: Vec<FeatureSet>,
}

impl<'a> DeepFeatures<'a> {
    pub fn new(records: &'a [Record]) -> Self {
        let mut deep = Self { records, members: Vec::with_capacity(records.len()) };
        for record in records {
            let member = |field: &Field| {
                let mut set = of_field(field) | deep.of(&field.ty);
                set.insert_if(field.ty.is_aggregate(), F::NESTED_AGGREGATE);
                set
            };
            let members = record.fields.iter().map(member).collect();
            deep.members.push(members);
        }
        deep
    }

    pub fn of(&self, ty: &Type) -> FeatureSet {
        let mut set = shallow(ty, self.records);
        set.insert_if(ty.quals.has(Qualifiers::CONST), F::CONST);
        set.insert_if(ty.quals.has(Qualifiers::VOLATILE), F::VOLATILE);
        set.insert_if(ty.quals.has(Qualifiers::RESTRICT), F::RESTRICT);
        set.insert_if(ty.alias == Alias::Typedef, F::TYPEDEF);
        set.insert_if(ty.alias == Alias::Typeof, F::TYPEOF);
        set.insert_if(ty.alias == Alias::Verbose, F::LONG_SPECIFIERS);
        set.insert_if(ty.is_array() && ty.inner().is_some_and(Type::is_aggregate), F::NESTED_AGGREGATE);
        set | match &ty.kind {
            // A record that points to itself is not in the table yet.
            Kind::Record(record) => self.members.get(usize::from(*record)).copied().unwrap_or_default(),
            Kind::Function(signature) => {
                signature.params.iter().chain([&signature.result]).map(|ty| self.of(ty)).collect()
            }
            _ => ty.inner().map_or(FeatureSet::EMPTY, |inner| self.of(inner)),
        }
    }
}
