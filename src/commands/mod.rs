//! One file a command, each with its `Args` and its `run`.

pub mod corpus;
pub mod findings;
pub mod findings_merge;
pub mod findings_promote;
pub mod findings_report;
pub mod go_options;
pub mod options;
pub mod publish;
pub mod reduce;
pub mod tools;
