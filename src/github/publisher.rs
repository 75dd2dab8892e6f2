//! Carries out the plan for a store's findings, one request at a time.

use std::fmt;

use jiff::Timestamp;
use serde_json::Value;

use super::archive::Archive;
use super::assets::{FIRST_TAG, Shelf};
use super::client::Client;
use super::failure::Failure;
use super::marker::Marker;
use super::plan::{Filed, Place, Record, Step};
use super::tracker::{Issue, Tracker};
use super::week::Week;
use super::{Clock, Destination, Filing, Policy, Standing, until_sure};
use crate::report::escape::{code, one_line};

const MOST_COMMENTS: u32 = 2500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Filed,
    Regressed,
    Fixed,
}

/// What one publish did, in the order of the findings.
#[derive(Debug, Default)]
pub struct Outcome {
    pub changes: Vec<(Change, String, String)>,
    pub unchanged: usize,
    /// Left for the next run by the cap.
    pub waiting: usize,
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (change, signature, link) in &self.changes {
            let word = format!("{change:?}").to_lowercase();
            writeln!(out, "{word:9} {signature}  {}", one_line(link, 300))?;
        }
        write!(out, "{} published, {} unchanged", self.changes.len(), self.unchanged)?;
        if self.waiting > 0 {
            write!(out, ", {} left for the next run by --max-reports", self.waiting)?;
        }
        Ok(())
    }
}

impl Step {
    fn change(&self) -> Change {
        match self {
            Self::File { again: false } => Change::Filed,
            Self::File { again: true } | Self::Reopen(..) => Change::Regressed,
            Self::MarkFixed(_) => Change::Fixed,
        }
    }
}

/// The findings that this run deals with. The cap does not hold back the marking of fixes.
fn admit<'a>(
    record: &Record,
    filings: &'a [Filing],
    policy: &Policy,
) -> (Vec<(&'a Filing, Change)>, Outcome) {
    let (mut admitted, mut outcome, mut reports) = (Vec::new(), Outcome::default(), 0);
    for filing in filings {
        match record.step_for(filing).as_ref().map(Step::change) {
            None => outcome.unchanged += 1,
            Some(change) if change != Change::Fixed && reports == policy.max_reports => outcome.waiting += 1,
            Some(change) => {
                reports += usize::from(change != Change::Fixed);
                admitted.push((filing, change));
            }
        }
    }
    (admitted, outcome)
}

/// Brings GitHub up to date with these findings, the most important of which come first.
pub fn publish(
    destination: &Destination,
    policy: &Policy,
    filings: &[Filing],
    clock: &dyn Clock,
) -> anyhow::Result<Outcome> {
    let client = Client::new(destination, clock)?;
    let tracker = Tracker::open(&client, &destination.publishers)?;
    let week = Week::of(clock.now());
    let record = Record::read(&tracker)?;
    let (admitted, mut outcome) = admit(&record, filings, policy);
    let mut first_record = Some(record);
    while outcome.changes.len() < admitted.len() {
        until_sure(clock, || {
            let record = first_record.take().map_or_else(|| Record::read(&tracker), Ok)?;
            let shelf = Shelf::new(&client);
            let mut writer = Writer { tracker: &tracker, policy, week, record, shelf, labels: None };
            let done_before = outcome.changes.len();
            for (filing, change) in &admitted[done_before..] {
                match writer.update(filing) {
                    Ok(link) => outcome.changes.push((*change, filing.signature.clone(), link)),
                    // Progress earns a fresh allowance of attempts.
                    Err(failure) if failure.may_pass() && outcome.changes.len() > done_before => {
                        clock.sleep(super::SETTLING_TIME);
                        break;
                    }
                    Err(failure) => return Err(failure),
                }
            }
            Ok(())
        })?;
    }
    Ok(outcome)
}

/// What a publish would write to a repository that holds no report yet.
pub fn preview(policy: &Policy, filings: &[Filing], now: Timestamp) -> anyhow::Result<String> {
    let (admitted, outcome) = admit(&Record::default(), filings, policy);
    let week = Week::of(now);
    let (mut plan, mut bodies) = (String::new(), String::new());
    if !policy.issue_per_finding && !admitted.is_empty() {
        plan += &format!("open the issue \"{}\"\n", week.title(0));
        bodies += &format!("\n===== {} =====\n{}", week.title(0), week.body());
    }
    for (filing, _) in &admitted {
        let archive = Archive::pack(&filing.signature, &filing.folder)?;
        let verb = if policy.issue_per_finding { "open an issue for" } else { "comment on it with" };
        plan += &format!(
            "upload {} ({} bytes) to the prerelease {FIRST_TAG}\n",
            archive.name,
            archive.bytes.len()
        );
        plan += &format!("{verb} {}: {}\n", filing.signature, one_line(&filing.title, 256));
        let body = report_body(filing, false, &archive.name, Some(&archive.name));
        bodies += &format!("\n===== {} =====\n{body}", filing.signature);
    }
    Ok(format!(
        "{plan}{} to file, {} left for the next run by --max-reports. \
         Nothing was sent or read: a real run skips what is filed already.\n{bodies}",
        admitted.len(),
        outcome.waiting
    ))
}

fn marker(filing: &Filing) -> Marker {
    let fixed = filing.standing == Standing::Fixed;
    Marker::Report { signature: filing.signature.clone(), fixed, at: filing.at }
}

fn report_body(filing: &Filing, again: bool, archive: &str, link: Option<&str>) -> String {
    let lead = if again { "**Regression:** this was fixed, and has come back.\n\n" } else { "" };
    let case = match link {
        Some(link) => format!("Unreduced case and `repro.sh`: [{}](<{link}>)", code(archive)),
        None => {
            "The unreduced case is not attached, because this repository's releases are immutable.".to_owned()
        }
    };
    marker(filing).above(&format!("{lead}{}\n{case}\n", filing.report))
}

struct Writer<'a> {
    tracker: &'a Tracker<'a>,
    policy: &'a Policy,
    week: Week,
    record: Record,
    shelf: Shelf<'a>,
    labels: Option<Vec<Value>>,
}

impl Writer<'_> {
    /// Gives the address of the finding's report.
    fn update(&mut self, filing: &Filing) -> Result<String, Failure> {
        let version = code(&one_line(&filing.version, 200));
        match self.record.step_for(filing) {
            // A write whose reply was lost took effect after all.
            None => Ok(self.record.link_to(filing).unwrap_or_default()),
            Some(Step::File { again }) => self.file(filing, again),
            Some(Step::MarkFixed(Filed { place: Place::Comment(comment), .. })) => {
                let text = format!("**Fixed:** the reproducer passes with {version}.\n\n{}", comment.text());
                Ok(self.tracker.edit_comment(&comment, &marker(filing).above(&text))?.html_url)
            }
            Some(Step::MarkFixed(Filed { place: Place::Issue(issue), at, .. })) => {
                self.turn(filing, &issue, at, &format!("The reproducer passes with {version}."))
            }
            Some(Step::Reopen(issue, at)) => self.turn(
                filing,
                &issue,
                at,
                &format!("This fails again with {version}.\n\n{}", filing.report),
            ),
        }
    }

    /// The upload comes first, so that no report is ever without its case.
    fn file(&mut self, filing: &Filing, again: bool) -> Result<String, Failure> {
        let archive = Archive::pack(&filing.signature, &filing.folder)?;
        let link = self.shelf.keep(&archive.name, &archive.bytes)?;
        let body = report_body(filing, again, &archive.name, link.as_deref());
        if self.policy.issue_per_finding {
            let labels = match &mut self.labels {
                Some(labels) => labels,
                unread => unread.insert(self.tracker.labels(&self.policy.labels)?),
            };
            return Ok(self.tracker.open_issue(&filing.title, &body, labels)?.post.html_url);
        }
        let at = self.this_weeks_issue()?;
        let issue = &mut self.record.weeks[at];
        issue.comments += 1;
        Ok(self.tracker.comment(issue, &body)?.html_url)
    }

    fn this_weeks_issue(&mut self) -> Result<usize, Failure> {
        let (week, weeks) = (self.week, &mut self.record.weeks);
        let is_current = |issue: &Issue| issue.post.marker() == Some(week.marker());
        let has_room = |issue: &Issue| issue.comments < MOST_COMMENTS && !issue.locked;
        let Some(at) = weeks.iter().position(|issue| is_current(issue) && has_room(issue)) else {
            let earlier = weeks.iter().filter(|issue| is_current(issue)).count();
            weeks.push(self.tracker.open_issue(&week.title(earlier), &week.body(), &[])?);
            return Ok(weeks.len() - 1);
        };
        if !weeks[at].is_open() && !weeks[at].is_declined() {
            weeks[at] =
                self.tracker.edit_issue(&weeks[at], &week.marker().above(weeks[at].post.text()), true)?;
        }
        Ok(at)
    }

    /// Closes or reopens an issue whose marker dates from `since`, and says why exactly once.
    fn turn(&self, filing: &Filing, issue: &Issue, since: Timestamp, why: &str) -> Result<String, Failure> {
        let note = Marker::Note(since);
        let said =
            self.tracker.comments(issue)?.iter().any(|comment| comment.marker().as_ref() == Some(&note));
        if !said && !issue.locked && issue.comments < MOST_COMMENTS {
            self.tracker.comment(issue, &note.above(why))?;
        }
        let body = marker(filing).above(issue.post.text());
        Ok(self.tracker.edit_issue(issue, &body, filing.standing != Standing::Fixed)?.post.html_url)
    }
}
