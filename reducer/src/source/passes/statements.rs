//! Passes that delete statements, and that put a part of a statement in its place.

use super::uses::delete_statement;
use crate::source::edit::Edit;
use crate::source::symbols::Symbols;
use crate::source::syntax::Node;

const DECLARATIONS: &[&str] = &["declaration", "type_definition", "short_var_declaration", "var_declaration"];
const BLOCKS: &[&str] = &["compound_statement", "block"];
const BRANCHES: &[&str] = &["expression_case", "default_case", "type_case", "communication_case"];

pub fn delete(symbols: &Symbols) -> Vec<Edit> {
    let deletion = |node: Node<'_>| {
        if node.is(&["else_clause"]) || node.is(BRANCHES) {
            return Some(Edit::delete(node.span()));
        }
        if node.field() == "alternative" && node.tree.is_go() {
            return Some(Edit::delete(node.start() - 1..node.end()));
        }
        if node.is(BLOCKS) && node.statement() != Some(node) {
            let statements = node.only_child().filter(|list| list.is(&["statement_list"])).unwrap_or(node);
            return statements.children().nth(1).map(|_| Edit::delete(node.inside()));
        }
        let is_body = matches!(node.field(), "body" | "consequence") && node.kind().ends_with("_statement");
        // Declarations go with their uses, and a last `return` with the function's result.
        let is_free = node.statement() == Some(node) && !node.is(DECLARATIONS) && !gives_the_result(node);
        (is_free || is_body && node.span().len() > 1).then(|| delete_statement(node))
    };
    symbols.tree.nodes().filter_map(deletion).collect()
}

fn gives_the_result(statement: Node<'_>) -> bool {
    statement.is(&["return_statement"])
        && statement.children().next().is_some()
        && statement.function().is_some_and(|function| function.end() == statement.end() + 1)
}

pub fn hoist(symbols: &Symbols) -> Vec<Edit> {
    let hoists = |node| parts(node).into_iter().map(move |edit| edit.claiming(node.index));
    symbols.tree.nodes().flat_map(hoists).collect()
}

fn parts(node: Node<'_>) -> Vec<Edit> {
    let keep = |part: Node<'_>| Edit::hoist(node.span(), part.span());
    let is_go = node.tree.is_go();
    match node.kind() {
        "compound_statement" | "block" => {
            let is_body = node
                .parent()
                .is_some_and(|parent| parent.kind().ends_with("_statement") || parent.is(&["else_clause"]));
            let holds_one = !is_go && is_body && node.only_child().is_some_and(|only| !only.is(DECLARATIONS));
            let can_unwrap = node.statement() == Some(node) || holds_one;
            can_unwrap.then(|| Edit::hoist(node.span(), node.inside())).into_iter().collect()
        }
        "if_statement" | "while_statement" | "do_statement" | "switch_statement" | "for_statement" => {
            let other = node
                .child("alternative")
                .map(|clause| if is_go { Some(clause) } else { clause.only_child() });
            let bodies = [node.child("consequence"), node.child("body"), other.flatten()];
            let mut edits: Vec<Edit> =
                bodies.into_iter().flatten().filter(|body| body.span().len() > 2).map(keep).collect();
            edits.extend(first_turn(node));
            let condition = node.child("condition").filter(|_| !is_go);
            edits.extend(condition.map(|condition| {
                Edit::delete(node.start()..condition.start())
                    .and(Edit::replace(condition.end()..node.end(), ";"))
            }));
            edits
        }
        "labeled_statement" | "case_statement" | "attributed_statement" => {
            let first = node
                .children()
                .find(|child| child.field().is_empty() && !child.is(&["attribute_declaration"]));
            first.map(|first| Edit::delete(node.start()..first.start())).into_iter().collect()
        }
        "return_statement" if !is_go && !gives_the_result(node) => {
            vec![Edit::delete(node.start()..node.start() + 1)]
        }
        "defer_statement" | "go_statement" => node.only_child().map(keep).into_iter().collect(),
        kind if BRANCHES.contains(&kind) => {
            let body = node.children().find(|child| child.is(&["statement_list"]));
            body.zip(node.parent())
                .map(|(body, switch)| Edit::hoist(switch.span(), body.span()))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A `for` loop as its initialiser and one run of its body.
fn first_turn(node: Node<'_>) -> Option<Edit> {
    let body = node.child("body").filter(|_| node.is(&["for_statement"]))?;
    let header = node.children().find(|child| child.is(&["for_clause"])).unwrap_or(node);
    let initializer = header.child("initializer")?;
    let ending = match initializer.kind() {
        _ if node.tree.is_go() => "\n",
        "declaration" => " ",
        _ => ";",
    };
    let opening =
        Edit::replace(node.start()..initializer.start(), if node.tree.is_go() { "{\n" } else { "{" });
    let closing = Edit::replace(body.end()..body.end(), if node.tree.is_go() { "}\n" } else { "}" });
    Some(opening.and(Edit::replace(initializer.end()..body.start(), ending)).and(closing))
}
