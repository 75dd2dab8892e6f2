//! `dissent findings`: list, show and manage what the store holds.

use std::process::ExitCode;

use anyhow::Result;

use super::options::ProjectArgs;
use super::{findings_merge, findings_promote, findings_report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Join other stores into this one
    Merge(findings_merge::Args),
    /// Turn a finding into a regression case
    Promote(findings_promote::Args),
    /// Write one self-contained HTML page of the findings
    Report(findings_report::Args),
}

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    match args.action {
        Action::Merge(args) => findings_merge::run(args, &project),
        Action::Promote(args) => findings_promote::run(args, &project),
        Action::Report(args) => findings_report::run(args, &project),
    }
}
