//! The packages of a Go program, and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::program::{Program, SourceFile};

/// A line that is an import, alone or in a group. A stray match costs only a look-up.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m-u)^\s*(?:import\s*)?(?:[\w.]+\s+)?"(\w[\w./-]*)"\s*(?://.*)?$"#)
        .expect("a valid pattern")
});

pub struct Module<'a> {
    /// From `go.mod`, which a program of one package may lack.
    pub name: Option<String>,
    /// The files in each folder; `main` is in the folder with no name.
    packages: BTreeMap<&'a str, Vec<&'a SourceFile>>,
}

impl<'a> Module<'a> {
    pub fn of(program: &'a Program) -> Self {
        let name = program.files.iter().find(|file| file.name == "go.mod").and_then(|file| {
            let text = file.text();
            let mut words = text.split_whitespace().skip_while(|word| !word.ends_with("module"));
            words.nth(1).map(|name| name.trim_matches('"').to_owned())
        });
        let mut packages = BTreeMap::<_, Vec<_>>::new();
        for file in program.files.iter().filter(|file| file.name.ends_with(".go")) {
            packages
                .entry(file.name.rsplit_once('/').map_or("", |(folder, _)| folder))
                .or_default()
                .push(file);
        }
        Self { name, packages }
    }

    /// Each starts with `./`, so that no name reads as a flag.
    pub fn files_of(&self, package: &str) -> Vec<String> {
        self.packages.get(package).into_iter().flatten().map(|file| format!("./{}", file.name)).collect()
    }

    pub fn import_path(&self, package: &str) -> String {
        self.name.as_ref().map_or(package.to_owned(), |name| format!("{name}/{package}"))
    }

    fn imports_of(&self, package: &str) -> BTreeSet<String> {
        let files = self.packages.get(package).into_iter().flatten();
        let imports = files.flat_map(|file| IMPORT.captures_iter(&file.bytes));
        imports.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect()
    }

    /// The imports that are not the program's own packages.
    pub fn library_imports(&self) -> BTreeSet<String> {
        let mut imports: BTreeSet<_> =
            self.packages.keys().flat_map(|package| self.imports_of(package)).collect();
        for package in self.packages.keys() {
            imports.remove(&self.import_path(package));
        }
        imports
    }

    /// The packages other than `main`, each after those that it imports. The compiler reports a cycle.
    pub fn libraries_in_order(&self) -> Vec<&'a str> {
        let libraries = self.packages.keys().filter(|package| !package.is_empty());
        let mut waiting: Vec<_> = libraries.map(|package| (*package, self.imports_of(package))).collect();
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |(_, imports): &(_, BTreeSet<String>)| {
                waiting.iter().all(|(other, _)| !imports.contains(&self.import_path(other)))
            };
            let next = waiting.iter().position(is_ready).unwrap_or(0);
            ordered.push(waiting.remove(next).0);
        }
        ordered
    }
}
