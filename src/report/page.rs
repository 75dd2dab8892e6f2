//! One self-contained HTML page of a store. The findings travel as JSON, and only ever become text nodes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde_json::{Value, json};

use super::escape::{excerpt, one_line};
use super::finding::case_line;
use crate::config::Config;
use crate::finding::{Finding, RunRecord};
use crate::store::Store;

const MOST_SOURCE: usize = 16_000;
const MOST_OUTPUT: usize = 4_000;

pub fn page(store: &Store, config: &Config) -> Result<String> {
    let findings = store.findings()?;
    let runs = store.runs()?;
    let entries: Vec<Value> = findings.par_iter().map(|finding| entry(finding, store, config)).collect();
    let data = json!({
        "findings": entries,
        "runs": runs.len(),
        "cases": runs.iter().map(|run| run.cases).sum::<u64>(),
        "features": features(&runs),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = data
    ))
}

fn entry(finding: &Finding, store: &Store, config: &Config) -> Value {
    let evidence = &finding.evidence;
    let line = |text: &str| one_line(text, 400);
    let mut notes: Vec<_> = evidence.notes.iter().map(|note| line(note)).collect();
    notes.extend(config.ignores(finding).map(|why| format!("Ignored: {}", line(why))));
    let program = store.reduced(&finding.signature).unwrap_or_else(|error| {
        notes.push(line(&format!("{error:#}")));
        Default::default()
    });
    let files = program.files.iter().map(|file| [line(&file.name), excerpt(&file.text(), MOST_SOURCE)]);
    let outcomes =
        evidence.outcomes.iter().map(|it| json!([line(&it.compiler), line(&it.level), it.verdict]));
    json!({
        "signature": finding.signature,
        "title": line(&finding.title),
        "subject": line(&finding.subject),
        "verdict": finding.verdict,
        "status": if config.ignores(finding).is_some() { "ignored" } else { finding.status() },
        "hits": finding.total_hits(),
        "bytes": evidence.bytes,
        "first": finding.first_seen.time.as_second(),
        "version": line(&evidence.version),
        "target": line(&evidence.target),
        "case": case_line(finding).map(|line| one_line(&line, MOST_OUTPUT)),
        "files": files.collect::<Vec<_>>(),
        "expected": program.expected.filter(|_| finding.verdict.is_at_run_time()).map(|it| excerpt(&it, MOST_OUTPUT)),
        "actual": excerpt(&evidence.actual, MOST_OUTPUT),
        "ending": line(&evidence.ending),
        "diagnostics": excerpt(&evidence.diagnostics, MOST_OUTPUT),
        "commands": excerpt(&evidence.commands.join("\n"), MOST_OUTPUT),
        "outcomes": outcomes.collect::<Vec<_>>(),
        "notes": notes,
    })
}

#[derive(Default, serde::Serialize)]
struct Features<'a> {
    exercised: BTreeMap<&'a str, u64>,
    unsupported: BTreeSet<&'a str>,
    muted: BTreeMap<&'a str, String>,
}

/// By subject: what all its runs exercised, and what its latest run could not or would not use.
fn features(runs: &[RunRecord]) -> BTreeMap<String, Features<'_>> {
    let mut subjects = BTreeMap::<_, Features<'_>>::new();
    for record in runs.iter().flat_map(|run| &run.subjects) {
        let features = subjects.entry(one_line(&record.name, 400)).or_default();
        for (name, cases) in &record.exercised {
            *features.exercised.entry(name).or_default() += cases;
        }
        features.unsupported = record.unsupported.iter().map(String::as_str).collect();
        features.muted =
            record.muted.iter().map(|(key, words)| (key.as_str(), one_line(words, 400))).collect();
    }
    subjects
}
