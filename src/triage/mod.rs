//! From a divergence to a finding: repeat it, confirm it, reduce it, key it and store it.

mod describe;
mod foreign;
mod guilty;
mod hits;
mod kinship;
mod ledger;
mod muting;
mod probes;
mod repeat;
mod replay;
mod script;
mod stall;
mod typed;

use std::time::Instant;

use anyhow::Result;
use dissent_generators::{Feature, Recipe, SharedCase};

use crate::finding::{Origin, Setting};
use crate::judge::{Bench, Examination, Failure, Patience, Workspace};
use crate::process::Ending;
use crate::program::Program;

pub use ledger::{Ledger, fresh_number};
use repeat::Repetition;

#[derive(Clone)]
pub enum Kind {
    /// One of our generators made it, and the evaluator gave its output.
    Typed(Box<Recipe>, SharedCase),
    /// It comes from another generator or from the user, and a reference gave its output.
    Foreign,
    Probe(Feature),
}

/// A program to be judged, and where it came from.
#[derive(Clone)]
pub struct Specimen {
    pub program: Program,
    pub origin: Origin,
    pub kind: Kind,
}

impl Specimen {
    pub fn generate(mut recipe: Recipe) -> Self {
        let case = recipe.generate_and_trim();
        let origin = Origin {
            generator: recipe.generator.name().to_owned(),
            generator_version: recipe.generator.version().to_string(),
            seed: Some(recipe.seed),
            case: Some(recipe.to_string()),
        };
        let program = Program::new(recipe.labelled_sources(&case), Some(case.expected()));
        Self { program, origin, kind: Kind::Typed(Box::new(recipe), case) }
    }

    /// The program with its tree, if it is one of ours and has not been edited.
    pub fn recognise(program: Program, origin: Origin) -> Self {
        let lines = |program: &Program| {
            let of_file = |text: &str| {
                text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect::<Vec<_>>()
            };
            let mut files: Vec<_> = program.files.iter().map(|file| of_file(&file.text())).collect();
            files.sort();
            files
        };
        let recipe = program.files.iter().find_map(|file| Recipe::from_header(&file.text())?.ok());
        let ours = recipe.map(Self::generate).filter(|ours| lines(&ours.program) == lines(&program));
        ours.unwrap_or(Self { program, origin, kind: Kind::Foreign })
    }

    /// The patience for a first look: only of our own programs do we know that they are quick.
    pub fn patience(&self) -> Patience {
        if matches!(self.kind, Kind::Foreign) { Patience::Usual } else { Patience::Hasty }
    }
}

/// A failure that has not been looked into.
#[derive(Clone)]
pub struct Divergence {
    pub specimen: Specimen,
    pub failure: Failure,
    /// The stored finding that this one settles: unreduced, or perhaps fixed.
    pub settles: Option<String>,
}

/// What became of a divergence.
pub enum Resolution {
    /// It is this finding, new or known. The program may hold a second bug behind it.
    Finding(String, Option<Box<Divergence>>),
    /// It blames no one, for this reason.
    Dismissed(String),
}

/// Looks into the failures of one subject.
#[derive(Clone, Copy)]
pub struct Triage<'a> {
    pub bench: &'a Bench,
    /// All the subjects, for the table of which ones fail.
    pub benches: &'a [Bench],
    pub ledger: &'a Ledger<'a>,
    /// The name that the findings go under. It is another's if an audit caught a reference, and
    /// then they are all disputed.
    pub owner: &'a str,
    /// Reductions stop here, and keep their best so far.
    pub deadline: Option<Instant>,
    /// How many children one reduction may run at once.
    pub jobs: usize,
    /// Whether other divergences are waiting, so that no hit is reduced as a sample.
    pub is_pressed: bool,
}

impl<'a> Triage<'a> {
    pub fn new(bench: &'a Bench, benches: &'a [Bench], ledger: &'a Ledger<'a>) -> Self {
        Self {
            bench,
            benches,
            ledger,
            owner: bench.subject.name(),
            deadline: None,
            jobs: 1,
            is_pressed: false,
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn hit(&self, signature: &str, next: Option<Divergence>) -> Resolution {
        self.ledger.meet(signature, &self.bench.subject.version, 1);
        Resolution::Finding(signature.to_owned(), next.map(Box::new))
    }

    /// The specimen's first failure in any of the subject's settings, with these flags.
    fn diverges(&self, specimen: Specimen, base: &Setting) -> Result<Option<Divergence>> {
        let examination =
            self.bench.examine(&Workspace::new(&specimen.program)?, base, specimen.patience())?;
        let Examination::Failed(failure) = examination else { return Ok(None) };
        Ok(Some(Divergence { specimen, failure: *failure, settles: None }))
    }

    pub fn resolve(&self, mut divergence: Divergence) -> Result<Resolution> {
        self.bench.subject.ensure_unchanged()?;
        let settles = divergence.settles.take();
        let resolution = match self.explain(divergence)? {
            hits::Explanation::Hit(resolution) => resolution,
            hits::Explanation::Unexplained(divergence) => self.investigate(*divergence)?,
        };
        if let Some(signature) = settles {
            self.settle(&signature, &resolution)?;
        }
        Ok(resolution)
    }

    fn investigate(&self, Divergence { specimen, failure, .. }: Divergence) -> Result<Resolution> {
        // What kept busy for many times its usual span is given the long limit once it is reduced.
        let (output, limits) = (&failure.trial.output, &self.bench.subject.limits);
        let limit = if failure.trial.run.is_some() { limits.run.time } else { limits.compile.time };
        let is_runaway = matches!(specimen.kind, Kind::Typed(..))
            && failure.trial.timed_out()
            && (output.cpu > output.elapsed / 2 || failure.trial.run.is_some())
            && output.elapsed < limit / 2;
        let repetition =
            if is_runaway { Repetition::Steady(failure) } else { self.repeat(&specimen.program, failure)? };
        let failure = match repetition {
            Repetition::Steady(failure) => self.without_needless_flags(&specimen.program, failure)?,
            Repetition::Fitful(failure) => return self.record_flaky(&specimen, failure),
            Repetition::Gone(why) => return Ok(Resolution::Dismissed(why.to_owned())),
        };
        let flags: Vec<&str> = failure.setting.flags.iter().map(String::as_str).collect();
        if !flags.is_empty()
            && !failure.symptom.has_frames
            && !self.bench.subject.accepts(&failure.setting.level, &flags)?
        {
            return Ok(Resolution::Dismissed(format!(
                "hello-world fails with the flags {}",
                flags.join(" ")
            )));
        }
        let is_illegal = failure.trial.output.ending == Ending::Signalled(libc::SIGILL);
        if is_illegal
            && failure.trial.run.is_some()
            && self.bench.subject.may_outrun_the_processor(&failure.setting)?
        {
            return Ok(Resolution::Dismissed(
                "the processor lacks an instruction that the flags allow".to_owned(),
            ));
        }
        if failure.symptom.lacks_a_header() {
            return Ok(Resolution::Dismissed(format!("a header is missing: {}", failure.symptom.summary)));
        }
        match &specimen.kind {
            Kind::Typed(recipe, case) => self.reduce_typed(&specimen, recipe, case, failure),
            Kind::Foreign => self.reduce_foreign(&specimen, failure),
            Kind::Probe(feature) => self.conclude_probe(&specimen, *feature, failure),
        }
    }

    /// The failure with only those of its optional flags that it needs.
    fn without_needless_flags(&self, program: &Program, mut failure: Failure) -> Result<Failure> {
        for at in (0..failure.setting.flags.len()).rev() {
            let mut fewer = failure.clone();
            fewer.setting.flags.remove(at);
            if let Some(trial) = self.bench.still_fails(program, &fewer)? {
                failure = Failure { trial, ..fewer };
            }
        }
        Ok(failure)
    }
}
