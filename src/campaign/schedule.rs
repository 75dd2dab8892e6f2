//! Sharing the workers between fuzzing and triage, so that neither starves the other.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::triage::Divergence;

/// Triage may take this many times as long as fuzzing, after a head start; and this many while
/// the queue is full, when more cases would only push others out.
const TRIAGE_RATIO: u32 = 4;
const FULL_QUEUE_RATIO: u32 = 9;
const HEAD_START: Duration = Duration::from_secs(20);
/// While a triage has run this long, the last free worker keeps to fuzzing.
const SLOW_TRIAGE: Duration = Duration::from_secs(10);
const LONGEST_QUEUE: usize = 48;
const BACKLOG: usize = 8;
/// One slow reduction counts no more than this against its generator.
const OUTLIER: Duration = Duration::from_secs(4);

/// One of `count` sets of seeds that do not overlap: those that leave the same remainder as `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            Some(Self {
                index: text.split_once('/')?.0.parse().ok()?,
                count: text.split_once('/')?.1.parse().ok()?,
            })
        };
        parse()
            .filter(|shard| shard.count > 0 && shard.index <= shard.count)
            .ok_or("write it as I/N, such as 2/4, with I at most N")
    }
}

impl Shard {
    /// Its seeds from `first` on.
    pub fn seeds(self, first: u64) -> impl Iterator<Item = u64> + Send {
        let (index, count) = (u128::from(self.index), u128::from(self.count));
        let skipped = ((index + count - u128::from(first) % count) % count) as u64;
        std::iter::successors(first.checked_add(skipped), move |seed| seed.checked_add(self.count))
    }
}

/// A divergence that waits for triage.
pub struct Waiting {
    pub subject: usize,
    /// For an audit, which of the subject's references failed.
    pub reference: Option<usize>,
    pub divergence: Divergence,
    /// Whether no finding has its symptom.
    pub is_novel: bool,
}

impl Waiting {
    /// Two with one message are probably one bug, and the second is better left until it is known.
    fn topic(&self) -> Option<(usize, String)> {
        let key = &self.divergence.failure.symptom.key;
        (!key.is_empty()).then(|| (self.subject, key.clone()))
    }

    fn generator(&self) -> &str {
        &self.divergence.specimen.origin.generator
    }
}

pub enum Task {
    Fuzz(u64),
    Triage(Box<Waiting>),
}

struct Running {
    worker: usize,
    since: Instant,
    topic: Option<(usize, String)>,
    generator: String,
}

pub struct Schedule {
    seeds: Box<dyn Iterator<Item = u64> + Send>,
    started: Instant,
    deadline: Option<Instant>,
    jobs: usize,
    queue: VecDeque<Waiting>,
    triaging: Vec<Running>,
    pub fuzz_time: Duration,
    triage_time: Duration,
    longest_triages: [Duration; 4],
    /// For each generator, the time that its divergences took, and how many were news.
    returns: HashMap<String, (Duration, u32)>,
    /// Divergences that there was no room for.
    dropped: u64,
}

impl Schedule {
    pub fn new(seeds: Box<dyn Iterator<Item = u64> + Send>, deadline: Option<Instant>, jobs: usize) -> Self {
        Self {
            seeds,
            started: Instant::now(),
            deadline,
            jobs,
            queue: VecDeque::new(),
            triaging: Vec::new(),
            fuzz_time: Duration::ZERO,
            triage_time: Duration::ZERO,
            longest_triages: [Duration::ZERO; 4],
            returns: HashMap::new(),
            dropped: 0,
        }
    }

    /// With a deadline, a full queue loses the oldest of its commonest kind.
    pub fn push(&mut self, waiting: Waiting) {
        self.queue.push_back(waiting);
        if self.queue.len() > LONGEST_QUEUE && self.deadline.is_some() {
            let kind = |waiting: &Waiting| (waiting.subject, waiting.topic(), waiting.generator().to_owned());
            let alike = |one: &Waiting| self.queue.iter().filter(|other| kind(other) == kind(one)).count();
            let spare = self
                .queue
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, waiting)| waiting.divergence.settles.is_none());
            if let Some((at, _)) = spare.max_by_key(|(_, waiting)| alike(waiting)) {
                self.queue.remove(at);
                self.dropped += 1;
            }
        }
    }

    pub fn untriaged(&self) -> u64 {
        self.dropped + self.queue.len() as u64
    }

    pub fn has_backlog(&self) -> bool {
        self.queue.len() >= BACKLOG && self.deadline.is_some()
    }

    /// Whether a reduction that began now would probably be cut short.
    fn is_closing(&self) -> bool {
        let usual = self.longest_triages[0];
        self.deadline.is_some_and(|end| {
            Instant::now() + usual.min(end.saturating_duration_since(self.started) / 8) > end
        })
    }

    fn pick(&self, must: bool) -> Option<usize> {
        let is_slow = self.triaging.iter().any(|running| running.since.elapsed() > SLOW_TRIAGE);
        let ratio = if self.queue.len() + BACKLOG >= LONGEST_QUEUE { FULL_QUEUE_RATIO } else { TRIAGE_RATIO };
        let has_turn = self.triage_time <= HEAD_START + self.fuzz_time * ratio
            && !(is_slow && self.triaging.len() + 1 >= self.jobs);
        let is_free = |waiting: &Waiting| {
            waiting.topic().is_none() || self.triaging.iter().all(|running| running.topic != waiting.topic())
        };
        let is_due = |waiting: &Waiting| {
            must || has_turn && is_free(waiting) && (waiting.is_novel || !self.is_closing())
        };
        let due = self.queue.iter().enumerate().filter(|(_, waiting)| is_due(waiting));
        // A timeout is slow to reduce. The latest case had the most triggers muted, so is the likeliest to be news.
        let rank = |(at, waiting): &(usize, &Waiting)| {
            let (spent, news) = self.returns.get(waiting.generator()).copied().unwrap_or_default();
            let price = (spent + Duration::from_secs(1)) / (news + 1);
            let price = price * if waiting.divergence.failure.trial.timed_out() { 2 } else { 1 };
            (waiting.divergence.settles.is_none(), price * if waiting.is_novel { 1 } else { 2 }, Reverse(*at))
        };
        due.min_by_key(rank).map(|(at, _)| at)
    }

    /// What a worker does next; `None` when it is done. `has_findings` tells whether the run has
    /// anything to show: if not, a divergence is looked into however late it is.
    pub fn next(&mut self, worker: usize, has_findings: bool) -> Option<Task> {
        let is_over = self.deadline.is_some_and(|end| Instant::now() >= end);
        if is_over && has_findings {
            return None;
        }
        let is_full = self.queue.len() >= LONGEST_QUEUE && self.deadline.is_none();
        let mut at = self.pick(is_over || is_full);
        if at.is_none() && !is_over {
            if let Some(seed) = self.seeds.next() {
                return Some(Task::Fuzz(seed));
            }
            at = self.pick(true);
        }
        let waiting = self.queue.remove(at?)?;
        let (topic, generator) = (waiting.topic(), waiting.generator().to_owned());
        self.triaging.push(Running { worker, since: Instant::now(), topic, generator });
        Some(Task::Triage(Box::new(waiting)))
    }

    pub fn finish(&mut self, worker: usize, took: Duration, is_news: bool) {
        match self.triaging.iter().position(|running| running.worker == worker) {
            None => self.fuzz_time += took,
            Some(at) => {
                let (spent, news) = self.returns.entry(self.triaging.swap_remove(at).generator).or_default();
                (*spent, *news) = (*spent + took.min(OUTLIER), *news + u32::from(is_news));
                self.triage_time += took;
                self.longest_triages[0] = self.longest_triages[0].max(took);
                self.longest_triages.sort();
            }
        }
    }
}
