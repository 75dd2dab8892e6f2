//! Scratch folders, under one locked root a process, so that a later run can clear what a killed
//! one left.

use std::fs::{self, File, Permissions};
use std::io;
use std::ops::Deref;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};

use super::MEGABYTE;

const PREFIX: &str = "dissent-scratch-";
const KEPT_PREFIX: &str = "dissent-kept-";
/// Below this, a failed build may be the disk's fault.
const LEAST_ROOM: u64 = 8 * MEGABYTE;

struct Root {
    path: PathBuf,
    _lock: File,
}

static ROOT: OnceLock<Result<Root>> = OnceLock::new();
static KEEP: AtomicBool = AtomicBool::new(false);

/// The bytes free in a folder where programs can run.
fn room_in(folder: &Path) -> Result<u64> {
    let disk = statvfs(folder)?;
    #[cfg(target_os = "linux")]
    ensure!(!disk.f_flag.contains(StatVfsMountFlags::NOEXEC), "it is mounted noexec");
    ensure!(!disk.f_flag.contains(StatVfsMountFlags::RDONLY), "it is read-only");
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// `TMPDIR` if it is set; else memory if there is plenty, where files cost the least.
fn base() -> PathBuf {
    let memory = Path::new("/dev/shm");
    let has_plenty = room_in(memory).is_ok_and(|room| room >= 2048 * MEGABYTE);
    match std::env::var_os("TMPDIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None if has_plenty => memory.to_owned(),
        None => "/tmp".into(),
    }
}

/// Removes a folder even if a child took away our rights to parts of it.
fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .for_each(|entry| remove(&entry.path()));
        let _ = fs::remove_dir_all(folder);
    }
}

fn clear_stale(base: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(base).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

fn make_root(base: &Path) -> Result<Root> {
    let base = fs::canonicalize(base)?;
    clear_stale(&base);
    ensure!(room_in(&base)? >= LEAST_ROOM, "its disk is full");
    let prefix = if KEEP.load(Ordering::Relaxed) { KEPT_PREFIX } else { PREFIX };
    loop {
        let private = Permissions::from_mode(0o700);
        let path = tempfile::Builder::new().prefix(prefix).permissions(private).tempdir_in(&base)?.keep();
        // Another run may take it for stale before it is locked.
        let lock = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            lock => lock?,
        };
        lock.lock()?;
        if path.exists() {
            return Ok(Root { path, _lock: lock });
        }
    }
}

/// Leaves every scratch folder in place. Call it before making the first.
pub fn keep_scratch() {
    KEEP.store(true, Ordering::Relaxed);
}

/// For the end of the process. Gives the root instead if it is to be kept.
pub fn remove_scratch() -> Option<&'static Path> {
    let root = ROOT.get()?.as_ref().ok()?;
    if KEEP.load(Ordering::Relaxed) {
        return Some(&root.path);
    }
    remove(&root.path);
    None
}

/// An empty folder with an absolute path, removed when this is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let root = ROOT.get_or_init(|| {
            let base = base();
            let advice =
                || format!("cannot use {} for scratch files (TMPDIR names another folder)", base.display());
            make_root(&base).with_context(advice)
        });
        let root = root.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let path = root.path.join(format!("{:08}", MADE.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self(path))
    }

    /// Fails if the disk is so full that a child's failure proves nothing.
    pub fn ensure_room(&self) -> Result<()> {
        ensure!(room_in(&self.0)? >= LEAST_ROOM, "the disk that holds {} is full", self.0.display());
        Ok(())
    }
}

impl Deref for Folder {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !KEEP.load(Ordering::Relaxed) {
            remove(&self.0);
        }
    }
}
