//! Passes that remove, inline, flatten and merge variables.

use std::collections::HashMap;

use super::uses::{delete_declaration, delete_declarations, erase_use, is_grouping, substitute, writer_of};
use crate::source::edit::Edit;
use crate::source::symbols::{Role, Symbol, Symbols, declaration, declarator};
use crate::source::syntax::Node;

/// Elements of an array that are tried as the value of the scalar that replaces it.
const MOST_ELEMENTS_TRIED: usize = 4;

/// Locals, labels and tags that nothing names, and globals that share a declaration.
pub fn unused(symbols: &Symbols) -> Vec<Edit> {
    const ROLES: &[Role] = &[Role::Variable, Role::TypeName, Role::Label, Role::Tag, Role::Enumerator];
    let deletion = |symbol: Symbol<'_>| {
        let name = symbol.name();
        match symbol.role() {
            Role::Label => Edit::delete(name.start()..name.end() + 1),
            Role::Tag => Edit::delete(name.span()),
            _ => delete_declarations(symbol),
        }
    };
    symbols.all(ROLES).filter(|symbol| symbol.uses().len() == 0).map(deletion).collect()
}

pub fn with_uses(symbols: &Symbols) -> Vec<Edit> {
    let erase = |symbol: Symbol<'_>| {
        let initial =
            symbol.initializer().filter(|value| value.span().len() == 1 && !value.is(&["identifier"]));
        let value = initial.map_or("0", Node::first_token);
        delete_declarations(symbol).and_all(symbol.uses().map(|name| erase_use(name, value)))
    };
    symbols
        .all(&[Role::Variable, Role::Enumerator])
        .filter(|symbol| symbol.uses().len() > 0)
        .map(erase)
        .collect()
}

pub fn initializers(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for symbol in symbols.all(&[Role::Variable]) {
        let Some(value) = symbol.initializer() else { continue };
        let is_local = symbol.name().function().is_some();
        if symbols.tree.is_go() {
            edits.extend(symbol.specifier().map(|specifier| Edit::delete(specifier.end()..value.end())));
        } else if !is_local || value.span().len() > 1 {
            edits.push(Edit::delete(value.start() - 1..value.end()).claiming(value.index));
        }
        if value.is(&["initializer_list"]) && value.span().len() > 3 {
            edits.push(Edit::replace(value.inside(), "0").claiming(value.index));
        }
    }
    edits
}

/// Puts a variable's initial value, or the only value stored in it, in the place of its uses.
pub fn inline(symbols: &Symbols) -> Vec<Edit> {
    let inlined = |symbol: Symbol<'_>| {
        let mut writers = symbol.uses().filter_map(writer_of);
        let store = writers.next();
        let stored = store.and_then(|store| store.child("right")).map(|right| match right.kind() {
            "expression_list" => right.only_child().unwrap_or(right),
            _ => right,
        });
        let value = stored.or(symbol.initializer()).filter(|value| !value.is(&["initializer_list"]))?;
        if writers.next().is_some() || symbol.uses().len() == 0 {
            return None;
        }
        let rewrite = |name: Node<'_>| match (
            writer_of(name),
            name.parent().filter(|parent| is_dereference(*parent)),
            pointee(value),
        ) {
            (Some(store), ..) => match store.within(&["expression_statement"]) {
                None if !name.tree.is_go() => erase_use(name, "0"),
                statement => super::uses::delete_statement(statement.unwrap_or(store)),
            },
            (_, Some(dereference), Some(place)) => substitute(dereference, place),
            _ => substitute(name, value),
        };
        Some(delete_declarations(symbol).and_all(symbol.uses().map(rewrite)))
    };
    let made_global = |symbol: Symbol<'_>| {
        let (name, value) = (symbol.name(), symbol.initializer()?);
        let (function, owner) = (name.function()?, declaration(name)?);
        let is_zero = matches!(name.text().slice(value.span()), b"0" | b"{0}" | b"{}");
        let moved = [(owner.start()..value.start() - 1).into(), ";".into()];
        (is_zero && owner.is(&["declaration"]) && owner.fields("declarator").nth(1).is_none())
            .then(|| Edit::rewrite(function.start()..function.start(), moved).and(delete_declaration(name)))
    };
    let variables = || symbols.all(&[Role::Variable]);
    variables().filter_map(inlined).chain(variables().filter_map(made_global)).collect()
}

fn is_dereference(node: Node<'_>) -> bool {
    node.is(&["pointer_expression", "unary_expression"]) && node.operator() == "*"
}

/// The `x` of `&x`.
fn pointee(value: Node<'_>) -> Option<Node<'_>> {
    Some(value.bare()).filter(|address| address.operator() == "&")?.only_child()
}

/// Takes one level of array or pointer off a declaration and off its uses.
pub fn lower(symbols: &Symbols) -> Vec<Edit> {
    let mut edits = Vec::new();
    for symbol in symbols.all(&[Role::Variable, Role::Parameter, Role::Member, Role::Function]) {
        let lowered = match symbol.name().parent_kind() {
            "array_declarator" => lower_array(symbol),
            "pointer_declarator" => vec![lower_pointer(symbols, symbol)],
            _ => Vec::new(),
        };
        edits.extend(lowered.into_iter().map(|edit| edit.claiming(symbol.name().index)));
    }
    edits
}

/// The expression that a use of a variable or member amounts to.
fn reference(name: Node<'_>) -> Node<'_> {
    let mut node = name.parent().filter(|_| name.field() == "field").unwrap_or(name);
    while let Some(group) = node.parent().filter(|parent| is_grouping(*parent)) {
        node = group;
    }
    node
}

fn drop_suffix(node: Node<'_>, kind: &str) -> Option<Edit> {
    let outer = node.within(&[kind]).filter(|outer| outer.start() == node.start())?;
    Some(Edit::delete(node.end()..outer.end()))
}

fn lower_array(symbol: Symbol<'_>) -> Vec<Edit> {
    let subscripts = symbol.uses().filter_map(|name| drop_suffix(reference(name), "subscript_expression"));
    let flattened: Edit = symbol
        .declarations()
        .filter_map(|name| drop_suffix(name, "array_declarator"))
        .chain(subscripts)
        .collect();
    let Some(list) = symbol.initializer().filter(|list| list.children().next().is_some()) else {
        return vec![flattened];
    };
    let keep = |element: Node<'_>| {
        Edit::hoist(
            list.span(),
            element.child("value").filter(|_| element.is(&["initializer_pair"])).unwrap_or(element).span(),
        )
    };
    list.children().take(MOST_ELEMENTS_TRIED).map(|element| keep(element).and(flattened.clone())).collect()
}

fn lower_pointer<'a>(symbols: &'a Symbols, symbol: Symbol<'a>) -> Edit {
    let drop_first_token = |node: Node<'_>| Edit::delete(node.start()..node.start() + 1);
    let drop_address = |value: Node<'_>| pointee(value).map(|_| drop_first_token(value.bare()));
    let rewrite = |name: Node<'a>| {
        let node = reference(name);
        let parent = node.parent()?;
        match parent.operator() {
            "*" if is_dereference(parent) => Some(drop_first_token(parent)),
            "->" => Some(Edit::replace(parent.child("operator")?.span(), ".")),
            "=" if node.field() == "left" => drop_address(parent.child("right")?),
            _ => drop_suffix(node, "subscript_expression"),
        }
    };
    let stars: Edit = symbol.declarations().filter_map(Node::parent).map(drop_first_token).collect();
    let values = symbol.initializer().into_iter().chain(super::functions::arguments_for(symbols, symbol));
    stars.and_all(symbol.uses().filter_map(rewrite)).and_all(values.filter_map(drop_address))
}

/// The tokens of a C declaration before its first declarator.
fn specifiers(owner: Node<'_>) -> Option<&[u8]> {
    Some(owner.text().slice(owner.start()..owner.child("declarator")?.start()))
}

/// Lets a variable serve for the next one of its type.
pub fn reuse(symbols: &Symbols) -> Vec<Edit> {
    let mut variables: Vec<Symbol<'_>> = symbols.all(&[Role::Variable]).collect();
    variables.sort_by_key(|symbol| symbol.name().index);
    let mut latest: HashMap<(&[u8], &str), Node<'_>> = HashMap::new();
    let mut edits = Vec::new();
    for symbol in variables {
        let name = symbol.name();
        let Some(specifier) = symbol.specifier() else { continue };
        let shape = Some(name.parent_kind())
            .filter(|kind| matches!(*kind, "pointer_declarator" | "array_declarator"));
        let earlier = latest.insert((name.text().slice(specifier.span()), shape.unwrap_or_default()), name);
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.function().is_none_or(|function| function.contains(name)))
        {
            edits.push(
                delete_declarations(symbol)
                    .and_all(symbol.uses().map(|it| Edit::replace(it.span(), earlier.span()))),
            );
        }
    }
    edits
}

/// Turns `int a; int b;` into `int a, b;`, and `int a; a = 1;` into `int a = 1;`.
pub fn merge(symbols: &Symbols) -> Vec<Edit> {
    let mut latest: HashMap<(Option<usize>, &[u8]), Node<'_>> = HashMap::new();
    let mut edits = Vec::new();
    for owner in symbols.tree.all(&["declaration", "field_declaration"]) {
        let Some((key, first)) = specifiers(owner).zip(owner.child("declarator")) else { continue };
        let Some(earlier) = latest.insert((owner.parent().map(|block| block.index), key), owner) else {
            continue;
        };
        let end = earlier.end() - 1;
        if earlier.end() == owner.start() {
            edits.push(Edit::replace(end..first.start(), ","));
        } else if owner.is(&["declaration"]) {
            let moved = [",".into(), (first.start()..owner.end()).into()];
            edits.push(Edit::delete(owner.span()).and(Edit::rewrite(end..end + 1, moved)).claiming(0));
        }
    }
    edits.extend(symbols.all(&[Role::Variable]).filter_map(initialize_at_first_store));
    edits
}

fn initialize_at_first_store(symbol: Symbol<'_>) -> Option<Edit> {
    let name = symbol.name();
    let store = writer_of(symbol.uses().next()?).filter(|store| store.operator() == "=")?;
    let (statement, value) = (store.within(&["expression_statement"])?, store.child("right")?);
    let end = symbol.initializer().map_or(declarator(name).end(), |old| old.start() - 1);
    let initializer = Edit::rewrite(end..declarator(name).end(), ["=".into(), value.span().into()]);
    Some(super::uses::delete_statement(statement).and(initializer))
}
