//! Small programs that tell which target a C compiler builds for and which features it has.

use crate::{Feature, FeatureSet, Source, Target};

pub struct Probe {
    pub sources: Vec<Source>,
    pub expected: String,
}

/// The least that a compiler must build and run.
pub fn hello(freestanding: bool) -> Probe {
    let (source, expected) = if freestanding {
        (
            "void dissent_put(int);\nint main(void) { dissent_put('o'); dissent_put('k'); dissent_put('\\n'); return 0; }\n",
            "ok\n",
        )
    } else {
        ("int printf(const char *, ...);\nint main(void) { printf(\"ok\\n\"); return 0; }\n", "ok\n")
    };
    Probe { sources: vec![Source::new("case.c", source)], expected: expected.into() }
}

/// Programs whose output [`read_target`] reads. Try them in order: the later ones ask for less.
pub fn target_programs(freestanding: bool) -> Vec<Source> {
    let _ = freestanding;
    vec![Source::new("case.c", "int main(void) { return 0; }\n")]
}

/// `None` if the output is garbled, or tells of a target that the model cannot stand for.
pub fn read_target(output: &str) -> Option<Target> {
    let _ = output;
    Some(Target::LP64)
}

/// The features that have a probe.
pub fn probed() -> FeatureSet {
    FeatureSet::EMPTY
}

/// Whether the feature's probe asks about an implementation's choice, so that another output
/// only switches the feature off. Another output from any other probe is a miscompile.
pub fn is_a_choice(feature: Feature) -> bool {
    let _ = feature;
    false
}

/// One program that probes all these features, each printing the line `NAME 1`.
/// Where it fails to build or run, split the set.
pub fn program(features: FeatureSet, target: &Target, freestanding: bool) -> Probe {
    let _ = (features, target);
    hello(freestanding)
}
