//! Each directive, once where it holds and once where it does not.

use crate::desk::{Desk, GCC, program};

#[test]
fn output_exit_status_and_files() {
    let lines = r#"puts("one"); puts("two")"#;
    let writes = r#"fputs("data\n", fopen("out.txt", "w")); fputs("oops\n", stderr)"#;
    Desk::new()
        .case("passed_check.c", "CHECK: one\nCHECK-NOT: three\nCHECK-NEXT: t{{.}}o", lines)
        .case("failed_order.c", "CHECK: two\nCHECK: one", lines)
        .case("failed_not.c", "CHECK-NOT: two", lines)
        .case("passed_exact.c", "STDOUT: one\nSTDOUT: \"two\\n\"", lines)
        .case("failed_exact.c", "STDOUT: one", lines)
        .case("passed_exit.c", "EXIT: 3", "return 3")
        .case("failed_exit.c", "CHECK: one", "puts(\"one\"); return 3")
        .case("failed_signal.c", "EXIT: 139", "*(volatile int *)0 = 0")
        .case("passed_file.c", "FILE: out.txt\nCHECK-FILE: data\nCHECK-STDERR: oops", writes)
        .case("failed_content.c", "FILE: out.txt\nCHECK-FILE-NOT: data", writes)
        .case("failed_stderr.c", "CHECK-STDERR: data", writes)
        .case("failed_unwritten.c", "FILE: out.txt", "")
        .case("passed_flags.c", "FLAGS: '-DTEXT=\"a b\"'\nCHECK: a b", "puts(TEXT)")
        .expect_statuses_as_named(GCC);
}

#[test]
fn diagnostics_and_assembly_need_no_main() {
    let desk = Desk::new();
    for (name, source) in [
        ("passed_error.c", "int x = y; // CHECK-ERROR: undeclared"),
        ("failed_other.c", "int x = y; // CHECK-ERROR: redefinition"),
        ("failed_accepted.c", "int x; // CHECK-ERROR: undeclared"),
        ("passed_warning.c", "static int x; // CHECK-WARNING: not used"),
        ("failed_silent.c", "int x; // CHECK-WARNING: not used"),
        (
            "passed_asm.c",
            "int f(void) { return 6 * 7; } /* CHECK-ASM: f:\n CHECK-ASM-NOT: mul\n CHECK-ASM: 42 */",
        ),
        ("failed_asm.c", "int f(void) { return 6; } // CHECK-ASM: mul"),
    ] {
        desk.write(&format!("corpus/{name}"), source);
    }
    desk.expect_statuses_as_named(GCC);
}

#[test]
fn a_crash_is_not_the_expected_diagnostic() {
    let desk = Desk::new();
    desk.compiler(
        "cc",
        r#"case "$*" in *failed_*) echo 'error: undeclared' >&2; kill -SEGV $$ ;; esac; exec tcc "$@""#,
    );
    desk.write("corpus/failed_crash.c", "int x = y; // CHECK-ERROR: undeclared");
    desk.expect_statuses_as_named("--subject ./cc");
}

#[test]
fn marks_apply_by_subject_level_and_target() {
    let fails_optimized = "\n#ifdef __OPTIMIZE__\nreturn 1\n#endif\n";
    let desk = Desk::new();
    desk.case(
        "passed+expected-failure_.c",
        "EXIT: 0\nXFAIL: subject=gcc && level=-O2 -- known",
        fails_optimized,
    )
    .case("unexpected-pass+unexpected-pass_.c", "EXIT: 0\nXFAIL: subject=other, family=g* -- fixed", "")
    .case("disabled+passed_.c", "EXIT: 0\nDISABLED: !level=-O2", "")
    .case("unsupported+unsupported_target.c", "EXIT: 0\nUNSUPPORTED: target=*-linux", "")
    .case("unsupported+unsupported_feature.c", "EXIT: 0\nREQUIRES: native, go-generic", "")
    .case("unsupported+unsupported_model.c", "EXIT: 0\nREQUIRES: 16-bit-int", "")
    .case("passed+passed_model.c", "EXIT: 0\nREQUIRES: 32-bit-int, !freestanding", "")
    .case("passed+unsupported_levels.c", "EXIT: 0\nLEVELS: -O3, -fno-such-flag", "")
    .case("flaky+flaky_.c", "EXIT: 0\nFLAKY: *", "")
    .case("passed+slow_.c", "EXIT: 0\nSLOW: level=-O2", "")
    .write("dissent.toml", "[toolchain.gcc]\nlevels = ['-O0', '-O2']\nwithout = ['go-generic']\n")
    .expect_statuses_as_named("");
    let on_request = desk.run("corpus --flaky --slow --filter flaky|slow");
    assert!(on_request.code == 0 && on_request.stdout.starts_with("4 PASS in"), "{}", on_request.stdout);
    assert_eq!(desk.run("corpus --filter unexpected").code, 1);
    assert_eq!(desk.run("corpus --filter disabled|expected-failure").code, 0);
    assert_eq!(desk.run("corpus --filter flaky").code, 2, "a run that judged nothing is no pass");
}

#[test]
fn with_no_expectation_the_references_decide() {
    let print = r#"printf("%d\n", VALUE)"#;
    let value =
        |condition: &str| format!("\n#define VALUE 1\n#if {condition}\n#define VALUE 2\n#endif\n{print}");
    Desk::new()
        .case("passed_.c", "", "puts(\"same\"); return 4")
        .case("failed_.c", "", &value("__TINYC__"))
        .case("unresolved_disputed.c", "XFAIL: * -- hides nothing", &value("__clang__"))
        .case("unresolved_refused.c", "", "no such thing")
        .case(
            "unresolved_undefined.c",
            "",
            &format!("volatile int n = 2147483647; n = n + 1; {}", value("__TINYC__")),
        )
        .expect_statuses_as_named("--subject tcc");
}

#[test]
fn units_are_built_apart_and_in_order_and_one_may_be_foreign() {
    let desk = Desk::new();
    let which = "#include \"which.h\"\nstatic int own = 1;\nint which(void) { return own * WHICH; }\n";
    for (folder, directives) in [("passed_own", "EXIT: 1"), ("passed_foreign", "FOREIGN: b.c\nEXIT: 2")] {
        let main = program(&format!("UNITS: b.c a.c\n{directives}"), "int which(void); return which()");
        desk.write(&format!("corpus/{folder}/a.c"), format!("static int own = 5;\n{main}"))
            .write(&format!("corpus/{folder}/b.c"), which)
            .write(
                &format!("corpus/{folder}/which.h"),
                "#ifdef __TINYC__\n#define WHICH 1\n#else\n#define WHICH 2\n#endif\n",
            );
    }
    desk.expect_statuses_as_named("--subject tcc --reference gcc");
    desk.write("corpus/passed_own/c.c", "");
    assert!(desk.run("corpus --list").stderr.contains("c.c is not among the UNITS"));
}

#[test]
fn builds_runs_and_assembly_must_be_consistent() {
    let desk = Desk::new();
    desk.compiler(
        "cc",
        r#"case " $* " in *" -S "*) set -- "$@" -DLISTED=1 ;; esac; exec gcc -DSTAMP=$$ "$@""#,
    )
    .case("passed_.c", "CHECK: a\nCONSISTENT: builds, runs, assembly", "puts(\"a\")")
    .case("failed_builds.c", "EXIT: 0\nCONSISTENT: builds", "volatile int stamp = STAMP")
    .case("failed_runs.c", "EXIT: 0\nCONSISTENT: runs", "int getpid(void); printf(\"%d\", getpid())")
    .case("failed_assembly.c", "EXIT: 0\nCONSISTENT: assembly", "\n#ifdef LISTED\nputs(\"b\")\n#endif\n")
    .expect_statuses_as_named("--subject ./cc --levels=-O0");
}

#[test]
fn a_mistake_in_a_directive_is_an_error_with_file_and_line() {
    for (directive, complaint) in [
        ("CHEKC: a", "the nearest is CHECK"),
        ("CHECK-NEXT: a", "no match comes before it"),
        ("CHECK: {{(}}", "unclosed group"),
        ("CHECK:", "is empty"),
        ("XFAIL: *", "needs a reason"),
        ("XFAIL: tcc -- why", "write `subject=tcc`"),
        ("DISABLED: levle=-O2", "the nearest is `level`"),
        ("TIER: quick", "not one of smoke, check, full"),
        ("EXIT: 300", "up to 255"),
        ("FILE: ../x", "the case's folder"),
    ] {
        let ran = Desk::new().case("a b.c", &format!("NOTE: prose\n{directive}"), "").run("corpus --list");
        assert_eq!(ran.code, 2, "{directive}");
        assert!(ran.stderr.contains("corpus/a b.c:2: ") && ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}

#[test]
fn a_case_as_an_editor_saves_it_means_the_same() {
    let desk = Desk::new();
    for (status, wanted) in [("passed", "one"), ("failed", "two")] {
        let clean = program("", "puts(\"one\")") + &format!("// STDOUT: {wanted}");
        let first = format!("\u{feff}// STDOUT: {wanted}\n{}", program("", "puts(\"one\")"));
        desk.write(&format!("corpus/{status}_crlf.c"), format!("{clean}\n").replace('\n', "\r\n"))
            .write(&format!("corpus/{status}_mark.c"), first)
            .write(&format!("corpus/{status}_it's é.c"), [b"/* caf\xe9 */\n", clean.as_bytes()].concat());
    }
    desk.case("passed_folder/a.c", "UNITS: a.c", "puts(\"one\")")
        .write("corpus/passed_folder/expected.txt", "\u{feff}one\r\n");
    desk.case("failed_folder/a.c", "UNITS: a.c", "puts(\"one\")")
        .write("corpus/failed_folder/expected.txt", "two\n");
    desk.expect_statuses_as_named("--subject tcc");
}
