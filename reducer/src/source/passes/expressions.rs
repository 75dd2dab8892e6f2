//! Passes that replace an expression by a constant or by one of its operands.

use super::uses::{UPDATES, delete_item, fits_bare, is_accessed, is_grouping, writer_of};
use crate::source::edit::Edit;
use crate::source::lexer::Kind;
use crate::source::symbols::Symbols;
use crate::source::syntax::Node;

fn is_compound(node: Node<'_>) -> bool {
    let is_expression =
        node.kind().ends_with("_expression") || node.is(&["composite_literal", "concatenated_string"]);
    is_expression && (is_grouping(node) || !node.is(&["parenthesized_expression"]))
}

fn is_literal(node: Node<'_>) -> bool {
    node.span().len() == 1 && !node.text().is(node.start(), Kind::Word)
}

/// The node with the parentheses that directly surround it.
fn grouped(node: Node<'_>) -> Node<'_> {
    node.parent().filter(|parent| is_grouping(*parent)).unwrap_or(node)
}

/// Whether a constant could stand here.
fn is_value(node: Node<'_>) -> bool {
    let node = grouped(node);
    !is_accessed(node) && writer_of(node).is_none() && node.within(&["expression_statement"]).is_none()
}

/// Most edits here would make a loop endless, and each such test would run to its time limit.
fn steers_a_loop(node: Node<'_>) -> bool {
    let part = node.within(&["parenthesized_expression"]).unwrap_or(node);
    matches!(part.field(), "condition" | "update")
        && part.within(&["for_statement", "for_clause", "while_statement", "do_statement"]).is_some()
}

fn is_go_condition(node: Node<'_>) -> bool {
    let is_logical = |node: Node<'_>| matches!(node.operator(), "&&" | "||" | "!");
    node.tree.is_go()
        && (node.field() == "condition"
            || is_logical(node)
            || node.parent().is_some_and(is_logical)
            || matches!(node.operator(), "==" | "!=" | "<" | "<=" | ">" | ">="))
}

/// Those that change nothing.
pub fn parentheses(symbols: &Symbols) -> Vec<Edit> {
    let unwrap = |node: Node<'_>| {
        let inner = node.only_child().filter(|inner| !inner.is(&["compound_statement"]))?;
        fits_bare(inner, node).then(|| Edit::hoist(node.span(), inner.span()))
    };
    // Of several pairs, the outermost stays until the others are gone.
    let is_innermost_or_doubled = |node: &Node<'_>| {
        node.within(&["parenthesized_expression"]).is_some()
            || node.only_child().is_some_and(|inner| !is_grouping(inner))
    };
    symbols
        .tree
        .nodes()
        .filter(|node| is_grouping(*node))
        .filter(is_innermost_or_doubled)
        .filter_map(unwrap)
        .collect()
}

pub fn zero(symbols: &Symbols) -> Vec<Edit> {
    let is_wanted = |node: &Node<'_>| {
        is_compound(*node) && !is_grouping(*node) && is_value(*node) && !steers_a_loop(*node)
    };
    let zeroed = |node: Node<'_>| {
        Edit::replace(grouped(node).span(), if is_go_condition(node) { "false" } else { "0" })
    };
    symbols.tree.nodes().filter(is_wanted).map(zeroed).collect()
}

/// The constants that `zero` does not try, and constants for single names.
pub fn constants(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in symbols.tree.nodes().filter(|node| is_value(*node) && !is_grouping(*node)) {
        let is_name = node.is(&["identifier"])
            && node.statement().is_some()
            && !matches!(node.field(), "declarator" | "name");
        let values: &[&str] = match () {
            () if !is_name && !is_compound(node) => &[],
            () if is_go_condition(node) => {
                if steers_a_loop(node) {
                    &["false"]
                } else {
                    &["true"]
                }
            }
            () if steers_a_loop(node) => {
                if node.field() == "update" {
                    &[]
                } else {
                    &["0"]
                }
            }
            () if node.tree.is_go() => &["0", "1", "nil", "\"\""],
            () if is_name => &["0", "1"],
            () => &["1"],
        };
        edits.extend(values.iter().map(|value| Edit::replace(node.span(), *value).claiming(node.index)));
    }
    edits
}

pub fn hoist(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in
        symbols.tree.nodes().filter(|node| is_compound(*node) && !is_grouping(*node) && !steers_a_loop(*node))
    {
        let needs_place = !is_value(node);
        let is_trivial =
            |operand: &Node<'_>| is_literal(*operand) && (needs_place || operand.first_token() == "0");
        for operand in operands(node).into_iter().filter(|operand| !is_trivial(operand)) {
            edits.push(hoist_operand(node, operand).claiming(node.index));
        }
    }
    edits
}

fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        "call_expression" => node.child("arguments").into_iter().flat_map(Node::children).collect(),
        "subscript_expression" | "index_expression" => node.child("index").into_iter().collect(),
        "field_expression" | "selector_expression" | "composite_literal" => Vec::new(),
        "compound_literal_expression" => node.child("value").and_then(Node::only_child).into_iter().collect(),
        _ => node
            .children()
            .filter(|child| child.field() != "type" && !child.is(&["type_descriptor"]))
            .collect(),
    }
}

fn hoist_operand(node: Node<'_>, operand: Node<'_>) -> Edit {
    let is_go_statement = node.tree.is_go() && node.within(&["expression_statement"]).is_some();
    let (before, after) = (node.start()..operand.start(), operand.end()..node.end());
    if is_go_statement && !operand.is(&["call_expression"]) {
        Edit::replace(before, "_ = ").and(Edit::delete(after))
    } else if fits_bare(operand, node)
        || !node.is(&["call_expression", "subscript_expression", "index_expression"])
    {
        Edit::hoist(node.span(), operand.span())
    } else {
        Edit::replace(before, "(").and(Edit::replace(after, ")"))
    }
}

/// Elements of initialisers, designators, arguments that no parameter names, and the like.
pub fn list_items(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in symbols.tree.nodes() {
        let has_fixed_arguments = |call: Node<'_>| {
            call.child("function").and_then(|name| symbols.named_by(name)?.definition()).is_some()
        };
        match node.parent_kind() {
            "argument_list" if node.parent().and_then(Node::parent).is_some_and(has_fixed_arguments) => {}
            "initializer_list" | "literal_value" | "argument_list" | "enumerator_list"
            | "import_spec_list" => {
                edits.push(delete_item(node));
            }
            "initializer_pair" | "keyed_element" if node.field() == "value" => {
                edits.extend(node.parent().map(|pair| Edit::hoist(pair.span(), node.span())));
            }
            "for_statement" if node.field() == "initializer" && !node.is(&["declaration"]) => {
                edits.push(Edit::delete(node.span()))
            }
            "if_statement" | "expression_switch_statement" if node.field() == "initializer" => {
                edits.push(Edit::delete(node.start()..node.end() + 1));
            }
            _ => {}
        }
        if node.is(&["assignment_expression"]) && node.operator() != "=" && !steers_a_loop(node) {
            edits.extend(node.child("operator").map(|operator| Edit::replace(operator.span(), "=")));
        }
        if node.is(&["initializer_list"]) && node.only_child().is_some_and(|only| !only.is(UPDATES)) {
            edits.push(Edit::hoist(node.span(), node.inside()));
        }
    }
    edits
}
