//! Whatever a compiler prints stays text in the comment and on the terminal.

use std::io::Write;
use std::process::{Command, Stdio};

use dissent::finding::{Finding, Outcome, Verdict};
use regex::Regex;

use crate::fake::GitHub;
use crate::stores::{Runner, START, finding, per_finding, stdout, weekly};

pub const HOSTILE: &str = "@name #1 ` <script>document.title='run'</script> | \\| \u{1b}[2J\u{7}\r``` \
    [a](http://a.test) <img src=x>\n```\n# @name\n````\n</details></script><!-- -->\n~~~\n @name";

/// A finding with the text in every field that comes from outside, and 10 MB of diagnostics.
pub fn hostile_runner(verdict: Verdict) -> Runner {
    let mut finding = Finding { verdict, ..finding(1, START.parse().unwrap()) };
    let text = format!("{HOSTILE}\n{}\n@name {}", "`".repeat(300), "é\u{1b}".repeat(30_000));
    let evidence = &mut finding.evidence;
    evidence.diagnostics = HOSTILE.repeat(10_000_000 / HOSTILE.len());
    evidence.notes = vec![text.clone(); 10];
    let outcome = |at| Outcome {
        compiler: format!("{at}{HOSTILE}"),
        level: format!("{at}{HOSTILE}"),
        version: HOSTILE.into(),
        is_reference: true,
        verdict: None,
    };
    evidence.outcomes = (0..40).map(outcome).collect();
    for list in
        [&mut evidence.commands, &mut evidence.command, &mut evidence.oracles, &mut evidence.directions]
    {
        list.push(text.clone());
    }
    let fields = [&mut evidence.actual, &mut evidence.ending, &mut evidence.version, &mut evidence.target];
    for field in fields.into_iter().chain([&mut finding.title, &mut finding.subject]) {
        field.clone_from(&text);
    }
    evidence.origin.case = Some(text.clone());
    evidence.guilty_pass = Some(text.clone());
    let runner = Runner::holding([]);
    runner.put(&finding, &text);
    runner
}

/// What GitHub's own Markdown library makes of it, less the code.
fn rendered_outside_code(markdown: &str) -> String {
    let mut command = Command::new("cmark-gfm");
    command.args(["--unsafe", "-e", "table", "-e", "autolink"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("these tests need the package cmark-gfm");
    child.stdin.take().unwrap().write_all(markdown.as_bytes()).unwrap();
    let html = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(html.contains("&lt;script&gt;"), "the text is still there");
    Regex::new("(?s)<code.*?</code>").unwrap().replace_all(&html, "").into_owned()
}

#[test]
fn in_a_comment_and_an_issue() {
    for (verdict, policy) in [(Verdict::Crash, weekly()), (Verdict::WrongCode, per_finding())] {
        let github = GitHub::start(START);
        hostile_runner(verdict).publish(&github, &policy);
        let repository = github.repository();
        let body = repository.comments.first().map_or(&repository.issues[0].body, |comment| &comment.body);
        assert!(!body.contains(['\u{1b}', '\u{7}', '\r']));
        let html = rendered_outside_code(body);
        for live in ["@name", "#1", "<script", "<img", "a.test", "<h1"] {
            assert!(!html.contains(live), "{live} in {html}");
        }
        assert_eq!((html.matches("<a ").count(), html.matches("</details>").count()), (1, 1), "{html}");
        assert!(html.contains("<strong>Signature:</strong>"), "{html}");
    }
}

#[test]
fn on_the_terminal() {
    let runner = hostile_runner(Verdict::Crash);
    let summary = ["findings", "report", "--summary"];
    let show = ["findings", "show", "000000000001"];
    for arguments in [&["publish", "--dry-run"][..], &summary, &show] {
        let printed = stdout(runner.command().args(arguments).assert().success());
        assert!(printed.contains("@name") && printed.len() < 100_000, "{arguments:?}");
        assert!(!printed.contains(|it: char| it.is_control() && !"\n\t".contains(it)), "{arguments:?}");
    }
    assert!(!rendered_outside_code(&stdout(runner.command().args(summary).assert())).contains("@name"));
}
