//! The files that a reduction reads, and those that hold its best program so far.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dissent_reducer::source::{LARGEST_PROGRAM, SourceError};

use crate::files::write_atomically;
use crate::program::{Program, SourceFile};

pub struct Input {
    /// The nearest folder that holds all the files, which are named relative to it.
    pub folder: PathBuf,
    pub program: Program,
}

impl Input {
    /// Takes files, or one folder.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        if let [folder] = paths
            && folder.is_dir()
        {
            let program = Program::read(folder)?;
            ensure!(!program.files.is_empty(), "{} holds no files", folder.display());
            return Ok(Self { folder: fs::canonicalize(folder)?, program });
        }
        let located =
            paths.iter().map(|path| locate(path).with_context(|| format!("cannot read {}", path.display())));
        let located: Vec<PathBuf> = located.collect::<Result<_>>()?;
        let holds_all = |folder: &&Path| located.iter().all(|path| path.starts_with(folder));
        let folder = located
            .first()
            .and_then(|first| first.ancestors().skip(1).find(holds_all))
            .context("no input")?;
        let mut program = Program::default();
        for path in &located {
            let name = path
                .strip_prefix(folder)?
                .to_str()
                .with_context(|| format!("the name {} is not UTF-8", path.display()))?;
            ensure!(program.files.iter().all(|file| file.name != name), "{name} is given twice");
            let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            program.files.push(SourceFile::new(name, bytes));
        }
        Ok(Self { folder: folder.to_owned(), program })
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.program.files.iter().map(|file| self.folder.join(&file.name)).collect()
    }
}

/// An absolute path that keeps the file's own name, even if that is a link.
fn locate(path: &Path) -> Result<PathBuf> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= LARGEST_PROGRAM as u64, SourceError::TooLarge);
    let absolute = std::path::absolute(path)?;
    let (folder, name) = absolute.parent().zip(absolute.file_name()).context("it has no name")?;
    Ok(fs::canonicalize(folder)?.join(name))
}

pub enum Destination {
    File(PathBuf),
    Folder(PathBuf),
}

impl Destination {
    /// One file goes to `NAME.reduced.EXT` and several to `reduced/`, unless `output` says.
    pub fn apart_from(input: &Input, output: Option<&Path>) -> Result<Self> {
        let is_folder = |path: &Path| path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let destination = match (&input.program.files[..], output) {
            ([_], Some(output)) if !is_folder(output) => Self::File(output.to_owned()),
            (_, Some(output)) => Self::Folder(output.to_owned()),
            ([only], None) => Self::File(match only.name.rsplit_once('.') {
                Some((stem, extension)) => format!("{stem}.reduced.{extension}").into(),
                None => format!("{}.reduced", only.name).into(),
            }),
            (_, None) => Self::Folder("reduced".into()),
        };
        let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
        let inputs: Vec<_> = input.paths().iter().filter_map(|path| identity(path)).collect();
        for path in input.program.files.iter().map(|file| destination.path_of(&file.name)) {
            ensure!(
                identity(&path).is_none_or(|file| !inputs.contains(&file)),
                "the result would overwrite the input {}; give another `-o`, or `--in-place`",
                path.display()
            );
            ensure!(
                fs::metadata(&path).map_or(true, |old| old.is_file()),
                "{} is not a regular file",
                path.display()
            );
        }
        Ok(destination)
    }

    /// Keeps each input as `NAME.orig`. An older backup that differs stays, and the new one is numbered.
    pub fn in_place(input: &Input) -> Result<Self> {
        for SourceFile { name, bytes } in &input.program.files {
            let numbered = (1..).map(|number| format!("{name}.orig.{number}"));
            let mut backups =
                std::iter::once(format!("{name}.orig")).chain(numbered).map(|name| input.folder.join(name));
            let backup = backups.find(|path| !path.exists() || fs::read(path).is_ok_and(|old| old == *bytes));
            write_atomically(&backup.context("no name is free for the backup")?, bytes)?;
        }
        Ok(match &input.paths()[..] {
            [only] => Self::File(only.clone()),
            _ => Self::Folder(input.folder.clone()),
        })
    }

    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Folder(path)) = self;
        path
    }

    fn path_of(&self, name: &str) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Folder(folder) => folder.join(name),
        }
    }

    /// Writes `program` over `previous`, and removes the files that it no longer has.
    pub fn save(&self, program: &Program, previous: &Program) -> Result<()> {
        for file in program.files.iter().filter(|file| !previous.files.contains(file)) {
            write_atomically(&self.path_of(&file.name), &file.bytes)?;
        }
        let kept: Vec<PathBuf> = program.files.iter().map(|file| self.path_of(&file.name)).collect();
        for path in
            previous.files.iter().map(|file| self.path_of(&file.name)).filter(|path| !kept.contains(path))
        {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}
