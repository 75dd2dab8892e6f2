//! The headers that a program includes in quotes. They travel with it, so that every compiler
//! finds them, until the reduction has expanded or dropped them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use dissent_reducer::source::quoted_includes;

use crate::program::{Program, SourceFile};

#[derive(Clone, Default)]
pub struct Headers(BTreeMap<String, Header>);

#[derive(Clone)]
struct Header {
    bytes: Vec<u8>,
    /// The names under which its own headers would lie.
    includes: Vec<String>,
}

/// Where a compiler looks first for each header of this file: beside it.
fn included_by(name: &str, bytes: &[u8]) -> Vec<String> {
    let beside = |included: String| {
        let mut path = Path::new(name).parent()?.to_owned();
        for component in Path::new(&included).components() {
            match component {
                Component::Normal(part) => path.push(part),
                Component::CurDir => {}
                // A header above the program's folder has no place in a scratch folder.
                Component::ParentDir => path.pop().then_some(())?,
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        path.into_os_string().into_string().ok()
    };
    quoted_includes(bytes).into_iter().filter_map(beside).collect()
}

impl Headers {
    /// Looks in each of the folders in turn for what the program includes and does not hold.
    pub fn find(program: &Program, folders: &[PathBuf]) -> Self {
        Self::collect(program, |name| folders.iter().find_map(|folder| std::fs::read(folder.join(name)).ok()))
    }

    /// Parts a program into its sources and the headers that it brings along.
    pub fn split(program: &Program) -> (Program, Self) {
        let (headers, files): (Vec<_>, _) =
            program.files.iter().cloned().partition(|file| file.name.ends_with(".h"));
        let sources = Program { files, expected: program.expected.clone() };
        let read = |name: &str| headers.iter().find(|file| file.name == name).map(|file| file.bytes.clone());
        let headers = Self::collect(&sources, read);
        (sources, headers)
    }

    fn collect(program: &Program, read: impl Fn(&str) -> Option<Vec<u8>>) -> Self {
        let mut headers = BTreeMap::new();
        let mut waiting: Vec<String> =
            program.files.iter().flat_map(|file| included_by(&file.name, &file.bytes)).collect();
        while let Some(name) = waiting.pop() {
            let is_known = headers.contains_key(&name) || program.files.iter().any(|file| file.name == name);
            if !is_known && let Some(bytes) = read(&name) {
                let includes = included_by(&name, &bytes);
                waiting.extend(includes.iter().cloned());
                headers.insert(name, Header { bytes, includes });
            }
        }
        Self(headers)
    }

    pub fn text(&self, name: &str) -> Option<Vec<u8>> {
        self.0.get(name).map(|header| header.bytes.clone())
    }

    /// The program with those headers that it still includes.
    pub fn attach(&self, mut program: Program) -> Program {
        if self.0.is_empty() {
            return program;
        }
        let mut waiting: Vec<String> =
            program.files.iter().flat_map(|file| included_by(&file.name, &file.bytes)).collect();
        while let Some(name) = waiting.pop() {
            if let Some(header) =
                self.0.get(&name).filter(|_| program.files.iter().all(|file| file.name != name))
            {
                waiting.extend(header.includes.iter().cloned());
                program.files.push(SourceFile::new(name, &*header.bytes));
            }
        }
        program
    }
}

/// The folders that a command line names with `-I` or `-iquote`.
pub fn folders_in(command: &[String]) -> Vec<PathBuf> {
    let operand =
        |(at, word): (usize, &String)| match word.strip_prefix("-I").or(word.strip_prefix("-iquote"))? {
            "" => command.get(at + 1).map(PathBuf::from),
            joined => Some(joined.into()),
        };
    command.iter().enumerate().filter_map(operand).collect()
}
