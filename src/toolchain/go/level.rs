//! A Go configuration: compiler flags, for the whole program or for one side of its calls.

use anyhow::{Context, Result};

pub const DEFAULT: &str = "default";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Caller,
    Checker,
}

impl Side {
    pub fn of(package: &str) -> Self {
        if package.starts_with("checker") { Self::Checker } else { Self::Caller }
    }
}

/// Written `default`, `FLAGS`, `checker:FLAGS` or `caller:FLAGS`.
pub struct Level<'a> {
    only: Option<Side>,
    flags: &'a str,
}

impl<'a> Level<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.split_once(':') {
            Some(("caller", flags)) => Self { only: Some(Side::Caller), flags },
            Some(("checker", flags)) => Self { only: Some(Side::Checker), flags },
            _ => Self { only: None, flags: if text == DEFAULT { "" } else { text } },
        }
    }

    pub fn flags_for(&self, side: Side) -> Result<Vec<String>> {
        let flags = if self.only.is_none_or(|only| only == side) { self.flags } else { "" };
        shlex::split(flags).with_context(|| format!("the level `{}` has an open quote", flags.escape_debug()))
    }

    /// The flags of `go build`. They leave the standard library alone, so that it is built once.
    pub fn go_flags(&self, in_module: bool) -> Result<Vec<String>> {
        let [callers, checkers] = [self.flags_for(Side::Caller)?, self.flags_for(Side::Checker)?];
        let mut flags = Vec::new();
        if !callers.is_empty() {
            flags.push(format!("-gcflags={}{}", if in_module { "./...=" } else { "" }, self.flags));
        }
        // The last pattern that matches a package wins.
        if in_module && checkers != callers {
            flags
                .push(format!("-gcflags=./checker...={}", if checkers.is_empty() { "" } else { self.flags }));
        }
        Ok(flags)
    }
}

/// A flag that changes the calling convention shows only where one side lacks it.
pub fn on_each_side(flags: &str) -> Vec<String> {
    vec![DEFAULT.to_owned(), format!("checker:{flags}"), format!("caller:{flags}"), flags.to_owned()]
}

/// Splits off the value of `-gcflags`, unless it has a pattern that says where it applies.
pub fn split_gcflags(flags: &[String]) -> (Vec<String>, Option<String>) {
    let (mut kept, mut suspect) = (Vec::new(), None);
    let mut flags = flags.iter().skip_while(|flag| *flag == "build");
    while let Some(flag) = flags.next() {
        let value = match flag.trim_start_matches('-').strip_prefix("gcflags") {
            Some("") => flags.next().map(String::as_str),
            rest => rest.and_then(|rest| rest.strip_prefix('=')),
        };
        match value {
            Some(value) if value.starts_with('-') => suspect = Some(value.to_owned()),
            Some(value) => kept.push(format!("-gcflags={value}")),
            None => kept.push(flag.clone()),
        }
    }
    (kept, suspect)
}

/// Splits off the last `-O` flag.
pub fn split_optimisation(flags: &[String]) -> (Vec<String>, Option<String>) {
    let (mut levels, kept): (Vec<_>, Vec<_>) = flags.iter().cloned().partition(|flag| flag.starts_with("-O"));
    (kept, levels.pop())
}
