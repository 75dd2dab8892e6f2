//! Keying a reduced failure, and gathering what its report shows.

use anyhow::Result;
use dissent_generators::Trigger;

use super::ledger::now;
use super::repeat::{FLAKY_CAUSE, Repetition};
use super::{Kind, Resolution, Specimen, Triage};
use crate::finding::{Evidence, FORMAT, Finding, Outcome, Setting, Side, Verdict};
use crate::judge::{Failure, Opinion, Patience, Symptom, Workspace};
use crate::program::Program;
use crate::store::Reproducer;
use crate::text::{at_levels, clipped};
use crate::toolchain::Toolchain;

const LONGEST_OUTPUT: usize = 16 << 10;
/// A message of fewer words, such as "syntax error", does not name a cause by itself.
const SPECIFIC_WORDS: usize = 4;

/// A failure with the smallest program that has it.
pub struct Reduced {
    pub program: Program,
    pub failure: Failure,
    pub trigger: Trigger,
    /// What the failure needs, as the signature hashes it.
    pub cause: String,
    /// The same in words.
    pub phrase: String,
}

impl Reduced {
    pub fn plain(program: Program, failure: Failure, cause: String) -> Self {
        Self { program, failure, trigger: Trigger::default(), cause, phrase: String::new() }
    }

    pub fn typed(program: Program, failure: Failure, trigger: Trigger) -> Self {
        let essence = trigger.essence();
        Self { program, failure, cause: essence.key(), phrase: essence.to_string(), trigger }
    }
}

pub(super) fn disputed_signature(signature: &str) -> String {
    Finding::signature_of(&[Verdict::Disputed.name(), signature])
}

fn title(verdict: Verdict, reduced: &Reduced, levels: &[String], subject: &Toolchain) -> String {
    let heading = match verdict {
        Verdict::Crash => "crash",
        Verdict::Hang => "hang",
        Verdict::RejectsValid => "rejects valid code",
        Verdict::WrongCode => "wrong code",
        Verdict::AbiMismatch => "ABI mismatch",
        Verdict::Flaky => "flaky",
        Verdict::Disputed => "disputed",
    };
    let Reduced { failure: Failure { symptom, setting, .. }, phrase, .. } = reduced;
    let what = match (symptom.key.is_empty(), phrase.is_empty() || symptom.has_frames || symptom.is_telling())
    {
        (true, false) => phrase.clone(),
        (false, false) => format!("{}, for {phrase}", symptom.summary),
        (_, true) => symptom.summary.clone(),
    };
    let at = match at_levels(levels) {
        _ if levels.len() > 2 && subject.levels.iter().all(|level| levels.contains(level)) => {
            let is_plain = levels.iter().any(|level| level == subject.plainest_level());
            if is_plain { ", at every level" } else { ", when optimizing" }.to_owned()
        }
        at if at.is_empty() => at,
        at => format!(",{at}"),
    };
    let with =
        if setting.flags.is_empty() { String::new() } else { format!(" with {}", setting.flags.join(" ")) };
    format!("{heading}: {what}{at}{with}")
}

impl Triage<'_> {
    /// The signature of a failure whose symptom alone names its cause. Without a tree there is no
    /// trigger to add to a message, unless it takes a reduction to find one.
    pub(super) fn signature_by_symptom(&self, specimen: &Specimen, symptom: &Symptom) -> Option<String> {
        let is_specific =
            matches!(specimen.kind, Kind::Foreign) && symptom.key.split(' ').count() >= SPECIFIC_WORDS;
        (symptom.has_frames || is_specific)
            .then(|| Finding::signature_of(&[self.owner, symptom.verdict.name(), &symptom.key]))
    }

    fn signature(&self, specimen: &Specimen, reduced: &Reduced, evidence: &Evidence) -> String {
        let symptom = &reduced.failure.symptom;
        if reduced.cause == FLAKY_CAUSE {
            return self.flaky_signature(symptom);
        }
        // Which level or direction shows a wrong convention is often luck.
        let distinction = match symptom.verdict {
            Verdict::AbiMismatch => evidence.target.clone(),
            Verdict::WrongCode if evidence.needs_optimizer => {
                format!("optimized {}", evidence.guilty_pass.as_deref().unwrap_or_default())
            }
            _ => String::new(),
        };
        // Beside a message, the rare features are enough, and vary the least from case to case.
        let notable = reduced.trigger.notable();
        let is_enough =
            !symptom.key.is_empty() && !notable.is_empty() && !matches!(specimen.kind, Kind::Probe(_));
        let cause = if is_enough { Trigger::new([notable]).key() } else { reduced.cause.clone() };
        let parts = [self.owner, symptom.verdict.name(), &symptom.key, &cause, &distinction];
        self.signature_by_symptom(specimen, symptom).unwrap_or_else(|| Finding::signature_of(&parts))
    }

    /// A finding with all that is known without running anything more.
    fn draft(&self, specimen: &Specimen, reduced: &Reduced) -> Result<Finding> {
        let (subject, Failure { setting, symptom, trial }) = (&self.bench.subject, &reduced.failure);
        let is_flaky = reduced.cause == FLAKY_CAUSE || setting.runs > 1;
        let verdict = if is_flaky { Verdict::Flaky } else { symptom.verdict };
        let diagnostics = if trial.run.is_some() {
            String::from_utf8_lossy(&trial.output.stderr).into_owned()
        } else {
            trial.output.text()
        };
        let levels = vec![setting.level.clone()];
        Ok(Finding {
            format: FORMAT,
            verdict,
            title: title(verdict, reduced, &levels, subject),
            subject: self.owner.to_owned(),
            symptom: symptom.key.clone(),
            cause: reduced.cause.clone(),
            trigger: reduced.trigger.clone(),
            first_seen: now(&subject.version),
            last_seen: now(&subject.version),
            evidence: Evidence {
                bytes: reduced.program.size(),
                command: subject.spec.command.clone(),
                version: subject.version.clone(),
                target: subject.target_text(),
                setting: setting.clone(),
                levels,
                commands: self
                    .portable_steps(&reduced.program, &reduced.failure)?
                    .iter()
                    .chain(&trial.run)
                    .map(|step| step.line())
                    .collect(),
                actual: clipped(&trial.printed(), LONGEST_OUTPUT),
                ending: trial.output.ending.to_string(),
                diagnostics: clipped(&diagnostics, LONGEST_OUTPUT),
                origin: specimen.origin.clone(),
                ..Evidence::default()
            },
            ..Finding::default()
        })
    }

    pub(super) fn reproducer(
        &self,
        specimen: &Specimen,
        reduced: &Reduced,
        finding: &Finding,
    ) -> Result<Reproducer> {
        Ok(Reproducer {
            original: specimen.program.clone(),
            reduced: reduced.program.clone(),
            script: self.script(reduced, finding)?,
        })
    }

    /// What is stored of a reduction that has not ended. It starts no child.
    pub(super) fn unreduced(
        &self,
        specimen: &Specimen,
        best: Program,
        failure: &Failure,
    ) -> Result<(Finding, Reproducer)> {
        let reduced = Reduced::plain(best, failure.clone(), String::new());
        let mut finding = self.draft(specimen, &reduced)?;
        let provisional = || Finding::signature_of(&[self.owner, "unreduced", &specimen.program.digest()]);
        finding.signature = self.signature_by_symptom(specimen, &failure.symptom).unwrap_or_else(provisional);
        finding.evidence.notes.push(
            "The reduction was cut short, so the output shown is that of the program in original/."
                .to_owned(),
        );
        if self.owner != self.bench.subject.name() {
            finding.verdict = Verdict::Disputed;
        }
        let reproducer = self.reproducer(specimen, &reduced, &finding)?;
        Ok((finding, reproducer))
    }

    /// The finding with its signature, after trying the subject's other levels and directions.
    pub(super) fn survey(&self, specimen: &Specimen, reduced: &Reduced) -> Result<Finding> {
        let mut finding = self.draft(specimen, reduced)?;
        let (subject, failure, evidence) = (&self.bench.subject, &reduced.failure, &mut finding.evidence);
        let workspace = Workspace::new(&reduced.program)?;
        let patience = if failure.trial.timed_out() { Patience::Brief } else { Patience::Usual };
        let plainest = subject.plainest_level().to_owned();
        let unlisted =
            [&plainest, &failure.setting.level].into_iter().filter(|level| !subject.levels.contains(level));
        let mut levels: Vec<&String> = unlisted.chain(&subject.levels).collect();
        levels.dedup();
        evidence.levels.clear();
        for level in levels {
            let mut outcome = Outcome::of(subject, false, level, None);
            for &foreign_side in self.bench.directions(&reduced.program)? {
                let setting = Setting { level: level.clone(), foreign_side, ..failure.setting.clone() };
                let trial = if setting == failure.setting {
                    failure.trial.clone()
                } else {
                    self.bench.test_in(&workspace, &setting, patience)?
                };
                outcome.verdict = outcome.verdict.or(trial.verdict());
                if trial.fails_like(&failure.symptom) {
                    evidence.levels.extend((!evidence.levels.contains(level)).then(|| level.clone()));
                    let direction = self.direction(&reduced.program, foreign_side)?;
                    evidence
                        .directions
                        .extend(direction.filter(|direction| !evidence.directions.contains(direction)));
                }
            }
            evidence.outcomes.push(outcome);
        }
        evidence.reduced = true;
        evidence.needs_optimizer = !evidence.levels.contains(&plainest) && finding.cause != FLAKY_CAUSE;
        if evidence.needs_optimizer && failure.symptom.verdict == Verdict::WrongCode && subject.go.is_none() {
            evidence.guilty_pass = self.guilty_pass(&reduced.program, failure)?;
        }
        finding.title = title(finding.verdict, reduced, &finding.evidence.levels, &self.bench.subject);
        finding.signature = self.signature(specimen, reduced, &finding.evidence);
        Ok(finding)
    }

    fn direction(&self, program: &Program, foreign_side: Option<Side>) -> Result<Option<String>> {
        if !program.is_pair() {
            return Ok(None);
        }
        let subject = self.bench.subject.name();
        let partner = match self.bench.pairing()?.map(|pairing| &pairing.partner) {
            Some(partner) if partner.name() == subject => format!("{subject} {}", partner.plainest_level()),
            partner => partner.map_or(subject, |partner| partner.name()).to_owned(),
        };
        let builder = |side| if foreign_side == Some(side) { partner.as_str() } else { subject };
        Ok(Some(format!("{} calls {}", builder(Side::Caller), builder(Side::Checker))))
    }

    /// How the other subjects of this target do, which shows the versions that have the bug.
    fn others(&self, reduced: &Reduced, evidence: &Evidence) -> Result<Vec<Outcome>> {
        let (subject, workspace) = (&self.bench.subject, Workspace::new(&reduced.program)?);
        let mut outcomes = Vec::new();
        for other in self.benches {
            let is_comparable =
                other.subject.language() == subject.language() && self.bench.shares_target(&other.subject);
            if !is_comparable || other.subject.name() == subject.name() {
                continue;
            }
            for level in &other.subject.levels {
                let is_listed =
                    |outcome: &Outcome| outcome.compiler == other.subject.name() && outcome.level == *level;
                if !evidence.outcomes.iter().any(is_listed) {
                    let mut setting = Setting { level: level.clone(), ..reduced.failure.setting.clone() };
                    let pool = &other.subject.spec.optional_flags;
                    setting.flags.retain(|flag| {
                        other.subject.family == subject.family && (pool.is_empty() || pool.contains(flag))
                    });
                    let verdict = other.test_in(&workspace, &setting, Patience::Hasty)?.verdict();
                    outcomes.push(Outcome::of(&other.subject, false, level, verdict));
                }
            }
        }
        Ok(outcomes)
    }

    /// Stores a reduced failure if it still repeats. `may_mute` judges the trigger of the finding.
    pub(super) fn conclude(
        &self,
        specimen: &Specimen,
        reduced: Reduced,
        may_mute: impl Fn(&Finding) -> bool,
    ) -> Result<Resolution> {
        match self.repeat(&reduced.program, reduced.failure.clone())? {
            Repetition::Steady(failure) => self.file(specimen, &Reduced { failure, ..reduced }, may_mute),
            Repetition::Fitful(failure) => {
                self.record_flaky(&Specimen { program: reduced.program, ..specimen.clone() }, failure)
            }
            Repetition::Gone(why) => Ok(Resolution::Dismissed(why.to_owned())),
        }
    }

    /// Keys a failure and, unless the store has as good a reproducer, asks the oracles and stores it.
    pub(super) fn file(
        &self,
        specimen: &Specimen,
        reduced: &Reduced,
        may_mute: impl Fn(&Finding) -> bool,
    ) -> Result<Resolution> {
        let mut finding = self.survey(specimen, reduced)?;
        if let Some(signature) = self.signature_by_message(reduced) {
            finding.signature = signature;
        }
        let disputed = disputed_signature(&finding.signature);
        if let Some(known) = [&finding.signature, &disputed]
            .into_iter()
            .find_map(|signature| self.ledger.open_finding(signature))
        {
            finding.hits = [(String::new(), known.total_hits() + 1)].into();
            let is_better = finding.improves_on(&known)
                && (finding.shortcomings() < known.shortcomings()
                    || finding.evidence.bytes * 10 < known.evidence.bytes * 9);
            let is_held = |trigger: &Trigger| trigger.is_held_by(reduced.trigger.combinations());
            let teaches = !(known.mutable && known.triggers().any(is_held)) && may_mute(&finding);
            // A miscompile's further trigger may cover other findings, and then it is filed in full.
            if !(is_better || teaches && finding.symptom.is_empty()) {
                if teaches {
                    self.ledger.amend(&known.signature, None, |known| known.learn(&reduced.trigger))?;
                }
                return Ok(self.hit(&known.signature, None));
            }
        }
        finding.mutable = may_mute(&finding);
        finding.hits.clear();
        let is_evaluated = !matches!(specimen.kind, Kind::Foreign);
        let mut opinion = self.bench.consult(
            &reduced.program,
            &reduced.failure.setting,
            &reduced.failure.symptom,
            is_evaluated,
        )?;
        if self.owner != self.bench.subject.name() {
            opinion.objection =
                Some(format!("the reference {} contradicts the evaluator", self.bench.subject.name()));
        }
        if let Some(objection) = opinion.objection.take() {
            if opinion.is_undefined && !is_evaluated {
                return Ok(Resolution::Dismissed(objection));
            }
            finding.title = title(Verdict::Disputed, reduced, &finding.evidence.levels, &self.bench.subject);
            (finding.verdict, finding.signature) = (Verdict::Disputed, disputed);
            opinion.notes.insert(0, format!("No compiler is blamed, since {objection}."));
        }
        self.add_opinion(&mut finding, reduced, opinion)?;
        self.bench.subject.ensure_unchanged()?;
        let reproducer = self.reproducer(specimen, reduced, &finding)?;
        Ok(Resolution::Finding(self.record_with_kin(finding, &reproducer)?, None))
    }

    pub(super) fn add_opinion(
        &self,
        finding: &mut Finding,
        reduced: &Reduced,
        opinion: Opinion,
    ) -> Result<()> {
        let evidence = &mut finding.evidence;
        (evidence.confirmed, evidence.oracles, evidence.notes) =
            (opinion.confirmed, opinion.oracles, opinion.notes);
        evidence.outcomes.extend(opinion.outcomes);
        let others = self.others(reduced, evidence)?;
        evidence.outcomes.extend(others);
        if finding.verdict == Verdict::Flaky {
            let what = if finding.cause == FLAKY_CAUSE { "builds" } else { "runs of one build" };
            evidence.notes.push(format!("Only some {what} fail."));
        }
        Ok(())
    }
}
