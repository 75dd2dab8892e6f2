//! Choosing cases, reporting results, and baselines.

use std::process::Command;

use serde_json::{Value, json};

use crate::desk::Desk;

#[test]
fn tiers_are_cumulative_and_listing_and_planning_run_nothing() {
    let desk = Desk::new();
    desk.case("a.c", "TIER: smoke", "").case("in/b.c", "EXIT: 1", "").case("in/c.c", "TIER: full", "");
    desk.compiler("cc", &format!("touch \"{}\"", desk.path("ran").display()));
    let list = |flags: &str| desk.run(&format!("corpus --subject ./cc --list {flags}")).stdout;
    assert_eq!(
        ["--tier smoke", "", "--tier full --filter ^in/"].map(list),
        ["a.c\n", "a.c\nin/b.c\n", "in/b.c\nin/c.c\n"]
    );
    let plan: Value = serde_json::from_str(&desk.run("corpus --subject ./cc --plan").stdout).unwrap();
    assert_eq!(
        (&plan["cases"][1]["directives"], &plan["subjects"][0]["name"]),
        (&json!([["EXIT", "1"]]), &json!("cc"))
    );
    assert!(!desk.path("ran").exists());
    assert_eq!(desk.run("corpus --filter nothing").code, 2);
    assert!(desk.run("corpus --subject ./cc").stderr.contains("cannot build hello-world"));
}

#[test]
fn a_failure_is_explained_bundled_and_escaped() {
    let desk = Desk::new();
    desk.write("corpus/text.h", r#"#define TEXT "<b>\033[2J&\n""#)
        .write("corpus/a.c", "// STDOUT: right\n#include \"text.h\"\nint printf(const char *, ...);\nint main(void) { printf(TEXT); return 0; }\n")
        .case("b.c", "EXIT: 0", "");
    let ran = desk.run("corpus --subject tcc --junit out/junit.xml --bundles failures");
    assert_eq!(ran.code, 1);
    let explained =
        "FAIL: a.c [tcc]: line 1 of the output is `<b>\\u{1b}[2J&`, and should be `right`\n    see failures/";
    assert!(
        ran.stdout.starts_with(explained) && ran.stdout.contains("\n1 PASS, 1 FAIL in"),
        "{}",
        ran.stdout
    );
    let junit = desk.read("out/junit.xml");
    assert!(
        junit.contains(r#"tests="2" failures="1" errors="0""#) && junit.contains(r"&lt;b&gt;\u{1b}[2J&amp;"),
        "{junit}"
    );

    let bundle = desk.path("failures").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(Command::new(bundle.join("rerun.sh")).output().unwrap().stdout, b"<b>\x1b[2J&\n");
    let bailed = desk.run("corpus --subject tcc --bail --jobs 1").stdout;
    assert!(bailed.contains("1 FAIL, 1 cases not run"), "{bailed}");
    desk.case("a.c", "EXIT: 0", "").run("corpus --subject tcc --bundles failures");
    assert!(!bundle.exists(), "a case that passes keeps no bundle");
}

#[test]
fn a_program_that_never_ends_fails() {
    let results = Desk::new()
        .case("a.c", "EXIT: 0", "int pause(void); pause()")
        .results("--subject tcc --run-timeout 0.3");
    assert_eq!(results[0]["detail"], "wrong-code: the program ends with timeout");
}

#[test]
fn a_baseline_accepts_old_failures_and_no_new_ones() {
    let desk = Desk::new();
    let run = |flags: &str| desk.run(&format!("corpus --subject tcc --baseline base.json {flags}")).code;
    desk.case("old.c", "EXIT: 1", "").case("good.c", "EXIT: 0\nTIER: full", "");
    assert_eq!(["", "--update-baseline", "--tier full"].map(run), [2, 0, 0]);
    let accepted = desk.read("base.json");

    for partial in ["--tier check", "--filter old", "--bail"] {
        assert_eq!(run(&format!("--update-baseline {partial}")), 2, "{partial}");
    }
    assert_eq!(desk.run("corpus --subject other=tcc --baseline base.json --update-baseline").code, 1);
    desk.case("good.c", "EXIT: 0", "return 1");
    assert_eq!(["", "--update-baseline"].map(run), [1, 1]);
    assert_eq!(desk.read("base.json"), accepted);

    desk.case("good.c", "EXIT: 0", "").case("old.c", "EXIT: 1", "return 1");
    assert!(
        desk.run("corpus --subject other=tcc --baseline base.json --update-baseline")
            .stderr
            .contains("`tcc`, which did not run")
    );
    assert_eq!(run("--update-baseline"), 0);
    desk.case("old.c", "EXIT: 1", "");
    assert_eq!(run(""), 1, "what was fixed may not break again");
}
