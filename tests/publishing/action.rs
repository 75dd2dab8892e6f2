//! A night as the action runs it, and a campaign that publishes by itself.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use assert_cmd::Command;

use crate::fake::{GitHub, TOKEN};
use crate::stores::{CACHE, Runner, START, stderr};

const ACTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.github/actions/fuzz");
const BRIEFLY: [&str; 4] = ["--cases=2", "--kilobytes=2", "--generator=smith", "--reference=none"];

/// A job whose caches gave it the program and the runner's store.
fn job(runner: Runner) -> Runner {
    let home = runner.path().join("dissent");
    fs::create_dir_all(home.join("program/bin")).unwrap();
    fs::create_dir(home.join("stores")).unwrap();
    symlink(env!("CARGO_BIN_EXE_dissent"), home.join("program/bin/dissent")).unwrap();
    fs::rename(runner.project.store.root(), home.join("findings")).unwrap();
    for name in ["prepare", "install"] {
        step(&runner, name).assert().success();
    }
    runner
}

fn step(job: &Runner, name: &str) -> Command {
    let mut command = Command::new("bash");
    command.arg(format!("{ACTION}/step.sh")).arg(name).current_dir(job.path()).env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("XDG_CACHE_HOME", CACHE);
    command.env("GITHUB_ACTION_PATH", ACTION).env("RUNNER_TEMP", job.path());
    command
        .env("GITHUB_OUTPUT", job.path().join("output"))
        .env("GITHUB_STEP_SUMMARY", job.path().join("summary"));
    command.env("INPUT_MINUTES", "1").env("INPUT_ARGUMENTS", BRIEFLY.join("\n"));
    command
}

#[test]
fn two_jobs_fuzz_and_a_last_one_merges_and_publishes() {
    let github = GitHub::start(START);
    let last = job(Runner::holding([]));
    step(&last, "merge").assert().code(2);
    for (name, findings) in [("a", 1..=1), ("b", 1..=2)] {
        let job = job(Runner::finding(findings, &github));
        step(&job, "fuzz").env("INPUT_SUBJECT", "gcc -O0 -DTEXT='$(false) x'\n").assert().success();
        fs::rename(job.path().join("dissent/findings"), last.path().join("dissent/stores").join(name))
            .unwrap();
    }
    step(&last, "merge").assert().success();
    step(&last, "report").assert().success();
    let mut publish = step(&last, "publish");
    publish.env("GITHUB_API_URL", &github.api).env("GITHUB_REPOSITORY", "acme/cc").env("GITHUB_TOKEN", TOKEN);
    publish.env("INPUT_ISSUE_PER_FINDING", "false").assert().success();

    let summary = fs::read_to_string(last.path().join("summary")).unwrap();
    assert!(summary.contains("Runs: 2. Cases: 4."), "{summary}");
    assert!(last.path().join("dissent/findings/report.html").exists());
    let repository = github.repository();
    assert_eq!((repository.issues.len(), repository.comments.len()), (1, 2));
}

#[test]
fn a_run_that_compared_nothing_turns_the_job_red_and_still_has_a_summary() {
    let job = job(Runner::holding([]));
    step(&job, "fuzz").env("INPUT_SUBJECT", "false").assert().code(2);
    step(&job, "report").assert().success();
    assert!(fs::read_to_string(job.path().join("summary")).unwrap().contains("Cases: 0."));
}

#[test]
fn a_campaign_publishes_only_when_asked_and_its_compiler_never_sees_the_token() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    let (compiler, seen) = (runner.path().join("cc"), runner.path().join("seen"));
    fs::write(&compiler, format!("#!/bin/sh\nenv >>'{}'\nexec tcc \"$@\"\n", seen.display())).unwrap();
    fs::set_permissions(&compiler, fs::Permissions::from_mode(0o755)).unwrap();
    let fuzz = |flags: &[&str]| {
        let mut command = runner.command_for(&github);
        command.env("XDG_CACHE_HOME", CACHE).args(["fuzz", "--subject=./cc", "--fail-on=never", "--seed=1"]);
        stderr(command.args(BRIEFLY).args(flags).assert().success())
    };
    fuzz(&[]);
    assert_eq!(github.state().log, []);
    assert!(!fuzz(&["--publish", "--max-reports=1"]).contains(TOKEN));
    assert_eq!(github.repository().comments.len(), 1);
    let seen = fs::read_to_string(seen).unwrap();
    assert!(seen.contains("PATH=") && !seen.contains(TOKEN));
}

#[test]
fn the_corpus_opens_its_issue_and_only_a_whole_clean_run_closes_it() {
    let github = GitHub::start(START);
    let runner = Runner::holding([]);
    fs::create_dir(runner.path().join("corpus")).unwrap();
    let write = |name: &str, status: u8| {
        fs::write(
            runner.path().join("corpus").join(name),
            format!("// EXIT: {status}\nint main(void) {{ return 0; }}\n"),
        )
        .unwrap();
    };
    let is_open_after = |flags: &[&str], code: i32| {
        let mut command = runner.command_for(&github);
        command
            .env("XDG_CACHE_HOME", CACHE)
            .args(["corpus", "--subject=tcc", "--publish"])
            .args(flags)
            .assert()
            .code(code);
        github.repository().issues[0].closed.is_none()
    };
    write("good.c", 0);
    write("bad.c", 1);
    assert!(is_open_after(&[], 1));
    assert!(
        github.repository().issues[0]
            .body
            .contains("**FAIL** `bad.c [tcc]`: exit status 0, not exit status 1")
    );
    assert!(is_open_after(&["--filter=good"], 0));
    write("bad.c", 0);
    assert!(!is_open_after(&[], 0));
}
