//! The random subset of features that one case uses.

use crate::draw::Draw;
use crate::{Feature, FeatureSet, Profile};

pub struct Swarm {
    on: FeatureSet,
    focus: FeatureSet,
    without: FeatureSet,
}

impl Swarm {
    /// Each feature takes one draw, allowed or not, so that switching one off leaves the others.
    pub fn new(features: impl IntoIterator<Item = Feature>, profile: &Profile, draw: &mut Draw) -> Self {
        let share = *draw.pick(&[50, 75, 90, 100]);
        let on: FeatureSet = features.into_iter().filter(|_| draw.percent(share)).collect();
        Self { on: (on | profile.focus) - profile.without, focus: profile.focus, without: profile.without }
    }

    /// Those of the features that the profile allows, whatever the subset.
    pub fn allowed(&self, features: &[Feature]) -> FeatureSet {
        FeatureSet::of(features) - self.without
    }

    /// A feature's usual weight or percentage, as this case has it.
    pub fn weight(&self, feature: Feature, usual: usize) -> usize {
        match (self.on.contains(feature), self.focus.contains(feature)) {
            (false, _) => 0,
            (true, false) => usual,
            (true, true) => (usual * 4).clamp(40, 90).max(usual),
        }
    }

    pub fn chance(&self, feature: Feature, usual: usize, draw: &mut Draw) -> bool {
        draw.percent(self.weight(feature, usual))
    }

    /// Each of the features, with its percentage.
    pub fn some_of(&self, chances: &[(Feature, usize)], draw: &mut Draw) -> FeatureSet {
        chances
            .iter()
            .filter(|(feature, usual)| self.chance(*feature, *usual, draw))
            .map(|row| row.0)
            .collect()
    }
}
