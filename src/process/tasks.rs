//! Linux's table of processes and threads.

use std::fs;
use std::path::Path;

/// An id is 0 if it belongs to a process outside our container.
pub struct Task {
    pub id: i32,
    pub state: char,
    pub parent: i32,
    pub group: i32,
    pub session: i32,
}

impl Task {
    pub fn read(folder: &Path) -> Option<Self> {
        let stat = String::from_utf8_lossy(&fs::read(folder.join("stat")).ok()?).into_owned();
        // The name, in brackets, may hold anything.
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        let state = fields.next()?.parse().ok()?;
        let mut number = || fields.next()?.parse().ok();
        let id = stat.split(' ').next()?.parse().ok()?;
        Some(Self { id, state, parent: number()?, group: number()?, session: number()? })
    }
}

/// The processes in `/proc`, or the threads in a process's `task` folder.
pub fn tasks_in(folder: &Path) -> impl Iterator<Item = Task> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| Task::read(&entry.path()))
}
