//! `dissent doctor`: what was found and probed, and what is missing.

use std::process::ExitCode;

use anyhow::Result;
use dissent_generators::{FeatureSet, Generator};

use super::options::{Project, ProjectArgs};
use super::tools::ToolArgs;
use crate::campaign::external::{CSMITH, External};
use crate::console::{print, table};
use crate::judge::Bench;
use crate::text::{counted, shell_line};
use crate::toolchain::cache;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent doctor
  dissent doctor --subject ./mycc")]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    tools: ToolArgs,
}

type Row = [String; 2];

fn row(name: &str, text: impl Into<String>) -> Row {
    [format!("  {name}"), text.into()]
}

fn joined_or(items: impl IntoIterator<Item = String>, otherwise: &str) -> String {
    Some(items.into_iter().collect::<Vec<_>>().join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| otherwise.to_owned())
}

fn subject_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (subject, support) = (&bench.subject, bench.subject.support()?);
    let names =
        |features: FeatureSet| joined_or(features.iter().map(|feature| feature.name().to_owned()), "none");
    let levels = subject
        .levels
        .iter()
        .map(|level| if level.is_empty() { "no flag".to_owned() } else { level.clone() });
    let references =
        bench.references.iter().map(|reference| format!("{} ({})", reference.name(), reference.version));
    let mut rows = vec![
        [subject.name().to_owned(), subject.version.clone()],
        row("command", shell_line(&subject.spec.command)),
        row("levels", joined_or(levels, "")),
        row("references", joined_or(references, "none for its target; the evaluator is the only oracle")),
        row("unsupported", names(support.unsupported)),
    ];
    rows.extend((!subject.spec.runner.is_empty()).then(|| row("runner", shell_line(&subject.spec.runner))));
    rows.extend((!support.broken.is_empty()).then(|| row("failing probes", names(support.broken))));
    if subject.go.is_none() {
        let sanitizers = bench
            .sanitizers()?
            .into_iter()
            .map(|(reference, flags)| format!("{} {}", reference.name(), flags[0]));
        let partner = bench.pairing()?.map(|pairing| pairing.partner.name().to_owned());
        rows.extend([
            row(
                "target",
                joined_or(
                    subject.traits.target.map(|target| target.to_string()),
                    "unknown, so only other people's programs can be judged",
                ),
            ),
            row("libraries", joined_or(subject.traits.libraries.clone(), "none")),
            row("links with", joined_or(partner, "no reference, so abi-c tests it against itself")),
            row(
                "sanitizers",
                joined_or(sanitizers, "none; install clang and its runtime (Debian: libclang-rt-dev)"),
            ),
        ]);
    }
    Ok(rows)
}

fn project_rows(Project { config, store }: &Project) -> Result<Vec<Row>> {
    let mut rows = vec![["generators".to_owned(), String::new()]];
    rows.extend(
        Generator::ALL.map(|generator| row(generator.name(), format!("version {}", generator.version()))),
    );
    let mut externals: Vec<&str> = config.generator.keys().map(String::as_str).collect();
    externals.extend((!externals.contains(&CSMITH)).then_some(CSMITH));
    for name in externals {
        let found = External::named(name, config)
            .map(|external| joined_or(external.map(|external| external.version), "installed"));
        rows.push(row(name, found.unwrap_or_else(|error| format!("missing: {error:#}"))));
    }
    let listing = store.list()?;
    let settings = if config.path.exists() { config.path.display().to_string() } else { "none".to_owned() };
    rows.push(["settings".to_owned(), settings]);
    rows.push([
        "store".to_owned(),
        format!("{} holds {}", store.root().display(), counted(listing.findings.len() as u64, "finding")),
    ]);
    rows.extend(listing.unreadable.iter().map(|error| row("unreadable", format!("{error:#}"))));
    rows.push(["cache".to_owned(), cache::folder().display().to_string()]);
    Ok(rows)
}

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    cache::refresh();
    let benches = args.tools.benches(&project.config);
    let mut rows = Vec::new();
    for bench in benches.iter().flatten() {
        rows.extend(subject_rows(bench)?);
    }
    rows.extend(project_rows(&project)?);
    print(table(&rows))?;
    benches.map(|_| ExitCode::SUCCESS)
}
