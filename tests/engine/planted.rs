//! Campaigns with our own generators on a gcc with several faults at once.

use crate::sandbox::Sandbox;

const FUZZ: &str = "fuzz --subject ./mycc --generator lang --kilobytes 4 --json";

#[test]
fn gcc_itself_gets_no_finding() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.run("fuzz --subject gcc --levels=-O0,-O2 --kilobytes 6 --seed 1 --cases 6 --json").exits(0);
    assert_eq!((&ran.json()["cases"], &ran.json()["divergences"]), (&6.into(), &0.into()));
}

#[test]
fn generate_writes_what_a_campaign_judges() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --generator smith,lang --kilobytes 4 --seed 7 --count 2 --out cases").exits(0);
    assert!(sandbox.read("cases/7/case.c").starts_with("/* dissent case lang."));
    sandbox.run("check cases/7 cases/8 --subject gcc").exits(0).says("2 cases");
}

#[test]
fn each_planted_fault_is_one_finding_and_is_then_muted() {
    let sandbox = Sandbox::new();
    // The probes, which print their features' names, are spared.
    sandbox.plant(
        r#"if ! holds 'say.probe'; then
            holds '^ *switch ' && kill -SEGV $$
            holds 'goto ' && { echo 'case.c:1: error: syntax error' >&2; exit 1; }
            holds ' /= ' && { echo 'case.c:1: error: syntax error' >&2; exit 1; }
            rewrite 's/ \^= / |= /g'
        fi"#,
    );
    let first = sandbox.run(&format!("{FUZZ} --seed 1 --cases 24")).exits(1);
    let programs: Vec<String> =
        first.each("path").iter().map(|path| sandbox.read(&format!("{path}/reduced/case.c"))).collect();
    for fault in ["switch ", "goto ", " /= ", " ^= "] {
        assert!(
            programs.iter().any(|program| program.contains(fault)),
            "no finding has `{fault}`: {programs:#?}"
        );
    }
    assert!(programs.len() <= 6, "{:#?}", first.each("title"));
    assert!(programs.iter().all(|program| program.lines().count() <= 25), "{programs:#?}");

    let second = sandbox.run(&format!("{FUZZ} --seed 1 --cases 12 --fail-on new")).exits(0);
    let unmuted = sandbox.run(&format!("{FUZZ} --seed 1 --cases 12 --fail-on never --no-mute")).exits(0);
    assert!(
        second.json()["divergences"].as_u64().unwrap() * 2 < unmuted.json()["divergences"].as_u64().unwrap()
    );

    let again = sandbox.run(&format!("{FUZZ} --findings other --case {}", first.each("case")[0])).exits(1);
    assert!(again.each("signature").contains(&first.each("signature")[0]));
}
