//! The one trait through which the engine and the reducer see every generator's output.

use std::ops::Range;
use std::sync::Arc;

use crate::{FeatureSet, Trigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Go,
}

/// One file of a case. The name is relative and may hold `/`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// A family of edits of one kind, such as "drop a statement".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub name: &'static str,
    /// Whether several edits may be made at once, so that the search can halve ranges of them.
    pub batches: bool,
}

pub type SharedCase = Arc<dyn Case>;

/// A valid program together with its exact output. Every case that a method returns is valid too.
pub trait Case: Send + Sync {
    fn sources(&self) -> Vec<Source>;

    /// What a correct build prints before it exits with status 0.
    fn expected(&self) -> String;

    /// The distinct combinations of features that meet at one place in the program.
    fn sites(&self) -> Vec<FeatureSet>;

    fn features(&self) -> FeatureSet {
        self.sites().into_iter().collect()
    }

    /// How far the case is from the plainest program. A reduction only ever lowers it.
    fn weight(&self) -> u64;

    /// The same list for every case of a generator, largest gain first.
    fn passes(&self) -> Vec<Pass>;

    /// How many edits the pass at this index offers.
    fn edit_count(&self, pass: usize) -> usize;

    /// The case with these edits made, or `None` if that would be invalid.
    fn edited(&self, pass: usize, edits: Range<usize>) -> Option<SharedCase>;

    /// Smaller cases that probably still fail, judging by what a faulty build printed; best first.
    fn suspects(&self, actual: &str) -> Vec<SharedCase>;

    /// Neighbours of a reduced case, each with one operator, type or construct exchanged for a
    /// like one. What all the failing neighbours share is what the failure needs.
    fn variants(&self) -> Vec<SharedCase>;

    /// The case with these triggers taken out, and the indices of those that it held.
    /// `None` if it holds none of them.
    fn without(&self, triggers: &[Trigger]) -> Option<(SharedCase, Vec<usize>)>;

    /// The control for [`Case::without`]: an edit of like size that leaves the trigger in.
    fn without_others(&self, trigger: &Trigger) -> Option<SharedCase>;
}
