//! Runs one case with every subject at every level, and applies its marks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::attempt::Attempt;
use super::case::{Case, Form};
use super::expectation::{Behaviour, Halt, Judged, Problem};
use super::language;
use super::project::{self, Round};
use super::status::{CaseResult, Status};
use super::subject::Subject;
use crate::judge::{Opinion, Workspace};
use crate::report::escape::one_line;
use crate::toolchain::Toolchain;

/// A flaky case passes if one of this many tries does.
const FLAKY_TRIES: usize = 3;

/// Which of the cases that are skipped by default to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub flaky: bool,
    pub slow: bool,
}

/// Remembers what each reference made of the case.
struct Runner<'a> {
    case: &'a Case,
    extras: Extras,
    opinions: HashMap<String, Result<Behaviour, String>>,
    rounds: HashMap<String, Round>,
}

pub fn run_case(case: &Case, subjects: &[Subject], extras: Extras) -> Result<Vec<CaseResult>> {
    let mut runner = Runner { case, extras, opinions: HashMap::new(), rounds: HashMap::new() };
    let mut results = Vec::new();
    for subject in subjects.iter().filter(|subject| subject.language == case.language) {
        let own = &case.directives.levels;
        for level in if own.is_empty() { &subject.toolchain().levels } else { own } {
            let started = Instant::now();
            let result = runner.run(subject, level)?;
            results.push(CaseResult { seconds: started.elapsed().as_secs_f64(), ..result });
        }
    }
    if results.is_empty() {
        let why = format!("no subject builds {}", case.language.name);
        results.push(CaseResult::new(&case.name, "", "", Status::Unsupported, &why));
    }
    Ok(results)
}

impl Runner<'_> {
    fn run(&mut self, subject: &Subject, level: &str) -> Result<CaseResult> {
        let case = self.case;
        let result = |status, detail: &str| {
            CaseResult::new(&case.name, subject.toolchain().name(), level, status, &one_line(detail, 400))
        };
        let marks = case.directives.marks.iter();
        let marks: Vec<_> =
            marks.filter(|mark| mark.condition.holds(&|atom| subject.is_true(atom, level))).collect();
        let marked = |status| marks.iter().find(|mark| mark.status == status);
        let is_asked_for = |status| {
            status == Status::Flaky && self.extras.flaky || status == Status::Slow && self.extras.slow
        };
        let skips = marks.iter().filter(|mark| mark.status.is_skipped() && !is_asked_for(mark.status));
        if let Some(mark) = skips.min_by_key(|mark| (mark.status, mark.is_probed)) {
            return Ok(CaseResult { lacks_a_feature: mark.is_probed, ..result(mark.status, &mark.reason) });
        }
        if !subject.takes(level)? {
            return Ok(CaseResult {
                lacks_a_feature: true,
                ..result(Status::Unsupported, "it refuses this level")
            });
        }
        let mut judged = self.judge(subject, level);
        for _ in 1..FLAKY_TRIES {
            if matches!(judged, Err(Halt::Problem(_))) && marked(Status::Flaky).is_some() {
                judged = self.judge(subject, level);
            }
        }
        Ok(match (judged, marked(Status::ExpectedFailure)) {
            (Err(Halt::Harness(error)), _) => return Err(error.context(format!("cannot run {}", case.name))),
            (Ok(()), None) => result(Status::Passed, ""),
            (Ok(()), Some(mark)) => {
                result(Status::UnexpectedPass, &format!("remove its XFAIL: {}", mark.reason))
            }
            (Err(Halt::Problem(problem)), Some(mark)) if problem.blames_the_subject => {
                result(Status::ExpectedFailure, &mark.reason)
            }
            (Err(Halt::Problem(Problem { blames_the_subject, summary, transcript, commands })), _) => {
                subject.toolchain().ensure_unchanged()?;
                let status = if blames_the_subject { Status::Failed } else { Status::Unresolved };
                CaseResult { transcript, commands, ..result(status, &summary) }
            }
        })
    }

    fn judge(&mut self, subject: &Subject, level: &str) -> Judged {
        let case = self.case;
        if case.form == Form::Project {
            let reference = subject.bench.references.first();
            let reference =
                reference.ok_or_else(|| Problem::doubt("no reference shares the subject's target"))?;
            let wanted = match self.rounds.entry(reference.name().to_owned()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(project::baseline_round(case, reference)?),
            };
            return project::judge(case, subject, level, reference, wanted);
        }
        let pairing = match case.directives.foreign.is_empty() {
            true => None,
            false => Some(
                subject
                    .bench
                    .pairing()?
                    .ok_or_else(|| Problem::doubt("no reference links with the subject"))?,
            ),
        };
        let is_open = case.directives.leaves_it_to_references();
        let wanted = is_open.then(|| self.oracle(subject)).transpose()?;
        let judged = Attempt::new(case, subject.toolchain(), level, pairing)?.judge(wanted.as_ref());
        if let (Err(Halt::Problem(_)), true) = (&judged, is_open) {
            self.rule_out_undefined_behaviour(subject)?;
        }
        judged
    }

    /// What the references agree on, unoptimized. With none, the subject's levels judge each other.
    fn oracle(&mut self, subject: &Subject) -> Judged<Behaviour> {
        let bench = &subject.bench;
        let stands_in = bench.references.is_empty() && bench.subject.levels.len() > 1;
        let oracles: Vec<&Arc<Toolchain>> =
            bench.references.iter().chain(stands_in.then_some(&bench.subject)).collect();
        for oracle in &oracles {
            if let Entry::Vacant(new) = self.opinions.entry(oracle.name().to_owned()) {
                new.insert(
                    match Attempt::new(self.case, oracle, oracle.plainest_level(), None)?.behaviour() {
                        Ok(behaviour) => Ok(behaviour),
                        Err(Halt::Problem(problem)) => Err(problem.summary),
                        Err(harness) => return Err(harness),
                    },
                );
            }
        }
        let opinions = oracles.iter().map(|oracle| (oracle.name(), &self.opinions[oracle.name()]));
        // A reference that cannot build the case abstains.
        let mut given = opinions.clone().filter_map(|(name, opinion)| Some((name, opinion.as_ref().ok()?)));
        let Some((first, wanted)) = given.next() else {
            let excuses =
                opinions.filter_map(|(name, opinion)| Some(format!("; {name}: {}", opinion.as_ref().err()?)));
            let excuses: String = excuses.collect();
            return Err(Problem::doubt(format!(
                "the case expects nothing, and no reference runs it{excuses}"
            ))
            .into());
        };
        match given.find_map(|(name, other)| Some((name, other.difference(wanted)?))) {
            Some((name, how)) => Err(Problem::doubt(format!("{name} disagrees with {first}: {how}")).into()),
            None => Ok(wanted.clone()),
        }
    }

    /// Nobody has vouched for a case that expects nothing, so the sanitizers are asked before a compiler is blamed.
    fn rule_out_undefined_behaviour(&self, subject: &Subject) -> Judged {
        if *self.case.language != language::C {
            return Ok(());
        }
        let mut opinion = Opinion::default();
        subject.bench.sanitize(&Workspace::new(&self.case.program)?, 0, false, &mut opinion)?;
        opinion.objection.map_or(Ok(()), |objection| Err(Problem::doubt(objection).into()))
    }
}
