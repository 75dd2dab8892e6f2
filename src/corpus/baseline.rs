//! The statuses of an accepted run, against which only regressions count.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::status::{CaseResult, Status};
use crate::files::write_json;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    /// By subject, then by case and level.
    subjects: BTreeMap<String, BTreeMap<String, Status>>,
}

fn key(result: &CaseResult) -> String {
    format!("{} {}", result.case, result.level).trim_end().to_owned()
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let baseline: Self =
                serde_json::from_str(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?;
            ensure!(baseline.format <= FORMAT, "it is from a newer version; upgrade dissent");
            Ok(baseline)
        };
        read().with_context(|| {
            format!("cannot read the baseline {}; --update-baseline makes one", path.display())
        })
    }

    fn status(&self, result: &CaseResult) -> Option<Status> {
        self.subjects.get(&result.subject)?.get(&key(result)).copied()
    }

    /// A failure is one unless it was accepted. So is losing a feature that a passing case needed.
    pub fn is_regression(&self, result: &CaseResult) -> bool {
        let before = self.status(result);
        match result.status {
            Status::Failed => !matches!(before, Some(Status::Failed | Status::ExpectedFailure)),
            Status::Unresolved => true,
            Status::ExpectedFailure => false,
            _ => result.lacks_a_feature && before == Some(Status::Passed),
        }
    }

    /// Replaces the file with the results of a run that covered the whole corpus.
    pub fn update(&self, path: &Path, results: &[CaseResult]) -> Result<()> {
        let mut subjects = BTreeMap::<_, BTreeMap<_, _>>::new();
        for result in results.iter().filter(|result| !result.subject.is_empty()) {
            // What runs only on request keeps what its last run showed.
            let earlier =
                self.status(result).filter(|_| matches!(result.status, Status::Flaky | Status::Slow));
            subjects
                .entry(result.subject.clone())
                .or_default()
                .insert(key(result), earlier.unwrap_or(result.status));
        }
        for subject in self.subjects.keys() {
            ensure!(
                subjects.contains_key(subject),
                "the baseline is not updated: it holds `{subject}`, which did not run"
            );
        }
        write_json(path, &Self { format: FORMAT, subjects })
    }
}
