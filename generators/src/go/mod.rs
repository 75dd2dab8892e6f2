//! The `abi-go` generator: callers and checkers in separate Go packages.

mod call;
mod checker;
mod dialect;
mod files;
mod function;
mod grammar;
mod options;
mod spelling;
mod types;
pub mod vocabulary;

pub use options::GoOptions;

use crate::abi::{Suite, Swarm};
use crate::recipe::Streams;
use crate::{Feature, Language, Profile, SharedCase};

pub const VERSION: u32 = 1;

pub fn generate(profile: &Profile, streams: Streams<'_>) -> SharedCase {
    let options = profile.go.clone().unwrap_or_default();
    let functions = options.functions_at(profile.kilobytes);

    let mut draw = streams(0);
    let swarm =
        Swarm::new(Feature::all().filter(|feature| feature.language() == Language::Go), profile, &mut draw);
    let mut behaviours = swarm.allowed(&[Feature::GO_PACKAGES]);
    behaviours.insert_if(options.pragma.is_some(), Feature::GO_PRAGMA);
    let grammar = grammar::Grammar::new(&options, swarm, behaviours, &mut draw);

    let keeps = |mask: &[u16], at: usize| mask.is_empty() || mask.iter().any(|kept| usize::from(*kept) == at);
    let signatures = (0..usize::from(options.packages) * functions)
        .filter(|number| keeps(&options.package_mask, number / functions))
        .filter(|number| keeps(&options.function_mask, number % functions))
        .map(|number| grammar.signature(number, &mut streams(number as u64 + 1)));
    let dialect = dialect::Go { functions, pragma: options.pragma.clone(), forbidden: profile.without };
    Suite::generated(dialect, signatures)
}
