//! Regression cases: ordinary sources with directives in their comments, and whole projects.

mod attempt;
mod baseline;
mod bundle;
mod case;
mod comments;
mod condition;
mod directives;
mod expectation;
mod language;
mod output;
mod pattern;
mod project;
mod promotion;
mod runner;
mod status;
mod subject;

pub use baseline::Baseline;
pub use bundle::refresh as refresh_bundle;
pub use case::Case;
pub use directives::{Directives, Tier};
pub use output::{Run, line};
pub use promotion::Draft;
pub use runner::{Extras, run_case};
pub use status::{CaseResult, Status};
pub use subject::{Subject, subject_specs};
