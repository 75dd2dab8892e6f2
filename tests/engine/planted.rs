//! Campaigns with our own generators on a gcc with several faults at once.

use crate::sandbox::Sandbox;

const FUZZ: &str = "fuzz --subject ./mycc --generator lang --kilobytes 2 --json \
                    --focus switch,goto,compound-assign,divide,bit-xor";
const FAULTS: [&str; 4] = ["switch ", "goto ", " /= ", " ^= "];

#[test]
fn gcc_itself_gets_no_finding() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.run("fuzz --subject gcc --levels=-O0,-O2 --kilobytes 4 --seed 1 --cases 3 --json").exits(0);
    assert_eq!((&ran.json()["cases"], &ran.json()["divergences"]), (&3.into(), &0.into()));
}

#[test]
fn generate_writes_what_a_campaign_judges() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --generator smith,lang --kilobytes 4 --seed 7 --count 2 --out cases").exits(0);
    assert!(sandbox.read("cases/7/case.c").starts_with("/* dissent case lang."));
    sandbox.run("check cases --subject gcc").exits(0).says("2 cases");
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
    // Which seeds meet which fault is up to the generator, so it gets as many as it needs.
    let (mut programs, mut last) = (Vec::new(), None);
    let lacks = |programs: &[String], fault: &str| programs.iter().all(|program| !program.contains(fault));
    for round in 0..30 {
        let ran = sandbox.run(&format!("{FUZZ} --seed {round}00 --cases 10 --fail-on never")).exits(0);
        programs =
            ran.each("path").iter().map(|path| sandbox.read(&format!("{path}/reduced/case.c"))).collect();
        last = Some((round, ran));
        if !FAULTS.iter().any(|fault| lacks(&programs, fault)) {
            break;
        }
    }
    let (round, last) = last.unwrap();
    for fault in FAULTS {
        assert!(!lacks(&programs, fault), "no finding has `{fault}`: {programs:#?}");
    }
    assert!(programs.len() <= 6, "{:#?}", last.each("title"));
    assert!(programs.iter().all(|program| program.lines().count() <= 25), "{programs:#?}");

    let crash = last.each("verdict").iter().position(|verdict| verdict == "crash").unwrap();
    let again = sandbox.run(&format!("{FUZZ} --findings other --case {}", last.each("case")[crash])).exits(1);
    assert!(again.each("signature").contains(&last.each("signature")[crash]));

    let same_seeds = |flags: &str| {
        let ran = sandbox.run(&format!("{FUZZ} --seed {round}00 --cases 10 {flags}")).exits(0);
        ran.json()["divergences"].as_u64().unwrap()
    };
    let (muted, unmuted) = (same_seeds("--fail-on new"), same_seeds("--fail-on never --no-mute"));
    assert!(muted * 2 < unmuted, "{muted} divergences when muted, and {unmuted} when not");
}
