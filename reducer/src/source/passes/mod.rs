//! The source passes, in the order that the search tries them: bulk first, polish last.

mod expressions;
mod functions;
mod lexical;
mod nesting;
mod preprocessor;
mod spellings;
mod statements;
mod types;
mod uses;
mod variables;

use dissent_generators::Pass;

use super::SourceFiles;
use super::edit::Edit;
use super::plans::{Format, Includes, Items, Listed, Unreferenced};
use super::symbols::Symbols;
use super::text::Text;
use crate::Edits;
use Finder::{Blind, Likely, Parsed, Planned, Tokens};

enum Finder {
    Planned(for<'a> fn(&'a SourceFiles) -> Box<dyn Edits<SourceFiles> + 'a>),
    Tokens(fn(&Text) -> Vec<Edit>),
    Parsed(fn(&Symbols) -> Vec<Edit>),
    /// Its edits mostly succeed, so all are tried at once.
    Likely(fn(&Symbols) -> Vec<Edit>),
    /// May break the syntax.
    Blind(fn(&Text) -> Vec<Edit>),
}

pub(super) struct Row {
    name: &'static str,
    batches: bool,
    finder: Finder,
}

const fn batched(name: &'static str, finder: Finder) -> Row {
    Row { name, batches: true, finder }
}

const fn singly(name: &'static str, finder: Finder) -> Row {
    Row { name, batches: false, finder }
}

impl Row {
    pub fn pass(&self) -> Pass {
        Pass { name: self.name, batches: self.batches }
    }

    pub fn edits<'a>(&self, program: &'a SourceFiles) -> Box<dyn Edits<SourceFiles> + 'a> {
        match self.finder {
            Planned(plan) => plan(program),
            Tokens(find) => Box::new(listed(program, find(program.text()))),
            Parsed(find) => Box::new(listed(program, find(program.symbols())).largest_first()),
            Likely(find) => Box::new(listed(program, find(program.symbols()))),
            Blind(find) => Box::new(listed(program, find(program.text())).blind()),
        }
    }
}

fn listed(program: &SourceFiles, edits: Vec<Edit>) -> Listed<'_> {
    Listed::new(program, nesting::outside_abyss(program, edits))
}

/// In valid code that parses, the other passes have tried every run that could go.
fn token_runs(program: &SourceFiles) -> Box<dyn Edits<SourceFiles> + '_> {
    let is_covered = program.0.options.well_formed && program.symbols().tree.errors == 0;
    let edits = if is_covered { Vec::new() } else { lexical::token_runs(program.text()) };
    Box::new(listed(program, edits).blind())
}

pub(super) const TABLE: &[Row] = &[
    batched(
        "drop comments",
        Planned(|program| Box::new(Listed::new(program, lexical::comments(program.text())))),
    ),
    singly("drop all that is unused", Planned(|program| Box::new(Unreferenced::at_once(program)))),
    singly("format", Planned(|program| Box::new(Format(program)))),
    batched("drop unused items", Planned(|program| Box::new(Unreferenced::one_by_one(program)))),
    batched("drop top-level items", Planned(|program| Box::new(Items(program)))),
    batched(
        "flatten deep nesting",
        Planned(|program| Box::new(Listed::new(program, nesting::flatten(program.symbols())))),
    ),
    batched("resolve conditionals", Tokens(preprocessor::conditionals)),
    batched("drop unused declarations", Likely(variables::unused)),
    batched("drop functions with their calls", Parsed(functions::with_calls)),
    batched("drop statements", Parsed(statements::delete)),
    batched("hoist statements", Parsed(statements::hoist)),
    batched("drop parentheses", Likely(expressions::parentheses)),
    batched("zero expressions", Parsed(expressions::zero)),
    batched("hoist expressions", Parsed(expressions::hoist)),
    singly("print values directly", Parsed(functions::print_directly)),
    singly("drop includes", Planned(|program| Box::new(Includes::new(program, false)))),
    batched("drop variables with their uses", Parsed(variables::with_uses)),
    batched("drop parameters", Parsed(functions::parameters)),
    batched("drop results", Parsed(functions::results)),
    batched("drop initialisers", Parsed(variables::initializers)),
    batched("drop members", Parsed(types::members)),
    batched("drop list items", Parsed(expressions::list_items)),
    batched("drop qualifiers", Likely(types::qualifiers)),
    singly("inline functions", Parsed(functions::inline)),
    singly("inline variables", Parsed(variables::inline)),
    batched("lower arrays and pointers", Parsed(variables::lower)),
    singly("inline types", Parsed(types::inline)),
    singly("inline macros", Tokens(preprocessor::inline_macros)),
    batched("replace by constants", Parsed(expressions::constants)),
    batched("simplify types", Parsed(types::simplify)),
    singly("spell out standard types", Tokens(preprocessor::standard_types)),
    singly("expand includes", Planned(|program| Box::new(Includes::new(program, true)))),
    singly("reuse variables", Parsed(variables::reuse)),
    batched("drop lines", Blind(lexical::lines)),
    batched("simplify literals", Tokens(spellings::literals)),
    batched("merge declarations", Parsed(variables::merge)),
    batched("rename", Likely(spellings::rename)),
    batched("drop brackets", Blind(lexical::brackets)),
    batched("drop tokens", Blind(lexical::tokens)),
    singly("drop runs of tokens", Planned(token_runs)),
];
