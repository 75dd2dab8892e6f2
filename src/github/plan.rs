//! Compares the store with the record on GitHub, and decides what each finding needs.

use std::collections::HashMap;

use jiff::Timestamp;

use super::failure::Failure;
use super::marker::Marker;
use super::tracker::{Issue, Post, Tracker};
use super::{Filing, Standing};

/// Where a report stands on GitHub.
#[derive(Clone)]
pub enum Place {
    Comment(Post),
    Issue(Issue),
}

/// The latest report of one signature.
#[derive(Clone)]
pub struct Filed {
    pub place: Place,
    pub fixed: bool,
    pub at: Timestamp,
}

#[derive(Default)]
pub struct Record {
    pub weeks: Vec<Issue>,
    reports: HashMap<String, Filed>,
}

pub enum Step {
    File { again: bool },
    MarkFixed(Filed),
    Reopen(Issue, Timestamp),
}

impl Record {
    pub fn read(tracker: &Tracker<'_>) -> Result<Self, Failure> {
        let mut record = Self::default();
        for issue in tracker.issues()? {
            if let Some(Marker::Week(_)) = issue.post.marker() {
                for comment in tracker.comments(&issue)? {
                    record.note(comment.marker(), Place::Comment(comment));
                }
                record.weeks.push(issue);
            } else {
                record.note(issue.post.marker(), Place::Issue(issue));
            }
        }
        Ok(record)
    }

    fn note(&mut self, marker: Option<Marker>, place: Place) {
        if let Some(Marker::Report { signature, fixed, at }) = marker
            && self.reports.get(&signature).is_none_or(|known| known.at <= at)
        {
            self.reports.insert(signature, Filed { place, fixed, at });
        }
    }

    fn latest(&self, filing: &Filing) -> Option<&Filed> {
        let names = std::iter::once(&filing.signature).chain(&filing.aliases);
        names.filter_map(|name| self.reports.get(name)).max_by_key(|filed| filed.at)
    }

    pub fn link_to(&self, filing: &Filing) -> Option<String> {
        let (Place::Comment(post) | Place::Issue(Issue { post, .. })) = &self.latest(filing)?.place;
        Some(post.html_url.clone())
    }

    /// Only evidence newer than the record changes it, so a stale store does no harm.
    pub fn step_for(&self, filing: &Filing) -> Option<Step> {
        let Some(filed) = self.latest(filing) else {
            return (filing.standing != Standing::Fixed).then_some(Step::File { again: false });
        };
        if filing.at <= filed.at {
            return None;
        }
        match (&filed.place, filing.standing) {
            (Place::Issue(issue), _) if issue.is_declined() => None,
            (_, Standing::Fixed) => (!filed.fixed).then(|| Step::MarkFixed(filed.clone())),
            (Place::Comment(_), Standing::Open { regressed }) => {
                (filed.fixed || regressed > Some(filed.at)).then_some(Step::File { again: true })
            }
            (Place::Issue(issue), Standing::Open { .. }) => {
                let closed_too_soon = !issue.is_open() && issue.closed_at < Some(filing.at);
                (filed.fixed || closed_too_soon).then(|| Step::Reopen(issue.clone(), filed.at))
            }
        }
    }
}
