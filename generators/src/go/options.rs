//! What a user may choose about a Go case.

use serde::{Deserialize, Serialize};

/// The shape of an `abi-go` case. Behaviours and types are switched off by feature, in the profile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoOptions {
    /// Pairs of a caller package and a checker package.
    pub packages: u8,
    /// Functions in each package. By default the profile's size decides.
    pub functions: Option<u16>,
    /// The most parameters of a function; the mean is half of it.
    pub parameters: u8,
    /// The most results of a function.
    pub results: u8,
    /// The packages to keep, counted from 0. Empty keeps all.
    pub package_mask: Vec<u16>,
    /// The functions to keep in each package, counted from 0. Empty keeps all.
    pub function_mask: Vec<u16>,
    /// Tags every checker with `//go:PRAGMA`.
    pub pragma: Option<String>,
}

impl GoOptions {
    /// The functions in each package, for a profile of this size. Linking costs as much as thirty
    /// functions do, so a Go case is much larger than a C one.
    pub fn functions_at(&self, kilobytes: u16) -> usize {
        self.functions.map_or(usize::from(kilobytes) * 2, usize::from).max(1)
    }
}

impl Default for GoOptions {
    fn default() -> Self {
        Self {
            packages: 2,
            functions: None,
            parameters: 16,
            results: 7,
            package_mask: Vec::new(),
            function_mask: Vec::new(),
            pragma: None,
        }
    }
}
