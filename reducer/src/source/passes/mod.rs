//! The source passes, in the order that the search tries them: bulk first, polish last.

mod expressions;
mod functions;
mod lexical;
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
use Finder::{Blind, Parsed, Planned, Tokens};

enum Finder {
    Planned(for<'a> fn(&'a SourceFiles) -> Box<dyn Edits<SourceFiles> + 'a>),
    Tokens(fn(&Text) -> Vec<Edit>),
    Parsed(fn(&Symbols) -> Vec<Edit>),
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
            Tokens(find) => Box::new(Listed::new(program, find(program.text()))),
            Parsed(find) => Box::new(Listed::new(program, find(program.symbols())).largest_first()),
            Blind(find) => Box::new(Listed::new(program, find(program.text())).blind()),
        }
    }
}

pub(super) const TABLE: &[Row] = &[
    batched("drop comments", Tokens(lexical::comments)),
    singly("drop all that is unused", Planned(|program| Box::new(Unreferenced::at_once(program)))),
    singly("format", Planned(|program| Box::new(Format(program)))),
    batched("drop unused items", Planned(|program| Box::new(Unreferenced::one_by_one(program)))),
    batched("drop top-level items", Planned(|program| Box::new(Items(program)))),
    batched("resolve conditionals", Tokens(preprocessor::conditionals)),
    batched("drop unused declarations", Parsed(variables::unused)),
    batched("drop functions with their calls", Parsed(functions::with_calls)),
    batched("drop statements", Parsed(statements::delete)),
    batched("hoist statements", Parsed(statements::hoist)),
    batched("drop parentheses", Parsed(expressions::parentheses)),
    batched("zero expressions", Parsed(expressions::zero)),
    batched("hoist expressions", Parsed(expressions::hoist)),
    batched("drop variables with their uses", Parsed(variables::with_uses)),
    batched("drop parameters", Parsed(functions::parameters)),
    batched("drop results", Parsed(functions::results)),
    batched("drop initialisers", Parsed(variables::initializers)),
    batched("drop members", Parsed(types::members)),
    batched("drop list items", Parsed(expressions::list_items)),
    batched("drop qualifiers", Parsed(types::qualifiers)),
    singly("inline functions", Parsed(functions::inline)),
    singly("inline variables", Parsed(variables::inline)),
    batched("lower arrays and pointers", Parsed(variables::lower)),
    singly("inline types", Parsed(types::inline)),
    singly("inline macros", Tokens(preprocessor::inline_macros)),
    batched("replace by constants", Parsed(expressions::constants)),
    singly("print values directly", Parsed(functions::print_directly)),
    batched("simplify types", Parsed(types::simplify)),
    singly("expand includes", Planned(|program| Box::new(Includes::new(program)))),
    singly("reuse variables", Parsed(variables::reuse)),
    batched("simplify literals", Tokens(spellings::literals)),
    batched("merge declarations", Parsed(variables::merge)),
    batched("rename", Parsed(spellings::rename)),
    batched("drop lines", Blind(lexical::lines)),
    batched("drop brackets", Blind(lexical::brackets)),
    batched("drop tokens", Blind(lexical::tokens)),
    singly("drop runs of tokens", Blind(lexical::token_runs)),
];
