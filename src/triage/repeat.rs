//! Finding out whether a failure repeats: always, now and then, or not at all.

use anyhow::Result;

use super::describe::Reduced;
use super::{Resolution, Specimen, Triage};
use crate::finding::{Setting, Verdict};
use crate::judge::{Failure, Judgement, Patience, Symptom, Trial, Workspace};
use crate::process::Ending;
use crate::program::Program;

/// Enough to see again, 99 times in 100, a build that fails one time in ten.
pub const FLAKY_BUILDS: usize = 44;
/// How often a program is run whose failure depends on chance, such as its addresses.
const FLAKY_RUNS: u8 = 24;
const STEADY_BUILDS: usize = 3;
const STEADY_RUNS: usize = 8;
pub const FLAKY_CAUSE: &str = "flaky build";

pub enum Repetition {
    /// Every build fails, though it may take the setting's several runs to show.
    Steady(Failure),
    /// Some builds fail.
    Fitful(Failure),
    Gone(&'static str),
}

impl Triage<'_> {
    pub(super) fn repeat(&self, program: &Program, mut failure: Failure) -> Result<Repetition> {
        let workspace = Workspace::new(program)?;
        if failure.trial.timed_out() {
            let trial = self.bench.test_in(&workspace, &failure.setting, Patience::Long)?;
            if let Judgement::Unknown(why) = trial.judgement {
                return Ok(Repetition::Gone(why));
            }
            match Failure::of(&failure.setting, trial) {
                Some(again) if again.trial.timed_out() => return Ok(Repetition::Steady(again)),
                Some(again) => failure = again,
                None => return Ok(Repetition::Gone("a timeout did not repeat with a longer limit")),
            }
        }
        let once = Setting { runs: 0, ..failure.setting.clone() };
        let again = |setting: &Setting| -> Result<Option<Trial>> {
            let workspace = Workspace::new(program)?;
            let trial = self.bench.test_in(&workspace, setting, Patience::Usual)?;
            let is_same = trial.fails_like(&failure.symptom) && !trial.timed_out();
            let is_steady = is_same
                && (setting.runs > 1
                    || self.bench.keeps_failing(&workspace, setting, &trial, STEADY_RUNS)?);
            Ok(is_steady.then_some(trial))
        };
        let often = Setting { runs: FLAKY_RUNS, ..once.clone() };
        let is_run = failure.trial.run.is_some();
        // A large build costs more than the doubt: its reduced form is repeated again.
        let builds = if program.size() > 8192 { 1 } else { STEADY_BUILDS };
        let mut was_seen_again = false;
        for setting in [&once].into_iter().chain(is_run.then_some(&often)) {
            let trials: Vec<Trial> =
                (0..builds).map_while(|_| again(setting).transpose()).collect::<Result<_>>()?;
            was_seen_again |= !trials.is_empty();
            if let Some(steady) =
                trials.into_iter().nth(builds - 1).and_then(|trial| Failure::of(setting, trial))
            {
                return Ok(Repetition::Steady(steady));
            }
        }
        // A compiler that reads wild memory may refuse one time and crash the next.
        if !is_run && let Some(other) = self.always_fails_to_build(program, &failure.setting)? {
            return Ok(Repetition::Steady(other));
        }
        if failure.trial.output.ending == Ending::Signalled(libc::SIGKILL) {
            return Ok(Repetition::Gone("something else killed a child"));
        }
        let is_known = self.ledger.open_finding(&self.flaky_signature(&failure.symptom)).is_some();
        if was_seen_again
            || is_known
            || self.fails_sometimes(program, &failure.setting, &failure.symptom)?.is_some()
        {
            return Ok(Repetition::Fitful(failure));
        }
        Ok(Repetition::Gone("a failure did not repeat"))
    }

    /// The commonest failure of several builds, if none of them succeeds.
    fn always_fails_to_build(&self, program: &Program, setting: &Setting) -> Result<Option<Failure>> {
        let mut failures = Vec::new();
        for _ in 0..STEADY_RUNS {
            match Failure::of(setting, self.bench.test(program, setting, Patience::Usual)?) {
                Some(failure) if failure.trial.run.is_none() && !failure.trial.timed_out() => {
                    failures.push(failure)
                }
                _ => return Ok(None),
            }
        }
        let count =
            |one: &&Failure| failures.iter().filter(|other| other.symptom.is_like(&one.symptom)).count();
        Ok(failures.iter().max_by_key(count).cloned())
    }

    pub(super) fn fails_sometimes(
        &self,
        program: &Program,
        setting: &Setting,
        symptom: &Symptom,
    ) -> Result<Option<Failure>> {
        for _ in 0..FLAKY_BUILDS {
            let trial = self.bench.test(program, setting, Patience::Usual)?;
            if trial.fails_like(symptom) && !trial.timed_out() {
                return Ok(Failure::of(setting, trial));
            }
        }
        Ok(None)
    }

    pub(super) fn flaky_signature(&self, symptom: &Symptom) -> String {
        crate::finding::Finding::signature_of(&[self.owner, Verdict::Flaky.name(), &symptom.key])
    }

    /// A build that fails by chance cannot guide a reduction, but hello-world may fail as well.
    pub(super) fn record_flaky(&self, specimen: &Specimen, failure: Failure) -> Result<Resolution> {
        let signature = self.flaky_signature(&failure.symptom);
        if self.ledger.open_finding(&signature).is_some() {
            return Ok(self.hit(&signature, None));
        }
        let hello = self.bench.subject.hello();
        let (program, failure) =
            match self.fails_sometimes(&hello, &Setting::at(&failure.setting.level), &failure.symptom)? {
                Some(smaller) => (hello, smaller),
                None => (specimen.program.clone(), failure),
            };
        self.file(specimen, &Reduced::plain(program, failure, FLAKY_CAUSE.to_owned()), |_| false)
    }
}
