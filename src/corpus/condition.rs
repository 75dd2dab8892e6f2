//! The conditions of `REQUIRES`, `XFAIL` and their kin, in the syntax of LLVM's lit.

use std::iter::Peekable;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use dissent_generators::Feature;
use regex::Regex;

use crate::text::nearest;

const DEEPEST: usize = 64;
const KEYS: [&str; 5] = ["subject", "family", "version", "level", "target"];

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"&&|\|\||[(),!]|(?:"[^"]*"|[^\s(),&|"])+|\S"#).expect("a valid pattern"));
static FACT: LazyLock<Regex> = LazyLock::new(|| {
    let facts =
        r"^(?:\d+-bit-(?:int|long|pointers)|(?:un)?signed-char|(?:big|little)-endian|freestanding|native)$";
    Regex::new(facts).expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    /// A key, and a value in which `*` stands for any text.
    Is(&'static str, String),
    Fact(String),
    Has(Feature),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Atom(Atom),
    Not(Box<Self>),
    /// With no parts, it is `*`.
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// The names of the facts in a target's description, such as `32-bit-int`.
pub fn facts_of(target: &str) -> Vec<String> {
    target.split(", ").map(|fact| fact.replace(' ', "-")).filter(|fact| FACT.is_match(fact)).collect()
}

pub fn is_glob_match(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    middle.split('*').fold(inside, |left, part| Some(left?.split_once(part)?.1)).is_some()
}

impl Condition {
    /// The items of a list that commas part.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let mut parser = Parser { tokens: TOKEN.find_iter(text).map(|token| token.as_str()).peekable() };
        let items = parser.joined(",", |parser| parser.any(0))?;
        parser.tokens.next().map_or(Ok(items), |token| bail!("`{token}` is out of place"))
    }

    pub fn holds(&self, is_true: &dyn Fn(&Atom) -> bool) -> bool {
        match self {
            Self::Atom(atom) => is_true(atom),
            Self::Not(inner) => !inner.holds(is_true),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_true)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_true)),
        }
    }

    pub fn asks_for_features(&self) -> bool {
        match self {
            Self::Atom(atom) => matches!(atom, Atom::Has(_)),
            Self::Not(inner) => inner.asks_for_features(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::asks_for_features),
        }
    }
}

struct Parser<I: Iterator> {
    tokens: Peekable<I>,
}

impl<'a, I: Iterator<Item = &'a str>> Parser<I> {
    fn joined(&mut self, by: &str, part: impl Fn(&mut Self) -> Result<Condition>) -> Result<Vec<Condition>> {
        let mut parts = vec![part(self)?];
        while self.tokens.next_if_eq(&by).is_some() {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn any(&mut self, depth: usize) -> Result<Condition> {
        let all = |parser: &mut Self| parser.joined("&&", |parser| parser.operand(depth)).map(Condition::All);
        self.joined("||", all).map(Condition::Any)
    }

    fn operand(&mut self, depth: usize) -> Result<Condition> {
        ensure!(depth < DEEPEST, "the condition is nested more than {DEEPEST} deep");
        Ok(match self.tokens.next().context("a condition is missing; `*` stands for always")? {
            "*" => Condition::All(Vec::new()),
            "!" => Condition::Not(Box::new(self.operand(depth + 1)?)),
            "(" => {
                let inner = self.any(depth + 1)?;
                ensure!(self.tokens.next() == Some(")"), "`(` is not closed");
                inner
            }
            word => Condition::Atom(atom(word)?),
        })
    }
}

fn atom(word: &str) -> Result<Atom> {
    if let Some((key, value)) = word.split_once('=') {
        let known = nearest(key, KEYS).unwrap_or_default();
        ensure!(key == known, "there is no key `{key}`; the nearest is `{known}`");
        ensure!(!value.is_empty(), "`{word}` has no value");
        ensure!(!value.contains("{{"), "a value is no regular expression; `*` stands for any text");
        return Ok(Atom::Is(known, value.replace('"', "")));
    }
    if FACT.is_match(word) {
        return Ok(Atom::Fact(word.to_owned()));
    }
    word.parse().map(Atom::Has).or_else(|error| bail!("{error}. For a compiler, write `subject={word}`"))
}

#[cfg(test)]
mod tests {
    use super::{Atom, Condition, is_glob_match};

    #[test]
    fn not_binds_tighter_than_and_and_that_than_or() {
        let is_true = |atom: &Atom| matches!(atom, Atom::Is(_, value) if value == "-O2 -g");
        let holds = |text: &str| {
            let text = text.replace('T', "level=\"-O2 -g\"").replace('F', "subject=g++");
            Condition::parse_list(&text).unwrap()[0].holds(&is_true)
        };
        assert_eq!(
            ["T || F && F", "(T||F)&&F", "!F && T", "!(F || T)", "*"].map(holds),
            [true, false, true, false, true]
        );
    }

    #[test]
    fn a_malformed_condition_is_refused() {
        for text in ["", "native &&", "(native", "native native", "native & native", &"(".repeat(100_000)] {
            assert!(Condition::parse_list(text).is_err());
        }
    }

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            is_glob_match("a*c*e", "abcde") && is_glob_match("*", "") && is_glob_match("*0.9*", "tcc 0.9.27")
        );
        assert!(
            !is_glob_match("ab*ba", "aba") && !is_glob_match("a", "ab") && !is_glob_match("a*x*e", "abcde")
        );
    }
}
