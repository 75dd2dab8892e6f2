//! `dissent.toml`: reading it, and adding to its list of ignored findings.

use std::collections::BTreeMap;
use std::fs;
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use dissent_generators::{Feature, Standard};
use regex::Regex;
use serde::Deserialize;

use crate::files::write_atomically;
use crate::finding::Finding;
use crate::text::nearest;

const DEFAULT_PATH: &str = "dissent.toml";
const LARGEST: usize = 4 << 20;

/// A number above zero, with or without a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive(f64);

impl Positive {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    pub fn minutes(self) -> Duration {
        self.seconds() * 60
    }
}

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number > 0.0 && number <= 1e7)
            .then_some(Self(number))
            .ok_or("it must be above 0, and at most 10000000")
    }
}

impl FromStr for Positive {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<f64>().map_err(|_| "it must be a number, such as 5 or 0.5")?.try_into()
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);

impl TryFrom<f64> for Share {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&number).then_some(Self(number)).ok_or("it must be a number from 0 to 1")
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    #[value(alias = "c90")]
    C89,
    C99,
    #[value(alias = "c17")]
    C11,
    C23,
    Gnu,
}

impl From<Dialect> for Standard {
    fn from(dialect: Dialect) -> Self {
        match dialect {
            Dialect::C89 => Self::C89,
            Dialect::C99 => Self::C99,
            Dialect::C11 => Self::C11,
            Dialect::C23 => Self::C23,
            Dialect::Gnu => Self::Gnu,
        }
    }
}

/// Which findings make the exit status 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    /// One that the store did not hold, or held as fixed
    New,
    /// Any open one
    #[default]
    Open,
    Never,
}

/// The `[limits]` table, and the flags of the same names.
#[derive(clap::Args, Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "Limits")]
pub struct LimitSettings {
    /// Time for one command of a build [default: 15]
    #[arg(long, env = "DISSENT_COMPILE_TIMEOUT", value_name = "SECONDS")]
    pub compile_timeout: Option<Positive>,
    /// Time for one run of a program [default: 3]
    #[arg(long, env = "DISSENT_RUN_TIMEOUT", value_name = "SECONDS")]
    pub run_timeout: Option<Positive>,
    /// Memory of one process [default: 4096]
    #[arg(long, env = "DISSENT_MEMORY_LIMIT", value_name = "MEGABYTES")]
    pub memory_limit: Option<NonZeroU32>,
    /// Size of a file that a child writes [default: 256]
    #[arg(long, env = "DISSENT_FILE_LIMIT", value_name = "MEGABYTES")]
    pub file_limit: Option<NonZeroU32>,
    /// Output of a child on each stream [default: 16]
    #[arg(long, env = "DISSENT_OUTPUT_LIMIT", value_name = "MEGABYTES")]
    pub output_limit: Option<NonZeroU32>,
}

/// A command line: one string that is split as a shell would, or a list of words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Words(pub Vec<String>);

impl TryFrom<toml::Value> for Words {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(line) => line.parse(),
            list => list.try_into().map(Self).map_err(|_| "expected a string or a list of strings".into()),
        }
    }
}

impl FromStr for Words {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        shlex::split(line).map(Self).ok_or_else(|| format!("`{line}` has a quote that is not closed"))
    }
}

/// A `[toolchain.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ToolchainEntry {
    /// Another table, which gives the keys that this one leaves out.
    pub like: Option<String>,
    /// The table's name, if left out.
    pub command: Option<Words>,
    pub levels: Option<Vec<String>>,
    pub levels_per_case: Option<NonZeroUsize>,
    pub env: BTreeMap<String, String>,
    pub runner: Words,
    pub link: Words,
    pub support: Vec<PathBuf>,
    pub freestanding: bool,
    pub kilobytes: Option<NonZeroU16>,
    pub template: Option<Words>,
    pub object_template: Option<Words>,
    pub assembly_template: Option<Words>,
    pub optional_flags: Vec<String>,
    pub switches: Vec<String>,
    pub without: Vec<Feature>,
    pub family: Option<String>,
}

/// A `[generator.NAME]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct GeneratorEntry {
    pub command: Words,
    /// Folders whose headers are copied beside the sources that include them.
    #[serde(default)]
    pub include: Vec<PathBuf>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[serde(skip)]
    pub path: PathBuf,
    pub findings: Option<PathBuf>,
    pub subjects: Vec<String>,
    pub references: Option<Vec<String>>,
    pub generators: Vec<String>,
    pub minutes: Option<Positive>,
    pub jobs: Option<NonZeroUsize>,
    pub std: Option<Dialect>,
    pub focus: Vec<Feature>,
    pub without: Vec<Feature>,
    pub audit: Option<Share>,
    pub fail_on: Option<FailOn>,
    pub limits: LimitSettings,
    #[serde(alias = "toolchains")]
    pub toolchain: BTreeMap<String, ToolchainEntry>,
    pub generator: BTreeMap<String, GeneratorEntry>,
    /// Signatures that are silenced for good, each with the reason.
    pub ignore: BTreeMap<String, String>,
}

/// The file's text. Bytes that are not UTF-8 are read as Latin-1, and UTF-16 is told by its BOM.
fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() <= LARGEST, "{} is larger than {LARGEST} bytes", path.display());
    let utf16 = |units: &[u8], read: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(read).collect::<Vec<_>>())
    };
    Ok(match bytes.as_slice() {
        [0xff, 0xfe, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => utf16(units, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => (rest.utf8_chunks())
            .flat_map(|chunk| {
                chunk.valid().chars().chain(chunk.invalid().iter().map(|byte| char::from(*byte)))
            })
            .collect(),
    })
}

/// One line with the place of the mistake and, for an unknown name, the nearest valid one.
fn explain(error: &toml::de::Error, text: &str, path: &Path) -> anyhow::Error {
    let line =
        text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count()
            + 1;
    let mut message = error.message().to_owned();
    if message.starts_with("unknown ")
        && let Ok(quoted) = Regex::new("`([^`]*)`")
    {
        let mut names = quoted.captures_iter(error.message()).map(|found| found.extract::<1>().1[0]);
        if let Some(name) = names.next()
            && let Some(valid) = nearest(name, names)
        {
            let kind = if message.starts_with("unknown field") { "key" } else { "choice" };
            message = format!("there is no {kind} `{name}`; the nearest is `{valid}`");
        }
    }
    anyhow!("{}, line {line}: {message}", path.display())
}

impl Config {
    /// Reads the named file, or else `./dissent.toml` if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(DEFAULT_PATH));
        let text = if named.is_some() || path.exists() { read_text(path)? } else { String::new() };
        let config = toml::from_str(&text).map_err(|error| explain(&error, &text, path))?;
        let mut config = Self { path: path.to_owned(), ..config };
        config.inherit(&text).with_context(|| path.display().to_string())?;
        Ok(config)
    }

    /// Fills in the toolchains that are `like` another.
    fn inherit(&mut self, text: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Written {
            #[serde(default, alias = "toolchains")]
            toolchain: BTreeMap<String, toml::Table>,
        }
        let Written { toolchain: tables } = toml::from_str(text)?;
        for (name, entry) in &mut self.toolchain {
            let Some(like) = &entry.like else { continue };
            let mut table = tables.get(like).cloned().with_context(|| {
                let valid = nearest(like, tables.keys().map(String::as_str)).unwrap_or_default();
                format!("`{name}` is like `{like}`, which is no toolchain; the nearest is `{valid}`")
            })?;
            ensure!(!table.contains_key("like"), "`{name}` is like `{like}`, which is itself like another");
            table.entry("command").or_insert_with(|| like.clone().into());
            table.extend(tables[name].clone());
            *entry = table.try_into()?;
        }
        Ok(())
    }

    /// What relative paths in the file start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Why the finding is ignored, if it is.
    pub fn ignores(&self, finding: &Finding) -> Option<&str> {
        finding.signatures().find_map(|signature| self.ignore.get(signature)).map(String::as_str)
    }

    /// Adds a signature to the file's `[ignore]` table, and leaves its comments and layout.
    pub fn add_ignored(&self, signature: &str, why: &str) -> Result<()> {
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let text = if path.exists() { read_text(&path)? } else { String::new() };
        let mut document: toml_edit::DocumentMut = text.parse()?;
        document.entry("ignore").or_insert_with(toml_edit::table)[signature] = toml_edit::value(why);
        let mut edited = document.to_string();
        if text.contains("\r\n") {
            edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        write_atomically(&path, edited.as_bytes())
    }
}
