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
const GCC: &[&str] =
    &["return-local-addr", "builtin-declaration-mismatch", "discarded-qualifiers", "restrict"];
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
];

/// `base` with as many of the flags as the program in `workspace` can be built with, or `None` if
/// the reference cannot build it at all.
pub fn strictest(
    reference: &Toolchain,
    workspace: &Workspace<'_>,
    base: &Setting,
) -> Result<Option<Setting>> {
    let builds = |setting: &Setting| {
        Ok::<_, anyhow::Error>(workspace.build(reference, setting, Patience::Usual)?.passed())
    };
    if !builds(base)? {
        return Ok(None);
    }
    let own = if reference.family == "gcc" { GCC } else { CLANG };
    let warnings = SHARED.iter().chain(own).map(|warning| format!("-Werror={warning}"));
    let flags: Vec<String> =
        warnings.chain(["-pedantic-errors".into()]).filter(|_| reference.is_gcc_or_clang()).collect();
    let mut setting = base.clone();
    let mut untried = vec![&flags[..]];
    while let Some(flags) = untried.pop().filter(|flags| !flags.is_empty()) {
        let stricter = setting.clone().with_flags(flags);
        if builds(&stricter)? {
            setting = stricter;
        } else if flags.len() > 1 {
            let (first, second) = flags.split_at(flags.len() / 2);
            untried.extend([second, first]);
        }
    }
    Ok(Some(setting))
}
