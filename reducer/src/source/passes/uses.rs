//! Taking a declaration or a use out of a program so that the rest still compiles.

use crate::source::edit::Edit;
use crate::source::symbols::{Symbol, declaration, declarator};
use crate::source::syntax::Node;

pub const ASSIGNMENTS: &[&str] = &["assignment_expression", "assignment_statement"];
pub const UPDATES: &[&str] = &["update_expression", "inc_statement", "dec_statement"];

pub fn delete_statement(statement: Node<'_>) -> Edit {
    let fills_a_slot =
        !statement.tree.is_go() && statement.statement().is_some_and(|around| around != statement);
    if fills_a_slot { Edit::replace(statement.span(), ";") } else { Edit::delete(statement.span()) }
}

pub fn delete_item(item: Node<'_>) -> Edit {
    Edit::delete_item(item.text(), item.span())
}

pub fn delete_declarations(symbol: Symbol<'_>) -> Edit {
    symbol.declarations().map(delete_declaration).collect()
}

/// Removes one declared name, and its declaration if that declares nothing else.
pub fn delete_declaration(name: Node<'_>) -> Edit {
    let Some(owner) = declaration(name) else { return Edit::default() };
    if name.tree.is_go() {
        let siblings = name.parent().map_or(0, |parent| parent.fields(name.field()).take(2).count());
        return match owner.kind() {
            "field_declaration" if siblings > 1 => Edit::delete(comma_and(name)).claiming(owner.index),
            "range_clause" => Edit::replace(name.span(), "_"),
            _ if siblings > 1 => Edit::replace(name.span(), "_"),
            _ => Edit::delete(
                owner
                    .parent()
                    .filter(|keyword| keyword.kind().ends_with("_declaration"))
                    .unwrap_or(owner)
                    .span(),
            ),
        };
    }
    let defines_a_tag =
        owner.child("type").is_some_and(|record| record.child("body").and(record.child("name")).is_some());
    if owner.is(&["enumerator"]) {
        delete_item(owner)
    } else if owner.is(&["function_definition"])
        || owner.fields("declarator").nth(1).is_none() && !defines_a_tag
    {
        delete_statement(owner)
    } else {
        let item = declarator(name);
        let width = name.tree.nodes().nth(item.after()).filter(|next| next.is(&["bitfield_clause"]));
        // One at a time, or a batch would leave a type that declares nothing.
        Edit::delete_item(name.text(), item.start()..width.unwrap_or(item).end()).claiming(owner.index)
    }
}

/// An item with the comma after it, or else the one before it.
pub fn comma_and(item: Node<'_>) -> std::ops::Range<usize> {
    match (item.text().before(item.start()), item.text().spelling(item.end())) {
        (_, ",") => item.start()..item.end() + 1,
        (",", _) => item.start() - 1..item.end(),
        _ => item.span(),
    }
}

/// Whether the parent selects from, calls, or takes the address of this node.
pub fn is_accessed(node: Node<'_>) -> bool {
    match node.parent_kind() {
        "subscript_expression" | "field_expression" | "pointer_expression" => node.field() != "index",
        "index_expression" | "selector_expression" | "slice_expression" => {
            matches!(node.field(), "operand" | "field")
        }
        "unary_expression" => node.parent().is_some_and(|parent| matches!(parent.operator(), "*" | "&")),
        "call_expression" => node.field() == "function",
        _ => false,
    }
}

/// The parentheses that control a statement are not an expression of their own.
pub fn is_grouping(node: Node<'_>) -> bool {
    node.is(&["parenthesized_expression"])
        && (node.tree.is_go()
            || node.field() != "condition"
            || node.within(&["conditional_expression", "for_statement"]).is_some())
}

/// The assignment or increment that writes to this expression.
pub fn writer_of(place: Node<'_>) -> Option<Node<'_>> {
    let target = place.within(&["expression_list"]).unwrap_or(place);
    target.within(ASSIGNMENTS).filter(|_| target.field() == "left").or(place.within(UPDATES))
}

/// Replaces the whole access that starts at a name, such as `*p[1].x` or `f(2)`, by a value.
pub fn erase_use(name: Node<'_>, value: &str) -> Edit {
    let mut access = name;
    while let Some(parent) = access.parent().filter(|parent| is_accessed(access) || is_grouping(*parent)) {
        access = parent;
    }
    let writer = writer_of(access);
    let whole = writer.unwrap_or(access);
    let statement = whole.within(&["expression_statement", "defer_statement", "go_statement"]);
    let statement = statement.or(writer.filter(|writer| writer.kind().ends_with("_statement")));
    let stored = writer.and_then(|writer| writer.child("right"));
    match (statement, stored) {
        (Some(statement), Some(stored)) if name.tree.is_go() => match stored.only_child() {
            Some(_) => Edit::replace(statement.start()..stored.start(), "_ ="),
            None => Edit::replace(access.span(), "_"),
        },
        (_, Some(stored)) => Edit::hoist(whole.span(), stored.span()),
        (Some(statement), None) => delete_statement(statement),
        (None, None) if name.within(&["field_designator"]).is_some() => {
            name.parent().and_then(Node::parent).map(delete_item).unwrap_or_default()
        }
        (None, None) => Edit::replace(whole.span(), value),
    }
}

/// Whether an expression binds as tightly as any operator needs.
pub fn is_tight(expression: Node<'_>) -> bool {
    !expression.kind().ends_with("_expression")
        || expression.is(&[
            "parenthesized_expression",
            "call_expression",
            "subscript_expression",
            "field_expression",
            "index_expression",
            "selector_expression",
        ])
}

/// Whether `inner` could stand in the place of `node` without parentheses.
pub fn fits_bare(inner: Node<'_>, node: Node<'_>) -> bool {
    let Some(parent) = node.parent().filter(|_| !is_tight(inner)) else { return true };
    match parent.kind() {
        "expression_statement" | "return_statement" | "parenthesized_expression" | "for_statement" => true,
        "comma_expression" => true,
        _ if inner.is(&["comma_expression"]) => false,
        "assignment_expression" if node.field() == "right" => true,
        "subscript_expression" | "index_expression" => node.field() == "index",
        "field_expression" | "selector_expression" | "call_expression" => false,
        "update_expression" if node.start() == parent.start() => false,
        "conditional_expression" => !inner.is(&["assignment_expression", "conditional_expression"]),
        kind if kind.ends_with("_expression") => {
            !inner.is(&["assignment_expression", "conditional_expression", "binary_expression"])
        }
        _ => true,
    }
}

/// Puts a copy of `value` in the place of `node`.
pub fn substitute(node: Node<'_>, value: Node<'_>) -> Edit {
    if fits_bare(value, node) {
        return Edit::replace(node.span(), value.span());
    }
    Edit::rewrite(node.span(), ["(".into(), value.span().into(), ")".into()])
}
