//! The bytes of a program with their tokens.

use std::ops::Range;
use std::sync::Arc;

use super::Dialect;
use super::draft::Draft;
use super::lexer::{Kind, Token};

/// Indices of tokens.
pub(super) type Span = Range<usize>;

pub(super) struct Text {
    pub bytes: Arc<Vec<u8>>,
    pub tokens: Vec<Token>,
    pub dialect: Dialect,
    pub next_id: u32,
}

impl Text {
    pub fn new(bytes: Vec<u8>, dialect: Dialect) -> Self {
        Draft::new(bytes, dialect).lexed()
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn slice(&self, span: Span) -> &[u8] {
        match self.tokens.get(span).unwrap_or_default() {
            [] => &[],
            [first, .., last] | [first @ last] => &self.bytes[first.start as usize..last.end as usize],
        }
    }

    /// Empty past the end, and for a token that is not UTF-8.
    pub fn spelling(&self, at: usize) -> &str {
        if at < self.len() { std::str::from_utf8(self.slice(at..at + 1)).unwrap_or_default() } else { "" }
    }

    pub fn before(&self, at: usize) -> &str {
        self.spelling(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    /// The blanks before a token, or after the last one.
    pub fn gap(&self, at: usize) -> &[u8] {
        let start = at.checked_sub(1).map_or(0, |before| self.tokens[before].end as usize);
        &self.bytes[start..self.tokens.get(at).map_or(self.bytes.len(), |token| token.start as usize)]
    }

    /// From this token to the end of its line.
    pub fn line_from(&self, at: usize) -> Span {
        at..at + 1 + self.tokens[at + 1..].iter().take_while(|token| !token.starts_line).count()
    }

    pub fn lines(&self) -> impl Iterator<Item = Span> {
        let starts =
            (0..self.len()).filter(|at| self.tokens[*at].starts_line && !self.is(*at, Kind::Boundary));
        starts.map(|at| self.line_from(at))
    }

    pub fn directives(&self) -> impl Iterator<Item = Span> {
        self.lines().filter(|line| self.tokens[line.start].in_directive)
    }

    /// The name in each `#include "..."`, and its line.
    pub fn quoted_includes(&self) -> impl Iterator<Item = (&str, Span)> {
        let is_include =
            |line: &Span| self.spelling(line.start + 1) == "include" && self.is(line.start + 2, Kind::Quoted);
        self.directives()
            .filter(is_include)
            .map(|line| (self.spelling(line.start + 2).trim_matches('"'), line))
    }

    /// Each bracket with its partner and all between, outermost first.
    pub fn groups(&self) -> Vec<Span> {
        let (mut groups, mut open) = (Vec::new(), Vec::new());
        for at in 0..self.len() {
            match self.spelling(at) {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => groups.extend(open.pop().map(|start| start..at + 1)),
                _ => {}
            }
        }
        groups.sort_by_key(|group| group.start);
        groups
    }
}
