//! Reducing one of our own cases, and naming its trigger.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use dissent_generators::{Recipe, SharedCase, Trigger};
use dissent_reducer::Progress;
use dissent_reducer::typed::{self, Outcome};

use super::describe::Reduced;
use super::hits::{held_by, muted};
use super::ledger::Known;
use super::muting::is_worth_muting;
use super::stall::Mark;
use super::{Resolution, Specimen, Triage};
use crate::finding::Setting;
use crate::judge::{Failure, Patience, Workspace};
use crate::process::Stopped;
use crate::program::Program;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

pub fn program_of(case: &SharedCase) -> Program {
    Program::new(case.sources(), Some(case.expected()))
}

/// The predicate of a reduction.
struct Holder<'a> {
    triage: &'a Triage<'a>,
    failure: Mutex<Failure>,
    /// A candidate that gains one of these would fail for a known reason.
    forbidden: Vec<Known>,
    error: OnceLock<anyhow::Error>,
    is_stuck: AtomicBool,
}

impl<'a> Holder<'a> {
    /// Also gives the known triggers that the case holds, and that could cause its failure.
    fn new(triage: &'a Triage<'a>, case: &SharedCase, failure: &Failure) -> (Self, Vec<Known>) {
        let mut forbidden = triage.ledger.known(triage.owner);
        forbidden.retain(|known| triage.could_cause(known, failure));
        let held = held_by(case, &forbidden);
        forbidden.retain(|known| held.iter().all(|held| held.trigger != known.trigger));
        let failure = Mutex::new(failure.clone());
        (Self { triage, failure, forbidden, error: OnceLock::new(), is_stuck: AtomicBool::new(false) }, held)
    }

    fn failure(&self) -> Failure {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn hold(&self, failure: Failure) {
        *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = failure;
    }

    /// `is_excused` may let a candidate that printed this hold a known trigger after all.
    fn test(&self, case: &SharedCase, is_excused: impl Fn(&Known, &str) -> bool) -> Outcome {
        if self.triage.is_out_of_time() || self.is_stuck.load(Ordering::Relaxed) {
            return Outcome::Stop;
        }
        let failure = self.failure();
        match self.triage.bench.still_fails_within(&program_of(case), &failure, Patience::Curt) {
            Ok(Some(trial))
                if held_by(case, &self.forbidden).iter().all(|known| is_excused(known, &trial.printed())) =>
            {
                let printed = trial.printed();
                // Wrong output is quicker to test for than an endless loop.
                if failure.trial.timed_out() && !trial.timed_out() {
                    self.hold(Failure { trial, ..failure });
                }
                Outcome::Fails(printed)
            }
            Ok(_) => Outcome::Differs,
            Err(error) => {
                let _ = self.error.set(error);
                Outcome::Stop
            }
        }
    }
}

impl Triage<'_> {
    pub(super) fn reduce_typed(
        &self,
        specimen: &Specimen,
        recipe: &Recipe,
        case: &SharedCase,
        failure: Failure,
    ) -> Result<Resolution> {
        // Only what a reference has confirmed may be stored before it is reduced. Asking once the
        // program has shrunk takes a tenth of the time.
        let confirmed = OnceCell::new();
        let confirm =
            |program: &Program| *confirmed.get_or_init(|| self.is_confirmed(program).unwrap_or(false));
        let (holder, held) = Holder::new(self, case, &failure);
        let unreduced = |best: &SharedCase| self.unreduced(specimen, program_of(best), &failure);
        let (started, saved) = (Instant::now(), Cell::new(None));
        let mark = RefCell::new(Mark { tests: 0, bytes: specimen.program.size() });
        let checkpoint = |progress: Progress<'_, SharedCase>| {
            if self.is_pressed
                && mark.borrow_mut().has_stalled(progress.tests, || program_of(progress.best).size())
            {
                holder.is_stuck.store(true, Ordering::Relaxed);
            }
            if saved.get().unwrap_or(started).elapsed() > CHECKPOINT_EVERY
                && confirm(&program_of(progress.best))
            {
                saved.set(Some(Instant::now()));
                // The final write reports whatever is wrong with the store.
                let _ = unreduced(progress.best)
                    .and_then(|(finding, files)| self.ledger.checkpoint(&finding, &files));
            }
        };
        let mut best = case.clone();
        let result = self.shrink(&mut best, &holder, &checkpoint).and_then(|trigger| {
            let trigger = trigger.ok_or(Stopped::OutOfTime)?;
            self.conclude_typed(specimen, recipe, &best, holder.failure(), trigger, &held)
        });
        let is_stuck = holder.is_stuck.into_inner() && holder.error.get().is_none();
        let result = holder.error.into_inner().map_or(result, Err);
        let (provisional, files) = unreduced(&best)?;
        let is_news =
            || !self.ledger.has_seen(self.owner, &failure.symptom) || failure.symptom.key.is_empty();
        let result = match is_stuck && !(is_news() && confirm(&files.reduced)) {
            true => Ok(Resolution::Dismissed("a failure would not shrink".to_owned())),
            false => result,
        };
        match result {
            Err(error) if error.is::<Stopped>() && confirm(&files.reduced) => {
                self.ledger.record(provisional.clone(), &files)?;
                Ok(Resolution::Finding(provisional.signature, None))
            }
            result => {
                if saved.get().is_some() {
                    self.ledger.withdraw(&provisional.signature)?;
                }
                result
            }
        }
    }

    fn is_confirmed(&self, program: &Program) -> Result<bool> {
        Ok(match self.bench.second_opinion(&Workspace::new(program)?)? {
            Some((reference, trial)) => trial.passed() || reference.family == self.bench.subject.family,
            None => !self.bench.has_peer(),
        })
    }

    /// Reduces `best` in place, and gives its trigger unless it was cut short.
    fn shrink(
        &self,
        best: &mut SharedCase,
        holder: &Holder<'_>,
        report: &dyn Fn(Progress<'_, SharedCase>),
    ) -> Result<Option<Trigger>> {
        let test = |case: &SharedCase| holder.test(case, |_, _| false);
        loop {
            let reduction =
                typed::reduce(best.clone(), &holder.failure().trial.printed(), self.jobs, &test, report);
            *best = reduction.best;
            if !reduction.complete {
                return Ok(None);
            }
            let (program, failure) = (program_of(best), holder.failure());
            let plainer =
                self.plainest_failure(&program, self.without_needless_flags(&program, failure.clone())?)?;
            if plainer.setting == failure.setting {
                return self.generalise(best, holder);
            }
            holder.hold(plainer);
        }
    }

    /// A neighbour that holds a known trigger may fail for that reason alone. But if the two share
    /// a rare feature and go wrong in the very same way, they are taken for one bug.
    fn generalise(&self, best: &SharedCase, holder: &Holder<'_>) -> Result<Option<Trigger>> {
        let trial = self.bench.still_fails(&program_of(best), &holder.failure())?;
        let wrong = trial.map(|trial| trial.printed()).filter(|printed| !printed.is_empty());
        let notable = Trigger::new(best.sites()).notable();
        let is_excused = |known: &Known, printed: &str| {
            wrong.as_deref() == Some(printed)
                && !known.is_broad()
                && !(known.trigger.notable() & notable).is_empty()
        };
        Ok(typed::generalise(best, &|case| holder.test(case, is_excused)))
    }

    /// The failure in the first level and direction that has it, so that one cause is always
    /// reduced and generalised in the same setting.
    fn plainest_failure(&self, program: &Program, failure: Failure) -> Result<Failure> {
        let subject = &self.bench.subject;
        for level in subject.levels.iter().map(String::as_str) {
            for &foreign_side in self.bench.directions(program)? {
                let setting = Setting { level: level.to_owned(), foreign_side, ..failure.setting.clone() };
                if setting == failure.setting {
                    return Ok(failure);
                }
                let other = Failure { setting, ..failure.clone() };
                if let Some(trial) = self.bench.still_fails(program, &other)? {
                    return Ok(Failure { trial, ..other });
                }
            }
        }
        Ok(failure)
    }

    fn conclude_typed(
        &self,
        specimen: &Specimen,
        recipe: &Recipe,
        best: &SharedCase,
        failure: Failure,
        trigger: Trigger,
        held: &[Known],
    ) -> Result<Resolution> {
        let base = failure.setting.clone();
        // The guilty pass may yet tell an optimizer's bug from the known one with its trigger.
        let needed = held_by(best, held).into_iter().find(|known| {
            let is_rarer = known.trigger.is_broad() && !trigger.notable().is_subset(&known.trigger.notable());
            !known.needs_optimizer && known.trigger != trigger && !is_rarer
        });
        let (resolution, trigger) = match needed {
            Some(known) => (self.hit(&known.signature, None), known.trigger),
            None => {
                let reduced = Reduced::typed(program_of(best), failure, trigger.clone());
                (
                    self.conclude(specimen, reduced, |finding| is_worth_muting(recipe, &trigger, finding))?,
                    trigger,
                )
            }
        };
        let is_muted = self
            .ledger
            .known(self.owner)
            .iter()
            .any(|known| known.trigger.is_held_by(trigger.combinations()));
        match resolution {
            Resolution::Finding(signature, _)
                if is_muted && !recipe.mutes.contains(&trigger) && !self.is_out_of_time() =>
            {
                let rest = muted(recipe, [&trigger]);
                let behind = match rest.origin.case == specimen.origin.case {
                    true => None,
                    false => self.diverges(rest, &Setting { runs: 0, ..base }).unwrap_or_default(),
                };
                Ok(Resolution::Finding(signature, behind.map(Box::new)))
            }
            resolution => Ok(resolution),
        }
    }
}
