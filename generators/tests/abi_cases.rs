//! What `abi-c` and `abi-go` promise the reducer and the keyer, with no compiler.

use dissent_generators::{
    Feature, FeatureSet, Generator, GoOptions, Profile, Recipe, SharedCase, Source, Trigger,
};

const GENERATORS: [Generator; 2] = [Generator::AbiC, Generator::AbiGo];

fn case(generator: Generator, seed: u64, change: impl FnOnce(&mut Profile)) -> SharedCase {
    let mut recipe = Recipe::new(generator, seed);
    change(&mut recipe.profile);
    recipe.generate()
}

fn trigger(names: &[&str]) -> Trigger {
    Trigger::new([names.iter().map(|name| name.parse::<Feature>().unwrap()).collect::<FeatureSet>()])
}

fn text(case: &SharedCase) -> String {
    case.sources().into_iter().map(|Source { name, text }| name + &text).collect()
}

/// Takes the first edit that keeps the trigger, until there is none.
fn reduced(mut case: SharedCase, trigger: &Trigger) -> SharedCase {
    let holds = |case: &SharedCase| case.without(std::slice::from_ref(trigger)).is_some();
    assert!(holds(&case), "no case holds {trigger}");
    loop {
        let mut edits = (0..case.passes().len())
            .flat_map(|pass| (0..case.edit_count(pass)).map(move |at| (pass, at)))
            .filter_map(|(pass, at)| case.edited(pass, at..at + 1));
        let Some(smaller) = edits.find(holds) else { return case };
        assert!(smaller.weight() < case.weight());
        case = smaller;
    }
}

#[test]
fn a_seed_keeps_its_bytes() {
    let hash =
        |generator| blake3::hash(text(&case(generator, 1, |_| {})).as_bytes()).to_hex()[..12].to_owned();
    assert_eq!(GENERATORS.map(hash), ["d5793bec296c", "1059a96c44b3"], "raise the generator's version");
}

#[test]
fn every_feature_occurs() {
    let with_pragma = GoOptions { pragma: Some("registerparams".into()), ..GoOptions::default() };
    let cases = GENERATORS.into_iter().flat_map(|generator| (0..12).map(move |seed| (generator, seed)));
    let seen: FeatureSet = cases
        .map(|(generator, seed)| {
            case(generator, seed, |profile| profile.go = Some(with_pragma.clone())).features()
        })
        .collect();
    let is_ours = |feature: &Feature| feature.name().starts_with("abi-") || feature.name().starts_with("go-");
    assert_eq!(Feature::all().filter(is_ours).collect::<FeatureSet>() - seen, FeatureSet::EMPTY);
}

#[test]
fn any_feature_can_be_switched_off() {
    for generator in GENERATORS {
        let small = |without: Option<Feature>| {
            case(generator, 3, |profile| {
                profile.kilobytes = 24;
                profile.without.insert_if(without.is_some(), without.unwrap_or(Feature::GOTO));
            })
        };
        for feature in small(None).features().iter().filter(|feature| *feature != Feature::ABI_CALL) {
            let case = small(Some(feature));
            assert!(!case.features().contains(feature), "{feature} is still there");
            assert!(case.expected().lines().count() > 40, "{feature} took the functions with it");
        }
    }
}

#[test]
fn muting_takes_out_the_combination_and_leaves_its_features() {
    for (generator, names) in [
        (Generator::AbiC, ["abi-result", "abi-mixed-words"]),
        (Generator::AbiGo, ["go-equality", "go-struct"]),
    ] {
        let muted = trigger(&names);
        let whole = case(generator, 1, |profile| profile.focus = muted.features());
        let absent = trigger(&["goto"]);
        let (rest, held) = whole.without(&[absent, muted.clone()]).unwrap();
        assert_eq!(held, [1]);
        assert!(!muted.is_held_by(&rest.sites()));
        assert!(muted.features().is_subset(&rest.features()));
        assert_eq!(rest.expected(), whole.expected(), "every function stays");

        let control = whole.without_others(&muted).unwrap();
        assert!(muted.is_held_by(&control.sites()) && control.weight() < whole.weight());
    }
}

#[test]
fn different_cases_reduce_to_the_same_sites() {
    for (generator, names) in [
        (Generator::AbiC, &["abi-argument", "abi-aggregate", "abi-last-register"][..]),
        (Generator::AbiC, &["int128", "abi-too-few-registers"]),
        (Generator::AbiGo, &["go-defer", "go-escape", "go-map"]),
    ] {
        let needed = trigger(names);
        let key = |seed| {
            let case = reduced(case(generator, seed, |profile| profile.focus = needed.features()), &needed);
            assert!(text(&case).lines().count() < 50, "{}", text(&case));
            Trigger::new(case.sites()).key()
        };
        assert_eq!([key(2), key(3)], [key(1), key(1)]);
    }
}

#[test]
fn a_reduced_go_case_holds_only_the_helpers_that_it_uses() {
    let needed = trigger(&["go-argument", "go-string"]);
    let case = reduced(case(Generator::AbiGo, 1, |profile| profile.focus = needed.features()), &needed);
    let names: Vec<_> = case.sources().into_iter().map(|source| source.name).collect();
    assert_eq!(names, ["main.go", "go.mod"]);
    assert_eq!(text(&case).matches("func ").count(), 2, "{}", text(&case));
}

#[test]
fn suspects_follow_the_output() {
    for (generator, name) in [(Generator::AbiC, "f"), (Generator::AbiGo, "F")] {
        let whole = case(generator, 1, |_| {});
        let only = |number: usize| {
            let from_there = whole.edited(0, 0..number).unwrap();
            text(&from_there.edited(0, 1..from_there.edit_count(0)).unwrap())
        };
        let last = |output: &str| whole.suspects(output).last().map(text);
        assert_eq!(last(&format!("{name}7: p1: expected 1, got 2\n{}", whole.expected())), Some(only(7)));
        assert_eq!(last("done\ndone\ndone\n"), Some(only(3)), "the fourth function died");
        assert_eq!(last(&whole.expected()), None);
    }
}

#[test]
fn masks_select_functions_and_leave_them_as_they_were() {
    let with = |package_mask, function_mask| {
        let options = GoOptions {
            packages: 3,
            functions: Some(5),
            package_mask,
            function_mask,
            ..GoOptions::default()
        };
        case(Generator::AbiGo, 4, |profile| profile.go = Some(options))
    };
    let (whole, masked) = (with(vec![], vec![]), with(vec![1], vec![3, 4]));
    assert_eq!(whole.sources().len(), 8);
    let by_edits = whole.edited(0, 10..15).unwrap().edited(0, 0..8).unwrap();
    assert_eq!(text(&masked), text(&by_edits));
}
