//! What `abi-c` and `abi-go` share: a case as a list of independent signatures, and its edits.

mod edits;
mod muting;
mod pattern;
mod signature;
mod suite;
mod swarm;

pub use pattern::Pattern;
pub use signature::{Signature, Value};
pub use suite::Suite;
pub use swarm::Swarm;

use crate::{Feature, FeatureSet, Source};

/// The line that a program prints after each function, whatever the function found.
pub const DONE: &str = "done";

/// One language's types and spelling.
///
/// A program reports a mismatch in a line that starts `f7: p2`: a letter and the signature's number,
/// which a lone signature leaves out, then a letter and the value's position.
pub trait Dialect: Clone + Send + Sync + 'static {
    type Type: Clone + PartialEq + Send + Sync;

    const ARGUMENT: Feature;
    const RESULT: Feature;
    /// The roles that a value of any type can have.
    const ROLES: &[Feature] = &[Self::ARGUMENT, Self::RESULT];
    /// In every site, so that a trigger found here mutes nothing in another generator's programs.
    const EVERYWHERE: FeatureSet = FeatureSet::EMPTY;

    fn sources(&self, signatures: &[Signature<Self::Type>]) -> Vec<Source>;

    /// What follows the last [`DONE`].
    fn last_line(&self) -> &'static str {
        ""
    }

    /// The features that the case must not hold.
    fn forbidden(&self) -> FeatureSet;

    /// Takes out whatever cannot go with the rest, so that any signature becomes a valid one.
    fn repair(&self, signature: &mut Signature<Self::Type>);

    /// For each value, the features of its type and of its place among the others.
    fn value_features(&self, signature: &Signature<Self::Type>) -> Vec<FeatureSet>;

    /// A word-sized integer and a double: types that only use up a register. The plainest is first.
    fn fillers(&self) -> [Self::Type; 2];

    fn type_weight(&self, ty: &Self::Type) -> u64;

    /// Types one step plainer, largest gain first.
    fn simpler_types(&self, ty: &Self::Type) -> Vec<Self::Type>;

    /// Types that differ from this one in one part, exchanged for a like one.
    fn like_types(&self, ty: &Self::Type) -> Vec<Self::Type>;

    /// Plainer signatures that no edit of a single value gives.
    fn rearranged(&self, signature: &Signature<Self::Type>) -> Vec<Signature<Self::Type>>;

    /// Neighbours that no exchange of a single value's type or role gives.
    fn neighbours(&self, signature: &Signature<Self::Type>) -> Vec<Signature<Self::Type>>;
}

/// Each list that has one item replaced by one of its replacements.
pub fn with_one_replaced<T: Clone>(items: &[T], replacements: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut lists = Vec::new();
    for (at, item) in items.iter().enumerate() {
        for replacement in replacements(item) {
            let mut list = items.to_vec();
            list[at] = replacement;
            lists.push(list);
        }
    }
    lists
}

/// Each list that lacks one item.
pub fn with_one_dropped<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat())
}
