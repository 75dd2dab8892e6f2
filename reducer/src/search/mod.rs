//! The search driver: delta debugging over passes of edits, to a fixpoint.
//!
//! Extra jobs test the candidates that would come next if the pending ones were refused, and
//! answers are acted on in order. So the result does not depend on the number of jobs.

mod stride;
mod tester;
mod walk;

use std::collections::{HashSet, VecDeque};

use blake3::Hash;
use dissent_generators::Pass;

use stride::Stride;
use tester::Tester;
use walk::{Memory, Step, Walk};

/// A program that offers edits. Cloning should be cheap.
pub trait Reducible: Clone + Send + Sync {
    type Weight: Ord;

    /// The search accepts only lighter candidates, which is why it ends.
    fn weight(&self) -> Self::Weight;

    /// Any measure of bulk. When it has dropped a lot, the first passes get another turn.
    fn size(&self) -> u64;

    /// Equal for programs that the predicate cannot tell apart.
    fn digest(&self) -> Hash;

    /// Largest gain first, and the same for every program of one search.
    fn passes(&self) -> Vec<Pass>;

    fn edits(&self, pass: usize) -> Box<dyn Edits<Self> + '_>;
}

/// What one pass offers for one program, the most promising first.
pub trait Edits<P> {
    fn count(&self) -> usize;

    /// `None` if the result would be invalid. The indices ascend, and are consecutive unless the
    /// edits have identities.
    fn apply(&self, chosen: &[usize]) -> Option<P>;

    /// Whether the first edits are long shots, so that trying all at once would only waste tests.
    fn starts_singly(&self) -> bool {
        false
    }

    /// Recognises an edit in later programs, so that a refused one is put off until the last round.
    fn identity(&self, _edit: usize) -> Option<u64> {
        None
    }
}

/// Whether a candidate is still interesting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// End the search with the best so far.
    Stop,
}

impl From<bool> for Answer {
    fn from(interesting: bool) -> Self {
        if interesting { Self::Yes } else { Self::No }
    }
}

pub struct Progress<'a, P> {
    /// The smallest program that has passed every check.
    pub best: &'a P,
    /// Whether `best` is new since the last report.
    pub improved: bool,
    pub pass: &'static str,
    pub tests: usize,
}

pub struct Reduction<P> {
    pub best: P,
    pub tests: usize,
    /// False if the search was stopped before its fixpoint.
    pub complete: bool,
}

pub struct Search<'a, P> {
    pub jobs: usize,
    pub test: &'a (dyn Fn(&P) -> Answer + Sync),
    /// A costly second check, run at checkpoints. The search rolls back to what passes it.
    pub audit: Option<&'a (dyn Fn(&P) -> Answer + Sync)>,
    /// Called after each answer, on the caller's thread.
    pub report: &'a dyn Fn(Progress<'_, P>),
    /// Asked before each candidate is made: in a repetitive program, thousands in a row need no test.
    pub is_stopped: &'a dyn Fn() -> bool,
}

impl<P: Reducible> Search<'_, P> {
    /// Reduces `start`, which is taken to be interesting.
    pub fn run(&self, start: P) -> Reduction<P> {
        std::thread::scope(|scope| {
            let passes = start.passes();
            let mut run = Run {
                search: self,
                tester: Tester::new(scope, self.test, self.jobs),
                memory: Memory { strides: vec![None; passes.len()], refuted: HashSet::new() },
                passes: &passes,
                size_at_first_pass: start.size(),
                best: start,
                unaudited: Vec::new(),
                audit_every: FIRST_UNAUDITED,
            };
            let complete = run.reach_fixpoint().is_ok();
            Reduction { best: run.best, tests: run.tester.tests, complete }
        })
    }
}

/// Checkpoints grow further apart while they pass, and close up when one fails.
const FIRST_UNAUDITED: usize = 8;
const MOST_UNAUDITED: usize = 32;

struct Stopped;

/// Passes in the order to visit them, each with the edit to start from.
type Route = VecDeque<(usize, usize)>;

enum WalkEnd<P> {
    Accepted(Step, P),
    Exhausted { skipped: bool },
}

struct Run<'a, 'scope, 'env, P> {
    search: &'a Search<'a, P>,
    tester: Tester<'scope, 'env, P>,
    passes: &'a [Pass],
    memory: Memory,
    best: P,
    /// Accepted since `best`, oldest first.
    unaudited: Vec<(Step, P)>,
    audit_every: usize,
    size_at_first_pass: u64,
}

impl<P: Reducible> Run<'_, '_, '_, P> {
    fn reach_fixpoint(&mut self) -> Result<(), Stopped> {
        let mut route = self.every_pass();
        loop {
            route = match self.walk(route)? {
                WalkEnd::Accepted(step, program) => {
                    self.memory.strides[step.pass] = Some(step.stride.accepted(step.len));
                    self.unaudited.push((step, program));
                    let is_due = self.search.audit.is_none() || self.unaudited.len() >= self.audit_every;
                    let undone = if is_due { self.checkpoint()? } else { None };
                    self.route_after(undone.unwrap_or(step))
                }
                WalkEnd::Exhausted { skipped } => match self.checkpoint()? {
                    Some(undone) => self.route_after(undone),
                    None if skipped => {
                        self.memory.refuted.clear();
                        self.memory.strides.fill(Some(Stride::ONE));
                        self.every_pass()
                    }
                    None => return Ok(()),
                },
            };
        }
    }

    fn current(&self) -> &P {
        self.unaudited.last().map_or(&self.best, |(_, program)| program)
    }

    fn every_pass(&mut self) -> Route {
        self.size_at_first_pass = self.current().size();
        (0..self.passes.len()).map(|pass| (pass, 0)).collect()
    }

    /// Every route covers every edit, so one that ends with nothing accepted proves the fixpoint.
    fn route_after(&mut self, step: Step) -> Route {
        let count = self.passes.len();
        if step.identity.is_none() {
            let round = (1..=count).map(|ahead| ((step.pass + ahead) % count, 0));
            return std::iter::once((step.pass, step.at)).chain(round).collect();
        }
        // Refuted edits are left out, so going back to the earlier passes costs only what is new.
        if self.current().size() < self.size_at_first_pass / 4 * 3 {
            return self.every_pass();
        }
        let others = (0..count).filter(|pass| *pass != step.pass);
        std::iter::once(step.pass).chain(others).map(|pass| (pass, 0)).collect()
    }

    fn walk(&mut self, route: Route) -> Result<WalkEnd<P>, Stopped> {
        let program = self.current().clone();
        let mut walk = Walk::new(&program, self.passes, route);
        let mut pending: VecDeque<(Step, Option<(Hash, P)>)> = VecDeque::new();
        loop {
            while let Some((step, candidate)) = pending.front() {
                let step = *step;
                let Some((digest, candidate)) = candidate else {
                    self.learn(step, step.stride.invalid(step.len));
                    pending.pop_front();
                    continue;
                };
                match self.tester.answer(digest) {
                    None => break,
                    Some(Answer::Stop) => return Err(Stopped),
                    Some(Answer::Yes) => return Ok(WalkEnd::Accepted(step, candidate.clone())),
                    Some(Answer::No) => self.learn(step, step.stride.refused(step.len)),
                }
                self.report(step, false);
                pending.pop_front();
            }
            // Nothing that comes after a success will be needed.
            let mut digests = pending.iter().filter_map(|(_, candidate)| Some(candidate.as_ref()?.0));
            let is_decided =
                digests.any(|digest| self.tester.answer(&digest).is_some_and(|it| it != Answer::No));
            if is_decided || !self.tester.has_room() {
                self.tester.wait();
            } else if (self.search.is_stopped)() {
                return Err(Stopped);
            } else if let Some((step, candidate)) = walk.next(&self.memory) {
                let candidate = candidate.map(|candidate| (candidate.digest(), candidate));
                if let Some((digest, candidate)) = &candidate {
                    self.tester.start(*digest, candidate);
                }
                pending.push_back((step, candidate));
            } else if pending.is_empty() {
                return Ok(WalkEnd::Exhausted { skipped: walk.skipped });
            } else {
                self.tester.wait();
            }
        }
    }

    fn learn(&mut self, refused: Step, stride: Stride) {
        self.memory.strides[refused.pass] = Some(stride);
        if let (1, Some(identity)) = (refused.len, refused.identity) {
            self.memory.refuted.insert((refused.pass, identity));
        }
    }

    /// Audits what was accepted since the last checkpoint. If that fails, rolls back to before a
    /// step that broke it, and returns that step.
    fn checkpoint(&mut self) -> Result<Option<Step>, Stopped> {
        let accepted = std::mem::take(&mut self.unaudited);
        let (mut sound, mut broken) = (0, accepted.len() + 1);
        let mut probe = accepted.len();
        while sound + 1 < broken {
            let (step, program) = &accepted[probe - 1];
            match self.search.audit.map_or(Answer::Yes, |audit| audit(program)) {
                Answer::Stop => return Err(Stopped),
                Answer::No => broken = probe,
                Answer::Yes => {
                    sound = probe;
                    self.best = program.clone();
                    self.report(*step, true);
                }
            }
            probe = sound.midpoint(broken);
        }
        let Some((step, program)) = accepted.get(sound) else {
            self.audit_every = (self.audit_every * 2).min(MOST_UNAUDITED);
            return Ok(None);
        };
        self.audit_every = (self.audit_every / 4).max(1);
        self.tester.overrule(program.digest());
        self.learn(*step, step.stride.refused(step.len));
        Ok(Some(*step))
    }

    fn report(&self, step: Step, improved: bool) {
        let pass = self.passes[step.pass].name;
        (self.search.report)(Progress { best: &self.best, improved, pass, tests: self.tester.tests });
    }
}
