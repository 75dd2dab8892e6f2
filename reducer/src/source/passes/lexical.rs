//! Passes over lines, brackets and tokens, for what the parser does not understand.

use std::cmp::Reverse;

use crate::source::Dialect;
use crate::source::edit::Edit;
use crate::source::lexer::Kind;
use crate::source::text::{Span, Text};

/// Runs of tokens seldom go, so they are tried only once a program is this small.
const MOST_TOKENS_FOR_RUNS: usize = 400;
const LONGEST_RUN: usize = 4;

/// Comments, and the line markers of preprocessed files.
pub fn comments(text: &Text) -> Vec<Edit> {
    let is_marker =
        |line: &Span| text.is(line.start + 1, Kind::Number) || text.spelling(line.start + 1) == "line";
    let comments = (0..text.len()).filter(|at| text.is(*at, Kind::Comment)).map(|at| at..at + 1);
    comments.chain(text.directives().filter(is_marker)).map(Edit::delete).collect()
}

/// Each line with the rest of any block that it opens, the longest first.
pub fn lines(text: &Text) -> Vec<Edit> {
    let groups = text.groups();
    let with_blocks = |line: Span| {
        let first = groups.partition_point(|group| group.start < line.start);
        let opened = groups[first..].iter().take_while(|group| group.start < line.end);
        line.start..opened.map(|group| group.end).fold(line.end, usize::max)
    };
    let mut spans: Vec<Span> = text.lines().map(with_blocks).collect();
    if text.dialect == Dialect::Other {
        spans.extend(text.lines());
    }
    spans.sort_by_key(|span| Reverse(span.len()));
    spans.into_iter().map(Edit::delete).collect()
}

/// A bracketed group as a whole, or its contents, or only the brackets.
pub fn brackets(text: &Text) -> Vec<Edit> {
    let mut groups = text.groups();
    groups.sort_by_key(|group| Reverse(group.len()));
    let inside = |group: &Span| group.start + 1..group.end - 1;
    let whole = groups.iter().map(|group| Edit::delete(group.clone()));
    let contents = groups.iter().map(|group| Edit::delete(inside(group)));
    let pairs = groups.iter().map(|group| Edit::hoist(group.clone(), inside(group)));
    whole.chain(contents).chain(pairs).collect()
}

/// From the end, since a compiler that fails early never reads that far.
pub fn tokens(text: &Text) -> Vec<Edit> {
    let is_last_or_plain = |at: &usize| bracket_step(text, *at) == 0 || at + 1 == text.len();
    (0..text.len()).rev().filter(is_last_or_plain).map(|at| Edit::delete(at..at + 1)).collect()
}

pub fn token_runs(text: &Text) -> Vec<Edit> {
    if text.len() > MOST_TOKENS_FOR_RUNS {
        return Vec::new();
    }
    let runs = (1..=LONGEST_RUN).rev().flat_map(|len| (len..=text.len()).map(move |end| end - len..end));
    let keeps_balance = |run: &Span| run.clone().map(|at| bracket_step(text, at)).sum::<isize>() == 0;
    let is_unbalanced = (0..text.len()).map(|at| bracket_step(text, at)).sum::<isize>() != 0;
    let is_worth_trying = |run: &Span| keeps_balance(run) || run.len() == 1 && is_unbalanced;
    runs.filter(is_worth_trying).map(Edit::delete).collect()
}

fn bracket_step(text: &Text, at: usize) -> isize {
    match text.spelling(at) {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}
