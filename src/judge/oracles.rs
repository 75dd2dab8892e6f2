//! Asking the references and the sanitizers whether a failure is really the subject's.

use std::sync::Arc;

use anyhow::Result;

use super::{Bench, Patience, Symptom, Trial, Workspace};
use crate::finding::{Outcome, Setting, Side, Verdict};
use crate::process::Ending;
use crate::program::Program;
use crate::text::{clipped, listed};
use crate::toolchain::{Pairing, Toolchain};

/// Constraint violations that older compilers let through with a warning.
const STRICT: [&str; 4] = [
    "-Werror=implicit-function-declaration",
    "-Werror=implicit-int",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
];

/// What the gate makes of a program from elsewhere.
pub enum Gate {
    /// It ends by itself: this is its output, and the status that it exits with.
    Open { expected: Option<String>, exit_status: i32 },
    /// Why it cannot be judged.
    Shut(String),
}

/// What the oracles say of one failure.
#[derive(Debug, Default)]
pub struct Opinion {
    /// Why the subject cannot be blamed.
    pub objection: Option<String>,
    /// Whether the objection is a sanitizer's.
    pub is_undefined: bool,
    /// Whether every check that the program calls for could be made.
    pub confirmed: bool,
    pub oracles: Vec<String>,
    pub notes: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

impl Outcome {
    pub fn of(toolchain: &Toolchain, is_reference: bool, level: &str, verdict: Option<Verdict>) -> Self {
        let (compiler, version) = (toolchain.name().to_owned(), toolchain.version.clone());
        Self { compiler, version, is_reference, level: level.to_owned(), verdict }
    }
}

fn at_level(toolchain: &Toolchain, level: &str) -> String {
    format!("{} {level}", toolchain.name()).trim_end().to_owned()
}

impl Bench {
    fn is_independent(&self, reference: &Toolchain) -> bool {
        reference.family != self.subject.family
    }

    /// A subject's own family cannot dispute its bug. But where two families disagree without
    /// optimizing, and no evaluator decides, the program may depend on what is unspecified.
    fn may_object(&self, reference: &Toolchain, level: &str, is_evaluated: bool) -> bool {
        match is_evaluated {
            true => self.is_independent(reference) && self.shares_target(reference),
            false => {
                self.is_independent(reference)
                    || level == reference.plainest_level() && self.subject.go.is_none()
            }
        }
    }

    /// Whether a reference of another family builds for the same target.
    pub fn has_peer(&self) -> bool {
        self.references
            .iter()
            .any(|reference| self.is_independent(reference) && self.shares_target(reference))
    }

    /// What the references' warnings or the sanitizers hold against a user's program.
    pub fn undefined_behaviour(&self, program: &Program) -> Result<Option<String>> {
        let (workspace, mut opinion) = (Workspace::new(program)?, Opinion::default());
        let mut linters: Vec<_> =
            self.references.iter().filter(|reference| reference.is_gcc_or_clang()).collect();
        linters.dedup_by_key(|reference| reference.family.clone());
        for linter in linters {
            let trial = workspace.build(
                linter,
                &Setting::at("-O0").with_flags(&["-Werror=sequence-point"]),
                Patience::Usual,
            )?;
            if let Some(symptom) = trial.symptom().filter(|symptom| symptom.summary.contains("sequence")) {
                return Ok(Some(format!("the program has undefined behaviour: {}", symptom.summary)));
            }
        }
        if !self.subject.compile_only {
            self.sanitize(&workspace, 0, false, &mut opinion)?;
        }
        Ok(opinion.objection)
    }

    /// Runs a program from elsewhere, unoptimized, to learn what it should print. With no
    /// reference, the subject's plainest level stands in.
    pub fn gate(&self, program: &Program) -> Result<Gate> {
        self.gate_within(program, Patience::Usual)
    }

    /// [`Bench::gate`] for a campaign, which does not wait long for a program to end.
    pub fn gate_within(&self, program: &Program, patience: Patience) -> Result<Gate> {
        let unjudged = Program { expected: None, ..program.clone() };
        let workspace = Workspace::new(&unjudged)?;
        let mut refusal = None;
        for gatekeeper in self.references.iter().chain(self.references.is_empty().then_some(&self.subject)) {
            let trial = workspace.test(gatekeeper, &Setting::at(gatekeeper.plainest_level()), patience)?;
            let why =
                |what: &str| Gate::Shut(format!("{} {what}:\n{}", gatekeeper.name(), trial.transcript()));
            match (&trial.run, trial.output.ending) {
                (Some(_), Ending::Exited(exit_status)) => {
                    return Ok(Gate::Open { expected: Some(trial.printed()), exit_status });
                }
                (Some(_), _) => return Ok(why("builds the program, but it does not exit")),
                // The subject's own crash needs no oracle.
                (None, _)
                    if trial.passed()
                        || self.references.is_empty() && trial.verdict() != Some(Verdict::RejectsValid) =>
                {
                    return Ok(Gate::Open { expected: None, exit_status: 0 });
                }
                (None, _) => _ = refusal.get_or_insert_with(|| why("cannot build the program")),
            }
        }
        Ok(refusal.unwrap_or(Gate::Shut(String::new())))
    }

    /// The sanitizer builds that can be had: each kind from the first reference that has it.
    pub fn sanitizers(&self) -> Result<Vec<(Arc<Toolchain>, Vec<String>)>> {
        let mut builds: Vec<(Arc<Toolchain>, Vec<String>)> = Vec::new();
        let mut references: Vec<_> = self.references.iter().collect();
        // gcc folds some overflows away before it instruments them.
        references.sort_by_key(|reference| reference.family != "clang");
        for reference in references {
            for flags in reference.sanitizers()? {
                if builds.iter().all(|(_, other)| *other != flags) {
                    builds.push((Arc::clone(reference), flags));
                }
            }
            if builds.len() > 1 {
                break;
            }
        }
        Ok(builds)
    }

    /// Runs the program under the sanitizers, and records what they say.
    pub fn sanitize(
        &self,
        workspace: &Workspace<'_>,
        exit_status: i32,
        is_evaluated: bool,
        opinion: &mut Opinion,
    ) -> Result<()> {
        let (mut clean, mut builds) = (0, self.sanitizers()?);
        // MSan loses track of some variadic arguments, and the evaluator knows what has been set.
        if is_evaluated && workspace.mentions("va_arg") {
            builds.retain(|(_, flags)| flags.iter().all(|flag| flag != "-fsanitize=memory"));
        }
        for (reference, flags) in builds {
            let setting = Setting { flags, exit_status, ..Setting::at("-O0") };
            let trial = workspace.test(&reference, &setting, Patience::Usual)?;
            let stderr = String::from_utf8_lossy(&trial.output.stderr);
            let report =
                stderr.lines().find(|line| line.contains("runtime error:") || line.contains("Sanitizer: "));
            if let Some(report) = report.filter(|_| trial.run.is_some()) {
                opinion.objection =
                    Some(format!("the program has undefined behaviour: {}", clipped(report, 300)));
                opinion.is_undefined = true;
                return Ok(());
            }
            clean += usize::from(trial.passed());
        }
        opinion.oracles.extend((clean > 0).then(|| "sanitizers".to_owned()));
        Ok(())
    }

    /// The first reference that builds the program unoptimized, with its trial.
    pub fn second_opinion(&self, workspace: &Workspace<'_>) -> Result<Option<(Arc<Toolchain>, Trial)>> {
        for reference in self.references.iter().filter(|reference| !reference.is_same_as(&self.subject)) {
            let trial =
                workspace.test(reference, &Setting::at(reference.plainest_level()), Patience::Usual)?;
            if (trial.passed() || trial.run.is_some() && self.shares_target(reference)) && !trial.timed_out()
            {
                return Ok(Some((Arc::clone(reference), trial)));
            }
        }
        Ok(None)
    }

    /// Everything that can be asked about a failure of the subject's in this setting.
    /// `is_evaluated` tells that the program and its expected output are our evaluator's.
    pub fn consult(
        &self,
        program: &Program,
        setting: &Setting,
        symptom: &Symptom,
        is_evaluated: bool,
    ) -> Result<Opinion> {
        let workspace = Workspace::new(program)?;
        let mut opinion = Opinion {
            oracles: is_evaluated.then(|| "evaluator".to_owned()).into_iter().collect(),
            ..Opinion::default()
        };
        let is_at_run_time = symptom.verdict.is_at_run_time();
        let (mut is_vouched_for, mut contradicting) = (false, Vec::new());
        for reference in &self.references {
            for level in &reference.levels {
                let is_strict =
                    !is_evaluated && symptom.verdict == Verdict::RejectsValid && reference.is_gcc_or_clang();
                let asked = Setting { exit_status: setting.exit_status, ..Setting::at(level) }
                    .with_flags(if is_strict { &STRICT } else { &[] });
                let mut trial = workspace.test(reference, &asked, Patience::Usual)?;
                if trial.timed_out() && trial.run.is_some() {
                    trial = workspace.test(reference, &asked, Patience::Long)?;
                }
                let is_subject = reference.is_same_as(&self.subject);
                if trial.passed() || !is_at_run_time && trial.run.is_some() {
                    is_vouched_for = true;
                    opinion.oracles.extend((!is_subject).then(|| reference.name().to_owned()));
                } else if trial.run.is_some() && self.may_object(reference, level, is_evaluated) {
                    contradicting.push(at_level(reference, level));
                }
                opinion
                    .outcomes
                    .extend((!is_subject).then(|| Outcome::of(reference, true, level, trial.verdict())));
            }
        }
        opinion.oracles.dedup();
        let plain =
            Setting { exit_status: setting.exit_status, ..Setting::at(self.subject.plainest_level()) };
        if !is_vouched_for
            && plain.level != setting.level
            && workspace.test(&self.subject, &plain, Patience::Usual)?.passed()
        {
            is_vouched_for = true;
            opinion.oracles.push(at_level(&self.subject, &plain.level));
        }
        if is_at_run_time && !self.subject.compile_only {
            self.sanitize(&workspace, setting.exit_status, is_evaluated, &mut opinion)?;
        }

        let first_oracle = if is_evaluated { "the evaluator" } else { "the unoptimized reference" };
        if !contradicting.is_empty() {
            opinion
                .objection
                .get_or_insert(format!("{first_oracle} is contradicted by {}", listed(&contradicting)));
        } else if !is_vouched_for && (self.has_peer() || !is_evaluated) && symptom.verdict != Verdict::Crash {
            opinion.objection.get_or_insert("no reference accepts the program".to_owned());
        } else if !is_vouched_for && is_evaluated {
            opinion.notes.push("The evaluator was the only oracle.".to_owned());
        }
        if setting.foreign_side.is_some() && is_at_run_time && opinion.objection.is_none() {
            self.compare_conventions(&workspace, setting, &mut opinion)?;
        }
        let is_sanitized = opinion.oracles.iter().any(|oracle| oracle == "sanitizers");
        opinion.confirmed = is_evaluated || !is_at_run_time || is_sanitized || self.subject.go.is_some();
        if !opinion.confirmed {
            opinion.notes.push("No sanitizer could check the program for undefined behaviour.".to_owned());
        }
        Ok(opinion)
    }

    /// One compiler is no oracle for a calling convention: the other references must agree with the partner.
    fn compare_conventions(
        &self,
        workspace: &Workspace<'_>,
        setting: &Setting,
        opinion: &mut Opinion,
    ) -> Result<()> {
        let Some(partner) = self.pairing()?.map(|pairing| &pairing.partner) else { return Ok(()) };
        let mut is_seconded = false;
        for other in self
            .references
            .iter()
            .filter(|other| !other.is_same_as(partner) && !other.is_same_as(&self.subject))
        {
            let Some(pairing) = Pairing::find(other, partner)? else { continue };
            let mut trials = Vec::new();
            for side in [Side::Caller, Side::Checker] {
                let asked = Setting {
                    foreign_side: Some(side),
                    exit_status: setting.exit_status,
                    runs: 3,
                    ..Setting::at(other.plainest_level())
                };
                trials.push(workspace.test_pair(other, &pairing, &asked, Patience::Usual)?);
            }
            is_seconded |= trials.iter().all(Trial::passed);
            if self.is_independent(other) && trials.iter().any(|trial| trial.run.is_some() && !trial.passed())
            {
                opinion.objection =
                    Some(format!("{} and {} disagree with each other", partner.name(), other.name()));
            }
        }
        // A compiler that disagrees with its own unoptimized build needs no third.
        if !is_seconded && opinion.objection.is_none() && partner.spec.command != self.subject.spec.command {
            let (subject, partner) = (self.subject.name(), partner.name());
            opinion.notes.push(format!(
                "{subject} and {partner} disagree, and no third compiler tells which of them follows the ABI."
            ));
        }
        Ok(())
    }
}
