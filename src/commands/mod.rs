//! One file a command, each with its `Args` and its `run`.

pub mod check;
pub mod corpus;
pub mod doctor;
pub mod findings;
pub mod findings_merge;
pub mod findings_promote;
pub mod findings_report;
pub mod fuzz;
pub mod generate;
pub mod go_options;
pub mod options;
pub mod publish;
pub mod reduce;
pub mod tools;
pub mod wishes;
