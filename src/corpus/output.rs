//! The results of a run as text, JSON, JUnit XML and Markdown.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::status::{CaseResult, Status};
use crate::report::escape::{block, code, one_line, phrase};
use crate::text::printable;

pub struct Run {
    pub results: Vec<CaseResult>,
    /// Cases that `--bail` or an interrupt left out.
    pub not_run: usize,
    pub seconds: f64,
}

pub fn line(result: &CaseResult) -> String {
    let detail = if result.detail.is_empty() { String::new() } else { format!(": {}", result.detail) };
    let bundle = result.bundle.as_ref().map(|folder| format!("\n    see {folder}")).unwrap_or_default();
    printable(&format!("{}: {result}{detail}{bundle}", result.status.word()))
}

/// XML 1.0 has no way to hold most control characters, so they are spelled out.
fn xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The element that marks a test case in JUnit, unless it passed.
fn junit_kind(result: &CaseResult) -> Option<&'static str> {
    match result.status {
        Status::Unresolved if result.regression => Some("error"),
        _ if result.regression => Some("failure"),
        Status::Passed | Status::UnexpectedPass => None,
        _ => Some("skipped"),
    }
}

impl Run {
    pub fn count(&self, status: Status) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }

    pub fn regressions(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.regression)
    }

    pub fn summary(&self) -> String {
        let counts = Status::ALL.into_iter().filter(|status| self.count(*status) > 0);
        let mut counts: Vec<_> =
            counts.map(|status| format!("{} {}", self.count(status), status.word())).collect();
        counts.extend((self.not_run > 0).then(|| format!("{} cases not run", self.not_run)));
        format!("{} in {:.1} s", counts.join(", "), self.seconds)
    }

    pub fn json(&self) -> Value {
        let counts: BTreeMap<_, _> =
            Status::ALL.into_iter().map(|status| (status, self.count(status))).collect();
        json!({
            "counts": counts,
            "regressions": self.regressions().count(),
            "not_run": self.not_run,
            "seconds": self.seconds,
            "results": self.results,
        })
    }

    pub fn junit(&self) -> String {
        let count = |kind| self.results.iter().filter(|result| junit_kind(result) == Some(kind)).count();
        let totals = format!(
            r#"name="dissent corpus" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
            self.results.len(),
            count("failure"),
            count("error"),
            count("skipped"),
            self.seconds
        );
        let case = |result: &CaseResult| {
            let message = xml(&format!("{}: {}", result.status.word(), result.detail));
            let inner = junit_kind(result)
                .map(|kind| format!(r#"<{kind} message="{message}">{}</{kind}>"#, xml(&result.transcript)));
            format!(
                "    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3}\">{}</testcase>\n",
                xml(&result.setting()),
                xml(&result.case),
                result.seconds,
                inner.unwrap_or_default()
            )
        };
        let cases: String = self.results.iter().map(case).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
        )
    }

    /// The text of the regression issue; `None` for a clean run.
    pub fn markdown(&self) -> Option<String> {
        const MOST_BYTES: usize = 50_000;
        let count = self.regressions().count();
        let mut text = format!(
            "`dissent corpus` has {count} unexpected results. The next clean run closes this issue.\n"
        );
        for (shown, result) in self.regressions().enumerate() {
            if text.len() > MOST_BYTES {
                return Some(format!("{text}\nAnd {} more.\n", count - shown));
            }
            let (name, detail) = (code(&one_line(&result.to_string(), 300)), phrase(&result.detail, 400));
            text += &format!("\n**{}** {name}: {detail}\n", result.status.word());
            if !result.transcript.is_empty() {
                text += &block("", &result.transcript, 1500);
            }
        }
        (count > 0).then_some(text)
    }
}
