//! Keeps the best program of a reduction on disk, and the progress line up to date.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::destination::Destination;
use super::{Progress, Reduced};
use crate::console::{clear_live, has_live_line, say, show_live};
use crate::program::Program;

pub struct Keeper {
    destination: Destination,
    saved: RefCell<Program>,
    first_size: usize,
    started: Instant,
    verbose: bool,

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

        let (saved, logged) = (RefCell::new(program.clone()), RefCell::new(Instant::now()));
        Ok(Self { destination, saved, first_size: program.size(), started, verbose, logged })
    }

    pub fn note(&self, progress: Progress<'_>) -> Result<()> {
        if let Some(program) = progress.improved {
            self.save(program)?;
        }
        let status = format!("{}: {}", self.status(progress.tests), progress.pass);
        if self.verbose || !has_live_line() && self.logged.borrow().elapsed() >= Self::LOG_EVERY {
            self.logged.replace(Instant::now());
            say(&status);
        }
        show_live(status);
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
        clear_live();
        let what = if reduced.complete { "the result" } else { "stopped early, and the best so far" };
        let path = self.destination.path().display();
        say(format_args!("{}; {what} is in {path}", self.status(reduced.tests)));
        Ok(())
    }
}
