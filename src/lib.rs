//! The engine of `dissent`: it builds and runs programs, judges them, and keeps what it finds.

pub mod campaign;
pub mod cli;
pub mod commands;
pub mod config;
pub mod console;
pub mod corpus;
pub mod files;
pub mod finding;
pub mod github;
pub mod judge;
pub mod merge;
pub mod process;
pub mod program;
pub mod reduce;
pub mod report;
pub mod store;
pub mod text;
pub mod toolchain;
pub mod triage;
