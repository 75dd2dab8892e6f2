//! Stores of made-up findings, and the ways to publish them.

use std::path::Path;

use dissent::commands::options::{Project, ProjectArgs};
use dissent::commands::publish::filings;
use dissent::finding::{Evidence, FORMAT, Finding, Origin, Outcome, Sighting, Verdict};
use dissent::github::{self, Clock, Policy};
use dissent::program::{Program, SourceFile};
use dissent::store::Reproducer;
use jiff::Timestamp;
use tempfile::TempDir;

use crate::fake::GitHub;

/// Shared, so that each compiler is probed once.
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");
/// A Saturday in the week 2026-W53.
pub const START: &str = "2027-01-02T03:00:00Z";
pub const SOURCE: &str = "int main(void) {\n    _Bool b = 1; /* one */\n    b += 1;\n    return b != 1;\n}\n";

pub fn seen(time: Timestamp, version: &str) -> Sighting {
    Sighting { time, version: version.to_owned() }
}

pub fn finding(number: usize, time: Timestamp) -> Finding {
    let outcome = |compiler: &str, level: &str, verdict| Outcome {
        compiler: compiler.into(),
        version: format!("{compiler} 1.0"),
        is_reference: compiler == "gcc",
        level: level.into(),
        verdict,
    };
    let evidence = Evidence {
        reduced: true,
        confirmed: true,
        bytes: SOURCE.len(),
        command: vec!["mycc".into()],
        version: "mycc 1.0".into(),
        target: "32-bit int, little-endian".into(),
        commands: vec!["mycc -O2 case.c -o case".into(), "./case".into()],
        actual: "2\n".into(),
        ending: "exit status 1".into(),
        outcomes: vec![
            outcome("mycc", "-O0", None),
            outcome("mycc", "-O2", Some(Verdict::WrongCode)),
            outcome("gcc", "-O0", None),
        ],
        oracles: vec!["evaluator".into(), "gcc".into()],
        origin: Origin {
            generator: "smith".into(),
            generator_version: "1".into(),
            seed: Some(7),
            case: Some("smith.1.7".into()),
        },
        ..Evidence::default()
    };
    Finding {
        format: FORMAT,
        signature: format!("{number:012x}"),
        title: format!("wrong code: `+=` on `_Bool`, number {number}"),
        subject: "mycc".into(),
        first_seen: seen(time, "mycc 1.0"),
        last_seen: seen(time, "mycc 1.0"),
        evidence,
        ..Finding::default()
    }
}

pub fn reproducer(source: &str) -> Reproducer {
    let program =
        |text: &str| Program { files: vec![SourceFile::new("case.c", text)], expected: Some("1\n".into()) };
    Reproducer {
        original: program(&format!("int unused;\n{source}")),
        reduced: program(source),
        script: "exit 1\n".into(),
    }
}

pub fn weekly() -> Policy {
    Policy { issue_per_finding: false, labels: vec!["compiler-fuzzing".into()], max_reports: 1000 }
}

pub fn per_finding() -> Policy {
    Policy { issue_per_finding: true, ..weekly() }
}

/// A machine with a store of its own.
pub struct Runner {
    folder: TempDir,
    pub project: Project,
}

impl Runner {
    pub fn holding(findings: impl IntoIterator<Item = Finding>) -> Self {
        let folder = tempfile::Builder::new().prefix("a store ").tempdir().unwrap();
        let project =
            ProjectArgs { config: None, findings: Some(folder.path().join("findings")) }.open().unwrap();
        let runner = Self { folder, project };
        drop(runner.project.store.lock().unwrap());
        findings.into_iter().for_each(|finding| runner.put(&finding, SOURCE));
        runner
    }

    /// One that has just found the findings with these numbers.
    pub fn finding(numbers: impl IntoIterator<Item = usize>, github: &GitHub) -> Self {
        Self::holding(numbers.into_iter().map(|number| finding(number, github.now())))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn put(&self, finding: &Finding, source: &str) {
        self.project.store.lock().unwrap().put(finding, &reproducer(source)).unwrap();
    }

    pub fn change(&self, number: usize, change: impl FnOnce(&mut Finding)) {
        let mut finding = self.project.store.find(&format!("{number:012x}")).unwrap();
        change(&mut finding);
        self.put(&finding, SOURCE);
    }

    /// A day later, the finding's reproducer passes.
    pub fn sees_fixed(&self, number: usize, github: &GitHub) {
        github.days_pass(1);
        self.change(number, |finding| finding.fixed = Some(seen(github.now(), "mycc 2.0")));
    }

    /// A day later, it fails.
    pub fn sees_failing(&self, number: usize, github: &GitHub) {
        github.days_pass(1);
        self.change(number, |finding| {
            let was_fixed = finding.is_fixed();
            finding.last_seen = seen(github.now(), "mycc 3.0");
            finding.regressed = was_fixed.then(|| finding.last_seen.clone()).or(finding.regressed.take());
        });
    }

    pub fn try_publish(&self, github: &GitHub, policy: &Policy) -> anyhow::Result<github::Outcome> {
        github::publish(&github.destination(), policy, &filings(&self.project)?, github)
    }

    /// Gives the number of writes that it took.
    pub fn publish(&self, github: &GitHub, policy: &Policy) -> usize {
        let before = github.state().writes();
        self.try_publish(github, policy).unwrap();
        github.state().writes() - before
    }

    /// The program, in this runner's folder, with none of the variables that could aim it at GitHub.
    pub fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_dissent"));
        command.current_dir(self.path()).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    /// The same, aimed at the fake.
    pub fn command_for(&self, github: &GitHub) -> assert_cmd::Command {
        let mut command = self.command();
        command.env("GITHUB_API_URL", &github.api).env("GITHUB_REPOSITORY", "acme/cc");
        command.env("GITHUB_TOKEN", crate::fake::TOKEN);
        command
    }
}

pub fn stdout(assert: assert_cmd::assert::Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

pub fn stderr(assert: assert_cmd::assert::Assert) -> String {
    String::from_utf8(assert.get_output().stderr.clone()).unwrap()
}
