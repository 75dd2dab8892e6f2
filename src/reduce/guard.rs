//! Holds on to a subject's failure on a program from elsewhere, and keeps that program valid.
//!
//! Every candidate costs a build by the subject and at most one by a reference. The other
//! references, the optimizers and the sanitizers run at the search's checkpoints.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::strict::strictest;
use super::{Interest, quoted};
use crate::finding::Setting;
use crate::judge::{Bench, Failure, Patience, Symptom, Trial, Workspace, is_compiled};
use crate::process::Ending;
use crate::program::Program;
use crate::toolchain::Toolchain;

/// Makes gcc and most others stop before the link.
pub const COMPILE_ONLY: &str = "-c";

/// What the program must still be good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    Compiles,
    Links,
    /// It runs to its end, with an output that the oracles agree on.
    Runs,
}

/// A build that agreed with the oracle on the original, and must go on doing so.
struct Witness {
    toolchain: Arc<Toolchain>,
    setting: Setting,
}

pub struct Guard<'a> {
    bench: &'a Bench,
    failure: &'a Failure,
    validity: Validity,
    /// `None` if nothing accepted the original, so that only the failure is left to keep.
    oracle: Option<Witness>,
    /// The cheapest and the likeliest to object come first.
    auditors: Vec<Witness>,
    audited: Mutex<Program>,
    has_wrong_output: bool,
    /// The directives that several sources repeat, each with how many do.
    shared_directives: HashMap<String, usize>,
    /// For a program that ends, and for one that the subject makes endless.
    patience: (Patience, Patience),
}

impl<'a> Guard<'a> {
    pub fn new(
        bench: &'a Bench,
        program: &Program,
        failure: &'a Failure,
        validity: Validity,
    ) -> Result<Self> {
        let unjudged = Program { expected: None, ..program.clone() };
        let workspace = Workspace::new(&unjudged)?;
        let plain = |toolchain: &Toolchain| {
            let stops_early = validity == Validity::Compiles && toolchain.go.is_none();
            let setting = Setting {
                exit_status: failure.setting.exit_status,
                ..Setting::at(toolchain.plainest_level())
            };
            setting.with_flags(if stops_early { &[COMPILE_ONLY] } else { &[] })
        };
        let mut witnesses = Vec::new();
        for toolchain in bench.references.iter().chain(bench.references.is_empty().then_some(&bench.subject))
        {
            let setting = strictest(toolchain, &workspace, &plain(toolchain))?;
            witnesses.extend(setting.map(|setting| Witness { toolchain: Arc::clone(toolchain), setting }));
        }
        let mut witnesses = witnesses.into_iter();
        let mut guard = Self {
            bench,
            failure,
            validity,
            oracle: witnesses.next(),
            auditors: witnesses.collect(),
            audited: Mutex::default(),
            has_wrong_output: false,
            shared_directives: directives(program).into_iter().filter(|(_, sources)| *sources > 1).collect(),
            patience: (Patience::Usual, Patience::Usual),
        };
        if validity == Validity::Runs {
            guard.watch_the_run(&unjudged)?;
        }
        Ok(guard)
    }

    /// Learns how the original runs, and which further builds agree on it.
    fn watch_the_run(&mut self, original: &Program) -> Result<()> {
        let Some(right) = self.consult_oracle(&Workspace::new(original)?)? else { return Ok(()) };
        self.has_wrong_output = right.printed() != self.failure.trial.printed();
        let judged = Program { expected: Some(right.printed()), ..original.clone() };
        let base = Setting { exit_status: self.failure.setting.exit_status, ..Setting::default() };
        let at_level = |toolchain: &Arc<Toolchain>, level: &String| Witness {
            toolchain: Arc::clone(toolchain),
            setting: Setting { level: level.clone(), ..base.clone() },
        };
        // A level of the subject's that was right stays right, or the bug would be another one.
        let subject = &self.bench.subject;
        let own_level = subject.levels.first().map(|level| at_level(subject, level));
        let optimizers = self.bench.references.iter().filter_map(|reference| {
            let level = reference.levels.last().filter(|level| *level != reference.plainest_level())?;
            Some(at_level(reference, level))
        });
        let mut unoptimized = std::mem::take(&mut self.auditors);
        let mut sanitizers = Vec::new();
        for (toolchain, flags) in self.bench.sanitizers()? {
            // One build serves for a reference's warnings and for its first sanitizer.
            let strict =
                unoptimized.extract_if(.., |witness| witness.toolchain.is_same_as(&toolchain)).next();
            let plain =
                strict.map_or(Setting { level: "-O0".into(), ..base.clone() }, |witness| witness.setting);
            sanitizers.push(Witness { toolchain, setting: plain.with_flags(&flags) });
        }
        let workspace = Workspace::new(&judged)?;
        for witness in own_level.into_iter().chain(unoptimized).chain(sanitizers).chain(optimizers) {
            if self.ask(&witness, &workspace)?.passed() {
                self.auditors.push(witness);
            }
        }
        self.patience = match right.output.cpu {
            cpu if cpu < Duration::from_millis(5) => (Patience::Hasty, Patience::Brief),
            cpu if cpu < Duration::from_millis(40) => (Patience::Hasty, Patience::Hasty),
            _ => (Patience::Usual, Patience::Usual),
        };
        Ok(())
    }

    /// The references and sanitizers that every result has passed.
    pub fn witnesses(&self) -> Vec<String> {
        let (mut names, mut sanitizers) = (Vec::new(), Vec::new());
        for Witness { toolchain, setting } in self.oracle.iter().chain(&self.auditors) {
            let sanitizer = setting.flags.iter().find(|flag| flag.starts_with("-fsanitize="));
            let name = toolchain.name().to_owned();
            let is_subject = toolchain.is_same_as(&self.bench.subject);
            names.extend((!is_subject && !names.contains(&name)).then_some(name));
            sanitizers.extend(sanitizer.cloned());
        }
        [names, sanitizers].concat()
    }

    /// What a correct build prints, if this is the program that last passed the audit.
    pub fn audited_output(&self, program: &Program) -> Option<String> {
        let audited = self.audited.lock().unwrap_or_else(PoisonError::into_inner);
        audited.expected.clone().filter(|_| audited.files == program.files)
    }

    fn ask(&self, witness: &Witness, workspace: &Workspace<'_>) -> Result<Trial> {
        let Witness { toolchain, setting } = witness;
        // Sanitizers and optimizers take far longer than the builds that set the pace.
        let built = workspace.build(toolchain, setting, Patience::Usual)?;
        if self.validity == Validity::Runs {
            workspace.run(toolchain, setting, self.patience.0, built)
        } else {
            Ok(built)
        }
    }

    /// The oracle's trial, if it finds the program valid.
    fn consult_oracle(&self, workspace: &Workspace<'_>) -> Result<Option<Trial>> {
        let Some(oracle) = &self.oracle else { return Ok(None) };
        let trial = self.ask(oracle, workspace)?;
        let ends_right =
            trial.run.is_none() || trial.output.ending == Ending::Exited(oracle.setting.exit_status);
        Ok((trial.passed() && ends_right).then_some(trial))
    }

    /// A macro or a pragma that changes in one source alone may change a type that they share,
    /// which no warning or sanitizer would tell.
    fn sources_agree(&self, program: &Program) -> bool {
        let found = if self.shared_directives.is_empty() { HashMap::new() } else { directives(program) };
        found
            .iter()
            .all(|(line, sources)| self.shared_directives.get(line).is_none_or(|first| first == sources))
    }

    fn runs_wrongly(&self, program: &Program) -> Result<bool> {
        let workspace = Workspace::new(program)?;
        let first = &self.failure.trial;
        let patience = if first.timed_out() { self.patience.1 } else { self.patience.0 };
        let trial = self.bench.test_in(&workspace, &self.failure.setting, patience)?;
        // Calls that go wrong leave garbage, which may crash one run and not the next.
        let may_end_otherwise = program.is_pair() && !trial.timed_out();
        if trial.run.is_none()
            || discriminant(&trial.output.ending) != discriminant(&first.output.ending) && !may_end_otherwise
        {
            return Ok(false);
        }
        let Ending::Exited(status) = trial.output.ending else {
            return Ok(self.consult_oracle(&workspace)?.is_some());
        };
        if !self.has_wrong_output && status == self.failure.setting.exit_status {
            return Ok(false);
        }
        let right = self.consult_oracle(&workspace)?;
        Ok(right.is_some_and(|right| !self.has_wrong_output || right.printed() != trial.printed()))
    }
}

/// Each `#define` and `#pragma` without its spaces, and how many of the sources hold it.
fn directives(program: &Program) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for source in program.files.iter().filter(|file| is_compiled(&file.name)) {
        let text = source.text();
        let lines = text.lines().filter(|line| line.trim_start().starts_with('#'));
        let distinct: HashSet<String> = lines.map(|line| line.split_whitespace().collect()).collect();
        for line in
            distinct.into_iter().filter(|line| line.starts_with("#define") || line.starts_with("#pragma"))
        {
            *counts.entry(line).or_default() += 1;
        }
    }
    counts
}

/// Names may change in a reduction, but `expected ','` is another complaint than `expected '('`.
fn quoted_marks(symptom: &Symptom) -> impl Iterator<Item = &str> {
    quoted(&symptom.summary).filter(|part| !part.contains(char::is_alphanumeric))
}

impl Interest for Guard<'_> {
    fn holds(&self, program: &Program) -> Result<bool> {
        if self.failure.symptom.verdict.is_at_run_time() {
            return Ok(self.sources_agree(program) && self.runs_wrongly(program)?);
        }
        let trial = self.bench.still_fails(program, self.failure)?;
        let is_the_same = |symptom| quoted_marks(symptom).eq(quoted_marks(&self.failure.symptom));
        Ok(trial.as_ref().and_then(Trial::symptom).is_some_and(is_the_same)
            && (self.oracle.is_none() || self.consult_oracle(&Workspace::new(program)?)?.is_some()))
    }

    fn has_audit(&self) -> bool {
        !self.auditors.is_empty() || self.validity == Validity::Runs && self.oracle.is_some()
    }

    fn audit(&self, program: &Program) -> Result<bool> {
        let mut expected = None;
        if self.validity == Validity::Runs {
            let Some(right) = self.consult_oracle(&Workspace::new(program)?)? else { return Ok(false) };
            expected = Some(right.printed());
        }
        let judged = Program { expected, ..program.clone() };
        let workspace = Workspace::new(&judged)?;
        for auditor in &self.auditors {
            if !self.ask(auditor, &workspace)?.passed() {
                return Ok(false);
            }
        }
        self.audited.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&judged);
        Ok(true)
    }

    fn needs_valid_code(&self) -> bool {
        self.oracle.is_some()
    }
}
