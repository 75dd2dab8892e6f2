//! Finding how the objects of a subject and of a reference can be linked into one program.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use dissent_generators::Source;

use super::Toolchain;
use super::cache::remembered;
use crate::finding::{Setting, Side};
use crate::judge::{Patience, Workspace};

use crate::program::Program;

const CALLER: &str = "extern int shared; int add(int, int);\n\
    int twice(int n) { return 2 * n; }\n\
    int main(void) { shared = 4; return add(1, 2) != 14; }\n";
const CHECKER: &str = "int shared = 1; int twice(int); int (*hook)(int) = twice; static const char *text = \"a\";\n\
    int add(int a, int b) { return hook(a + b + shared) + text[1]; }\n";

/// A reference that builds one side of a caller and a checker.
#[derive(Clone, Debug)]
pub struct Pairing {
    pub partner: Arc<Toolchain>,
    /// What the partner's driver needs to link both sides; `None` if only the subject's can.
    pub link_flags: Option<Vec<String>>,
}

/// The archives of helper routines that the compiler's own links add, if it will name them.
fn runtime_libraries(toolchain: &Toolchain) -> Result<Vec<String>> {
    let mut libraries = Vec::new();
    for question in ["-print-search-dirs", "-print-libgcc-file-name"] {
        let answer = toolchain.ask([question])?;
        let is_archive =
            |line: &&str| line.starts_with('/') && line.ends_with(".a") && Path::new(line).is_file();
        libraries.extend(answer.stdout_text().lines().map(str::trim).filter(is_archive).map(str::to_owned));
    }
    Ok(libraries)
}

impl Pairing {
    /// `None` if no way of linking gives a program that works in both directions.
    pub fn find(subject: &Toolchain, partner: &Arc<Toolchain>) -> Result<Option<Self>> {
        let with = |link_flags| Self { partner: Arc::clone(partner), link_flags };
        let program = Program::new(
            vec![Source::new("caller.c", CALLER), Source::new("checker.c", CHECKER)],
            Some(String::new()),
        );
        let found = remembered(&["pairing", &subject.digest, &partner.digest, CALLER, CHECKER], || {
            let runtime = if subject.is_gcc_or_clang() { Vec::new() } else { runtime_libraries(subject)? };
            let fixed = vec!["-no-pie".to_owned()];
            let workspace = Workspace::new(&program)?;
            // `Some(None)` would not survive JSON, so the answer is a list of at most one.
            for flags in
                [Some([&fixed[..], &runtime].concat()), Some(runtime), Some(fixed), Some(Vec::new()), None]
            {
                let works = |side| -> Result<bool> {
                    let setting =
                        Setting { foreign_side: Some(side), ..Setting::at(subject.plainest_level()) };
                    Ok(workspace
                        .test_pair(subject, &with(flags.clone()), &setting, Patience::Usual)?
                        .passed())
                };
                if works(Side::Caller)? && works(Side::Checker)? {
                    return Ok(vec![flags]);
                }
            }
            Ok(Vec::new())
        })?;
        Ok(found.into_iter().next().map(with))
    }
}
