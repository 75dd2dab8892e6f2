//! The command line, and the exit status of each outcome.

use std::io;
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser, Subcommand};
use dissent_generators::Generator;

use crate::commands::{check, corpus, doctor, findings, fuzz, generate, publish, reduce};
use crate::process;

/// The exit status when an open finding was met.
pub const FOUND: u8 = 1;
const COULD_NOT: u8 = 2;
const INTERRUPTED: u8 = 130;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let generators = Generator::ALL.map(|generator| format!("{} {}", generator.name(), generator.version()));
    format!("{}\ngenerators: {}", env!("CARGO_PKG_VERSION"), generators.join(", "))
});

const EXAMPLES: &str = "Examples:
  dissent fuzz --subject ./mycc --minutes 5
  dissent findings show 3f2a
  dissent check bug.c --subject ./mycc
  dissent reduce bug.c --subject ./mycc

Exit status: 0 no finding, 1 an open finding, 2 could not do the job, 130 interrupted.";

/// Finds bugs in C and Go compilers, and reports each cause once, in a few lines.
#[derive(Parser)]
#[command(name = "dissent", version = VERSION.as_str(), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a campaign: generate programs, and reduce and store each distinct failure
    Fuzz(Box<fuzz::Args>),
    /// Judge a program that you already have
    Check(check::Args),
    /// Write programs to a folder, with what each should print
    Generate(generate::Args),
    /// Shrink a program while it keeps failing in the same way
    Reduce(reduce::Args),
    /// Run the regression cases
    Corpus(corpus::Args),
    /// List, show and manage what the store holds
    Findings(findings::Args),
    /// File what the store holds on GitHub
    Publish(publish::Args),
    /// Show what was found and probed, and what is missing
    Doctor(doctor::Args),
    /// Print a script that completes the commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// The others have nothing to clean up, and a signal ends them at once.
    fn starts_children(&self) -> bool {
        !matches!(self, Self::Publish(_))
    }
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Fuzz(args) => fuzz::run(*args),
        Command::Check(args) => check::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dissent", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Reduce(args) => reduce::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::Findings(args) => findings::run(args),
        Command::Publish(args) => publish::run(args),
    }
}

/// The evaluator and the reducer recurse, so all work runs on threads with stacks this large.
pub const STACK_SIZE: usize = 64 << 20;

fn run(command: Command) -> Result<ExitCode> {
    process::adopt_orphans()?;
    if command.starts_children() {
        process::watch_signals()?;
    }
    let work = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| dispatch(command))?;
    work.join().map_err(|_| anyhow!("dissent itself failed; please report the message above"))?
}

pub fn main() -> ExitCode {
    let result = run(Cli::parse().command);
    process::end_orphans(None);
    if let Some(scratch) = process::remove_scratch() {
        eprintln!("the scratch files are in {}", scratch.display());
    }
    let is_broken_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        _ if process::is_interrupted() => ExitCode::from(INTERRUPTED),
        Ok(status) => status,
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::from(COULD_NOT),
        Err(error) => {
            eprintln!("error: {}", crate::text::printable(&format!("{error:#}")));
            ExitCode::from(COULD_NOT)
        }
    }
}
