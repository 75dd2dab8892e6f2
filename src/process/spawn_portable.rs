//! Starting a child on systems other than Linux.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::{Command, cores};

/// Its descriptor becomes readable when it exits.
pub struct Child {
    id: Pid,
    started: Instant,
    exit: PipeReader,
}

impl Child {
    pub fn start(
        program: &Path,
        command: &Command,
        stdout: PipeWriter,
        stderr: PipeWriter,
    ) -> io::Result<Self> {
        let (exit, running) = io::pipe()?;
        let (limits, cores) = (command.limits, cores() as u64);
        let mut child = std::process::Command::new(command.folder.join(program));
        child.args(&command.argv[1..]).env_clear().envs(&command.env).current_dir(&command.folder);
        child.stdin(Stdio::null()).stdout(stdout).stderr(stderr).process_group(0);
        // SAFETY: `impose` only makes system calls.
        unsafe {
            child.pre_exec(move || {
                limits.impose(cores);
                Ok(())
            });
        }
        let id = Pid::from_child(&child.spawn()?);
        std::thread::spawn(move || {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            while matches!(waitid(WaitId::Pid(id), options), Err(Errno::INTR)) {}
            drop(running);
        });
        Ok(Self { id, started: Instant::now(), exit })
    }

    pub fn id(&self) -> libc::pid_t {
        self.id.as_raw_pid()
    }

    /// An upper bound, as another process's clock cannot be read here.
    pub fn cpu_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// There is no `/proc` to tell.
    pub fn is_busy(&self) -> bool {
        false
    }
}

impl AsFd for Child {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.exit.as_fd()
    }
}
