//! Telling that a reduced failure is a known finding under another key, and joining the two.

use anyhow::Result;
use dissent_generators::Trigger;

use super::Triage;
use super::describe::{Reduced, disputed_signature};
use crate::finding::{Finding, Verdict};
use crate::store::Reproducer;

/// So many rare features in common name one cause, whatever the compiler says.
const TELLING_FEATURES: usize = 2;

impl Triage<'_> {
    /// One refusal or crash is often reached by several like triggers, and joins the open finding
    /// with its message that has one. The first with a telling message is keyed by that alone, so
    /// that its signature does not depend on which trigger was met first.
    pub(super) fn signature_by_message(&self, Reduced { trigger, failure, .. }: &Reduced) -> Option<String> {
        let symptom = &failure.symptom;
        if symptom.verdict.is_at_run_time() || symptom.has_frames || trigger.combinations().is_empty() {
            return None;
        }
        let is_akin = |other: &Trigger| {
            other.covers(trigger)
                || trigger.covers(other)
                || !(other.notable() & trigger.notable()).is_empty()
                || symptom.is_telling() && !(other.features() & trigger.features()).is_empty()
        };
        let is_alike = |known: &Finding| {
            known.verdict == symptom.verdict && known.symptom == symptom.key && !known.is_fixed()
        };
        let mut alike = self.ledger.stored(self.owner).into_iter().filter(is_alike);
        if let Some(kin) = alike.find(|known| known.triggers().any(is_akin)) {
            return Some(kin.signature);
        }
        let bare = Finding::signature_of(&[self.owner, symptom.verdict.name(), &symptom.key]);
        let is_free = |signature: &str| {
            self.ledger.open_finding(signature).is_none_or(|known| known.triggers().next().is_none())
        };
        (symptom.is_telling() && is_free(&bare) && is_free(&disputed_signature(&bare))).then_some(bare)
    }

    /// Stores a finding, and joins it with those that turn out to have its cause. One from an
    /// earlier run keeps its signature, since people may have been told of it.
    pub(super) fn record_with_kin(&self, mut finding: Finding, reproducer: &Reproducer) -> Result<String> {
        let mut kin = self.ledger.stored(self.owner);
        kin.retain(|known| {
            !known.is_fixed() && known.signatures().all(|signature| signature != finding.signature)
        });
        if let Some(general) = kin.iter().find(|known| is_a_case_of(&finding, known))
            && finding.evidence.needs_optimizer
            && self.ledger.open_finding(&finding.signature).is_none()
        {
            self.ledger.meet(&general.signature, &finding.last_seen.version, 1);
            return Ok(general.signature.clone());
        }
        kin.retain(|known| is_a_case_of(known, &finding) || is_reworded(known, &finding));
        let (mut recent, older): (Vec<Finding>, Vec<Finding>) =
            kin.into_iter().partition(|known| self.ledger.is_new(&known.signature));
        let own = self.ledger.open_finding(&finding.signature);
        // Of two messages for one cause, the same one wins in every run.
        let first_worded =
            recent.iter().filter(|known| is_reworded(known, &finding)).map(|known| &known.signature).min();
        let survivor = match (&own, older.first(), first_worded) {
            (None, Some(older), _) => older.signature.clone(),
            (None, None, Some(first)) => first.min(&finding.signature).clone(),
            (Some(own), _, Some(first)) if *first < own.signature && self.ledger.is_new(&own.signature) => {
                let first = first.clone();
                recent.push(own.clone());
                first
            }
            (own, ..) => own.as_ref().map_or(&finding.signature, |own| &own.signature).clone(),
        };
        finding.signature.clone_from(&survivor);
        self.ledger.record(finding, reproducer)?;
        recent.retain(|known| known.signature != survivor);
        recent.iter().try_for_each(|special| self.ledger.fold(special, &survivor))?;
        Ok(survivor)
    }
}

/// Generalising can stop short, so a miscompile may turn out to be a case of one found later.
fn is_a_case_of(special: &Finding, general: &Finding) -> bool {
    let manner = |finding: &Finding| {
        let is_miscompile = finding.symptom.is_empty() && finding.verdict != Verdict::Disputed;
        is_miscompile.then(|| (finding.evidence.needs_optimizer, finding.evidence.guilty_pass.clone()))
    };
    (general.mutable || !general.trigger.notable().is_empty())
        && special.triggers().next().is_some()
        && manner(general).is_some()
        && manner(special) == manner(general)
        && special.triggers().all(|trigger| general.trigger.covers(trigger))
}

/// Whether a build fails for the same rare combination, though in other words.
fn is_reworded(known: &Finding, fresh: &Finding) -> bool {
    known.verdict == fresh.verdict
        && known.mutable
        && fresh.mutable
        && fresh.verdict == Verdict::RejectsValid
        && fresh.trigger.notable().len() >= TELLING_FEATURES
        && known.triggers().any(|trigger| trigger.essence() == fresh.trigger.essence())
}
