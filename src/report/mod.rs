//! Reports of findings.

use crate::finding::Finding;
use crate::program::Program;

/// The text of `report.md`. `reduced` is the program in the finding's `reduced/` folder.
pub fn markdown(finding: &Finding, _reduced: &Program) -> String {
    format!("# {}\n", finding.title)
}
