//! `dissent findings report`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use jiff::Timestamp;

use super::options::Project;
use crate::console::print;
use crate::files::write_atomically;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// Where the page goes [default: report.html in the store]
    #[arg(short, long, visible_alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write no page; print the counts as Markdown, for a CI job's summary
    #[arg(long, conflicts_with = "output")]
    summary: bool,
    /// Count the runs from this time on, such as 2027-01-04T02:00:00Z [default: the start of the last run]
    #[arg(long, value_name = "TIME", requires = "summary")]
    since: Option<Timestamp>,
}

pub fn run(args: Args, project: &Project) -> Result<ExitCode> {
    let Project { store, config } = project;
    if args.summary {
        let (mut findings, runs) = (store.findings()?, store.runs()?);
        findings.retain(|finding| config.ignores(finding).is_none());
        let since = args.since.or(runs.last().map(|run| run.started)).unwrap_or_default();
        print(report::summary(&findings, &runs, since))?;
    } else {
        let path = args.output.unwrap_or_else(|| store.root().join("report.html"));
        write_atomically(&path, report::page(store, config)?.as_bytes())?;
        print(path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}
