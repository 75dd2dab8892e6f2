//! Generated pairs, and whatever edits make of them, print what they should under real compilers.

use std::fs;
use std::process::Command;

use dissent_generators::{Feature, FeatureSet, Generator, Recipe, SharedCase};

/// Runs the script in a folder that holds the case, and returns all that it printed.
fn output_of(case: &SharedCase, script: &str, rewrite: impl Fn(&str, String) -> String) -> String {
    let folder = tempfile::tempdir().unwrap();
    for source in case.sources() {
        let path = folder.path().join(&source.name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, rewrite(&source.name, source.text)).unwrap();
    }
    let output = Command::new("sh").args(["-ec", script]).current_dir(&folder).output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

fn assert_passes(case: &SharedCase, script: &str) {
    let output = output_of(case, script, |_, text| text);
    let sources = case.sources();
    let shown = sources.iter().map(|source| &source.text[..source.text.len().min(3000)]);
    assert!(output == case.expected(), "{script}\n{output}\n{}", shown.collect::<String>());
}

fn small(generator: Generator, seed: u64, kilobytes: u16) -> Recipe {
    let mut recipe = Recipe::new(generator, seed);
    recipe.profile.kilobytes = kilobytes;
    recipe
}

/// The case after some edits and variants, picked by the seed.
fn wandered(mut case: SharedCase, seed: u64) -> SharedCase {
    let mut choices = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
    let mut below = |bound: usize| {
        let mut bytes = [0; 8];
        choices.fill(&mut bytes);
        usize::try_from(u64::from_le_bytes(bytes) % bound.max(1) as u64).unwrap()
    };
    for _ in 0..80 {
        let pass = below(case.passes().len()).max(1);
        let at = below(case.edit_count(pass));
        case = case.edited(pass, at..at + 1).unwrap_or(case);
        if below(4) == 0 {
            let mut variants = case.variants();
            case = variants.drain(..).nth(below(40)).unwrap_or(case);
        }
    }
    case
}

const GCC: &str = "gcc -w -Wno-psabi -Wno-packed-bitfield-compat";
const GO: &str = "go build -o program . && ./program";

#[test]
fn c_pairs_pass_between_gcc_levels_and_under_sanitizers() {
    for seed in 0..3 {
        let case = small(Generator::AbiC, seed, 20).generate();
        assert_passes(&case, &format!("{GCC} -O2 -c caller.c; {GCC} caller.o checker.c; ./a.out"));
        assert_passes(&case, &format!("{GCC} -fsanitize=address,undefined *.c; ./a.out"));
    }
}

#[test]
fn edited_c_pairs_pass() {
    for seed in 0..12 {
        assert_passes(
            &wandered(small(Generator::AbiC, seed, 2).generate(), seed),
            &format!("{GCC} *.c; ./a.out"),
        );
    }
}

#[test]
fn a_freestanding_c89_pair_needs_nothing_more() {
    let mut recipe = small(Generator::AbiC, 5, 60);
    recipe.profile.freestanding = true;
    recipe.profile.without = Feature::all()
        .filter(|feature| feature.standard() != dissent_generators::Standard::C89)
        .collect::<FeatureSet>();
    let script = "gcc -std=c89 -pedantic-errors -Wno-psabi -ffreestanding -c *.c
        nm -u *.o | grep -v -e ' f[0-9]' -e dissent_put -e '\\.o:' -e '^$' -e GLOBAL_OFFSET -e stack_chk && exit
        echo 'int putchar(int); void dissent_put(int byte) { putchar(byte); }' > put.c
        gcc put.c *.o; ./a.out";
    assert_passes(&recipe.generate(), script);
}

#[test]
fn a_crash_in_one_c_function_hides_no_other() {
    let case = small(Generator::AbiC, 1, 4).generate();
    let sabotage = |name: &str, text: String| match name {
        "caller.c" => text.replace("call_f2(void) {", "call_f2(void) { *(volatile int *)0 = 0;"),
        _ => text,
    };
    let output = output_of(&case, &format!("{GCC} *.c; ./a.out"), sabotage);
    assert_eq!(output, format!("done\ndone\nf2: crashed\n{}", "done\n".repeat(6)));
}

#[test]
fn a_c_mismatch_names_function_path_and_both_values() {
    let case = small(Generator::AbiC, 1, 10).generate();
    let script = format!("{GCC} -fpack-struct -c caller.c; {GCC} caller.o checker.c; ./a.out");
    let output = output_of(&case, &script, |_, text| text);
    let is_full = |line: &str| [": p", ".a", ": expected ", ", got "].iter().all(|part| line.contains(part));
    assert!(output.lines().any(|line| line.starts_with('f') && is_full(line)), "{output}");
}

#[test]
fn go_programs_pass() {
    for seed in 0..3 {
        assert_passes(&small(Generator::AbiGo, seed, 24).generate(), GO);
    }
}

#[test]
fn edited_go_programs_pass() {
    for seed in 0..4 {
        let case = wandered(small(Generator::AbiGo, seed, 3).generate(), seed);
        assert_passes(&case, GO);
        assert_passes(&case.edited(0, 1..case.edit_count(0)).unwrap(), GO);
    }
}

#[test]
fn every_way_of_comparing_go_values_sees_a_changed_one() {
    const COMPARISONS: [Feature; 3] =
        [Feature::GO_PARTLY_USED, Feature::GO_EQUALITY, Feature::GO_REFLECT_COMPARE];
    for comparison in COMPARISONS {
        let mut recipe = small(Generator::AbiGo, 1, 8);
        recipe.profile.focus = FeatureSet::of(&[comparison, Feature::GO_STRUCT, Feature::GO_BOOL]);
        recipe.profile.without = FeatureSet::of(&COMPARISONS) - recipe.profile.focus;
        recipe.profile.without.insert(Feature::GO_GLOBAL);
        let case = recipe.generate();
        // Only fields change, and only on the caller's side.
        let sabotage = |name: &str, text: String| {
            if name.starts_with("caller") { text.replace(": true", ": false") } else { text }
        };
        let output = output_of(&case, GO, sabotage);
        assert!(case.features().contains(comparison));
        let is_of_this_kind =
            |line: &&str| line.contains(": expected T") == (comparison == Feature::GO_EQUALITY);
        let mut complaints = output.lines().filter(|line| line.starts_with('F') && line.contains("false"));
        assert!(complaints.any(|line| is_of_this_kind(&line)), "{comparison}: {output}");
    }
}
