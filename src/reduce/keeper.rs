//! Keeps the best program of a reduction on disk, and the progress line up to date.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::destination::Destination;
use super::{Progress, Reduced};
use crate::program::Program;
use crate::text::printable;

pub struct Keeper {
    destination: Destination,
    saved: RefCell<Program>,
    first_size: usize,
    started: Instant,
    verbose: bool,
    line: ProgressBar,
    /// When the last line went to a log, which cannot be redrawn.
    logged: RefCell<Instant>,
}

impl Keeper {
    const LOG_EVERY: Duration = Duration::from_secs(5);

    pub fn start(
        destination: Destination,
        program: &Program,
        started: Instant,
        verbose: bool,
    ) -> Result<Self> {
        destination.save(program, &Program::default())?;
        let line = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?);
        let (saved, logged) = (RefCell::new(program.clone()), RefCell::new(Instant::now()));
        Ok(Self { destination, saved, first_size: program.size(), started, verbose, line, logged })
    }

    pub fn note(&self, progress: Progress<'_>) -> Result<()> {
        if let Some(program) = progress.improved {
            self.save(program)?;
        }
        let status = format!("{}: {}", self.status(progress.tests), progress.pass);
        if self.verbose || self.line.is_hidden() && self.logged.borrow().elapsed() >= Self::LOG_EVERY {
            self.logged.replace(Instant::now());
            self.line.suspend(|| eprintln!("{status}"));
        }
        self.line.set_message(status);
        Ok(())
    }

    fn save(&self, program: &Program) -> Result<()> {
        self.destination.save(program, &self.saved.replace(program.clone()))
    }

    fn status(&self, tests: usize) -> String {
        let (size, seconds) = (self.saved.borrow().size(), self.started.elapsed().as_secs_f64());
        format!("{} -> {size} bytes, {tests} tests, {seconds:.1} s", self.first_size)
    }

    pub fn finish(self, reduced: &Reduced) -> Result<()> {
        self.save(&reduced.program)?;
        self.line.finish_and_clear();
        let what = if reduced.complete { "the result" } else { "stopped early, and the best so far" };
        let path = printable(&self.destination.path().display().to_string());
        eprintln!("{}; {what} is in {path}", self.status(reduced.tests));
        Ok(())
    }
}
