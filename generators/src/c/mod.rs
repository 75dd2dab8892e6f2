//! The C model: a typed tree, its checker, evaluator and printer, and the generators on top.

pub mod arithmetic;
mod build;
pub mod check;
#[cfg(test)]
mod coverage;
mod edit;
pub mod eval;
pub mod fault;
pub mod initializer;
pub mod lang;
mod mend;
mod mute;
pub mod print;
pub mod probe;
mod program;
pub mod record;
pub mod settle;
mod sites;
pub mod smith;
pub mod tree;
pub mod type_features;
pub mod types;
mod typing;
#[cfg(test)]
mod undefined;
pub mod vocabulary;
pub mod walk;
