//! A program as files, wherever it came from.

use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use dissent_generators::{Language, Source};
use regex::bytes::Regex;

const EXPECTED: &str = "expected.txt";

/// The name is relative and may hold `/`. The bytes need not be UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// Takes out what editors add and young compilers trip over: a BOM, CRLF, and no last newline.
    fn normalise(&mut self) {
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let lines = bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|byte| *byte == b'\n');
        self.bytes = lines
            .flat_map(|line| [line.strip_suffix(b"\r").unwrap_or(line), b"\n"])
            .flatten()
            .copied()
            .collect();
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub files: Vec<SourceFile>,
    /// What a correct build prints, where that is known.
    pub expected: Option<String>,
}

impl Program {
    pub fn new(sources: Vec<Source>, expected: Option<String>) -> Self {
        let files = sources.into_iter().map(|source| SourceFile::new(source.name, source.text)).collect();
        Self { files, expected }
    }

    /// The program as if an editor had added nothing to its text files.
    pub fn normalised(mut self) -> Self {
        let is_text = |file: &&mut SourceFile| !file.name.ends_with(".o") && !file.name.ends_with(".a");
        self.files.iter_mut().filter(is_text).for_each(SourceFile::normalise);
        self.expected = self.expected.map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        self
    }

    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.bytes.len()).sum()
    }

    pub fn language(&self) -> Language {
        if self.files.iter().any(|file| file.name.ends_with(".go")) { Language::Go } else { Language::C }
    }

    /// Whether this is a caller and a checker, which two compilers can share between them.
    pub fn is_pair(&self) -> bool {
        ["caller.c", "checker.c"].iter().all(|name| self.files.iter().any(|file| file.name == *name))
    }

    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for file in &self.files {
            hasher.update(&file.bytes).update(&[0]);
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    /// Takes in the headers that the sources include in quotes, as far as these folders hold them.
    /// With `-I`, a folder's other files could shadow a compiler's own headers.
    pub fn add_headers(&mut self, folders: &[PathBuf]) -> Result<()> {
        static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?-u)#[ \t]*include[ \t]*"([^"\n]+)""#).expect("the pattern is valid")
        });
        let mut at = 0;
        while let Some(file) = self.files.get(at) {
            let beside = file.name.rfind('/').map_or("", |slash| &file.name[..=slash]).to_owned();
            let names: Vec<String> = INCLUDE
                .captures_iter(&file.bytes)
                .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
                .collect();
            for name in names.iter().flat_map(|name| [format!("{beside}{name}"), name.clone()]) {
                let stays_inside = Path::new(&name)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
                let found = folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file());
                if let Some(path) = found.filter(|_| {
                    stays_inside && self.files.iter().all(|file| Path::new(&file.name) != Path::new(&name))
                }) {
                    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                    self.files.push(SourceFile { name, bytes });
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// Every file under the folder, in order of name; `expected.txt` is the expected output.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut program = Self::default();
        let mut pending = vec![String::new()];
        while let Some(prefix) = pending.pop() {
            let here = folder.join(&prefix);
            for entry in fs::read_dir(&here).with_context(|| format!("cannot read {}", here.display()))? {
                let entry = entry?;
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                let kind = entry.file_type()?;
                if kind.is_dir() {
                    pending.push(name + "/");
                } else if kind.is_file() {
                    let bytes = fs::read(entry.path()).with_context(|| format!("cannot read {name}"))?;
                    if name == EXPECTED {
                        program.expected = Some(String::from_utf8_lossy(&bytes).into_owned());
                    } else {
                        program.files.push(SourceFile { name, bytes });
                    }
                }
            }
        }
        program.files.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(program)
    }

    /// Writes the sources alone, into a folder that exists.
    pub fn write_sources(&self, folder: &Path) -> Result<()> {
        for file in &self.files {
            let path = folder.join(&file.name);
            let write = || {
                if let Some((parent, _)) = file.name.rsplit_once('/') {
                    fs::create_dir_all(folder.join(parent))?;
                }
                fs::write(&path, &file.bytes)
            };
            write().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    /// Creates the folder, and writes the sources and `expected.txt`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        self.write_sources(folder)?;
        let expected = self.expected.as_ref().map_or(Ok(()), |text| fs::write(folder.join(EXPECTED), text));
        expected.with_context(|| format!("cannot write {EXPECTED} in {}", folder.display()))
    }
}
