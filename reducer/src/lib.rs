//! A test-case reducer: a program and a predicate give a smaller program.
//!
//! One [`Search`] drives every reduction. [`typed`] applies it to generated cases, whose edits
//! are valid by construction, and [`source`] offers it edits of any C or Go file. Nothing here
//! knows what a compiler is.

mod search;
pub mod source;
pub mod typed;

pub use search::{Answer, Edits, Progress, Reducible, Reduction, Search};
