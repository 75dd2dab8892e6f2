//! The compilers of a run: which languages each builds, and what conditions may ask about it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use dissent_generators::{FeatureSet, Source};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::case::{Case, Form};
use super::condition::{Atom, facts_of, is_glob_match};
use super::language::{self, Language};
use crate::commands::tools::ToolArgs;
use crate::config::Config;
use crate::console::warn;
use crate::finding::{Setting, Verdict};
use crate::judge::{Bench, Patience, Workspace};
use crate::process::{Command, Folder, Stopped};
use crate::program::Program;
use crate::toolchain::{Spec, ToolLimits, Toolchain};

/// For a compiler whose levels no probe can find.
const USUAL_LEVELS: [&str; 2] = ["-O0", "-O2"];

/// A compiler, for one of the languages that it builds.
pub struct Subject {
    pub language: &'static Language,
    pub bench: Bench,
    triple: String,
    facts: Vec<String>,
    lacking: FeatureSet,
    accepted_levels: Mutex<BTreeMap<String, bool>>,
}

/// A toolchain, and the languages among those wanted that it builds.
type Opened = (Arc<Toolchain>, Vec<&'static Language>);

fn open(spec: Spec, limits: ToolLimits, wanted: &[&'static Language], is_subject: bool) -> Result<Opened> {
    let is_named_for =
        |language: &&Language| language.references.iter().any(|it| spec.program_name().contains(it));
    let named_for = language::ALL.into_iter().filter(|language| language.hello.is_some()).find(is_named_for);
    let unprobed = || -> Result<Toolchain> {
        let mut toolchain = Toolchain::open(spec.clone(), limits)?;
        toolchain.levels = spec.levels.clone().unwrap_or(USUAL_LEVELS.map(str::to_owned).into());
        Ok(toolchain)
    };
    let probed = named_for.is_none().then(|| Toolchain::open(spec.clone(), limits)?.probed(is_subject));
    let (toolchain, mut languages, mut complaint) = match probed {
        Some(Ok(toolchain)) if toolchain.go.is_some() => {
            return Ok((Arc::new(toolchain), vec![&language::GO]));
        }
        Some(Ok(toolchain)) => (toolchain, vec![&language::C], None),
        Some(Err(error)) => (unprobed()?, Vec::new(), Some(error)),
        None => (unprobed()?, Vec::new(), None),
    };
    for &language in wanted.iter().filter(|language| named_for.is_none_or(|only| only == **language)) {
        let Some(hello) = language.hello else { continue };
        let name = format!("hello.{}", language.extensions[0]);
        let program = Program::new(vec![Source::new(&name, hello)], Some("ok\n".to_owned()));
        let (workspace, setting) = (Workspace::new(&program)?, Setting::at(toolchain.plainest_level()));
        let built = workspace.link(&toolchain, &setting, vec![name], &[], Patience::Usual)?;
        let trial = workspace.run(&toolchain, &setting, Patience::Usual, built)?;
        if trial.passed() {
            languages.push(language);
        } else {
            let why = || anyhow::anyhow!("`{}` cannot build hello-world:\n{}", spec.name, trial.transcript());
            complaint.get_or_insert_with(why);
        }
    }
    complaint.filter(|_| languages.is_empty()).map_or(Ok((Arc::new(toolchain), languages)), Err)
}

/// A compiler that the user named must work; one that was only found is left out if it does not.
fn open_all(
    specs: Vec<Spec>,
    is_named: bool,
    open: impl Fn(Spec) -> Result<Opened> + Sync,
) -> Result<Vec<Opened>> {
    let opened = specs.into_par_iter().map(|spec| match open(spec) {
        Err(error) if !is_named && !error.is::<Stopped>() => {
            warn(format!("left out: {error:#}"));
            Ok(None)
        }
        opened => opened.map(Some),
    });
    opened.filter_map(Result::transpose).collect()
}

fn needs_references(case: &Case) -> bool {
    let directives = &case.directives;
    directives.leaves_it_to_references() || case.form == Form::Project || !directives.foreign.is_empty()
}

fn languages_of<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> Vec<&'static Language> {
    language::ALL
        .into_iter()
        .filter(|language| cases.clone().any(|case| case.language == *language))
        .collect()
}

/// The subjects, unopened. Where none is named: the C compilers on `PATH`, and the usual ones of the other languages.
pub fn subject_specs(tools: &ToolArgs, config: &Config, cases: &[Case]) -> Result<Vec<Spec>> {
    let mut specs = tools.subject_specs(config)?;
    if !tools.names_a_subject(config) {
        let others = languages_of(cases.iter()).into_iter().filter(|language| **language != language::C);
        let families: Vec<&str> = others.flat_map(|language| language.references).copied().collect();
        let found = ToolArgs { reference: Vec::new(), ..tools.clone() }
            .reference_specs(&Config::default(), &families)?;
        specs.extend(found);
    }
    Ok(specs)
}

impl Subject {
    /// Opens and probes no more than these cases call for.
    pub fn open_all(
        specs: Vec<Spec>,
        tools: &ToolArgs,
        config: &Config,
        cases: &[Case],
    ) -> Result<Vec<Self>> {
        ensure!(
            !tools.compile_only,
            "--compile-only does not apply to a corpus, whose directives say what runs"
        );
        tools.prepare(config);
        let (limits, wanted) = (tools.limits(config), languages_of(cases.iter()));
        let subjects =
            open_all(specs, tools.names_a_subject(config), |spec| open(spec, limits, &wanted, true))?;
        let mut open_ended = languages_of(cases.iter().filter(|case| needs_references(case)));
        open_ended.retain(|language| subjects.iter().any(|(_, languages)| languages.contains(language)));
        let families: Vec<&str> =
            open_ended.iter().flat_map(|language| language.references).copied().collect();
        let specs =
            if families.is_empty() { Vec::new() } else { tools.reference_specs(config, &families)? };
        let is_named = !tools.reference.is_empty() || config.references.is_some();
        let references = open_all(specs, is_named, |spec| open(spec, limits, &open_ended, false))?;
        let marks = || cases.iter().flat_map(|case| &case.directives.marks);
        let needs_features = marks().any(|mark| mark.condition.asks_for_features());
        let pairs = subjects
            .iter()
            .flat_map(|(toolchain, languages)| languages.iter().map(move |it| (toolchain, *it)));
        let pairs: Vec<_> = pairs.filter(|(_, language)| wanted.contains(language)).collect();
        pairs
            .into_par_iter()
            .map(|(toolchain, language)| Self::new(toolchain, language, &references, needs_features))
            .collect()
    }

    fn new(
        toolchain: &Arc<Toolchain>,
        language: &'static Language,
        references: &[Opened],
        needs_features: bool,
    ) -> Result<Self> {
        let is_native = toolchain.spec.runner.is_empty();
        let peers = references.iter().filter(|(_, languages)| languages.contains(&language));
        let peers: Vec<_> = peers.map(|(reference, _)| Arc::clone(reference)).collect();
        let mut bench = Bench::new(Arc::clone(toolchain), &peers);
        if language.hello.is_some() {
            // With no probed model, sharing a runner is the best sign of sharing a target.
            bench.references =
                peers.into_iter().filter(|it| it.spec.runner == toolchain.spec.runner).collect();
        }
        let lacking = match &toolchain.go {
            Some(go) if needs_features => go.unsupported()?,
            None if needs_features && *language == language::C => toolchain.support()?.unsupported,
            _ => FeatureSet::EMPTY,
        };
        let mut facts = facts_of(&toolchain.target_text());
        facts.extend(is_native.then(|| "native".to_owned()));
        facts.extend(toolchain.spec.freestanding.then(|| "freestanding".to_owned()));
        Ok(Self {
            triple: triple(toolchain)
                .with_context(|| format!("cannot ask `{}` for its target", toolchain.name()))?,
            lacking: lacking | toolchain.spec.without,
            accepted_levels: Mutex::default(),
            language,
            bench,
            facts,
        })
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.bench.subject
    }

    pub fn is_true(&self, atom: &Atom, level: &str) -> bool {
        let toolchain = self.toolchain();
        match atom {
            Atom::Has(feature) => !self.lacking.contains(*feature),
            Atom::Fact(fact) => self.facts.contains(fact),
            Atom::Is("subject", value) => is_glob_match(value, toolchain.name()),
            Atom::Is("family", value) => is_glob_match(value, &toolchain.family),
            Atom::Is("version", value) => is_glob_match(value, &toolchain.version),
            Atom::Is("level", value) => is_glob_match(value, level),
            Atom::Is(_, value) => is_glob_match(value, &self.triple),
        }
    }

    /// Whether it takes a level that a case names. One that crashes on it does, and fails the case.
    pub fn takes(&self, level: &str) -> Result<bool> {
        let toolchain = self.toolchain();
        if *self.language != language::C || toolchain.levels.iter().any(|own| own == level) {
            return Ok(true);
        }
        let known = || self.accepted_levels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known().get(level) {
            return Ok(*answer);
        }
        let verdict = toolchain.attempt(&toolchain.hello(), &Setting::at(level))?.verdict();
        Ok(*known().entry(level.to_owned()).or_insert(verdict != Some(Verdict::RejectsValid)))
    }
}

/// What `target=` is compared with.
fn triple(toolchain: &Toolchain) -> Result<String> {
    if toolchain.spec.runner.is_empty() {
        return Ok(format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS));
    }
    let (folder, spec) = (Folder::new()?, &toolchain.spec);
    let argv = spec.command.iter().map(String::as_str).chain(["-dumpmachine"]);
    let answer = Command::new(argv, &folder).envs(&spec.env).run()?;
    let triple = answer.stdout_text().trim().to_owned();
    Ok(if answer.succeeded() && !triple.is_empty() { triple } else { spec.name.clone() })
}
