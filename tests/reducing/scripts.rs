//! Reducing under a script or a failing command, and what becomes of the user's files.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::desk::{Desk, Ran};

const HAYSTACK: &str =
    "int hay, straw;\nint f(int a) { return a + hay; }\nint needle = 3;\nint g(void) { return f(2); }\n";
const FINDS_NEEDLE: &str = "grep -q 'needle = 3' case.c";
const NEEDLE: &str = "needle = 3\n";

fn haystack(test: &str) -> Desk {
    let desk = Desk::new();
    desk.write("case.c", HAYSTACK).script("test.sh", test);
    desk
}

#[test]
fn a_script_runs_as_it_does_under_creduce_and_the_input_stays() {
    let desk = haystack(&format!(
        r#"[ $# = 0 ] && [ "$(ls)" = case.c ] && [ -d "$TMPDIR" ] && [ -z "$(ls "$TMPDIR")" ] || exit 1
           [ -f "$(dirname "$0")/beside" ] && [ "$OWN_SETTING" = kept ] && [ -z "$GITHUB_TOKEN" ] || exit 1
           touch litter "$TMPDIR/litter"; {FINDS_NEEDLE}"#
    ));
    desk.write("beside", "");
    for jobs in ["1", "3"] {
        let mut command = desk.command(&["reduce", "case.c", "--test", "test.sh", "--n", jobs]);
        let output =
            command.env("OWN_SETTING", "kept").env("GITHUB_TOKEN", "not for children").output().unwrap();
        assert_eq!(Ran::from(output).succeeds().stdout, NEEDLE);
        assert_eq!((desk.read("case.c"), desk.read("case.reduced.c")), (HAYSTACK.into(), NEEDLE.into()));
    }
}

#[test]
fn in_place_keeps_every_original() {
    let desk = haystack(FINDS_NEEDLE);
    desk.write("case.c.orig", "an older original");
    desk.reduce(&["case.c", "--test", "test.sh", "--in-place"]).succeeds();
    assert_eq!(
        ["case.c", "case.c.orig", "case.c.orig.1"].map(|name| desk.read(name)),
        [NEEDLE, "an older original", HAYSTACK]
    );
}

#[test]
fn an_output_that_is_the_input_is_refused() {
    let desk = haystack(FINDS_NEEDLE);
    std::os::unix::fs::symlink("case.c", desk.path("link.c")).unwrap();
    for output in ["./case.c", "link.c", "."] {
        desk.reduce(&["case.c", "--test", "test.sh", "-o", output]).refuses(&["--in-place"]);
    }
    assert_eq!(desk.read("case.c"), HAYSTACK);
}

#[test]
fn a_test_that_cannot_guide_is_refused_with_its_output() {
    for (test, message) in [
        ("echo said; exit 3", "not interesting"),
        ("echo said", "accepts an empty file"),
        (r#"echo said; mkdir "$(dirname "$0")/once""#, "does not repeat"),
    ] {
        let desk = haystack(test);
        desk.reduce(&["case.c", "--test", "test.sh", "--in-place"]).refuses(&[message, "\nsaid"]);
        assert!(desk.read("case.c") == HAYSTACK && !desk.path("case.c.orig").exists());
    }
    let desk = haystack("");
    desk.write("plain.sh", FINDS_NEEDLE).reduce(&["case.c", "--test", "plain.sh"]).refuses(&["chmod +x"]);
    desk.reduce(&["absent.c", "--test", "test.sh"]).refuses(&["cannot read absent.c"]);
}

#[test]
fn a_test_that_hangs_counts_as_not_interesting() {
    let desk = haystack(&format!(
        r#"{FINDS_NEEDLE} && exit; [ -s case.c ] && mkdir "$(dirname "$0")/once" && sleep 600; exit 1"#
    ));
    let ran = desk.reduce(&["case.c", "--test", "test.sh", "--timeout", "2"]).succeeds();
    assert!(ran.stdout == NEEDLE && desk.path("once").exists());
}

#[test]
fn several_files_shrink_together() {
    let desk = haystack("grep -q 'needle = 3' case.c && grep -q pin inc/more.h");
    desk.write("inc/more.h", "int pin, cushion;\n");
    desk.reduce(&["case.c", "inc/more.h", "--test", "test.sh", "-o", "small"]).succeeds();
    assert_eq!((desk.read("small/case.c"), desk.read("small/inc/more.h")), (NEEDLE.into(), "pin\n".into()));
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let desk = haystack(FINDS_NEEDLE);
    desk.write(
        "case.c",
        [b"\xef\xbb\xbf/* caf\xe9 */\r\n", HAYSTACK.trim_end().replace('\n', "\r\n").as_bytes()].concat(),
    );
    assert_eq!(desk.reduce(&["case.c", "--test", "test.sh"]).succeeds().stdout, NEEDLE);
}

#[test]
fn an_interruption_leaves_the_best_so_far() {
    // The first candidate that is interesting without `g` is the last to be answered.
    let desk = haystack(&format!(
        r#"home="$(dirname "$0")"; [ -e "$home/smaller" ] && touch "$home/waiting" && sleep 600
           {FINDS_NEEDLE} || exit 1; grep -q 'int g' case.c || touch "$home/smaller""#
    ));
    let mut command =
        desk.command(&["reduce", "case.c", "--test", "test.sh", "--jobs", "1", "--timeout", "600"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("waiting").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    let on_disk = desk.read("case.reduced.c");
    assert!(on_disk.contains("needle = 3") && !on_disk.contains("int g"), "{on_disk}");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.read("case.reduced.c"), on_disk);
}

#[test]
fn a_command_keeps_its_own_error() {
    let desk = Desk::new();
    desk.write("inc/sizes.h", "#define SIZE 4\n").write("out.o", "the user's own");
    desk.write("case.c", "#include <sizes.h>\nint a[SIZE];\nint f(int b) { return a[b] + missing; }\nint g(void) { return absent; }\n");
    let ran =
        desk.reduce(&["case.c", "-o", "small.c", "--", "gcc", "-Iinc", "-c", "{}", "-o", "out.o"]).succeeds();
    assert!(
        ran.stdout.len() < 25
            && desk.shell("LC_ALL=C gcc -c small.c").stderr.contains("'missing' undeclared"),
        "{}",
        ran.stdout
    );
    assert_eq!(fs::read(desk.path("out.o")).unwrap(), b"the user's own");
    desk.write("fine.c", "int a;\n").reduce(&["fine.c", "--", "gcc", "-c", "{}"]).refuses(&["does not fail"]);
}

#[test]
fn a_command_keeps_its_error_in_any_language() {
    let desk = Desk::new();
    desk.write("case.c", "int f(void) { return missing; }\n");
    assert!(desk.shell("LC_ALL=C.UTF-8 LANGUAGE=de gcc -c case.c").stderr.contains("Fehler"));
    let mut command = desk.command(&["reduce", "case.c", "--", "gcc", "-c", "{}"]);
    assert!(command.envs([("LC_ALL", "C.UTF-8"), ("LANGUAGE", "de")]).output().unwrap().status.success());
    assert!(desk.shell("LC_ALL=C gcc -c case.reduced.c").stderr.contains("'missing' undeclared"));
}
