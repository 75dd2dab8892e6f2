//! Code that may be dropped whole but not edited when a program must stay valid, because no
//! warning or sanitizer would tell that the edit had broken it.

use super::edit::Edit;
use super::lexer::Kind;
use super::symbols::{Role, Symbols, declaration, declarator};
use super::syntax::Node;
use super::text::Span;

/// Ascending, and none inside another.
#[derive(Default)]
pub(super) struct Frozen(Vec<Span>);

impl Frozen {
    pub fn of(symbols: &Symbols) -> Self {
        let text = &symbols.tree.text;
        let mut spans: Vec<Span> =
            text.directives().filter(|line| text.spelling(line.start + 1) == "pragma").collect();
        // A library's function must be declared as the library defines it.
        let external = symbols
            .all(&[Role::Function])
            .filter(|function| function.definition().is_none() && function.uses().len() > 0);
        spans.extend(
            external.flat_map(|function| function.declarations()).filter_map(declaration).map(Node::span),
        );
        spans.extend(array_bounds(symbols));
        if text.tokens.iter().any(|token| token.kind == Kind::Boundary) {
            spans.extend(interfaces(symbols));
        }
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| inner.start < outer.end);
        Self(spans)
    }

    pub fn allows(&self, edit: &Edit) -> bool {
        edit.splices.iter().all(|splice| {
            let cuts_into_one = |at: usize| {
                let before = self.0.partition_point(|span| span.start < at);
                before > 0 && at < self.0[before - 1].end
            };
            !cuts_into_one(splice.span.start) && !cuts_into_one(splice.span.end)
        })
    }
}

/// Nothing checks that two files agree on the types of what they share.
fn interfaces(symbols: &Symbols) -> impl Iterator<Item = Span> {
    let interface = |node: Node<'_>| match node.kind() {
        "type_definition" => Some(node.span()),
        "struct_specifier" | "union_specifier" | "enum_specifier" => node.child("body").map(|_| node.span()),
        _ if node.first_token() == "static" => None,
        "function_definition" => node.child("body").map(|body| node.start()..body.start()),
        "declaration" if node.function().is_none() || node.first_token() == "extern" => Some(node.span()),
        _ => None,
    };
    symbols.tree.nodes().filter_map(interface)
}

/// Nothing checks that a pointer to a variable-length array points to an array of that length.
/// Where there is such a pointer, every bound stays, with the variables that it names.
fn array_bounds(symbols: &Symbols) -> Vec<Span> {
    let bounds = || symbols.tree.nodes().filter(|node| node.field() == "size");
    let variables = |bound: Node<'_>| {
        let names =
            (bound.index..bound.after()).filter_map(|index| symbols.named_by(symbols.tree.node(index)));
        names.filter(|symbol| matches!(symbol.role(), Role::Variable | Role::Parameter))
    };
    // An array that is a parameter is a pointer too, and a type name may become one.
    let is_behind_a_pointer = |bound: &Node<'_>| {
        let array = bound.parent().and_then(|array| array.child("declarator"));
        array.is_some_and(|inner| inner.kind().ends_with("parenthesized_declarator"))
            || declaration(*bound)
                .is_some_and(|owner| owner.is(&["parameter_declaration", "type_definition"]))
    };
    if !bounds().filter(is_behind_a_pointer).any(|bound| variables(bound).next().is_some()) {
        return Vec::new();
    }
    let declarators = bounds().flat_map(variables).map(|variable| declarator(variable.name()).span());
    bounds().map(|bound| bound.start() - 1..bound.end() + 1).chain(declarators).collect()
}
