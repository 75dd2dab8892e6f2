//! The folder of findings. A finding appears, and its programs change, in one atomic step.

use std::fs::{self, File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::files::{UNFINISHED, write_atomically, write_json};
use crate::finding::{FORMAT, Finding, RunRecord};
use crate::program::Program;
use crate::report;

const FINDING: &str = "finding.json";
const REPORT: &str = "report.md";
const SCRIPT: &str = "repro.sh";
const RUNS: &str = ".runs";
const DAMAGED: &str = ".damaged";

/// The files that lie beside `finding.json` and `report.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reproducer {
    pub original: Program,
    pub reduced: Program,
    pub script: String,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// In order of signature.
    pub findings: Vec<Finding>,
    /// One error for each finding that is damaged or comes from a newer version.
    pub unreadable: Vec<anyhow::Error>,
}

#[derive(Debug, thiserror::Error)]
#[error("it is in format {0}, and this version reads up to {FORMAT}; upgrade dissent")]
pub struct NewerFormat(u32);

/// Reading takes no lock; writing goes through [`Store::lock`].
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

pub fn is_signature(name: &str) -> bool {
    name.len() == 12 && name.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The sorted names in a folder, of which a missing one has none.
fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

fn parse_finding(bytes: &[u8], signature: &str) -> Result<Finding> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Versioned { format } = serde_json::from_slice(bytes).context("it is damaged")?;
    ensure!(format <= FORMAT, NewerFormat(format));
    let finding: Finding = serde_json::from_slice(bytes).context("it is damaged")?;
    ensure!(finding.signature == signature, "it holds another signature than its folder's");
    ensure!(finding.signatures().all(is_signature), "one of its aliases is no signature");
    Ok(finding)
}

impl Store {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self, signature: &str) -> PathBuf {
        self.root.join(signature)
    }

    /// The finding stored under exactly this signature.
    pub fn get(&self, signature: &str) -> Result<Option<Finding>> {
        let folder = self.folder(signature);
        if !is_signature(signature) || !folder.exists() {
            return Ok(None);
        }
        let path = folder.join(FINDING);
        let finding = fs::read(&path).map_err(Into::into).and_then(|bytes| parse_finding(&bytes, signature));
        finding.map(Some).with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn list(&self) -> Result<Listing> {
        let mut listing = Listing::default();
        for name in names_in(&self.root)? {
            match self.get(&name) {
                Ok(finding) => listing.findings.extend(finding),
                Err(error) => listing.unreadable.push(error),
            }
        }
        Ok(listing)
    }

    /// The readable findings, with a warning on stderr for each of the others.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let listing = self.list()?;
        for error in listing.unreadable {
            crate::console::warn(format_args!("{error:#}"));
        }
        Ok(listing.findings)
    }

    /// The one finding with a signature or an alias that starts like this.
    pub fn find(&self, prefix: &str) -> Result<Finding> {
        if let Some(finding) = self.get(prefix)? {
            return Ok(finding);
        }
        let mut found = self.findings()?;
        found.retain(|finding| finding.signatures().any(|signature| signature.starts_with(prefix)));
        match found.len() {
            0 => bail!("{} holds no finding `{prefix}`", self.root.display()),
            1 => Ok(found.remove(0)),
            count => bail!("{count} findings start with `{prefix}`; give more digits"),
        }
    }

    pub fn reduced(&self, signature: &str) -> Result<Program> {
        Program::read(&self.folder(signature).join("reduced"))
    }

    pub fn reproducer(&self, signature: &str) -> Result<Reproducer> {
        let folder = self.folder(signature);
        let script = folder.join(SCRIPT);
        Ok(Reproducer {
            original: Program::read(&folder.join("original"))?,
            reduced: self.reduced(signature)?,
            script: fs::read_to_string(&script)
                .with_context(|| format!("cannot read {}", script.display()))?,
        })
    }

    /// The readable records of runs, oldest first.
    pub fn runs(&self) -> Result<Vec<RunRecord>> {
        let folder = self.root.join(RUNS);
        let read = |name: &String| serde_json::from_slice(&fs::read(folder.join(name)).ok()?).ok();
        let names = names_in(&folder)?;
        let mut runs: Vec<RunRecord> =
            names.iter().filter(|name| name.ends_with(".json")).filter_map(read).collect();
        runs.sort_by_key(|run| run.started);
        Ok(runs)
    }

    /// Creates the store if need be, and waits until no other thread or process is writing to it.
    pub fn lock(&self) -> Result<Writer<'_>> {
        let lock = || {
            fs::create_dir_all(&self.root)?;
            let file = File::create(self.root.join(".lock"))?;
            file.lock().map(|()| file)
        };
        let lock = lock().with_context(|| format!("cannot write to the store {}", self.root.display()))?;
        Ok(Writer { store: self, _lock: lock })
    }
}

/// The right to change a store. Read a finding after taking it, so that no other's change is lost.
pub struct Writer<'a> {
    store: &'a Store,
    _lock: File,
}

impl Writer<'_> {
    /// Like [`Store::get`], but moves a damaged finding to `.damaged/`, so that it can be stored anew.
    pub fn get(&self, signature: &str) -> Result<Option<Finding>> {
        match self.store.get(signature) {
            Err(error) if !error.is::<NewerFormat>() => {
                let shelf = self.store.root.join(DAMAGED);
                fs::create_dir_all(&shelf)?;
                let place =
                    tempfile::Builder::new().prefix(&format!("{signature}-")).tempdir_in(shelf)?.keep();
                fs::rename(self.store.folder(signature), place).context(error)?;
                Ok(None)
            }
            finding => finding,
        }
    }

    /// Stores a finding with its programs, in place of any under the same signature.
    pub fn put(&self, finding: &Finding, reproducer: &Reproducer) -> Result<()> {
        ensure!(is_signature(&finding.signature), "`{}` is not a signature", finding.signature);
        let place = self.store.folder(&finding.signature);
        let write = || -> Result<()> {
            let staging = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(&self.store.root)?;
            let folder = staging.path().join("finding");
            reproducer.original.write(&folder.join("original"))?;
            reproducer.reduced.write(&folder.join("reduced"))?;
            fs::write(folder.join(SCRIPT), &reproducer.script)?;
            fs::set_permissions(folder.join(SCRIPT), Permissions::from_mode(0o755))?;
            describe(&folder, finding, &reproducer.reduced)?;
            if !place.exists() {
                return Ok(fs::rename(&folder, &place)?);
            }
            // Network file systems cannot exchange, and there the finding is away for an instant.
            if renameat_with(CWD, &folder, CWD, &place, RenameFlags::EXCHANGE).is_err() {
                fs::rename(&place, staging.path().join("replaced"))?;
                fs::rename(&folder, &place)?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot store {}", place.display()))
    }

    /// Rewrites `finding.json` and `report.md` of a stored finding, and leaves its programs.
    pub fn update(&self, finding: &Finding) -> Result<()> {
        describe(&self.store.folder(&finding.signature), finding, &self.store.reduced(&finding.signature)?)
    }

    pub fn remove(&self, signature: &str) -> Result<()> {
        ensure!(is_signature(signature), "`{signature}` is not a signature");
        let bin = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(&self.store.root)?;
        let folder = self.store.folder(signature);
        fs::rename(&folder, bin.path().join("removed"))
            .with_context(|| format!("cannot remove {}", folder.display()))
    }

    pub fn put_run(&self, run: &RunRecord) -> Result<()> {
        let is_plain =
            !run.id.is_empty() && run.id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        ensure!(is_plain, "`{}` is not the id of a run", run.id);
        write_json(&self.store.root.join(RUNS).join(format!("{}.json", run.id)), run)
    }

    /// Removes what a killed writer left half done.
    pub fn sweep(&self) -> Result<()> {
        for name in names_in(&self.store.root)?.iter().filter(|name| name.starts_with(UNFINISHED)) {
            let path = self.store.root.join(name);
            fs::remove_dir_all(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}

fn describe(folder: &Path, finding: &Finding, reduced: &Program) -> Result<()> {
    write_atomically(&folder.join(REPORT), report::markdown(finding, reduced).as_bytes())?;
    write_json(&folder.join(FINDING), finding)
}
