//! `dissent check`: judge programs that the user already has.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use dissent_generators::Language;
use regex::bytes::Regex;

use super::options::ProjectArgs;
use super::tools::ToolArgs;
use crate::campaign::summary::{Summary, Totals};
use crate::config::{FailOn, Positive};
use crate::console::say;
use crate::finding::{Origin, Setting};
use crate::judge::{Bench, Examination, Gate, Patience, Workspace, is_compiled};
use crate::program::{Program, SourceFile};
use crate::reduce::headers::header_folders;
use crate::triage::{Divergence, Kind, Ledger, Resolution, Specimen, Triage};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dissent check bug.c --subject ./mycc
  dissent check caller.c checker.c --subject tcc")]
pub struct Args {
    /// The sources of one program, several programs that each have a `main`, or folders that hold either
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How long one failure may be reduced
    #[arg(long, default_value = "1")]
    minutes: Positive,
    /// Which findings make the exit status 1 [default: open]
    #[arg(long, env = "DISSENT_FAIL_ON", value_name = "WHICH")]
    fail_on: Option<FailOn>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    tools: ToolArgs,
}

/// One program from these files, with the headers that lie beside them.
fn program_of(paths: &[&PathBuf]) -> Result<Program> {
    let mut program = Program::default();
    for path in paths {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ensure!(program.files.iter().all(|file| file.name != name), "two of the files are named {name}");
        program.files.push(SourceFile::new(name, bytes));
    }
    let folders: Vec<PathBuf> =
        paths.iter().map(|path| path.parent().unwrap_or(Path::new("")).to_owned()).collect();
    program.add_headers(&folders)?;
    Ok(program)
}

/// Whether each of the files is a program of its own.
fn are_apart(files: &[&PathBuf]) -> bool {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\bmain\s*\(").expect("the pattern is valid"));
    files.iter().all(|path| fs::read(path).is_ok_and(|bytes| MAIN.is_match(&bytes)))
}

/// A folder is one program, unless it holds several sources with a `main` each, or only folders.
fn programs_in(folder: &Path) -> Result<Vec<(String, Program)>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let (mut sources, mut folders) = (Vec::new(), Vec::new());
    for entry in entries {
        let entry = entry?;
        match entry.file_name().to_string_lossy() {
            name if name.starts_with('.') => {}
            _ if entry.file_type()?.is_dir() => folders.push(entry.path()),
            name if is_compiled(&name) || name == "go.mod" => sources.push(entry.path()),
            _ => {}
        }
    }
    let mut parts = match sources.len() {
        0 if !folders.is_empty() => folders,
        2.. if are_apart(&Vec::from_iter(&sources)) => sources,
        _ => return Ok(vec![(folder.display().to_string(), Program::read(folder)?)]),
    };
    parts.sort();
    programs(&parts)
}

/// Each program, with the words that name it.
fn programs(paths: &[PathBuf]) -> Result<Vec<(String, Program)>> {
    let (folders, files): (Vec<&PathBuf>, Vec<&PathBuf>) = paths.iter().partition(|path| path.is_dir());
    let mut programs = Vec::new();
    for group in files.chunks(if are_apart(&files) { 1 } else { files.len() }) {
        let names: Vec<String> = group.iter().map(|path| path.display().to_string()).collect();
        programs.push((names.join(" "), program_of(group)?));
    }
    for folder in folders {
        programs.extend(programs_in(folder)?);
    }
    for (name, program) in &programs {
        ensure!(
            program.files.iter().any(|file| is_compiled(&file.name)),
            "{name} is no C or Go source: no file's name ends in .c, .i or .go"
        );
    }
    Ok(programs)
}

/// The signatures of what is wrong with the subject's build. An error says why that cannot be told.
fn check(mut specimen: Specimen, triage: &Triage<'_>) -> Result<Vec<String>> {
    let (bench, mut base) = (triage.bench, Setting::default());
    if matches!(specimen.kind, Kind::Foreign)
        && (specimen.program.expected.is_none() || !bench.references.is_empty())
    {
        match bench.gate(&specimen.program)? {
            Gate::Shut(why) => bail!("{}", bench.undefined_behaviour(&specimen.program)?.unwrap_or(why)),
            Gate::Open { expected, exit_status } => {
                (specimen.program.expected, base.exit_status) = (expected, exit_status)
            }
        }
        if let Some(report) = bench.undefined_behaviour(&specimen.program)? {
            bail!("{report}");
        }
    }
    let examination = bench.examine(&Workspace::new(&specimen.program)?, &base, Patience::Usual)?;
    let mut next = match examination {
        Examination::Passed => None,
        Examination::Unknown(why) => bail!("{why}"),
        Examination::Failed(failure) => Some(Divergence { specimen, failure: *failure, settles: None }),
    };
    let mut signatures = Vec::new();
    while let Some(divergence) = next.take() {
        match triage.resolve(divergence)? {
            Resolution::Dismissed(why) => ensure!(!signatures.is_empty(), "{why}"),
            Resolution::Finding(signature, behind) => {
                signatures.push(signature);
                next = behind.map(|behind| *behind);
            }
        }
    }
    Ok(signatures)
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let started = Instant::now();
    let project = args.project.open()?;
    let programs = programs(&args.files)?;
    args.tools.go_by_default = programs.iter().all(|(_, program)| program.language() == Language::Go);
    let benches = args.tools.benches(&project.config)?;
    let ledger = Ledger::open(&project)?;
    let (mut totals, mut errors) = (Totals::default(), Vec::new());
    for (name, program) in programs {
        let suited: Vec<&Bench> =
            benches.iter().filter(|bench| bench.subject.language() == program.language()).collect();
        ensure!(!suited.is_empty(), "no subject builds the language of {name}");
        let earlier_errors = errors.len();
        for bench in suited {
            let deadline = Some(Instant::now() + args.minutes.minutes());
            let triage = Triage {
                deadline,
                jobs: args.tools.jobs(&project.config),
                ..Triage::new(bench, &benches, &ledger)
            };
            let mut whole = program.clone();
            whole.add_headers(&header_folders(&bench.subject.spec.command))?;
            match check(Specimen::recognise(whole.normalised(), Origin::default()), &triage) {
                Ok(signatures) if signatures.is_empty() => {
                    let how = if bench.subject.compile_only { ", and it was not run" } else { " correctly" };
                    say(format_args!("{name}: {} builds it{how}", bench.subject.name()))
                }
                Ok(signatures) => {
                    totals.divergences += 1;
                    say(format_args!("{name}: {} diverges: {}", bench.subject.name(), signatures.join(", ")));
                }
                Err(error) => errors.push(format!("cannot judge {name}: {error:#}")),
            }
        }
        if errors.len() == earlier_errors {
            totals.cases += 1;
            totals.source_bytes += program.size() as u64;
        }
    }
    ledger.save()?;
    let summary = Summary::new(&ledger, totals, started.elapsed().as_secs_f64());
    if args.json || summary.totals.cases > 0 || !summary.findings.is_empty() {
        summary.print(args.json)?;
    }
    errors.dedup();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    ensure!(
        summary.disputed.is_empty() || !summary.findings.is_empty(),
        "the references disagree with each other, so no compiler is blamed"
    );
    Ok(summary.exit_status(args.fail_on.or(project.config.fail_on).unwrap_or_default()))
}
