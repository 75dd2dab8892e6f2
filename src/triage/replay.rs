//! The life cycle of a finding: replaying its programs tells whether it is fixed, or back.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use dissent_generators::Feature;
use rayon::prelude::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::describe::Reduced;
use super::probes::probed_by;
use super::repeat::{FLAKY_CAUSE, Repetition};
use super::{Divergence, Kind, Resolution, Specimen, Triage};
use crate::console::{say, warn};
use crate::finding::{Finding, Setting, Verdict};
use crate::judge::{Failure, Judgement, Opinion, Patience, Symptom, Workspace};
use crate::program::Program;
use crate::store::Reproducer;

/// A young compiler's `long double` changes between releases, and most findings do not rest on it.
fn outlives_target(finding: &Finding, target: &str) -> bool {
    let is_shared = |fact: &str| fact.contains("long double") || target.split(", ").any(|own| own == fact);
    let rests_on_it =
        finding.verdict.is_at_run_time() && finding.trigger.features().contains(Feature::LONG_DOUBLE);
    finding.evidence.target.split(", ").all(is_shared) && !rests_on_it
}

/// So many findings that each failed in a way of its own do not change alike by chance.
const MASKED_SYMPTOMS: usize = 3;

/// A stored finding, and how its smallest program fails now.
struct Replay<'f> {
    finding: &'f Finding,
    files: Reproducer,
    failure: Option<Failure>,
}

impl Replay<'_> {
    fn new_key(&self) -> Option<&String> {
        let key = &self.failure.as_ref()?.symptom.key;
        (*key != self.finding.symptom && !key.is_empty()).then_some(key)
    }
}

/// The symptom of a new bug that stands in front of several old ones. As their alias it would
/// never be reported.
fn masking_key(replays: &[Replay<'_>]) -> Option<String> {
    let mut before = BTreeMap::<&String, BTreeSet<&String>>::new();
    for (key, replay) in replays.iter().filter_map(|replay| Some((replay.new_key()?, replay))) {
        before.entry(key).or_default().insert(&replay.finding.symptom);
    }
    before.into_iter().find(|(_, symptoms)| symptoms.len() >= MASKED_SYMPTOMS).map(|(key, _)| key.clone())
}

impl Triage<'_> {
    /// How the program fails now: in the finding's own setting, or else at another level.
    /// The outer `None` says that it cannot be told.
    fn fails_now(&self, finding: &Finding, program: &Program) -> Result<Option<Option<Failure>>> {
        let (subject, stored) = (&self.bench.subject, &finding.evidence.setting);
        if finding.cause == FLAKY_CAUSE {
            let symptom = Symptom { key: finding.symptom.clone(), ..Symptom::default() };
            return self.fails_sometimes(program, stored, &symptom).map(Some);
        }
        let was_slow = finding.evidence.ending == crate::process::Ending::TimedOut.to_string();

        let patience = match finding.evidence.reduced {
            true if was_slow && !finding.is_fixed() => Patience::Brief,
            true if !was_slow && finding.evidence.origin.is_ours() => Patience::Hasty,
            _ => Patience::Usual,
        };
        let workspace = Workspace::new(program)?;
        let others = subject.levels.iter().filter(|level| **level != stored.level);
        for level in [&stored.level].into_iter().chain(others) {
            let setting = Setting { level: level.clone(), ..stored.clone() };
            let trial = self.bench.test_in(&workspace, &setting, patience)?;
            match trial.judgement {
                Judgement::Passed => {}
                Judgement::Unknown(_) => return Ok(None),
                Judgement::Failed(_) => return Ok(Some(Failure::of(&setting, trial))),
            }
        }
        Ok(Some(None))
    }

    /// Replays those findings that are the subject's. Gives the divergences that it takes a reduction to settle.
    pub fn replay(&self, findings: &[Finding]) -> Result<Vec<Divergence>> {
        let ours = findings.par_iter().filter(|finding| finding.subject == self.owner);
        let replays = ours.filter_map(|finding| self.try_again(finding).transpose());
        let mut replays: Vec<Replay<'_>> = replays.collect::<Result<_>>()?;
        let mut divergences = Vec::new();
        while let Some(key) = masking_key(&replays) {
            let masked: Vec<_> = replays.extract_if(.., |replay| replay.new_key() == Some(&key)).collect();
            say(format_args!(
                "{} findings now fail alike for another cause, and stay as they are",
                masked.len()
            ));
            let Replay { finding, files, .. } = &masked[0];
            let specimen = Specimen::recognise(files.original.clone(), finding.evidence.origin.clone());
            divergences.extend(self.diverges(specimen, &finding.evidence.setting)?);
        }
        let unsettled = replays.into_par_iter().filter_map(|replay| self.act_on(replay).transpose());
        divergences.extend(unsettled.collect::<Result<Vec<_>>>()?);
        Ok(divergences)
    }

    /// `None` if this subject cannot tell how the finding stands.
    fn try_again<'f>(&self, finding: &'f Finding) -> Result<Option<Replay<'f>>> {
        let subject = &self.bench.subject;
        let lacks_partner =
            finding.evidence.setting.foreign_side.is_some() && self.bench.pairing()?.is_none();
        let cannot_run = subject.compile_only && finding.verdict.is_at_run_time();
        let is_same_target = finding.evidence.target == subject.target_text();
        let is_comparable = is_same_target || outlives_target(finding, &subject.target_text());
        if finding.verdict == Verdict::Disputed || lacks_partner || cannot_run || !is_comparable {
            return Ok(None);
        }
        let files = match self.ledger.project.store.reproducer(&finding.signature) {
            Ok(files)
                if !files.reduced.files.is_empty() && files.reduced.language() == subject.language() =>
            {
                files
            }
            unusable => {
                unusable.map(drop).unwrap_or_else(|error| {
                    warn(format_args!("cannot replay {}: {error:#}", finding.signature))
                });
                return Ok(None);
            }
        };
        let original = || Specimen::recognise(files.original.clone(), finding.evidence.origin.clone());
        let is_whole = !finding.evidence.reduced && matches!(original().kind, Kind::Typed(..));
        let now = self.fails_now(finding, if is_whole { &files.original } else { &files.reduced })?;
        // A probe that is now refused in good order only shows an unsupported feature.
        let counts = |failure: &Failure| {
            probed_by(finding).is_none()
                || finding.verdict == Verdict::RejectsValid
                || failure.symptom.verdict != Verdict::RejectsValid
        };
        Ok(now.map(|failure| Replay { finding, files, failure: failure.filter(counts) }))
    }

    fn act_on(&self, Replay { finding, files, failure }: Replay<'_>) -> Result<Option<Divergence>> {
        let subject = &self.bench.subject;
        let is_same_target = finding.evidence.target == subject.target_text();
        let original = || Specimen::recognise(files.original.clone(), finding.evidence.origin.clone());
        let settling = |specimen, failure| {
            Ok(Some(Divergence { specimen, failure, settles: Some(finding.signature.clone()) }))
        };
        match failure {
            None if !finding.evidence.reduced => self.ledger.withdraw(&finding.signature)?,
            Some(_) if !finding.evidence.reduced && !is_same_target => {}
            Some(failure) if !finding.evidence.reduced => {
                let mut specimen = original();
                if matches!(specimen.kind, Kind::Foreign) {
                    specimen.program = files.reduced.clone();
                }
                return settling(specimen, failure);
            }
            Some(failure)
                if failure.symptom.key == finding.symptom
                    && !finding.is_fixed()
                    && finding.last_seen.version == subject.version =>
            {
                self.ledger.meet(&finding.signature, &subject.version, 0);
            }
            Some(failure) => self.refresh(finding, &original(), files.reduced.clone(), failure)?,
            None if finding.is_fixed() => {}
            // The original's output holds only for the target that it was worked out for.
            None if !is_same_target => self.ledger.mark_fixed(finding, &subject.version)?,
            None => match self.fails_now(finding, &files.original)? {
                None => {}
                // A large program holds other bugs too, and only a reduction tells which this is.
                Some(Some(failure)) if failure.symptom.key == finding.symptom => {
                    return settling(original(), failure);
                }
                Some(_) => self.ledger.mark_fixed(finding, &subject.version)?,
            },
        }
        Ok(None)
    }

    /// Describes anew a finding that fails in another version or another way, or fails again.
    /// If its key has changed, the new one becomes its alias.
    fn refresh(
        &self,
        old: &Finding,
        original: &Specimen,
        program: Program,
        mut failure: Failure,
    ) -> Result<()> {
        let is_same = failure.symptom.key == old.symptom;
        if (!is_same || old.is_fixed()) && old.cause != FLAKY_CAUSE {
            let Repetition::Steady(steady) = self.repeat(&program, failure)? else { return Ok(()) };
            failure = steady;
        }
        let flags: Vec<&str> = failure.setting.flags.iter().map(String::as_str).collect();
        if !is_same
            && (failure.symptom.lacks_a_header()
                || !self.bench.subject.accepts(&failure.setting.level, &flags)?)
        {
            return Ok(());
        }
        let phrase = old.triggers().next().map(|trigger| trigger.essence().to_string()).unwrap_or_default();
        let reduced = Reduced { phrase, ..Reduced::plain(program, failure, old.cause.clone()) };
        let mut fresh = self.survey(original, &reduced)?;
        let is_evaluated = !matches!(original.kind, Kind::Foreign) || old.triggers().next().is_some();
        let opinion = match is_same {
            true => Opinion {
                confirmed: old.evidence.confirmed,
                oracles: old.evidence.oracles.clone(),
                notes: old.evidence.notes.iter().filter(|_| old.verdict != Verdict::Flaky).cloned().collect(),
                outcomes: old
                    .evidence
                    .outcomes
                    .iter()
                    .filter(|outcome| outcome.is_reference)
                    .cloned()
                    .collect(),
                ..Opinion::default()
            },
            false => self.bench.consult(
                &reduced.program,
                &reduced.failure.setting,
                &reduced.failure.symptom,
                is_evaluated,
            )?,
        };
        if opinion.objection.is_some() {
            return Ok(());
        }
        self.add_opinion(&mut fresh, &reduced, opinion)?;
        let alias = Some(fresh.signature.clone())
            .filter(|key| *key != old.signature && self.ledger.open_finding(key).is_none());
        fresh.signature = old.signature.clone();
        self.ledger.amend(
            &old.signature,
            Some(&self.reproducer(original, &reduced, &fresh)?),
            |finding| {
                finding.aliases.extend(alias);
                if finding.is_fixed() {
                    (finding.regressed, finding.fixed) = (Some(fresh.last_seen.clone()), None);
                }
                (finding.verdict, finding.title, finding.symptom) =
                    (fresh.verdict, fresh.title.clone(), fresh.symptom.clone());
                (finding.last_seen, finding.evidence) = (fresh.last_seen.clone(), fresh.evidence.clone());
            },
        )?;
        self.ledger.announce(&fresh, old.is_fixed().then_some("regressed"));
        Ok(())
    }

    /// Acts on what the reduction that [`Triage::replay`] asked for has found.
    pub(super) fn settle(&self, signature: &str, resolution: &Resolution) -> Result<()> {
        let Some(old) = self.ledger.open_finding(signature) else { return Ok(()) };
        let found = match resolution {
            Resolution::Finding(found, _) => self.ledger.open_finding(found),
            Resolution::Dismissed(_) => None,
        };
        match found {
            Some(found) if found.signature == old.signature => Ok(()),
            _ if !old.evidence.reduced => self.ledger.withdraw(signature),
            Some(found) if !found.evidence.reduced => Ok(()),
            _ => self.ledger.mark_fixed(&old, &self.bench.subject.version),
        }
    }
}
