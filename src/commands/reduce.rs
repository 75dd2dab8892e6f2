//! `dissent reduce`: shrinks a program, keeping the best so far on disk.

use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::process;
use crate::program::Program;
use crate::reduce::destination::{Destination, Input};
use crate::reduce::script::Script;
use crate::reduce::{Interest, Progress, Reduced, source};
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  dissent reduce case.c --subject ./mycc               keep whatever mycc does wrong
  dissent reduce case.c -o small.c -- mycc -O2 -c {}   keep this command failing
  dissent reduce case.c --test ./test.sh               use a C-Reduce or C-Vise script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The files of the program, or the folder that holds them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the result goes [default: NAME.reduced.EXT, or reduced/ for several files]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Overwrite the input, and keep the original as FILE.orig
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// A script that exits with 0 while the files in its working folder are interesting
    #[arg(long, value_name = "SCRIPT")]
    test: Option<PathBuf>,
    /// How many tests run at once; the result is the same [default: one for each core]
    #[arg(short, long, visible_alias = "n", short_alias = 'n', env = "DISSENT_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The limit for one test [default: ten times what the first took]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Print a line for each test
    #[arg(short, long)]
    verbose: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds: f64 = text.parse()?;
    ensure!(seconds > 0.0, "it must be above 0");
    Ok(Duration::from_secs_f64(seconds.min(YEAR)))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let input = Input::read(&args.files)?;
    let apart =
        (!args.in_place).then(|| Destination::apart_from(&input, args.output.as_deref())).transpose()?;
    let jobs = args.jobs.map_or_else(process::cores, usize::from);
    let started = Instant::now();
    let script = Script::start(args.test.as_deref().context("no test")?, &input.program, args.timeout)?;

    let destination = apart.map_or_else(|| Destination::in_place(&input), Ok)?;
    let keeper = Keeper::start(&destination, &input.program, started, args.verbose)?;
    let reduced =
        source::reduce(&input.program, Vec::new(), &script, jobs, &|progress| keeper.note(progress))?;
    keeper.finish(&reduced)?;
    ensure!(
        !reduced.complete || script.holds(&reduced.program)?,
        "the result was interesting once and is not now, so the test does not repeat"
    );
    show(&reduced.program)?;
    Ok(ExitCode::SUCCESS)
}

/// Saves each better program, and shows how the reduction is going.
struct Keeper<'a> {
    destination: &'a Destination,
    saved: RefCell<Program>,
    first_size: usize,
    started: Instant,
    verbose: bool,
    line: ProgressBar,
    /// When the last line went to a log, which cannot be redrawn.
    logged: RefCell<Instant>,
}

impl<'a> Keeper<'a> {
    const LOG_EVERY: Duration = Duration::from_secs(5);

    fn start(
        destination: &'a Destination,
        program: &Program,
        started: Instant,
        verbose: bool,
    ) -> Result<Self> {
        destination.save(program, &Program::default())?;
        let line = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?);
        let (saved, logged) = (RefCell::new(program.clone()), RefCell::new(Instant::now()));
        Ok(Self { destination, saved, first_size: program.size(), started, verbose, line, logged })
    }

    fn note(&self, progress: Progress<'_>) -> Result<()> {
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

    fn finish(self, reduced: &Reduced) -> Result<()> {
        self.save(&reduced.program)?;
        self.line.finish_and_clear();
        let what = if reduced.complete { "the result" } else { "stopped early, and the best so far" };
        let path = printable(&self.destination.path().display().to_string());
        eprintln!("{}; {what} is in {path}", self.status(reduced.tests));
        Ok(())
    }
}

/// A terminal gets only what is short and safe to show; a pipe gets the bytes.
fn show(program: &Program) -> Result<()> {
    const MOST_SHOWN: usize = 8000;
    let mut out = std::io::stdout().lock();
    for file in &program.files {
        if program.files.len() > 1 {
            writeln!(out, "// {}", printable(&file.name))?;
        }
        if !out.is_terminal() {
            out.write_all(&file.bytes)?;
        } else if program.size() <= MOST_SHOWN {
            write!(out, "{}", printable(&file.text()))?;
        }
    }
    Ok(())
}
