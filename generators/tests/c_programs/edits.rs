//! Edits, variants and muting keep a program valid, and do what they say.

use dissent_generators::{Feature, FeatureSet, Generator, SharedCase, Trigger};

use crate::{GENERATORS, output, recipe};

#[track_caller]
fn is_valid(case: &SharedCase, what: &str) {
    let compiler = "gcc -Werror=return-type -Werror=incompatible-pointer-types -Werror=int-conversion -fsanitize=undefined -fno-sanitize-recover=all";
    assert_eq!(output(compiler, &case.sources()), Ok(case.expected()), "{what}\n{}", case.sources()[0].text);
}

#[test]
fn every_pass_keeps_programs_valid() {
    let mut made = vec![0; recipe(Generator::Lang, 0, 1).generate().passes().len()];
    for (generator, seed) in
        GENERATORS.into_iter().flat_map(|generator| (0..12).map(move |seed| (generator, seed)))
    {
        let mut case = recipe(generator, seed, 5).generate();
        for (pass, made) in made.iter_mut().enumerate() {
            let count = case.edit_count(pass);
            for at in [count / 2, count / 3].into_iter().filter(|at| *at < count) {
                if let Some(edited) = case.edited(pass, at..at + 1) {
                    (case, *made) = (edited, *made + 1);
                }
            }
            if pass % 10 == seed as usize % 10 {
                is_valid(&case, &format!("{generator:?} {seed} after pass {pass}"));
            }
        }
    }
    assert!(!made.contains(&0), "{made:?}");
}

#[test]
fn variants_are_valid() {
    for seed in 0..10 {
        let variants = recipe(Generator::Lang, seed, 1).generate().variants();
        assert!(!variants.is_empty());
        variants
            .iter()
            .step_by(variants.len() / 3 + 1)
            .for_each(|variant| is_valid(variant, &format!("seed {seed}")));
    }
}

#[test]
fn muting_takes_out_the_combination_and_leaves_its_features() {
    let trigger = Trigger::new([FeatureSet::of(&[Feature::BOOL, Feature::COMPOUND_ASSIGN])]);
    let holding = (0..)
        .map(|seed| recipe(Generator::Lang, seed, 48))
        .filter(|recipe| trigger.is_held_by(&recipe.generate().sites()));
    for mut recipe in holding.take(3) {
        assert!(trigger.is_held_by(&recipe.generate().without_others(&trigger).unwrap().sites()));
        recipe.mutes = vec![trigger.clone(), Trigger::new([FeatureSet::of(&[Feature::BIT_INT])])];
        let muted = recipe.generate_and_trim();
        assert_eq!(recipe.mutes, std::slice::from_ref(&trigger));
        assert!(!trigger.is_held_by(&muted.sites()));
        assert!(trigger.features().is_subset(&muted.features()));
        assert_eq!(
            recipe.to_string().parse::<dissent_generators::Recipe>().unwrap().generate().sources(),
            muted.sources()
        );
        is_valid(&muted, &recipe.to_string());
    }
}

#[test]
fn a_feature_that_is_switched_off_never_appears() {
    for generator in GENERATORS {
        let mut recipe = recipe(generator, 3, 48);
        recipe.profile.focus = FeatureSet::of(&[Feature::REMAINDER, Feature::DIVIDE, Feature::STRUCT]);
        let text = |recipe: &dissent_generators::Recipe| recipe.generate().sources().swap_remove(0).text;
        assert!(text(&recipe).contains(" % ") && text(&recipe).contains("struct"));
        recipe.profile.without |=
            FeatureSet::of(&[Feature::REMAINDER, Feature::STRUCT, Feature::ALIGNMENT_TEST]);
        assert!(!text(&recipe).contains(" % ") && !text(&recipe).contains("struct"));
    }
}

#[test]
fn a_feature_in_focus_is_in_every_case() {
    for seed in 0..10 {
        let mut recipe = recipe(Generator::Lang, seed, 48);
        recipe.profile.focus.insert(Feature::CASE_RANGE);
        recipe.profile.focus.insert(Feature::SWITCH);
        assert!(recipe.generate().features().contains(Feature::CASE_RANGE), "{recipe}");
    }
}
