//! The command line, and the exit status of each outcome.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{corpus, findings, publish, reduce};

/// The exit status when an open finding was met.
pub const FOUND: u8 = 1;
const COULD_NOT: u8 = 2;

/// Finds bugs in C and Go compilers, and reports each cause once, in a few lines.
#[derive(Parser)]
#[command(name = "dissent", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Shrink a program while it keeps failing in the same way
    Reduce(reduce::Args),
    /// Run the regression cases
    Corpus(corpus::Args),
    /// List, show and manage what the store holds
    Findings(findings::Args),
    /// File what the store holds on GitHub
    Publish(publish::Args),
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Reduce(args) => reduce::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::Findings(args) => findings::run(args),
        Command::Publish(args) => publish::run(args),
    }
}

pub fn main() -> ExitCode {
    dispatch(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {}", crate::text::printable(&format!("{error:#}")));
        ExitCode::from(COULD_NOT)
    })
}
