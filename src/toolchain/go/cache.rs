//! A Go build cache that holds the standard library and nothing else.
//!
//! `go build` caches every package that it compiles, for days, and a campaign would add megabytes
//! a second. So each build gets a cache of its own, of links to this one, that goes with its folder.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::process::{Command, Folder, Limits};

/// Since Go 1.20 the library comes as source, and a slow machine needs a minute to build it.
const LIBRARY_TIME: Duration = Duration::from_secs(600);

#[derive(Debug)]
pub struct LibraryCache {
    folder: PathBuf,
    /// The build flags and packages that this run has put in.
    filled: Mutex<BTreeSet<(Vec<String>, String)>>,
}

impl LibraryCache {
    pub fn new(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder)?;
        // In a new home, Go 1.23 and later start a telemetry process at every build.
        let telemetry = folder.join("config/go/telemetry");
        let create = || {
            fs::create_dir_all(folder.join("library"))?;
            fs::create_dir_all(&telemetry)?;
            fs::write(telemetry.join("mode"), "off")
        };
        create().with_context(|| format!("cannot create the Go build cache in {}", folder.display()))?;
        Ok(Self { folder, filled: Mutex::default() })
    }

    fn env(&self, cache: &Path) -> Vec<(String, String)> {
        let pairs = [("GOCACHE", cache), ("XDG_CONFIG_HOME", &self.folder.join("config"))];
        pairs.map(|(name, path)| (name.to_owned(), path.display().to_string())).to_vec()
    }

    /// Builds those of the packages that are new. What fails here fails again in the build itself.
    pub fn fill(
        &self,
        go: &str,
        flags: &[String],
        packages: &BTreeSet<String>,
        env: &[(String, String)],
    ) -> Result<()> {
        let mut filled = self.filled.lock().unwrap_or_else(PoisonError::into_inner);
        // With no pattern, `-gcflags` would apply to the packages named here.
        let flags: Vec<_> = flags.iter().filter(|flag| !flag.starts_with("-gcflags=-")).cloned().collect();
        let wanted =
            packages.iter().cloned().chain(["runtime".to_owned()]).map(|package| (flags.clone(), package));
        let missing: Vec<_> = wanted.filter(|entry| !filled.contains(entry)).collect();
        if !missing.is_empty() {
            let list =
                [go, "list", "-e", "-export", "-deps"].into_iter().chain(flags.iter().map(String::as_str));
            let argv = list.chain(missing.iter().map(|(_, package)| package.as_str()));
            let limits = Limits { time: LIBRARY_TIME, cpu: None, memory: None, ..Limits::default() };
            let (folder, own_env) = (Folder::new()?, self.env(&self.folder.join("library")));
            Command::new(argv, &folder).envs(env).envs(&own_env).limits(limits).run()?;
            filled.extend(missing);
        }
        Ok(())
    }

    /// Makes the cache of one build in its folder, and returns the variables that select it.
    pub fn lend(&self, folder: &Path) -> Result<Vec<(String, String)>> {
        let cache = folder.join(".cache");
        if !cache.exists() {
            link_entries(&self.folder.join("library"), &cache)
                .with_context(|| format!("cannot create a Go build cache in {}", folder.display()))?;
        }
        // `go` ignores a go.mod that lies in TMPDIR itself.
        Ok([self.env(&cache), vec![("TMPDIR".to_owned(), cache.display().to_string())]].concat())
    }
}

fn link_entries(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let link = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            link_entries(&entry.path(), &link)
        } else {
            symlink(entry.path(), link)
        }?;
    }
    Ok(())
}
