//! What the user said about a toolchain, with every path made absolute.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dissent_generators::FeatureSet;

use crate::config::{Config, ToolchainEntry, Words};
use crate::text::nearest;

/// Programs that run the compiler that their first argument names.
const LAUNCHERS: [&str; 12] =
    ["ccache", "sccache", "distcc", "env", "nice", "sh", "bash", "python", "python3", "perl", "node", "wine"];
/// Flags whose operand is a path, joined to the flag or in the next word.
const PATH_FLAGS: [&str; 11] = [
    "-isystem",
    "-idirafter",
    "-iquote",
    "-include",
    "--sysroot=",
    "--sysroot",
    "-Wl,-T,",
    "-I",
    "-L",
    "-B",
    "-T",
];
const PLACEHOLDERS: [&str; 5] = ["{command}", "{level}", "{sources}", "{output}", "{link}"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    /// Without any `-O` flag, which counts as a level. The first word is an absolute path.
    pub command: Vec<String>,
    /// `None` leaves them to the probes.
    pub levels: Option<Vec<String>>,
    /// `None` tries every case at every level.
    pub levels_per_case: Option<usize>,
    pub env: Vec<(String, String)>,
    /// Starts a program, whose path replaces `{}` or else comes last.
    pub runner: Vec<String>,
    pub link: Vec<String>,
    /// Files that are copied beside every program and built with it.
    pub support: Vec<PathBuf>,
    pub freestanding: bool,
    pub kilobytes: Option<u16>,
    pub template: Option<Vec<String>>,
    pub object_template: Option<Vec<String>>,
    pub assembly_template: Option<Vec<String>>,
    pub optional_flags: Vec<String>,
    pub switches: Vec<String>,
    pub without: FeatureSet,
    pub family: Option<String>,
}

/// A program that is not where its command says.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Missing(pub String);

fn absolute(base: &Path, path: impl AsRef<Path>) -> Result<String> {
    let path = std::path::absolute(base.join(path))?;
    path.to_str().map(str::to_owned).with_context(|| format!("the path {} is not UTF-8", path.display()))
}

/// Children run in scratch folders, so each word that names a file under `base` gets its full path.
pub fn anchor(words: &[String], base: &Path) -> Result<Vec<String>> {
    let mut anchored: Vec<String> = Vec::new();
    for word in words {
        let word = word.replace("{dir}", &absolute(base, ".")?);
        let flag = PATH_FLAGS.iter().find(|flag| word.starts_with(**flag)).map(|flag| flag.len());
        let is_operand = anchored.last().is_some_and(|last| PATH_FLAGS.contains(&last.as_str()));
        let (prefix, path) = word.split_at(flag.or(word.find('=').map(|at| at + 1)).unwrap_or(0));
        let may_be_path =
            flag.is_some() || is_operand || path.contains(['/', '.']) && !prefix.starts_with("-D");
        if may_be_path && !path.is_empty() && Path::new(path).is_relative() && base.join(path).exists() {
            anchored.push(format!("{prefix}{}", absolute(base, path)?));
        } else {
            anchored.push(word);
        }
    }
    Ok(anchored)
}

/// The command with its program found, on `PATH` or from `base`, and its other words anchored.
pub fn locate(words: &[String], base: &Path, env: &[(String, String)]) -> Result<Vec<String>> {
    let (program, arguments) = words.split_first().context("a command is empty")?;
    let program = program.replace("{dir}", &absolute(base, ".")?);
    let own_path = env.iter().find(|(name, _)| name == "PATH").map(|(_, path)| path.into());
    let Ok(found) =
        which::which_in(&program, own_path.or_else(|| std::env::var_os("PATH")), absolute(base, ".")?)
    else {
        let reason = match (base.join(&program).is_file(), program.contains('/')) {
            (true, true) => "is not executable".to_owned(),
            (true, false) => format!("is not on PATH; for the file of that name, write ./{program}"),
            (false, true) => "does not exist".to_owned(),
            (false, false) => "is not on PATH".to_owned(),
        };
        bail!(Missing(format!("`{program}` {reason}")));
    };
    Ok([vec![absolute(Path::new(""), found)?], anchor(arguments, base)?].concat())
}

fn file_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// The name of the compiler itself, behind any launcher.
fn program_name(command: &[String]) -> &str {
    let is_compiler =
        |word: &&str| !LAUNCHERS.contains(word) && !word.starts_with('-') && !word.contains('=');
    let mut names = command.iter().map(|word| file_name(word));
    names.clone().find(is_compiler).or(names.next()).unwrap_or_default()
}

fn checked_template(template: Option<&Words>, base: &Path) -> Result<Option<Vec<String>>> {
    let Some(Words(words)) = template else { return Ok(None) };
    let words = anchor(words, base)?;
    for word in words.iter().filter(|word| word.starts_with('{') && word.ends_with('}')) {
        let valid = nearest(word, PLACEHOLDERS).unwrap_or_default();
        ensure!(word == valid, "a template has no placeholder `{word}`; the nearest is `{valid}`");
    }
    for needed in ["{sources}", "{output}"] {
        ensure!(words.iter().any(|word| word.contains(needed)), "a template must hold `{needed}`");
    }
    Ok(Some(words))
}

impl Spec {
    /// From the name of a toolchain in the file, `NAME=COMMAND` or `COMMAND`. The relative paths
    /// of a command start from `base`.
    pub fn parse(text: &str, base: &Path, config: &Config) -> Result<Self> {
        if let Some(entry) = config.toolchain.get(text) {
            let command = entry.command.clone().map_or_else(|| vec![text.to_owned()], |words| words.0);
            return Self::new(text, &command, config.folder(), entry, config.folder())
                .with_context(|| format!("toolchain `{text}` in {}", config.path.display()));
        }
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._+-".contains(c));
        let (name, line) = match text.split_once('=') {
            Some((name, line)) if is_name(name) => (Some(name), line),
            _ => (None, text),
        };
        // A path with spaces or quotes needs no second layer of quoting.
        let is_one_path = line.contains('/') && base.join(line).is_file();
        let command = if is_one_path {
            vec![line.to_owned()]
        } else {
            line.parse::<Words>().map_err(anyhow::Error::msg)?.0
        };
        let entry = name.and_then(|name| config.toolchain.get(name)).cloned().unwrap_or_default();
        Self::new(name.unwrap_or(program_name(&command)), &command, base, &entry, config.folder())
    }

    fn new(name: &str, command: &[String], base: &Path, entry: &ToolchainEntry, home: &Path) -> Result<Self> {
        let folder = absolute(home, ".")?;
        let env: Vec<_> =
            entry.env.iter().map(|(name, value)| (name.clone(), value.replace("{dir}", &folder))).collect();
        let mut command = locate(command, base, &env)?;
        let is_level = |at: usize| {
            let is_passed_on = command[at - 1].starts_with("-X") || command[at - 1] == "-mllvm";
            command[at].starts_with("-O") && !is_passed_on
        };
        let places: Vec<usize> = (1..command.len()).filter(|at| is_level(*at)).collect();
        let mut own_level: Vec<String> = places.into_iter().rev().map(|at| command.remove(at)).collect();
        own_level.reverse();
        ensure!(entry.levels.as_ref().is_none_or(|levels| !levels.is_empty()), "`levels` is empty");
        let support = entry.support.iter().map(|file| {
            fs::canonicalize(home.join(file))
                .with_context(|| format!("cannot find the support file {}", file.display()))
        });
        Ok(Self {
            name: name.to_owned(),
            command,
            levels: entry.levels.clone().or((!own_level.is_empty()).then(|| vec![own_level.join(" ")])),
            levels_per_case: entry.levels_per_case.map(usize::from),
            runner: if entry.runner.0.is_empty() { Vec::new() } else { locate(&entry.runner.0, home, &env)? },
            env,
            link: anchor(&entry.link.0, home)?,
            support: support.collect::<Result<_>>()?,
            freestanding: entry.freestanding,
            kilobytes: entry.kilobytes.map(u16::from),
            template: checked_template(entry.template.as_ref(), home)?,
            object_template: checked_template(entry.object_template.as_ref(), home)?,
            assembly_template: checked_template(entry.assembly_template.as_ref(), home)?,
            optional_flags: entry.optional_flags.clone(),
            switches: entry.switches.clone(),
            without: FeatureSet::of(&entry.without),
            family: entry.family.clone(),
        })
    }

    /// The words before the first flag: what `$CC` stands for.
    pub fn program(&self) -> &[String] {
        &self.command[..self.command.iter().take_while(|word| !word.starts_with('-')).count()]
    }

    pub fn program_name(&self) -> &str {
        program_name(&self.command)
    }

    /// The files whose content decides what the toolchain does, as far as its commands tell.
    pub fn files(&self) -> Vec<PathBuf> {
        let launched = self.program().iter().skip(1).filter_map(|word| which::which(word).ok());
        let words = self.command.iter().chain(&self.runner).chain(&self.link).map(PathBuf::from);
        let named = words.filter(|path| path.is_absolute() && path.is_file());
        named.chain(launched).chain(self.support.iter().cloned()).collect()
    }
}
