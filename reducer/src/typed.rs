//! Reducing and generalising generated cases, whose own edits keep them valid.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use blake3::{Hash, Hasher};
use dissent_generators::{Pass, SharedCase, Trigger};

use crate::{Answer, Edits, Progress, Reducible, Reduction, Search};

/// What the compiler under test made of a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It fails in the same way. Holds what the faulty build printed, which may be nothing.
    Fails(String),
    /// It passes, or fails in another way.
    Differs,
    /// End with the best so far.
    Stop,
}

pub type Test<'a> = &'a (dyn Fn(&SharedCase) -> Outcome + Sync);

/// Shrinks a failing case, whose faulty build printed `actual`. With one job, `test` runs on the
/// caller's thread.
pub fn reduce(
    case: SharedCase,
    actual: &str,
    jobs: usize,
    test: Test<'_>,
    report: &dyn Fn(Progress<'_, SharedCase>),
) -> Reduction<SharedCase> {
    let outputs = Outputs::default();
    let start = Typed::new(case, &outputs);
    outputs.lock().insert(start.digest(), actual.to_owned());
    let test = |candidate: &Typed<'_>| match test(&candidate.case) {
        Outcome::Fails(actual) => {
            outputs.lock().insert(candidate.digest(), actual);
            Answer::Yes
        }
        Outcome::Differs => Answer::No,
        Outcome::Stop => Answer::Stop,
    };
    let report = |Progress { best, improved, pass, tests }: Progress<'_, Typed<'_>>| {
        report(Progress { best: &best.case, improved, pass, tests });
    };
    let Reduction { best, tests, complete } =
        Search { jobs, test: &test, audit: None, report: &report, is_stopped: &|| false }.run(start);
    Reduction { best: best.case, tests, complete }
}

/// What the failure of a reduced case needs: the features that all its failing variants share.
/// `None` if `test` said to stop.
pub fn generalise(case: &SharedCase, test: Test<'_>) -> Option<Trigger> {
    let mut trigger = Trigger::new(case.sites());
    for variant in case.variants() {
        let narrowed = trigger.shared_with(&variant.sites());
        if narrowed == trigger {
            continue;
        }
        match test(&variant) {
            Outcome::Fails(_) => trigger = narrowed,
            Outcome::Differs => {}
            Outcome::Stop => return None,
        }
    }
    Some(trigger)
}

/// What the faulty build of each failing case printed.
#[derive(Default)]
struct Outputs(Mutex<HashMap<Hash, String>>);

impl Outputs {
    fn lock(&self) -> MutexGuard<'_, HashMap<Hash, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
struct Typed<'a> {
    case: SharedCase,
    weight: u64,
    outputs: &'a Outputs,
}

impl<'a> Typed<'a> {
    fn new(case: SharedCase, outputs: &'a Outputs) -> Self {
        Self { weight: case.weight(), case, outputs }
    }
}

/// Comes before the case's own passes.
const SUSPECTS: Pass = Pass { name: "follow the wrong output", batches: false };

impl Reducible for Typed<'_> {
    type Weight = u64;

    fn weight(&self) -> u64 {
        self.weight
    }

    fn size(&self) -> u64 {
        self.weight
    }

    fn digest(&self) -> Hash {
        let mut hasher = Hasher::new();
        for source in self.case.sources() {
            hasher.update(source.name.as_bytes()).update(&[0]).update(source.text.as_bytes()).update(&[0]);
        }
        hasher.finalize()
    }

    fn passes(&self) -> Vec<Pass> {
        std::iter::once(SUSPECTS).chain(self.case.passes()).collect()
    }

    fn edits(&self, pass: usize) -> Box<dyn Edits<Self> + '_> {
        if let Some(pass) = pass.checked_sub(1) {
            return Box::new(OwnEdits { of: self, pass, count: self.case.edit_count(pass) });
        }
        let actual = self.outputs.lock().get(&self.digest()).cloned().unwrap_or_default();
        let suspects = self.case.suspects(&actual).into_iter();
        Box::new(Suspects(suspects.map(|case| Typed::new(case, self.outputs)).collect()))
    }
}

struct Suspects<'a>(Vec<Typed<'a>>);

impl<'a> Edits<Typed<'a>> for Suspects<'a> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<Typed<'a>> {
        self.0.get(*chosen.first()?).cloned()
    }
}

struct OwnEdits<'b, 'a> {
    of: &'b Typed<'a>,
    pass: usize,
    count: usize,
}

impl<'a> Edits<Typed<'a>> for OwnEdits<'_, 'a> {
    fn count(&self) -> usize {
        self.count
    }

    fn apply(&self, chosen: &[usize]) -> Option<Typed<'a>> {
        let edited = self.of.case.edited(self.pass, *chosen.first()?..chosen.last()? + 1)?;
        Some(Typed::new(edited, self.of.outputs))
    }
}
