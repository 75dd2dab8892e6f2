//! Draws C signatures, with a bias to the edges of calling conventions.

use super::dialect::{C, Signature, Value};
use super::placement::{Demand, FLOAT_REGISTERS, INTEGER_REGISTERS, Used};
use super::shape::{Aggregate, Member, Shape};
use crate::abi::Swarm;
use crate::c::record::{Alignment, Packing};
use crate::c::types::{Float, Int, Kind, Rank, Type};
use crate::draw::Draw;
use crate::{Feature, FeatureSet};

/// Percentages of functions.
const BEHAVIOURS: [(Feature, usize); 4] = [
    (Feature::VARARGS, 18),
    (Feature::ABI_VA_LIST, 25),
    (Feature::ABI_CALLBACK, 6),
    (Feature::ABI_STACK_ALIGNMENT, 10),
];

/// Percentages of values.
const USES: [(Feature, usize); 3] =
    [(Feature::ABI_TOP_BIT, 40), (Feature::ABI_TRUNCATION, 40), (Feature::ABI_OVERWRITE, 10)];

type Make = fn(&Grammar<'_>, &mut Draw) -> Shape;

/// What switches each row on, its weight, and how it is drawn.
const SCALARS: [(Option<Feature>, usize, Make); 16] = [
    (None, 8, |grammar, draw| grammar.int(Rank::Int, draw)),
    (None, 12, |grammar, draw| grammar.int(Rank::Long, draw)),
    (Some(Feature::CHAR), 12, |grammar, draw| grammar.int(Rank::Char, draw)),
    (Some(Feature::SHORT), 7, |grammar, draw| grammar.int(Rank::Short, draw)),
    (Some(Feature::LONG_LONG), 3, |grammar, draw| grammar.int(Rank::LongLong, draw)),
    (Some(Feature::BOOL), 3, |grammar, draw| grammar.int(Rank::Bool, draw)),
    (Some(Feature::ENUM), 1, |grammar, _| Shape::int(&grammar.dialect.target, Rank::Enum(0), true)),
    (Some(Feature::INT128), 4, |grammar, draw| grammar.int(Rank::Int128, draw)),
    (Some(Feature::BIT_INT), 3, |_, draw| {
        let most = *draw.pick(&[16, 64, 128]);
        Shape::Scalar(
            Int { rank: Rank::BitInt, signed: draw.percent(50), bits: draw.between(2, most) as u8 }.into(),
        )
    }),
    (Some(Feature::POINTER), 4, |_, _| Shape::Scalar(Type::VOID.pointer())),
    (Some(Feature::FLOATING), 14, |_, _| Shape::float(Float::Double)),
    (Some(Feature::FLOAT), 14, |_, _| Shape::float(Float::Single)),
    (Some(Feature::LONG_DOUBLE), 4, |_, _| Shape::float(Float::Long)),
    (Some(Feature::FLOAT16), 2, |_, _| Shape::float(Float::Half)),
    (Some(Feature::COMPLEX), 3, |_, draw| {
        Shape::Scalar(
            Kind::Complex(*draw.pick(&[Float::Single, Float::Single, Float::Double, Float::Long])).into(),
        )
    }),
    (Some(Feature::VECTOR), 2, |grammar, draw| grammar.vector(draw)),
];

const MOST_ARGUMENTS: usize = 32;
const DEEPEST: usize = 2;
const MOST_LEAVES: usize = 33;

pub struct Grammar<'a> {
    pub dialect: &'a C,
    pub swarm: Swarm,
}

impl Grammar<'_> {
    pub fn signature(&self, number: usize, draw: &mut Draw) -> Signature {
        let behaviours = self.swarm.some_of(&BEHAVIOURS, draw) | FeatureSet::of(&[Feature::ABI_FORK]);
        let mut values = Vec::new();
        if draw.percent(80) {
            values.push(self.value(self.top_level(60, draw), Feature::ABI_RESULT, draw));
        }
        if draw.percent(35) {
            self.use_up_registers(&mut values, draw);
        }
        let most = *draw.pick(&[3, 6, 6, 8, 8, 10, 14, MOST_ARGUMENTS]);
        for _ in 0..draw.between(1, most) {
            values.push(self.value(self.top_level(40, draw), Feature::ABI_ARGUMENT, draw));
        }
        values.truncate(MOST_ARGUMENTS);
        if behaviours.contains(Feature::VARARGS) {
            let first = draw.between(1, values.len());
            values[first..].iter_mut().for_each(|value| value.role = Feature::ABI_VARIADIC_ARGUMENT);
        }
        if self.swarm.chance(Feature::ABI_GLOBAL, 12, draw) {
            // The second element shows whether the two sides agree on the size.
            let shape = Shape::Array(Box::new(self.top_level(85, draw)), 2);
            values.push(self.value(shape, Feature::ABI_GLOBAL, draw));
        }
        if self.swarm.chance(Feature::ABI_LIVE, 5, draw) {
            for _ in 0..draw.between(2, 10) {
                values.push(Value::new(draw.pick(&self.dialect.plain()).clone(), Feature::ABI_LIVE));
            }
        }
        Signature { number, behaviours, values, salt: draw.between(1, 250) as u8 }
    }

    fn value(&self, shape: Shape, role: Feature, draw: &mut Draw) -> Value {
        Value { uses: self.swarm.some_of(&USES, draw), ..Value::new(shape, role) }
    }

    /// Adds fillers until one kind of register is nearly gone, or just gone.
    fn use_up_registers(&self, values: &mut Vec<Value>, draw: &mut Draw) {
        let mut used = Used::default();
        for result in values.iter() {
            used.place_result(&Demand::of(&result.ty, &self.dialect.target));
        }
        let [long, double] = self.dialect.plain();
        let (shape, free) = if self.swarm.chance(Feature::FLOATING, 35, draw) {
            (double, FLOAT_REGISTERS)
        } else {
            (long, INTEGER_REGISTERS - used.integers)
        };
        let count = draw.between(free - 2, free + 1);
        values.extend(vec![Value::new(shape, Feature::ABI_ARGUMENT); count]);
    }

    /// Most aggregates are small enough for registers, where the rules are hardest.
    fn top_level(&self, aggregate_percent: usize, draw: &mut Draw) -> Shape {
        let is_aggregate = draw.percent(aggregate_percent);
        let largest = *draw.pick(&[8, 16, 16, 16, 16, 24, 33, 64]);
        let fits = |shape: &Shape| {
            shape.is_valid(&self.dialect.target)
                && shape.leaves() <= MOST_LEAVES
                && (!is_aggregate || shape.size(&self.dialect.target) <= largest)
                && self.dialect.allows(shape)
        };
        let mut attempts =
            (0..6).map(|_| if is_aggregate { self.record(0, draw) } else { self.scalar(draw) });
        attempts.find(fits).unwrap_or(Shape::long(&self.dialect.target))
    }

    fn scalar(&self, draw: &mut Draw) -> Shape {
        let weight = |(feature, usual, _): &(Option<_>, _, _)| {
            feature.map_or(*usual, |on| self.swarm.weight(on, *usual))
        };
        draw.weighted(&SCALARS, weight)
            .map_or(Shape::long(&self.dialect.target), |(_, _, make)| make(self, draw))
    }

    fn int(&self, rank: Rank, draw: &mut Draw) -> Shape {
        Shape::int(&self.dialect.target, rank, !self.swarm.chance(Feature::UNSIGNED, 40, draw))
    }

    /// Of 8 or 16 bytes and at least two lanes. Wider ones depend on the flags for AVX.
    fn vector(&self, draw: &mut Draw) -> Shape {
        let target = &self.dialect.target;
        let int = |rank| Type::from(Int::new(target, rank, true));
        let lanes = [
            (Float::Single.into(), 4),
            (Float::Double.into(), 8),
            (int(Rank::Int), 4),
            (int(Rank::Short), 2),
        ];
        let (lane, size): &(Type, u8) = draw.pick(&lanes);
        Shape::Scalar(Kind::Vector(lane.clone().into(), (*draw.pick(&[8, 16, 16]) / size).max(2)).into())
    }

    fn record(&self, depth: usize, draw: &mut Draw) -> Shape {
        let chance = |feature, usual, draw: &mut Draw| self.swarm.chance(feature, usual, draw);
        if chance(Feature::EMPTY_STRUCT, 1 + 4 * depth, draw) {
            return Shape::structure([]);
        }
        let has_bit_fields = chance(Feature::BIT_FIELD, 15, draw);
        let member = |draw: &mut Draw| {
            if has_bit_fields && draw.percent(55) { self.bit_field(draw) } else { self.member(depth, draw) }
        };
        let count = *draw.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 5]);
        let members = (0..count).map(|_| member(draw)).collect();
        let packing = if chance(Feature::PACKED, 7, draw) {
            Packing::Attribute
        } else if chance(Feature::PRAGMA_PACK, 3, draw) {
            Packing::Pragma(*draw.pick(&[1, 2, 4]))
        } else {
            Packing::Natural
        };
        let align = chance(Feature::ALIGNED, 7, draw).then(|| *draw.pick(&[4, 8, 16, 16, 32, 32, 64]));
        Shape::Record(Aggregate { is_union: chance(Feature::UNION, 15, draw), members, packing, align })
    }

    fn member(&self, depth: usize, draw: &mut Draw) -> Member {
        let nests = depth < DEEPEST && self.swarm.chance(Feature::NESTED_AGGREGATE, 12, draw);
        let mut shape = if nests { self.record(depth + 1, draw) } else { self.scalar(draw) };
        while self.swarm.chance(Feature::ARRAY, 15, draw) && shape.leaves() <= MOST_LEAVES {
            let is_bytes = shape.as_int().is_some_and(|int| int.bits == 8);
            let longest = if is_bytes { *draw.pick(&[7, 16, 33]) } else { 4 };
            shape = Shape::Array(Box::new(shape), draw.between(1, longest));
        }
        let attribute = draw.percent(50);
        let is_aligned =
            self.swarm.chance(if attribute { Feature::ALIGNED } else { Feature::ALIGNAS }, 2, draw);
        Member {
            align: is_aligned.then(|| Alignment { bytes: *draw.pick(&[4, 8, 16, 32]), attribute }),
            ..shape.into()
        }
    }

    fn bit_field(&self, draw: &mut Draw) -> Member {
        let is_typed = self.swarm.chance(Feature::TYPED_BIT_FIELD, 50, draw);
        let rank =
            if is_typed { *draw.pick(&[Rank::Char, Rank::Short, Rank::Long, Rank::Bool]) } else { Rank::Int };
        let shape = self.int(rank, draw);
        let named = !self.swarm.chance(Feature::UNNAMED_BIT_FIELD, 25, draw);
        let is_zero = !named && self.swarm.chance(Feature::ABI_ZERO_WIDTH, 35, draw);
        let widest = shape.as_int().map_or(1, |int| int.bits.into());
        Member {
            shape,
            bits: Some(if is_zero { 0 } else { draw.between(1, widest) as u8 }),
            named,
            align: None,
        }
    }
}
