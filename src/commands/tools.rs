//! The flags that choose compilers, and the probed toolchains that they lead to.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use crate::cli::STACK_SIZE;
use crate::config::{Config, LimitSettings, Words};
use crate::console::warn;
use crate::judge::Bench;
use crate::process;
use crate::text::shell_line;
use crate::toolchain::spec::{Missing, locate};
use crate::toolchain::{Spec, ToolLimits, Toolchain, discover};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Compilers")]
pub struct ToolArgs {
    /// A compiler to test: a command line, NAME=COMMAND, or a toolchain of dissent.toml; repeatable
    #[arg(long, env = "DISSENT_SUBJECT", value_name = "CMD")]
    pub subject: Vec<String>,
    /// A compiler to trust, or `none`; repeatable [default: the newest gcc and clang on PATH]
    #[arg(long, env = "DISSENT_REFERENCE", value_name = "CMD")]
    pub reference: Vec<String>,
    /// The subjects' levels, such as '-O0,-O2 -flto' [default: those that change the output]
    #[arg(long, env = "DISSENT_LEVELS", value_delimiter = ',', allow_hyphen_values = true)]
    pub levels: Vec<String>,
    /// Starts the subjects' programs, whose path replaces {} or comes last
    #[arg(long, env = "DISSENT_RUNNER", value_name = "CMD")]
    pub runner: Option<Words>,
    /// Build the programs without running them, and without linking them if the subject cannot
    #[arg(long, env = "DISSENT_COMPILE_ONLY", value_parser = clap::builder::FalseyValueParser::new())]
    pub compile_only: bool,
    /// Go on without a compiler or generator that is not installed
    #[arg(long, env = "DISSENT_SKIP_MISSING", value_parser = clap::builder::FalseyValueParser::new())]
    pub skip_missing: bool,
    /// How many children run at once [default: one a core]
    #[arg(long, short, env = "DISSENT_JOBS", value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Keep the scratch folders
    #[arg(long)]
    pub keep: bool,
    #[command(flatten)]
    pub limits: LimitSettings,
    /// Whether the compilers to look for, if none is named, are those of Go.
    #[arg(skip)]
    pub go_by_default: bool,
}

/// Joins commands that differ only in their level, and names others of one name by their flags.
fn distinct(specs: Vec<Spec>) -> Vec<Spec> {
    let mut kept: Vec<Spec> = Vec::new();
    for mut spec in specs {
        match kept.iter_mut().find(|other| other.name == spec.name) {
            Some(other) if other.command == spec.command => match (&mut other.levels, spec.levels) {
                (Some(levels), Some(more)) => levels
                    .extend(more.into_iter().filter(|level| !levels.contains(level)).collect::<Vec<_>>()),
                (levels, _) => *levels = None,
            },
            Some(_) => {
                spec.name = shell_line(&spec.command);
                kept.push(spec);
            }
            None => kept.push(spec),
        }
    }
    kept
}

impl ToolArgs {
    pub fn jobs(&self, config: &Config) -> usize {
        self.jobs.or(config.jobs).map_or_else(process::cores, usize::from)
    }

    pub fn limits(&self, config: &Config) -> ToolLimits {
        ToolLimits::new(self.limits, config.limits)
    }

    /// Applies `--keep`, and sizes rayon's pool by `--jobs`. [`ToolArgs::benches`] calls it.
    pub fn prepare(&self, config: &Config) {
        if self.keep {
            process::keep_scratch();
        }
        // It fails only if the pool is there already.
        let _ = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs(config))
            .stack_size(STACK_SIZE)
            .build_global();
    }

    /// Turns a missing program into a warning under `--skip-missing`.
    pub fn unless_missing<T>(&self, found: Result<T>) -> Result<Option<T>> {
        match found {
            Err(error) if self.skip_missing && error.is::<Missing>() => {
                warn(format!("skipped: {error:#}"));
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    fn specs(&self, flags: &[String], in_file: &[String], config: &Config) -> Result<Vec<Spec>> {
        let (texts, base) =
            if flags.is_empty() { (in_file, config.folder()) } else { (flags, Path::new("")) };
        let named = texts.iter().filter(|text| *text != "none");
        named.filter_map(|text| self.unless_missing(Spec::parse(text, base, config)).transpose()).collect()
    }

    /// The newest of each of these families on `PATH`.
    fn newest(&self, families: &[&str], config: &Config) -> Result<Vec<Spec>> {
        let mut newest = Vec::new();
        for family in families {
            let specs = discover::newest_names(family)
                .into_iter()
                .map(|name| Spec::parse(&name, Path::new(""), config));
            let mut specs = specs.collect::<Result<Vec<_>>>()?;
            if specs.len() > 1 {
                let opened = specs.into_iter().map(|spec| Toolchain::open(spec, self.limits(config)));
                let opened = opened.collect::<Result<Vec<_>>>()?.into_iter().rev();
                specs = opened
                    .max_by_key(|found| discover::major_version(&found.version))
                    .map(|found| found.spec)
                    .into_iter()
                    .collect();
            }
            newest.append(&mut specs);
        }
        Ok(newest)
    }

    /// Whether any flag or setting says which compilers to test.
    pub fn names_a_subject(&self, config: &Config) -> bool {
        !self.subject.is_empty() || !Self::configured_subjects(config).is_empty()
    }

    fn configured_subjects(config: &Config) -> Vec<String> {
        if !config.subjects.is_empty() {
            return config.subjects.clone();
        }
        let is_reference =
            |name: &&String| config.references.iter().flatten().any(|reference| reference == *name);
        config.toolchain.keys().filter(|name| !is_reference(name)).cloned().collect()
    }

    /// The subjects, neither opened nor probed.
    pub fn subject_specs(&self, config: &Config) -> Result<Vec<Spec>> {
        let mut specs = self.specs(&self.subject, &Self::configured_subjects(config), config)?;
        if !self.names_a_subject(config) && self.go_by_default {
            specs = self.newest(&["go", "gccgo"], config)?;
        } else if !self.names_a_subject(config) {
            specs = self.newest(&["gcc", "clang"], config)?;
            specs.extend(
                discover::OTHERS.iter().filter_map(|name| Spec::parse(name, Path::new(""), config).ok()),
            );
        }
        ensure!(!specs.is_empty(), "there is no compiler to test: name one with --subject");
        for spec in &mut specs {
            if !self.levels.is_empty() {
                spec.levels = Some(self.levels.iter().map(|level| level.trim().to_owned()).collect());
            }
            if let Some(Words(runner)) = &self.runner {
                spec.runner = locate(runner, Path::new(""), &spec.env).context("--runner")?;
            }
        }
        Ok(distinct(specs))
    }

    fn names_a_reference(&self, config: &Config) -> bool {
        !self.reference.is_empty() || config.references.is_some()
    }

    /// The references, neither opened nor probed. By default they are the newest of `families`.
    pub fn reference_specs(&self, config: &Config, families: &[&str]) -> Result<Vec<Spec>> {
        match self.names_a_reference(config) {
            true => self.specs(&self.reference, config.references.as_deref().unwrap_or_default(), config),
            false => self.newest(families, config),
        }
    }

    /// A compiler that the user named must work; one that we only found is left out if it does not.
    fn probe_all(&self, specs: Vec<Spec>, config: &Config, is_subject: bool) -> Result<Vec<Arc<Toolchain>>> {
        let is_named = if is_subject { self.names_a_subject(config) } else { self.names_a_reference(config) };
        let probe = |spec: Spec| {
            let open = |spec| -> Result<Toolchain> {
                let mut toolchain = Toolchain::open(spec, self.limits(config))?;
                toolchain.compile_only = self.compile_only;
                toolchain.probed(is_subject)
            };
            let mut probed = open(spec.clone());
            if let Some(Words(runner)) =
                self.runner.as_ref().filter(|_| probed.is_err() && is_named && spec.runner.is_empty())
            {
                // A cross reference shares the subjects' runner.
                probed = open(Spec { runner: locate(runner, Path::new(""), &spec.env)?, ..spec });
            }
            match probed {
                Err(error) if !is_named && !error.is::<process::Stopped>() => {
                    warn(format!("left out: {error:#}"));
                    Ok(None)
                }
                probed => probed.map(|toolchain| Some(Arc::new(toolchain))),
            }
        };
        specs.into_par_iter().map(probe).filter_map(Result::transpose).collect()
    }

    /// Every subject, probed, with the references that count for it.
    pub fn benches(&self, config: &Config) -> Result<Vec<Bench>> {
        self.prepare(config);
        // A scratch folder that cannot be had is no compiler's fault.
        drop(process::Folder::new()?);
        let subjects = self.probe_all(self.subject_specs(config)?, config, true)?;
        ensure!(!subjects.is_empty(), "none of the compilers on PATH works");
        let has = |is_go: bool| subjects.iter().any(|subject| subject.go.is_some() == is_go);
        let families = [("gcc", has(false)), ("clang", has(false)), ("go", has(true)), ("gccgo", has(true))];
        let families: Vec<&str> =
            families.iter().filter(|(_, is_needed)| *is_needed).map(|(family, _)| *family).collect();
        let references = self.probe_all(self.reference_specs(config, &families)?, config, false)?;
        for subject in subjects.iter().filter(|subject| subject.spec.runner.is_empty()) {
            let native = references.iter().filter(|reference| reference.spec.runner.is_empty());
            if let Some(ours) = subject.traits.target
                && let Some((name, theirs)) = native
                    .filter_map(|other| Some((other.name(), other.traits.target?)))
                    .min_by_key(|(_, theirs)| *theirs != ours)
            {
                for (own, other) in ours.differences(&theirs) {
                    warn(format!("{} has {own}, where {name} has {other}", subject.name()));
                }
            }
        }
        Ok(subjects.into_iter().map(|subject| Bench::new(subject, &references)).collect())
    }
}
