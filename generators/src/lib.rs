//! Seeded generators of test programs that know their own output.
//!
//! ```
//! use dissent_generators::{Generator, Recipe};
//!
//! let recipe = Recipe::new(Generator::Smith, 7);
//! let case = recipe.generate();
//! assert_eq!(case.sources()[0].name, "case.c");
//! assert_eq!(recipe.to_string().parse::<Recipe>()?.generate().expected(), case.expected());
//! # Ok::<(), dissent_generators::IdError>(())
//! ```
//!
//! Nothing here starts a process, touches a file or reads a clock.

mod abi;
mod abi_c;
mod c;
mod case;
mod draw;
mod essence;
mod feature;
mod go;
mod recipe;
mod target;
mod trigger;

pub use c::probe;
pub use case::{Case, Language, Pass, SharedCase, Source};
pub use feature::{Feature, FeatureKind, FeatureSet, Standard, UnknownFeature};
pub use go::GoOptions;
pub use recipe::{Generator, IdError, Profile, Recipe};
pub use target::Target;
pub use trigger::Trigger;
