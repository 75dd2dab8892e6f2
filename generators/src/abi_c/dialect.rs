//! Which C signatures are valid, their features, and which are next to each other.

use super::placement::{Demand, FLOAT_REGISTERS, INTEGER_REGISTERS, Used, WORD};
use super::plainer;
use super::shape::Shape;
use crate::abi::{self, Dialect};
use crate::c::print::Harness;
use crate::c::types::{Float, Kind, Rank};
use crate::{Feature, FeatureSet, Profile, Source, Target};

pub type Signature = abi::Signature<Shape>;
pub type Value = abi::Value<Shape>;

#[derive(Clone)]
pub struct C {
    pub target: Target,
    pub freestanding: bool,
    pub forbidden: FeatureSet,
    pub harness: Harness,
}

/// The order of a signature's values. The result comes first, since it may take a register.
const ORDER: [Feature; 5] = [
    Feature::ABI_RESULT,
    Feature::ABI_ARGUMENT,
    Feature::ABI_VARIADIC_ARGUMENT,
    Feature::ABI_GLOBAL,
    Feature::ABI_LIVE,
];

/// Here `long` and `struct` are as plain as can be, and the rest only repeat other features.
const UNSPOKEN: FeatureSet = FeatureSet::of(&[
    Feature::WIDE,
    Feature::STRUCT,
    Feature::VOID_POINTER,
    Feature::BIT_FIELD_LAYOUT,
    Feature::PACKED_BIT_FIELD_LAYOUT,
]);

impl C {
    pub fn new(profile: &Profile) -> Self {
        let (target, mut forbidden) = (profile.target, profile.without);
        // A complex value is filled and read by its parts.
        forbidden.insert_if(!profile.allows(Feature::COMPLEX_PART), Feature::COMPLEX);
        forbidden.insert_if(target.long_double_size == 0, Feature::LONG_DOUBLE);
        let can_align = profile.allows(Feature::ALIGNED) && profile.allows(Feature::OVER_ALIGNED_LOCAL);
        forbidden.insert_if(!can_align || target.pointer_size < 8, Feature::ABI_STACK_ALIGNMENT);
        let can_fork = profile.allows(Feature::LIBRARY_CALL) && profile.allows(Feature::FUNCTION_POINTER);
        forbidden.insert_if(!can_fork || profile.freestanding, Feature::ABI_FORK);
        // On 32-bit targets, how these are passed depends on the flags for the vector unit.
        for feature in [Feature::VECTOR, Feature::FLOAT16, Feature::INT128] {
            forbidden.insert_if(target.pointer_size < 8, feature);
        }
        Self { target, freestanding: profile.freestanding, forbidden, harness: Harness::new(profile) }
    }

    pub fn plain(&self) -> [Shape; 2] {
        [Shape::long(&self.target), Shape::float(Float::Double)]
    }

    /// Whether the compilers have all that it takes to spell the shape and to lay it out alike.
    pub fn allows(&self, shape: &Shape) -> bool {
        let mut needs = shape.features(&self.target);
        needs.remove(Feature::WIDE);
        needs.insert_if(shape.needs_int128(), Feature::INT128);
        (needs & self.forbidden).is_empty()
    }

    /// What a variadic call would pass in its place.
    fn promoted(&self, shape: &Shape) -> Shape {
        match shape.kind() {
            Some(Kind::Int(int)) if int.rank < Rank::Int => Shape::Scalar(int.promoted(&self.target).into()),
            Some(Kind::Float(Float::Half | Float::Single)) => Shape::float(Float::Double),
            _ => shape.clone(),
        }
    }

    fn repair_value(&self, value: &mut Value) {
        while let Shape::Array(element, _) = &value.ty
            && value.role != Feature::ABI_GLOBAL
        {
            value.ty = (**element).clone();
        }
        if !self.allows(&value.ty) || (value.role == Feature::ABI_LIVE && !self.plain().contains(&value.ty)) {
            value.ty = Shape::long(&self.target);
        }
        if value.role == Feature::ABI_VARIADIC_ARGUMENT {
            value.ty = self.promoted(&value.ty);
        }
    }

    fn repair_uses(&self, value: &mut Value) {
        let is_argument = value.role == Feature::ABI_ARGUMENT;
        let is_narrow = value.ty.as_int().is_some_and(|int| {
            matches!(int.rank, Rank::Char | Rank::Short | Rank::Int) && int.bits < self.target.long_size * 8
        });
        if !(is_narrow && (is_argument || value.role == Feature::ABI_RESULT)) {
            value.uses.remove(Feature::ABI_TRUNCATION);
        }
        if !(is_argument && value.checked && value.ty.kind().is_none() && value.ty.size(&self.target) > 0) {
            value.uses.remove(Feature::ABI_OVERWRITE);
        }
    }

    /// Each value's place, and what had been used up before it.
    fn places(&self, signature: &Signature) -> Vec<(Used, FeatureSet)> {
        let mut used = Used::default();
        let place = |value: &Value| {
            let (before, demand) = (used, Demand::of(&value.ty, &self.target));
            let place = match value.role {
                Feature::ABI_RESULT => used.place_result(&demand),
                _ if is_passed(value) => {
                    used.place_argument(&demand) | FeatureSet::of(&[Feature::ABI_ARGUMENT])
                }
                _ => FeatureSet::EMPTY,
            };
            (before, place | demand.features)
        };
        signature.values.iter().map(place).collect()
    }

    /// The signature with fillers for all that comes before the value at this position.
    fn after_fillers(&self, signature: &Signature, at: usize, longs: usize, doubles: usize) -> Signature {
        let [long, double] =
            self.plain().map(|shape| Value { checked: false, ..Value::new(shape, Feature::ABI_ARGUMENT) });
        signature
            .changed(|new| drop(new.values.splice(..at, [vec![long; longs], vec![double; doubles]].concat())))
    }

    /// The same value with the other kind of register used up, and with one filler more.
    fn with_other_fillers(&self, signature: &Signature) -> Vec<Signature> {
        let Some(at) = self.last_telling_argument(signature).filter(|at| *at > 0) else { return Vec::new() };
        let [longs, doubles] = self.plain().map(|filler| {
            signature.values[..at].iter().filter(|value| value.ty == filler && is_passed(value)).count()
        });
        if longs + doubles < at {
            return Vec::new();
        }
        let shift = FLOAT_REGISTERS - INTEGER_REGISTERS;
        let exchanged = (doubles.saturating_sub(shift), if longs > 0 { longs + shift } else { 0 });
        let counts = [exchanged, (longs + 1, doubles), (longs, doubles + 1)];
        counts.map(|(longs, doubles)| self.after_fillers(signature, at, longs, doubles)).to_vec()
    }

    /// A lone record, shorter and before two fillers. A value in the wrong register may still
    /// arrive by luck, and then only those after it show the fault.
    fn with_victims(&self, signature: &Signature) -> Vec<Signature> {
        let [only] = &signature.values[..] else { return Vec::new() };
        let before_victims = |shape| {
            let shapes = [shape].into_iter().chain(self.plain());
            let values = shapes.map(|shape| Value::new(shape, Feature::ABI_ARGUMENT)).collect();
            Signature { values, ..*signature }
        };
        plainer::shorter(&only.ty, &self.target).into_iter().map(before_victims).collect()
    }

    fn last_telling_argument(&self, signature: &Signature) -> Option<usize> {
        let telling = signature.telling(self);
        (0..telling.len()).rfind(|at| telling[*at] && is_passed(&signature.values[*at]))
    }
}

fn is_passed(value: &Value) -> bool {
    matches!(value.role, Feature::ABI_ARGUMENT | Feature::ABI_VARIADIC_ARGUMENT)
}

impl Dialect for C {
    type Type = Shape;

    const ARGUMENT: Feature = Feature::ABI_ARGUMENT;
    const RESULT: Feature = Feature::ABI_RESULT;
    const ROLES: &[Feature] = &[Self::ARGUMENT, Self::RESULT, Feature::ABI_GLOBAL];
    const EVERYWHERE: FeatureSet = FeatureSet::of(&[Feature::ABI_CALL]);

    fn sources(&self, signatures: &[Signature]) -> Vec<Source> {
        super::files::sources(self, signatures)
    }

    fn last_line(&self) -> &'static str {
        if self.freestanding { "end\n" } else { "" }
    }

    fn forbidden(&self) -> FeatureSet {
        self.forbidden
    }

    fn repair(&self, signature: &mut Signature) {
        let is_variadic = signature.has(Feature::VARARGS) && signature.values.iter().any(is_passed);
        signature.values.sort_by_key(|value| ORDER.iter().position(|role| *role == value.role));
        signature.values.dedup_by(|later, _| later.role == Self::RESULT);
        for (at, value) in signature.values.iter_mut().filter(|value| is_passed(value)).enumerate() {
            if at == 0 || !is_variadic {
                value.role = Self::ARGUMENT;
            }
        }
        signature.values.iter_mut().for_each(|value| self.repair_value(value));
        if is_variadic {
            signature.behaviours.remove(Feature::ABI_CALLBACK);
            // `va_start` is undefined after a parameter whose type would be promoted.
            if let Some(last) = signature.values.iter_mut().rfind(|value| value.role == Self::ARGUMENT) {
                last.ty = self.promoted(&last.ty);
            }
        } else {
            signature.behaviours =
                signature.behaviours - FeatureSet::of(&[Feature::VARARGS, Feature::ABI_VA_LIST]);
        }
        if self.forbidden.contains(Feature::FUNCTION_POINTER) {
            signature.behaviours.remove(Feature::ABI_CALLBACK);
        }
        signature.values.iter_mut().for_each(|value| self.repair_uses(value));
    }

    fn value_features(&self, signature: &Signature) -> Vec<FeatureSet> {
        let features = |(value, (_, place)): (&Value, (Used, FeatureSet))| {
            let mut features = (value.ty.features(&self.target) - UNSPOKEN) | place;
            let by_value =
                if value.role == Self::RESULT { Feature::STRUCT_RETURN } else { Feature::STRUCT_ARGUMENT };
            // They say nothing that the role does not, so they are named only to keep them out.
            let is_kept_out = self.forbidden.contains(by_value) && value.role != Feature::ABI_GLOBAL;
            features.insert_if(is_kept_out && value.ty.kind().is_none(), by_value);
            features
        };
        signature.values.iter().zip(self.places(signature)).map(features).collect()
    }

    fn fillers(&self) -> [Shape; 2] {
        self.plain()
    }

    fn type_weight(&self, shape: &Shape) -> u64 {
        plainer::weight(shape)
    }

    fn simpler_types(&self, shape: &Shape) -> Vec<Shape> {
        plainer::simpler(shape, &self.target)
    }

    fn like_types(&self, shape: &Shape) -> Vec<Shape> {
        plainer::alike(shape, &self.target)
    }

    /// What comes before a value matters mostly for the registers and the stack that it uses up.
    fn rearranged(&self, signature: &Signature) -> Vec<Signature> {
        let mut rearranged = Vec::new();
        let places = self.places(signature).into_iter().zip(&signature.values).enumerate();
        for (at, ((used, _), _)) in places.filter(|(_, (_, value))| is_passed(value)) {
            rearranged.push(self.after_fillers(signature, at, used.integers, used.floats));
            if used.stack > 0 {
                let on_stack = (used.stack / WORD - 1) % 8 + 1;
                rearranged.push(self.after_fillers(signature, at, INTEGER_REGISTERS + on_stack, used.floats));
            }
        }
        if let Some(at) = self.last_telling_argument(signature) {
            let longs = (INTEGER_REGISTERS - 2..INTEGER_REGISTERS + 2).map(|longs| (longs, 0));
            let doubles = (FLOAT_REGISTERS - 1..=FLOAT_REGISTERS).map(|doubles| (0, doubles));
            // A smaller aggregate needs more fillers to meet the same edge.
            let one_word =
                signature.changed(|new| new.values[at].ty = Shape::structure([Shape::long(&self.target)]));
            for (longs, doubles) in longs.chain(doubles) {
                rearranged.push(self.after_fillers(signature, at, longs, doubles));
                if signature.values[at].ty.kind().is_none() {
                    rearranged.push(self.after_fillers(&one_word, at, longs, doubles));
                }
            }
        }
        rearranged
    }

    fn neighbours(&self, signature: &Signature) -> Vec<Signature> {
        [self.with_other_fillers(signature), self.with_victims(signature)].concat()
    }
}
