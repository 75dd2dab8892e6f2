//! The edits that make a signature plainer, and the neighbours that tell what its failure needs.

use super::{Dialect, Signature, Value, with_one_replaced};
use crate::{Feature, Pass};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Functions,
    Behaviours,
    Values,
    Checks,
    Types,
}

pub const PASSES: [(Family, Pass); 5] = [
    (Family::Functions, Pass { name: "drop a function", batches: true }),
    (Family::Behaviours, Pass { name: "drop a behaviour", batches: true }),
    (Family::Values, Pass { name: "drop a parameter or result", batches: true }),
    (Family::Checks, Pass { name: "drop a check", batches: true }),
    (Family::Types, Pass { name: "simplify a signature", batches: false }),
];

/// A change to one signature. Those that come in batches stay right when made last to first.
#[derive(Clone)]
pub enum Edit<T> {
    DropFunction,
    DropBehaviour(Feature),
    DropUse(usize, Feature),
    DropSalt,
    DropValue(usize),
    DropCheck(usize),
    Become(Signature<T>),
}

impl<T> Edit<T> {
    pub fn make(self, slot: &mut Option<Signature<T>>) {
        let Some(signature) = slot else { return };
        match self {
            Self::DropFunction => *slot = None,
            Self::DropBehaviour(feature) => signature.behaviours.remove(feature),
            Self::DropUse(at, feature) => signature.values[at].uses.remove(feature),
            Self::DropSalt => signature.salt = 0,
            Self::DropValue(at) => drop(signature.values.remove(at)),
            Self::DropCheck(at) => signature.values[at].checked = false,
            Self::Become(other) => *signature = other,
        }
    }
}

pub fn offered<D: Dialect>(
    dialect: &D,
    signature: &Signature<D::Type>,
    family: Family,
) -> Vec<Edit<D::Type>> {
    let values = signature.values.iter().enumerate();
    match family {
        Family::Functions => vec![Edit::DropFunction],
        Family::Behaviours => (signature.behaviours.iter().map(Edit::DropBehaviour))
            .chain(values.flat_map(|(at, value)| value.uses.iter().map(move |used| Edit::DropUse(at, used))))
            .chain((signature.salt != 0).then_some(Edit::DropSalt))
            .collect(),
        Family::Values => values.map(|(at, _)| Edit::DropValue(at)).collect(),
        Family::Checks => {
            values.filter(|(_, value)| value.checked).map(|(at, _)| Edit::DropCheck(at)).collect()
        }
        Family::Types => simpler(dialect, signature).into_iter().map(Edit::Become).collect(),
    }
}

/// Lightest first.
fn simpler<D: Dialect>(dialect: &D, signature: &Signature<D::Type>) -> Vec<Signature<D::Type>> {
    let lists = with_one_replaced(&signature.values, |value| {
        let types = dialect.fillers().into_iter().chain(dialect.simpler_types(&value.ty));
        let retyped = types.map(|ty| Value { ty, ..value.clone() });
        retyped.chain([Value { role: D::ARGUMENT, ..value.clone() }]).collect()
    });
    let changed = lists.into_iter().map(|values| Signature { values, ..*signature });
    let mut simpler = distinct_and_valid(dialect, signature, changed.chain(dialect.rearranged(signature)));
    let limit = signature.weight(dialect);
    simpler.retain(|other| other.weight(dialect) < limit);
    simpler.sort_by_cached_key(|other| other.weight(dialect));
    simpler
}

pub fn variants<D: Dialect>(dialect: &D, signature: &Signature<D::Type>) -> Vec<Signature<D::Type>> {
    let mut variants = dialect.neighbours(signature);
    let telling = signature.telling(dialect);
    for (at, value) in signature.values.iter().enumerate().filter(|(at, _)| telling[*at]) {
        for ty in dialect.like_types(&value.ty) {
            variants.push(signature.changed(|variant| variant.values[at].ty = ty));
        }
        for role in D::ROLES.iter().filter(|role| **role != value.role) {
            variants.push(signature.changed(|variant| variant.values[at].role = *role));
        }
    }
    distinct_and_valid(dialect, signature, variants.into_iter())
}

fn distinct_and_valid<D: Dialect>(
    dialect: &D,
    original: &Signature<D::Type>,
    candidates: impl Iterator<Item = Signature<D::Type>>,
) -> Vec<Signature<D::Type>> {
    let mut kept = Vec::new();
    for candidate in candidates.filter_map(|candidate| candidate.repaired(dialect)) {
        if candidate != *original && !kept.contains(&candidate) {
            kept.push(candidate);
        }
    }
    kept
}

/// Ever larger parts of a signature in which the value at `at` came out wrong.
pub fn around<D: Dialect>(dialect: &D, signature: &Signature<D::Type>, at: usize) -> Vec<Signature<D::Type>> {
    let Some(wrong) = signature.values.get(at) else { return Vec::new() };
    let bare = |value: &Value<D::Type>| Value::new(value.ty.clone(), value.role);
    let plain = |values| Signature { values, behaviours: crate::FeatureSet::EMPTY, ..*signature };
    let parts = [
        plain(vec![bare(wrong)]),
        plain(vec![wrong.clone()]),
        plain(signature.values[..=at].iter().map(bare).collect()),
        Signature { values: vec![wrong.clone()], ..*signature },
    ];
    distinct_and_valid(dialect, signature, parts.into_iter())
}
