//! `dissent.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::finding::Finding;

#[derive(Debug, Default, serde::Deserialize)]
pub struct Config {
    #[serde(skip)]
    pub path: PathBuf,
    pub findings: Option<PathBuf>,
    /// Signatures that are silenced for good, each with the reason.
    #[serde(default)]
    pub ignore: BTreeMap<String, String>,
}

impl Config {
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new("dissent.toml"));
        if named.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        Ok(Self { path: path.to_owned(), ..toml::from_str(&std::fs::read_to_string(path)?)? })
    }

    /// What relative paths in the file start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Why the finding is ignored, if it is.
    pub fn ignores(&self, finding: &Finding) -> Option<&str> {
        finding.signatures().find_map(|signature| self.ignore.get(signature)).map(String::as_str)
    }
}
