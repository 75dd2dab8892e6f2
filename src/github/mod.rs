//! Files findings on GitHub, which is itself the record of what was filed.
//!
//! No write is ever repeated blindly. After one whose fate is unknown, the record is read again
//! and the plan made anew, exactly as the next run would do had this one died there.

mod archive;
mod assets;
mod client;
mod failure;
mod marker;
mod plan;
mod publisher;
mod regressions;
mod tracker;
mod week;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::process::is_interrupted;
use failure::Failure;
pub use publisher::{Change, Outcome, preview, publish};
pub use regressions::track_regressions;

/// Time for a write that timed out at a proxy to land, before we look for it.
const SETTLING_TIME: Duration = Duration::from_secs(2);
const MOST_RETRIES: u32 = 3;

/// Has no `Debug`, so that the token cannot slip into a log.
pub struct Destination {
    pub api: http::Uri,
    /// `owner/name`.
    pub repository: String,
    pub token: String,
    /// Accounts whose markers count, besides the token's own and that of GitHub Actions.
    pub publishers: Vec<String>,
}

pub struct Policy {
    pub issue_per_finding: bool,
    pub labels: Vec<String>,
    pub max_reports: usize,
}

/// A finding, as far as publishing is concerned.
#[derive(Clone, Debug)]
pub struct Filing {
    pub signature: String,
    pub aliases: Vec<String>,
    pub title: String,
    /// Markdown.
    pub report: String,
    /// Holds `original/`, `reduced/` and `repro.sh`.
    pub folder: PathBuf,
    pub standing: Standing,
    /// When it was last seen to fail, or was found fixed.
    pub at: Timestamp,
    /// The subject's version at that time.
    pub version: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Open { regressed: Option<Timestamp> },
    Fixed,
}

pub trait Clock {
    fn now(&self) -> Timestamp;
    fn sleep(&self, duration: Duration);
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    /// Ctrl-C only sets a flag, which ends the wait here and the publish at its next request.
    fn sleep(&self, duration: Duration) {
        let end = Instant::now() + duration;
        while !is_interrupted() && Instant::now() < end {
            std::thread::sleep(end.saturating_duration_since(Instant::now()).min(Duration::from_millis(50)));
        }
    }
}

/// Repeats work that starts by reading the record, for as long as its failure may pass.
fn until_sure<T>(clock: &dyn Clock, mut work: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    let mut retries = 0;
    loop {
        match work() {
            Err(failure) if failure.may_pass() && retries < MOST_RETRIES => {
                clock.sleep(SETTLING_TIME * (1 << retries));
                retries += 1;
            }
            result => return result,
        }
    }
}
