//! Compares what a program did with what its directives, or the references, say it should.

use std::fs;
use std::path::Path;

use super::directives::Directives;
use super::pattern::Patterns;
use crate::judge::{Judgement, Trial};
use crate::process::{Ending, Output};
use crate::report::escape::one_line;

/// Why a case did not pass.
#[derive(Debug, Default)]
pub struct Problem {
    /// If not, the case could not be judged.
    pub blames_the_subject: bool,
    pub summary: String,
    pub transcript: String,
    pub commands: Vec<String>,
}

impl Problem {
    pub fn failure(summary: impl Into<String>, trial: &Trial) -> Self {
        let blames_the_subject = !matches!(trial.judgement, Judgement::Unknown(_));
        Self {
            blames_the_subject,
            summary: summary.into(),
            transcript: trial.transcript(),
            commands: trial.commands(),
        }
    }

    pub fn doubt(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// What the judge found wrong with a trial, if anything.
    pub fn of(trial: &Trial) -> Option<Self> {
        match &trial.judgement {
            Judgement::Passed => None,
            Judgement::Failed(symptom) => {
                Some(Self::failure(format!("{}: {}", symptom.verdict, symptom.summary), trial))
            }
            Judgement::Unknown(why) => Some(Self::failure(*why, trial)),
        }
    }

    /// The same trouble, in a build that is not the subject's.
    pub fn doubted(self, whose: &str) -> Self {
        Self { blames_the_subject: false, summary: format!("{whose}: {}", self.summary), ..self }
    }
}

/// Ends the judging of a case early, with a verdict or with a failure of the harness.
pub enum Halt {
    Problem(Problem),
    Harness(anyhow::Error),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Harness(error)
    }
}

impl Halt {
    pub fn doubted(self, whose: &str) -> Self {
        match self {
            Self::Problem(problem) => problem.doubted(whose).into(),
            harness => harness,
        }
    }
}

pub type Judged<T = ()> = Result<T, Halt>;

/// What can be seen of a run from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub ending: Ending,
    pub stdout: Vec<u8>,
}

impl Behaviour {
    pub fn of(output: &Output) -> Self {
        Self { ending: output.ending, stdout: output.stdout.clone() }
    }

    /// How this differs from what is wanted, if it does.
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        let ending =
            || (self.ending != wanted.ending).then(|| format!("{}, not {}", self.ending, wanted.ending));
        first_difference(&self.stdout, &wanted.stdout).or_else(ending)
    }
}

fn first_difference(actual: &[u8], wanted: &[u8]) -> Option<String> {
    let at = (0..actual.len().max(wanted.len())).find(|at| actual.get(*at) != wanted.get(*at))?;
    let start = actual[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    let shown = |text: &[u8]| match text[start..].split_inclusive(|byte| *byte == b'\n').next() {
        None => "missing".to_owned(),
        Some(line) => {
            let end = if line.ends_with(b"\n") { "" } else { " with no line end" };
            let line = format!("`{}`", String::from_utf8_lossy(line).trim_end_matches('\n'));
            one_line(&line, 80) + end
        }
    };
    let number = actual[..start].iter().filter(|byte| **byte == b'\n').count() + 1;
    Some(format!("line {number} of the output is {}, and should be {}", shown(actual), shown(wanted)))
}

/// The first of the directives about a run that this one, made in `folder`, does not meet.
pub fn unmet(directives: &Directives, output: &Output, folder: &Path) -> Option<String> {
    let wanted = Ending::Exited(directives.exit_status.unwrap_or(0));
    let in_file = |(name, patterns): &(String, Patterns)| match fs::read(folder.join(name)) {
        Ok(bytes) => patterns.mismatch(&String::from_utf8_lossy(&bytes)),
        Err(_) => Some(format!("the program did not write {name}")),
    };
    (directives.exact_output.as_ref())
        .and_then(|exact| first_difference(output.stdout_text().as_bytes(), exact.as_bytes()))
        .or_else(|| directives.output.mismatch(&output.stdout_text()))
        .or_else(|| directives.errors_at_run_time.mismatch(&String::from_utf8_lossy(&output.stderr)))
        .or_else(|| directives.files.iter().find_map(in_file))
        .or_else(|| (output.ending != wanted).then(|| format!("{}, not {wanted}", output.ending)))
}
