//! Reduction of programs as files: what makes one interesting, and where the result goes.

pub mod command;
pub mod destination;
pub mod foreign;
pub mod generated;
pub mod guard;
pub mod headers;
pub mod keeper;
pub mod script;
pub mod source;
mod strict;
pub mod subject;

use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use dissent_reducer::Answer;
use regex::Regex;

use crate::process::{Output, Stopped};
use crate::program::{Program, SourceFile};
use crate::text::clipped;

/// Says which programs still show what the first one did.
pub trait Interest: Sync {
    fn holds(&self, program: &Program) -> Result<bool>;

    /// Whether [`Interest::audit`] checks anything.
    fn has_audit(&self) -> bool {
        false
    }

    /// The checks that cost too much to run on every candidate.
    fn audit(&self, _program: &Program) -> Result<bool> {
        Ok(true)
    }

    /// Whether only valid programs can hold.
    fn needs_valid_code(&self) -> bool {
        false
    }
}

/// The best program of a reduction, whether or not that ran to its end.
pub struct Reduced {
    pub program: Program,
    pub tests: usize,
    pub complete: bool,
}

pub struct Progress<'a> {
    /// The best program so far, when there is a new one.
    pub improved: Option<&'a Program>,
    pub pass: &'static str,
    pub tests: usize,
}

/// An error ends the reduction.
pub type Report<'a> = &'a dyn Fn(Progress<'_>) -> Result<()>;

/// Keeps the first error of a search, whose own callbacks can only say "stop".
#[derive(Default)]
struct FirstError(OnceLock<anyhow::Error>);

impl FirstError {
    fn check<T>(&self, step: impl FnOnce() -> Result<T>) -> Option<T> {
        self.0.get().is_none().then(|| step().map_err(|error| self.0.set(error)).ok())?
    }

    fn answer(&self, test: impl FnOnce() -> Result<bool>) -> Answer {
        self.check(test).map_or(Answer::Stop, Answer::from)
    }

    /// Being stopped is no error: the best so far is still a result.
    fn finish(self) -> Result<()> {
        self.0.into_inner().filter(|error| !error.is::<Stopped>()).map_or(Ok(()), Err)
    }
}

/// How long the first run may take, unless the user says. It is the default of C-Reduce too.
const FIRST_TIME_LIMIT: Duration = Duration::from_secs(300);

/// The limit for candidates, which seldom need longer than the original unless they loop.
fn adapted_time_limit(first_run: Duration) -> Duration {
    (first_run * 10).max(Duration::from_secs(3))
}

/// Refuses a user's test that cannot guide a reduction, after a first run that was interesting.
fn vet(
    what: &str,
    program: &Program,
    first: &Output,
    run: impl Fn(&Program) -> Result<Output>,
    is_interesting: impl Fn(&Output) -> bool,
) -> Result<()> {
    let repeats = if first.elapsed < Duration::from_millis(200) { 4 } else { 1 };
    for _ in 0..repeats {
        let again = run(program)?;
        if !is_interesting(&again) {
            bail!(
                "{what} does not repeat on the same input.\nFirst: {}\nThen: {}",
                shown(first),
                shown(&again)
            );
        }
    }
    let files = program.files.iter().map(|file| SourceFile::new(&file.name, "")).collect();
    let empty = run(&Program { files, expected: None })?;
    if is_interesting(&empty) {
        bail!(
            "{what} accepts an empty file, so there is nothing to keep. It must read `{}` in the folder that it \
             is run in.\nOn the empty file: {}",
            program.files.first().map_or("", |file| &file.name),
            shown(&empty)
        );
    }
    Ok(())
}

/// What a compiler's message quotes, other than paths.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[`'"‘][^`'"’/ ]+[`'"’]"#).expect("it is valid"));
    QUOTED.find_iter(message).map(|found| found.as_str())
}

fn shown(output: &Output) -> String {
    match output.text().trim_end() {
        "" => format!("{}, and no output", output.ending),
        text => format!("{}, and this output:\n{}", output.ending, clipped(text, 4000)),
    }
}
