//! Running a child within limits, and ending everything that it started.

#[cfg(target_os = "linux")]
mod orphans;
mod scratch;
#[cfg_attr(not(target_os = "linux"), path = "spawn_portable.rs")]
mod spawn;
mod stop;
#[cfg(target_os = "linux")]
mod tasks;

/// Only Linux can adopt orphans.
#[cfg(not(target_os = "linux"))]
mod orphans {
    pub fn adopt_orphans() -> std::io::Result<()> {
        Ok(())
    }

    pub fn end_orphans(_spared: Option<usize>) {}
}

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, PipeReader};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::{LazyLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

pub use orphans::{adopt_orphans, end_orphans};
pub use scratch::{Folder, keep_scratch, remove_scratch};
pub use stop::{Stopped, check_stop, is_interrupted, stop_at, watch_signals};

pub const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub time: Duration,
    /// Processor time of the child itself. Unlike `time`, it holds however loaded the machine is.
    pub cpu: Option<Duration>,
    /// Bytes of data a process. Sanitizer builds need `None`.
    pub memory: Option<u64>,
    pub file_size: u64,
    /// Bytes a stream. A child that writes more is ended.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(30),
            cpu: None,
            memory: Some(4096 * MEGABYTE),
            file_size: 256 * MEGABYTE,
            output: 16 * MEGABYTE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    /// It wrote past the limit on output.
    Flooded,
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(out, "exit status {status}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(out, "signal {signal} ({name})"),
                None => write!(out, "signal {signal}"),
            },
            Self::TimedOut => out.write_str("timeout"),
            Self::Flooded => out.write_str("endless output"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
    /// Of the child and all that it started.
    pub cpu: Duration,
    /// Whether it timed out with work to do, running or waiting for a processor or a disk.
    pub was_busy: bool,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn stdout_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Both streams, stderr first: some compilers complain on stdout.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned() + &self.stdout_text()
    }
}

/// What compilers need in order to find their own parts. No other variable reaches a child.
const PASSED_ON: [&str; 13] = [
    "PATH",
    "HOME",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "SDKROOT",
    "DEVELOPER_DIR",
    "CONDA_BUILD_SYSROOT",
    "GOROOT",
];

static CLEAN_ENVIRONMENT: LazyLock<BTreeMap<OsString, OsString>> = LazyLock::new(|| {
    let passed = PASSED_ON.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    // A cache would make a failure seem to repeat, and would fill with programs that never come again.
    let fixed = [("LC_ALL", "C"), ("RUST_BACKTRACE", "1"), ("NO_COLOR", "1"), ("CCACHE_DISABLE", "1")];
    passed.chain(fixed.map(|(name, value)| (name.into(), value.into()))).collect()
});

/// Children share it; one that must run alone takes it whole.
static MACHINE: RwLock<()> = RwLock::new(());

/// A child with a process group of its own, a clean environment and no stdin.
#[derive(Clone, Debug)]
pub struct Command {
    argv: Vec<OsString>,
    env: BTreeMap<OsString, OsString>,
    folder: PathBuf,
    limits: Limits,
}

impl Command {
    /// `folder` is the working directory and `TMPDIR`. A program whose name holds no `/` is looked
    /// up on `PATH`; any other relative one starts from `folder`.
    pub fn new<S: AsRef<OsStr>>(argv: impl IntoIterator<Item = S>, folder: &Path) -> Self {
        let mut env = CLEAN_ENVIRONMENT.clone();
        env.insert("TMPDIR".into(), folder.into());
        let argv = argv.into_iter().map(|word| word.as_ref().to_owned()).collect();
        Self { argv, env, folder: folder.to_owned(), limits: Limits::default() }
    }

    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn envs(self, pairs: &[(String, String)]) -> Self {
        pairs.iter().fold(self, |command, (name, value)| command.env(name, value))
    }

    /// Adds our own environment, for a user's script, less whatever is named like a credential.
    pub fn inheriting(mut self) -> Self {
        const SECRETS: [&str; 5] = ["TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "_KEY"];
        for (name, value) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if !SECRETS.iter().any(|secret| upper.contains(secret)) {
                self.env.entry(name).or_insert(value);
            }
        }
        self
    }

    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// An error is a failure of ours, or [`Stopped`], and says nothing about the child.
    pub fn run(&self) -> Result<Output> {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        self.supervise()
    }

    /// Like [`Command::run`], with no other child of ours running meanwhile.
    pub fn run_alone(&self) -> Result<Output> {
        let _whole = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        self.supervise()
    }

    fn supervise(&self) -> Result<Output> {
        check_stop()?;
        let name = self.argv.first().context("the command is empty")?;
        let cannot_start = || format!("cannot start `{}`", name.display());
        let program = if name.as_encoded_bytes().contains(&b'/') {
            PathBuf::from(name)
        } else {
            which::which_in(name, self.env.get(OsStr::new("PATH")), &self.folder)
                .with_context(cannot_start)?
        };
        let (stdout, stdout_end) = io::pipe().with_context(cannot_start)?;
        let (stderr, stderr_end) = io::pipe().with_context(cannot_start)?;
        let started = Instant::now();
        let child = spawn::Child::start(&program, self, stdout_end, stderr_end).with_context(cannot_start)?;
        let mut streams = [stdout, stderr].map(|pipe| Stream { pipe, bytes: Vec::new(), is_open: true });
        let cut = self.watch(&child, &mut streams, started);
        let was_busy = matches!(cut, Ok(Some(Ending::TimedOut))) && child.is_busy();
        let (status, cpu) = end_group(child.id());
        let ending = match (cut?, status.context("lost track of a child")?) {
            (Some(ending), _) => ending,
            (None, status) => {
                status.signal().map_or(Ending::Exited(status.code().unwrap_or(0)), Ending::Signalled)
            }
        };
        let [stdout, stderr] = streams.map(|stream| stream.bytes);
        Ok(Output { ending, stdout, stderr, elapsed: started.elapsed(), cpu, was_busy })
    }

    /// Drains both streams until the child exits, or says why it must be cut short.
    fn watch(
        &self,
        child: &spawn::Child,
        streams: &mut [Stream; 2],
        started: Instant,
    ) -> Result<Option<Ending>> {
        let mut cpu_check = self.limits.cpu.map(|cpu| started + cpu);
        let mut has_exited = false;
        loop {
            let wake =
                [Some(started + self.limits.time), cpu_check, stop::deadline()].into_iter().flatten().min();
            let wait =
                wake.filter(|_| !has_exited).unwrap_or(started).saturating_duration_since(Instant::now());
            let mut waited_on =
                vec![PollFd::new(stop::alarm()?, PollFlags::IN), PollFd::new(child, PollFlags::IN)];
            let open = streams.iter().filter(|stream| stream.is_open);
            waited_on.extend(open.map(|stream| PollFd::new(&stream.pipe, PollFlags::IN)));
            match rustix::event::poll(&mut waited_on, Some(&Timespec::try_from(wait)?)) {
                Err(Errno::INTR) => continue,
                result => result.context("cannot wait for a child")?,
            };
            let ready: Vec<bool> = waited_on.iter().map(|polled| !polled.revents().is_empty()).collect();
            check_stop()?;
            let open = streams.iter_mut().filter(|stream| stream.is_open);
            for (stream, _) in open.zip(&ready[2..]).filter(|(_, is_ready)| **is_ready) {
                stream.read().context("cannot read a child's output")?;
                if stream.bytes.len() as u64 > self.limits.output {
                    return Ok(Some(Ending::Flooded));
                }
            }
            // What a child wrote is in the pipes by the time it exits, whoever else holds them open.
            let is_drained = has_exited && !ready[2..].contains(&true);
            has_exited |= ready[1];
            if is_drained || has_exited && streams.iter().all(|stream| !stream.is_open) {
                return Ok(None);
            }
            let now = Instant::now();
            if now >= started + self.limits.time {
                if ready[2..].contains(&true) && has_exited && now < started + self.limits.time * 2 {
                    continue;
                }
                return Ok((!has_exited).then_some(Ending::TimedOut));
            }
            if let Some(cpu) =
                self.limits.cpu.filter(|_| !has_exited && cpu_check.is_some_and(|at| now >= at))
            {
                match cpu.checked_sub(child.cpu_time()) {
                    Some(left) => cpu_check = Some(now + left.max(cpu / 8)),
                    None => return Ok(Some(Ending::TimedOut)),
                }
            }
        }
    }
}

struct Stream {
    pipe: PipeReader,
    bytes: Vec<u8>,
    is_open: bool,
}

impl Stream {
    fn read(&mut self) -> io::Result<()> {
        self.bytes.reserve(4096);
        let room = rustix::buffer::spare_capacity(&mut self.bytes);
        match rustix::io::read(&self.pipe, room) {
            Err(Errno::INTR) => {}
            count => self.is_open = count? > 0,
        }
        Ok(())
    }
}

/// Kills the child's group and waits for every member that is ours to wait for. Gives the child's
/// status, and the processor time of them all.
fn end_group(leader: libc::pid_t) -> (Option<ExitStatus>, Duration) {
    let (mut leader_status, mut cpu) = (None, Duration::ZERO);
    // SAFETY: the leader has not been waited for, so both ids are still its own, and the pointers
    // are to locals of the right types, for which zeros are valid.
    unsafe {
        libc::kill(-leader, libc::SIGKILL);
        libc::kill(leader, libc::SIGKILL);
        loop {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            let awaited = if leader_status.is_none() { leader } else { -leader };
            if libc::wait4(awaited, &mut status, 0, &mut usage) < 0 {
                if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted {
                    continue;
                }
                return (leader_status, cpu);
            }
            leader_status.get_or_insert(ExitStatus::from_raw(status));
            for time in [usage.ru_utime, usage.ru_stime] {
                cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
        }
    }
}

impl Limits {
    /// Applies the limits that the kernel enforces to the calling process. Allocates nothing.
    fn impose(&self, cores: u64) {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // The limit on processor time ends a looping grandchild even if we are killed first.
        let backstop = (self.time.as_secs() + 2).saturating_mul(cores);
        let limits = [
            (Resource::Core, Some(0)),
            (Resource::Fsize, Some(self.file_size)),
            (Resource::Data, self.memory),
            (Resource::Cpu, Some(backstop)),
        ];
        for (resource, limit) in limits.into_iter().filter(|(_, limit)| limit.is_some()) {
            // It fails only where the user's own limit is stricter already.
            let _ = setrlimit(resource, Rlimit { current: limit, maximum: limit });
        }
    }
}

/// How many children the machine can run at once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
