//! Containers, full disks, awkward mounts and a crowded processor: real ones, in namespaces of the test's own.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use crate::sandbox::{Ran, Sandbox};

const MISCOMPILES: &str = "holds 'a \\^ 3' && rewrite 's/a \\^ 3/a | 3/'";

/// The flags of `unshare` that make a container here, as a user or as root.
static UNSHARE: LazyLock<Option<&[&str]>> = LazyLock::new(|| {
    let flags: &[&str] = &["--map-root-user", "--pid", "--fork", "--mount-proc"];
    let works = |flags: &&[&str]| {
        let mount =
            Command::new("unshare").args(*flags).args(["mount", "-t", "tmpfs", "none", "/tmp"]).output();
        mount.is_ok_and(|ran| ran.status.success())
    };
    [flags, &flags[1..]].into_iter().find(works)
});

/// Docker forbids namespaces unless it is run with `--privileged`.
macro_rules! needs_namespaces {
    () => {
        if UNSHARE.is_none() {
            return writeln!(std::io::stderr(), "skipped: this machine forbids namespaces").unwrap();
        }
    };
}

/// Runs a script as the first process of a container. `dissent` is `$D` there.
fn contained(sandbox: &Sandbox, script: &str) -> Ran {
    let model = sandbox.command("");
    let mut shell = Command::new("unshare");
    shell.args(UNSHARE.unwrap()).args(["sh", "-ec", script]);
    shell.env_clear().envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let ran = Ran::of(shell.env("D", model.get_program()).current_dir(sandbox.path("")).output().unwrap());
    sandbox.assert_clean();
    ran
}

#[test]
fn a_container_whose_session_is_led_from_outside_is_like_any_machine() {
    needs_namespaces!();
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(&format!("setsid sleep 600 &\n{MISCOMPILES}"));
    let ran = contained(&sandbox, r#"exec "$D" fuzz --subject ./mycc --seed 1 --cases 1 --json"#);
    assert_eq!(ran.exits(1).each("verdict"), ["wrong-code"]);
}

#[test]
fn a_temporary_folder_that_is_noexec_or_full_or_read_only_is_named() {
    needs_namespaces!();
    for (options, cause) in [("noexec", "mounted noexec"), ("size=1m", "is full"), ("ro", "read-only")] {
        let script = format!(r#"mount -t tmpfs -o {options} none tmp; "$D" check six.c --subject gcc"#);
        contained(&Sandbox::new(), &script).exits(2).says(cause).says("TMPDIR");
    }
}

#[test]
fn a_disk_that_fills_up_in_mid_run_makes_no_finding() {
    needs_namespaces!();
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    // tcc does not look at what its writes return, so it leaves a broken program and says nothing.
    for backend in ["gcc", "tcc"] {
        sandbox.plant_in(
            backend,
            r#"rm -f "$here/tmp/other"
            holds 'a = 3;' && mkdir "$here/$backend" && cat /dev/zero 2>/dev/null >"$here/tmp/other""#,
        );
        let script =
            r#"mount -t tmpfs -o size=32m none tmp; "$D" fuzz --subject ./mycc --seed 1 --cases 9 --jobs 1"#;
        contained(&sandbox, script).exits(2).says("is full");
        sandbox.run("findings").says("no finding");
    }
}

#[test]
fn a_store_that_is_read_only_can_be_read_and_is_refused_before_a_campaign() {
    needs_namespaces!();
    let sandbox = Sandbox::new();
    sandbox.plant(MISCOMPILES);
    let signature = sandbox.run("check six.c --subject ./mycc --json").exits(1).each("signature").remove(0);
    let read_only =
        |line| contained(&sandbox, &format!(r#"mount --bind -o ro findings findings; "$D" {line}"#));
    read_only(format!("findings show {signature}")).exits(0).says("wrong code");
    read_only("fuzz --subject ./mycc".to_owned())
        .exits(2)
        .says("cannot write to the store")
        .says("Read-only");
}

#[test]
fn a_store_whose_disk_is_full_keeps_what_it_has_and_names_the_case_that_it_could_not_take() {
    needs_namespaces!();
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    sandbox.plant(r#"holds 'a = 1;' && kill -SEGV $$; holds 'a = 2;' && { echo 'error: not two'; exit 1; }"#);
    let script = r#"mkdir findings; mount -t tmpfs -o size=1m none findings
        "$D" fuzz --subject ./mycc --seed 1 --cases 1 2>/dev/null >&2 || true
        cat /dev/zero 2>/dev/null >findings/other || true
        "$D" fuzz --subject ./mycc --seed 2 --cases 1 >&2 || echo "status $?" >&2
        "$D" findings --json"#;
    let ran = contained(&sandbox, script).says("status 2").says("No space left").says("--case tiny.");
    assert_eq!(ran.json().as_array().unwrap().len(), 1);
    assert_eq!(ran.json()[0]["verdict"], "crash");
}

#[test]
fn honest_builds_that_time_out_on_a_crowded_processor_are_no_finding() {
    needs_namespaces!();
    let sandbox = Sandbox::new();
    sandbox.tiny_generator("");
    // From its second case on, the compiler shares its processor with three others, and comes last.
    sandbox.plant(
        r#"if holds 'a = [2-9];'; then
            mkdir "$here/crowded" 2>/dev/null && echo >"$here/crowd"
            renice 19 $$ >/dev/null
        fi"#,
    );
    let script = r#"mkfifo crowd
        taskset -pc "$(taskset -pc $$ | grep -oE '[0-9]+$')" $$ >/dev/null
        (read -r go <crowd; for hog in 1 2 3; do while :; do :; done & done) >/dev/null 2>&1 &
        "$D" fuzz --subject ./mycc --seed 1 --cases 2 --jobs 1 --compile-timeout 1 --json"#;
    let ran = contained(&sandbox, script).exits(0);
    assert_ne!(ran.json()["divergences"], 0);
    assert_eq!(ran.each("verdict"), [""; 0]);
}
