//! Real compilers print what the evaluator expects, and their sanitizers find nothing.

use arbitrary::Unstructured;
use dissent_generators::{Feature, FeatureSet, Profile, Recipe, Standard, Target, probe};

use crate::{GENERATORS, output, recipe};

/// `__int128` multiplication under UBSan needs compiler-rt.
const SANITIZED: [&str; 2] = [
    "clang-22 -w -fsanitize=undefined,address -fno-sanitize-recover=all --rtlib=compiler-rt",
    "clang-22 -w -fsanitize=memory",
];

#[track_caller]
fn agrees(compiler: &str, recipe: &Recipe) {
    let case = recipe.generate();
    assert_eq!(output(compiler, &case.sources()), Ok(case.expected()), "{recipe} with {compiler}");
}

/// clang divides a narrow `_Atomic` integer as if it were unsigned: see `findings/known/`.
fn avoiding_known_bugs(mut recipe: Recipe) -> Recipe {
    recipe.profile.without.insert(Feature::ATOMIC);
    recipe
}

#[test]
fn gcc_agrees() {
    for (generator, seed) in
        GENERATORS.into_iter().flat_map(|generator| (0..5).map(move |seed| (generator, seed)))
    {
        agrees("gcc -w -O0", &recipe(generator, seed, 24));
        agrees("gcc -w -O3", &recipe(generator, seed, 24));
    }
}

#[test]
fn clang_and_its_sanitizers_agree() {
    for (generator, seed) in
        GENERATORS.into_iter().flat_map(|generator| (5..9).map(move |seed| (generator, seed)))
    {
        for compiler in ["clang-22 -w -O0", "clang-22 -w -O3"].into_iter().chain(SANITIZED) {
            agrees(compiler, &avoiding_known_bugs(recipe(generator, seed, 24)));
        }
    }
}

#[test]
fn each_standard_gets_only_its_own_features() {
    for (standard, flag) in [(Standard::C89, "c89"), (Standard::C99, "c99"), (Standard::C11, "c11")] {
        for (generator, seed) in
            GENERATORS.into_iter().flat_map(|generator| (0..3).map(move |seed| (generator, seed)))
        {
            let mut recipe = recipe(generator, seed, 24);
            recipe.profile.without |=
                Feature::all().filter(|feature| feature.standard() > standard).collect();
            agrees(&format!("gcc -std={flag} -pedantic-errors -Wno-overflow"), &recipe);
        }
    }
}

#[test]
fn an_unsigned_char_is_modelled() {
    let unsigned = "gcc -w -funsigned-char";
    let target = probe::read_target(&output(unsigned, &probe::target_programs(false)[..1]).unwrap()).unwrap();
    assert!(!target.char_is_signed);
    for generator in GENERATORS {
        let mut recipe = recipe(generator, 1, 48);
        recipe.profile.target = target;
        agrees(unsigned, &recipe);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn gcc_passes_the_probes_of_the_default_profile() {
    let printed = output("gcc -w", &probe::target_programs(false)[..1]).unwrap();
    assert_eq!(probe::read_target(&printed), Some(Target::LP64));
    assert_eq!(probe::read_target("garbled"), None);
    let shared = probe::program(probe::probed() - Profile::default().without, &Target::LP64, false);
    assert_eq!(output("gcc -w", &shared.sources), Ok(shared.expected));
    let lacking = probe::program(FeatureSet::of(&[Feature::VLA]), &Target::LP64, false);
    assert!(output("gcc -Werror=vla", &lacking.sources).is_err());
}

#[test]
fn any_bytes_give_a_valid_program() {
    let mut noise = vec![0; 4000];
    for round in 0..400u32 {
        blake3::Hasher::new().update(&round.to_le_bytes()).finalize_xof().fill(&mut noise);
        let bytes = match round % 200 {
            0 => Vec::new(),
            1..40 => vec![noise[0]; 4000],
            40 => vec![0; 4000],
            41 => vec![255; 4000],
            _ => noise[..round as usize * 10].to_vec(),
        };
        let case = GENERATORS[round as usize / 200]
            .arbitrary_case(&Profile::default(), &mut Unstructured::new(&bytes))
            .unwrap();
        assert!(!case.expected().is_empty(), "round {round}");
        if round % 20 < 2 {
            assert_eq!(output("gcc -w", &case.sources()), Ok(case.expected()), "round {round}");
        }
    }
}
