//! Runs the predicate on several candidates at once, and never twice on one.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Scope};

use blake3::Hash;

use super::{Answer, Reducible};

type Finished = (Hash, thread::Result<Answer>);

pub(super) struct Tester<'scope, 'env, P> {
    scope: &'scope Scope<'scope, 'env>,
    test: &'env (dyn Fn(&P) -> Answer + Sync),
    jobs: usize,
    answers: HashMap<Hash, Answer>,
    running: HashSet<Hash>,
    sender: Sender<Finished>,
    receiver: Receiver<Finished>,
    pub tests: usize,
}

impl<'scope, 'env, P: Reducible> Tester<'scope, 'env, P> {
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        test: &'env (dyn Fn(&P) -> Answer + Sync),
        jobs: usize,
    ) -> Self {
        let (sender, receiver) = channel();
        let (answers, running) = (HashMap::new(), HashSet::new());
        Self { scope, test, jobs: jobs.max(1), answers, running, sender, receiver, tests: 0 }
    }

    pub fn has_room(&self) -> bool {
        self.running.len() < self.jobs
    }

    pub fn answer(&self, digest: &Hash) -> Option<Answer> {
        self.answers.get(digest).copied()
    }

    pub fn overrule(&mut self, digest: Hash) {
        self.answers.insert(digest, Answer::No);
    }

    pub fn start(&mut self, digest: Hash, candidate: &P) {
        if self.answers.contains_key(&digest) || self.running.contains(&digest) {
            return;
        }
        self.tests += 1;
        if self.jobs == 1 {
            self.answers.insert(digest, (self.test)(candidate));
            return;
        }
        self.running.insert(digest);
        let (test, sender, candidate) = (self.test, self.sender.clone(), candidate.clone());
        self.scope.spawn(move || {
            let answer = catch_unwind(AssertUnwindSafe(|| test(&candidate)));
            // The search may have ended without needing this answer.
            sender.send((digest, answer)).ok();
        });
    }

    /// Blocks until one of the running tests ends.
    pub fn wait(&mut self) {
        let (digest, answer) = self.receiver.recv().expect("the tester holds a sender");
        self.running.remove(&digest);
        self.answers.insert(digest, answer.unwrap_or_else(|panic| resume_unwind(panic)));
    }
}
