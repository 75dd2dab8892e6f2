//! `dissent publish`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::options::{Project, ProjectArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    options: PublishArgs,
}

/// The flags that `fuzz --publish` takes too.
#[derive(clap::Args)]
pub struct PublishArgs {}

impl PublishArgs {
    /// Refuses missing settings before a campaign starts. Makes no request.
    pub fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Writes only to stderr, since `fuzz --json` owns stdout.
    pub fn publish(&self, _project: &Project) -> Result<()> {
        bail!("not built yet")
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.options.publish(&args.project.open()?).map(|()| ExitCode::SUCCESS)
}
