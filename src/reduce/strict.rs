//! The warnings of gcc and clang that tell of invalid code or undefined behaviour, as errors.

use anyhow::Result;

use crate::finding::Setting;
use crate::judge::{Patience, Workspace};
use crate::toolchain::Toolchain;

const SHARED: &[&str] = &[
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "return-type",
    "uninitialized",
    "format",
    "main",
    "strict-prototypes",
    "array-bounds",
    "sequence-point",
    "div-by-zero",
    "shift-count-negative",
    "shift-count-overflow",
    "pointer-to-int-cast",
    "int-to-pointer-cast",
    "pointer-sign",
    "varargs",
];
const GCC: &[&str] = &[
    "return-local-addr",
    "builtin-declaration-mismatch",
    "discarded-qualifiers",
    "restrict",
    "pragmas",
    "attributes",
];
const CLANG: &[&str] = &[
    "return-stack-address",
    "sometimes-uninitialized",
    "deprecated-non-prototype",
    "excess-initializers",
    "incompatible-library-redeclaration",
    "tentative-definition-array",
    "missing-declarations",
    "compare-distinct-pointer-types",
    "pointer-integer-compare",
    "null-dereference",
    "integer-overflow",
    "tautological-pointer-compare",
    "ignored-pragmas",
    "ignored-attributes",
    "unknown-attributes",
];

/// `base` with as many of the flags as the program in `workspace` can be built with, or `None` if
/// the reference cannot build it at all.
pub fn strictest(
    reference: &Toolchain,
    workspace: &Workspace<'_>,
    base: &Setting,
) -> Result<Option<Setting>> {
    let own = if reference.family == "gcc" { GCC } else { CLANG };
    let mut warnings: Vec<&str> = SHARED.iter().chain(own).copied().collect();
    // Some of gcc's warnings have no name. Of those that are on by default, only one is harmless.
    let unnamed = (reference.family == "gcc").then_some("-Werror");
    let mut general: Vec<&str> = ["-pedantic-errors"].into_iter().chain(unnamed).collect();
    while reference.is_gcc_or_clang() {
        let errors = warnings.iter().map(|warning| format!("-Werror={warning}"));
        let others = general.iter().chain(&["-Wno-overflow"]).map(|flag| flag.to_string());
        let flags: Vec<String> = errors.chain(others).collect();
        let setting = base.clone().with_flags(&flags);
        let trial = workspace.build(reference, &setting, Patience::Usual)?;
        if trial.passed() {
            return Ok(Some(setting));
        }
        // An error names its warning, or one of that warning's group, such as `format-security`.
        let (text, count) = (trial.output.text(), warnings.len());
        let is_named = |warning: &str| {
            [format!("-Werror={warning}"), format!("-W{warning}")].iter().any(|flag| text.contains(flag))
        };
        warnings.retain(|warning| !is_named(warning));
        if text.contains("pedantic]") && general.first() == Some(&"-pedantic-errors") {
            general.remove(0);
        } else if warnings.len() == count && general.pop().is_none() {
            break;
        }
    }
    Ok(workspace.build(reference, base, Patience::Usual)?.passed().then(|| base.clone()))
}
