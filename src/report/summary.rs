//! The counts of a store in Markdown, for the summary of a CI job.

use jiff::Timestamp;

use super::escape::{code, one_line, phrase, table};
use crate::finding::{Finding, RunRecord};

/// Keeps the text far below the 1 MiB that a job's summary holds.
const MOST_ROWS: usize = 200;

/// Tells of the runs that started at `since` or later, and of what they changed.
pub fn summary(findings: &[Finding], runs: &[RunRecord], since: Timestamp) -> String {
    let runs: Vec<_> = runs.iter().filter(|run| run.started >= since).collect();
    let news = |finding: &Finding| match (&finding.fixed, &finding.regressed) {
        (Some(fixed), _) if finding.is_fixed() => (fixed.time >= since).then_some("fixed"),
        _ if finding.first_seen.time >= since => Some("new"),
        (_, Some(regressed)) if regressed.time >= since => Some("regressed"),
        _ => None,
    };
    let records: Vec<_> = runs.iter().flat_map(|run| &run.subjects).collect();
    let mut subjects: Vec<&str> = records.iter().map(|record| record.name.as_str()).collect();
    subjects.extend(findings.iter().map(|finding| finding.subject.as_str()));
    subjects.sort_unstable();
    subjects.dedup();
    let counts = subjects.iter().take(MOST_ROWS).map(|subject| {
        let records = || records.iter().filter(|record| record.name == *subject);
        let count = |wanted: &dyn Fn(&Finding) -> bool| {
            findings
                .iter()
                .filter(|finding| finding.subject == *subject && wanted(finding))
                .count()
                .to_string()
        };
        vec![
            code(&one_line(subject, 60)),
            records().next_back().map(|record| code(&one_line(&record.version, 100))).unwrap_or_default(),
            records().map(|record| record.cases).sum::<u64>().to_string(),
            count(&|finding| news(finding) == Some("new")),
            count(&|finding| news(finding) == Some("regressed")),
            count(&|finding| news(finding) == Some("fixed")),
            count(&|finding| !finding.is_fixed()),
        ]
    });
    let changes = findings.iter().filter_map(|finding| {
        let subject = code(&one_line(&finding.subject, 60));
        Some(vec![news(finding)?.to_owned(), code(&finding.signature), subject, phrase(&finding.title, 256)])
    });
    let changes: Vec<_> = changes.take(MOST_ROWS).collect();
    format!(
        "## Compiler fuzzing\n\nRuns: {}. Cases: {}. Seconds: {:.0}.\n\n{}\n{}",
        runs.len(),
        runs.iter().map(|run| run.cases).sum::<u64>(),
        runs.iter().fold(0.0, |sum, run| sum + run.seconds),
        table(&["Subject", "Version", "Cases", "New", "Regressed", "Fixed", "Open in all"], counts),
        if changes.is_empty() {
            "Nothing new.\n".to_owned()
        } else {
            table(&["Change", "Signature", "Subject", "Title"], changes)
        }
    )
}
