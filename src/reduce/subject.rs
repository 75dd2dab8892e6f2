//! Finds out what a subject does wrong on a user's program.

use anyhow::{Result, bail};

use super::guard::{COMPILE_ONLY, Validity};
use crate::finding::{Setting, Verdict};
use crate::judge::{Bench, Examination, Failure, Gate, Opinion, Patience, Workspace, is_compiled};
use crate::program::Program;
use crate::text::listed;

pub enum Diagnosis {
    Fails(Box<Failure>, Validity),
    /// Why there is nothing to reduce.
    Nothing(String),
}

/// `base` holds the flags that the failure is known to need. If the program has an expected
/// output, that is the evaluator's.
pub fn diagnose(bench: &Bench, program: &Program, base: &Setting) -> Result<Diagnosis> {
    let is_evaluated = program.expected.is_some();
    let gate = match &program.expected {
        Some(expected) => Gate::Open { expected: Some(expected.clone()), exit_status: 0 },
        None => bench.gate(program)?,
    };
    let (expected, exit_status) = match gate {
        Gate::Open { expected, exit_status } => (expected, exit_status),
        Gate::Shut(why) => return diagnose_without_running(bench, program, base, why),
    };
    let program = Program { expected, ..program.clone() };
    let failure = match examine(bench, &program, &Setting { exit_status, ..base.clone() })? {
        Diagnosis::Fails(failure, _) => failure,
        nothing => return Ok(nothing),
    };
    let validity = match failure.symptom.verdict {
        Verdict::Crash | Verdict::Hang if program.files.len() == 1 => Validity::Compiles,
        Verdict::Crash | Verdict::Hang | Verdict::RejectsValid => Validity::Links,
        _ => Validity::Runs,
    };
    // The references judge a generated program once it is small, when no other bug is left in it.
    if !is_evaluated && !matches!(failure.symptom.verdict, Verdict::Crash | Verdict::Hang) {
        let Opinion { objection, .. } = bench.consult(&program, &failure.setting, &failure.symptom, false)?;
        if let Some(objection) = objection {
            return Ok(Diagnosis::Nothing(format!("{}, but {objection}", describe(bench, &failure))));
        }
    }
    Ok(Diagnosis::Fails(failure, validity))
}

/// For a file with no `main`, a program that never ends, and code that is not valid.
fn diagnose_without_running(
    bench: &Bench,
    program: &Program,
    base: &Setting,
    why: String,
) -> Result<Diagnosis> {
    let workspace = Workspace::new(program)?;
    let flags: &[&str] = if bench.subject.go.is_none()
        && program.files.iter().filter(|file| is_compiled(&file.name)).count() == 1
    {
        &[COMPILE_ONLY]
    } else {
        &[]
    };
    let mut is_valid = false;
    for reference in &bench.references {
        let setting = Setting::at(reference.plainest_level()).with_flags(flags);
        is_valid = is_valid || workspace.build(reference, &setting, Patience::Usual)?.passed();
    }
    for level in &bench.subject.levels {
        let setting = Setting { level: level.clone(), ..base.clone() }.with_flags(flags);
        let failure = Failure::of(&setting, workspace.build(&bench.subject, &setting, Patience::Usual)?);
        if let Some(failure) =
            failure.filter(|failure| is_valid || failure.symptom.verdict != Verdict::RejectsValid)
        {
            return checked(
                bench,
                failure,
                if flags.is_empty() { Validity::Links } else { Validity::Compiles },
            );
        }
    }
    Ok(Diagnosis::Nothing(format!(
        "{} does not fail to compile it, or is right to; and {why}",
        bench.subject.name()
    )))
}

fn examine(bench: &Bench, program: &Program, base: &Setting) -> Result<Diagnosis> {
    let name = bench.subject.name();
    match bench.examine(&Workspace::new(program)?, base, Patience::Usual)? {
        Examination::Failed(failure) => checked(bench, *failure, Validity::Runs),
        Examination::Passed => {
            let levels: Vec<&String> =
                bench.subject.levels.iter().filter(|level| !level.is_empty()).collect();
            let at = if levels.is_empty() { String::new() } else { format!(" at {}", listed(&levels)) };
            Ok(Diagnosis::Nothing(format!("{name} gets it right{at}")))
        }
        Examination::Unknown(why) => Ok(Diagnosis::Nothing(format!("{name} cannot be judged: {why}"))),
    }
}

fn checked(bench: &Bench, failure: Failure, validity: Validity) -> Result<Diagnosis> {
    if failure.symptom.lacks_a_header() {
        bail!(
            "{} lacks a header, which is no bug to reduce:\n{}",
            bench.subject.name(),
            failure.trial.transcript()
        );
    }
    Ok(Diagnosis::Fails(Box::new(failure), validity))
}

/// Such as "tcc -O1: crash: signal 11 (SIGSEGV)".
pub fn describe(bench: &Bench, failure: &Failure) -> String {
    let compiler = format!("{} {}", bench.subject.name(), failure.setting.level);
    format!("{}: {}: {}", compiler.trim_end(), failure.symptom.verdict, failure.symptom.summary)
}
