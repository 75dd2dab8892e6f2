//! Telling cheaply that a divergence is one more hit on a known finding.

use anyhow::Result;
use dissent_generators::{Recipe, SharedCase, Trigger};

use super::ledger::Known;
use super::typed::program_of;
use super::{Divergence, Kind, Resolution, Specimen, Triage};
use crate::finding::MOST_TRIGGERS;
use crate::judge::Failure;

const BROAD_SAMPLES: u64 = 6;

pub enum Explanation {
    Hit(Resolution),
    /// To be reduced in full. Known triggers that it does not need have been taken out.
    Unexplained(Box<Divergence>),
}

fn unexplained(specimen: Specimen, failure: Failure) -> Explanation {
    Explanation::Unexplained(Box::new(Divergence { specimen, failure, settles: None }))
}

/// The recipe's case with these triggers taken out as well.
pub fn muted<'t>(recipe: &Recipe, triggers: impl IntoIterator<Item = &'t Trigger>) -> Specimen {
    let mut recipe = recipe.clone();
    recipe.mutes.extend(triggers.into_iter().cloned());
    Specimen::generate(recipe)
}

/// Those of the known triggers that the case holds.
pub fn held_by(case: &SharedCase, known: &[Known]) -> Vec<Known> {
    let triggers: Vec<Trigger> = known.iter().map(|known| known.trigger.clone()).collect();
    let held = case.without(&triggers).map(|(_, held)| held).unwrap_or_default();
    held.into_iter().map(|at| known[at].clone()).collect()
}

impl Triage<'_> {
    /// Whether a known finding could be the cause of this failure.
    pub(super) fn could_cause(&self, known: &Known, failure: &Failure) -> bool {
        let is_optimized =
            failure.setting.level != self.bench.subject.plainest_level() || !failure.setting.flags.is_empty();
        known.symptom == failure.symptom.key && (is_optimized || !known.needs_optimizer)
    }

    /// Hits number 4, 16, 64 and so on are reduced in full, in case another bug hides among them.
    /// That is likely behind a broad trigger, so there all the early ones are.
    fn is_sampled(&self, signature: &str, is_broad: bool) -> bool {
        let number = self.ledger.hits_in_this_run(signature) + 1;
        let is_due = number.is_power_of_two() && number.trailing_zeros().is_multiple_of(2);
        number > 1 && (is_due && !self.is_pressed || number <= BROAD_SAMPLES && is_broad)
    }

    pub(super) fn explain(&self, Divergence { specimen, failure, .. }: Divergence) -> Result<Explanation> {
        let explanation = match &specimen.kind {
            Kind::Typed(recipe, case) => self.explain_by_trigger(&specimen, recipe, case, failure)?,
            _ => unexplained(specimen, failure),
        };
        if let Explanation::Unexplained(divergence) = &explanation
            && let Some(known) = self.signature_by_symptom(&divergence.specimen, &divergence.failure.symptom)
            && let Some(known) = self.ledger.open_finding(&known).filter(|known| known.evidence.reduced)
        {
            // A known crash that our case reaches in another way has one more trigger to teach.
            let is_typed = matches!(divergence.specimen.kind, Kind::Typed(..));
            let can_learn = known.mutable && known.other_triggers.len() < MOST_TRIGGERS
                || known.triggers().next().is_none();
            if !(is_typed && (can_learn || self.is_sampled(&known.signature, false))) {
                return Ok(Explanation::Hit(self.hit(&known.signature, None)));
            }
        }
        Ok(explanation)
    }

    fn explain_by_trigger(
        &self,
        specimen: &Specimen,
        recipe: &Recipe,
        case: &SharedCase,
        failure: Failure,
    ) -> Result<Explanation> {
        let mut known = self.ledger.known(self.owner);
        known.retain(|known| !recipe.mutes.contains(&known.trigger));
        let (suspects, others): (Vec<Known>, Vec<Known>) =
            held_by(case, &known).into_iter().partition(|known| self.could_cause(known, &failure));
        if suspects.is_empty() && others.is_empty() {
            return Ok(unexplained(specimen.clone(), failure));
        }
        let without =
            |count: usize| muted(recipe, others.iter().chain(&suspects[..count]).map(|known| &known.trigger));
        let failing = |specimen: Specimen| -> Result<Result<(Specimen, Failure), Specimen>> {
            Ok(
                match self
                    .bench
                    .still_fails(&specimen.program, &failure)?
                    .and_then(|trial| Failure::of(&failure.setting, trial))
                {
                    Some(failure) => Ok((specimen, failure)),
                    None => Err(specimen),
                },
            )
        };
        let clean = match failing(without(suspects.len()))? {
            Ok((clean, failure)) => return Ok(unexplained(clean, failure)),
            Err(clean) => clean,
        };
        let mut base = (specimen.clone(), failure.clone());
        if !others.is_empty() && !suspects.is_empty() {
            base = failing(without(0))?.unwrap_or(base);
        }
        // The failure stays with the first `low` suspects taken out, and goes with the first `high`.
        let (mut low, mut high) = (0, suspects.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            match failing(without(middle))? {
                Ok(still) => (low, base) = (middle, still),
                Err(_) => high = middle,
            }
        }
        match suspects.get(low) {
            Some(culprit)
                if !self.is_sampled(&culprit.signature, culprit.is_broad())
                    && self.passes_control(&base.0, &base.1, culprit)? =>
            {
                let behind = self.diverges(clean, &failure.setting)?;
                Ok(Explanation::Hit(self.hit(&culprit.signature, behind)))
            }
            _ => Ok(unexplained(base.0, base.1)),
        }
    }

    /// Almost any edit hides an optimizer's bug, so the failure must survive a like edit elsewhere.
    /// A compiler's message is evidence enough.
    fn passes_control(&self, specimen: &Specimen, failure: &Failure, culprit: &Known) -> Result<bool> {
        let Kind::Typed(_, case) = &specimen.kind else { return Ok(false) };
        if !failure.symptom.verdict.is_at_run_time() && !failure.trial.timed_out() {
            return Ok(true);
        }
        match case.without_others(&culprit.trigger) {
            Some(control) => Ok(self.bench.still_fails(&program_of(&control), failure)?.is_some()),
            None => Ok(failure.setting.level == self.bench.subject.plainest_level()),
        }
    }
}
