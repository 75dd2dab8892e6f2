//! The top-level items of a program and which of them mention which, read from tokens alone.
//!
//! Megabytes of system headers go this way before any parser has to see them.

use std::collections::HashMap;

use super::Dialect;
use super::lexer::{Kind, is_annotation_word, is_type_word};
use super::text::{Span, Text};

pub(super) struct Item {
    pub span: Span,
    declares: Vec<usize>,
    mentions: Vec<usize>,
}

#[derive(Default)]
struct Name {
    declared_by: Vec<usize>,
    mentioned_by: Vec<usize>,
}

pub(super) struct Outline {
    pub items: Vec<Item>,
    names: Vec<Name>,
    /// In C nothing can use what comes after it.
    is_ordered: bool,
}

impl Outline {
    pub fn of(text: &Text) -> Self {
        let mut numbers: HashMap<&str, usize> = HashMap::new();
        let mut names: Vec<Name> = Vec::new();
        let mut items = Vec::new();
        for span in item_spans(text) {
            let declared = match text.dialect {
                Dialect::Go => declared_in_go(text, span.clone()),
                _ => declared_in_c(text, span.clone()),
            };
            let mut declares = Vec::new();
            for at in declared {
                let number = *numbers.entry(text.spelling(at)).or_insert(names.len());
                names.resize_with(numbers.len(), Name::default);
                names[number].declared_by.push(items.len());
                declares.push(number);
            }
            items.push(Item { span, declares, mentions: Vec::new() });
        }
        for (index, item) in items.iter_mut().enumerate() {
            let words = item.span.clone().filter(|at| text.is(*at, Kind::Word));
            for number in words.filter_map(|at| numbers.get(text.spelling(at))) {
                if names[*number].mentioned_by.last() != Some(&index) {
                    names[*number].mentioned_by.push(index);
                    item.mentions.push(*number);
                }
            }
        }
        Self { items, names, is_ordered: text.dialect == Dialect::C }
    }

    /// The items that keep all the others alive, the last first.
    pub fn roots(&self) -> Vec<usize> {
        let is_unused = |item: &usize| {
            let mut names = self.items[*item].declares.iter().map(|name| &self.names[*name]);
            names.all(|name| name.mentioned_by.len() <= name.declared_by.len())
        };
        let backwards = || (0..self.items.len()).rev();
        let mut reach = Reach::new(self);
        // What is still unreached after the unused items lies on a cycle.
        let mut roots: Vec<usize> = backwards().filter(is_unused).chain(backwards()).collect();
        roots.retain(|item| reach.add(*item));
        roots
    }

    /// The items that these roots do not need.
    pub fn unreached_from(&self, roots: impl Iterator<Item = usize>) -> impl Iterator<Item = &Item> {
        let mut reach = Reach::new(self);
        for root in roots {
            reach.add(root);
        }
        self.items.iter().zip(reach.items).filter_map(|(item, is_reached)| (!is_reached).then_some(item))
    }

    /// Whether an item that stays needs this one.
    pub fn is_needed(&self, item: usize, stays: impl Fn(usize) -> bool) -> bool {
        self.items[item].declares.iter().map(|name| &self.names[*name]).any(|name| {
            let users = name.mentioned_by.iter().rev().take_while(|user| !self.is_ordered || **user > item);
            let mut users = users.filter(|user| name.declared_by.binary_search(user).is_err());
            users.any(|user| stays(*user))
        })
    }

    /// Whether the item is there for its own sake: a directive, an import, or code that is
    /// compiled even if nothing uses it.
    pub fn is_entry(&self, text: &Text, item: usize) -> bool {
        let Item { span, declares, .. } = &self.items[item];
        let mut head = span.clone().map(|at| text.spelling(at)).take_while(|word| *word != "{");
        declares.is_empty()
            || match text.dialect {
                Dialect::Go => head.any(|word| matches!(word, "main" | "init")),
                _ => {
                    text.before(span.end) == "}"
                        && !head.any(|word| word == "static" || word.contains("inline"))
                }
            }
    }
}

struct Reach<'a> {
    outline: &'a Outline,
    items: Vec<bool>,
    names: Vec<bool>,
}

impl<'a> Reach<'a> {
    fn new(outline: &'a Outline) -> Self {
        Self { outline, items: vec![false; outline.items.len()], names: vec![false; outline.names.len()] }
    }

    /// Returns whether the item was unreached until now.
    fn add(&mut self, root: usize) -> bool {
        let is_new = !self.items[root];
        let mut waiting = vec![root];
        while let Some(item) = waiting.pop() {
            if std::mem::replace(&mut self.items[item], true) {
                continue;
            }
            for name in &self.outline.items[item].mentions {
                if !std::mem::replace(&mut self.names[*name], true) {
                    waiting.extend(&self.outline.names[*name].declared_by);
                }
            }
        }
        is_new
    }
}

/// Conditional directives are left out: they only go in matching sets.
pub(super) fn item_spans(text: &Text) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let token = text.tokens[at];
        let end = match token.kind {
            Kind::Boundary | Kind::Comment => at + 1,
            _ if token.in_directive => text.line_from(at).end,
            _ => item_end(text, at),
        };
        let is_conditional = token.in_directive
            && ["if", "el", "endif"].iter().any(|word| text.spelling(at + 1).starts_with(word));
        let is_fixed = matches!(token.kind, Kind::Boundary | Kind::Comment) || text.spelling(at) == "package";
        spans.extend((!is_conditional && !is_fixed).then_some(at..end));
        at = end;
    }
    spans
}

fn item_end(text: &Text, start: usize) -> usize {
    let (mut depth, mut is_body, mut is_data) = (0usize, false, false);
    // Whether the last parentheses were a parameter list, which a body may follow.
    let mut after_parameters = false;
    for at in start..text.len() {
        let token = text.tokens[at];
        let starts_go_item = text.dialect != Dialect::C && depth == 0 && token.starts_line;
        if at > start && (token.kind == Kind::Boundary || starts_go_item) {
            return at;
        }
        match text.spelling(at) {
            _ if token.in_directive => {}
            "=" if depth == 0 => is_data = true,
            "struct" | "union" | "enum" if depth == 0 => after_parameters = false,
            opener @ ("(" | "[" | "{") => {
                if depth == 0 {
                    is_body = opener == "{" && (after_parameters || at == start) && !is_data;
                    after_parameters |= opener == "(" && !is_annotation_word(text.before(at));
                }
                depth += 1;
            }
            ")" | "]" | "}" => {
                depth = depth.saturating_sub(1);
                if depth == 0 && is_body && text.dialect == Dialect::C {
                    return at + 1;
                }
            }
            ";" if depth == 0 => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn declared_in_c(text: &Text, item: Span) -> Vec<usize> {
    if text.tokens[item.start].in_directive {
        let is_macro = text.spelling(item.start + 1) == "define" && item.len() > 2;
        return is_macro.then_some(item.start + 2).into_iter().collect();
    }
    #[derive(PartialEq)]
    enum Inside {
        Declarator,
        Enum,
        Other,
    }
    let mut open: Vec<Inside> = Vec::new();
    let (mut declared, mut in_initializer) = (Vec::new(), false);
    for at in item.filter(|at| !text.tokens[*at].in_directive) {
        let (before, this, next) = (text.before(at), text.spelling(at), text.spelling(at + 1));
        let in_declarator = !in_initializer && open.last().is_none_or(|inside| *inside == Inside::Declarator);
        match this {
            "(" if in_declarator && next == "*" => open.push(Inside::Declarator),
            "{" if before == "enum" || text.before(at.saturating_sub(1)) == "enum" => open.push(Inside::Enum),
            "(" | "[" | "{" => open.push(Inside::Other),
            ")" | "]" | "}" => drop(open.pop()),
            "=" | "," if open.is_empty() => in_initializer = this == "=",
            _ if !text.is(at, Kind::Word) || is_type_word(this) || is_annotation_word(this) => {}
            _ if matches!(before, "struct" | "union" | "enum") => {
                declared.extend(matches!(next, "{" | ";").then_some(at))
            }
            _ if open.last() == Some(&Inside::Enum) => {
                declared.extend(matches!(before, "{" | ",").then_some(at))
            }
            _ if in_declarator => {
                let ends_name = match next {
                    "(" => text.spelling(at + 2) != "*",
                    _ => matches!(next, "[" | "," | ";" | "=" | ")") || is_annotation_word(next),
                };
                let is_specifier = matches!(this, "extern" | "static" | "typedef" | "__extension__")
                    || this.contains("inline") && is_annotation_word(next);
                declared.extend((ends_name && !is_specifier).then_some(at));
            }
            _ => {}
        }
    }
    declared
}

fn declared_in_go(text: &Text, item: Span) -> Vec<usize> {
    let second = item.start + 1;
    let mut declared = match (text.spelling(item.start), text.spelling(second)) {
        ("func", "(") => {
            item.clone().find(|at| text.spelling(*at) == ")").map(|at| at + 1).into_iter().collect()
        }
        ("type" | "var" | "const", "(") => {
            item.clone().skip(1).filter(|at| text.tokens[*at].starts_line).collect()
        }
        ("func" | "type" | "var" | "const", _) => vec![second],
        _ => Vec::new(),
    };
    declared.retain(|at| item.contains(at) && text.is(*at, Kind::Word) && text.spelling(*at) != "_");
    declared
}
