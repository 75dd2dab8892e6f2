//! The C model.

pub mod lang;
pub mod probe;
pub mod smith;
pub mod vocabulary;
