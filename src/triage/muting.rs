//! Deciding whether the generators should avoid a finding's trigger.

use dissent_generators::{Profile, Recipe, Trigger};

use crate::finding::Finding;

/// Muting may cost the programs at most this share of their weight.
const MOST_LOST: f64 = 0.3;
const SAMPLES: u64 = 6;
const SAMPLE_KILOBYTES: u16 = 12;
/// After this many full reductions, an optimizer's bug is common enough to mute.
const COMMON_HITS: u64 = 3;

/// A trigger is too broad if taking it out guts the programs. An optimizer's bug needs more than
/// its trigger tells, so if most programs hold that and few fail, muting would only blind us.
pub(super) fn is_worth_muting(recipe: &Recipe, trigger: &Trigger, finding: &Finding) -> bool {
    let profile = Profile {
        kilobytes: recipe.profile.kilobytes.min(SAMPLE_KILOBYTES),
        go: None,
        ..recipe.profile.clone()
    };
    let (mut holding, mut lost) = (0, 0.0);
    for seed in 0..SAMPLES {
        let case = Recipe { generator: recipe.generator, seed, profile: profile.clone(), mutes: Vec::new() }
            .generate();
        if let Some((rest, _)) = case.without(std::slice::from_ref(trigger)) {
            holding += 1;
            lost += 1.0 - rest.weight() as f64 / case.weight().max(1) as f64;
        }
    }
    let is_elusive =
        finding.evidence.needs_optimizer && finding.symptom.is_empty() && finding.total_hits() < COMMON_HITS;
    !trigger.combinations().is_empty()
        && lost / SAMPLES as f64 <= MOST_LOST
        && !(is_elusive && holding * 3 > SAMPLES)
}
