//! The tree-sitter parse, flattened in document order so that no pass needs recursion.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Dialect;
use super::text::{Span, Text};

/// The parse of a larger text would take gigabytes, so it is left to the passes that need none.
pub(super) const LARGEST_PARSED: usize = 2 << 20;
const NONE: u32 = u32::MAX;

struct Entry {
    kind: &'static str,
    field: &'static str,
    span: Range<u32>,
    parent: u32,
    /// The first node that is no descendant.
    after: u32,
    /// The nearest node around this one, or itself, that stands directly in a block.
    statement: u32,
    function: u32,
}

/// Holds the named nodes and the operators. It is empty if the text could not be parsed.
pub(super) struct Tree {
    pub text: Arc<Text>,
    entries: Vec<Entry>,
    pub errors: usize,
}

impl Tree {
    pub fn parse(text: Arc<Text>) -> Self {
        let parsed = run_parser(&text);
        let mut tree = Self { text, entries: Vec::new(), errors: usize::from(parsed.is_none()) };
        if let Some(parsed) = parsed {
            tree.flatten(&parsed);
        }
        tree
    }

    fn flatten(&mut self, parsed: &tree_sitter::Tree) {
        let mut cursor = parsed.walk();
        let mut open: Vec<u32> = Vec::new();
        loop {
            let node = cursor.node();
            self.errors += usize::from(node.is_error() || node.is_missing());
            let token_from =
                |byte: usize| self.text.tokens.partition_point(|token| (token.start as usize) < byte) as u32;
            let field = cursor.field_name().unwrap_or_default();
            let is_wanted = node.is_named() && node.kind() != "comment" || field == "operator";
            let span =
                if is_wanted { token_from(node.start_byte())..token_from(node.end_byte()) } else { 0..0 };
            if !span.is_empty() {
                let index = self.push(node.kind(), field, span, open.last().copied());
                if cursor.goto_first_child() {
                    open.push(index);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = open.pop() else { return };
                self.entries[finished as usize].after = self.entries.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    fn push(
        &mut self,
        kind: &'static str,
        field: &'static str,
        span: Range<u32>,
        parent: Option<u32>,
    ) -> u32 {
        let index = self.entries.len() as u32;
        let around = parent.map(|parent| &self.entries[parent as usize]);
        let in_block = around.is_some_and(|around| match around.kind {
            "compound_statement" | "statement_list" => true,
            "case_statement" => field != "value",
            kind => kind.starts_with("preproc_") && around.statement != NONE && field.is_empty(),
        });
        let is_function = matches!(
            kind,
            "function_definition" | "function_declaration" | "method_declaration" | "func_literal"
        );
        let statement = if in_block { index } else { around.map_or(NONE, |around| around.statement) };
        let function = if is_function { index } else { around.map_or(NONE, |around| around.function) };
        self.entries.push(Entry {
            kind,
            field,
            span,
            parent: parent.unwrap_or(NONE),
            after: index + 1,
            statement,
            function,
        });
        index
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    /// Parents come before their children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.len()).map(|index| self.node(index))
    }

    pub fn all<'a>(&'a self, kinds: &'a [&str]) -> impl Iterator<Item = Node<'a>> {
        self.nodes().filter(|node| node.is(kinds))
    }

    pub fn is_go(&self) -> bool {
        self.text.dialect == Dialect::Go
    }
}

fn run_parser(text: &Text) -> Option<tree_sitter::Tree> {
    let language = match text.dialect {
        _ if text.bytes.len() > LARGEST_PARSED => return None,
        Dialect::C => tree_sitter_c::LANGUAGE,
        Dialect::Go => tree_sitter_go::LANGUAGE,
        Dialect::Other => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammars match the library");
    // Error recovery can take quadratic time. A budget of steps, unlike one of seconds, gives
    // the same result on every machine.
    let mut budget = 100 + text.len() / 2;
    let mut spend = |_: &ParseState| {
        budget = budget.saturating_sub(1);
        if budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut spend);
    parser.parse_with_options(&mut |at, _| text.bytes.get(at..).unwrap_or_default(), None, Some(options))
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub tree: &'a Tree,
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    fn link(self, index: u32) -> Option<Self> {
        (index != NONE).then(|| self.tree.node(index as usize))
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// The role of this node in its parent, or `""`.
    pub fn field(self) -> &'static str {
        self.entry().field
    }

    pub fn span(self) -> Span {
        self.start()..self.end()
    }

    pub fn start(self) -> usize {
        self.entry().span.start as usize
    }

    pub fn end(self) -> usize {
        self.entry().span.end as usize
    }

    /// The span without its first and last token.
    pub fn inside(self) -> Span {
        self.start() + 1..(self.end() - 1).max(self.start() + 1)
    }

    pub fn text(self) -> &'a Text {
        &self.tree.text
    }

    pub fn first_token(self) -> &'a str {
        self.text().spelling(self.start())
    }

    pub fn parent(self) -> Option<Self> {
        self.link(self.entry().parent)
    }

    /// The parent, if it is of one of these kinds.
    pub fn within(self, kinds: &[&str]) -> Option<Self> {
        self.parent().filter(|parent| parent.is(kinds))
    }

    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Self::kind)
    }

    pub fn statement(self) -> Option<Self> {
        self.link(self.entry().statement)
    }

    pub fn function(self) -> Option<Self> {
        self.link(self.entry().function)
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.after()).contains(&other.index)
    }

    /// The index of the first node that is no descendant.
    pub fn after(self) -> usize {
        self.entry().after as usize
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.after()).map(move |index| self.tree.node(index))
    }

    /// All but the operators.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.children_and_operators().filter(|child| child.field() != "operator")
    }

    fn children_and_operators(self) -> impl Iterator<Item = Self> {
        let child_at = move |index: usize| (index < self.after()).then(|| self.tree.node(index));
        std::iter::successors(child_at(self.index + 1), move |child| child_at(child.after()))
    }

    pub fn fields(self, field: &'static str) -> impl Iterator<Item = Self> {
        self.children_and_operators().filter(move |child| child.field() == field)
    }

    pub fn child(self, field: &'static str) -> Option<Self> {
        self.fields(field).next()
    }

    pub fn only_child(self) -> Option<Self> {
        let mut children = self.children();
        children.next().filter(|_| children.next().is_none())
    }

    pub fn operator(self) -> &'a str {
        self.child("operator").map_or("", Self::first_token)
    }

    /// The expression inside any parentheses.
    pub fn bare(self) -> Self {
        let inner = |node: &Self| node.is(&["parenthesized_expression"]).then(|| node.only_child()).flatten();
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }
}
