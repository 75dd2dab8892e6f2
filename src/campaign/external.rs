//! Other people's generators: Csmith, and the commands that `dissent.toml` names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dissent_generators::Target;

use crate::config::Config;
use crate::finding::Origin;
use crate::judge::is_compiled;
use crate::process::{Command, Folder, Limits};
use crate::program::{Program, SourceFile};
use crate::text::{clipped, shell_line};
use crate::toolchain::spec::{Missing, locate};
use crate::triage::{Kind, Specimen};

pub const CSMITH: &str = "csmith";
/// Bounds that keep every feature and give programs of about 650 lines.
const CSMITH_COMMAND: &str = "csmith --seed {seed} --max-funcs 6 --max-block-size 4 --max-block-depth 3 \
    --max-expr-complexity 6 --max-array-dim 2 --max-array-len-per-dim 6 --max-struct-fields 6 \
    --max-union-fields 4 --concise -o case.c";

#[derive(Debug)]
pub struct External {
    pub name: String,
    pub version: String,
    command: Vec<String>,
    include: Vec<PathBuf>,
}

/// The folder beside the program that holds `csmith.h`: one of its own, or the system's.
pub fn csmith_headers(program: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(program).ok()?;
    let home = std::env::var_os("CSMITH_HOME").map(PathBuf::from);
    let prefixes = home
        .into_iter()
        .chain([&real, program].into_iter().filter_map(|path| Some(path.parent()?.parent()?.to_owned())));
    let mut folders = prefixes.chain(["/usr".into(), "/usr/local".into()]).flat_map(|prefix| {
        let entries = fs::read_dir(prefix.join("include")).into_iter().flatten().flatten();
        let own = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(CSMITH));
        own.map(|entry| entry.path())
            .chain([prefix.join("include"), prefix.join("runtime")])
            .collect::<Vec<_>>()
    });
    folders.find(|folder| folder.join("csmith.h").is_file())
}

impl External {
    /// `None` if there is no generator of this name. A program that is not installed is [`Missing`].
    pub fn named(name: &str, config: &Config) -> Result<Option<Self>> {
        let entry = config.generator.get(name);
        let mut include: Vec<PathBuf> = entry
            .iter()
            .flat_map(|entry| &entry.include)
            .map(|folder| config.folder().join(folder))
            .collect();
        let command = match entry {
            Some(entry) => locate(&entry.command.0, config.folder(), &[])
                .with_context(|| format!("the generator `{name}`"))?,
            None if name == CSMITH => {
                let words: Vec<String> = CSMITH_COMMAND.split_whitespace().map(str::to_owned).collect();
                let program = locate(&words[..1], Path::new(""), &[])
                    .context("install the packages csmith and libcsmith-dev")?;
                [&program, &words[1..]].concat()
            }
            None => return Ok(None),
        };
        ensure!(
            command.iter().any(|word| word.contains("{seed}")),
            "the command of the generator `{name}` must hold `{{seed}}`"
        );
        if name == CSMITH && include.is_empty() {
            let missing = || {
                Missing(
                    "csmith.h is not installed; install the package libcsmith-dev or csmith-devel".to_owned(),
                )
            };
            include.push(csmith_headers(Path::new(&command[0])).ok_or_else(missing)?);
        }
        let folder = Folder::new()?;
        let limits = Limits { time: std::time::Duration::from_secs(2), ..Limits::default() };
        let answer = Command::new([command[0].as_str(), "--version"], &folder).limits(limits).run()?;
        let first_line =
            answer.stdout_text().lines().next().filter(|_| answer.succeeded()).map(|line| clipped(line, 100));
        Ok(Some(Self { name: name.to_owned(), version: first_line.unwrap_or_default(), command, include }))
    }

    /// The sources that the command writes into its folder, or else prints, with their headers.
    pub fn generate(&self, seed: u64, target: Option<Target>) -> Result<Specimen> {
        let folder = Folder::new()?;
        if let Some(target) = target.filter(|_| self.name == CSMITH) {
            let sizes =
                format!("integer size = {}\npointer size = {}\n", target.int_size, target.pointer_size);
            fs::write(folder.join("platform.info"), sizes).context("cannot write a scratch file")?;
        }
        let argv: Vec<String> =
            self.command.iter().map(|word| word.replace("{seed}", &seed.to_string())).collect();
        let output = Command::new(&argv, &folder).run()?;
        if !output.succeeded() {
            bail!(Failed(format!(
                "`{}` ended with {}: {}",
                shell_line(&argv),
                output.ending,
                clipped(&output.text(), 500)
            )));
        }
        let mut program = Program::read(&folder)?;
        program
            .files
            .retain(|file| is_compiled(&file.name) || file.name.ends_with(".h") || file.name == "go.mod");
        if program.files.is_empty() {
            ensure!(!output.stdout.is_empty(), Failed(format!("`{}` wrote no source", shell_line(&argv))));
            program.files.push(SourceFile::new("case.c", output.stdout));
        }
        program.add_headers(&self.include)?;
        let case = Some(format!("{}.{seed}", self.name));
        let origin = Origin {
            generator: self.name.clone(),
            generator_version: self.version.clone(),
            seed: Some(seed),
            case,
        };
        Ok(Specimen { program, origin, kind: Kind::Foreign })
    }
}

/// A generator gave nothing for one seed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failed(String);
