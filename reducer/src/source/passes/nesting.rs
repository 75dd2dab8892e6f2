//! Shortens very deep nesting, which the other passes would peel one level and one test at a time.

use crate::source::SourceFiles;
use crate::source::edit::Edit;
use crate::source::symbols::Symbols;
use crate::source::syntax::Node;
use crate::source::text::{Span, Text};

const DEEP: usize = 48;
/// How many levels apart two constructs of one kind may be, as in `f(g[f(g[...])])`.
const LONGEST_PERIOD: usize = 8;
/// If so many levels outlive [`flatten`], the depth itself is what the failure needs.
const ABYSS: usize = 500;

/// The kinds and spans of the constructs on the way to the bulk of the program, outermost first.
fn path<'a>(symbols: &'a Symbols) -> Vec<(&'a str, Span)> {
    let tree = &symbols.tree;
    let bulkiest = |node: &Node<'a>| node.children().max_by_key(|child| child.span().len());
    let parsed = std::iter::successors(tree.nodes().next(), bulkiest).map(|node| (node.kind(), node.span()));
    let bracketed = if tree.errors == 0 { Vec::new() } else { deepest_brackets(&tree.text) };
    std::cmp::max_by_key(bracketed, parsed.collect(), Vec::len)
}

/// Puts constructs in the place of like ones around them. The edits take half of the levels, a
/// quarter and so on, and any of them can be made together.
pub fn flatten(symbols: &Symbols) -> Vec<Edit> {
    let path = path(symbols);
    let mut hoists = Vec::new();
    let mut rest = if path.len() > DEEP { &path[..] } else { &[] };
    while let [(kind, outer), inner @ ..] = rest {
        let like = inner.iter().take(LONGEST_PERIOD).position(|(other, _)| other == kind);
        hoists.extend(like.map(|at| Edit::hoist(outer.clone(), inner[at].1.clone())));
        rest = &inner[like.unwrap_or(0)..];
    }
    let half = || (!hoists.is_empty()).then(|| hoists.split_off(hoists.len() / 2).into_iter().collect());
    std::iter::from_fn(half).collect()
}

/// Leaves out the edits that cut into the middle of an abyss, where each level would cost a test
/// of the whole program.
pub fn outside_abyss(program: &SourceFiles, mut edits: Vec<Edit>) -> Vec<Edit> {
    let path =
        if program.tokens() > ABYSS && !edits.is_empty() { path(program.symbols()) } else { Vec::new() };
    if path.len() > ABYSS {
        let (outer, inner) = (&path[DEEP].1, &path[path.len() - DEEP].1);
        let is_between = |at: usize| {
            (outer.start + 1..inner.start).contains(&at) || (inner.end + 1..outer.end).contains(&at)
        };
        edits.retain(|edit| {
            !edit.splices.iter().any(|it| is_between(it.span.start) || is_between(it.span.end))
        });
    }
    edits
}

fn deepest_brackets(text: &Text) -> Vec<(&str, Span)> {
    let groups = text.groups();
    let mut ends: Vec<usize> = Vec::new();
    let depth_and_start = |group: &Span| {
        while ends.pop_if(|end| *end <= group.start).is_some() {}
        ends.push(group.end);
        (ends.len(), group.start)
    };
    let (_, deepest) = groups.iter().map(depth_and_start).max().unwrap_or_default();
    let around = groups.into_iter().filter(|group| group.contains(&deepest));
    around.map(|group| (text.spelling(group.start), group)).collect()
}
