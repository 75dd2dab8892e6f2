//! The repository's own corpus, with the compilers that it speaks of.

use serde_json::Value;

use crate::desk::Desk;

/// How many results are expected failures, in a run that must be clean.
fn expected_failures(corpus: &str, config: &str) -> u64 {
    let root = env!("CARGO_MANIFEST_DIR");
    let ran =
        Desk::new().run(&format!("corpus '{root}/{corpus}' --config '{root}/{config}/dissent.toml' --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
    let unexpected: Vec<_> =
        report["results"].as_array().unwrap().iter().filter(|it| it["regression"] == true).collect();
    assert!(ran.code == 0, "{unexpected:#?}");
    report["counts"]["expected-failure"].as_u64().unwrap()
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn the_native_compilers_fail_where_expected() {
    assert!(expected_failures("corpus", "corpus") >= 40);
}

#[test]
fn cc65_fails_where_expected() {
    assert!(expected_failures("corpus/cc65", "targets/6502") >= 9);
}

#[test]
fn the_table_of_known_bugs_links_every_case() {
    let findings = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("findings");
    let table = std::fs::read_to_string(findings.join("README.md")).unwrap();
    let cases: Vec<_> =
        walkdir::WalkDir::new(findings.join("known")).min_depth(2).max_depth(2).into_iter().collect();
    assert_eq!(table.matches("](known/").count(), cases.len());
    for case in cases {
        let link = format!("]({})", case.unwrap().path().strip_prefix(&findings).unwrap().display());
        assert!(table.contains(&link), "{link}");
    }
}
