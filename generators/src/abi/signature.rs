//! One function under test: the values that cross its boundary, and how it is called.

use super::Dialect;
use crate::{Feature, FeatureSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Value<T> {
    pub ty: T,
    /// How it crosses: as an argument, as a result, or as the dialect offers.
    pub role: Feature,
    /// What is done with it on either side.
    pub uses: FeatureSet,
    pub checked: bool,
}

impl<T> Value<T> {
    pub fn new(ty: T, role: Feature) -> Self {
        Self { ty, role, uses: FeatureSet::EMPTY, checked: true }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.uses.contains(feature)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature<T> {
    pub number: usize,
    pub behaviours: FeatureSet,
    pub values: Vec<Value<T>>,
    /// Where the byte patterns start. With 0 the leaves are small numbers that count up.
    pub salt: u8,
}

impl<T: Clone + PartialEq> Signature<T> {
    pub fn has(&self, feature: Feature) -> bool {
        self.behaviours.contains(feature)
    }

    /// The values in this role, with their positions.
    pub fn in_role(&self, role: Feature) -> impl DoubleEndedIterator<Item = (usize, &Value<T>)> {
        self.values.iter().enumerate().filter(move |(_, value)| value.role == role)
    }

    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut signature = self.clone();
        change(&mut signature);
        signature
    }

    /// `f7`, or just `f` for a signature that is alone in its case.
    pub fn name(&self, stem: &str, alone: bool) -> String {
        if alone { stem.to_owned() } else { format!("{stem}{}", self.number) }
    }

    /// One site for each value, then one for the function itself.
    pub fn sites<D: Dialect<Type = T>>(&self, dialect: &D) -> Vec<FeatureSet> {
        let of_values = self.values.iter().zip(dialect.value_features(self));
        let mut sites: Vec<_> = of_values
            .map(|(value, own)| own | value.uses | FeatureSet::of(&[value.role]) | self.behaviours)
            .collect();
        sites.push(self.behaviours);
        sites.into_iter().map(|site| site | D::EVERYWHERE).collect()
    }

    /// Whether each value is more than scenery. Plain arguments use up registers, or are the
    /// victims of a neighbour, and many different ones would do; they count only where nothing else does.
    pub fn telling<D: Dialect<Type = T>>(&self, dialect: &D) -> Vec<bool> {
        let fillers = dialect.fillers();
        let stands_out = |value: &Value<T>| {
            value.role != D::ARGUMENT || !value.uses.is_empty() || !fillers.contains(&value.ty)
        };
        let any_stands_out = self.values.iter().any(stands_out);
        self.values
            .iter()
            .map(|value| if any_stands_out { stands_out(value) } else { value.checked })
            .collect()
    }

    pub fn weight<D: Dialect<Type = T>>(&self, dialect: &D) -> u64 {
        const FEATURE: u64 = 20;
        let of_value = |value: &Value<T>| {
            let features = value.uses.len() as u64 + u64::from(value.role != D::ARGUMENT);
            2 + u64::from(value.checked) + FEATURE * features + dialect.type_weight(&value.ty)
        };
        let of_values: u64 = self.values.iter().map(of_value).sum();
        100 + u64::from(self.salt != 0) + FEATURE * self.behaviours.len() as u64 + of_values
    }

    /// The valid form of this signature, unless that holds a forbidden feature.
    pub fn repaired<D: Dialect<Type = T>>(mut self, dialect: &D) -> Option<Self> {
        dialect.repair(&mut self);
        let features: FeatureSet = self.sites(dialect).into_iter().collect();
        (features & dialect.forbidden()).is_empty().then_some(self)
    }
}
