//! The headers that a program includes in quotes. They travel with it, so that every compiler
//! finds them, until the reduction has expanded or dropped them.

use std::path::PathBuf;

use anyhow::Result;
use dissent_reducer::source::quoted_includes;

use crate::campaign::external::{CSMITH, csmith_headers};
use crate::judge::is_compiled;
use crate::program::{Program, SourceFile};

/// Each header, with the names that it includes itself.
#[derive(Clone, Default)]
pub struct Headers(Vec<(SourceFile, Vec<String>)>);

/// Going by the last part of a path may bring along a header too many, but never one too few.
fn may_name(included: &str, header: &SourceFile) -> bool {
    included.rsplit('/').next() == header.name.rsplit('/').next()
}

impl Headers {
    fn new(files: Vec<SourceFile>) -> Self {
        let with_includes = |file: SourceFile| {
            let includes = quoted_includes(&file.bytes);
            (file, includes)
        };
        Self(files.into_iter().map(with_includes).collect())
    }

    /// Looks in each of the folders in turn for what the program includes and does not hold.
    pub fn find(program: &Program, folders: &[PathBuf]) -> Result<Self> {
        let mut whole = program.clone();
        whole.add_headers(folders)?;
        Ok(Self::new(whole.files.split_off(program.files.len())))
    }

    pub fn normalised(&self) -> Self {
        let files = self.0.iter().map(|(header, _)| header.clone()).collect();
        Self::new(Program { files, expected: None }.normalised().files)
    }

    /// Parts a program into its sources and the headers that it brings along.
    pub fn split(program: &Program) -> (Program, Self) {
        let (files, headers) = program
            .files
            .iter()
            .cloned()
            .partition(|file| is_compiled(&file.name) || file.name.ends_with("go.mod"));
        (Program { files, expected: program.expected.clone() }, Self::new(headers))
    }

    pub fn text(&self, included: &str) -> Option<Vec<u8>> {
        let mut headers = self.0.iter().map(|(header, _)| header);
        let exact = headers.clone().find(|header| header.name == included);
        exact.or_else(|| headers.find(|header| may_name(included, header))).map(|header| header.bytes.clone())
    }

    /// The program with those headers that it still includes.
    pub fn attach(&self, mut program: Program) -> Program {
        let mut unused: Vec<_> = self.0.iter().collect();
        let sources = program.files.iter().filter(|_| !unused.is_empty());
        let mut waiting: Vec<String> = sources.flat_map(|file| quoted_includes(&file.bytes)).collect();
        while let Some(included) = waiting.pop() {
            for (header, includes) in unused.extract_if(.., |(header, _)| may_name(&included, header)) {
                program.files.push(header.clone());
                waiting.extend_from_slice(includes);
            }
        }
        program
    }
}

/// The folders that a command line names with `-I` or `-iquote`, and then Csmith's.
pub fn header_folders(command: &[String]) -> Vec<PathBuf> {
    let operand =
        |(at, word): (usize, &String)| match word.strip_prefix("-I").or(word.strip_prefix("-iquote"))? {
            "" => command.get(at + 1).map(PathBuf::from),
            joined => Some(joined.into()),
        };
    let csmith = which::which(CSMITH).ok().and_then(|program| csmith_headers(&program));
    command.iter().enumerate().filter_map(operand).chain(csmith).collect()
}
