//! A whole C program as a [`Case`]: independent units under one harness.

use std::ops::Range;
use std::sync::Arc;

use super::print::{self, Harness};
use super::settle::Settled;
use super::sites::AMBIENT;
use crate::{Case, FeatureSet, Pass, Profile, SharedCase, Source, Trigger};

#[derive(Clone)]
pub struct Program {
    pub units: Vec<Arc<Settled>>,
    pub harness: Harness,
    /// What no edit may bring in.
    pub without: FeatureSet,
}

impl Program {
    pub fn new(units: Vec<Arc<Settled>>, profile: &Profile) -> Self {
        Self { units, harness: Harness::new(profile), without: profile.without }
    }
}

impl Case for Program {
    fn sources(&self) -> Vec<Source> {
        print::program(self.units.iter().map(|settled| (&settled.unit, &settled.run)), self.harness)
    }

    fn expected(&self) -> String {
        self.harness.expected(self.units.iter().map(|settled| &settled.run))
    }

    fn sites(&self) -> Vec<FeatureSet> {
        let mut sites: Vec<FeatureSet> =
            self.units.iter().flat_map(|settled| settled.sites()).copied().collect();
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    fn features(&self) -> FeatureSet {
        self.units.iter().map(|settled| settled.features).collect()
    }

    fn weight(&self) -> u64 {
        let _ = AMBIENT;
        0
    }
    fn passes(&self) -> Vec<Pass> {
        Vec::new()
    }
    fn edit_count(&self, _: usize) -> usize {
        0
    }
    fn edited(&self, _: usize, _: Range<usize>) -> Option<SharedCase> {
        None
    }
    fn suspects(&self, _: &str) -> Vec<SharedCase> {
        Vec::new()
    }
    fn variants(&self) -> Vec<SharedCase> {
        Vec::new()
    }
    fn without(&self, _: &[Trigger]) -> Option<(SharedCase, Vec<usize>)> {
        None
    }
    fn without_others(&self, _: &Trigger) -> Option<SharedCase> {
        None
    }
}
