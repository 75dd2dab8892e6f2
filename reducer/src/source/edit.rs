//! One edit: splices that belong together, such as a declaration and its uses.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::splice::{Piece, Splice};
use super::text::{Span, Text};

#[derive(Clone, Debug, Default)]
pub(super) struct Edit {
    /// The first one names the edit.
    pub splices: Vec<Splice>,
    /// Edits with one claim are alternatives: a batch makes only the first of them.
    pub claim: Option<usize>,
}

impl Edit {
    pub fn delete(span: Span) -> Self {
        Self::rewrite(span, [])
    }

    pub fn replace(span: Span, with: impl Into<Piece>) -> Self {
        Self::rewrite(span, [with.into()])
    }

    pub fn rewrite(span: Span, with: impl Into<Vec<Piece>>) -> Self {
        let with = with.into();
        let splices =
            if span.is_empty() && with.is_empty() { Vec::new() } else { vec![Splice { span, with }] };
        Self { splices, claim: None }
    }

    /// Deletes what surrounds `inner`, so that edits inside it can be made at the same time.
    pub fn hoist(outer: Span, inner: Span) -> Self {
        Self::delete(outer.start..inner.start).and(Self::delete(inner.end..outer.end))
    }

    /// Deletes an item of a list together with its comma.
    pub fn delete_item(text: &Text, item: Span) -> Self {
        Self::delete(item.start..item.end + usize::from(text.spelling(item.end) == ","))
    }

    pub fn and(mut self, other: Self) -> Self {
        self.splices.extend(other.splices);
        self.claim = self.claim.or(other.claim);
        self
    }

    pub fn and_all(self, others: impl IntoIterator<Item = Self>) -> Self {
        others.into_iter().fold(self, Self::and)
    }

    pub fn claiming(self, claim: usize) -> Self {
        Self { claim: Some(claim), ..self }
    }

    /// About how many tokens the edit saves.
    pub fn gain(&self) -> isize {
        let added = |piece: &Piece| if let Piece::Copy(span) = piece { span.len() } else { 1 };
        let saved = |splice: &Splice| {
            splice.span.len() as isize - splice.with.iter().map(added).sum::<usize>() as isize
        };
        self.splices.iter().map(saved).sum()
    }

    /// Unchanged by edits elsewhere, and by edits inside what this one deletes.
    pub fn identity(&self, text: &Text) -> u64 {
        let id = |at: usize| text.tokens.get(at).map(|token| token.id);
        let mut hasher = DefaultHasher::new();
        if let Some(Splice { span, with }) = self.splices.first() {
            (id(span.start), id(span.end.wrapping_sub(1))).hash(&mut hasher);
            match with.first() {
                Some(Piece::Copy(copied)) => id(copied.start).hash(&mut hasher),
                Some(Piece::New(bytes)) => bytes.hash(&mut hasher),
                None => {}
            }
        }
        hasher.finish()
    }
}

impl FromIterator<Edit> for Edit {
    fn from_iter<I: IntoIterator<Item = Self>>(edits: I) -> Self {
        Self::default().and_all(edits)
    }
}
