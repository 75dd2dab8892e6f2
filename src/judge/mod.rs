//! Judging a program against one subject, with the references that can speak for its target.

mod oracles;
mod patience;
mod symptom;
mod trial;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use dissent_generators::Target;

use crate::finding::{Setting, Side};
use crate::program::Program;
use crate::toolchain::{Pairing, Toolchain};
pub use oracles::{Gate, Opinion};
pub use patience::{Pace, Patience};
pub use symptom::Symptom;
pub use trial::{EXECUTABLE, HOSTED_SUPPORT, Judgement, NO_OUTPUT, Trial, Workspace, is_compiled};

const LONGEST_KEPT: usize = 256 << 10;
/// How many more runs must fail before a reduction trusts a candidate.
const RERUNS: usize = 3;

/// A subject, and the references that count for it.
#[derive(Debug)]
pub struct Bench {
    pub subject: Arc<Toolchain>,
    /// Those of another family come first.
    pub references: Vec<Arc<Toolchain>>,
    pairing: OnceLock<Option<Pairing>>,
}

/// A failure, and how to see it again.
#[derive(Clone, Debug)]
pub struct Failure {
    pub setting: Setting,
    pub symptom: Symptom,
    pub trial: Trial,
}

impl Failure {
    pub fn of(setting: &Setting, mut trial: Trial) -> Option<Self> {
        // Failures wait in queues, where a flood of output would add up.
        for stream in [&mut trial.output.stdout, &mut trial.output.stderr] {
            stream.truncate(LONGEST_KEPT);
            stream.shrink_to_fit();
        }
        Some(Self { setting: setting.clone(), symptom: trial.symptom()?.clone(), trial })
    }
}

/// How a program did in all of a subject's settings.
#[derive(Debug)]
pub enum Examination {
    Passed,
    /// In the first setting that failed.
    Failed(Box<Failure>),
    /// No setting could be judged, for this reason.
    Unknown(&'static str),
}

/// A reference that differs only in `long double` can still vouch for most programs.
fn without_long_double(target: Target) -> Target {
    Target { long_double_size: 0, long_double_align: 0, ..target }
}

impl Bench {
    /// Keeps the references that share the subject's language and target.
    pub fn new(subject: Arc<Toolchain>, references: &[Arc<Toolchain>]) -> Self {
        let model = |toolchain: &Toolchain| toolchain.traits.target.map(without_long_double);
        let counts = |reference: &&Arc<Toolchain>| {
            reference.language() == subject.language() && model(reference) == model(&subject)
        };
        let mut references: Vec<_> = references.iter().filter(counts).cloned().collect();
        references.sort_by_key(|reference| reference.family == subject.family);
        Self { subject, references, pairing: OnceLock::new() }
    }

    pub fn shares_target(&self, reference: &Toolchain) -> bool {
        reference.traits.target == self.subject.traits.target
    }

    /// The reference that builds the other side of a caller and a checker, if any links with the subject.
    pub fn pairing(&self) -> Result<Option<&Pairing>> {
        if self.pairing.get().is_none() {
            let can_pair = self.subject.go.is_none() && !self.subject.compile_only;
            let partners = self.references.iter().filter(|_| can_pair);
            let mut found = partners.filter_map(|partner| Pairing::find(&self.subject, partner).transpose());
            let _ = self.pairing.set(found.next().transpose()?);
        }
        Ok(self.pairing.get().and_then(Option::as_ref))
    }

    /// The sides that a reference may build of this program, the mixed ones first.
    pub fn directions(&self, program: &Program) -> Result<&'static [Option<Side>]> {
        let is_shared = program.is_pair() && self.pairing()?.is_some();
        Ok(if is_shared { &[Some(Side::Checker), Some(Side::Caller), None] } else { &[None] })
    }

    /// One build and run of the program by the subject.
    pub fn test_in(&self, workspace: &Workspace<'_>, setting: &Setting, patience: Patience) -> Result<Trial> {
        let pairing = if workspace.program().is_pair() { self.pairing()? } else { None };
        match pairing {
            Some(pairing) => workspace.test_pair(&self.subject, pairing, setting, patience),
            None => workspace.test(&self.subject, setting, patience),
        }
    }

    /// Like [`Bench::test_in`], in a scratch folder of its own.
    pub fn test(&self, program: &Program, setting: &Setting, patience: Patience) -> Result<Trial> {
        self.test_in(&Workspace::new(program)?, setting, patience)
    }

    /// The trial of a reduction's candidate if it fails like `failure`. A failure of the build
    /// costs no run, and a timeout is waited for only briefly.
    pub fn still_fails(&self, program: &Program, failure: &Failure) -> Result<Option<Trial>> {
        self.still_fails_within(program, failure, Patience::Hasty)
    }

    pub fn still_fails_within(
        &self,
        program: &Program,
        failure: &Failure,
        patience: Patience,
    ) -> Result<Option<Trial>> {
        let workspace = Workspace::new(program)?;
        let is_slow = failure.trial.timed_out();
        let patience = if is_slow { Patience::Brief } else { patience };
        let trial = match failure.symptom.verdict.is_at_run_time() || program.is_pair() {
            true => self.test_in(&workspace, &failure.setting, patience)?,
            false => workspace.build(&self.subject, &failure.setting, patience)?,
        };
        let is_same = trial.fails_like(&failure.symptom) && (is_slow || !trial.timed_out());
        // Otherwise a reduction drifts to programs that fail by luck.
        let is_steady = is_same
            && (failure.setting.runs > 1
                || self.keeps_failing(&workspace, &failure.setting, &trial, RERUNS)?);
        Ok(is_steady.then_some(trial))
    }

    /// Whether the program that the failed `trial` built fails in so many more runs. It is not
    /// asked where runs are slow.
    pub fn keeps_failing(
        &self,
        workspace: &Workspace<'_>,
        setting: &Setting,
        trial: &Trial,
        runs: usize,
    ) -> Result<bool> {
        if trial.run.is_some() && trial.output.cpu < Duration::from_millis(10) && !trial.timed_out() {
            let built = Trial { judgement: Judgement::Passed, ..trial.clone() };
            for _ in 0..runs {
                if workspace.run(&self.subject, setting, Patience::Usual, built.clone())?.passed() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Tries every level and direction, with the flags and the exit status of `base`, until one fails.
    pub fn examine(
        &self,
        workspace: &Workspace<'_>,
        base: &Setting,
        patience: Patience,
    ) -> Result<Examination> {
        self.examine_at(&self.subject.levels, workspace, base, patience)
    }

    pub fn examine_at(
        &self,
        levels: &[String],
        workspace: &Workspace<'_>,
        base: &Setting,
        patience: Patience,
    ) -> Result<Examination> {
        let mut result = None;
        for level in levels {
            for &foreign_side in self.directions(workspace.program())? {
                let setting = Setting { level: level.clone(), foreign_side, ..base.clone() };
                let trial = self.test_in(workspace, &setting, patience)?;
                match trial.judgement.clone() {
                    Judgement::Passed => result = Some(Examination::Passed),
                    Judgement::Unknown(why) => _ = result.get_or_insert(Examination::Unknown(why)),
                    Judgement::Failed(_) => {
                        return Ok(Failure::of(&setting, trial)
                            .map_or(Examination::Passed, |failure| Examination::Failed(Box::new(failure))));
                    }
                }
            }
        }
        Ok(result.unwrap_or(Examination::Unknown("the subject has no level")))
    }
}
