//! Making one text from another by cutting and replacing runs of tokens.

use super::draft::{Draft, Ids};
use super::lexer::is_word_byte;
use super::text::{Span, Text};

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

impl Text {
    /// A splice inside another is dropped, and deletions that overlap are merged.
    pub fn spliced(&self, mut splices: Vec<&Splice>) -> Draft {
        // A pass may count on a token that a broken program lacks.
        splices.retain(|splice| self.tokens.get(splice.span.clone()).is_some());
        splices
            .sort_by_key(|Splice { span, .. }| (span.start, !span.is_empty(), std::cmp::Reverse(span.end)));
        let mut writer =
            Writer { from: self, bytes: Vec::new(), ids: Ids::default(), next: 0, cut_from: None };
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
        Draft::derived(self, writer.bytes, writer.ids)
    }
}

struct Writer<'a> {
    from: &'a Text,
    bytes: Vec<u8>,
    ids: Ids,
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
                    if span.len() == 1 {
                        self.ids.keep(start, &self.from.tokens[span.clone()]);
                    }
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
        self.ids.keep(start, self.from.tokens.get(span).unwrap_or_default());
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
