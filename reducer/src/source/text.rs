//! The bytes of a program with their tokens, and the splicing that makes one text from another.

use std::ops::Range;

use super::Dialect;
use super::lexer::{Kind, Token, is_word_byte, lex};

/// Indices of tokens.
pub(super) type Span = Range<usize>;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Copy(Span),
    New(Vec<u8>),
}

impl From<Span> for Piece {
    fn from(span: Span) -> Self {
        Self::Copy(span)
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::New(text.into())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Splice {
    pub span: Span,
    pub with: Vec<Piece>,
}

pub(super) struct Text {
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
    pub dialect: Dialect,
    pub next_id: u32,
}

impl Text {
    pub fn new(bytes: Vec<u8>, dialect: Dialect) -> Self {
        Self::with_ids(bytes, dialect, &[], 0)
    }

    /// `known` gives, by ascending offset, the ids of tokens that come from an earlier text.
    fn with_ids(bytes: Vec<u8>, dialect: Dialect, known: &[(u32, u32)], mut next_id: u32) -> Self {
        let mut tokens = lex(&bytes, dialect);
        let mut known = known.iter().peekable();
        for token in &mut tokens {
            while known.next_if(|(start, _)| *start < token.start).is_some() {}
            token.id = known.next_if(|(start, _)| *start == token.start).map_or(next_id, |(_, id)| *id);
            next_id += u32::from(token.id == next_id);
        }
        Self { bytes, tokens, dialect, next_id }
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

    /// A splice inside another is dropped, and deletions that overlap are merged.
    pub fn spliced(&self, mut splices: Vec<&Splice>) -> Self {
        // A pass may count on a token that a broken program lacks.
        splices.retain(|splice| self.tokens.get(splice.span.clone()).is_some());
        splices
            .sort_by_key(|Splice { span, .. }| (span.start, !span.is_empty(), std::cmp::Reverse(span.end)));
        let mut writer = Writer { from: self, bytes: Vec::new(), ids: Vec::new(), next: 0, cut_from: None };
        for Splice { span, with } in splices {
            if span.start >= writer.next {
                writer.keep_until(span.start, with.is_empty());
                writer.replace(span.clone(), with);
            } else if with.is_empty() {
                writer.next = writer.next.max(span.end);
            }
        }
        writer.keep_until(self.len(), false);
        writer.write_gap();
        Self::with_ids(writer.bytes, self.dialect, &writer.ids, self.next_id)
    }
}

struct Writer<'a> {
    from: &'a Text,
    bytes: Vec<u8>,
    ids: Vec<(u32, u32)>,
    /// The first token that is neither written nor cut yet.
    next: usize,
    /// Where the deletion that ends at `next` began.
    cut_from: Option<usize>,
}

impl Writer<'_> {
    fn keep_until(&mut self, end: usize, cut_follows: bool) {
        if end == self.next {
            return;
        }
        let ends_list = matches!(self.from.spelling(self.next), ")" | ";" | "}");
        let is_on_one_line = !self.from.tokens[self.next].starts_line;
        // Items are cut with the comma after them, so cutting the last leaves one too many.
        if self.cut_from.is_some_and(|start| self.from.before(start) == ",") && ends_list && is_on_one_line {
            self.bytes.pop_if(|last| *last == b',');
            self.ids.pop_if(|(start, _)| *start as usize >= self.bytes.len());
        }
        self.write_gap();
        self.copy(self.next..end);
        self.next = end;
        self.cut_from = cut_follows.then_some(end);
    }

    fn replace(&mut self, span: Span, with: &[Piece]) {
        if with.is_empty() {
            self.cut_from.get_or_insert(span.start);
        } else {
            self.write_gap();
        }
        for piece in with {
            match piece {
                Piece::Copy(copied) => self.copy(copied.clone()),
                Piece::New(bytes) => {
                    let start = self.append(bytes);
                    // A respelt token is still the same token to the search.
                    self.ids.extend((span.len() == 1).then(|| (start, self.from.tokens[span.start].id)));
                }
            }
        }
        self.next = span.end;
    }

    /// After a deletion, picks the one of the two gaps beside it that keeps lines apart.
    fn write_gap(&mut self) {
        let after = self.from.gap(self.next);
        let Some(start) = self.cut_from.take() else { return self.bytes.extend(after) };
        let before = self.from.gap(start);
        let closes = matches!(self.from.spelling(self.next), "," | ";" | ")" | "]" | "}");
        let keeps_before = before.contains(&b'\n')
            || matches!(self.from.before(start), "(" | "[" | "{")
            || after.is_empty() && !closes;
        self.bytes.extend(if keeps_before && !after.contains(&b'\n') { before } else { after });
    }

    fn copy(&mut self, span: Span) {
        let start = self.append(self.from.slice(span.clone()));
        let tokens = self.from.tokens.get(span).unwrap_or_default();
        self.ids.extend(tokens.iter().map(|token| (token.start - tokens[0].start + start, token.id)));
    }

    /// Returns the offset at which the bytes went.
    fn append(&mut self, bytes: &[u8]) -> u32 {
        if let (Some(last), Some(first)) = (self.bytes.last(), bytes.first())
            && would_fuse(*last, *first)
        {
            self.bytes.push(b' ');
        }
        self.bytes.extend(bytes);
        (self.bytes.len() - bytes.len()) as u32
    }
}

/// Whether two tokens that meet at these bytes might be read as one.
pub(super) fn would_fuse(last: u8, first: u8) -> bool {
    match (last, first) {
        (b'-', b'>') | (b'/', b'*') | (b'<', b'-') | (b'0'..=b'9', b'.') => true,
        (_, b'=') => b"+-*/%&|^<>=!:".contains(&last),
        (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b'/' | b':' | b'#', _) => last == first,
        _ => is_word_byte(last) && is_word_byte(first),
    }
}
