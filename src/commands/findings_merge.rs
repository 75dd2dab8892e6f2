//! `dissent findings merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::options::Project;
use crate::console::{print, warn};
use crate::merge::merge;
use crate::store::Store;

#[derive(clap::Args)]
pub struct Args {
    /// The stores to take from; they are only read
    #[arg(value_name = "DIR", required = true)]
    stores: Vec<PathBuf>,
}

pub fn run(args: Args, project: &Project) -> Result<ExitCode> {
    for folder in &args.stores {
        ensure!(folder.is_dir(), "{} is not a folder, so it is no store", folder.display());
        ensure!(
            !folder.join("finding.json").exists(),
            "{} is one finding; name the store that holds it",
            folder.display()
        );
    }
    let others: Vec<_> = args.stores.into_iter().map(Store::at).collect();
    let merged = merge(&project.store, &others)?;
    print(format!(
        "{} holds {} findings: {} added, {} updated",
        project.store.root().display(),
        merged.total,
        merged.added,
        merged.updated
    ))?;
    for error in &merged.unreadable {
        warn(format!("{error:#}"));
    }
    ensure!(
        merged.unreadable.is_empty(),
        "{} could not be read; the rest is merged",
        merged.unreadable.len()
    );
    Ok(ExitCode::SUCCESS)
}
