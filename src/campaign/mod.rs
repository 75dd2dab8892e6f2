//! A campaign: workers that generate and judge cases, and look into what diverges.

pub mod external;
mod lots;
pub mod plan;
mod schedule;
pub mod summary;
mod worker;

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use dissent_generators::{Feature, FeatureSet, Recipe};

use crate::console;
use crate::finding::{RunRecord, SubjectRecord};
use crate::judge::Bench;
use crate::process::{self, Stopped};
use crate::text::counted;
use crate::triage::{Divergence, Ledger, Triage};
use plan::Producer;
pub use schedule::Shard;
use schedule::{Schedule, Task, Waiting};
use summary::Totals;

/// How long children may outlive the deadline, so that a failure in hand is confirmed and stored.
const GRACE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(250);
const SAVE_EVERY: Duration = Duration::from_secs(10);
const SPARED_DAEMONS: usize = 16;
/// A generator that gives nothing this often, and never anything else, is broken.
const MOST_FRUITLESS: u64 = 40;

pub struct Options {
    pub started: Instant,
    pub duration: Option<Duration>,
    pub cases: Option<u64>,
    pub first_seed: u64,
    pub shard: Shard,
    pub jobs: usize,
    /// The share of the time in which references judge cases that passed; 1 is every case.
    pub audit: f64,
    pub mute: bool,
    /// One case alone, with every command shown, and nothing replayed.
    pub is_single: bool,
    /// The case itself, if it was given by its id.
    pub recipe: Option<Recipe>,
}

/// What has been judged so far.
#[derive(Default)]
struct Tally {
    totals: Totals,
    /// By subject: how many cases, and how many held each feature.
    exercised: BTreeMap<usize, (u64, HashMap<Feature, u64>)>,
    audit_time: Duration,
}

pub struct Campaign<'a> {
    benches: &'a [Bench],
    /// For each subject.
    producers: &'a [Vec<Producer>],
    ledger: &'a Ledger<'a>,
    options: Options,
    schedule: Mutex<Schedule>,
    tally: Mutex<Tally>,
    /// The failure of the harness that ended the run.
    error: OnceLock<anyhow::Error>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Campaign<'a> {
    pub fn new(
        benches: &'a [Bench],
        producers: &'a [Vec<Producer>],
        ledger: &'a Ledger<'a>,
        options: Options,
    ) -> Self {
        let seeds: Box<dyn Iterator<Item = u64> + Send> = match options.is_single {
            true => Box::new([options.first_seed].into_iter()),
            false => Box::new(
                options
                    .shard
                    .seeds(options.first_seed)
                    .take(options.cases.map_or(usize::MAX, |cases| cases as usize)),
            ),
        };
        let schedule =
            Schedule::new(seeds, options.duration.map(|duration| options.started + duration), options.jobs);
        Self {
            benches,
            producers,
            ledger,
            options,
            schedule: Mutex::new(schedule),
            tally: Mutex::default(),
            error: OnceLock::new(),
        }
    }

    fn deadline(&self) -> Option<Instant> {
        self.options.duration.map(|duration| self.options.started + duration)
    }

    fn triage(&self, subject: usize) -> Triage<'a> {
        let is_pressed = locked(&self.schedule).has_backlog();
        Triage {
            deadline: self.deadline(),
            is_pressed,
            ..Triage::new(&self.benches[subject], self.benches, self.ledger)
        }
    }

    fn enqueue(&self, subject: usize, reference: Option<usize>, divergence: Divergence) {
        let is_novel =
            !self.ledger.has_seen(self.benches[subject].subject.name(), &divergence.failure.symptom);
        locked(&self.tally).totals.divergences += 1;
        locked(&self.schedule).push(Waiting { subject, reference, divergence, is_novel });
    }

    fn skip(&self, why: &str) {
        let mut tally = locked(&self.tally);
        let reason = why.split([':', '\n']).next().unwrap_or(why);
        let count = tally.totals.skipped.entry(reason.to_owned()).or_default();
        *count += 1;
        if self.options.is_single
            || tally.totals.cases == 0 && tally.totals.skipped.values().sum::<u64>() == 1
        {
            console::say(format_args!("skipped: {why}"));
        }
    }

    /// Replays the subject's findings, and queues the probes that went wrong.
    fn review(&self, subject: usize) -> Result<()> {
        let (triage, toolchain) = (self.triage(subject), &self.benches[subject].subject);
        let unsettled = triage.replay(&self.ledger.stored(toolchain.name()))?;
        unsettled.into_iter().for_each(|divergence| self.enqueue(subject, None, divergence));
        if !self.producers[subject].iter().any(|producer| matches!(producer, Producer::Own(..))) {
            return Ok(());
        }
        let (support, now) = (toolchain.support()?, self.describe(subject));
        let is_same = |then: &SubjectRecord| {
            (&then.name, &then.target, &then.flags) == (&now.name, &now.target, &now.flags)
        };
        let earlier =
            self.ledger.project.store.runs()?.into_iter().flat_map(|run| run.subjects).filter(is_same);
        let used: FeatureSet = earlier
            .flat_map(|then| then.exercised.into_keys())
            .filter_map(|name| name.parse::<Feature>().ok())
            .collect();
        let lost = (support.unsupported & used)
            .iter()
            .filter(|feature| !dissent_generators::probe::is_a_choice(*feature));
        if toolchain.go.is_none() {
            let failed = triage.failed_probes(support.broken | lost.collect())?;
            failed.into_iter().for_each(|divergence| self.enqueue(subject, None, divergence));
        }
        Ok(())
    }

    /// Whether the worker may go on after this result.
    fn survives(&self, result: Result<()>) -> bool {
        let Err(error) = result else { return true };
        if !error.is::<Stopped>() && self.error.set(error).is_ok() {
            process::stop_at(Some(Instant::now()));
        }
        false
    }

    fn work(&self, worker: usize) {
        loop {
            let has_findings = self.ledger.has_met_any();
            let Some(task) = locked(&self.schedule).next(worker, has_findings) else { return };
            let started = Instant::now();
            let what = match &task {
                Task::Fuzz(seed) => format!("seed {seed}"),
                Task::Triage(waiting) => waiting.divergence.specimen.origin.case.clone().unwrap_or_default(),
            };
            let result = catch_unwind(AssertUnwindSafe(|| match task {
                Task::Fuzz(seed) => self.fuzz(seed).map(|()| false),
                Task::Triage(waiting) => self.look_into(*waiting).map_err(|error| match what.is_empty() {
                    true => error,
                    false => {
                        error.context(format!("a failure is not stored; `--case {what}` shows it again"))
                    }
                }),
            }));
            locked(&self.schedule).finish(worker, started.elapsed(), matches!(result, Ok(Ok(true))));
            let result = result.unwrap_or_else(|_| {
                console::warn(format_args!(
                    "dissent itself failed on {what}; please report the message above"
                ));
                self.skip("dissent itself failed");
                Ok(false)
            });
            let is_fruitless = {
                let totals = &locked(&self.tally).totals;
                totals.cases == 0 && totals.skipped.values().sum::<u64>() >= MOST_FRUITLESS
            };
            if !self.survives(result.and_then(|_| Ok(process::check_stop()?))) || is_fruitless {
                return;
            }
        }
    }

    /// Shows progress and saves hits until the workers hang up.
    fn watch(&self, workers: &mpsc::Receiver<()>) {
        let mut saved = Instant::now();
        while workers.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let is_due = saved.elapsed() >= SAVE_EVERY;
            if console::has_live_line() && !self.options.is_single {
                console::show_live(self.progress());
            } else if is_due {
                console::say(self.progress());
            }
            if is_due {
                saved = Instant::now();
                self.survives(self.ledger.save());
                process::end_orphans(Some(SPARED_DAEMONS));
            }
        }
        console::clear_live();
    }

    fn progress(&self) -> String {
        let met = self.ledger.met();
        let (seconds, totals) =
            (self.options.started.elapsed().as_secs_f64(), locked(&self.tally).totals.clone());
        let of = self
            .options
            .duration
            .map(|duration| format!(" of {:.0}", duration.as_secs_f64()))
            .unwrap_or_default();
        format!(
            "{seconds:.0}{of} s: {}, {:.0} KB/s, {}, {} ({} new)",
            counted(totals.cases, "case"),
            totals.source_bytes as f64 / 1000.0 / seconds,
            counted(totals.divergences, "divergence"),
            counted(met.len() as u64, "finding"),
            met.iter().filter(|(_, is_new)| *is_new).count(),
        )
    }

    /// The record of a subject, as far as the run has got.
    pub fn describe(&self, subject: usize) -> SubjectRecord {
        let bench = &self.benches[subject];
        let toolchain = &bench.subject;
        let has_own = self.producers[subject].iter().any(|producer| matches!(producer, Producer::Own(..)));
        let lacking = has_own
            .then(|| toolchain.support().ok())
            .flatten()
            .map(|support| support.lacking())
            .unwrap_or_default();
        let (cases, exercised) = locked(&self.tally).exercised.get(&subject).cloned().unwrap_or_default();
        let references = bench
            .references
            .iter()
            .filter(|reference| !reference.is_same_as(toolchain))
            .map(|reference| reference.name().to_owned());
        let evaluator = (has_own && !toolchain.compile_only).then(|| "evaluator".to_owned());
        let known = if self.options.mute { self.ledger.known(toolchain.name()) } else { Vec::new() };
        SubjectRecord {
            name: toolchain.name().to_owned(),
            version: toolchain.version.clone(),
            target: toolchain.target_text(),
            flags: toolchain.spec.command[toolchain.spec.program().len()..].to_vec(),
            levels: toolchain.levels.clone(),
            oracles: evaluator.into_iter().chain(references).collect(),
            cases,
            exercised: exercised
                .into_iter()
                .map(|(feature, count)| (feature.name().to_owned(), count))
                .collect(),
            unsupported: lacking.iter().map(|feature| feature.name().to_owned()).collect(),
            muted: known
                .into_iter()
                .rev()
                .map(|known| (known.signature, known.trigger.to_string()))
                .collect(),
        }
    }

    /// Runs to the end, and gives what was done even if an error ended it.
    pub fn run(self) -> (Totals, RunRecord, Option<anyhow::Error>) {
        let began = jiff::Timestamp::now() - self.options.started.elapsed();
        process::stop_at(self.deadline().map(|deadline| deadline.max(Instant::now()) + GRACE));
        let (running, workers) = mpsc::channel();
        std::thread::scope(|scope| {
            let campaign = &self;
            scope.spawn(move || campaign.watch(&workers));
            let mut subjects = (0..self.benches.len()).filter(|_| !self.options.is_single);
            if self.survives(subjects.try_for_each(|subject| self.review(subject))) {
                rayon::broadcast(|context| self.work(context.index()));
            }
            drop(running);
        });
        process::stop_at(None);
        let totals =
            Totals { untriaged: locked(&self.schedule).untriaged(), ..locked(&self.tally).totals.clone() };
        let record = RunRecord {
            id: self.ledger.run_id.clone(),
            started: began,
            seconds: self.options.started.elapsed().as_secs_f64(),
            first_seed: self.options.first_seed,
            cases: totals.cases,
            source_bytes: totals.source_bytes,
            subjects: (0..self.benches.len()).map(|subject| self.describe(subject)).collect(),
        };
        let saved = self.ledger.save().and_then(|()| match self.options.is_single || totals.cases == 0 {
            true => Ok(()),
            false => self.ledger.project.store.lock()?.put_run(&record),
        });
        (totals, record, self.error.into_inner().or(saved.err()))
    }
}
