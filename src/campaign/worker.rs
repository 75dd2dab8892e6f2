//! What a worker does with one seed, and with one divergence.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use dissent_generators::Recipe;

use super::external::{External, Failed};
use super::lots::{drawn_flags, drawn_levels, one_in};
use super::plan::Producer;
use super::schedule::Waiting;
use super::{Campaign, locked};
use crate::finding::Setting;
use crate::judge::{Bench, Examination, Failure, Gate, Patience, Workspace, is_compiled};
use crate::triage::{Divergence, Kind, Resolution, Specimen, Triage};

/// One case in this many keeps its known triggers, so that hits go on being counted.
const UNMUTED_EVERY: u64 = 20;
/// Other bugs may need a broad trigger too, so each is also left in one case of this many.
const BROAD_EVERY: u64 = 12;
/// About what an audit costs; none is made before the time for it has been earned.
const AUDIT_COST: Duration = Duration::from_millis(200);

/// A program that is ready to be judged, and the status that it should exit with; or why there is none.
type Prepared = Result<(Specimen, i32), String>;

impl Campaign<'_> {
    fn recipe(&self, seed: u64, subject: usize) -> Result<Recipe, &External> {
        let producers = &self.producers[subject];
        match (&self.options.recipe, &producers[(seed / self.options.shard.count) as usize % producers.len()])
        {
            (Some(recipe), _) => Ok(recipe.clone()),
            (None, Producer::External(external)) => Err(external),
            (None, Producer::Own(generator, profile)) => {
                let is_muted =
                    self.options.mute && !self.options.is_single && !one_in(UNMUTED_EVERY, seed, "unmuted");
                let known = if is_muted {
                    self.ledger.known(self.benches[subject].subject.name())
                } else {
                    Vec::new()
                };
                let muted = known
                    .into_iter()
                    .filter(|known| !(one_in(BROAD_EVERY, seed, &known.signature) && known.is_broad()));
                let mutes = muted.map(|known| known.trigger).collect();
                Ok(Recipe { generator: *generator, seed, profile: (**profile).clone(), mutes })
            }
        }
    }

    fn prepare_external(&self, external: &External, seed: u64, bench: &Bench) -> Result<Prepared> {
        let mut specimen = match external.generate(seed, bench.subject.traits.target) {
            Err(error) if error.is::<Failed>() => return Ok(Err(format!("the generator failed: {error}"))),
            specimen => specimen?,
        };
        Ok(match bench.gate_within(&specimen.program, Patience::Hasty)? {
            Gate::Shut(why) => Err(why),
            Gate::Open { expected, exit_status } => {
                specimen.program.expected = expected;
                Ok((specimen, exit_status))
            }
        })
    }

    pub(super) fn fuzz(&self, seed: u64) -> Result<()> {
        // Subjects that want the same program share it.
        let mut prepared: HashMap<String, Prepared> = HashMap::new();
        let mut counted_bytes = None;
        for (subject, bench) in self.benches.iter().enumerate() {
            let recipe = self.recipe(seed, subject);
            let gatekeeper = bench.references.first().unwrap_or(&bench.subject).name();
            let key = recipe
                .as_ref()
                .map_or_else(|external| format!("{} {gatekeeper}", external.name), Recipe::to_string);
            if !prepared.contains_key(&key) {
                let fresh = match recipe {
                    Ok(recipe) => Ok((Specimen::generate(recipe), 0)),
                    Err(external) => self.prepare_external(external, seed, bench)?,
                };
                prepared.insert(key.clone(), fresh);
            }
            match &prepared[&key] {
                Ok((specimen, exit_status)) if self.judge(subject, specimen, *exit_status)? => {
                    let sources = specimen.program.files.iter().filter(|file| is_compiled(&file.name));
                    let bytes = sources.map(|file| file.bytes.len() as u64).sum::<u64>();
                    if counted_bytes.replace(bytes).is_none() {
                        let totals = &mut locked(&self.tally).totals;
                        totals.cases += 1;
                        totals.source_bytes += bytes;
                    }
                }
                Ok(_) => {}
                Err(why) => self.skip(why),
            }
        }
        Ok(())
    }

    /// Whether the subject's work on the program could be compared with anything.
    fn judge(&self, subject: usize, specimen: &Specimen, exit_status: i32) -> Result<bool> {
        let bench = &self.benches[subject];
        let seed = specimen.origin.seed.unwrap_or_default();
        let base = Setting { exit_status, flags: drawn_flags(&bench.subject, seed), ..Setting::default() };
        let levels = if self.options.is_single {
            bench.subject.levels.clone()
        } else {
            drawn_levels(&bench.subject, seed)
        };
        let workspace = Workspace::new(&specimen.program)?.shown(self.options.is_single);
        if self.options.is_single {
            let expected = specimen.program.expected.as_deref().unwrap_or_default();
            crate::console::say(format_args!(
                "case {}, which should print:\n{expected}",
                specimen.origin.case.as_deref().unwrap_or_default()
            ));
        }
        match bench.examine_at(&levels, &workspace, &base, specimen.patience())? {
            Examination::Unknown(why) => {
                self.skip(why);
                return Ok(false);
            }
            Examination::Failed(failure)
                if failure.symptom.lacks_a_header() && matches!(specimen.kind, Kind::Foreign) =>
            {
                let (name, generator) = (bench.subject.name(), &specimen.origin.generator);
                bail!(
                    "`{name}` lacks a header that the programs of {generator} include; add -I to its command:\n{}",
                    failure.trial.transcript()
                );
            }
            Examination::Failed(failure) => self.enqueue(
                subject,
                None,
                Divergence { specimen: specimen.clone(), failure: *failure, settles: None },
            ),
            Examination::Passed => self.audit(subject, specimen, &workspace)?,
        }
        let features =
            if let Kind::Typed(_, case) = &specimen.kind { case.features() } else { Default::default() };
        let mut tally = locked(&self.tally);
        let (cases, exercised) = tally.exercised.entry(subject).or_default();
        *cases += 1;
        features.iter().for_each(|feature| *exercised.entry(feature).or_default() += 1);
        Ok(true)
    }

    /// Now and then a reference judges a case that passed, which checks the evaluator.
    fn audit(&self, subject: usize, specimen: &Specimen, workspace: &Workspace<'_>) -> Result<()> {
        let bench = &self.benches[subject];
        let is_auditor = |at: &usize| {
            let reference = &bench.references[*at];
            bench.shares_target(reference)
                && !self.benches.iter().any(|other| other.subject.is_same_as(reference))
        };
        let auditors: Vec<usize> = (0..bench.references.len()).filter(is_auditor).collect();
        let earned = locked(&self.schedule).fuzz_time.mul_f64(self.options.audit);
        let turn = {
            let mut tally = locked(&self.tally);
            let is_due = self.options.audit >= 1.0 || tally.audit_time + AUDIT_COST <= earned;
            if !is_due
                || auditors.is_empty()
                || !matches!(specimen.kind, Kind::Typed(..))
                || bench.subject.compile_only
            {
                return Ok(());
            }
            tally.audit_time += AUDIT_COST;
            tally.totals.audited += 1;
            tally.totals.audited as usize
        };
        let (at, started) = (auditors[turn % auditors.len()], Instant::now());
        let setting = Setting::at(bench.references[at].plainest_level());
        let trial = workspace.test(&bench.references[at], &setting, Patience::Usual)?;
        locked(&self.tally).audit_time += started.elapsed().saturating_sub(AUDIT_COST);
        // A reference that cannot build the program abstains.
        if let Some(failure) = Failure::of(&setting, trial).filter(|failure| failure.trial.run.is_some()) {
            self.enqueue(
                subject,
                Some(at),
                Divergence { specimen: specimen.clone(), failure, settles: None },
            );
        }
        Ok(())
    }

    /// Whether the divergence was the first hit on its finding.
    pub(super) fn look_into(&self, Waiting { subject, reference, divergence, .. }: Waiting) -> Result<bool> {
        let (usual, references) = (self.triage(subject), &self.benches[subject].references);
        let audited = reference.map(|at| Bench::new(Arc::clone(&references[at]), references));
        match (Triage { bench: audited.as_ref().unwrap_or(usual.bench), ..usual }).resolve(divergence)? {
            Resolution::Finding(signature, behind) => {
                behind.into_iter().for_each(|behind| self.enqueue(subject, reference, *behind));
                Ok(self.ledger.hits_in_this_run(&signature) == 1)
            }
            Resolution::Dismissed(why) => {
                self.skip(&why);
                Ok(false)
            }
        }
    }
}
