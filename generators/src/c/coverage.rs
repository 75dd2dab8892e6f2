//! Tests that the generators run what they emit, and reach all of the vocabulary.

use std::sync::{Arc, Mutex};

use super::settle::Settled;
use super::sites::Owner;
use super::tree::StmtKind;
use super::walk::Node;
use super::{build, lang, smith};
use crate::draw::Draw;
use crate::{Feature as F, FeatureSet, Profile};

fn units(
    seeds: u64,
    unit: fn(build::Builder<'_>) -> Option<Arc<Settled>>,
    swarm: usize,
) -> Vec<Arc<Settled>> {
    let (profile, all) =
        (Profile { without: FeatureSet::EMPTY, ..Profile::default() }, Mutex::new(Vec::new()));
    for seed in 0..seeds {
        build::program(&profile, &mut |stream| Draw::seeded("coverage", seed, stream), swarm, |builder| {
            unit(builder).inspect(|settled| all.lock().unwrap().push(settled.clone()))
        });
    }
    all.into_inner().unwrap()
}

fn executed_sites(units: &[Arc<Settled>]) -> Vec<FeatureSet> {
    let mut sites = Vec::new();
    for settled in units {
        let ran = |id: u32| settled.detailed().visits[id as usize].ran;
        settled.each_site(|owner, site| match owner {
            Owner::Node(id) | Owner::Initializer(id) if !ran(id) => {}
            Owner::Function(id) | Owner::Style(id)
                if !settled.unit.function(id).body.iter().any(|stmt| ran(stmt.id)) => {}
            _ => sites.push(site),
        });
    }
    sites
}

#[test]
fn lang_executes_every_feature() {
    let executed: FeatureSet = executed_sites(&units(40, lang::unit, lang::SWARM)).into_iter().collect();
    let all: FeatureSet = F::all().take(super::vocabulary::ROWS.len()).collect();
    // One belongs to whole programs, and the other to `smith`.
    assert_eq!(all - executed - FeatureSet::of(&[F::RECURSION]), FeatureSet::of(&[F::EARLIER_CODE]));
}

#[test]
fn smith_executes_what_csmith_has_and_more() {
    let units = units(30, smith::unit, smith::SWARM);
    let executed: FeatureSet = executed_sites(&units).into_iter().collect();
    let wanted = "char short wide long-long bool floating array nested-aggregate struct union bit-field packed pragma-pack \
        const volatile pointer-to-pointer struct-argument struct-return assignment-value comma loop do-while break \
        continue goto switch recursion function-pointer pointer-arithmetic restrict vla varargs designator";
    let wanted: FeatureSet = wanted.split_whitespace().map(|name| name.parse::<F>().unwrap()).collect();
    assert_eq!(wanted - executed, FeatureSet::EMPTY);

    let (mut all, mut ran) = (0, 0);
    for settled in &units {
        settled.unit.walk(&mut |node| match node {
            // Observations always run, and would flatter the share.
            Node::Stmt(stmt) if !matches!(stmt.kind, StmtKind::Observe(_)) => {
                (all, ran) = (all + 1, ran + usize::from(settled.run.visits[stmt.id as usize].ran))
            }
            _ => {}
        });
    }
    println!("{ran} of {all} statements run");
    assert!(ran * 100 >= all * 75);
}

/// Combinations that compilers are known to get wrong have to come from the general grammar, and soon.
#[test]
fn lang_reaches_rare_combinations() {
    let sites = executed_sites(&units(100, lang::unit, lang::SWARM));
    let combinations: &[&[F]] = &[
        &[F::BOOL, F::COMPOUND_ASSIGN],
        &[F::BOOL, F::STATIC_STORAGE, F::CONVERSION],
        &[F::EMPTY_STRING, F::STRUCT, F::DESIGNATOR],
        &[F::NESTED_DESIGNATOR, F::DESIGNATOR_CONTINUE, F::ARRAY, F::STRUCT],
        &[F::BRACE_ELISION, F::DYNAMIC_INITIALIZER, F::STRUCT],
        &[F::INITIALIZER_OVERRIDE, F::STATIC_STORAGE],
        &[F::VLA, F::TYPEDEF],
        &[F::VLA, F::INCREMENT, F::POINTER_TO_ARRAY],
        &[F::BIT_FIELD, F::UNSIGNED, F::ORDER],
        &[F::WIDE_BIT_FIELD, F::UNSIGNED],
        &[F::SWITCH, F::BIG_CONSTANT],
        &[F::COMPOUND_ASSIGN, F::UNSIGNED, F::FLOAT],
        &[F::NON_FINITE, F::ORDER],
        &[F::STRUCT_ARGUMENT, F::LONG_DOUBLE],
        &[F::CONDITIONAL, F::FLOATING, F::STATIC_STORAGE],
        &[F::CAST, F::CHAR, F::SHORT, F::UNSIGNED],
    ];
    for combination in combinations {
        assert!(sites.iter().any(|site| FeatureSet::of(combination).is_subset(site)), "{combination:?}");
    }
}

#[test]
fn a_freestanding_program_keeps_within_its_sizes() {
    let profile = Profile { freestanding: true, kilobytes: 3, ..Profile::default() };
    let mut largest = 0;
    for seed in 0..60 {
        let drawn = Mutex::new(Vec::new());
        let mut streams = |stream| Draw::seeded("coverage", seed, stream);
        let case = build::program(&profile, &mut streams, smith::SWARM, |builder| {
            smith::unit(builder).inspect(|settled| drawn.lock().unwrap().push(Arc::downgrade(settled)))
        });
        let kept: Vec<_> = drawn.into_inner().unwrap().iter().filter_map(std::sync::Weak::upgrade).collect();
        let data: usize = kept.iter().map(|unit| unit.run.data).sum();
        assert!(data <= 3 << 10 && kept.iter().all(|unit| unit.run.stack <= 1 << 10), "seed {seed}");
        assert!(case.sources()[0].text.len() <= 9 << 10, "seed {seed}");
        largest = largest.max(data);
    }
    assert!(largest > 1 << 10);
}
