//! `dissent findings merge`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::options::Project;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _project: &Project) -> Result<ExitCode> {
    bail!("not built yet")
}
