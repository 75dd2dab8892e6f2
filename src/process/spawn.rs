//! Starting a child on Linux.
//!
//! `std` can set a child's limits only by forking, which copies our page tables and stalls every
//! thread on faults afterwards. A child that borrows our memory until it calls `execve` costs
//! the same however large we are.

use std::convert::Infallible;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::fs::File;
use std::io::{self, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags};

use super::tasks::tasks_in;
use super::{Command, Limits, cores, end_group};

const STACK_WORDS: usize = 4096;

/// Its descriptor becomes readable when it exits.
pub struct Child {
    id: libc::pid_t,
    exit: OwnedFd,
}

/// All that the child needs, made ready beforehand: it may not allocate.
struct Launch {
    program: CString,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    streams: [c_int; 3],
    limits: Limits,
    cores: u64,
    error: Option<i32>,
}

fn checked(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

impl Launch {
    /// # Safety
    /// Only for a child of `clone` that has every signal blocked.
    unsafe fn execute(&self) -> io::Result<Infallible> {
        self.limits.impose(self.cores);
        // SAFETY: these calls are async-signal-safe, and the parent keeps every pointer alive.
        unsafe {
            checked(libc::setpgid(0, 0))?;
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            for (number, stream) in (0..).zip(self.streams) {
                checked(libc::dup2(stream, number))?;
            }
            checked(libc::chdir(self.folder.as_ptr()))?;
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGPIPE] {
                libc::signal(signal, libc::SIG_DFL);
            }
            let mut none = MaybeUninit::uninit();
            libc::sigemptyset(none.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
            libc::execve(self.program.as_ptr(), self.argv.as_ptr(), self.env.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

extern "C" fn enter(launch: *mut c_void) -> c_int {
    // SAFETY: the parent passes its own `Launch`, and sleeps until we execute or return.
    unsafe {
        let launch = &mut *launch.cast::<Launch>();
        let Err(error) = launch.execute();
        launch.error = error.raw_os_error();
    }
    127
}

impl Child {
    pub fn start(
        program: &Path,
        command: &Command,
        stdout: PipeWriter,
        stderr: PipeWriter,
    ) -> io::Result<Self> {
        let c_string = |text: &OsStr| CString::new(text.as_bytes());
        let pointers = |strings: &[CString]| {
            strings.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let argv: Vec<_> = command.argv.iter().map(|word| c_string(word)).collect::<Result<_, _>>()?;
        let pairs =
            command.env.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
        let env: Vec<_> = pairs.map(CString::new).collect::<Result<_, _>>()?;
        let stdin = File::open("/dev/null")?;
        let mut launch = Launch {
            program: c_string(program.as_os_str())?,
            argv: pointers(&argv),
            env: pointers(&env),
            folder: c_string(command.folder.as_os_str())?,
            streams: [stdin.as_raw_fd(), stdout.as_raw_fd(), stderr.as_raw_fd()],
            limits: command.limits,
            cores: cores() as u64,
            error: None,
        };
        let mut stack = [MaybeUninit::<u128>::uninit(); STACK_WORDS];
        // SAFETY: `CLONE_VFORK` suspends this thread while the child uses `stack` and `launch`, and
        // with signals blocked no handler of ours runs in the child.
        let id = unsafe {
            let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            libc::sigfillset(all.as_mut_ptr());
            libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let id = checked(libc::clone(
                enter,
                stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut launch).cast(),
            ));
            libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut());
            id?
        };
        let exit = match (launch.error, Pid::from_raw(id)) {
            (None, Some(pid)) => rustix::process::pidfd_open(pid, PidfdFlags::empty()).map_err(Into::into),
            (error, _) => Err(io::Error::from_raw_os_error(error.unwrap_or(libc::ESRCH))),
        };
        exit.map(|exit| Self { id, exit }).inspect_err(|_| _ = end_group(id))
    }

    pub fn id(&self) -> libc::pid_t {
        self.id
    }

    pub fn cpu_time(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both pointers are to locals.
        unsafe {
            if libc::clock_getcpuclockid(self.id, &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Whether any thread in its group is running, or waiting for a processor or a disk.
    pub fn is_busy(&self) -> bool {
        let group = tasks_in(Path::new("/proc")).filter(|process| process.group == self.id);
        let mut threads =
            group.flat_map(|process| tasks_in(Path::new(&format!("/proc/{}/task", process.id))));
        threads.any(|thread| matches!(thread.state, 'R' | 'D'))
    }
}

impl AsFd for Child {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.exit.as_fd()
    }
}
