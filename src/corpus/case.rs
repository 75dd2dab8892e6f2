//! Finds the cases under a folder, and reads their files and directives.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::directives::{Consistency, Directives};
use super::language::{self, Language};
use crate::program::{Program, SourceFile};

pub const PROJECT_FILE: &str = "project.dissent";
const LARGEST: u64 = 64 << 20;
const FOR_PROJECTS: [&str; 4] = ["SOURCE", "BUILD", "TEST", "TIMEOUT"];
const NOT_FOR_PROJECTS: [&str; 7] =
    ["UNITS", "FOREIGN", "LINK", "CONSISTENT", "CHECK-ASM", "CHECK-ERROR", "CHECK-WARNING"];
const NOT_FOR_GO: [&str; 5] = ["FLAGS", "LINK", "FOREIGN", "CHECK-ASM", "CHECK-WARNING"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    File,
    Units,
    Project,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Its path from the root of the corpus.
    pub name: String,
    pub path: PathBuf,
    pub form: Form,
    pub language: &'static Language,
    /// `units` is filled in for a single file too.
    pub directives: Directives,
    /// No files for a project, which is copied as it is.
    pub program: Program,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Some compilers refuse the byte order mark that an editor may have added.
fn without_mark(mut file: SourceFile) -> SourceFile {
    if Language::of(&file.name).is_some() || file.name.ends_with(".h") || file.name == PROJECT_FILE {
        let mark = "\u{feff}".as_bytes();
        file.bytes.drain(..if file.bytes.starts_with(mark) { mark.len() } else { 0 });
    }
    file
}

fn read_file(path: &Path) -> Result<SourceFile> {
    let read = || -> Result<_> {
        ensure!(fs::metadata(path)?.len() <= LARGEST, "it is larger than {} MB", LARGEST >> 20);
        let bytes = fs::read(path)?;
        let is_utf16 = bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]);
        ensure!(!is_utf16 || Language::of(&file_name(path)).is_none(), "it is UTF-16; save it as UTF-8");
        Ok(without_mark(SourceFile::new(file_name(path), bytes)))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// A source file as a case of its own, or as part of its folder's.
struct Candidate {
    path: PathBuf,
    file: SourceFile,
    language: &'static Language,
    directives: Directives,
}

impl Candidate {
    fn read(path: &Path, language: &'static Language) -> Result<Self> {
        let (file, mut directives) = (read_file(path)?, Directives::default());
        directives.read(&path.to_string_lossy(), &file.text(), language.comment)?;
        Ok(Self { path: path.to_owned(), file, language, directives })
    }

    /// `neighbours` are the other files of the folder: headers and data go along where they are named.
    fn into_case(mut self, name: String, neighbours: &[PathBuf]) -> Result<Case> {
        self.directives.units = vec![self.file.name.clone()];
        let (mut files, mut left, mut at) = (vec![self.file], neighbours.iter().collect::<Vec<_>>(), 0);
        while at < files.len() {
            let text = files[at].text().into_owned();
            for path in left.extract_if(.., |path| text.contains(&file_name(path))) {
                files.push(read_file(path)?);
            }
            at += 1;
        }
        let (program, form) = (Program { files, expected: None }, Form::File);
        Case { name, path: self.path, form, language: self.language, directives: self.directives, program }
            .checked()
    }
}

impl Case {
    /// Every case in a folder, in order of name; or the one that a path names.
    pub fn discover(root: &Path) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        if root.is_file() {
            let language = Language::of(&file_name(root));
            let language = language.with_context(|| format!("{} is in no known language", root.display()))?;
            let candidate = Candidate::read(root, language)?;
            let folder = std::path::absolute(root)?.parent().map(Path::to_owned).unwrap_or_default();
            ensure!(
                candidate.directives.units.is_empty(),
                "this is a unit of a case; name {}",
                folder.display()
            );
            let mut neighbours = entries(&folder)?;
            neighbours.retain(|path| path.is_file() && Language::of(&file_name(path)).is_none());
            return Ok(vec![candidate.into_case(file_name(root), &neighbours)?]);
        }
        let mut pending = vec![(root.to_owned(), String::new())];
        while let Some((folder, prefix)) = pending.pop() {
            let (folders, files): (Vec<_>, Vec<_>) =
                entries(&folder)?.into_iter().partition(|path| path.is_dir());
            let own_name = || match prefix.strip_suffix('/') {
                Some(name) => Ok(name.to_owned()),
                None => fs::canonicalize(&folder).map(|path| file_name(&path)),
            };
            if folder.join(PROJECT_FILE).exists() {
                cases.push(Self::project(own_name()?, folder)?);
                continue;
            }
            let (mut candidates, mut neighbours) = (Vec::new(), Vec::new());
            for path in files {
                match Language::of(&file_name(&path)) {
                    Some(language) => candidates.push(Candidate::read(&path, language)?),
                    None => neighbours.push(path),
                }
            }
            if let Some(lead) = candidates.iter().find(|candidate| !candidate.directives.units.is_empty()) {
                cases.push(Self::units(own_name()?, folder, lead, &candidates)?);
                continue;
            }
            for candidate in candidates {
                let name = format!("{prefix}{}", candidate.file.name);
                cases.push(candidate.into_case(name, &neighbours)?);
            }
            // A link to a folder could lead in a circle.
            for inner in folders.into_iter().filter(|inner| !inner.is_symlink()) {
                let prefix = format!("{prefix}{}/", file_name(&inner));
                pending.push((inner, prefix));
            }
        }
        cases.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(cases)
    }

    fn project(name: String, path: PathBuf) -> Result<Self> {
        let (file, mut directives) = (path.join(PROJECT_FILE), Directives::default());
        directives.read(&file.to_string_lossy(), &read_file(&file)?.text(), "#")?;
        Self {
            name,
            path,
            form: Form::Project,
            language: &language::C,
            directives,
            program: Program::default(),
        }
        .checked()
    }

    /// The directives of the file that names the units come first, then those of the others.
    fn units(name: String, path: PathBuf, lead: &Candidate, all: &[Candidate]) -> Result<Self> {
        let mut directives = lead.directives.clone();
        for other in all.iter().filter(|other| other.path != lead.path) {
            let is_unit = lead.directives.units.contains(&other.file.name) || *lead.language == language::GO;
            let is_included = || all.iter().any(|it| it.file.text().contains(&other.file.name));
            ensure!(
                is_unit || is_included(),
                "{} is not among the UNITS of its folder",
                other.path.display()
            );
            ensure!(
                other.directives.units.is_empty(),
                "{}: UNITS is given in two files",
                other.path.display()
            );
            directives.read(&other.path.to_string_lossy(), &other.file.text(), other.language.comment)?;
        }
        let mut program = Program::read(&path)?;
        program.files = program.files.into_iter().map(without_mark).collect();
        let in_file =
            program.expected.take().map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        directives.exact_output = directives.exact_output.or(in_file);
        Self { name, path, form: Form::Units, language: lead.language, directives, program }.checked()
    }

    /// Refuses directives that would be passed over in silence.
    fn checked(self) -> Result<Self> {
        let (directives, place) = (&self.directives, self.path.display());
        let (misplaced, why): (&[&str], _) = match self.form {
            Form::Project => (&NOT_FOR_PROJECTS, "a project"),
            _ => (&FOR_PROJECTS, "anything but a project"),
        };
        let for_go = NOT_FOR_GO.iter().filter(|_| *self.language == language::GO).map(|name| (name, "Go"));
        for (name, why) in misplaced.iter().map(|name| (name, why)).chain(for_go) {
            ensure!(!directives.has(name), "{place}: {name} does not apply to {why}");
        }
        ensure!(
            *self.language != language::GO || !directives.consistency.contains(&Consistency::Assembly),
            "{place}: `CONSISTENT: assembly` does not apply to Go"
        );
        ensure!(
            self.form != Form::Project || directives.has("BUILD") && directives.has("TEST"),
            "{place}: a project needs BUILD and TEST"
        );
        ensure!(
            directives.errors.is_empty() || directives.stops_at_objects(),
            "{place}: what is refused cannot be run"
        );
        for unit in &directives.units {
            ensure!(
                self.program.files.iter().any(|file| file.name == *unit),
                "{place}: there is no unit {unit}"
            );
        }
        for unit in &directives.foreign {
            ensure!(
                self.form == Form::Units && directives.units.contains(unit),
                "{place}: FOREIGN {unit} is not among the UNITS"
            );
        }
        Ok(self)
    }
}

/// What a folder holds, less what is hidden, and less `Inputs`, which is lit's name for support files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> =
        listed.with_context(|| format!("cannot read the corpus at {}", folder.display()))?;
    paths.retain(|path: &PathBuf| !file_name(path).starts_with('.') && !path.ends_with("Inputs"));
    paths.sort();
    Ok(paths)
}
