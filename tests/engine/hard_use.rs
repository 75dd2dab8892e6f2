//! Compilers and programs that misbehave. Every run also checks that no child or scratch is left.

use std::process::Command;

use crate::sandbox::{Ran, Sandbox};

/// The verdicts on a program with a `^`, for which the compiler does this.
fn verdicts(misdeed: &str, limits: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.plant(&format!("if holds 'a \\^ 3'; then {misdeed}; fi"));
    sandbox.run(&format!("check six.c --subject ./mycc --json --minutes 0.001 {limits}")).each("verdict")
}

#[test]
fn a_compiler_that_hangs_and_ignores_sigterm_is_a_hang() {
    assert_eq!(verdicts("trap '' TERM; sleep 600 & sleep 600", "--compile-timeout 2"), ["hang"]);
}

#[test]
fn a_compiler_that_prints_without_end_or_eats_memory_or_disk_is_a_hang() {
    assert_eq!(verdicts("yes >&2", "--output-limit 1"), ["hang"]);
    assert_eq!(verdicts("exec tail /dev/zero", "--memory-limit 200"), ["hang"]);
    assert_eq!(verdicts("exec cat /dev/zero >big", "--file-limit 8"), ["hang"]);
}

#[test]
fn a_compiler_that_writes_nothing_or_rubbish_does_not_pass() {
    assert_eq!(verdicts("exit 0", ""), ["rejects-valid"]);
    assert_eq!(verdicts("echo rubbish >case.out; chmod +x case.out; exit 0", ""), ["wrong-code"]);
}

#[test]
fn a_daemon_that_holds_the_pipes_delays_nothing_and_is_ended() {
    assert_eq!(verdicts("setsid sleep 600 & sleep 600 & true", ""), [""; 0]);
}

#[test]
fn programs_that_loop_or_flood_or_fill_the_disk_are_wrong_code() {
    let instead = |body: &str| format!("rewrite 's/return 0;/{body}/'");
    assert_eq!(verdicts(&instead("for (;;);"), "--run-timeout 0.5"), ["wrong-code"]);
    assert_eq!(verdicts(&instead("for (;;) printf(\"%999d\", 1);"), "--output-limit 1"), ["wrong-code"]);
    let fills =
        "int creat(), write(); static char b[9999]; for (a = creat(\"big\", 384);;) write(a, b, 9999);";
    assert_eq!(verdicts(&instead(fills), "--file-limit 8"), ["wrong-code"]);
}

#[test]
fn a_build_that_times_out_only_once_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(r#"holds 'a \^ 3' && mkdir "$here/slept" 2>/dev/null && sleep 600"#);
    sandbox.run("fuzz --subject ./mycc --cases 2 --compile-timeout 2").exits(0).says("did not repeat");
}

#[test]
fn a_compiler_that_fails_one_time_in_ten_is_flaky() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(r#"echo >>"$here/count"; [ $(($(wc -l <"$here/count") % 10)) = 0 ] && kill -SEGV $$"#);
    let ran = sandbox.run("fuzz --subject ./mycc --cases 25 --jobs 1 --json").exits(1);
    assert_eq!(ran.each("verdict"), ["flaky"]);
}

#[test]
fn a_compiler_that_is_rebuilt_in_mid_run_gets_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(r#"holds 'a = 3;' && { echo 'exit 1' >>"$0"; exit 1; }"#);
    sandbox
        .run("fuzz --subject ./mycc --seed 1 --cases 5")
        .exits(2)
        .says("changed on disk")
        .says("no finding");
}

#[test]
fn an_interrupt_ends_every_child_and_prints_the_summary() {
    for signal in ["-INT", "-TERM"] {
        let sandbox = Sandbox::new();
        sandbox.tiny_generator("");
        sandbox.plant(r#"holds 'a = 3;' && { trap '' INT TERM; touch "$here/started"; sleep 600; }"#);
        let campaign = sandbox.command("fuzz --subject ./mycc --seed 1 --jobs 1 --json").spawn().unwrap();
        sandbox.wait_for("started");
        assert!(Command::new("kill").args([signal, &campaign.id().to_string()]).status().unwrap().success());
        assert_eq!(Ran::of(campaign.wait_with_output().unwrap()).exits(130).json()["cases"], 2);
        sandbox.assert_clean();
    }
}

#[test]
fn a_failure_of_the_harness_is_an_error_and_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.plant("holds 'a \\^ 3' && { echo 'error: No space left on device'; exit 1; }");
    sandbox.run("check six.c --subject ./mycc").exits(2).says("the disk is full");
    sandbox
        .run("check six.c --subject gcc --findings six.c/store")
        .exits(2)
        .says("cannot write to the store");
    for unusable in ["/no/such/folder", "six.c"] {
        let without_scratch = sandbox.command("check six.c --subject gcc").env("TMPDIR", unusable).output();
        Ran::of(without_scratch.unwrap()).exits(2).says("TMPDIR").says(unusable);
    }
    sandbox.script("broken", "#!/bin/sh\necho 'no back end'; exit 3\n");
    sandbox.run("fuzz --subject ./broken").exits(2).says("cannot build hello-world").says("no back end");
    sandbox.tiny_generator("");
    sandbox.write("six.c", "not C");
    sandbox.run("fuzz --subject gcc --cases 2").exits(2).says("no case was compared");
    sandbox.run("findings").says("no finding");
}

#[test]
fn children_get_no_token_and_no_locale() {
    let sandbox = Sandbox::new();
    sandbox.plant(r#"env >"$here/environment""#);
    let mut check = sandbox.command("check six.c --subject 'env ./mycc'");
    Ran::of(check.env("GITHUB_TOKEN", "hidden").env("LC_ALL", "de_DE.UTF-8").output().unwrap()).exits(0);
    let environment = sandbox.read("environment");
    assert!(!environment.contains("hidden") && environment.contains("LC_ALL=C\n"), "{environment}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn an_instruction_that_the_processor_lacks_is_no_miscompile() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant("holds 'a \\^ 3' && rewrite 's/return 0;/__builtin_trap();/'");
    // No processor has had both of these.
    let fuzz =
        |level: &str| sandbox.run(&format!("fuzz --subject ./mycc --cases 1 --json --levels='{level}'"));
    fuzz("-O0 -mxop -mavx512er").exits(0).says("the processor lacks an instruction");
    assert_eq!(fuzz("-O0 -msse2").exits(1).each("verdict"), ["wrong-code"]);
}

#[test]
fn a_program_too_large_for_its_board_is_no_rejection() {
    let overflow = "echo \"ld: case.out section \\`.text' will not fit in region \\`flash'\"; echo 'collect2: error: ld returned 1 exit status'; exit 1";
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(&format!("if holds 'a = 2;'; then {overflow}; fi"));
    sandbox.run("fuzz --subject ./mycc --seed 1 --cases 2").exits(0).says("does not fit");
}

#[test]
#[cfg(target_os = "linux")]
fn a_temporary_folder_without_room_and_a_store_that_takes_no_files_are_named() {
    let sandbox = Sandbox::new();
    let check = sandbox.command("check six.c --subject gcc").env("TMPDIR", "/proc").output();
    Ran::of(check.unwrap()).exits(2).says("cannot use /proc for scratch files");
    sandbox
        .run("check six.c --subject gcc --findings /proc")
        .exits(2)
        .says("cannot write to the store /proc");
}

#[test]
fn a_build_that_is_only_kept_waiting_is_no_hang() {
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    // Its work takes longer than the limit until it has the machine to itself.
    sandbox.plant(
        r#"if holds 'a = 101;' && echo >>"$here/tries" && [ "$(wc -l <"$here/tries")" -le 2 ]; then
            while :; do head -c 20000000 /dev/zero | cksum >/dev/null; sleep 0.05; done
        fi"#,
    );
    sandbox
        .run("fuzz --subject ./mycc --seed 101 --cases 2 --compile-timeout 2")
        .exits(0)
        .says("did not repeat");
    assert_eq!(sandbox.read("tries").lines().count(), 3);
}
