//! Reads what a case's comments ask for.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;
use serde::Serialize;

use super::comments::comments;
use super::condition::Condition;
use super::pattern::{Patterns, Placement};
use super::status::Status;
use crate::config::{Positive, Words};
use crate::text::nearest;

const CHECKS: [&str; 6] =
    ["CHECK", "CHECK-STDERR", "CHECK-FILE", "CHECK-ASM", "CHECK-ERROR", "CHECK-WARNING"];
const OTHERS: [&str; 20] = [
    "STDOUT",
    "EXIT",
    "FILE",
    "LEVELS",
    "FLAGS",
    "LINK",
    "REQUIRES",
    "XFAIL",
    "DISABLED",
    "UNSUPPORTED",
    "FLAKY",
    "SLOW",
    "TIER",
    "CONSISTENT",
    "UNITS",
    "FOREIGN",
    "SOURCE",
    "BUILD",
    "TEST",
    "TIMEOUT",
];
/// Words that people put before a colon in ordinary comments.
const PROSE: &str = "AUTHOR BUG COM COPYRIGHT FIXME HACK LICENSE NB NOTE SAFETY TODO URL WARNING XXX";

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([A-Z][A-Z0-9_-]*[A-Z])[ \t]*:(.*)$").expect("a valid pattern"));

/// Each tier holds those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    Smoke,
    #[default]
    Check,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Consistency {
    Builds,
    Runs,
    Assembly,
}

/// Where the condition holds, the case gets this status in place of a pass or a failure.
#[derive(Clone, Debug)]
pub struct Mark {
    pub status: Status,
    pub condition: Condition,
    pub reason: String,
    /// Whether it comes from `REQUIRES` and names a feature, so that the compiler can change the answer.
    pub is_probed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Directives {
    /// Each directive as it was written, in order.
    pub written: Vec<(String, String)>,
    pub exact_output: Option<String>,
    pub exit_status: Option<i32>,
    pub output: Patterns,
    pub errors_at_run_time: Patterns,
    pub files: Vec<(String, Patterns)>,
    pub assembly: Patterns,
    pub errors: Patterns,
    pub warnings: Patterns,
    pub levels: Vec<String>,
    pub flags: Vec<String>,
    pub link: Vec<String>,
    pub marks: Vec<Mark>,
    pub tier: Tier,
    pub consistency: Vec<Consistency>,
    pub units: Vec<String>,
    pub foreign: Vec<String>,
    pub source: Option<String>,
    pub build: Vec<String>,
    pub test: Vec<String>,
    pub timeout: Option<Duration>,
}

fn choice<T: clap::ValueEnum>(word: &str) -> Result<T> {
    T::from_str(word.trim(), false).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        anyhow!("`{}` is not one of {}", word.trim(), names.join(", "))
    })
}

fn words(value: &str) -> Result<Vec<String>> {
    value.parse::<Words>().map(|words| words.0).map_err(anyhow::Error::msg)
}

impl Directives {
    /// Adds those of one file, whose line comments start with `leader`. An error names file and line.
    pub fn read(&mut self, file: &str, source: &str, leader: &str) -> Result<()> {
        for (line, comment) in comments(source, leader) {
            let Some((_, [name, value])) = DIRECTIVE.captures(comment).map(|found| found.extract()) else {
                continue;
            };
            if PROSE.split(' ').all(|word| word != name) {
                let origin =
                    format!("`{comment}` ({}, line {line})", file.rsplit('/').next().unwrap_or(file));
                self.add(name, value.trim(), origin).with_context(|| format!("{file}:{line}: {name}"))?;
                self.written.push((name.to_owned(), value.trim().to_owned()));
            }
        }
        Ok(())
    }

    pub fn has(&self, start: &str) -> bool {
        self.written.iter().any(|(name, _)| name.starts_with(start))
    }

    pub fn leaves_it_to_references(&self) -> bool {
        !self.expects_a_run() && !self.stops_at_objects()
    }

    fn expects_a_run(&self) -> bool {
        let has_patterns = !self.output.is_empty() || !self.errors_at_run_time.is_empty();
        has_patterns || self.exact_output.is_some() || self.exit_status.is_some() || !self.files.is_empty()
    }

    /// Whether they ask only about the compiler's own output, so that no `main` is needed.
    pub fn stops_at_objects(&self) -> bool {
        let is_about_the_compiler =
            !self.assembly.is_empty() || !self.warnings.is_empty() || !self.errors.is_empty();
        is_about_the_compiler
            && !self.expects_a_run()
            && self.consistency.iter().all(|it| *it == Consistency::Builds)
    }

    fn add(&mut self, name: &str, value: &str, origin: String) -> Result<()> {
        let checks =
            CHECKS.iter().flat_map(|kind| Placement::SUFFIXES.map(|(suffix, place)| (*kind, suffix, place)));
        if let Some((kind, _, place)) =
            checks.clone().find(|(kind, suffix, _)| name.strip_prefix(kind) == Some(suffix))
        {
            return self.patterns(kind)?.push(place, value, origin);
        }
        if !OTHERS.contains(&name) {
            ensure!(name != "RUN", "there is no such directive: dissent builds and runs the case itself");
            let checks: Vec<_> = checks.map(|(kind, suffix, _)| format!("{kind}{suffix}")).collect();
            let known = nearest(name, checks.iter().map(String::as_str).chain(OTHERS)).unwrap_or_default();
            bail!("there is no such directive; the nearest is {known}. Put `COM:` before a remark");
        }
        ensure!(name == "STDOUT" || !value.is_empty(), "it needs a value");
        let is_single = ["EXIT", "TIER", "SOURCE", "TIMEOUT"].contains(&name);
        ensure!(!is_single || !self.has(name), "it is given twice");
        match name {
            "STDOUT" if value.starts_with('"') => {
                let text: String =
                    serde_json::from_str(value).context("a quoted value must be a JSON string")?;
                *self.exact_output.get_or_insert_default() += &text;
            }
            "STDOUT" => *self.exact_output.get_or_insert_default() += &format!("{value}\n"),
            "EXIT" => {
                self.exit_status =
                    Some(value.parse::<u8>().ok().context("it takes a number up to 255")?.into())
            }
            "FILE" => {
                ensure!(
                    !value.starts_with('/') && !value.split('/').any(|part| part == ".."),
                    "it must lie in the case's folder"
                );
                self.files.push((value.to_owned(), Patterns::default()));
            }
            "LEVELS" => {
                self.levels.extend(value.split(',').map(|level| level.trim().trim_matches('"').to_owned()))
            }
            "FLAGS" => self.flags.extend(words(value)?),
            "LINK" => self.link.extend(words(value)?),
            "UNITS" => self.units.extend(words(value)?),
            "FOREIGN" => self.foreign.extend(words(value)?),
            "TIER" => self.tier = choice(value)?,
            "CONSISTENT" => {
                self.consistency.extend(value.split(',').map(choice).collect::<Result<Vec<Consistency>>>()?)
            }
            "SOURCE" => self.source = Some(value.to_owned()),
            "BUILD" => self.build.push(value.to_owned()),
            "TEST" => self.test.push(value.to_owned()),
            "TIMEOUT" => {
                self.timeout = Some(value.parse::<Positive>().map_err(anyhow::Error::msg)?.seconds())
            }
            _ => self.mark(name, value)?,
        }
        Ok(())
    }

    fn patterns(&mut self, kind: &str) -> Result<&mut Patterns> {
        Ok(match kind {
            "CHECK-STDERR" => &mut self.errors_at_run_time,
            "CHECK-FILE" => &mut self.files.last_mut().context("no `FILE:` comes before it")?.1,
            "CHECK-ASM" => &mut self.assembly,
            "CHECK-ERROR" => &mut self.errors,
            "CHECK-WARNING" => &mut self.warnings,
            _ => &mut self.output,
        })
    }

    fn mark(&mut self, name: &str, value: &str) -> Result<()> {
        let (list, reason) = value.split_once(" -- ").unwrap_or((value, ""));
        ensure!(name != "XFAIL" || !reason.is_empty(), "it needs a reason: `XFAIL: {value} -- why it fails`");
        let items = Condition::parse_list(list)?;
        let status = match name {
            "XFAIL" => Status::ExpectedFailure,
            "DISABLED" => Status::Disabled,
            "FLAKY" => Status::Flaky,
            "SLOW" => Status::Slow,
            _ => Status::Unsupported,
        };
        let is_required = name == "REQUIRES";
        let condition =
            if is_required { Condition::Not(Box::new(Condition::All(items))) } else { Condition::Any(items) };
        let reason = if reason.is_empty() { format!("{name}: {list}") } else { reason.trim().to_owned() };
        let is_probed = is_required && condition.asks_for_features();
        self.marks.push(Mark { status, condition, reason, is_probed });
        Ok(())
    }
}
