//! How long to wait for a child, and when its running out of time proves something.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::process::{Command, Ending, Limits, Output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// A few times what the toolchain has needed so far: for the candidates of a hang's reduction.
    Brief,
    /// Twice that: for other candidates, which are only passed over if they run out of time.
    Curt,
    /// Many times that: for generated cases.
    Hasty,
    /// The user's limits.
    Usual,
    /// More than those, and alone if the child was kept waiting. Only this timeout counts.
    Long,
}

/// The slowest that a toolchain's successful builds have been.
#[derive(Debug, Default)]
pub struct Pace {
    small_nanos: AtomicU64,
    nanos_per_byte: AtomicU64,
}

const SMALL: usize = 4096;
/// Assumed until a large program has been built: more than optimizers need.
const UNKNOWN_NANOS_PER_BYTE: u64 = 100_000;

impl Pace {
    /// Processor time, unlike the clock's, is not inflated by a passing load.
    pub(super) fn record(&self, bytes: usize, output: &Output) {
        let nanos = output.cpu.max(output.elapsed / 8).as_nanos() as u64;
        if bytes <= SMALL {
            self.small_nanos.fetch_max(nanos, Ordering::Relaxed);
        } else {
            self.nanos_per_byte.fetch_max(nanos / bytes as u64 + 1, Ordering::Relaxed);
        }
    }

    fn brief(&self, bytes: usize) -> Duration {
        let rate = Some(self.nanos_per_byte.load(Ordering::Relaxed)).filter(|rate| *rate > 0);
        let needed =
            self.small_nanos.load(Ordering::Relaxed) + rate.unwrap_or(UNKNOWN_NANOS_PER_BYTE) * bytes as u64;
        Duration::from_millis(150) + Duration::from_nanos(needed) * 4
    }
}

impl Patience {
    pub(super) fn for_build(self, usual: Limits, pace: &Pace, bytes: usize) -> Limits {
        let time = match self {
            Self::Brief => pace.brief(bytes).min(usual.time),
            Self::Curt => (pace.brief(bytes) * 2).min(usual.time),
            Self::Hasty => (pace.brief(bytes) * 5).min(usual.time),
            Self::Usual | Self::Long => usual.time,
        };
        Limits { time, ..usual }
    }

    /// `is_quick` tells of a native C program, which needs about a millisecond if we generated it.
    pub(super) fn for_run(self, usual: Limits, is_quick: bool) -> Limits {
        match self {
            Self::Brief if is_quick => {
                Limits { cpu: Some(Duration::from_millis(30)), time: usual.time / 3, ..usual }
            }
            Self::Brief => Limits { time: usual.time / 3, ..usual },
            Self::Curt if is_quick => Limits { cpu: Some(Duration::from_millis(40)), ..usual },
            Self::Hasty if is_quick => Limits { cpu: Some(Duration::from_millis(200)), ..usual },
            _ => usual,
        }
    }

    /// The child's output, and whether it is conclusive: a timeout on an overloaded machine is not.
    pub(super) fn run(self, command: Command, limits: Limits) -> Result<(Output, bool)> {
        if self != Self::Long {
            return Ok((command.limits(limits).run()?, true));
        }
        let had_its_time = |output: &Output| output.ending != Ending::TimedOut || output.cpu >= limits.time;
        let longer =
            |factor: f64| command.clone().limits(Limits { time: limits.time.mul_f64(factor), ..limits });
        let output = longer(1.5).run()?;
        if had_its_time(&output) {
            return Ok((output, true));
        }
        let busy_share = output.cpu.div_duration_f64(output.elapsed);
        let was_asleep = |output: &Output| {
            !output.was_busy && output.cpu.div_duration_f64(output.elapsed) < available_share() / 5.0
        };
        let factor = if was_asleep(&output) { 2.0 } else { (2.0 / busy_share).min(12.0) };
        let output = longer(factor).run_alone()?;
        let is_conclusive = had_its_time(&output) || was_asleep(&output);
        Ok((output, is_conclusive))
    }
}

/// How much of a processor a thread gets just now when it wants all of one.
fn available_share() -> f64 {
    let thread_time = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a local.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    };
    let (started, used) = (Instant::now(), thread_time());
    while started.elapsed() < Duration::from_millis(200) {
        std::hint::spin_loop();
    }
    (thread_time() - used).div_duration_f64(started.elapsed())
}
