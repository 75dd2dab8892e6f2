//! Interestingness tests as C-Reduce and C-Vise run them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{FIRST_TIME_LIMIT, Interest, adapted_time_limit, shown, vet};
use crate::process::{Command, Folder, Limits, MEGABYTE, Output};
use crate::program::Program;
use crate::text::listed;

pub struct Script {
    argv: Vec<PathBuf>,
    time_limit: Duration,
}

impl Script {
    /// Fails unless the script finds the program interesting, every time, and an empty file not.
    pub fn start(path: &Path, program: &Program, time_limit: Option<Duration>) -> Result<Self> {
        let cannot_read = || format!("cannot read the test {}", path.display());
        let content = fs::read(path).with_context(cannot_read)?;
        let mode = fs::metadata(path).with_context(cannot_read)?.permissions().mode();
        ensure!(mode & 0o111 != 0, "the test {0} is not executable; run `chmod +x {0}`", path.display());
        let first_line = content.split(|byte| *byte == b'\n').next().unwrap_or_default();
        ensure!(
            !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")),
            "the test {} has CRLF line ends, which the system cannot run",
            path.display()
        );
        // The other reducers start the test through a shell, which runs plain text itself.
        let is_plain_text = !content.starts_with(b"#!") && !content.contains(&0);
        let argv =
            is_plain_text.then(|| "/bin/sh".into()).into_iter().chain([std::path::absolute(path)?]).collect();
        let mut script = Self { argv, time_limit: time_limit.unwrap_or(FIRST_TIME_LIMIT) };

        let first = script.run(program)?;
        if !first.succeeded() {
            let names: Vec<&str> = program.files.iter().map(|file| file.name.as_str()).collect();
            bail!(
                "the input is not interesting: {} must exit with status 0 when it is run without arguments in a \
                 fresh folder that holds only {}.\nIt gave {}",
                path.display(),
                listed(&names),
                shown(&first)
            );
        }
        script.time_limit = time_limit.unwrap_or(adapted_time_limit(first.elapsed));
        vet("the test", program, &first, |program| script.run(program), Output::succeeded)?;
        Ok(script)
    }

    fn run(&self, program: &Program) -> Result<Output> {
        let (folder, temporary) = (Folder::new()?, Folder::new()?);
        program.write_sources(&folder)?;
        let command = users_command(Command::new(&self.argv, &folder), self.time_limit);
        command.env("TMPDIR", temporary.as_os_str()).run()
    }
}

impl Interest for Script {
    fn holds(&self, program: &Program) -> Result<bool> {
        Ok(self.run(program)?.succeeded())
    }
}

/// Makes a command run as it does in the user's shell: with their settings, and with room for
/// sanitizers.
pub(super) fn users_command(command: Command, time: Duration) -> Command {
    let limits = Limits { time, cpu: None, memory: None, file_size: 4096 * MEGABYTE, output: 64 * MEGABYTE };
    let unset = [("LC_ALL", ""), ("NO_COLOR", ""), ("RUST_BACKTRACE", "0")];
    let restore = |command: Command, (name, unset)| {
        command.env(name, std::env::var_os(name).unwrap_or(Into::into(unset)))
    };
    unset.into_iter().fold(command.inheriting().limits(limits), restore)
}
