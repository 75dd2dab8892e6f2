//! The edits that shrink and simplify a unit.
//!
//! An edit may leave the tree invalid: settling it afterwards takes out whatever was broken.

mod declaration;
mod expression;
mod focus;
mod initializer;
mod statement;
mod types;
mod uses;
mod variant;
mod weight;

use std::ops::Range;

use super::eval::Run;
use super::tree::Unit;
pub use focus::{instrument, keep_only_observation, widen_observations};
pub use uses::sweep_orphans;
pub use variant::VARIATIONS;
pub use weight::weight;

/// Counts the places where a pass could edit, and says at which of them it is to.
pub struct Picker {
    pub seen: usize,
    chosen: Range<usize>,
    pub edited: bool,
}

impl Picker {
    pub fn new(chosen: Range<usize>) -> Self {
        Self { seen: 0, chosen, edited: false }
    }

    fn picks(&mut self) -> bool {
        self.seen += 1;
        let picked = self.chosen.contains(&(self.seen - 1));
        self.edited |= picked;
        picked
    }

    /// Each option counts as a place of its own.
    fn pick<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        options
            .into_iter()
            .fold(None, |chosen, option| if self.picks() { chosen.or(Some(option)) } else { chosen })
    }
}

/// What an edit knows: the unit as it was, and its detailed run.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    pub unit: &'a Unit,
    pub run: &'a Run,
}

pub type Edit = fn(&mut Unit, Before<'_>, &mut Picker);

pub struct UnitPass {
    pub name: &'static str,
    pub batches: bool,
    /// Whether declarations that the edit leaves unused go with it.
    pub sweeps: bool,
    pub edit: Edit,
}

const fn pass(name: &'static str, batches: bool, sweeps: bool, edit: Edit) -> UnitPass {
    UnitPass { name, batches, sweeps, edit }
}

pub const PASSES: &[UnitPass] = &[
    pass("drop what is unused", false, false, uses::drop_unused),
    pass("drop what never ran", false, true, statement::drop_unreached),
    pass("drop functions", true, false, declaration::drop_functions),
    pass("drop statements", true, true, statement::drop_statements),
    pass("drop declarations", true, false, statement::drop_declarations),
    pass("drop statements alone", true, false, statement::drop_statements),
    pass("unwrap statements", false, true, statement::unwrap),
    pass("inline calls", false, true, declaration::inline),
    pass("drop initial values", true, true, initializer::drop_items),
    pass("use values", true, true, expression::use_values),
    pass("use last values", true, true, expression::use_last_values),
    pass("hoist operands", false, true, expression::hoist),
    pass("observe earlier", false, true, focus::observe_earlier),
    pass("use plain variables", false, true, expression::use_variables),
    pass("substitute variables", false, true, expression::substitute),
    pass("drop parameters", true, true, declaration::drop_parameters),
    pass("drop fields", true, true, types::drop_fields),
    pass("shorten arrays", false, true, types::shorten_arrays),
    pass("unwrap aggregates", false, true, types::unwrap_aggregates),
    pass("make arrays", false, true, types::record_to_array),
    pass("drop attributes", true, true, declaration::drop_attributes),
    pass("simplify initializers", false, true, initializer::simplify),
    pass("localize globals", true, true, declaration::localize),
    pass("simplify operators", false, true, expression::simplify_operators),
    pass("simplify all of a type", false, true, types::simplify_everywhere),
    pass("simplify types", false, true, types::simplify_each),
    pass("simplify constants", false, true, expression::simplify_constants),
];
