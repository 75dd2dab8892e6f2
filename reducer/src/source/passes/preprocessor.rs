//! Passes that do the preprocessor's work: choosing branches and expanding macros.

use std::collections::HashMap;

use crate::source::edit::Edit;
use crate::source::lexer::Kind;
use crate::source::splice::Piece;
use crate::source::text::{Span, Text};

/// Keeps one branch of an `#if`, or none.
pub fn conditionals(text: &Text) -> Vec<Edit> {
    let mut open: Vec<Vec<Span>> = Vec::new();
    let mut edits = Vec::new();
    for line in text.directives() {
        match text.spelling(line.start + 1) {
            "if" | "ifdef" | "ifndef" => open.push(vec![line]),
            "elif" | "elifdef" | "elifndef" | "else" => {
                open.last_mut().into_iter().for_each(|lines| lines.push(line.clone()))
            }
            "endif" => {
                let Some(mut lines) = open.pop() else { continue };
                let whole = lines[0].start..line.end;
                lines.push(line);
                let branches =
                    lines.windows(2).map(|pair| Edit::hoist(whole.clone(), pair[0].end..pair[1].start));
                let choices = branches.chain([Edit::delete(whole.clone())]);
                edits.extend(choices.map(|edit| edit.claiming(whole.start)));
            }
            _ => {}
        }
    }
    // An `#endif` comes after those inside it.
    edits.reverse();
    edits
}

/// Drops `<stdint.h>`, and writes each of its exact-width types as a plain one.
pub fn standard_types(text: &Text) -> Vec<Edit> {
    let plain = |at: usize| {
        let word = text.spelling(at).strip_suffix("_t")?;
        let name = match word {
            "int8" => "signed char",
            "uint8" => "unsigned char",
            "int16" => "short",
            "uint16" => "unsigned short",
            "int32" => "int",
            "uint32" => "unsigned",
            "int64" => "long long",
            "uint64" => "unsigned long long",
            _ => return None,
        };
        Some(Edit::replace(at..at + 1, name))
    };
    let include = text.directives().find(|line| text.spelling(line.start + 3) == "stdint");
    include.map(|line| Edit::delete(line).and_all((0..text.len()).filter_map(plain))).into_iter().collect()
}

struct Macro<'a> {
    line: Span,
    parameters: Option<Vec<&'a str>>,
    body: Span,
}

/// Expands every use of a macro and drops its definition.
pub fn inline_macros(text: &Text) -> Vec<Edit> {
    let definitions =
        text.directives().filter(|line| text.spelling(line.start + 1) == "define" && line.len() > 2);
    let macros: Vec<Macro<'_>> = definitions.filter_map(|line| read_macro(text, line)).collect();
    let mut uses: HashMap<&str, Vec<usize>> =
        macros.iter().map(|it| (text.spelling(it.line.start + 2), Vec::new())).collect();
    for at in (0..text.len()).filter(|at| text.is(*at, Kind::Word) && text.before(*at) != "define") {
        uses.entry(text.spelling(at)).and_modify(|found| found.push(at));
    }
    let group_ends: HashMap<usize, usize> =
        text.groups().into_iter().map(|group| (group.start, group.end)).collect();
    let inline = |definition: &Macro<'_>| {
        let later =
            uses[text.spelling(definition.line.start + 2)].iter().filter(|at| **at >= definition.line.end);
        Edit::delete(definition.line.clone())
            .and_all(later.filter_map(|at| expand(text, definition, *at, &group_ends)))
    };
    macros.iter().map(inline).collect()
}

fn read_macro(text: &Text, line: Span) -> Option<Macro<'_>> {
    let after_name = line.start + 3;
    if text.spelling(after_name) != "(" || !text.gap(after_name).is_empty() {
        return Some(Macro { parameters: None, body: after_name..line.end, line });
    }
    let close = (after_name..line.end).find(|at| text.spelling(*at) == ")")?;
    let names = (after_name + 1..close).map(|at| text.spelling(at)).filter(|word| *word != ",");
    let parameters = names.map(|name| if name == "..." { "__VA_ARGS__" } else { name }).collect();
    Some(Macro { parameters: Some(parameters), body: close + 1..line.end, line })
}

fn expand(
    text: &Text,
    definition: &Macro<'_>,
    at: usize,
    group_ends: &HashMap<usize, usize>,
) -> Option<Edit> {
    let Some(parameters) = &definition.parameters else {
        return Some(Edit::replace(at..at + 1, definition.body.clone()));
    };
    let end = *group_ends.get(&(at + 1)).filter(|_| text.spelling(at + 1) == "(")?;
    let mut arguments = Vec::new();
    let (mut start, mut next) = (at + 2, at + 2);
    while next < end - 1 {
        // The last parameter takes all the remaining arguments.
        if text.spelling(next) == "," && arguments.len() + 1 < parameters.len() {
            arguments.push(start..next);
            start = next + 1;
        }
        next = group_ends.get(&next).copied().unwrap_or(next + 1);
    }
    arguments.push(start..end - 1);
    let mut expansion = Vec::new();
    for token in definition.body.clone().filter(|token| !matches!(text.spelling(*token), "#" | "##")) {
        let position = parameters.iter().position(|name| *name == text.spelling(token));
        let value = text
            .slice(position.map_or(token..token + 1, |at| arguments.get(at).cloned().unwrap_or_default()));
        match text.before(token) {
            "##" => expansion.extend(value),
            "#" => expansion.extend(format!(" {:?}", String::from_utf8_lossy(value)).bytes()),
            _ => expansion.extend(b" ".iter().chain(value)),
        }
    }
    Some(Edit::replace(at..end, Piece::New(expansion)))
}
