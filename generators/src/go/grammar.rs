//! Draws Go signatures. What does not go together is left for the dialect to repair.

use super::GoOptions;
use super::types::{Field, INT, SCALARS, Type, Wrapper};
use crate::abi::{Signature, Swarm, Value};
use crate::draw::Draw;
use crate::{Feature, FeatureSet};

/// Percentages of functions.
const BEHAVIOURS: [(Feature, usize); 13] = [
    (Feature::GO_INLINE, 10),
    (Feature::GO_RECURSION, 12),
    (Feature::GO_METHOD, 20),
    (Feature::GO_POINTER_METHOD, 40),
    (Feature::GO_INTERFACE_CALL, 30),
    (Feature::GO_METHOD_VALUE, 15),
    (Feature::GO_VARIADIC, 8),
    (Feature::GO_DEFER, 10),
    (Feature::GO_GO, 6),
    (Feature::GO_REFLECT_CALL, 10),
    (Feature::GO_MAKE_FUNC, 8),
    (Feature::GO_STACK_GROWTH, 20),
    (Feature::GO_COLLECTION, 6),
];

/// Percentages of values.
const USES: [(Feature, usize); 11] = [
    (Feature::GO_ALIAS, 50),
    (Feature::GO_ADDRESS_TAKEN, 6),
    (Feature::GO_ESCAPE, 4),
    (Feature::GO_CAPTURE, 30),
    (Feature::GO_BLANK_PARAMETER, 8),
    (Feature::GO_PARTLY_USED, 12),
    (Feature::GO_EQUALITY, 25),
    (Feature::GO_REFLECT_COMPARE, 30),
    (Feature::GO_GLOBAL, 25),
    (Feature::GO_TOP_BIT, 40),
    (Feature::GO_ZERO_VALUE, 4),
];

const WRAPPERS: [(Wrapper, usize); 7] = [
    (Wrapper::Array(0), 12),
    (Wrapper::Pointer, 7),
    (Wrapper::Slice(0), 5),
    (Wrapper::Defined, 4),
    (Wrapper::Interface, 3),
    (Wrapper::Channel(0), 1),
    (Wrapper::Func, 1),
];

const DEEPEST: usize = 3;
const MOST_LEAVES: usize = 24;
/// A larger value comes from static data and goes to the shared comparison, which cost no code.
const MOST_LEAVES_INLINE: usize = 4;
/// Each distinct struct costs the compiler a descriptor and an equality function, so some recur.
const COMMON_TYPES: usize = 40;

pub struct Grammar<'a> {
    options: &'a GoOptions,
    swarm: Swarm,
    /// Those that all functions of the case have, or none.
    behaviours: FeatureSet,
    common_types: Vec<Type>,
}

impl<'a> Grammar<'a> {
    pub fn new(options: &'a GoOptions, swarm: Swarm, behaviours: FeatureSet, draw: &mut Draw) -> Self {
        let behaviours = behaviours | swarm.some_of(&[(Feature::GO_CONCURRENT, 30)], draw);
        let mut grammar = Self { options, swarm, behaviours, common_types: Vec::new() };
        grammar.common_types = (0..COMMON_TYPES).map(|_| grammar.fitting_type(draw)).collect();
        grammar
    }

    pub fn signature(&self, number: usize, draw: &mut Draw) -> Signature<Type> {
        let behaviours = self.behaviours | self.swarm.some_of(&BEHAVIOURS, draw);
        let is_generic = self.swarm.chance(Feature::GO_GENERIC, 8, draw);
        let mut values = Vec::new();
        for (role, most) in
            [(Feature::GO_ARGUMENT, self.options.parameters), (Feature::GO_RESULT, self.options.results)]
        {
            for _ in 0..draw.between(0, most.into()) {
                let mut value = self.value(role, draw);
                value.uses.insert_if(is_generic && draw.percent(35), Feature::GO_GENERIC);
                values.push(value);
            }
        }
        let last_argument = values.iter_mut().rfind(|value| value.role == Feature::GO_ARGUMENT);
        if let Some(last) = last_argument.filter(|_| behaviours.contains(Feature::GO_VARIADIC)) {
            last.ty = Wrapper::Slice(draw.below(4)).around(last.ty.clone());
        }
        Signature { number, behaviours, values, salt: draw.between(1, 250) as u8 }
    }

    fn value(&self, role: Feature, draw: &mut Draw) -> Value<Type> {
        let ty =
            if draw.percent(50) { draw.pick(&self.common_types).clone() } else { self.fitting_type(draw) };
        let mut uses = self.swarm.some_of(&USES, draw);
        if ty.leaves() > MOST_LEAVES_INLINE && draw.percent(80) {
            uses |= self.swarm.allowed(&[Feature::GO_GLOBAL, Feature::GO_REFLECT_COMPARE]);
        }
        Value { ty, role, uses, checked: draw.percent(96) }
    }

    fn fitting_type(&self, draw: &mut Draw) -> Type {
        let mut attempts = (0..4).map(|_| self.ty(0, draw));
        attempts.find(|ty| ty.is_valid() && ty.leaves() <= MOST_LEAVES).unwrap_or(INT.clone())
    }

    fn ty(&self, depth: usize, draw: &mut Draw) -> Type {
        if depth < DEEPEST && self.swarm.chance(Feature::GO_STRUCT, 24, draw) {
            return self.structure(depth, draw);
        }
        if depth < DEEPEST && self.swarm.chance(Feature::GO_MAP, 2, draw) {
            return Type::Map(Box::new([self.ty(DEEPEST - 1, draw), self.ty(depth + 1, draw)]));
        }
        let wrapper =
            draw.weighted(&WRAPPERS, |(wrapper, usual)| self.swarm.weight(wrapper.feature(), *usual));
        if let Some((wrapper, _)) = wrapper.filter(|_| depth < DEEPEST && draw.percent(32)) {
            let is_empty = self.swarm.chance(Feature::GO_EMPTY_ARRAY, 15, draw);
            // An array goes in registers only if it has at most one element.
            let length = if is_empty { 0 } else { *draw.pick(&[1, 1, 1, 2, 2, 3, 4, 5]) };
            return wrapper.with_length(length).around(self.ty(depth + 1, draw));
        }
        let weight =
            |features: &[Feature]| features.first().map_or(10, |feature| self.swarm.weight(*feature, 10));
        let floats_twice = |features: &[Feature]| 1 + usize::from(features.contains(&Feature::GO_FLOAT));
        let scalar =
            draw.weighted(&SCALARS, |scalar| weight(scalar.features) * floats_twice(scalar.features));
        scalar.map_or(INT.clone(), Type::Scalar)
    }

    fn structure(&self, depth: usize, draw: &mut Draw) -> Type {
        let is_empty = self.swarm.chance(Feature::GO_EMPTY_STRUCT, 10 + 12 * depth, draw);
        let count = if is_empty { 0 } else { draw.between(1, 6 / (depth + 1)) };
        let field = |_| Field {
            blank: self.swarm.chance(Feature::GO_BLANK_FIELD, 12, draw),
            ty: self.ty(depth + 1, draw),
        };
        Type::Struct((0..count).map(field).collect())
    }
}
