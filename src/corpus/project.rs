//! Builds a real project with the subject and with a reference, and bisects a difference to one file.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::case::Case;
use super::expectation::{Behaviour, Judged, Problem, unmet};
use super::subject::Subject;
use crate::process::{Command, Ending, Folder, Limits};
use crate::text::{clipped, shell_line};
use crate::toolchain::{Pairing, Step, Toolchain};

const USUAL_TIMEOUT: Duration = Duration::from_secs(600);
/// Found through `PATH`, since makefiles cannot take a `CC` whose path holds a space.
const WRAPPER: &str = "dissent-cc";

/// Who builds what.
enum Mix<'a> {
    Only(&'a Toolchain, &'a str),
    /// The subject at a level builds these sources, and its partner the others.
    Chosen(&'a Toolchain, &'a str, &'a Pairing, &'a [String]),
}

/// One build and test in a fresh copy.
#[derive(Clone)]
pub struct Round {
    built: bool,
    behaviour: Behaviour,
    /// The first directive that the test does not meet.
    unmet: Option<String>,
    /// What went through `$CC` and is still there, unlike the trial programs of `configure`.
    sources: Vec<String>,
    transcript: String,
}

/// Keeps links and times, or `make` would regenerate what the project ships.
fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.depth() == 0 || entry.file_type().is_dir() {
            fs::create_dir_all(&copy)?;
            continue;
        }
        // The project's own folder may replace a file of its `SOURCE`.
        let _ = fs::remove_file(&copy);
        if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, &copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            File::open(&copy)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// A shell function. The level comes last, so that it wins over the project's own.
fn function(name: &str, toolchain: &Toolchain, level: &str, flags: &[String]) -> String {
    let step = Step { argv: toolchain.spec.command.clone(), env: toolchain.spec.env.clone() };
    let after = [&shlex::split(level).unwrap_or_default(), flags].concat();
    format!("{name}() {{ {} \"$@\" {}; }}\n", step.line(), shell_line(&after))
}

fn write_wrapper(tools: &Path, root: &Path, mix: &Mix<'_>, flags: &[String]) -> Result<()> {
    let mut script = "#!/bin/sh\n".to_owned();
    for (name, path) in [("root", root), ("log", &tools.join("log")), ("chosen", &tools.join("chosen"))] {
        script += &format!("{name}={}\n", shell_line(&[path.to_string_lossy()]));
    }
    let (Mix::Only(toolchain, level) | Mix::Chosen(toolchain, level, ..)) = mix;
    script += &function("subject", toolchain, level, flags);
    if let Mix::Chosen(_, _, Pairing { partner, link_flags }, chosen) = mix {
        script += &function("reference", partner, partner.plainest_level(), flags);
        script += &match link_flags {
            // `-no-pie` goes first, where a project's `-shared` overrides it; libraries go last.
            Some(extra) => {
                let (before, after): (Vec<_>, Vec<_>) = extra.iter().partition(|flag| flag.starts_with('-'));
                format!("link() {{ reference {} \"$@\" {}; }}\n", shell_line(&before), shell_line(&after))
            }
            None => "link() { subject \"$@\"; }\n".to_owned(),
        };
        fs::write(tools.join("chosen"), chosen.iter().map(|name| format!("{name}\n")).collect::<String>())?;
    }
    fs::write(tools.join(WRAPPER), script + include_str!("cc.sh"))?;
    Ok(fs::set_permissions(tools.join(WRAPPER), Permissions::from_mode(0o755))?)
}

fn round(case: &Case, mix: &Mix<'_>, runner: &Toolchain) -> Result<Round> {
    let (directives, scratch) = (&case.directives, Folder::new()?);
    let tools = fs::canonicalize(&*scratch)?;
    let root = tools.join("project");
    for folder in directives.source.iter().map(|source| case.path.join(source)).chain([case.path.clone()]) {
        copy_tree(&folder, &root).with_context(|| format!("cannot copy {}", folder.display()))?;
    }
    write_wrapper(&tools, &root, mix, &directives.flags).context("cannot write a scratch file")?;
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([tools.clone()].into_iter().chain(std::env::split_paths(&inherited)))?;
    let limits = Limits { time: directives.timeout.unwrap_or(USUAL_TIMEOUT), ..runner.limits.compile };
    let limits = Limits { memory: limits.memory.filter(|_| !runner.traits.reserves_memory), ..limits };
    let words: Vec<_> = runner.spec.runner.iter().filter(|word| *word != "{}").collect();
    let shell = |lines: &[String]| {
        let script: String = lines.iter().map(|line| format!("{{ {line}\n}} || exit\n")).collect();
        let command = Command::new(["sh", "-c", &script], &root).env("PATH", &path).env("CC", WRAPPER);
        command.env("RUNNER", shell_line(&words)).limits(limits).run()
    };
    let build = shell(&directives.build)?;
    let built = build.succeeded();
    let (lines, output) =
        if built { (&directives.test, shell(&directives.test)?) } else { (&directives.build, build) };
    scratch.ensure_room()?;
    let neutral = |text: &str| text.replace(&*root.to_string_lossy(), ".");
    let logged = fs::read_to_string(tools.join("log")).unwrap_or_default();
    let sources: BTreeSet<_> = logged.lines().filter(|name| root.join(name).is_file()).collect();
    let commands: String = lines.iter().map(|line| format!("$ {line}\n")).collect();
    Ok(Round {
        built,
        behaviour: Behaviour { ending: output.ending, stdout: neutral(&output.stdout_text()).into_bytes() },
        unmet: unmet(directives, &output, &root),
        sources: sources.into_iter().map(str::to_owned).collect(),
        transcript: format!(
            "{commands}{}\n[{}]",
            clipped(neutral(&output.text()).trim_end(), 4000),
            output.ending
        ),
    })
}

/// The reference's round, which every level of a subject is compared with.
pub fn baseline_round(case: &Case, reference: &Toolchain) -> Result<Round> {
    round(case, &Mix::Only(reference, reference.plainest_level()), reference)
}

impl Round {
    fn problem(&self, blames_the_subject: bool, summary: String) -> Problem {
        Problem { blames_the_subject, summary, transcript: self.transcript.clone(), commands: Vec::new() }
    }

    /// Where the directives say what the test prints, the rest of its output may vary.
    fn difference(&self, case: &Case, wanted: &Self) -> Option<String> {
        let is_compared = case.directives.output.is_empty();
        self.unmet.clone().or_else(|| self.behaviour.difference(&wanted.behaviour).filter(|_| is_compared))
    }
}

pub fn judge(case: &Case, subject: &Subject, level: &str, reference: &Toolchain, wanted: &Round) -> Judged {
    let doubt =
        |round: &Round, why: String| Err(round.problem(false, format!("{}: {why}", reference.name())).into());
    match &wanted.unmet {
        _ if !wanted.built => return doubt(wanted, "the build fails".to_owned()),
        Some(unmet) => return doubt(wanted, unmet.clone()),
        None if wanted.sources.is_empty() => return doubt(wanted, "no source went through $CC".to_owned()),
        None => {}
    }
    let toolchain = subject.toolchain();
    let actual = round(case, &Mix::Only(toolchain, level), toolchain)?;
    if !actual.built {
        let is_too_slow = actual.behaviour.ending == Ending::TimedOut;
        return Err(actual
            .problem(!is_too_slow, format!("the build fails with {}", actual.behaviour.ending))
            .into());
    }
    let Some(difference) = actual.difference(case, wanted) else { return Ok(()) };
    let again = baseline_round(case, reference)?;
    if let Some(difference) = again.difference(case, wanted) {
        return doubt(&again, format!("the test does not repeat: {difference}"));
    }
    let culprit = match subject.bench.pairing()? {
        Some(pairing) => bisect(&actual.sources, |chosen| {
            let mixed = round(case, &Mix::Chosen(toolchain, level, pairing, chosen), toolchain)?;
            Ok(mixed.built.then(|| mixed.difference(case, wanted).is_some()))
        })?,
        None => None,
    };
    let culprit = culprit.unwrap_or_else(|| "mixing the two compilers' objects points to no file".to_owned());
    Err(actual.problem(true, format!("{culprit}; {difference}")).into())
}

/// Finds the fewest sources, from the first on, that fail when the subject builds them.
/// `fails` gives `None` for a mix that does not build.
fn bisect(sources: &[String], fails: impl Fn(&[String]) -> Result<Option<bool>>) -> Result<Option<String>> {
    let (mut passing, mut failing) = (0, sources.len());
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        match fails(&sources[..middle])? {
            Some(true) => failing = middle,
            Some(false) => passing = middle,
            None => return Ok(None),
        }
    }
    // The search took both ends on trust. The subject's linker or library may be at fault, or the mixing.
    if sources.is_empty() || passing == 0 && fails(&[])? != Some(false) {
        return Ok(None);
    }
    let suspect = &sources[passing];
    Ok(if fails(&sources[passing..failing])? == Some(true) {
        Some(format!("{suspect} is miscompiled"))
    } else {
        let is_needed = passing > 0 && fails(&sources[..failing])? == Some(true);
        is_needed
            .then(|| format!("{suspect} fails when the subject also builds the files that sort before it"))
    })
}
