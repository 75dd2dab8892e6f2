//! What `finding.json` holds, and the record of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use dissent_generators::{Generator, Trigger};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The newest layout of `finding.json` that this version reads, and the one that it writes.
pub const FORMAT: u32 = 1;
/// Past this many, a finding's further triggers are not worth their reductions.
pub const MOST_TRIGGERS: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Crash,
    Hang,
    RejectsValid,
    #[default]
    WrongCode,
    AbiMismatch,
    Flaky,
    Disputed,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::RejectsValid => "rejects-valid",
            Self::WrongCode => "wrong-code",
            Self::AbiMismatch => "abi-mismatch",
            Self::Flaky => "flaky",
            Self::Disputed => "disputed",
        }
    }

    /// Whether the failure shows only when the program runs.
    pub fn is_at_run_time(self) -> bool {
        !matches!(self, Self::Crash | Self::Hang | Self::RejectsValid)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// A moment, and the subject's version at that moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub time: Timestamp,
    pub version: String,
}

/// How one compiler did on the reduced program at one level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub compiler: String,
    pub version: String,
    pub is_reference: bool,
    pub level: String,
    /// `None` if it passed.
    pub verdict: Option<Verdict>,
}

/// How a subject builds and runs a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setting {
    pub level: String,
    /// Those of the toolchain's optional flags that the failure needs.
    pub flags: Vec<String>,
    /// For a caller and a checker: the side that a reference builds, if any.
    pub foreign_side: Option<Side>,
    /// How often to run the program, of which one failure is enough; 0 counts as 1.
    pub runs: u8,
    /// The status that a correct build exits with.
    pub exit_status: i32,
}

impl Setting {
    pub fn at(level: &str) -> Self {
        Self { level: level.to_owned(), ..Self::default() }
    }

    pub fn with_flags<S: AsRef<str>>(mut self, flags: &[S]) -> Self {
        self.flags.extend(flags.iter().map(|flag| flag.as_ref().to_owned()));
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Caller,
    Checker,
}

/// What was seen of the program in `reduced/`. It is replaced as a whole, with that program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// Whether the reduction ran to its end. If not, the next run finishes it.
    pub reduced: bool,
    /// Whether every check that should rule out a fault in the program could be made.
    pub confirmed: bool,
    /// The size of the sources in `reduced/`.
    pub bytes: usize,
    /// The subject's command line, without a level.
    pub command: Vec<String>,
    pub version: String,
    pub target: String,
    pub setting: Setting,
    /// The levels that fail.
    pub levels: Vec<String>,
    /// For a caller and a checker, the pairings that fail, such as "tcc calls gcc".
    pub directions: Vec<String>,
    /// Whether the subject's plainest level passes.
    pub needs_optimizer: bool,
    pub guilty_pass: Option<String>,
    /// Shell lines that show the failure when run in `reduced/`.
    pub commands: Vec<String>,
    /// What the program printed.
    pub actual: String,
    /// How the program or the compiler ended, such as "exit status 1" or "signal 11 (SIGSEGV)".
    pub ending: String,
    /// What the failing command wrote to stderr: the diagnostic or the backtrace.
    pub diagnostics: String,
    /// Every configured compiler and level.
    pub outcomes: Vec<Outcome>,
    /// Who vouches for the expected output: "evaluator", references' names, "sanitizers".
    pub oracles: Vec<String>,
    /// Sentences for the reader, such as that only one reference was at hand.
    pub notes: Vec<String>,
    /// Where the program in `original/` came from.
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Empty for a user's own file.
    pub generator: String,
    pub generator_version: String,
    pub seed: Option<u64>,
    /// The argument of `dissent fuzz --case`.
    pub case: Option<String>,
}

impl Origin {
    /// Whether one of our generators made the program.
    pub fn is_ours(&self) -> bool {
        Generator::ALL.iter().any(|generator| generator.name() == self.generator)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub format: u32,
    pub signature: String,
    pub verdict: Verdict,
    /// One line, in which backticks mark code. It may quote the compiler.
    pub title: String,
    /// The name of the compiler that it belongs to.
    pub subject: String,
    /// Other signatures that this finding's reproducer has had.
    #[serde(default)]
    pub aliases: BTreeSet<String>,
    /// The crash site or the shape of the message; empty for wrong code.
    #[serde(default)]
    pub symptom: String,
    /// What the failure needs, as the signature hashes it.
    #[serde(default)]
    pub cause: String,
    /// The same as features; empty for a program that we did not generate.
    #[serde(default)]
    pub trigger: Trigger,
    /// Other triggers that lead to the same failure.
    #[serde(default)]
    pub other_triggers: Vec<Trigger>,
    /// Whether the generators avoid the triggers while the finding is open.
    #[serde(default)]
    pub mutable: bool,
    /// Hits by the id of the run that made them. Stores merge by taking the larger count of each.
    #[serde(default)]
    pub hits: BTreeMap<String, u64>,
    pub first_seen: Sighting,
    pub last_seen: Sighting,
    /// When its programs were last found to pass. It holds only if later than `last_seen`.
    #[serde(default)]
    pub fixed: Option<Sighting>,
    /// When it last came back after a fix.
    #[serde(default)]
    pub regressed: Option<Sighting>,
    pub evidence: Evidence,
}

impl Finding {
    /// Twelve hex digits that stand for these parts.
    pub fn signature_of(parts: &[&str]) -> String {
        blake3::hash(parts.join("\0").as_bytes()).to_hex()[..12].to_owned()
    }

    pub fn signatures(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.signature).chain(&self.aliases).map(String::as_str)
    }

    pub fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        std::iter::once(&self.trigger)
            .chain(&self.other_triggers)
            .filter(|trigger| !trigger.combinations().is_empty())
    }

    /// Adds a trigger that may be muted. Two of one essence give way to what they share.
    pub fn learn(&mut self, trigger: &Trigger) {
        let mut kept: Vec<Trigger> = self.triggers().filter(|_| self.mutable).cloned().collect();
        if kept.iter().any(|known| known.is_held_by(trigger.combinations())) {
            return;
        }
        let shared = kept.iter().map(|known| known.shared_with(trigger.combinations()));
        let general =
            shared.into_iter().find(|shared| shared.essence() == trigger.essence() && !shared.is_broad());
        let learned = general.unwrap_or_else(|| trigger.clone());
        kept.retain(|known| !learned.is_held_by(known.combinations()));
        kept.push(learned);
        kept.truncate(MOST_TRIGGERS + 1);
        (self.mutable, self.trigger, self.other_triggers) = (true, kept.remove(0), kept);
    }

    /// Whether its reproducer should replace the other's.
    pub fn improves_on(&self, other: &Self) -> bool {
        (self.shortcomings(), self.evidence.bytes) < (other.shortcomings(), other.evidence.bytes)
    }

    /// What counts against its reproducer before size does.
    pub fn shortcomings(&self) -> (bool, bool) {
        (!self.evidence.reduced, self.verdict == Verdict::Flaky)
    }

    pub fn total_hits(&self) -> u64 {
        self.hits.values().fold(0, |sum, hits| sum.saturating_add(*hits))
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed.as_ref().is_some_and(|fixed| fixed.time > self.last_seen.time)
    }

    /// Whether it blames the subject and is ready for a maintainer to read.
    pub fn is_publishable(&self) -> bool {
        self.verdict != Verdict::Disputed && self.evidence.reduced
    }

    /// One word for lists.
    pub fn status(&self) -> &'static str {
        match self {
            _ if self.is_fixed() => "fixed",
            _ if !self.evidence.reduced => "unreduced",
            _ if !self.evidence.confirmed => "unconfirmed",
            _ if self.regressed.is_some() => "regressed",
            _ => "open",
        }
    }
}

/// What one campaign did. Features go by name, so that a record outlives the vocabulary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// Letters and digits; the key of this run's hits.
    pub id: String,
    pub started: Timestamp,
    pub seconds: f64,
    pub first_seed: u64,
    pub cases: u64,
    pub source_bytes: u64,
    pub subjects: Vec<SubjectRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SubjectRecord {
    pub name: String,
    pub version: String,
    pub target: String,
    /// The flags of its command, on which its features depend.
    pub flags: Vec<String>,
    pub levels: Vec<String>,
    pub oracles: Vec<String>,
    pub cases: u64,
    /// For each feature, how many of the judged cases held it.
    pub exercised: BTreeMap<String, u64>,
    pub unsupported: Vec<String>,
    /// Each muted trigger in words, by the signature of its finding.
    pub muted: BTreeMap<String, String>,
}
