//! A program's bytes before they are cut into tokens.
//!
//! Tokens take several times the room of their bytes, and most candidates are refused before any
//! pass looks at them.

use std::ops::Range;
use std::sync::Arc;

use super::Dialect;
use super::lexer::{Token, lex};
use super::text::Text;

/// The ids that tokens bring along from an earlier text.
#[derive(Default)]
pub(super) struct Ids {
    /// By ascending offset: the tokens from there on take these ids in turn.
    runs: Vec<(u32, Range<u32>)>,
}

impl Ids {
    /// Notes that these neighbours were copied to `offset`.
    pub fn keep(&mut self, offset: u32, tokens: &[Token]) {
        for run in tokens.chunk_by(|token, next| token.id + 1 == next.id) {
            self.runs
                .push((run[0].start - tokens[0].start + offset, run[0].id..run[0].id + run.len() as u32));
        }
    }
}

pub(super) struct Draft {
    pub bytes: Arc<Vec<u8>>,
    pub dialect: Dialect,
    ids: Ids,
    next_id: u32,
}

impl Draft {
    pub fn new(bytes: Vec<u8>, dialect: Dialect) -> Self {
        Self { bytes: Arc::new(bytes), dialect, ids: Ids::default(), next_id: 0 }
    }

    pub fn derived(from: &Text, bytes: Vec<u8>, ids: Ids) -> Self {
        Self { bytes: Arc::new(bytes), dialect: from.dialect, ids, next_id: from.next_id }
    }

    pub fn lexed(&self) -> Text {
        let (mut tokens, mut next_id) = (Vec::new(), self.next_id);
        let (mut runs, mut ids) = (self.ids.runs.iter().peekable(), 0..0);
        lex(&self.bytes, self.dialect, |token| {
            while let Some((_, run)) = runs.next_if(|(offset, _)| *offset <= token.start) {
                ids = run.clone();
            }
            let id = ids.next().unwrap_or(next_id);
            next_id += u32::from(id == next_id);
            tokens.push(Token { id, ..token });
        });
        Text { bytes: Arc::clone(&self.bytes), tokens, dialect: self.dialect, next_id }
    }
}
