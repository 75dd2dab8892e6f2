//! Reduces a campaign's finding in a program that has no tree.

use std::time::Instant;

use anyhow::{Result, ensure};
use dissent_generators::Trigger;

use super::guard::{Guard, Validity};
use super::headers::Headers;
use super::source;
use crate::judge::{Bench, Failure};
use crate::process::Stopped;
use crate::program::Program;

pub struct Foreign {
    /// With the headers that it still includes, and its expected output.
    pub program: Program,
    /// False if time ran out first.
    pub complete: bool,
    /// The features in the syntax of what is left.
    pub trigger: Trigger,
}

/// `program` brings its headers. If it has an expected output it stays a program that runs, free
/// of undefined behaviour. Stopping is no error: the result is the best so far.
pub fn foreign(
    bench: &Bench,
    program: &Program,
    failure: &Failure,
    jobs: usize,
    deadline: Option<Instant>,
) -> Result<Foreign> {
    let finished = |program: Program, complete| {
        let (sources, _) = Headers::split(&program);
        let texts: Vec<&[u8]> = sources.files.iter().map(|file| &*file.bytes).collect();
        let trigger = if complete { dissent_reducer::source::trigger(&texts) } else { Trigger::default() };
        Foreign { program, complete, trigger }
    };
    let validity = if program.expected.is_some() { Validity::Runs } else { Validity::Links };
    let guard = match Guard::new(bench, program, failure, validity) {
        Err(error) if error.is::<Stopped>() => return Ok(finished(program.clone(), false)),
        guard => guard?,
    };
    let (sources, headers) = Headers::split(program);
    let reduced = source::reduce(&sources, &headers, &guard, jobs, &|_| {
        ensure!(deadline.is_none_or(|deadline| Instant::now() < deadline), Stopped::OutOfTime);
        Ok(())
    })?;
    let mut best = headers.attach(reduced.program);
    // Nothing can be run once a campaign has stopped, so the guard remembers.
    best.expected = guard.audited_output(&best);
    let is_known = best.expected.is_some() || validity != Validity::Runs;
    Ok(if is_known { finished(best, reduced.complete) } else { finished(program.clone(), reduced.complete) })
}
