//! `dissent findings promote`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::options::Project;
use super::tools::ToolArgs;
use crate::console::{print, warn};
use crate::corpus::{self, Case, CaseResult, Draft, Extras, Status, Subject};
use crate::finding::{Finding, Verdict};
use crate::process::Folder;
use crate::text::shell_line;
use crate::toolchain::Spec;

#[derive(clap::Args)]
pub struct Args {
    /// The finding, or the start of its signature
    signature: String,
    /// The folder of regression cases
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    /// The case's path in that folder [default: SUBJECT/TITLE-SIGNATURE]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    tools: ToolArgs,
}

/// The subjects of the flags or the settings, and the finding's own if it is not among them.
fn with_own_subject(tools: &ToolArgs, project: &Project, finding: &Finding) -> Result<Vec<Spec>> {
    let config = &project.config;
    let mut specs = if tools.names_a_subject(config) { tools.subject_specs(config)? } else { Vec::new() };
    if specs.iter().all(|spec| spec.name != finding.subject) {
        let own = ToolArgs { subject: vec![shell_line(&finding.evidence.command)], ..tools.clone() };
        let advice =
            || format!("cannot find the finding's compiler; give --subject {}=COMMAND", finding.subject);
        let found = own.subject_specs(config).with_context(advice)?;
        specs.extend(found.into_iter().map(|spec| Spec { name: finding.subject.clone(), ..spec }));
    }
    Ok(specs)
}

fn try_out(place: &Path, tools: &ToolArgs, project: &Project, finding: &Finding) -> Result<Vec<CaseResult>> {
    let cases = Case::discover(place)?;
    let subjects =
        Subject::open_all(with_own_subject(tools, project, finding)?, tools, &project.config, &cases)?;
    corpus::run_case(cases.first().context("the finding has no source file")?, &subjects, Extras::default())
}

pub fn run(args: Args, project: &Project) -> Result<ExitCode> {
    let finding = project.store.find(&args.signature)?;
    ensure!(
        finding.verdict != Verdict::Disputed,
        "the oracles disagree on {}, so it expects nothing",
        finding.signature
    );
    let mut draft = Draft::new(&finding, project.store.reduced(&finding.signature)?)?;
    let name = args.name.unwrap_or_else(|| Draft::usual_name(&finding));
    let place = draft.place(&args.corpus, &name);
    ensure!(!place.exists(), "{} exists; remove it, or choose another --name", place.display());

    let scratch = Folder::new()?;
    let trial_place = draft.place(&scratch, "case");
    draft.write(&trial_place)?;
    let results = try_out(&trial_place, &args.tools, project, &finding)?;
    let own = || results.iter().filter(|result| result.subject == finding.subject);
    if let Some(result) = own().find(|result| !result.status.was_judged()) {
        bail!("the case would test nothing: {}", corpus::line(result));
    }
    if !finding.is_fixed() && own().all(|result| result.status == Status::Passed) {
        warn(format!("{} passes the case, so no failure is expected of it", finding.subject));
    }
    draft.expect_failures(&results);
    draft.write(&place)?;
    print(place.display())?;
    Ok(ExitCode::SUCCESS)
}
