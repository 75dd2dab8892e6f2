//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::Result;

use crate::config::Config;
use crate::store::Store;

/// Where the settings and the findings are.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct ProjectArgs {
    /// The settings file [default: ./dissent.toml, if there is one]
    #[arg(long, env = "DISSENT_CONFIG", value_name = "FILE", global = true)]
    pub config: Option<PathBuf>,
    /// The store of findings [default: ./findings]
    #[arg(long, env = "DISSENT_FINDINGS", value_name = "DIR", global = true)]
    pub findings: Option<PathBuf>,
}

/// The settings and the store that a command works with.
pub struct Project {
    pub config: Config,
    pub store: Store,
}

impl ProjectArgs {
    /// Reads the settings; nothing is created until something is stored.
    pub fn open(&self) -> Result<Project> {
        let config = Config::load(self.config.as_deref())?;
        let in_file = config.findings.as_ref().map(|folder| config.folder().join(folder));
        let store = Store::at(self.findings.clone().or(in_file).unwrap_or_else(|| "findings".into()));
        Ok(Project { config, store })
    }
}
