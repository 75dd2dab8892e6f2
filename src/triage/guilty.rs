//! Naming the optimizer's pass without which a failure goes away.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Triage;
use crate::console::warn;
use crate::judge::{Failure, Patience, Workspace};
use crate::program::Program;

impl Triage<'_> {
    pub(super) fn guilty_pass(&self, program: &Program, failure: &Failure) -> Result<Option<String>> {
        let subject = &self.bench.subject;
        if !subject.spec.switches.is_empty() || !subject.is_gcc_or_clang() {
            self.guilty_switch(program, failure, self.accepted_switches(&failure.setting.level)?)
        } else if subject.family == "clang" {
            self.guilty_llvm_pass(program, failure)
        } else {
            self.guilty_switch(program, failure, self.gcc_switches(&failure.setting.level)?)
        }
    }

    /// Only a right program counts: a flag that makes the build fail in another way proves nothing.
    fn is_cured_by(&self, flags: &[&str], program: &Program, failure: &Failure) -> Result<bool> {
        Ok(self.bench.test(program, &failure.setting.clone().with_flags(flags), Patience::Hasty)?.passed())
    }

    fn guilty_switch(
        &self,
        program: &Program,
        failure: &Failure,
        switches: Vec<String>,
    ) -> Result<Option<String>> {
        let cure = |count: usize| {
            let flags: Vec<&str> =
                switches[..count].iter().flat_map(|switch| switch.split_whitespace()).collect();
            self.is_cured_by(&flags, program, failure)
        };
        Ok(first_where(switches.len(), cure)?.map(|at| switches[at].clone()))
    }

    /// The user's switches, less those that the subject refuses.
    fn accepted_switches(&self, level: &str) -> Result<Vec<String>> {
        let (subject, mut accepted) = (&self.bench.subject, Vec::new());
        for switch in &subject.spec.switches {
            if subject.accepts(level, &switch.split_whitespace().collect::<Vec<_>>())? {
                accepted.push(switch.clone());
            } else {
                warn(format_args!("{} cannot build hello-world with the switch `{switch}`", subject.name()));
            }
        }
        Ok(accepted)
    }

    fn guilty_llvm_pass(&self, program: &Program, failure: &Failure) -> Result<Option<String>> {
        let listing = failure.setting.clone().with_flags(&["-mllvm", "-opt-bisect-limit=-1"]);
        let log =
            Workspace::new(program)?.build(&self.bench.subject, &listing, Patience::Usual)?.output.text();
        // Each source numbers its passes from 1, and the limit holds for all of them.
        let mut passes: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        for (number, name) in log.lines().filter_map(numbered_pass) {
            passes.entry(number).or_default().insert(name);
        }
        let fails = |count: usize| {
            Ok(!self.is_cured_by(&["-mllvm", &format!("-opt-bisect-limit={count}")], program, failure)?)
        };
        let names = first_where(passes.len(), fails)?.and_then(|at| passes.remove(&(at + 1)));
        Ok(names.map(|names| Vec::from_iter(names).join(" or ")))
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

/// From a line such as `BISECT: running pass (7) sroa on main`.
fn numbered_pass(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
    Some((number.parse().ok()?, rest.split(" on ").next()?))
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
