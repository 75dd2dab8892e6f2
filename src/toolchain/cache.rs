//! Remembering what the probes found, under the content of the compiler.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Spec;
use crate::files::write_json;

/// A driver's hidden parts can change while it stays the same, so nothing is trusted for longer.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// Past this size a file goes by its size and time, since hashing it would slow every start.
const LARGEST_HASHED: u64 = 32 << 20;

static IS_REFRESHING: AtomicBool = AtomicBool::new(false);

/// Makes every probe run again.
pub fn refresh() {
    IS_REFRESHING.store(true, Ordering::Relaxed);
}

pub fn folder() -> PathBuf {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = set("XDG_CACHE_HOME").or_else(|| Some(set("HOME")?.join(".cache")));
    let shared = shared.unwrap_or_else(std::env::temp_dir);
    let folder = set("DISSENT_CACHE").unwrap_or_else(|| shared.join("dissent"));
    std::path::absolute(&folder).unwrap_or(folder)
}

/// The sizes and times of a toolchain's files, which tell cheaply that it was rebuilt.
pub fn stamp(spec: &Spec) -> Vec<Option<(u64, SystemTime)>> {
    let of_file =
        |path: &PathBuf| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    spec.files().iter().map(of_file).collect()
}

/// A hash of the toolchain's files and of the settings that change what it builds.
pub fn digest(spec: &Spec, version: &str) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let Spec { command, env, runner, link, freestanding, template, object_template, .. } = spec;
    hasher.update(
        format!("{:?}", (command, env, runner, link, freestanding, template, object_template, version))
            .as_bytes(),
    );
    for path in spec.files() {
        let metadata = fs::metadata(&path)?;
        match File::open(&path) {
            Ok(file) if metadata.len() <= LARGEST_HASHED => hasher.update_reader(file)?,
            _ => hasher.update(format!("{:?}", (metadata.len(), metadata.modified()?)).as_bytes()),
        };
    }
    Ok(hasher.finalize().to_hex()[..24].to_owned())
}

/// The answer to a question, found again only if it is not on disk. `question` holds everything
/// that the answer depends on.
pub fn remembered<T: Serialize + DeserializeOwned>(
    question: &[&str],
    find: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let key = blake3::hash([&[env!("CARGO_PKG_VERSION")], question].concat().join("\0").as_bytes());
    let probes = folder().join("probes");
    let path = probes.join(format!("{}.json", &key.to_hex()[..32]));
    let is_fresh = |path: &PathBuf| {
        let age = fs::metadata(path).and_then(|file| file.modified()).map(|time| time.elapsed());
        age.is_ok_and(|age| age.unwrap_or_default() < LIFETIME)
    };
    if !IS_REFRESHING.load(Ordering::Relaxed)
        && is_fresh(&path)
        && let Some(answer) = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok())
    {
        return Ok(answer);
    }
    let answer = find()?;
    // A cache that cannot be written only costs time.
    let entries = fs::read_dir(&probes).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|old| !is_fresh(old)).for_each(|old| _ = fs::remove_file(old));
    let _ = write_json(&path, &answer);
    Ok(answer)
}
