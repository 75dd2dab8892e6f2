//! Compilers: finding them, learning what they accept, and the commands that build a program.

pub mod go;

/// One command of a build. It runs in the folder that holds the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub argv: Vec<String>,
    /// Added to the clean environment of every child: `PATH`, `HOME`, `TMPDIR` and the locale.
    pub env: Vec<(String, String)>,
}
