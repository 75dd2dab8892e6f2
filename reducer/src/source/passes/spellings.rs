//! Passes that keep the tokens and shorten how they are spelt.

use std::collections::{HashMap, HashSet};

use crate::source::edit::Edit;
use crate::source::lexer::Kind;
use crate::source::symbols::{Role, Symbol, Symbols};
use crate::source::text::Text;

pub fn literals(text: &Text) -> Vec<Edit> {
    let mut choices = Vec::new();
    for at in 0..text.len() {
        let spelling = text.spelling(at);
        let is_path = matches!(text.before(at), "include" | "import");
        let simpler = match text.tokens[at].kind {
            Kind::Number => simpler_numbers(spelling, text.before(at) == "["),
            Kind::Quoted if !is_path && !spelling.ends_with('\'') => simpler_strings(spelling),
            Kind::Quoted if !is_path => vec!["0".to_owned()],
            _ => Vec::new(),
        };
        let edit = |value: String| Edit::replace(at..at + 1, value.as_str()).claiming(at);
        choices.extend(simpler.into_iter().filter(|value| value != spelling).map(edit).enumerate());
    }
    // Every literal's first choice comes before any second one, so that they go in batches.
    choices.sort_by_key(|(rank, _)| *rank);
    choices.into_iter().map(|(_, edit)| edit).collect()
}

fn simpler_numbers(spelling: &str, is_bound: bool) -> Vec<String> {
    let digits = spelling.trim_end_matches(['u', 'U', 'l', 'L']);
    let value = match digits.get(..2) {
        Some("0x" | "0X") => u128::from_str_radix(&digits[2..], 16).ok(),
        _ => digits.parse().ok(),
    };
    let mut simpler: Vec<String> = match spelling {
        "0" => Vec::new(),
        "1" => vec!["0".into()],
        _ if is_bound => vec!["1".into(), "0".into()],
        _ => vec!["0".into(), "1".into()],
    };
    simpler.extend(value.map(|value| value.to_string()));
    simpler.push(digits.to_owned());
    let suffix = &spelling[digits.len()..];
    simpler.extend(
        value
            .filter(|_| !suffix.is_empty())
            .into_iter()
            .flat_map(|value| [0, 1, value])
            .map(|value| format!("{value}{suffix}")),
    );
    simpler.extend(
        value
            .filter(|value| *value > 9)
            .into_iter()
            .flat_map(|value| [2, value / 1000, value / 10])
            .map(|value| value.to_string()),
    );
    simpler.retain(|value| value.len() < spelling.len() || matches!(value.as_str(), "0" | "1"));
    simpler
}

/// The empty string, then a format with only its conversions. A word such as `"ok"` reads better
/// than either.
fn simpler_strings(spelling: &str) -> Vec<String> {
    const SHORT: usize = 8;
    if spelling.len() <= SHORT {
        return Vec::new();
    }
    let conversion = |rest: &str| {
        let end = rest.find(|letter: char| letter.is_ascii_alphabetic() && !"hlLjzt".contains(letter))?;
        Some(format!("%{}", &rest[..=end]))
    };
    let conversions: Vec<String> = spelling.split('%').skip(1).filter_map(conversion).collect();
    let ending = if spelling.ends_with("\\n\"") { "\\n" } else { "" };
    vec!["\"\"".to_owned(), format!("\"{}{ending}\"", conversions.join(" "))]
}

/// Gives each declared name the first free short one. Every token of that spelling changes.
pub fn rename(symbols: &Symbols) -> Vec<Edit> {
    const ROLES: &[Role] = &[
        Role::Variable,
        Role::Parameter,
        Role::Function,
        Role::TypeName,
        Role::Tag,
        Role::Member,
        Role::Label,
        Role::Enumerator,
    ];
    let text = &*symbols.tree.text;
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for at in (0..text.len()).filter(|at| text.is(*at, Kind::Word)) {
        places.entry(text.spelling(at)).or_default().push(at);
    }
    let is_external = |symbol: &Symbol<'_>| {
        symbol.is_entry()
            || symbol.role() == Role::Function && symbol.definition().is_none() && symbol.uses().len() > 0
    };
    let mut names: Vec<(usize, Role)> =
        symbols.all(ROLES).filter(|it| !is_external(it)).map(|it| (it.name().start(), it.role())).collect();
    names.sort_by_key(|(at, _)| *at);
    let mut seen = HashSet::new();
    names.retain(|(at, _)| {
        text.spelling(*at).len() > 2 && text.is(*at, Kind::Word) && seen.insert(text.spelling(*at))
    });

    let fresh =
        |letters: &'static str| short_names(letters).filter(|name| !places.contains_key(name.as_str()));
    let (mut functions, mut types, mut others) =
        (fresh("fgh"), fresh("STUVWXYZABCDEFGH"), fresh("abcdeijkmnpqrstuvwxyz"));
    let mut renamed = |(at, role): (usize, Role)| {
        let old = text.spelling(at);
        let is_exported = symbols.tree.is_go() && old.starts_with(char::is_uppercase);
        let new = match role {
            _ if is_exported => types.next(),
            Role::TypeName | Role::Tag | Role::Enumerator => types.next(),
            Role::Function => functions.next(),
            _ => others.next(),
        }?;
        Some(places[old].iter().map(|at| Edit::replace(*at..at + 1, new.as_str())).collect())
    };
    names.into_iter().filter_map(&mut renamed).collect()
}

fn short_names(letters: &'static str) -> impl Iterator<Item = String> {
    let numbered =
        (1..).flat_map(move |number| letters.chars().map(move |letter| format!("{letter}{number}")));
    letters.chars().map(String::from).chain(numbered)
}
