//! One fault that many probes and programs meet, in many guises, is one finding.

use crate::sandbox::{Ran, Sandbox};

fn fuzz(sandbox: &Sandbox, flags: &str) -> Ran {
    let usual = "--subject ./mycc --generator lang --kilobytes 2 --seed 1 --json --fail-on never";
    sandbox.run(&format!("fuzz {usual} {flags}")).exits(0)
}

#[test]
fn a_fault_in_what_every_probe_is_built_of_is_not_the_fault_of_each_feature() {
    let sandbox = Sandbox::new();
    sandbox.plant_in("tcc", r#"holds '\? "' && kill -SEGV $$"#);
    let ran = fuzz(&sandbox, "--cases 1");
    assert_eq!(ran.each("verdict"), ["crash"]);
    assert!(ran.each("title")[0].contains("`?:`"), "{:?}", ran.each("title"));
}

#[test]
fn probes_that_crash_for_a_common_construct_join_its_finding_and_others_do_not() {
    let sandbox = Sandbox::new();
    sandbox.plant("holds 'switch |__builtin_expect' && kill -SEGV $$");
    sandbox.write("six.c", "int a;\nint main(void) { switch (a) {} return 0; }\n");
    sandbox.run("check six.c --subject ./mycc").exits(1);
    let titles = fuzz(&sandbox, "--cases 1").each("title");
    assert_eq!(titles.len(), 2, "{titles:#?}");
    assert!(titles.iter().any(|title| title.contains("`__builtin_expect`")), "{titles:#?}");
}

#[test]
fn a_probe_that_crashed_and_is_now_refused_in_good_order_is_fixed() {
    let sandbox = Sandbox::new();
    sandbox.plant("holds __builtin_expect && kill -SEGV $$");
    let signatures = fuzz(&sandbox, "--cases 1").each("signature");
    sandbox.plant("holds __builtin_expect && { echo 'error: unknown builtin'; exit 1; }");
    assert_eq!(fuzz(&sandbox, "--cases 1").json()["fixed"], serde_json::json!(signatures));
    assert_eq!(signatures.len(), 1);
}

#[test]
fn a_compiler_that_miscompiles_the_probe_of_its_target_still_gets_a_campaign() {
    let sandbox = Sandbox::new();
    sandbox.plant("rewrite \"s/'A' . n/'A' - n/\"");
    let target = |subject: &str| fuzz(&sandbox, &format!("--cases 1 {subject}")).json()["subjects"].clone();
    let both = target("--subject gcc");
    assert_eq!((&both[0]["target"], &both[0]["cases"]), (&both[1]["target"], &1.into()));
}

#[test]
fn one_particular_message_about_ordinary_code_is_one_finding() {
    let sandbox = Sandbox::new();
    sandbox.plant(
        r#"if ! holds 'say.probe' && holds ' (/=|\^) '; then
            echo "error: register not free: $(cat $sources | cksum | cut -c3 | tr 0-9 a-j)"; exit 1
        fi"#,
    );
    let ran = fuzz(&sandbox, "--cases 12 --focus compound-assign,divide,bit-xor");
    let signatures = ran.each("signature");
    assert_eq!(signatures.len(), 1, "{:#?}", ran.each("title"));
    assert!(!sandbox.finding(&signatures[0])["other_triggers"].as_array().unwrap().is_empty());
}

#[test]
fn a_miscompile_of_plain_code_takes_in_those_of_ordinary_code_but_hides_behind_no_old_one() {
    let sandbox = Sandbox::new();
    let exits_wrongly_for = |code: &str| {
        sandbox.plant(&format!("holds 'say.|fact.' || ! holds '{code}' || rewrite 's/return 0;/return 1;/'"));
        fuzz(&sandbox, "--cases 12 --focus compound-assign,divide,bit-xor")
    };
    let old = exits_wrongly_for(" /=? ").each("title");
    assert!(!old.is_empty() && old.iter().all(|title| title.contains("division")), "{old:?}");
    let ran = exits_wrongly_for("scribble| [-*/^<] ");
    let mut titles = ran.each("title");
    titles.retain(|title| !old.contains(title));
    assert_eq!((titles, &ran.json()["new"]), (vec!["wrong code: plain code, at -O0".to_owned()], &1.into()));
}
