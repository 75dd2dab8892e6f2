//! Go refuses unused imports and variables, so an edit that takes a last use must take them too.

use std::collections::{HashMap, HashSet};

use super::edit::Edit;
use super::lexer::Kind;
use super::outline::item_spans;
use super::text::{Span, Text};

/// The edit that removes what is unused. It has no splices if all is well.
pub(super) fn repairs(text: &Text) -> Edit {
    let items = item_spans(text);
    let same_file =
        |earlier: &Span, later: &Span| !(earlier.end..later.start).any(|at| text.is(at, Kind::Boundary));
    let imports = items.chunk_by(same_file).map(|file| unused_imports(text, file));
    let functions = items.iter().filter(|item| text.spelling(item.start) == "func");
    imports.chain(functions.map(|function| unused_variables(text, function.clone()))).collect()
}

fn unused_imports(text: &Text, file: &[Span]) -> Edit {
    let qualifiers: HashSet<&str> = (file.iter().cloned().flatten())
        .filter(|at| text.spelling(*at) == ".")
        .map(|at| text.before(at))
        .collect();
    let unused_spec = |path: usize| {
        let has_alias = !text.tokens[path].starts_line && !matches!(text.before(path), "import" | "(" | ";");
        let last_part = text.spelling(path).trim_matches('"').rsplit('/').next().unwrap_or_default();
        let name = if has_alias { text.before(path) } else { last_part };
        // A path such as `rand/v2` or `yaml.v3` does not tell the name of its package.
        let is_known = name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && name != "C"
            && name.strip_prefix('v').is_none_or(|version| version.parse::<u32>().is_err());
        (is_known && !qualifiers.contains(name)).then_some(path - usize::from(has_alias)..path + 1)
    };
    let repair = |import: &Span| {
        let specs: Vec<_> = import.clone().filter(|at| text.is(*at, Kind::Quoted)).map(unused_spec).collect();
        if specs.iter().all(Option::is_some) {
            return Edit::delete(import.clone());
        }
        specs.into_iter().flatten().map(Edit::delete).collect()
    };
    file.iter().filter(|item| text.spelling(item.start) == "import").map(repair).collect()
}

fn unused_variables(text: &Text, function: Span) -> Edit {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for at in function.clone().filter(|at| text.is(*at, Kind::Word) && text.before(*at) != ".") {
        *counts.entry(text.spelling(at)).or_default() += 1;
    }
    let is_unused = |at: &usize| text.spelling(*at) != "_" && counts.get(text.spelling(*at)) == Some(&1);
    let blank = |at: usize| Edit::replace(at..at + 1, "_");
    let repair = |at: usize| match text.spelling(at) {
        "var" => Some(at + 1).filter(is_unused).map(blank).unwrap_or_default(),
        ":=" => {
            let earlier = |name: &usize| name.checked_sub(2).filter(|_| text.before(*name) == ",");
            let names: Vec<usize> = std::iter::successors(at.checked_sub(1), earlier).collect();
            let declares_nothing = names.iter().all(|name| is_unused(name) || text.spelling(*name) == "_");
            let blanks: Edit = names.into_iter().filter(is_unused).map(blank).collect();
            blanks.and_all(declares_nothing.then(|| Edit::replace(at..at + 1, "=")))
        }
        _ => Edit::default(),
    };
    function.map(repair).collect()
}
