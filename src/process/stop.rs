//! Stopping all children at once: on a signal, or when a campaign's time is up.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Instant;

use anyhow::{Result, anyhow};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// Why a child was ended, or not started, through no fault of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("interrupted")]
    Interrupted,
    #[error("the time is up")]
    OutOfTime,
}

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DEADLINE: RwLock<Option<Instant>> = RwLock::new(None);
/// Never drained, so that one byte wakes every thread that waits for a child.
static ALARM: LazyLock<io::Result<(PipeReader, PipeWriter)>> = LazyLock::new(io::pipe);

fn alarm_pipe() -> Result<&'static (PipeReader, PipeWriter)> {
    ALARM.as_ref().map_err(|error| anyhow!("cannot make a pipe: {error}"))
}

pub(super) fn alarm() -> Result<&'static PipeReader> {
    Ok(&alarm_pipe()?.0)
}

/// From now on Ctrl-C and SIGTERM end every child, and make every `run` fail with [`Stopped`].
/// A second Ctrl-C ends this process.
pub fn watch_signals() -> Result<()> {
    signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&INTERRUPTED))?;
    // SAFETY: with no new action given, `sigaction` only fills in the old one.
    let is_under_nohup = unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    };
    for signal in [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(SIGHUP)) {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
        signal_hook::low_level::pipe::register(signal, alarm_pipe()?.1.try_clone()?)?;
    }
    Ok(())
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Children are stopped at this moment; `None` lifts the deadline.
pub fn stop_at(deadline: Option<Instant>) {
    *DEADLINE.write().unwrap_or_else(PoisonError::into_inner) = deadline;
}

pub(super) fn deadline() -> Option<Instant> {
    *DEADLINE.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn check_stop() -> Result<(), Stopped> {
    if is_interrupted() {
        Err(Stopped::Interrupted)
    } else if deadline().is_some_and(|deadline| Instant::now() >= deadline) {
        Err(Stopped::OutOfTime)
    } else {
        Ok(())
    }
}
