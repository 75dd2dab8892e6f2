//! `dissent publish` and `findings report --summary` as a user runs them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use dissent::finding::{RunRecord, SubjectRecord};
use rustix::process::{Pid, Signal, kill_process};

use crate::fake::{GitHub, Reply, TOKEN};
use crate::stores::{CACHE, Runner, START, finding, stderr, stdout};

#[test]
fn the_report_leads_with_what_a_maintainer_needs() {
    let runner = Runner::holding([finding(1, START.parse().unwrap())]);
    let report = std::fs::read_to_string(runner.path().join("findings/000000000001/report.md")).unwrap();
    assert_eq!(report, include_str!("report.md"));
}

#[test]
fn a_dry_run_prints_every_body_and_needs_no_token_and_no_request() {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=2, &github);
    let plan = stdout(
        runner
            .command_for(&github)
            .env_remove("GITHUB_TOKEN")
            .args(["publish", "--dry-run"])
            .assert()
            .success(),
    );
    assert!(plan.starts_with("open the issue \"compiler fuzzing, "), "{plan}");
    assert!(plan.contains(include_str!("report.md")) && plan.contains("number 2\n"), "{plan}");
    assert_eq!(github.state().log, []);
}

#[test]
fn settings_come_from_the_usual_variables_and_the_token_is_never_repeated() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    runner.change(1, |finding| finding.evidence.actual = format!("found {TOKEN}"));
    assert!(!stdout(runner.command_for(&github).args(["publish", "--help"]).assert()).contains(TOKEN));

    github.state().canned.push(Reply::error(400, &format!("cannot parse Bearer {TOKEN}")));
    let error = stderr(runner.command_for(&github).arg("publish").assert().code(2));
    assert!(error.contains("cannot parse Bearer ***") && error.contains("findings stay in"), "{error}");

    let printed = stdout(runner.command_for(&github).arg("publish").assert().success());
    assert!(printed.starts_with("filed     000000000001  http://127.0.0.1:"), "{printed}");
    assert!(github.repository().comments[0].body.contains("found ***"));
}

#[test]
fn a_missing_or_wrong_setting_is_named() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    for (variable, value, message) in [
        ("GITHUB_TOKEN", "", "set GITHUB_TOKEN"),
        ("GITHUB_TOKEN", "expired", "the token is wrong"),
        ("GITHUB_REPOSITORY", "", "set GITHUB_REPOSITORY"),
        ("GITHUB_REPOSITORY", "acme/../user", "OWNER/NAME"),
        ("GITHUB_REPOSITORY", "acme/other", "does not exist"),
        ("GITHUB_API_URL", github.api.trim_start_matches("http://"), "no http or https URL"),
    ] {
        let error = stderr(runner.command_for(&github).env(variable, value).arg("publish").assert().code(2));
        assert!(error.contains(message), "{variable}={value}: {error}");
    }
    assert_eq!(github.state().writes(), 0);
}

#[test]
fn an_interrupt_ends_the_wait_for_a_rate_limit() {
    let github = GitHub::start(START);
    let runner = Runner::finding([1], &github);
    github.state().canned.push(Reply::error(429, "Too many requests").with("retry-after", 600));
    let mut command = Command::new(env!("CARGO_BIN_EXE_dissent"));
    // Only a command that has started compilers catches signals itself.
    std::fs::write(runner.path().join("a.c"), "// EXIT: 0\nint main(void) { return 0; }\n").unwrap();
    command.args(["corpus", "a.c", "--subject", "tcc", "--publish"]);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("XDG_CACHE_HOME", CACHE);
    command.args(["--api-url", &github.api, "--repository", "acme/cc", "--token", TOKEN]);
    let mut child =
        command.current_dir(runner.path()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("waiting 600 s"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(github.state().log.len(), 1);
}

#[test]
fn the_summary_counts_a_night_whether_or_not_it_found_anything() {
    let github = GitHub::start(START);
    let runner = Runner::finding(1..=2, &github);
    let night = |id: &str, started: &str| {
        let subjects = vec![SubjectRecord {
            name: "mycc".into(),
            version: "1.0".into(),
            cases: 50,
            ..Default::default()
        }];
        let run = RunRecord {
            id: id.into(),
            started: started.parse().unwrap(),
            cases: 50,
            subjects,
            ..Default::default()
        };
        runner.project.store.lock().unwrap().put_run(&run).unwrap();
        stdout(runner.command().args(["findings", "report", "--summary"]).assert().success())
    };
    assert!(night("first", START).contains("| `mycc` | `1.0` | 50 | 2 | 0 | 0 | 2 |"));
    runner.sees_fixed(1, &github);
    assert!(night("second", "2027-01-03T02:00:00Z").contains("| 50 | 0 | 0 | 1 | 1 |"));
    let quiet = night("third", "2027-01-04T02:00:00Z");
    assert!(quiet.contains("| 50 | 0 | 0 | 0 | 1 |") && quiet.contains("Nothing new."), "{quiet}");
}
