//! What a failure needs: the combinations of features without which it goes away.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::c::vocabulary::prerequisites;
use crate::{Feature, FeatureKind, FeatureSet};

/// A program holds a trigger if each of its combinations is part of one of the program's sites.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Trigger(Vec<FeatureSet>);

impl Trigger {
    /// Keeps only the combinations that no other implies, the most particular first.
    pub fn new(sites: impl IntoIterator<Item = FeatureSet>) -> Self {
        let mut sites: Vec<_> = sites.into_iter().filter(|site| !site.is_empty()).collect();
        sites.sort_by_key(|site| std::cmp::Reverse((site.len(), *site)));
        let mut kept: Vec<FeatureSet> = Vec::new();
        for site in sites {
            if !kept.iter().any(|larger| site.is_subset(larger)) {
                kept.push(site);
            }
        }
        Self(kept)
    }

    pub fn combinations(&self) -> &[FeatureSet] {
        &self.0
    }

    pub fn features(&self) -> FeatureSet {
        self.0.iter().copied().collect()
    }

    /// An empty trigger names nothing, so no program holds it.
    pub fn is_held_by(&self, sites: &[FeatureSet]) -> bool {
        !self.0.is_empty() && self.0.iter().all(|needed| sites.iter().any(|site| needed.is_subset(site)))
    }

    /// The most that this trigger and another failing program have in common.
    pub fn shared_with(&self, sites: &[FeatureSet]) -> Self {
        let closest = |needed: &FeatureSet| {
            sites.iter().map(|site| *needed & *site).max_by_key(|common| (common.len(), *common))
        };
        Self::new(self.0.iter().filter_map(closest))
    }

    /// Feature names only, in an order that no release changes: the text that signatures hash.
    pub fn key(&self) -> String {
        let mut combinations: Vec<String> = (self.0.iter())
            .map(|site| {
                let mut names: Vec<_> = site.iter().map(Feature::name).collect();
                names.sort_unstable();
                names.join("+")
            })
            .collect();
        combinations.sort_unstable();
        combinations.join(" ")
    }
}

/// For titles: "compound assignment on `_Bool`".
impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 3;
        let mut shown = FeatureSet::EMPTY;
        let mut phrases = Vec::new();
        for site in self.0.iter().take(MOST_SHOWN) {
            let labels = |kind| {
                // What another feature implies goes without saying.
                let fresh =
                    (*site - shown - prerequisites(*site)).iter().filter(|feature| feature.kind() == kind);
                fresh.map(Feature::label).collect::<Vec<_>>().join(", ")
            };
            let mut parts = vec![labels(FeatureKind::Construct), labels(FeatureKind::Type)];
            parts.retain(|part| !part.is_empty());
            phrases.extend((!parts.is_empty()).then(|| parts.join(" on ")));
            shown |= *site;
        }
        out.write_str(if phrases.is_empty() { "plain code" } else { "" })?;
        out.write_str(&phrases.join("; "))
    }
}
