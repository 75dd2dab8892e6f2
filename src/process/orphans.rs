//! Ending the daemons that our children leave behind, on Linux.

use std::io;
use std::path::Path;

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::tasks::{Task, tasks_in};

/// Makes us the parent of whatever our children leave behind, so that we can end it.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

fn has_children() -> bool {
    process::waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT)
        .is_ok()
}

/// With `Some(n)` it is safe while children run, and spares up to `n` daemons, since a compiler
/// cache may be one; `None` ends every child we have.
pub fn end_orphans(spared: Option<usize>) {
    // Another container's `/proc` would name other processes.
    let ours = Task::read(Path::new("/proc/self")).filter(|task| task.id == process::getpid().as_raw_pid());
    let Some(ours) = ours else { return };
    let is_orphan =
        |task: &Task| task.parent == ours.id && (spared.is_none() || task.session != ours.session);
    while has_children() {
        let orphans: Vec<Task> = tasks_in(Path::new("/proc")).filter(is_orphan).collect();
        if orphans.len() <= spared.unwrap_or(0) {
            return;
        }
        for pid in orphans.iter().filter_map(|task| Pid::from_raw(task.id)) {
            let _ = process::kill_process(pid, Signal::KILL);
            let _ = process::waitpid(Some(pid), WaitOptions::empty());
        }
    }
}
