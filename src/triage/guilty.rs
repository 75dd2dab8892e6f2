//! Naming the optimizer's pass without which a failure goes away.

use anyhow::Result;

use super::Triage;
use crate::judge::{Failure, Patience, Workspace};
use crate::program::Program;

impl Triage<'_> {
    pub(super) fn guilty_pass(&self, program: &Program, failure: &Failure) -> Result<Option<String>> {
        let subject = &self.bench.subject;
        let fails_with = |flags: &[String]| -> Result<bool> {
            let changed = Failure { setting: failure.setting.clone().with_flags(flags), ..failure.clone() };
            Ok(self.bench.still_fails(program, &changed)?.is_some())
        };
        if subject.spec.switches.is_empty() && subject.is_gcc_or_clang() && subject.family == "clang" {
            let limit = |count: i64| ["-mllvm".to_owned(), format!("-opt-bisect-limit={count}")];
            let listing = failure.setting.clone().with_flags(&limit(-1));
            let log = Workspace::new(program)?.build(subject, &listing, Patience::Usual)?.output.text();
            let name = |line: &str| {
                Some(
                    line.strip_prefix("BISECT: running pass (")?
                        .split_once(") ")?
                        .1
                        .split(" on ")
                        .next()?
                        .to_owned(),
                )
            };
            let passes: Vec<String> = log.lines().filter_map(name).collect();
            let first = first_where(passes.len(), |count| fails_with(&limit(count as i64)))?;
            return Ok(first.map(|at| passes[at].clone()));
        }
        let switches = match subject.spec.switches.is_empty() && subject.is_gcc_or_clang() {
            true => self.gcc_switches(&failure.setting.level)?,
            false => subject.spec.switches.clone(),
        };
        let words = |count: usize| {
            switches[..count]
                .iter()
                .flat_map(|switch| switch.split(' '))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let first = first_where(switches.len(), |count| Ok(!fails_with(&words(count))?))?;
        Ok(first.map(|at| switches[at].clone()))
    }

    /// The flags that switch off what this level adds to `-O0`. Those that only prepare the ground
    /// for other passes come last, so that the pass itself is found first.
    fn gcc_switches(&self, level: &str) -> Result<Vec<String>> {
        let subject = &self.bench.subject;
        let enabled = |level: &str| -> Result<Vec<String>> {
            let flags = level.split_whitespace().chain(["-Q", "--help=optimizers"]);
            let answer = subject.ask(flags)?.stdout_text().into_owned();
            let lines = answer.lines().filter(|line| line.ends_with("[enabled]"));
            let names = lines.filter_map(|line| line.split_whitespace().next()?.strip_prefix("-f"));
            Ok(names.filter(|name| !name.contains('=')).map(|name| format!("-fno-{name}")).collect())
        };
        let always = enabled("-O0")?;
        let mut switches = enabled(level)?;
        switches.retain(|switch| !always.contains(switch));
        let is_enabling = |switch: &String| {
            ["inline", "guess-branch", "tree-ch", "tree-dce", "tree-ccp", "tree-fre", "tree-ter"]
                .iter()
                .any(|name| switch.contains(name))
        };
        switches.sort_by_key(is_enabling);
        Ok(switches)
    }
}

/// The index of the item whose addition first makes `holds` true of the first so many items.
/// `None` unless it is false of none and true of all.
fn first_where(count: usize, holds: impl Fn(usize) -> Result<bool>) -> Result<Option<usize>> {
    if count == 0 || !holds(count)? || holds(0)? {
        return Ok(None);
    }
    let (mut low, mut high) = (0, count);
    while high - low > 1 {
        let middle = low.midpoint(high);
        if holds(middle)? { high = middle } else { low = middle }
    }
    Ok(Some(low))
}
