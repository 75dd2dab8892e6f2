//! A case id gives the same bytes on every machine.

use dissent_generators::{Feature, FeatureSet, Generator, IdError, Recipe, Target, Trigger};

/// A change of these hashes has to raise the generator's version.
#[test]
fn golden_hashes() {
    let hash = |generator: Generator| {
        let mut hasher = blake3::Hasher::new();
        for case in (0..8).map(|seed| Recipe::new(generator, seed).generate()) {
            for source in case.sources() {
                hasher.update(source.text.as_bytes());
            }
            hasher.update(case.expected().as_bytes());
        }
        format!("{} {} {}", generator.name(), generator.version(), &hasher.finalize().to_hex()[..16])
    };
    assert_eq!(crate::GENERATORS.map(hash), ["smith 1 69502a2ada7871a1", "lang 1 dc5b82cfa69ee129"]);
}

#[test]
fn an_id_holds_the_whole_recipe() {
    let mut recipe = Recipe::new(Generator::Lang, u64::MAX);
    assert_eq!(recipe.to_string(), "lang.1.18446744073709551615");
    recipe.profile.target = Target { big_endian: true, int_size: 2, long_size: 4, ..Target::LP64 };
    recipe.profile.without = FeatureSet::EMPTY;
    recipe.profile.focus.insert(Feature::GOTO);
    (recipe.profile.freestanding, recipe.profile.kilobytes) = (true, 3);
    recipe.mutes.push(Trigger::new([FeatureSet::of(&[Feature::BOOL, Feature::SHIFT])]));
    assert_eq!(recipe.to_string().parse(), Ok(recipe.clone()));
    let labelled = recipe.labelled_sources(&recipe.generate());
    assert_eq!(Recipe::from_header(&labelled[0].text), Some(Ok(recipe)));
}

#[test]
fn bad_ids_are_refused() {
    assert!(matches!("smith.999.1".parse::<Recipe>(), Err(IdError::OtherVersion { theirs: 999, .. })));
    for id in ["", "42", "smith", "smith.1", "smith.1.x", "smith.1.1.!", "smith.1.1.vvvvvvvv", "csmith.1.1"] {
        assert_eq!(id.parse::<Recipe>(), Err(IdError::Malformed(id.to_owned())));
    }
}

#[test]
fn a_larger_case_begins_with_the_units_of_a_smaller_one() {
    let [small, large] =
        [8, 48].map(|kilobytes| crate::recipe(Generator::Lang, 5, kilobytes).generate().expected());
    let settled = small.len() / 2;
    assert_eq!(small[..settled], large[..settled]);
}
