//! Passes that remove members and qualifiers, and that inline and simplify types.

use std::collections::{BTreeMap, HashMap};

use super::uses::{delete_declaration, delete_declarations, delete_item, erase_use};
use crate::source::edit::Edit;
use crate::source::symbols::{Role, Symbol, Symbols, declaration};
use crate::source::syntax::Node;

const RECORDS: &[&str] = &["struct_specifier", "union_specifier"];

fn member_list<'a>(symbols: &'a Symbols, specifier: Node<'a>) -> Option<Node<'a>> {
    let record = symbols.underlying(specifier);
    record.children().find(|child| child.is(&["field_declaration_list"]))
}

fn dimensions(name: Node<'_>) -> usize {
    std::iter::successors(name.within(&["array_declarator"]), |array| array.within(&["array_declarator"]))
        .count()
}

/// The members of each struct and union in order, by the index of its list of members.
fn members_by_list(symbols: &Symbols) -> BTreeMap<usize, Vec<Symbol<'_>>> {
    let mut lists: BTreeMap<usize, Vec<Symbol<'_>>> = BTreeMap::new();
    for member in symbols.all(&[Role::Member]) {
        if let Some(list) =
            declaration(member.name()).and_then(|owner| owner.within(&["field_declaration_list"]))
        {
            lists.entry(list.index).or_default().push(member);
        }
    }
    lists
}

/// The elements that initialise each member by position, by the index of the member's name.
fn member_initializers<'a>(
    symbols: &'a Symbols,
    lists: &BTreeMap<usize, Vec<Symbol<'a>>>,
) -> HashMap<usize, Vec<Node<'a>>> {
    let typed = |symbol: Symbol<'a>, value| Some((value, symbol.specifier()?, dimensions(symbol.name())));
    let variables = symbols.all(&[Role::Variable]).filter_map(|symbol| typed(symbol, symbol.initializer()?));
    let literals =
        symbols.tree.all(&["compound_literal_expression", "composite_literal"]).filter_map(|literal| {
            let specifier = literal.child("type")?;
            let specifier =
                specifier.child("type").filter(|_| specifier.is(&["type_descriptor"])).unwrap_or(specifier);
            Some((literal.children().last()?, specifier, 0))
        });
    let mut waiting: Vec<(Node<'a>, Node<'a>, usize)> = variables.chain(literals).collect();
    let mut found: HashMap<usize, Vec<Node<'a>>> = HashMap::new();
    while let Some((value, specifier, dimensions)) = waiting.pop() {
        if !value.is(&["initializer_list", "literal_value"]) {
            continue;
        }
        if dimensions > 0 {
            waiting.extend(value.children().map(|element| (element, specifier, dimensions - 1)));
            continue;
        }
        let members = member_list(symbols, specifier).and_then(|list| lists.get(&list.index));
        for (position, element) in value.children().enumerate() {
            let key = element.child("key").map(Node::first_token);
            let member = members.and_then(|members| match key {
                Some(key) => members.iter().find(|member| member.name().first_token() == key),
                None => members.get(position).filter(|_| !element.is(&["initializer_pair"])),
            });
            if let Some(member) = member {
                found.entry(member.name().index).or_default().push(element);
                waiting.extend(typed(*member, element));
            }
        }
    }
    found
}

/// Removes a member with its initialisers and its uses.
pub fn members(symbols: &Symbols) -> Vec<Edit> {
    let lists = members_by_list(symbols);
    let initializers = member_initializers(symbols, &lists);
    let removal = |member: &Symbol<'_>| {
        // The next member of a union takes over the initialiser.
        let in_union = declaration(member.name())
            .and_then(Node::parent)
            .is_some_and(|list| list.parent_kind() == "union_specifier");
        let elements = initializers.get(&member.name().index).filter(|_| !in_union).into_iter().flatten();
        delete_declarations(*member)
            .and_all(elements.map(|element| delete_item(*element)))
            .and_all(member.uses().map(|name| erase_use(name, "0")))
    };
    let unnamed = symbols
        .tree
        .all(&["field_declaration"])
        .filter(|member| member.child("declarator").or(member.child("name")).is_none());
    lists.values().flatten().map(removal).chain(unnamed.map(|member| Edit::delete(member.span()))).collect()
}

pub fn qualifiers(symbols: &Symbols) -> Vec<Edit> {
    const KINDS: &[&str] = &[
        "type_qualifier",
        "storage_class_specifier",
        "attribute_specifier",
        "attribute_declaration",
        "bitfield_clause",
        "ms_declspec_modifier",
        "ms_call_modifier",
        "gnu_asm_qualifier",
    ];
    let mut edits: Vec<Edit> = symbols.tree.all(KINDS).map(|node| Edit::delete(node.span())).collect();
    for function in symbols.all(&[Role::Function]).filter(|function| function.definition().is_some()) {
        let prototypes = function.declarations().filter(|name| declaration(*name) != function.definition());
        edits.extend(prototypes.map(|name| {
            match function.definition().zip(declaration(name)) {
                // A definition that moves up to its prototype needs none.
                Some((definition, prototype)) if function.uses().any(|it| it.index < definition.index) => {
                    Edit::replace(prototype.span(), definition.span())
                        .and(Edit::delete(definition.span()))
                        .claiming(0)
                }
                _ => delete_declaration(name),
            }
        }));
    }
    edits
}

/// Inlines type names and tags, and turns a struct of one member into that member.
pub fn inline(symbols: &Symbols) -> Vec<Edit> {
    let inline_name = |symbol: Symbol<'_>| {
        let (name, owner) = (symbol.name(), declaration(symbol.name())?);
        let is_pointer = name.within(&["pointer_declarator"]).is_some();
        let meaning = match symbol.specifier()? {
            specifier if name.tree.is_go() => specifier.span(),
            _ if is_pointer || name.parent() == Some(owner) => owner.start() + 1..name.start(),
            _ => return None,
        };
        let removal =
            if name.tree.is_go() { delete_declarations(symbol) } else { Edit::delete(owner.span()) };
        Some(removal.and_all(symbol.uses().map(|it| Edit::replace(it.span(), meaning.clone()))))
    };
    let inline_tag = |tag: Symbol<'_>| {
        let record = tag.name().parent().filter(|record| stands_alone(*record) && tag.uses().len() == 1)?;
        let moved = Edit::replace(tag.uses().next()?.span(), record.child("body")?.span());
        Some(Edit::delete(record.start()..record.end() + 1).and(moved))
    };
    let mut edits: Vec<Edit> = symbols.all(&[Role::TypeName]).filter_map(inline_name).collect();
    edits.extend(symbols.all(&[Role::Tag]).filter_map(inline_tag));
    for (list, members) in members_by_list(symbols) {
        edits.extend(
            members.first().and_then(|first| dissolve(symbols, symbols.tree.node(list), *first, &members)),
        );
    }
    edits
}

fn stands_alone(record: Node<'_>) -> bool {
    record.text().spelling(record.end()) == ";"
}

fn dissolve(symbols: &Symbols, list: Node<'_>, first: Symbol<'_>, members: &[Symbol<'_>]) -> Option<Edit> {
    let record =
        list.within(RECORDS).filter(|record| members.len() == 1 || record.is(&["union_specifier"]))?;
    let scalar = first.specifier()?.span();
    let own = match stands_alone(record) {
        true => Edit::replace(record.start()..record.end() + 1, " "),
        false => Edit::replace(record.span(), scalar.clone()),
    };
    let mentions =
        record.child("name").and_then(|name| symbols.named_by(name)).into_iter().flat_map(Symbol::uses);
    let retyped =
        mentions.filter_map(Node::parent).map(|mention| Edit::replace(mention.span(), scalar.clone()));
    let unselect = |name: Node<'_>| match name.within(&["field_expression"]) {
        Some(access) if access.operator() == "->" => Edit::replace(name.start() - 1..name.end(), "[0]"),
        Some(_) => Edit::delete(name.start() - 1..name.end()),
        None => Edit::delete(name.start() - 1..name.end() + 1),
    };
    Some(own.and_all(retyped).and_all(members.iter().flat_map(|member| member.uses()).map(unselect)))
}

/// Replaces a type by `int` or by the plain type of its size: everywhere, then in one place.
pub fn simplify(symbols: &Symbols) -> Vec<Edit> {
    let is_type = |node: &Node<'_>| {
        matches!(node.field(), "type" | "element" | "result")
            && !node.is(&["type_descriptor", "parameter_list"])
            && node.within(&["sized_type_specifier"]).is_none()
            && node.child("body").is_none()
            && !matches!(node.text().slice(node.span()), b"int" | b"void")
    };
    let mut by_spelling: BTreeMap<&[u8], Vec<Node<'_>>> = BTreeMap::new();
    for node in symbols.tree.nodes().filter(is_type) {
        by_spelling.entry(node.text().slice(node.span())).or_default().push(node);
    }
    let mut edits = Vec::new();
    for (spelling, nodes) in by_spelling {
        let sized = [
            ("8_t", "char"),
            ("16_t", "short"),
            ("64_t", "long"),
            ("char", "char"),
            ("short", "short"),
            ("long", "long"),
            ("uint32_t", "unsigned"),
            ("unsigned", "unsigned"),
        ];
        let holds = |part: &str| memchr::memmem::find(spelling, part.as_bytes()).is_some();
        let same_size = sized.iter().find(|(part, plain)| holds(part) && plain.as_bytes() != spelling);
        for plain in std::iter::once("int").chain(same_size.map(|(_, plain)| *plain)) {
            let retype = |node: &Node<'_>| Edit::replace(node.span(), plain).claiming(node.index);
            if nodes.len() > 1 {
                let everywhere =
                    Edit::replace(nodes[0].span(), format!("{plain} ").as_str()).claiming(nodes[0].index);
                edits.push(everywhere.and_all(nodes[1..].iter().map(retype)));
            }
            edits.extend(nodes.iter().map(retype));
        }
    }
    edits
}
