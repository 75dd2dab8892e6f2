//! `dissent findings`: list, show and manage what the store holds.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::options::{Project, ProjectArgs};
use super::tools::ToolArgs;
use super::{findings_merge, findings_promote, findings_report};
use crate::campaign::summary::{Entry, Summary, Totals};
use crate::config::FailOn;
use crate::console::{print, print_json, say, warn};
use crate::finding::{Finding, Verdict};
use crate::report;
use crate::text::shell_line;
use crate::triage::{Ledger, Triage};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent findings
  dissent findings show 3f2a
  dissent findings recheck --subject mycc=./build/mycc
  dissent findings ignore 3f2a --why 'a documented limit'")]
pub struct Args {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// One line a finding (the default)
    List {
        /// Only this subject's
        #[arg(long, value_name = "NAME")]
        subject: Option<String>,
    },
    /// The report of one finding
    Show {
        /// Its first digits are enough
        signature: String,
    },
    /// Replay the reproducers, and mark what is fixed or has come back
    Recheck(Box<RecheckArgs>),
    /// Silence a finding for good, in dissent.toml
    Ignore {
        signature: String,
        /// The reason, which is kept beside the signature
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// Join other stores into this one
    Merge(findings_merge::Args),
    /// Turn a finding into a regression case
    Promote(findings_promote::Args),
    /// Write one self-contained HTML page of the findings
    Report(findings_report::Args),
}

#[derive(clap::Args)]
struct RecheckArgs {
    /// Only these findings
    #[arg(value_name = "SIGNATURE")]
    signatures: Vec<String>,
    /// Which findings make the exit status 1 [default: open]
    #[arg(long, env = "DISSENT_FAIL_ON", value_name = "WHICH")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    tools: ToolArgs,
}

fn list(Project { config, store }: &Project, subject: Option<&str>, as_json: bool) -> Result<()> {
    let mut findings = store.findings()?;
    findings.retain(|finding| subject.is_none_or(|subject| finding.subject == subject));
    findings.sort_by_cached_key(|finding| {
        (finding.subject.clone(), finding.is_fixed(), std::cmp::Reverse(finding.total_hits()))
    });
    let status = |finding: &Finding| match config.ignores(finding) {
        Some(_) => "ignored",
        None if finding.verdict == Verdict::Disputed => "disputed",
        None => finding.status(),
    };
    let entries: Vec<Entry> =
        findings.iter().map(|finding| Entry::of(finding, status(finding), store)).collect();
    match entries.is_empty() {
        _ if as_json => print_json(&entries),
        true => print(format_args!("no finding in {}", store.root().display())),
        false => print(Entry::table(&entries)),
    }
}

fn recheck(mut args: RecheckArgs, project: &Project, as_json: bool) -> Result<ExitCode> {
    let (started, Project { config, store }) = (Instant::now(), project);
    let mut findings = match args.signatures.is_empty() {
        true => store.findings()?,
        false => args.signatures.iter().map(|signature| store.find(signature)).collect::<Result<_>>()?,
    };
    findings.retain(|finding| finding.verdict != Verdict::Disputed);
    if !args.tools.names_a_subject(config) {
        // Each subject is then the command that its newest finding was seen with.
        findings.sort_by_key(|finding| (finding.subject.clone(), std::cmp::Reverse(finding.last_seen.time)));
        let newest = findings.chunk_by(|one, other| one.subject == other.subject).map(|group| &group[0]);
        let with_name = |finding: &Finding| match finding.subject.contains(' ') {
            true => shell_line(&finding.evidence.command),
            false => format!("{}={}", finding.subject, shell_line(&finding.evidence.command)),
        };
        args.tools.subject = newest.map(with_name).collect();
    }
    let benches = if findings.is_empty() { Vec::new() } else { args.tools.benches(config)? };
    let ledger = Ledger::open(project)?;
    let bench_of = |finding: &Finding| benches.iter().find(|bench| bench.subject.name() == finding.subject);
    let (ours, others): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|finding| bench_of(finding).is_some());
    if let Some(other) = others.first() {
        let advice = format!(
            "{} findings belong to other subjects; to replay those of `{1}`, give --subject {1}=COMMAND",
            others.len(),
            other.subject
        );
        ensure!(!ours.is_empty(), advice);
        warn(advice);
    }
    say(format_args!("replaying {} findings", ours.len()));
    let replayed = benches.iter().try_for_each(|bench| {
        let triage = Triage::new(bench, &benches, &ledger);
        triage
            .replay(&findings)?
            .into_par_iter()
            .try_for_each(|divergence| triage.resolve(divergence).map(drop))
    });
    ledger.save()?;
    let summary = Summary::new(&ledger, Totals::default(), started.elapsed().as_secs_f64());
    summary.print(as_json)?;
    replayed.map(|()| summary.exit_status(args.fail_on.or(config.fail_on).unwrap_or_default()))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    let Project { config, store } = &project;
    match args.action.unwrap_or(Action::List { subject: None }) {
        Action::List { subject } => list(&project, subject.as_deref(), args.json)?,
        Action::Show { signature } if args.json => print_json(&store.find(&signature)?)?,
        Action::Show { signature } => {
            let finding = store.find(&signature)?;
            print(report::markdown(&finding, &store.reduced(&finding.signature)?).trim_end())?;
        }
        Action::Ignore { signature, why } => {
            ensure!(!why.trim().is_empty(), "--why needs a reason");
            // A whole signature may come from a report, with its store on another machine.
            let is_whole = crate::store::is_signature(&signature);
            let signature = store
                .find(&signature)
                .map(|finding| finding.signature)
                .or_else(|error| if is_whole { Ok(signature) } else { Err(error) })?;
            config.add_ignored(&signature, &why)?;
            print(format_args!("{signature} is ignored, in {}", config.path.display()))?;
        }
        Action::Recheck(recheck_args) => return recheck(*recheck_args, &project, args.json),
        Action::Merge(args) => return findings_merge::run(args, &project),
        Action::Promote(args) => return findings_promote::run(args, &project),
        Action::Report(args) => return findings_report::run(args, &project),
    }
    Ok(ExitCode::SUCCESS)
}
