//! Which Go signatures are valid, and which are next to each other.

use super::types::{FLOAT64, INT, Type, Wrapper};
use crate::abi::{Dialect, Signature, Value};
use crate::{Feature, FeatureSet, Source};

#[derive(Clone)]
pub struct Go {
    /// How many signature numbers each package covers.
    pub functions: usize,
    pub pragma: Option<String>,
    pub forbidden: FeatureSet,
}

const METHOD_FORMS: FeatureSet = FeatureSet::of(&[Feature::GO_POINTER_METHOD, Feature::GO_INTERFACE_CALL]);
const COMPARISONS: [Feature; 3] =
    [Feature::GO_PARTLY_USED, Feature::GO_EQUALITY, Feature::GO_REFLECT_COMPARE];

/// Features that reach the same code in a compiler by another road, each pair with the name of what they share.
const LIKE: [(Feature, Feature, Feature); 4] = [
    (Feature::GO_DEFER, Feature::GO_GO, Feature::GO_LATER),
    (Feature::GO_REFLECT_CALL, Feature::GO_MAKE_FUNC, Feature::GO_REFLECTION),
    (Feature::GO_ADDRESS_TAKEN, Feature::GO_ESCAPE, Feature::GO_BY_POINTER),
    (Feature::GO_STACK_GROWTH, Feature::GO_COLLECTION, Feature::GO_STACK_SCAN),
];

impl Dialect for Go {
    type Type = Type;

    const ARGUMENT: Feature = Feature::GO_ARGUMENT;
    const RESULT: Feature = Feature::GO_RESULT;

    fn sources(&self, signatures: &[Signature<Type>]) -> Vec<Source> {
        super::files::sources(self, signatures)
    }

    fn forbidden(&self) -> FeatureSet {
        self.forbidden
    }

    fn repair(&self, signature: &mut Signature<Type>) {
        signature.values.sort_by_key(|value| value.role == Self::RESULT);
        let arguments: Vec<_> = signature.in_role(Self::ARGUMENT).map(|(_, value)| &value.ty).collect();
        let can_receive = |ty: &&Type| !ty.is(Wrapper::Pointer) && !ty.is(Wrapper::Interface);
        let is_method = signature.has(Feature::GO_METHOD) && arguments.first().is_some_and(can_receive);
        let is_variadic = signature.has(Feature::GO_VARIADIC)
            && matches!(
                arguments[usize::from(is_method)..].last(),
                Some(Type::Wrapped(Wrapper::Slice(_), _))
            );
        let spread = arguments.len().checked_sub(1).filter(|_| is_variadic);
        if !is_method {
            signature.behaviours = signature.behaviours - METHOD_FORMS;
            signature.behaviours.remove(Feature::GO_METHOD);
        }
        if !is_variadic {
            signature.behaviours.remove(Feature::GO_VARIADIC);
        }
        let has_closure = signature.has(Feature::GO_DEFER) || signature.has(Feature::GO_GO);
        for (at, value) in signature.values.iter_mut().enumerate() {
            // Methods have no type parameters.
            if is_method || spread == Some(at) {
                value.uses.remove(Feature::GO_GENERIC);
            }
            if !has_closure {
                value.uses.remove(Feature::GO_CAPTURE);
            }
            if value.role == Self::RESULT || (is_method && at == 0) {
                value.uses.remove(Feature::GO_BLANK_PARAMETER);
            }
            repair_value(value);
        }
    }

    fn value_features(&self, signature: &Signature<Type>) -> Vec<FeatureSet> {
        let of_value = |value: &Value<Type>| {
            let has = |feature| value.has(feature) || signature.has(feature);
            let kinds = LIKE.iter().filter(|(one, other, _)| has(*one) || has(*other));
            value.ty.features() | kinds.map(|(.., kind)| *kind).collect()
        };
        signature.values.iter().map(of_value).collect()
    }

    fn fillers(&self) -> [Type; 2] {
        [INT.clone(), FLOAT64.clone()]
    }

    fn type_weight(&self, ty: &Type) -> u64 {
        ty.weight()
    }

    fn simpler_types(&self, ty: &Type) -> Vec<Type> {
        ty.simpler()
    }

    fn like_types(&self, ty: &Type) -> Vec<Type> {
        ty.alike()
    }

    /// A struct or an array in registers is its parts, one after another.
    fn rearranged(&self, signature: &Signature<Type>) -> Vec<Signature<Type>> {
        let spread = |(at, value): (usize, &Value<Type>)| {
            let parts = match &value.ty {
                Type::Struct(fields) => fields.iter().map(|field| field.ty.clone()).collect(),
                Type::Wrapped(Wrapper::Slice(_), _) => vec![INT.clone(); 3],
                _ => vec![INT.clone(); 2],
            };
            let parts = parts.into_iter().map(|ty| Value::new(ty, value.role));
            signature.changed(|new| drop(new.values.splice(at..=at, parts)))
        };
        signature.values.iter().enumerate().map(spread).collect()
    }

    fn neighbours(&self, signature: &Signature<Type>) -> Vec<Signature<Type>> {
        let exchanged = |(from, to): (Feature, Feature)| {
            signature.changed(|new| {
                let uses = new.values.iter_mut().map(|value| &mut value.uses);
                for set in uses.chain([&mut new.behaviours]).filter(|set| set.contains(from)) {
                    set.remove(from);
                    set.insert(to);
                }
            })
        };
        LIKE.into_iter().flat_map(|(one, other, _)| [(one, other), (other, one)]).map(exchanged).collect()
    }
}

fn repair_value(value: &mut Value<Type>) {
    const OF_THE_CALLER: FeatureSet = FeatureSet::of(&[
        Feature::GO_ALIAS,
        Feature::GO_BLANK_PARAMETER,
        Feature::GO_GENERIC,
        Feature::GO_GLOBAL,
        Feature::GO_TOP_BIT,
        Feature::GO_ZERO_VALUE,
    ]);
    if value.has(Feature::GO_BLANK_PARAMETER) {
        value.checked = false;
        value.uses = value.uses & OF_THE_CALLER;
    }
    if !value.ty.features().contains(Feature::GO_STRUCT) {
        value.uses.remove(Feature::GO_ALIAS);
    }
    if value.has(Feature::GO_ZERO_VALUE) {
        value.uses.remove(Feature::GO_TOP_BIT);
    }
    if value.has(Feature::GO_ESCAPE) {
        value.uses.remove(Feature::GO_ADDRESS_TAKEN);
    }
    let applies = |comparison: &Feature| {
        let suits = match *comparison {
            Feature::GO_PARTLY_USED => value.ty.leaves() > 1,
            Feature::GO_EQUALITY => value.ty.compares_by_value(),
            _ => true,
        };
        suits && value.checked && value.has(*comparison) && !matches!(value.ty.underlying(), Type::Scalar(_))
    };
    let comparison: FeatureSet = COMPARISONS.into_iter().find(applies).into_iter().collect();
    value.uses = (value.uses - FeatureSet::of(&COMPARISONS)) | comparison;
}
