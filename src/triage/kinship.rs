//! Telling that a reduced failure is a known finding under another key, and joining the two.

use anyhow::Result;
use dissent_generators::Trigger;

use super::Triage;
use super::describe::{Reduced, disputed_signature};
use super::repeat::FLAKY_CAUSE;
use crate::finding::{Evidence, Finding, Verdict};
use crate::store::Reproducer;

/// So many rare features in common name one cause, whatever the compiler says.
const TELLING_FEATURES: usize = 2;

impl Triage<'_> {
    /// One refusal or crash is often reached by several like triggers, and joins the open finding
    /// with its message that has one. The first with a telling message is keyed by that alone, so
    /// that its signature does not depend on which trigger was met first.
    pub(super) fn signature_by_message(
        &self,
        Reduced { trigger, failure, cause, .. }: &Reduced,
    ) -> Option<String> {
        let symptom = &failure.symptom;
        if symptom.verdict.is_at_run_time() || symptom.has_frames || cause == FLAKY_CAUSE {
            return None;
        }
        let is_akin = |other: &Trigger| {
            other.covers(trigger)
                || trigger.covers(other)
                || !(other.notable() & trigger.notable()).is_empty()
                || symptom.is_telling() && !(other.features() & trigger.features()).is_empty()
                || symptom.is_particular() && (other.notable() | trigger.notable()).is_empty()
        };
        let is_alike = |known: &Finding| {
            known.verdict == symptom.verdict && known.symptom == symptom.key && !known.is_fixed()
        };
        let mut alike = self.ledger.stored(self.owner).into_iter().filter(is_alike);
        let has_akin = |known: &Finding| is_akin(&known.trigger) || known.other_triggers.iter().any(is_akin);
        if let Some(kin) = alike.find(|known| known.evidence.reduced && has_akin(known)) {
            return Some(kin.signature);
        }
        let bare = Finding::signature_of(&[self.owner, symptom.verdict.name(), &symptom.key]);
        let is_free = |signature: &str| {
            self.ledger.open_finding(signature).is_none_or(|known| known.triggers().next().is_none())
        };
        (symptom.is_telling() && is_free(&bare) && is_free(&disputed_signature(&bare))).then_some(bare)
    }

    /// Stores a finding, and joins it with those that turn out to have its cause.
    pub(super) fn record_with_kin(&self, mut finding: Finding, reproducer: &Reproducer) -> Result<String> {
        let own = self.ledger.open_finding(&finding.signature);
        let mut kin = self.ledger.stored(self.owner);
        kin.retain(|known| {
            !known.is_fixed() && known.signatures().all(|signature| signature != finding.signature)
        });
        let is_general = |known: &&Finding| {
            is_a_case_of(&finding, known) && (finding.evidence.needs_optimizer || is_plain(known))
                || self.explains_probe(known, &finding)
        };
        if let Some(general) = kin.iter().find(is_general).filter(|_| own.is_none()) {
            self.ledger.meet(&general.signature, &finding.last_seen.version, 1);
            return Ok(general.signature.clone());
        }
        let is_special =
            |known: &Finding| is_a_case_of(known, &finding) || self.explains_probe(&finding, known);
        let is_new = |known: &Finding| self.ledger.is_new(&known.signature);
        kin.retain(|known| {
            is_special(known) && (is_new(known) || !is_a_regression_on(&finding, known))
                || is_reworded(known, &finding)
        });
        let standing = |known: &Finding| match (is_new(known), is_special(known)) {
            (false, _) => Standing::Reported,
            (true, false) => Standing::General,
            (true, true) => Standing::Special,
        };
        let ours = match &own {
            Some(own) if !is_new(own) => (Standing::ReportedAsThis, &own.signature),
            own => (Standing::General, &own.as_ref().unwrap_or(&finding).signature),
        };
        let survivor =
            kin.iter().map(|known| (standing(known), &known.signature)).fold(ours, Ord::min).1.clone();
        kin.extend(own);
        kin.retain(|known| is_new(known) && known.signature != survivor);
        finding.signature.clone_from(&survivor);
        self.ledger.record(finding, reproducer)?;
        kin.iter().try_for_each(|joined| self.ledger.fold(joined, &survivor))?;
        Ok(survivor)
    }
}

/// Which of the findings of one cause keeps its signature: the first of these, and among equals the
/// least signature, so that the same one wins in every run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    ReportedAsThis,
    /// It is from an earlier run, so people may have been told of it.
    Reported,
    General,
    Special,
}

/// Generalising can stop short, so a failure may turn out to be a case of one found later.
fn is_a_case_of(special: &Finding, general: &Finding) -> bool {
    let manner = |finding: &Finding| {
        let Evidence { needs_optimizer, guilty_pass, .. } = &finding.evidence;
        (finding.symptom.clone(), finding.verdict == Verdict::Disputed, *needs_optimizer, guilty_pass.clone())
    };
    if manner(special) != manner(general) || special.triggers().next().is_none() {
        return false;
    }
    let is_same_verdict = general.verdict == special.verdict;
    if is_plain(general) {
        return is_same_verdict && special.triggers().all(|trigger| trigger.notable().is_empty());
    }
    general.symptom.is_empty()
        && general.verdict != Verdict::Disputed
        && (general.mutable || !general.trigger.notable().is_empty())
        && (is_same_verdict || !general.trigger.is_broad())
        && special.triggers().all(|trigger| general.trigger.covers(trigger))
}

/// Whether it needs no feature and no optimizer. Then any ordinary program may fail for it.
fn is_plain(finding: &Finding) -> bool {
    let evidence = &finding.evidence;
    !matches!(finding.verdict, Verdict::Disputed | Verdict::Flaky)
        && finding.triggers().next().is_none()
        && evidence.reduced
        && !evidence.needs_optimizer
        && evidence.origin.is_ours()
}

/// Whether a failure is so common that the run which found `earlier` would have met it too.
fn is_a_regression_on(general: &Finding, earlier: &Finding) -> bool {
    is_plain(general)
        || general.trigger.is_broad() && general.first_seen.version != earlier.first_seen.version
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
