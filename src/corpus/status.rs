//! How one case did with one subject at one level.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    ExpectedFailure,
    UnexpectedPass,
    /// The case could not be judged. That is no pass, and blames no compiler.
    Unresolved,
    Disabled,
    Unsupported,
    Flaky,
    Slow,
}

impl Status {
    pub const ALL: [Self; 9] = [
        Self::Passed,
        Self::Failed,
        Self::ExpectedFailure,
        Self::UnexpectedPass,
        Self::Unresolved,
        Self::Disabled,
        Self::Unsupported,
        Self::Flaky,
        Self::Slow,
    ];

    /// The word of LLVM's lit, where it has one.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "PASS",
            Self::Failed => "FAIL",
            Self::ExpectedFailure => "XFAIL",
            Self::UnexpectedPass => "XPASS",
            Self::Unresolved => "UNRESOLVED",
            Self::Disabled => "DISABLED",
            Self::Unsupported => "UNSUPPORTED",
            Self::Flaky => "FLAKY",
            Self::Slow => "SLOW",
        }
    }

    pub fn was_judged(self) -> bool {
        self <= Self::UnexpectedPass
    }

    pub fn is_skipped(self) -> bool {
        self >= Self::Disabled
    }

    pub fn fails_a_run(self) -> bool {
        matches!(self, Self::Failed | Self::UnexpectedPass | Self::Unresolved)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    pub case: String,
    /// Empty if no subject builds the case's language.
    pub subject: String,
    pub level: String,
    pub status: Status,
    /// One line: what went wrong, or the reason of the directive that applied.
    pub detail: String,
    pub seconds: f64,
    /// Whether it fails this run, given the baseline if there is one.
    pub regression: bool,
    pub bundle: Option<String>,
    /// The commands, and what the last of them printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub transcript: String,
    #[serde(skip)]
    pub commands: Vec<String>,
    #[serde(skip)]
    pub lacks_a_feature: bool,
}

impl CaseResult {
    pub fn new(case: &str, subject: &str, level: &str, status: Status, detail: &str) -> Self {
        Self {
            case: case.to_owned(),
            subject: subject.to_owned(),
            level: level.to_owned(),
            status,
            detail: detail.to_owned(),
            seconds: 0.0,
            regression: false,
            bundle: None,
            transcript: String::new(),
            commands: Vec::new(),
            lacks_a_feature: false,
        }
    }

    /// The subject and the level.
    pub fn setting(&self) -> String {
        format!("{} {}", self.subject, self.level).trim().to_owned()
    }
}

/// Names the result, here and in a baseline.
impl fmt::Display for CaseResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} [{}]", self.case, self.setting())
    }
}
