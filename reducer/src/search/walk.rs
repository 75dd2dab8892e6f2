//! The candidates that follow from one program, in the order that holds while all are refused.

use std::collections::{HashSet, VecDeque};

use dissent_generators::Pass;

use super::stride::Stride;
use super::{Edits, Reducible};

/// What the search has learnt, which outlives any one program.
pub(super) struct Memory {
    /// `None` until a pass has been tried.
    pub strides: Vec<Option<Stride>>,
    /// Edits that were refused alone, by pass and identity. They wait for the last round.
    pub refuted: HashSet<(usize, u64)>,
}

/// One batch of edits, and where it stood in its pass.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub pass: usize,
    pub at: usize,
    pub len: usize,
    pub stride: Stride,
    /// Of the first edit.
    pub identity: Option<u64>,
}

struct OpenPass<'a, P> {
    pass: usize,
    edits: Box<dyn Edits<P> + 'a>,
    untried: Vec<usize>,
    at: usize,
    stride: Stride,
}

pub(super) struct Walk<'a, P> {
    program: &'a P,
    passes: &'a [Pass],
    /// Passes still to come, each with the edit to start from.
    route: VecDeque<(usize, usize)>,
    open: Option<OpenPass<'a, P>>,
    /// Whether an edit was left out because an earlier program refused it.
    pub skipped: bool,
}

impl<'a, P: Reducible> Walk<'a, P> {
    pub fn new(program: &'a P, passes: &'a [Pass], route: VecDeque<(usize, usize)>) -> Self {
        Self { program, passes, route, open: None, skipped: false }
    }

    /// The next step, with its candidate unless that is invalid or no lighter.
    pub fn next(&mut self, memory: &Memory) -> Option<(Step, Option<P>)> {
        while self.open.as_ref().is_none_or(|open| open.at >= open.untried.len()) {
            let (pass, at) = self.route.pop_front()?;
            let edits = self.program.edits(pass);
            let is_refuted =
                |edit| edits.identity(edit).is_some_and(|id| memory.refuted.contains(&(pass, id)));
            let untried: Vec<usize> = (0..edits.count()).filter(|edit| !is_refuted(*edit)).collect();
            self.skipped |= untried.len() < edits.count();
            let first = if edits.starts_singly() { Stride::ONE } else { Stride::EVERYTHING };
            let stride = memory.strides[pass].unwrap_or(first);
            self.open = Some(OpenPass { pass, edits, untried, at, stride });
        }
        let open = self.open.as_mut()?;
        let wanted = if self.passes[open.pass].batches { open.stride.len() } else { 1 };
        let len = wanted.min(open.untried.len() - open.at);
        let chosen = &open.untried[open.at..open.at + len];
        let identity = open.edits.identity(chosen[0]);
        let step = Step { pass: open.pass, at: open.at, len, stride: open.stride, identity };
        let candidate = open.edits.apply(chosen).filter(|edited| edited.weight() < self.program.weight());
        open.stride = if candidate.is_some() { open.stride.refused(len) } else { open.stride.invalid(len) };
        open.at += usize::from(len == 1);
        Some((step, candidate))
    }
}
