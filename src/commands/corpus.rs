//! `dissent corpus`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use regex::Regex;
use serde_json::{Value, json};

use super::options::{Project, ProjectArgs};
use super::publish::DestinationArgs;
use super::tools::ToolArgs;
use crate::cli::FOUND;
use crate::console::{print, print_json, say};
use crate::corpus::{self, Baseline, Case, CaseResult, Extras, Run, Status, Subject, Tier};
use crate::files::write_atomically;
use crate::github::{SystemClock, track_regressions};
use crate::process::{Stopped, check_stop};
use crate::toolchain::Spec;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent corpus --subject ./mycc
  dissent corpus tests/cases --tier smoke --junit results.xml
  dissent corpus --tier full --baseline baseline.json")]
pub struct Args {
    /// The folder of cases, or one case
    #[arg(value_name = "DIR", default_value = "corpus")]
    root: PathBuf,
    /// Only the cases whose path matches this regular expression
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    /// Each tier holds those before it [default: check; full with --update-baseline or --publish]
    #[arg(long, value_enum, env = "DISSENT_TIER")]
    tier: Option<Tier>,
    /// Also run the cases that are marked FLAKY
    #[arg(long)]
    flaky: bool,
    /// Also run the cases that are marked SLOW
    #[arg(long)]
    slow: bool,
    /// Print the names of the cases, and run nothing
    #[arg(long, conflicts_with_all = ["plan", "update_baseline", "publish"])]
    list: bool,
    /// Print the cases, their directives and the subjects as JSON, and run nothing
    #[arg(long, conflicts_with_all = ["update_baseline", "publish"])]
    plan: bool,
    /// Start no case after the first that fails the run
    #[arg(long)]
    bail: bool,
    /// Show every result, not only the unexpected ones
    #[arg(short, long)]
    verbose: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Where each failure gets a folder [default: corpus-failures in the store]
    #[arg(long, value_name = "DIR")]
    bundles: Option<PathBuf>,
    /// Fail only on what is worse than in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the baseline, if the run is complete and has no regression
    #[arg(long, requires = "baseline", conflicts_with_all = ["filter", "bail"])]
    update_baseline: bool,
    /// Keep one GitHub issue open for as long as there are regressions
    #[arg(long)]
    publish: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    tools: ToolArgs,
    #[command(flatten)]
    destination: DestinationArgs,
}

fn plan(cases: &[Case], subjects: &[Spec]) -> Value {
    let case = |case: &Case| {
        json!({
            "name": case.name,
            "form": case.form,
            "language": case.language.name,
            "tier": case.directives.tier,
            "units": case.directives.units,
            "directives": case.directives.written,
        })
    };
    let subject = |spec: &Spec| json!({ "name": spec.name, "command": spec.command, "levels": spec.levels, "runner": spec.runner });
    json!({
        "cases": cases.iter().map(case).collect::<Vec<_>>(),
        "subjects": subjects.iter().map(subject).collect::<Vec<_>>(),
    })
}

impl Args {
    /// The cases to run, and whether they are all that there are.
    fn cases(&self) -> Result<(Vec<Case>, bool)> {
        let mut cases = Case::discover(&self.root)?;
        let all = cases.len();
        ensure!(all > 0, "{} holds no case", self.root.display());
        let tier =
            self.tier.unwrap_or(if self.update_baseline || self.publish { Tier::Full } else { Tier::Check });
        let passes_filter =
            |case: &Case| self.filter.as_ref().is_none_or(|filter| filter.is_match(&case.name));
        cases.retain(|case| case.directives.tier <= tier && passes_filter(case));
        ensure!(!cases.is_empty(), "the tier and the filter leave none of the {all} cases");
        let is_whole = cases.len() == all;
        ensure!(
            is_whole || !self.update_baseline,
            "--update-baseline takes only a complete run; use --tier full"
        );
        Ok((cases, is_whole))
    }

    fn run_all(
        &self,
        cases: &[Case],
        subjects: &[Subject],
        project: &Project,
        is_regression: &(dyn Fn(&CaseResult) -> bool + Sync),
    ) -> Result<Run> {
        let (started, has_failed) = (Instant::now(), AtomicBool::new(false));
        let bundles = self.bundles.clone().unwrap_or_else(|| project.store.root().join("corpus-failures"));
        let progress = ProgressBar::new(cases.len() as u64);
        let run_one = |case: &Case| -> Result<Vec<CaseResult>> {
            if self.bail && has_failed.load(Ordering::Relaxed) {
                return Ok(Vec::new());
            }
            let mut results =
                match corpus::run_case(case, subjects, Extras { flaky: self.flaky, slow: self.slow }) {
                    Err(error) if error.is::<Stopped>() => return Ok(Vec::new()),
                    results => results?,
                };
            for result in &mut results {
                result.regression = is_regression(result);
                has_failed.fetch_or(result.regression, Ordering::Relaxed);
                corpus::refresh_bundle(&bundles, case, result)?;
                if !self.json
                    && (self.verbose || result.regression || result.status == Status::UnexpectedPass)
                {
                    progress.suspend(|| print(corpus::line(result)))?;
                }
            }
            progress.inc(1);
            Ok(results)
        };
        let by_case = cases.par_iter().with_max_len(1).map(run_one).collect::<Result<Vec<_>>>();
        progress.finish_and_clear();
        let by_case = by_case?;
        let not_run = by_case.iter().filter(|results| results.is_empty()).count();
        Ok(Run {
            results: by_case.into_iter().flatten().collect(),
            not_run,
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    let (cases, is_whole) = args.cases()?;
    if args.list {
        cases.iter().try_for_each(|case| print(&case.name))?;
        return Ok(ExitCode::SUCCESS);
    }
    let specs = corpus::subject_specs(&args.tools, &project.config, &cases)?;
    if args.plan {
        print_json(&plan(&cases, &specs))?;
        return Ok(ExitCode::SUCCESS);
    }
    let destination = args.publish.then(|| args.destination.resolve()).transpose()?;
    let is_first = args.update_baseline && args.baseline.as_ref().is_some_and(|path| !path.exists());
    let baseline = args.baseline.as_deref().filter(|_| !is_first).map(Baseline::read).transpose()?;
    let subjects = Subject::open_all(specs, &args.tools, &project.config, &cases)?;
    let run = args.run_all(&cases, &subjects, &project, &|result| match &baseline {
        Some(baseline) => baseline.is_regression(result),
        None if is_first => result.status == Status::Unresolved,
        None => result.status.fails_a_run(),
    })?;
    if args.json { print_json(&run.json()) } else { print(run.summary()) }?;
    if let Some(path) = &args.junit {
        write_atomically(path, run.junit().as_bytes())?;
    }
    check_stop()?;
    let is_clean = run.regressions().next().is_none();
    ensure!(
        !is_clean || run.results.iter().any(|result| result.status.was_judged()),
        "no case was judged; -v tells why"
    );
    if let Some(path) = args.baseline.as_ref().filter(|_| args.update_baseline) {
        match is_clean {
            true => baseline.unwrap_or_default().update(path, &run.results)?,
            false => say("the baseline is not updated, because the run has regressions"),
        }
    }
    // Part of the corpus can show that there is a regression, but not that there is none.
    if let Some(destination) = destination.filter(|_| !is_clean || is_whole) {
        let issue = track_regressions(&destination, run.markdown().as_deref(), &SystemClock)?;
        issue.iter().for_each(|link| say(format!("{}: {link}", if is_clean { "closed" } else { "open" })));
    }
    let only_doubts = run.regressions().all(|result| result.status == Status::Unresolved);
    ensure!(is_clean || !only_doubts, "{} results could not be judged", run.count(Status::Unresolved));
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::from(FOUND) })
}
