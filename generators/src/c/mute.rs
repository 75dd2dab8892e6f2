//! Takes known triggers out of a program.

use std::sync::Arc;

use super::program::Program;
use super::settle::{Settled, remove, settle};
use super::sites::Owner;
use crate::{Case, Feature, FeatureSet, Trigger};

/// Mending one trigger away can bring in another; a unit that still holds one after this is dropped.
const MOST_ROUNDS: usize = 3;
/// The sites that a control edit takes out of one unit, at most.
const MOST_CONTROLS: usize = 3;

/// The combinations that a unit must hold for the trigger to be taken out of it.
fn needs(trigger: &Trigger, program: &Program) -> Option<Vec<FeatureSet>> {
    let combinations = trigger.combinations();
    if !trigger.features().contains(Feature::EARLIER_CODE) {
        return (!combinations.is_empty()).then(|| combinations.to_vec());
    }
    // It spans units, so one part of it goes from them all.
    let first = combinations.iter().find(|combination| !combination.contains(Feature::EARLIER_CODE));
    first.filter(|_| trigger.is_held_by(&program.sites())).map(|first| vec![*first])
}

fn all_sites(settled: &Settled) -> Vec<(Owner, FeatureSet)> {
    let mut sites = Vec::new();
    settled.each_site(|owner, site| sites.push((owner, site)));
    sites
}

/// The places of the rarest combination, which is the least that has to go. None if the unit lacks one.
fn culprits(sites: &[(Owner, FeatureSet)], needs: &[FeatureSet]) -> Vec<Owner> {
    let places = |needed: &FeatureSet| {
        sites.iter().filter(|(_, site)| needed.is_subset(site)).map(|(owner, _)| *owner).collect::<Vec<_>>()
    };
    needs.iter().map(places).min_by_key(Vec::len).unwrap_or_default()
}

fn settled_without(settled: &Settled, owners: Vec<Owner>, program: &Program) -> Option<Arc<Settled>> {
    let mut unit = settled.unit.clone();
    remove(&mut unit, owners);
    settle(unit, program.without)
}

pub fn without(program: &Program, triggers: &[Trigger]) -> Option<(Program, Vec<usize>)> {
    let needs: Vec<(usize, Vec<FeatureSet>, FeatureSet)> = (triggers.iter().enumerate())
        .filter_map(|(at, trigger)| {
            needs(trigger, program).map(|needs| (at, needs.clone(), needs.into_iter().collect()))
        })
        .collect();
    let mut held = Vec::new();
    let mut mute = |original: &Arc<Settled>| {
        let mut settled = original.clone();
        for _ in 0..=MOST_ROUNDS {
            let possible: Vec<_> =
                needs.iter().filter(|(_, _, features)| features.is_subset(&settled.features)).collect();
            let sites = if possible.is_empty() { Vec::new() } else { all_sites(&settled) };
            let mut owners = Vec::new();
            for (at, needs, _) in possible {
                let mut found = culprits(&sites, needs);
                held.extend((!found.is_empty()).then_some(*at));
                owners.append(&mut found);
            }
            if owners.is_empty() {
                return Some(settled);
            }
            settled = settled_without(&settled, owners, program)?;
        }
        None
    };
    let units = program.units.iter().filter_map(&mut mute).collect();
    held.sort_unstable();
    held.dedup();
    (!held.is_empty()).then(|| (Program { units, ..*program }, held))
}

pub fn without_others(program: &Program, trigger: &Trigger) -> Option<Program> {
    let needs = needs(trigger, program)?;
    let control = |settled: &Arc<Settled>| {
        let sites = all_sites(settled);
        let count = culprits(&sites, &needs).len().min(MOST_CONTROLS);
        let guilty = |owner: &Owner| {
            sites
                .iter()
                .any(|(other, site)| other == owner && needs.iter().any(|needed| needed.is_subset(site)))
        };
        let mut operations = Vec::new();
        settled.unit.walk(&mut |node| match node {
            super::walk::Node::Expr(expr)
                if count > 0 && expr.ty.is_arithmetic() && !expr.args.is_empty() =>
            {
                operations.push(Owner::Node(expr.id))
            }
            _ => {}
        });
        let spread = operations.iter().step_by(operations.len() / (count + 1) + 1).skip(1);
        let others: Vec<Owner> = spread.filter(|owner| !guilty(owner)).take(count).copied().collect();
        if others.is_empty() {
            settled.clone()
        } else {
            settled_without(settled, others, program).unwrap_or_else(|| settled.clone())
        }
    };
    Some(Program { units: program.units.iter().map(control).collect(), ..*program })
}
