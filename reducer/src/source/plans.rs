//! The forms in which passes hand their edits to the search.

use std::collections::HashSet;

use super::edit::Edit;
use super::splice::Piece;
use super::syntax::LARGEST_PARSED;
use super::text::Span;
use super::{Dialect, SourceFiles};
use crate::Edits;

/// Independent edits, of which any can be made together.
pub(super) struct Listed<'a> {
    program: &'a SourceFiles,
    edits: Vec<(u64, Edit)>,
    checks_syntax: bool,
    starts_singly: bool,
}

impl<'a> Listed<'a> {
    pub fn new(program: &'a SourceFiles, edits: Vec<Edit>) -> Self {
        let mut seen = HashSet::new();
        let edits =
            edits.into_iter().filter(|edit| !edit.splices.is_empty() && program.frozen().allows(edit));
        let edits =
            edits.map(|edit| (edit.identity(program.text()), edit)).filter(|(id, _)| seen.insert(*id));
        Self { program, edits: edits.collect(), checks_syntax: false, starts_singly: false }
    }

    pub fn largest_first(mut self) -> Self {
        self.edits.sort_by_cached_key(|(_, edit)| -edit.gain());
        Self { starts_singly: true, ..self }
    }

    /// For edits that know nothing of the grammar.
    pub fn blind(self) -> Self {
        Self { checks_syntax: self.program.0.options.well_formed, starts_singly: true, ..self }
    }
}

impl Edits<SourceFiles> for Listed<'_> {
    fn count(&self) -> usize {
        self.edits.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<SourceFiles> {
        let mut claimed = HashSet::new();
        let edits = chosen.iter().map(|at| &self.edits[*at].1);
        let edits = edits.filter(|edit| edit.claim.is_none_or(|claim| claimed.insert(claim)));
        let edited = self.program.spliced(edits.flat_map(|edit| &edit.splices).collect(), None)?;
        let errors = |program: &SourceFiles| program.symbols().tree.errors;
        (!self.checks_syntax || errors(&edited) <= errors(self.program)).then_some(edited)
    }

    fn starts_singly(&self) -> bool {
        self.starts_singly
    }

    fn identity(&self, edit: usize) -> Option<u64> {
        Some(self.edits[edit].0)
    }
}

pub(super) struct Format<'a>(pub &'a SourceFiles);

impl Edits<SourceFiles> for Format<'_> {
    fn count(&self) -> usize {
        let text = self.0.text();
        // Every later candidate is laid out too, which can wait until the bulk has gone.
        usize::from(
            !self.0.0.is_formatted && text.dialect != Dialect::Other && text.bytes.len() <= LARGEST_PARSED,
        )
    }

    fn apply(&self, _: &[usize]) -> Option<SourceFiles> {
        Some(self.0.formatted())
    }

    fn identity(&self, _: usize) -> Option<u64> {
        Some(0)
    }
}

fn delete_all(program: &SourceFiles, spans: impl Iterator<Item = Span>) -> Option<SourceFiles> {
    let edit: Edit = spans.map(Edit::delete).collect();
    (!edit.splices.is_empty()).then(|| program.spliced(edit.splices.iter().collect(), None))?
}

fn item_identity(program: &SourceFiles, item: usize) -> u64 {
    program.text().tokens[program.outline().items[item].span.end - 1].id.into()
}

/// Each edit gives up some roots of the outline, and with them all that only they need.
pub(super) struct Unreferenced<'a> {
    program: &'a SourceFiles,
    roots: Vec<usize>,
    offered: Vec<Vec<usize>>,
}

impl<'a> Unreferenced<'a> {
    /// One edit, which keeps only what the entry points need.
    pub fn at_once(program: &'a SourceFiles) -> Self {
        let outline = program.outline();
        let (mut roots, unused): (Vec<_>, Vec<_>) =
            outline.roots().into_iter().partition(|root| outline.is_entry(program.text(), *root));
        roots.extend(&unused);
        let offered = (unused.len() > 1).then_some(unused).into_iter().collect();
        Self { program, roots, offered }
    }

    pub fn one_by_one(program: &'a SourceFiles) -> Self {
        let roots = program.outline().roots();
        let mut offered: Vec<_> = roots.iter().map(|root| vec![*root]).collect();
        offered.sort_by_cached_key(|roots| program.outline().is_entry(program.text(), roots[0]));
        Self { program, roots, offered }
    }
}

impl Edits<SourceFiles> for Unreferenced<'_> {
    fn count(&self) -> usize {
        self.offered.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<SourceFiles> {
        let given_up: HashSet<usize> = chosen.iter().flat_map(|edit| &self.offered[*edit]).copied().collect();
        let kept = self.roots.iter().copied().filter(|root| !given_up.contains(root));
        delete_all(self.program, self.program.outline().unreached_from(kept).map(|item| item.span.clone()))
    }

    fn identity(&self, edit: usize) -> Option<u64> {
        Some(item_identity(self.program, self.offered[edit][0]))
    }
}

/// Each edit drops one top-level item, from the last to the first, unless one that stays needs it.
pub(super) struct Items<'a>(pub &'a SourceFiles);

impl Items<'_> {
    fn mirrored(&self, at: usize) -> usize {
        self.count() - 1 - at
    }
}

impl Edits<SourceFiles> for Items<'_> {
    fn count(&self) -> usize {
        self.0.outline().items.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<SourceFiles> {
        let outline = self.0.outline();
        let stays = |item| chosen.binary_search(&self.mirrored(item)).is_err();
        let items = || chosen.iter().map(|edit| self.mirrored(*edit));
        if items().any(|item| outline.is_needed(item, stays)) {
            return None;
        }
        delete_all(self.0, items().map(|item| outline.items[item].span.clone()))
    }

    fn starts_singly(&self) -> bool {
        true
    }

    fn identity(&self, edit: usize) -> Option<u64> {
        Some(item_identity(self.0, self.mirrored(edit)))
    }
}

/// Each edit does away with an `#include` of a header that we have. None is expanded twice.
pub(super) struct Includes<'a> {
    program: &'a SourceFiles,
    found: Vec<(&'a str, Edit)>,
}

impl<'a> Includes<'a> {
    /// Often all that a small program still needs of its header.
    const STANDARD: &'static str = "#include <stdint.h>\n#include <stdio.h>";

    /// Drops the line, or puts standard headers in its place, or, if `expands`, the header's text.
    pub fn new(program: &'a SourceFiles, expands: bool) -> Self {
        let mut found = Vec::new();
        for (name, line) in program.text().quoted_includes() {
            let is_new = !program.0.expanded_headers.iter().any(|expanded| expanded == name);
            if let Some(header) = is_new.then(|| (program.0.options.find_header)(name)).flatten() {
                let edits = [Edit::delete(line.clone()), Edit::replace(line.clone(), Self::STANDARD)];
                let expansion = expands.then(|| Edit::replace(line, Piece::New(header)));
                found.extend(edits.into_iter().chain(expansion).map(|edit| (name, edit)));
            }
        }
        Self { program, found }
    }
}

impl Edits<SourceFiles> for Includes<'_> {
    fn count(&self) -> usize {
        self.found.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<SourceFiles> {
        let (name, edit) = &self.found[*chosen.first()?];
        self.program.spliced(edit.splices.iter().collect(), Some(name))
    }

    /// Every test is quicker without the header, so it is tried again whenever the program has halved.
    fn identity(&self, edit: usize) -> Option<u64> {
        let text = self.program.text();
        Some(self.found[edit].1.identity(text) ^ u64::from(text.len().ilog2()))
    }
}
