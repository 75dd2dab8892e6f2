//! Any bytes give a case that can be printed, edited, varied and muted.
#![no_main]

use dissent_generators::{Generator, Profile, Trigger};
use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [generator, pass, edit, rest @ ..] = bytes else { return };
    let generator = Generator::ALL[usize::from(*generator) % Generator::ALL.len()];
    let case = generator.arbitrary_case(&Profile::default(), &mut Unstructured::new(rest)).unwrap();
    assert!(!case.sources().is_empty());
    let pass = usize::from(*pass) % case.passes().len();
    if let Some(at) = usize::from(*edit).checked_rem(case.edit_count(pass))
        && let Some(edited) = case.edited(pass, at..at + 1)
    {
        assert!(!edited.sources().is_empty());
    }
    let trigger = Trigger::new(case.sites().into_iter().nth(usize::from(*edit) % 16));
    if let Some((muted, _)) = case.without(std::slice::from_ref(&trigger)) {
        assert!(!muted.sources().is_empty());
    }
});
