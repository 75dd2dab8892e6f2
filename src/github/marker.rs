//! The hidden first line by which the publisher recognises what it wrote.

use std::fmt;

use jiff::Timestamp;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marker {
    /// A week's issue, by ISO week such as `2026-W53`.
    Week(String),
    /// A report, with the time of the run that last showed it to fail or to pass.
    Report { signature: String, fixed: bool, at: Timestamp },
    /// The comment that explains why a report left the state that it had at this time.
    Note(Timestamp),
    /// The issue for regressions in the corpus.
    Corpus,
}

impl Marker {
    /// Only the first line counts: further down, a body quotes text that a compiler wrote.
    pub fn read(body: &str) -> Option<Self> {
        let line = body.lines().next()?.trim_end().strip_prefix("<!-- dissent ")?.strip_suffix(" -->")?;
        Some(match *line.split(' ').collect::<Vec<_>>() {
            ["week", week] => Self::Week(week.to_owned()),
            [state @ ("open" | "fixed"), signature, at] => Self::Report {
                signature: signature.to_owned(),
                fixed: state == "fixed",
                at: at.parse().ok()?,
            },
            ["note", at] => Self::Note(at.parse().ok()?),
            ["corpus"] => Self::Corpus,
            _ => return None,
        })
    }

    pub fn above(&self, text: &str) -> String {
        format!("{self}\n{text}")
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::Week(week) => format!("week {week}"),
            Self::Report { signature, fixed: true, at } => format!("fixed {signature} {at}"),
            Self::Report { signature, fixed: false, at } => format!("open {signature} {at}"),
            Self::Note(at) => format!("note {at}"),
            Self::Corpus => "corpus".to_owned(),
        };
        write!(out, "<!-- dissent {words} -->")
    }
}
