//! Which declaration each name refers to. A wrong guess only costs a test.

use std::collections::HashMap;

use super::syntax::{Node, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Variable,
    Parameter,
    Function,
    TypeName,
    Tag,
    Member,
    Label,
    Enumerator,
}

struct Entry {
    role: Role,
    declarations: Vec<usize>,
    uses: Vec<usize>,
}

pub(super) struct Symbols {
    pub tree: Tree,
    entries: Vec<Entry>,
    by_node: HashMap<usize, usize>,
}

/// Names that are visible before their declaration, or in a space of their own.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Global(&'a str),
    Tag(&'a str),
    Label(Option<usize>, &'a str),
    /// By the list of members, or in any list.
    Member(Option<usize>, &'a str),
}

const NAMES: &[&str] = &[
    "identifier",
    "type_identifier",
    "primitive_type",
    "field_identifier",
    "statement_identifier",
    "label_name",
];
const RECORDS: &[&str] = &["struct_specifier", "union_specifier", "enum_specifier"];
const LONGEST_ALIAS_CHAIN: usize = 16;

impl Symbols {
    pub fn of(tree: Tree) -> Self {
        let mut resolver = Resolver { entries: Vec::new(), by_node: HashMap::new(), keyed: HashMap::new() };
        resolver.declare_keyed(&tree);
        resolver.resolve_scoped(&tree);
        resolver.resolve_members(&tree);
        let Resolver { entries, by_node, .. } = resolver;
        Self { tree, entries, by_node }
    }

    pub fn all<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = Symbol<'a>> {
        let symbols = self.entries.iter().map(|entry| Symbol { tree: &self.tree, entry });
        symbols.filter(|symbol| roles.contains(&symbol.role()))
    }

    pub fn named_by(&self, name: Node<'_>) -> Option<Symbol<'_>> {
        self.by_node.get(&name.index).map(|entry| Symbol { tree: &self.tree, entry: &self.entries[*entry] })
    }

    /// What a type specifier stands for, past type names and tags.
    pub fn underlying<'a>(&'a self, specifier: Node<'a>) -> Node<'a> {
        underlying(specifier, |name| Some(self.named_by(name)?.name()))
    }
}

fn underlying<'a>(specifier: Node<'a>, declaration_of: impl Fn(Node<'a>) -> Option<Node<'a>>) -> Node<'a> {
    let step = |node: &Node<'a>| match node.is(RECORDS) {
        true if node.child("body").is_some() => None,
        true => declaration_of(node.child("name")?)?.parent(),
        false => declaration(declaration_of(*node)?)?.child("type"),
    };
    std::iter::successors(Some(specifier), step).take(LONGEST_ALIAS_CHAIN).last().unwrap_or(specifier)
}

#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    tree: &'a Tree,
    entry: &'a Entry,
}

impl<'a> Symbol<'a> {
    pub fn role(self) -> Role {
        self.entry.role
    }

    /// The name in the first declaration.
    pub fn name(self) -> Node<'a> {
        self.tree.node(self.entry.declarations[0])
    }

    /// The name in each declaration.
    pub fn declarations(self) -> impl Iterator<Item = Node<'a>> {
        self.entry.declarations.iter().map(move |index| self.tree.node(*index))
    }

    pub fn uses(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        self.entry.uses.iter().map(move |index| self.tree.node(*index))
    }

    pub fn specifier(self) -> Option<Node<'a>> {
        declaration(self.name())?.child("type")
    }

    pub fn initializer(self) -> Option<Node<'a>> {
        self.declarations().find_map(|name| {
            if !self.tree.is_go() {
                return declarator(name).child("value");
            }
            let statement = declaration(name)?;
            statement
                .child("value")
                .or(statement.child("right").filter(|_| !statement.is(&["range_clause"])))?
                .only_child()
        })
    }

    pub fn definition(self) -> Option<Node<'a>> {
        self.declarations().filter_map(declaration).find(|function| function.child("body").is_some())
    }

    /// Whether the program is entered through it.
    pub fn is_entry(self) -> bool {
        self.role() == Role::Function && matches!(self.name().first_token(), "main" | "init")
    }
}

/// The whole C declarator around a declared name, with its initialiser.
pub(super) fn declarator(name: Node<'_>) -> Node<'_> {
    let mut node = name;
    while let Some(parent) = node.parent().filter(|parent| parent.kind().ends_with("_declarator")) {
        node = parent;
    }
    node
}

/// The declaration, parameter or function that declares a name.
pub(super) fn declaration(name: Node<'_>) -> Option<Node<'_>> {
    let parent = declarator(name).parent()?;
    if parent.is(&["expression_list"]) { parent.parent() } else { Some(parent) }
}

fn declared_role(name: Node<'_>) -> Option<Role> {
    let parent = name.parent()?;
    let in_declarator =
        name.field() == "declarator" || parent.is(&["parenthesized_declarator", "attributed_declarator"]);
    let is_go_local = parent.field() == "left" && parent.text().spelling(parent.end()) == ":=";
    if !(in_declarator || is_go_local || matches!(name.field(), "name" | "label"))
        || name.first_token() == "_"
    {
        return None;
    }
    Some(match declaration(name)?.kind() {
        "type_definition" | "type_spec" | "type_alias" => Role::TypeName,
        "field_declaration" | "method_declaration" | "method_elem" => Role::Member,
        "parameter_declaration" | "variadic_parameter_declaration" => Role::Parameter,
        "function_definition" | "function_declaration" => Role::Function,
        "declaration" if parent.is(&["function_declarator"]) => Role::Function,
        "declaration" | "var_spec" | "const_spec" | "short_var_declaration" | "range_clause" => {
            Role::Variable
        }
        "labeled_statement" => Role::Label,
        "enumerator" => Role::Enumerator,
        _ if parent.is(RECORDS) && parent.child("body").is_some() => Role::Tag,
        _ => return None,
    })
}

fn opens_scope(node: Node<'_>) -> bool {
    if node.is(&["parameter_list"]) {
        // The parameters of a definition last through its body.
        return !node.tree.is_go()
            && declaration(node).is_none_or(|owner| !owner.is(&["function_definition"]));
    }
    node.function() == Some(node)
        || node.is(&[
            "compound_statement",
            "block",
            "for_statement",
            "if_statement",
            "function_type",
            "method_elem",
        ])
        || node.kind().ends_with("_case")
        || node.kind().ends_with("switch_statement")
}

struct Resolver<'a> {
    entries: Vec<Entry>,
    by_node: HashMap<usize, usize>,
    keyed: HashMap<Key<'a>, usize>,
}

impl<'a> Resolver<'a> {
    fn key(name: Node<'a>) -> Key<'a> {
        let word = name.first_token();
        match name.kind() {
            "statement_identifier" | "label_name" => {
                Key::Label(name.function().map(|function| function.index), word)
            }
            "field_identifier" => Key::Member(None, word),
            _ if name.field() == "name" && name.within(RECORDS).is_some() => Key::Tag(word),
            _ => Key::Global(word),
        }
    }

    fn declare(&mut self, name: Node<'a>, role: Role, known: Option<usize>) -> usize {
        let symbol = known.unwrap_or_else(|| {
            self.entries.push(Entry { role, declarations: Vec::new(), uses: Vec::new() });
            self.entries.len() - 1
        });
        self.entries[symbol].declarations.push(name.index);
        self.by_node.insert(name.index, symbol);
        symbol
    }

    fn note_use(&mut self, name: Node<'a>, symbol: Option<usize>) {
        if let Some(symbol) = symbol {
            self.entries[symbol].uses.push(name.index);
            self.by_node.insert(name.index, symbol);
        }
    }

    fn declare_keyed(&mut self, tree: &'a Tree) {
        for name in tree.all(NAMES) {
            let key = match declared_role(name).map(|role| (role, Self::key(name))) {
                Some((Role::Member, key)) => {
                    let symbol = self.declare(name, Role::Member, None);
                    let members = declaration(name).and_then(Node::parent).map(|list| list.index);
                    self.keyed.insert(Key::Member(members, name.first_token()), symbol);
                    self.keyed.entry(key).or_insert(symbol);
                    continue;
                }
                Some(found @ (Role::Function | Role::Tag | Role::Label, _)) => found,
                Some((role, key)) if role != Role::Parameter && name.function().is_none() => (role, key),
                _ => continue,
            };
            let (role, key) = key;
            let symbol = self.declare(name, role, self.keyed.get(&key).copied());
            self.keyed.insert(key, symbol);
        }
    }

    fn resolve_scoped(&mut self, tree: &'a Tree) {
        let mut scopes: Vec<usize> = Vec::new();
        // For each name, its locals, each with the node at which its scope ends.
        let mut locals: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
        for node in tree.nodes() {
            while scopes.pop_if(|end| *end <= node.index).is_some() {}
            if opens_scope(node) {
                scopes.push(node.after());
            }
            if !node.is(NAMES) || node.is(&["field_identifier"]) || self.by_node.contains_key(&node.index) {
                continue;
            }
            let visible = locals.entry(node.first_token()).or_default();
            while visible.pop_if(|(end, _)| *end <= node.index).is_some() {}
            let key = Self::key(node);
            match (declared_role(node), visible.last().filter(|_| matches!(key, Key::Global(_)))) {
                (Some(role), _) => {
                    let symbol = self.declare(node, role, None);
                    visible.push((scopes.last().copied().unwrap_or(node.after()), symbol));
                }
                (None, Some((_, local))) => self.note_use(node, Some(*local)),
                (None, None) => self.note_use(node, self.keyed.get(&key).copied()),
            }
        }
    }

    /// Follows the struct that an expression is made of, ignoring how many pointers lead to it.
    fn resolve_members(&mut self, tree: &'a Tree) {
        let mut specifiers: Vec<Option<Node<'a>>> = vec![None; tree.len()];
        for node in tree.nodes().rev() {
            let first = node.children().next().and_then(|child| specifiers[child.index]);
            let name = node.child("field").unwrap_or(node);
            let is_selected = name.field() == "field" && name == node;
            if name.is(&["field_identifier"]) && !is_selected && !self.by_node.contains_key(&name.index) {
                let record = first.map(|specifier| underlying(specifier, |name| self.declaration_of(name)));
                let members = record.and_then(|record| record.child("body")).map(|body| body.index);
                let word = name.first_token();
                let keys = [Key::Member(members, word), Key::Member(None, word), Key::Global(word)];
                self.note_use(name, keys.iter().find_map(|key| self.keyed.get(key).copied()));
            }
            specifiers[node.index] = match self.declaration_of(name) {
                Some(declared) if name.is(&["identifier", "field_identifier"]) => {
                    declaration(declared).and_then(|declaration| declaration.child("type"))
                }
                _ if node.is(&["type_descriptor"]) => node.child("type"),
                _ => first,
            };
        }
    }

    fn declaration_of(&self, name: Node<'a>) -> Option<Node<'a>> {
        Some(name.tree.node(self.entries[*self.by_node.get(&name.index)?].declarations[0]))
    }
}
