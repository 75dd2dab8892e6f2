//! How plain a C type is, and the types one step from it.

use super::placement::WORD;
use super::shape::{Aggregate, Member, Shape};
use crate::Target;
use crate::abi::{with_one_dropped, with_one_replaced};
use crate::c::record::{Alignment, Packing};
use crate::c::types::{Float, Kind, Rank, Type};

/// More than any run of fillers, so that a value which only uses up registers gives way to them.
const NOT_A_FILLER: u64 = 50;

pub fn weight(shape: &Shape) -> u64 {
    let inner = inner_weight(shape);
    if inner > 1 { NOT_A_FILLER + inner } else { inner }
}

fn inner_weight(shape: &Shape) -> u64 {
    match shape {
        Shape::Scalar(ty) => scalar_weight(ty),
        // An array weighs more than the members that it could be spelled as.
        Shape::Array(element, length) => 10 + *length as u64 * (5 + inner_weight(element)),
        Shape::Record(record) => {
            let of_member = |member: &Member| {
                let bits = member.bits.map_or(0, |bits| 20 + u64::from(bits.abs_diff(1).div_ceil(8)));
                let align =
                    member.align.map_or(0, |align| 40 + u64::from(align.bytes) + u64::from(!align.attribute));
                // The plain type of a bit-field is `int`.
                let is_typed =
                    member.bits.and(member.shape.as_int()).is_some_and(|int| int.rank != Rank::Int);
                4 + inner_weight(&member.shape)
                    + 10 * u64::from(is_typed)
                    + bits
                    + 10 * u64::from(!member.named)
                    + align
            };
            let packing = match record.packing {
                Packing::Natural => 0,
                Packing::Attribute => 30,
                Packing::Pragma(most) => 31 + u64::from(most),
            };
            let align = record.align.map_or(0, |bytes| 30 + u64::from(bytes));
            let form = if record.members.is_empty() { 15 } else { 20 * u64::from(record.is_union) };
            10 + form + packing + align + record.members.iter().map(of_member).sum::<u64>()
        }
    }
}

fn scalar_weight(ty: &Type) -> u64 {
    let of_float = |float: &Float| match float {
        Float::Double => 1,
        Float::Single => 5,
        Float::Long => 20,
        Float::Half => 25,
    };
    match &ty.kind {
        Kind::Int(int) => {
            let rank = match int.rank {
                Rank::Long => 0,
                Rank::Int => 3,
                Rank::Char | Rank::PlainChar => 6,
                Rank::Short => 7,
                Rank::LongLong => 9,
                Rank::Bool | Rank::Enum(_) => 12,
                Rank::Int128 => 22,
                Rank::BitInt => 30 + u64::from(int.bits / 8),
            };
            rank + 2 * u64::from(!int.signed)
        }
        Kind::Float(float) => of_float(float),
        Kind::Complex(float) => 20 + 2 * of_float(float),
        Kind::Vector(lane, lanes) => 40 + u64::from(*lanes) + scalar_weight(lane),
        _ => 10,
    }
}

/// The shape with one part, at any depth, replaced by what `step` offers for it.
fn with_one_step(shape: &Shape, step: &impl Fn(&Shape) -> Vec<Shape>) -> Vec<Shape> {
    let mut shapes = step(shape);
    match shape {
        Shape::Scalar(_) => {}
        Shape::Array(element, length) => {
            let elements = with_one_step(element, step).into_iter();
            shapes.extend(elements.map(|element| Shape::Array(Box::new(element), *length)));
        }
        Shape::Record(record) => shapes.extend(with_one_member(record, |member| {
            with_one_step(&member.shape, step).into_iter().map(|shape| Member { shape, ..*member }).collect()
        })),
    }
    shapes
}

fn with_members(record: &Aggregate, members: Vec<Member>) -> Shape {
    Shape::Record(Aggregate { members, ..*record })
}

fn with_one_member(record: &Aggregate, replacements: impl Fn(&Member) -> Vec<Member>) -> Vec<Shape> {
    let lists = with_one_replaced(&record.members, replacements);
    lists.into_iter().map(|members| with_members(record, members)).collect()
}

pub fn simpler(shape: &Shape, target: &Target) -> Vec<Shape> {
    let (long, double) = (Shape::long(target), Shape::float(Float::Double));
    let mut shapes = with_one_step(shape, &|part| {
        let mut shapes = vec![long.clone()];
        shapes.extend(part.parts().into_iter().cloned());
        match part {
            Shape::Scalar(ty) => shapes.extend(related_scalars(ty, target)),
            Shape::Array(element, length) => {
                shapes.extend([length / 2, length - 1].map(|shorter| Shape::Array(element.clone(), shorter)));
            }
            Shape::Record(record) => shapes.extend(simpler_records(record, target)),
        }
        shapes
    });
    // Whatever it is made of, an aggregate may matter only for the words that it fills.
    if shape.kind().is_none_or(|kind| matches!(kind, Kind::Complex(_))) {
        let words = [&long, &double];
        shapes.extend(words.map(|word| Shape::structure([word.clone()])));
        let pairs = words.iter().flat_map(|first| words.map(|second| [(*first).clone(), second.clone()]));
        shapes.extend(pairs.map(Shape::structure));
        shapes.push(Shape::structure(vec![long.clone(); 2 * WORD / long.size(target) + 1]));
    }
    shapes.retain(|shape| shape.is_valid(target));
    shapes
}

fn simpler_records(record: &Aggregate, target: &Target) -> Vec<Shape> {
    let changed = |change: &dyn Fn(&mut Aggregate)| {
        let mut record = record.clone();
        change(&mut record);
        Shape::Record(record)
    };
    let strictest = record.members.iter().filter_map(|member| member.align).map(|align| align.bytes).max();
    let mut shapes = vec![
        changed(&|record| record.is_union = false),
        changed(&|record| record.packing = Packing::Natural),
        changed(&|record| record.packing = Packing::Attribute),
        changed(&|record| record.align = None),
        changed(&|record| record.align = record.align.map(|bytes| (bytes / 2).max(1))),
        changed(&|record| {
            record.align = record.align.max(strictest);
            record.members.iter_mut().for_each(|member| member.align = None);
        }),
    ];
    shapes.extend(with_one_dropped(&record.members).map(|members| with_members(record, members)));
    shapes.extend(with_one_member(record, |member| {
        let same = || member.clone();
        let halved = member.align.map(|align| Alignment { bytes: align.bytes / 2, ..align });
        let mut members = vec![
            member.shape.clone().into(),
            Member { named: true, ..same() },
            Member { align: halved, ..same() },
        ];
        if let Some(bits) = member.bits {
            members.extend([1, bits / 2].map(|bits| Member { bits: Some(bits), ..same() }));
            members.push(Member { shape: Shape::int(target, Rank::Int, true), bits: Some(1), ..same() });
        }
        members
    }));
    // A nested struct or an array is its members, one after another.
    for (at, member) in record.members.iter().enumerate() {
        let inner = match &member.shape {
            Shape::Scalar(Type { kind: Kind::Complex(float), .. }) => vec![Shape::float(*float).into(); 2],
            Shape::Scalar(_) => continue,
            Shape::Array(element, length) => vec![(**element).clone().into(); *length],
            Shape::Record(inner) => inner.members.clone(),
        };
        shapes.push(changed(&|record| drop(record.members.splice(at..=at, inner.clone()))));
    }
    shapes
}

/// Those of a neighbouring width, the other sign, or the same family.
fn related_scalars(ty: &Type, target: &Target) -> Vec<Shape> {
    match &ty.kind {
        Kind::Int(int) => {
            let ranks = [Rank::Int, Rank::Char, Rank::Short].map(|rank| Shape::int(target, rank, int.signed));
            let other_sign = Shape::Scalar(int.with_sign(!int.signed).into());
            let has_sign = !matches!(int.rank, Rank::Bool | Rank::Enum(_));
            ranks.into_iter().chain(has_sign.then_some(other_sign)).collect()
        }
        Kind::Float(_) => [Float::Double, Float::Single].map(Shape::float).to_vec(),
        Kind::Complex(float) => {
            let others =
                [Float::Double, Float::Single].map(|float| Shape::Scalar(Kind::Complex(float).into()));
            others.into_iter().chain([Shape::float(*float)]).collect()
        }
        Kind::Vector(lane, _) => {
            let of_doubles = Kind::Vector(Type::from(Float::Double).into(), 2);
            vec![
                Shape::Scalar((**lane).clone()),
                Shape::float(Float::Double),
                Shape::Scalar(of_doubles.into()),
            ]
        }
        _ => Vec::new(),
    }
}

/// The record without one of its members, each in turn.
pub fn shorter(shape: &Shape, target: &Target) -> Vec<Shape> {
    let Shape::Record(record) = shape else { return Vec::new() };
    let shapes = with_one_dropped(&record.members).map(|members| with_members(record, members));
    shapes.filter(|shape| shape.leaves() > 0 && shape.is_valid(target)).collect()
}

/// Only exchanges that can show a feature to be needless: each takes one away.
pub fn alike(shape: &Shape, target: &Target) -> Vec<Shape> {
    let long = Shape::long(target);
    let mut shapes = with_one_step(shape, &|part| match part {
        _ if *part == long => Vec::new(),
        Shape::Scalar(ty) => related_scalars(ty, target),
        Shape::Array(..) => Vec::new(),
        Shape::Record(record) => {
            let mut shapes = with_one_member(record, |member| {
                let respelled = member.align.map(|align| Alignment { attribute: !align.attribute, ..align });
                let mut members = vec![Member { align: respelled, ..member.clone() }];
                // A member may only be the victim of its neighbour.
                if member.bits.is_none() && member.shape.kind().is_some() {
                    members.extend([long.clone(), Shape::float(Float::Single)].map(Member::from));
                }
                members
            });
            if record.packing == Packing::Attribute {
                shapes.push(Shape::Record(Aggregate { packing: Packing::Pragma(1), ..record.clone() }));
            }
            if let (Some(bytes), Some(first)) = (record.align, record.members.first()) {
                let mut moved = Aggregate { align: None, ..record.clone() };
                moved.members[0] =
                    Member { align: Some(Alignment { bytes, attribute: false }), ..first.clone() };
                shapes.push(Shape::Record(moved));
            }
            shapes
        }
    });
    // A fault in reaching a member does not care how large the record is, or where it goes.
    if let Shape::Record(record) = shape
        && !record.members.is_empty()
    {
        shapes.push(with_members(record, [record.members.clone(), vec![long.clone().into(); 3]].concat()));
    }
    // A type that is alone in its alignment may matter only for that.
    if shape.kind().is_some() && shape.measure(target, |layouts, ty| layouts.align(ty)) == 2 * WORD {
        let members = vec![long.into(); 3];
        shapes.push(Shape::Record(Aggregate { members, align: Some(16), ..Aggregate::default() }));
    }
    shapes.retain(|shape| shape.is_valid(target));
    shapes
}
