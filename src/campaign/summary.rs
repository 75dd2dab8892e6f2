//! What a command says when it has judged programs, and the status that it exits with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::cli::FOUND;
use crate::config::FailOn;
use crate::console::{print, print_json, table};
use crate::finding::{Finding, SubjectRecord, Verdict};
use crate::store::Store;
use crate::text::{counted, listed};
use crate::triage::Ledger;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    pub cases: u64,
    pub source_bytes: u64,
    pub divergences: u64,
    /// Divergences that there was no time to look into.
    pub untriaged: u64,
    /// Cases that passed and that a reference judged too.
    pub audited: u64,
    /// Cases and divergences that proved nothing, by the reason.
    pub skipped: BTreeMap<String, u64>,
}

/// A finding as lists show it.
#[derive(Serialize)]
pub struct Entry {
    pub signature: String,
    pub verdict: Verdict,
    pub title: String,
    pub subject: String,
    pub status: &'static str,
    pub seed: Option<u64>,
    pub case: Option<String>,
    /// Of all runs.
    pub hits: u64,
    pub path: PathBuf,
}

impl Entry {
    pub fn of(finding: &Finding, status: &'static str, store: &Store) -> Self {
        Self {
            signature: finding.signature.clone(),
            verdict: finding.verdict,
            title: finding.title.clone(),
            subject: finding.subject.clone(),
            status,
            seed: finding.evidence.origin.seed,
            case: finding.evidence.origin.case.clone(),
            hits: finding.total_hits(),
            path: store.folder(&finding.signature),
        }
    }

    pub fn table<'e>(entries: impl IntoIterator<Item = &'e Self>) -> String {
        let row = |entry: &Self| {
            [
                entry.signature.clone(),
                entry.subject.clone(),
                entry.status.to_owned(),
                entry.hits.to_string(),
                entry.title.clone(),
            ]
        };
        let heading = ["signature", "subject", "status", "hits", "title"].map(str::to_owned);
        table(&std::iter::once(heading).chain(entries.into_iter().map(row)).collect::<Vec<_>>())
    }
}

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub totals: Totals,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seed: Option<u64>,
    /// The open findings that were met.
    pub findings: Vec<Entry>,
    /// How many of those are new or have come back.
    pub new: usize,
    /// What was met and blames no compiler.
    pub disputed: Vec<Entry>,
    pub ignored: Vec<String>,
    pub fixed: Vec<String>,
    pub subjects: Vec<SubjectRecord>,
    #[serde(skip)]
    store: PathBuf,
}

impl Summary {
    pub fn new(ledger: &Ledger<'_>, totals: Totals, seconds: f64) -> Self {
        let (config, store) = (&ledger.project.config, &ledger.project.store);
        let (mut findings, mut disputed, mut ignored, mut new) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut met = ledger.met();
        met.sort_by_key(|(finding, is_new)| {
            (finding.subject.clone(), !is_new, std::cmp::Reverse(finding.total_hits()))
        });
        for (finding, is_new) in met.into_iter().filter(|(finding, _)| !finding.is_fixed()) {
            let status =
                Some(finding.status()).filter(|status| *status != "open" || !is_new).unwrap_or("new");
            if config.ignores(&finding).is_some() {
                ignored.push(finding.signature);
            } else if finding.verdict == Verdict::Disputed {
                disputed.push(Entry::of(&finding, "disputed", store));
            } else {
                new += usize::from(is_new);
                findings.push(Entry::of(&finding, status, store));
            }
        }
        let (fixed, store) = (ledger.fixed(), store.root().to_owned());
        Self {
            totals,
            seconds,
            first_seed: None,
            findings,
            new,
            disputed,
            ignored,
            fixed,
            subjects: Vec::new(),
            store,
        }
    }

    pub fn exit_status(&self, fail_on: FailOn) -> ExitCode {
        let count = match fail_on {
            FailOn::New => self.new,
            FailOn::Open => self.findings.len(),
            FailOn::Never => 0,
        };
        if count > 0 { ExitCode::from(FOUND) } else { ExitCode::SUCCESS }
    }

    fn subject_lines(subject: &SubjectRecord) -> Vec<String> {
        let oracles =
            if subject.oracles.is_empty() { "its own levels".to_owned() } else { listed(&subject.oracles) };
        let mut lines =
            vec![format!("{}: {}, judged by {oracles}", subject.name, counted(subject.cases, "case"))];
        lines.extend(
            (!subject.unsupported.is_empty())
                .then(|| format!("  unsupported: {}", subject.unsupported.join(" "))),
        );
        lines.extend(
            subject.muted.iter().map(|(signature, trigger)| format!("  muted: {trigger} ({signature})")),
        );
        lines
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        if as_json {
            return print_json(self);
        }
        let Totals { cases, source_bytes, divergences, untriaged, audited, skipped } = &self.totals;
        let mut lines: Vec<String> = self.subjects.iter().flat_map(Self::subject_lines).collect();
        lines.extend(skipped.iter().map(|(why, count)| format!("skipped {count}: {why}")));
        if self.findings.len() + self.disputed.len() > 0 {
            let gap = if lines.is_empty() { "" } else { "\n" };
            lines.push(format!("{gap}{}\n", Entry::table(self.findings.iter().chain(&self.disputed))));
        }
        let mut work = vec![
            counted(*cases, "case"),
            format!("{} KB of source", source_bytes.div_ceil(1000)),
            counted(*divergences, "divergence"),
        ];
        work.extend((*untriaged > 0).then(|| format!("{untriaged} of them not looked into")));
        work.extend((*audited > 0).then(|| counted(*audited, "audit")));
        let seed = self.first_seed.map(|seed| format!(", from seed {seed}")).unwrap_or_default();
        lines.extend((*cases > 0).then(|| format!("{}, in {:.1} s{seed}", work.join(", "), self.seconds)));
        let mut result = vec![match self.findings.len() {
            0 => "no finding".to_owned(),
            count => {
                format!("{} ({} new) in {}", counted(count as u64, "finding"), self.new, self.store.display())
            }
        }];
        for (count, what) in
            [(self.fixed.len(), "fixed"), (self.disputed.len(), "disputed"), (self.ignored.len(), "ignored")]
        {
            result.extend((count > 0).then(|| format!("{count} {what}")));
        }
        lines.push(result.join("; "));
        print(lines.join("\n"))
    }
}
