//! `dissent publish`, and the flags that `fuzz --publish` and `corpus --publish` share with it.

use std::cmp::Reverse;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::options::{Project, ProjectArgs};
use crate::console::{print, say, warn};
use crate::finding::{Finding, Verdict};
use crate::github::{self, Destination, Filing, Outcome, Policy, Standing, SystemClock};
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent publish --dry-run
  GITHUB_TOKEN=... dissent publish --repository me/mycc --issue-per-finding")]
pub struct Args {
    /// Print the plan and every body; make no request and need no token
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    options: PublishArgs,
}

/// Where to publish, and as whom.
#[derive(clap::Args)]
#[command(next_help_heading = "Publishing")]
pub struct DestinationArgs {
    /// The repository that gets the reports
    #[arg(long, visible_alias = "repo", env = "GITHUB_REPOSITORY", value_name = "OWNER/NAME")]
    repository: Option<String>,
    /// Prefer the variable: other processes can read a command line
    #[arg(long, env = "GITHUB_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The API of GitHub, GitHub Enterprise (.../api/v3) or Gitea (.../api/v1)
    #[arg(long, env = "GITHUB_API_URL", value_name = "URL", default_value = "https://api.github.com")]
    api_url: String,
    /// Another account whose reports count as filed, such as an app's `name[bot]`
    #[arg(long, env = "DISSENT_PUBLISHER", value_name = "LOGIN", value_delimiter = ',')]
    publisher: Vec<String>,
}

/// The flags that `fuzz --publish` takes too.
#[derive(clap::Args)]
#[command(next_help_heading = "Publishing")]
pub struct PublishArgs {
    #[command(flatten)]
    destination: DestinationArgs,
    /// Open one issue a finding, in place of comments on one issue a week
    #[arg(long)]
    issue_per_finding: bool,
    /// The label of each such issue; repeat it for more
    #[arg(long, value_name = "NAME", default_value = "compiler-fuzzing")]
    label: Vec<String>,
    /// File at most this many reports; the rest wait for the next run
    #[arg(long, env = "DISSENT_MAX_REPORTS", value_name = "N", default_value_t = 20)]
    max_reports: usize,
}

impl DestinationArgs {
    /// Makes no request.
    pub fn resolve(&self) -> Result<Destination> {
        let given =
            |value: &Option<String>| Some(value.as_ref()?.trim().to_owned()).filter(|it| !it.is_empty());
        let is_word = |word: &str, extra: &[u8]| {
            !word.trim_matches('.').is_empty()
                && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || extra.contains(&byte))
        };
        let repository = given(&self.repository)
            .context("no repository to publish to: set GITHUB_REPOSITORY or --repository")?;
        ensure!(
            repository
                .split_once('/')
                .is_some_and(|(owner, name)| is_word(owner, b"-_.") && is_word(name, b"-_.")),
            "the repository must be given as OWNER/NAME, not `{repository}`"
        );
        let token = given(&self.token).context("no token to publish with: set GITHUB_TOKEN")?;
        ensure!(
            token.bytes().all(|byte| byte.is_ascii_graphic()),
            "the token holds a space or a control character"
        );
        let api = self.api_url.trim().trim_end_matches('/').parse::<http::Uri>().ok();
        let api = api.filter(|api| matches!(api.scheme_str(), Some("http" | "https")));
        let api =
            api.with_context(|| format!("the API address `{}` is no http or https URL", self.api_url))?;
        let publishers: Vec<_> = self.publisher.iter().filter(|login| !login.is_empty()).cloned().collect();
        for login in &publishers {
            ensure!(is_word(login, b"-_.[]"), "--publisher takes the login of an account, not `{login}`");
        }
        Ok(Destination { api, repository, token, publishers })
    }
}

impl PublishArgs {
    /// Refuses missing settings before a campaign starts. Makes no request.
    pub fn validate(&self) -> Result<()> {
        self.destination.resolve().map(drop)
    }

    /// Writes only to stderr, since `fuzz --json` owns stdout.
    pub fn publish(&self, project: &Project) -> Result<()> {
        self.send(project).map(say)
    }

    fn send(&self, project: &Project) -> Result<Outcome> {
        let destination = self.destination.resolve()?;
        github::publish(&destination, &self.policy(), &filings(project)?, &SystemClock).with_context(|| {
            let (repository, store) = (&destination.repository, project.store.root().display());
            format!(
                "cannot publish to {repository} (the findings stay in {store}, and the next publish goes on)"
            )
        })
    }

    fn policy(&self) -> Policy {
        let mut labels = self.label.clone();
        labels.sort();
        labels.dedup();
        Policy { issue_per_finding: self.issue_per_finding, labels, max_reports: self.max_reports }
    }
}

/// Regressions come first, then silent miscompiles, since the cap may hold back the rest.
fn urgency(finding: &Finding) -> impl Ord + use<> {
    let is_silent = matches!(finding.verdict, Verdict::WrongCode | Verdict::AbiMismatch);
    (Reverse((finding.regressed.is_some(), is_silent)), finding.verdict, finding.first_seen.time)
}

/// What the store holds that is fit to publish, most urgent first.
pub fn filings(Project { store, config }: &Project) -> Result<Vec<Filing>> {
    let mut findings = store.findings()?;
    findings.retain(|finding| finding.is_publishable() && config.ignores(finding).is_none());
    findings.sort_by_key(urgency);
    let filing = |finding: Finding| {
        let reduced = store.reduced(&finding.signature);
        let reduced = reduced.inspect_err(|error| warn(format!("{error:#}"))).ok()?;
        let (standing, sighting) = match &finding.fixed {
            Some(fixed) if finding.is_fixed() => (Standing::Fixed, fixed),
            _ => (
                Standing::Open { regressed: finding.regressed.as_ref().map(|it| it.time) },
                &finding.last_seen,
            ),
        };
        Some(Filing {
            report: report::markdown(&finding, &reduced),
            title: format!("{}: {}", finding.subject, finding.title),
            folder: store.folder(&finding.signature),
            standing,
            at: sighting.time,
            version: sighting.version.clone(),
            aliases: finding.aliases.into_iter().collect(),
            signature: finding.signature,
        })
    };
    Ok(findings.into_iter().filter_map(filing).collect())
}

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    if !project.store.root().is_dir() {
        warn(format!("there is no store at {}", project.store.root().display()));
    }
    if args.dry_run {
        print(github::preview(&args.options.policy(), &filings(&project)?, Timestamp::now())?)?;
    } else {
        print(args.options.send(&project)?)?;
    }
    Ok(ExitCode::SUCCESS)
}
