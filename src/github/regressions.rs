//! The one issue that is open while the corpus has regressions.

use super::client::Client;
use super::marker::Marker;
use super::tracker::Tracker;
use super::{Clock, Destination, until_sure};

const TITLE: &str = "compiler regressions in the corpus";

/// Opens, updates or reopens the issue with this report, or closes it if there is none.
/// Gives the address of the issue, unless there has never been one.
pub fn track_regressions(
    destination: &Destination,
    report: Option<&str>,
    clock: &dyn Clock,
) -> anyhow::Result<Option<String>> {
    let client = Client::new(destination, clock)?;
    let tracker = Tracker::open(&client, &destination.publishers)?;
    let issue = until_sure(clock, || {
        let issue = tracker.issues()?.into_iter().find(|issue| issue.post.marker() == Some(Marker::Corpus));
        match (issue, report) {
            (None, Some(report)) => tracker.open_issue(TITLE, &Marker::Corpus.above(report), &[]).map(Some),
            (Some(issue), Some(report)) if !issue.is_open() || issue.post.text().trim() != report.trim() => {
                tracker.edit_issue(&issue, &Marker::Corpus.above(report), true).map(Some)
            }
            (Some(issue), None) if issue.is_open() => {
                tracker.edit_issue(&issue, &Marker::Corpus.above(issue.post.text()), false).map(Some)
            }
            (issue, _) => Ok(issue),
        }
    })?;
    Ok(issue.map(|issue| issue.post.html_url))
}
