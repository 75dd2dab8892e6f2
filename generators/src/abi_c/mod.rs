//! The `abi-c` generator: a caller and a checker that two compilers can build.

mod dialect;
mod files;
mod function;
mod grammar;
mod leaves;
mod placement;
mod plainer;
mod shape;
pub mod vocabulary;

use crate::abi::{Suite, Swarm};
use crate::recipe::Streams;
use crate::{Feature, Language, Profile, SharedCase};

pub const VERSION: u32 = 1;

/// A pair is built once and linked three times, so it pays to make it larger than a single file.
const HOSTED_SCALE: usize = 2;

pub fn generate(profile: &Profile, streams: Streams<'_>) -> SharedCase {
    let dialect = dialect::C::new(profile);
    let features = Feature::all().filter(|feature| feature.language() == Language::C);
    let grammar =
        grammar::Grammar { dialect: &dialect, swarm: Swarm::new(features, profile, &mut streams(0)) };
    // A signature takes about a kilobyte in each file.
    let count = usize::from(profile.kilobytes) * if profile.freestanding { 1 } else { HOSTED_SCALE };
    let signatures =
        (0..count.max(1)).map(|number| grammar.signature(number, &mut streams(number as u64 + 1)));
    Suite::generated(dialect.clone(), signatures)
}
