//! Compilers: finding them, learning what they accept, and the commands that build a program.

pub mod cache;
pub mod discover;
pub mod go;
mod pairing;
mod probe;
pub mod spec;

use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use dissent_generators::{Language, Target};
use serde::{Deserialize, Serialize};

use crate::config::{LimitSettings, Positive};
use crate::judge::Pace;
use crate::process::{Command, Ending, Folder, Limits, MEGABYTE, Output};
use crate::text::{as_operand, shell_line};
use go::GoToolchain;
pub use pairing::Pairing;
pub use probe::Support;
pub use spec::Spec;

/// One command of a build. It runs in the folder that holds the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub argv: Vec<String>,
    /// Added to the clean environment of every child: `PATH`, `HOME`, `TMPDIR` and the locale.
    pub env: Vec<(String, String)>,
}

impl Step {
    pub fn command(&self, folder: &Path) -> Command {
        Command::new(&self.argv, folder).envs(&self.env)
    }

    /// The step as a line for a shell.
    pub fn line(&self) -> String {
        let settings = self.env.iter().map(|(name, value)| format!("{name}={} ", shell_line(&[value])));
        settings.collect::<String>() + &shell_line(&self.argv)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Product {
    #[default]
    Executable,
    Object,
    Assembly,
}

/// What to ask of a compiler that takes files and flags. Paths start from the build's folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build<'a> {
    pub level: &'a str,
    pub flags: &'a [String],
    /// Sources and objects.
    pub inputs: &'a [String],
    /// Flags that follow the inputs of a link.
    pub libraries: &'a [String],
    pub output: &'a str,
    pub product: Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolLimits {
    pub compile: Limits,
    pub run: Limits,
}

impl ToolLimits {
    /// What `first` leaves open comes from `second`, and then from the defaults.
    pub fn new(first: LimitSettings, second: LimitSettings) -> Self {
        let usual = Limits::default();
        let bytes = |megabytes| u64::from(u32::from(megabytes)) * MEGABYTE;
        let limits = |time: Option<Positive>, seconds| Limits {
            time: time.map_or(Duration::from_secs(seconds), |time| time.seconds()),
            cpu: None,
            memory: first.memory_limit.or(second.memory_limit).map(bytes).or(usual.memory),
            file_size: first.file_limit.or(second.file_limit).map_or(usual.file_size, bytes),
            output: first.output_limit.or(second.output_limit).map_or(usual.output, bytes),
        };
        Self {
            compile: limits(first.compile_timeout.or(second.compile_timeout), 15),
            run: limits(first.run_timeout.or(second.run_timeout), 3),
        }
    }
}

/// What the first probes learn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traits {
    /// Whether it takes `-w`.
    pub can_be_quiet: bool,
    pub takes_o0: bool,
    /// Those of the usual libraries that it can link.
    pub libraries: Vec<String>,
    /// Whether it, or its programs, reserve more memory than any limit allows, as sanitizers do.
    pub reserves_memory: bool,
    /// Whether its builds end with objects, which only `--compile-only` allows.
    pub lacks_a_linker: bool,
    /// `None` for Go, and where the programs cannot be run or the model does not fit.
    pub target: Option<Target>,
}

#[derive(Debug)]
pub struct Toolchain {
    pub spec: Spec,
    pub version: String,
    /// A compiler cannot vouch for another of its family.
    pub family: String,
    pub go: Option<GoToolchain>,
    pub limits: ToolLimits,
    /// Never empty. The plainest comes first; an empty level is no flag.
    pub levels: Vec<String>,
    pub traits: Traits,
    /// Whether its programs are only built.
    pub compile_only: bool,
    pub pace: Pace,
    digest: String,
    stamp: Vec<Option<(u64, SystemTime)>>,
    support: OnceLock<Support>,
}

/// The text that the compiler gives when asked for its version, from the line with the number.
fn version_text(spec: &Spec) -> Result<String> {
    let folder = Folder::new()?;
    for flag in ["--version", "-v", "-V"] {
        let command = Command::new(spec.command.iter().map(String::as_str).chain([flag]), &folder);
        let limits =
            Limits { time: Duration::from_secs(3), output: MEGABYTE, memory: None, ..Limits::default() };
        let output = command.envs(&spec.env).limits(limits).run()?;
        let text = output.stdout_text().into_owned() + &String::from_utf8_lossy(&output.stderr);
        let lines: Vec<&str> = text.lines().map(str::trim).take(8).collect();
        let has_number = |line: &&str| {
            line.as_bytes()
                .windows(3)
                .any(|at| at[1] == b'.' && at[0].is_ascii_digit() && at[2].is_ascii_digit())
        };
        match (output.ending, lines.iter().position(has_number)) {
            (Ending::Exited(0), Some(at)) => return Ok(lines[at..].join("\n")),
            (Ending::Exited(_), _) => {}
            _ => break,
        }
    }
    Ok(String::new())
}

impl Toolchain {
    /// Asks only for the version, so it serves a compiler of any language. For C and Go, go on
    /// with [`Toolchain::probed`].
    pub fn open(spec: Spec, limits: ToolLimits) -> Result<Self> {
        let stamp = cache::stamp(&spec);
        let own_cache =
            cache::folder().join("go").join(&blake3::hash(spec.command[0].as_bytes()).to_hex()[..16]);
        let go = GoToolchain::detect(&spec.command, &spec.env, &own_cache)?;
        let text = go.as_ref().map_or_else(|| version_text(&spec), |go| Ok(go.version()))?;
        let digest = cache::digest(&spec, &text)?;
        let family = match &go {
            Some(go) => go.family(),
            None if text.contains("clang version") => "clang",
            None if text.contains("Free Software Foundation") => "gcc",
            None => spec.program_name(),
        };
        let first_line = text.lines().next().map(|line| line.chars().take(120).collect());
        Ok(Self {
            version: first_line.unwrap_or_else(|| format!("build {}", &digest[..8])),
            family: spec.family.clone().unwrap_or_else(|| family.to_owned()),
            levels: spec
                .levels
                .clone()
                .or(go.as_ref().map(GoToolchain::levels))
                .unwrap_or_else(|| vec![String::new()]),
            traits: Traits::default(),
            compile_only: false,
            pace: Pace::default(),
            support: OnceLock::new(),
            go,
            limits,
            digest,
            stamp,
            spec,
        })
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn language(&self) -> Language {
        if self.go.is_some() { Language::Go } else { Language::C }
    }

    /// Whether it takes gcc's warning, sanitizer and level flags.
    pub fn is_gcc_or_clang(&self) -> bool {
        matches!(self.family.as_str(), "gcc" | "clang") && self.spec.template.is_none()
    }

    /// The same files with the same settings, under whatever name.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.digest == other.digest
    }

    /// The level without optimization, even if it is not among those to be tried.
    pub fn plainest_level(&self) -> &str {
        let is_listed = self.levels[0].is_empty() || !self.traits.takes_o0;
        if is_listed { &self.levels[0] } else { "-O0" }
    }

    pub fn target_text(&self) -> String {
        self.traits.target.map(|target| target.to_string()).unwrap_or_default()
    }

    /// Fails if the compiler was replaced, after which its failures cannot be told from a half-written file's.
    pub fn ensure_unchanged(&self) -> Result<()> {
        ensure!(self.stamp == cache::stamp(&self.spec), self.changed());
        Ok(())
    }

    pub fn changed(&self) -> String {
        format!("`{}` changed on disk during the run; run again to test the new build", self.name())
    }

    /// Runs the compiler with these flags and no source.
    pub fn ask<'f>(&'f self, flags: impl IntoIterator<Item = &'f str>) -> Result<Output> {
        let (argv, folder) = (self.spec.command.iter().map(String::as_str).chain(flags), Folder::new()?);
        Command::new(argv, &folder).envs(&self.spec.env).limits(self.limits.compile).run()
    }

    /// The most that a build can give.
    pub fn product(&self) -> Product {
        if self.traits.lacks_a_linker { Product::Object } else { Product::Executable }
    }

    /// The commands of a build by any compiler but Go's. `&&` in a template parts them. Without a
    /// link, each input is compiled by itself, and only the last one's output stays.
    pub fn steps(&self, build: &Build<'_>) -> Result<Vec<Step>> {
        if build.product != Product::Executable && build.inputs.len() > 1 {
            let each = build.inputs.chunks(1).map(|inputs| self.steps(&Build { inputs, ..*build }));
            return Ok(each.collect::<Result<Vec<_>>>()?.concat());
        }
        let (custom, mode) = match build.product {
            Product::Executable => (&self.spec.template, "{link}"),
            Product::Object => (&self.spec.object_template, "-c"),
            Product::Assembly => (&self.spec.assembly_template, "-S"),
        };
        let usual = match build.product {
            Product::Executable => ["{command}", "{level}", "{sources}", "-o", "{output}", mode],
            _ => ["{command}", "{level}", mode, "{sources}", "-o", "{output}"],
        };
        let usual = usual.map(str::to_owned);
        let mut flags = shlex::split(build.level)
            .with_context(|| format!("the level `{}` has an open quote", build.level))?;
        let asks_for_warnings = build
            .flags
            .iter()
            .chain(&self.spec.command)
            .any(|flag| flag.starts_with("-W") && !flag.starts_with("-Wl,"));
        flags.extend((self.traits.can_be_quiet && !asks_for_warnings).then(|| "-w".to_owned()));
        // An optional flag may have an operand.
        flags.extend(
            build
                .flags
                .iter()
                .flat_map(|flag| {
                    if self.spec.optional_flags.contains(flag) {
                        flag.split(' ').collect()
                    } else {
                        vec![flag.as_str()]
                    }
                })
                .map(str::to_owned),
        );
        let expand = |word: &String| match word.as_str() {
            "{command}" => self.spec.command.clone(),
            "{level}" => flags.clone(),
            "{sources}" => build.inputs.iter().map(|name| as_operand(name)).collect(),
            "{link}" => [&self.spec.link, build.libraries].concat(),
            _ => vec![word.replace("{output}", build.output)],
        };
        let commands = custom.as_deref().unwrap_or(&usual).split(|word| word == "&&");
        Ok(commands
            .map(|words| Step { argv: words.iter().flat_map(expand).collect(), env: self.spec.env.clone() })
            .collect())
    }

    /// The command that starts a program that this toolchain built. `program` holds a `/`.
    pub fn run_step(&self, program: &str) -> Step {
        let mut argv: Vec<String> = self.spec.runner.iter().map(|word| word.replace("{}", program)).collect();
        if argv == self.spec.runner {
            argv.push(program.to_owned());
        }
        Step { argv, env: self.spec.env.clone() }
    }
}
