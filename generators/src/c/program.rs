//! A whole C program as a [`Case`]: independent units under one harness.

use std::ops::Range;
use std::sync::Arc;

use super::edit::{self, Before, Edit, PASSES, Picker, UnitPass};
use super::mute;
use super::print::{self, Harness, Style};
use super::settle::{Settled, settle};
use super::tree::Unit;
use crate::{Case, Feature, FeatureSet, Pass, Profile, SharedCase, Source, Trigger};

#[derive(Clone, Copy)]
enum Step {
    DropUnits,
    DropChecksum,
    InUnits(&'static UnitPass),
    DropScaffolding,
}

impl Step {
    /// Scaffolding goes last: until then it keeps a failure that reads the stack repeatable.
    fn all() -> impl Iterator<Item = Self> {
        [Self::DropUnits, Self::DropChecksum]
            .into_iter()
            .chain(PASSES.iter().map(Self::InUnits))
            .chain([Self::DropScaffolding])
    }

    fn pass(self) -> Pass {
        match self {
            Self::DropUnits => Pass { name: "drop units", batches: true },
            Self::DropChecksum => Pass { name: "print the values", batches: false },
            Self::InUnits(pass) => Pass { name: pass.name, batches: pass.batches },
            Self::DropScaffolding => Pass { name: "drop the harness", batches: false },
        }
    }
}

/// A checksum makes a unit weigh more than it would if it printed every value that it stores.
const CHECKSUM_FACTOR: u64 = 8;
/// The wrong units that are tried alone, at most.
const MOST_SUSPECTS: usize = 3;

#[derive(Clone)]
pub struct Program {
    pub units: Vec<Arc<Settled>>,
    pub harness: Harness,
    /// What no edit may bring in.
    pub without: FeatureSet,
}

fn shared(program: Program) -> SharedCase {
    Arc::new(program)
}

impl Program {
    pub fn new(units: Vec<Arc<Settled>>, profile: &Profile) -> Self {
        Self { units, harness: Harness::new(profile), without: profile.without }
    }

    fn keeping(&self, stays: impl Fn(usize) -> bool) -> Self {
        let units = self
            .units
            .iter()
            .enumerate()
            .filter(|(at, _)| stays(*at))
            .map(|(_, unit)| unit.clone())
            .collect();
        let style = self.harness.style.min(Style::Values);
        Self { units, harness: Harness { style, ..self.harness }, ..*self }
    }

    fn showing_values(&self) -> Option<Self> {
        let harness = Harness { style: Style::Values, ..self.harness };
        // Without `printf` only a program that shows nothing can do without the checksum.
        let possible = !harness.freestanding || !self.units.iter().any(|settled| settled.unit.observes());
        (self.harness.style == Style::Checksum && possible).then(|| Self { harness, ..self.clone() })
    }

    /// `mix` widens what it is given, and that conversion may be the one that fails.
    fn widening(&self) -> Option<Self> {
        self.rewritten(|unit, _| {
            edit::widen_observations(unit, self.harness.sum);
            true
        })
    }

    fn without_checksum(&self) -> Vec<Self> {
        let plain = self.showing_values();
        let widened = plain.as_ref().and_then(Self::widening);
        plain.into_iter().chain(widened).collect()
    }

    fn without_scaffolding(&self) -> Vec<Self> {
        let may_be_main =
            self.units.len() == 1 && self.harness.style == Style::Values && !self.harness.freestanding;
        let styles = may_be_main
            .then_some(Style::Main)
            .into_iter()
            .chain(self.harness.scribbles.then_some(self.harness.style));
        styles
            .map(|style| Self {
                harness: Harness { style, scribbles: false, ..self.harness },
                ..self.clone()
            })
            .collect()
    }

    /// `rewrite` says whether it changed a unit.
    fn rewritten(&self, mut rewrite: impl FnMut(&mut Unit, &Settled) -> bool) -> Option<Self> {
        let unit = |settled: &Arc<Settled>| {
            let mut unit = settled.unit.clone();
            if rewrite(&mut unit, settled) { settle(unit, self.without) } else { Some(settled.clone()) }
        };
        Some(Self { units: self.units.iter().map(unit).collect::<Option<_>>()?, ..*self })
    }

    /// Makes the chosen edits, and counts the places that there are.
    fn edit(&self, edit: Edit, sweeps: bool, chosen: Range<usize>) -> (Option<Self>, usize) {
        let mut picker = Picker::new(chosen);
        let edited = self.rewritten(|unit, settled| {
            edit(unit, Before { unit: &settled.unit, run: settled.detailed() }, &mut picker);
            if picker.edited && sweeps {
                edit::sweep_orphans(unit, &settled.unit);
            }
            std::mem::take(&mut picker.edited)
        });
        (edited, picker.seen)
    }

    fn unit_suspects(&self, wrong: &[usize]) -> Vec<Self> {
        if self.units.len() > 1 {
            let alone = wrong.iter().take(MOST_SUSPECTS).map(|wrong| self.keeping(|at| at == *wrong));
            return alone.chain(wrong.first().map(|first| self.keeping(|at| at <= *first))).collect();
        }
        let instrumented = self.rewritten(|unit, settled| {
            edit::instrument(unit, &settled.unit);
            true
        });
        instrumented
            .filter(|_| !wrong.is_empty())
            .and_then(|program| program.showing_values())
            .into_iter()
            .collect()
    }

    fn value_suspects(&self, line: usize) -> Vec<Self> {
        let mut observations = self
            .units
            .iter()
            .flat_map(|settled| settled.run.observed.iter().map(move |(at, _)| (settled, *at)));
        let Some((owner, at)) = observations.nth(line) else { return Vec::new() };
        let focus = |cut| {
            self.rewritten(|unit, settled| {
                edit::keep_only_observation(
                    unit,
                    if std::ptr::eq(settled, &**owner) { at } else { u32::MAX },
                    cut,
                );
                edit::sweep_orphans(unit, &settled.unit);
                true
            })
        };
        [true, false].into_iter().filter_map(focus).collect()
    }
}

impl Case for Program {
    fn sources(&self) -> Vec<Source> {
        print::program(self.units.iter().map(|settled| (&settled.unit, &settled.run)), self.harness)
    }

    fn expected(&self) -> String {
        self.harness.expected(self.units.iter().map(|settled| &settled.run))
    }

    fn sites(&self) -> Vec<FeatureSet> {
        let mut sites: Vec<FeatureSet> =
            self.units.iter().flat_map(|settled| settled.sites()).copied().collect();
        sites.extend((self.units.len() > 1).then(|| FeatureSet::of(&[Feature::EARLIER_CODE])));
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    fn features(&self) -> FeatureSet {
        let mut features: FeatureSet = self.units.iter().map(|settled| settled.features).collect();
        features.insert_if(self.units.len() > 1, Feature::EARLIER_CODE);
        features
    }

    fn weight(&self) -> u64 {
        let units: u64 = self.units.iter().map(|settled| settled.weight()).sum();
        let factor = if self.harness.style == Style::Checksum { CHECKSUM_FACTOR } else { 1 };
        units * factor + u64::from(self.harness.style != Style::Main) + u64::from(self.harness.scribbles)
    }

    fn passes(&self) -> Vec<Pass> {
        Step::all().map(Step::pass).collect()
    }

    fn edit_count(&self, pass: usize) -> usize {
        Step::all().nth(pass).map_or(0, |step| match step {
            Step::DropUnits => self.units.len() * usize::from(self.units.len() > 1),
            Step::DropChecksum => self.without_checksum().len(),
            Step::InUnits(pass) => self.edit(pass.edit, false, 0..0).1,
            Step::DropScaffolding => self.without_scaffolding().len(),
        })
    }

    fn edited(&self, pass: usize, edits: Range<usize>) -> Option<SharedCase> {
        let edited = match Step::all().nth(pass)? {
            Step::DropUnits => {
                Some(self.keeping(|at| !edits.contains(&at))).filter(|program| !program.units.is_empty())
            }
            Step::DropChecksum => self.without_checksum().into_iter().nth(edits.start),
            Step::InUnits(pass) => self.edit(pass.edit, pass.sweeps, edits).0,
            Step::DropScaffolding => self.without_scaffolding().into_iter().nth(edits.start),
        };
        edited.map(shared)
    }

    fn suspects(&self, actual: &str) -> Vec<SharedCase> {
        let expected = self.expected();
        let wrong: Vec<usize> = expected
            .lines()
            .zip(actual.lines())
            .enumerate()
            .filter(|(_, (right, got))| right != got)
            .map(|(line, _)| line)
            .collect();
        let suspects = match (self.harness.style, wrong.first()) {
            (Style::Checksum, _) => self.unit_suspects(&wrong),
            (_, Some(line)) => self.value_suspects(*line),
            _ => Vec::new(),
        };
        suspects.into_iter().map(shared).collect()
    }

    fn variants(&self) -> Vec<SharedCase> {
        let all = |edit: &Edit| {
            let (edit, count) = (*edit, self.edit(*edit, false, 0..0).1);
            (0..count).filter_map(move |at| self.edit(edit, false, at..at + 1).0)
        };
        edit::VARIATIONS.iter().flat_map(all).map(shared).collect()
    }

    fn without(&self, triggers: &[Trigger]) -> Option<(SharedCase, Vec<usize>)> {
        mute::without(self, triggers).map(|(program, held)| (shared(program), held))
    }

    fn without_others(&self, trigger: &Trigger) -> Option<SharedCase> {
        mute::without_others(self, trigger).map(shared)
    }
}
