//! Ordered patterns over a text, as in LLVM's FileCheck.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use regex::{Regex, RegexBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Anywhere after the last match.
    Later,
    Next,
    Same,
    /// Nowhere between the matches around it.
    Not,
    /// The next line is empty.
    Empty,
}

impl Placement {
    pub const SUFFIXES: [(&'static str, Self); 5] = [
        ("", Self::Later),
        ("-NEXT", Self::Next),
        ("-SAME", Self::Same),
        ("-NOT", Self::Not),
        ("-EMPTY", Self::Empty),
    ];
}

#[derive(Clone, Debug)]
pub struct Pattern {
    placement: Placement,
    literal: String,
    /// Only where the pattern holds `{{`.
    regex: Option<Regex>,
    /// The directive and its place, for the message of a mismatch.
    origin: String,
}

/// Runs of blanks count as one space, and lines end in `\n`.
fn canonical(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").replace('\t', " ").chars() {
        if character != ' ' || !plain.ends_with(' ') {
            plain.push(character);
        }
    }
    plain
}

/// Literal text in which `{{...}}` holds a regular expression.
fn compile(mut rest: &str) -> Result<Regex> {
    let mut source = String::new();
    while let Some((literal, inside)) = rest.split_once("{{") {
        let end = inside.find("}}").context("`{{` is not closed")?;
        // In `{{a{2}}}` the last two braces close it.
        let end = end + inside[end + 2..].bytes().take_while(|byte| *byte == b'}').count();
        source += &format!("{}(?:{})", regex::escape(literal), &inside[..end]);
        rest = &inside[end + 2..];
    }
    Ok(RegexBuilder::new(&(source + &regex::escape(rest))).multi_line(true).build()?)
}

#[derive(Clone, Debug, Default)]
pub struct Patterns(Vec<Pattern>);

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, placement: Placement, text: &str, origin: String) -> Result<()> {
        match placement {
            Placement::Empty => ensure!(text.is_empty(), "it takes no pattern"),
            _ => ensure!(!text.is_empty(), "its pattern is empty"),
        }
        let has_anchor = self.0.iter().any(|earlier| earlier.placement != Placement::Not);
        ensure!(
            has_anchor || matches!(placement, Placement::Later | Placement::Not),
            "no match comes before it"
        );
        let literal = canonical(text);
        let regex = literal.contains("{{").then(|| compile(&literal)).transpose()?;
        self.0.push(Pattern { placement, literal, regex, origin });
        Ok(())
    }

    /// What is wrong with the text, if anything.
    pub fn mismatch(&self, text: &str) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        let text = canonical(text);
        let mut done = 0;
        for group in self.0.split_inclusive(|pattern| pattern.placement != Placement::Not) {
            let (forbidden, found) = match group.split_last() {
                Some((last, before)) if last.placement != Placement::Not => {
                    match last.find_after(&text, done) {
                        Some(found) => (before, found),
                        None => return Some(format!("no match for {}", last.origin)),
                    }
                }
                _ => (group, text.len()..text.len()),
            };
            if let Some(pattern) = forbidden.iter().find(|it| it.find(&text[..found.start], done).is_some()) {
                return Some(format!("a match for {}", pattern.origin));
            }
            done = found.end;
        }
        None
    }
}

impl Pattern {
    fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        match &self.regex {
            Some(regex) => regex.find_at(text, from).map(|found| found.range()),
            None => text[from..].find(&self.literal).map(|at| from + at..from + at + self.literal.len()),
        }
    }

    fn find_after(&self, text: &str, done: usize) -> Option<Range<usize>> {
        let line_ends = match self.placement {
            Placement::Later | Placement::Not => return self.find(text, done),
            Placement::Empty => {
                let next = done + text[done..].find('\n')? + 1;
                return text[next..].starts_with('\n').then_some(next..next);
            }
            Placement::Next => 1,
            Placement::Same => 0,
        };
        self.find(text, done).filter(|found| text[done..found.start].matches('\n').count() == line_ends)
    }
}

#[cfg(test)]
mod tests {
    use super::Placement::{Empty, Later, Next, Not, Same};
    use super::{Patterns, Placement};

    fn holds(patterns: &[(Placement, &str)]) -> bool {
        let mut all = Patterns::default();
        for (placement, text) in patterns {
            all.push(*placement, text, String::new()).unwrap();
        }
        all.mismatch("one \t 11\r\ntwo (2)\n\nthree\n").is_none()
    }

    #[test]
    fn matches_come_in_order() {
        assert!(holds(&[(Later, "one  11"), (Later, "three")]));
        assert!(!holds(&[(Later, "three"), (Later, "one")]));
        assert!(!holds(&[(Later, "two"), (Later, "two")]));
    }

    #[test]
    fn lines_are_counted() {
        assert!(holds(&[(Later, "one"), (Same, "11"), (Next, "two"), (Empty, ""), (Next, "three")]));
        assert!(!holds(&[(Later, "one"), (Next, "three")]));
        assert!(!holds(&[(Later, "one"), (Same, "two")]));
        assert!(!holds(&[(Later, "one"), (Empty, "")]));
    }

    #[test]
    fn a_forbidden_pattern_counts_only_between_its_neighbours() {
        assert!(holds(&[(Not, "two"), (Later, "11"), (Not, "one"), (Not, "three"), (Later, "(2)")]));
        assert!(!holds(&[(Later, "one"), (Not, "two"), (Later, "three")]));
        assert!(!holds(&[(Later, "one"), (Not, "three")]));
    }

    #[test]
    fn only_double_braces_hold_a_regular_expression() {
        assert!(holds(&[(Later, "{{^}}one {{1{2}}}"), (Next, "({{[0-9]}}){{$}}")]));
        assert!(!holds(&[(Later, "o.e")]));
        assert!(!holds(&[(Later, "{{^}}11")]));
    }
}
