//! Shortens very deep nesting, which the other passes would peel one level and one test at a time.

use crate::source::edit::Edit;
use crate::source::symbols::Symbols;
use crate::source::syntax::Node;
use crate::source::text::{Span, Text};

const DEEP: usize = 48;
/// How many levels apart two constructs of one kind may be, as in `f(g[f(g[...])])`.
const LONGEST_PERIOD: usize = 8;

/// Along the path to the bulk of the program, puts each construct in the place of the like one
/// around it. Any of these edits can be made together.
pub fn flatten(symbols: &Symbols) -> Vec<Edit> {
    let tree = &symbols.tree;
    let path: Vec<(&str, Span)> = match tree.nodes().next().filter(|_| tree.errors == 0) {
        Some(root) => {
            let nodes = std::iter::successors(Some(root), |node| {
                node.children().max_by_key(|child| child.span().len())
            });
            nodes.map(|node: Node<'_>| (node.kind(), node.span())).collect()
        }
        None => deepest_brackets(&tree.text),
    };
    let mut edits = Vec::new();
    let mut rest = if path.len() > DEEP { &path[..] } else { &[] };
    while let [(kind, outer), inner @ ..] = rest {
        let like = inner.iter().take(LONGEST_PERIOD).position(|(other, _)| other == kind);
        edits.extend(like.map(|at| Edit::hoist(outer.clone(), inner[at].1.clone())));
        rest = &inner[like.unwrap_or(0)..];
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
