//! Reports of findings: the Markdown of one, and the page and the summary of a whole store.

pub mod escape;
mod finding;
mod page;
mod summary;

pub use finding::markdown;
pub use page::page;
pub use summary::summary;
