//! Small programs that tell which target a C compiler builds for and which features it has.

mod table;

use super::print::put;
use super::types::Int;
use crate::{Feature, FeatureSet, Source, Target};
use table::PROBES;

pub struct Probe {
    pub sources: Vec<Source>,
    pub expected: String,
}

/// Defines `say`, which prints a string.
fn voice(freestanding: bool) -> &'static str {
    if freestanding {
        "void dissent_put(int);\nstatic void say(const char *text) { while (*text) dissent_put(*text++); }\n"
    } else {
        "int printf(const char *, ...);\nstatic void say(const char *text) { printf(\"%s\", text); }\n"
    }
}

/// The least that a compiler must build and run.
pub fn hello(freestanding: bool) -> Probe {
    let text = format!("{}int main(void) {{ say(\"ok\\n\"); return 0; }}\n", voice(freestanding));
    Probe { sources: vec![Source::new("case.c", text)], expected: "ok\n".into() }
}

/// What every feature's probe is built in, with no feature.
pub fn control(freestanding: bool) -> Probe {
    let text = format!(
        "{}static int probe(void) {{ return 1; }}\nint main(void) {{\n{}    return 0;\n}}\n",
        voice(freestanding),
        call("probe", "nothing")
    );
    Probe { sources: vec![Source::new("case.c", text)], expected: "nothing 1\n".into() }
}

fn call(function: &str, name: &str) -> String {
    format!("    say({function}() ? \"{name} 1\\n\" : \"{name} 0\\n\");\n")
}

/// Programs whose output [`read_target`] reads. Try them in order: the later ones ask for less.
pub fn target_programs(freestanding: bool) -> Vec<Source> {
    let program = |(widest, has_long_double): (&str, bool)| {
        let extended = if has_long_double { "long double" } else { "char" };
        let scale = u8::from(has_long_double);
        let mut text = voice(freestanding).to_owned();
        put!(
            &mut text,
            "struct scalar {{ char c; {widest} x; }};\nstruct extended {{ char c; {extended} x; }};\n"
        );
        text.push_str(
            "static void fact(int n) { char text[2]; text[0] = (char)('A' + n); text[1] = 0; say(text); }\n",
        );
        text.push_str(
            "int main(void) {\n    int one = 1, minus = -2, large = 200;\n    char c = (char)minus;\n",
        );
        let facts = [
            "sizeof(short) == 2 && minus >> 1 == -1 && (signed char)large == -56 && (unsigned char)minus == 254",
            "c < 0",
            "*(char *)&one == 0",
            "sizeof(int)",
            "sizeof(long)",
            "sizeof(char *)",
            &format!("sizeof(struct scalar) - sizeof({widest})"),
            &format!("{scale} * sizeof({extended})"),
            &format!("{scale} * (sizeof(struct extended) - sizeof({extended}))"),
        ];
        facts.iter().for_each(|fact| put!(&mut text, "    fact({fact});\n"));
        Source::new("case.c", text + "    say(\"\\n\");\n    return 0;\n}\n")
    };
    [("long long", true), ("long long", false), ("long", false)].into_iter().map(program).collect()
}

/// `None` if the output is garbled, or tells of a target that the model cannot stand for.
pub fn read_target(output: &str) -> Option<Target> {
    let facts: Vec<u8> = output.trim().bytes().map(|letter| letter.wrapping_sub(b'A')).collect();
    let [
        1,
        signed,
        big,
        int_size,
        long_size,
        pointer_size,
        scalar_align,
        long_double_size,
        long_double_align,
    ] = facts[..]
    else {
        return None;
    };
    let target = Target {
        char_is_signed: signed == 1,
        big_endian: big == 1,
        int_size,
        long_size,
        pointer_size,
        scalar_align,
        long_double_size,
        long_double_align,
    };
    target.is_modelled().then_some(target)
}

/// The features that have a probe.
pub fn probed() -> FeatureSet {
    PROBES.iter().map(|row| row.feature).collect()
}

/// Whether the feature's probe asks about an implementation's choice, so that another output
/// only switches the feature off. Another output from any other probe is a miscompile.
pub fn is_a_choice(feature: Feature) -> bool {
    PROBES.iter().any(|row| row.feature == feature && row.is_a_choice)
}

/// One program that probes all these features, each printing the line `NAME 1`.
/// Where it fails to build or run, split the set.
pub fn program(features: FeatureSet, target: &Target, freestanding: bool) -> Probe {
    let (mut text, mut calls, mut expected) = (voice(freestanding).to_owned(), String::new(), String::new());
    let size_t = super::print::int_name(Int::size_t(target));
    // `setjmp.h` may define `__attribute__` away, so its probe comes last in the table.
    for (number, row) in PROBES.iter().enumerate().filter(|(_, row)| features.contains(row.feature)) {
        // A freestanding program has no library to call.
        let needs_library =
            matches!(row.feature, Feature::LIBRARY_CALL | Feature::WIDE_ABS | Feature::SETJMP);
        let (declarations, body) =
            if freestanding && needs_library { ("", "return 0;") } else { (row.declarations, row.body) };
        let probe = format!("{declarations}\nstatic int @(void) {{ {body} }}\n");
        text.push_str(probe.replace('@', &format!("probe{number}")).replace("size_t", &size_t).trim_start());
        calls.push_str(&call(&format!("probe{number}"), row.feature.name()));
        put!(&mut expected, "{} 1\n", row.feature);
    }
    let mut sources =
        vec![Source::new("case.c", format!("{text}int main(void) {{\n{calls}    return 0;\n}}\n"))];
    if features.contains(Feature::SEPARATE_UNIT) {
        sources.push(Source::new("part2.c", "int elsewhere(void) { return 1; }\n"));
    }
    Probe { sources, expected }
}
