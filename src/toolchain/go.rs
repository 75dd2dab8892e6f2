//! How `go` and `gccgo` build a case.

use std::path::Path;

use anyhow::{Result, bail};

use super::Step;
use crate::program::Program;

#[derive(Clone, Debug)]
pub struct GoToolchain {}

impl GoToolchain {
    /// `None` if the command is no Go compiler. `command[0]` is an absolute path, and `cache` is a
    /// folder of this toolchain's own that outlives the run.
    pub fn detect(_command: &[String], _env: &[(String, String)], _cache: &Path) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn version(&self) -> String {
        String::new()
    }

    /// `go` or `gccgo`: a compiler cannot vouch for its own family.
    pub fn family(&self) -> &'static str {
        "go"
    }

    /// The configurations to try, the plainest first.
    pub fn levels(&self) -> Vec<String> {
        Vec::new()
    }

    /// The least that the toolchain must build and run.
    pub fn hello(&self) -> Program {
        Program::default()
    }

    /// The commands that leave the executable `output` in `folder`, which holds the program's files
    /// and is their working directory. With relative paths they serve `repro.sh` too.
    pub fn steps(
        &self,
        _level: &str,
        _program: &Program,
        _folder: &Path,
        _output: &str,
    ) -> Result<Vec<Step>> {
        bail!("not built yet")
    }
}
