//! `lang`: many small, independent units that between them cover the language.

mod calls;
mod control;
mod declarations;
mod known;
mod library;
mod objects;
mod operators;

use std::sync::Arc;

use super::build::{self, Builder};
use super::settle::{Settled, settle};
use super::tree::StmtKind;
use crate::recipe::Streams;
use crate::{Feature as F, Profile, SharedCase};

pub const VERSION: u32 = 1;

/// The weight of rare types, against 100 for ordinary integers.
const EXOTIC: usize = 9;

type Topic = fn(&mut Builder<'_>);

/// Each emits statements that stand on their own, and observes what they compute.
const TOPICS: &[(usize, &[F], Topic)] = &[
    (22, &[], operators::operation),
    (14, &[F::COMPOUND_ASSIGN], operators::update),
    (10, &[], operators::conversion),
    (16, &[], operators::constant_expression),
    (3, &[F::FLOATING, F::NON_FINITE], operators::non_finite),
    (3, &[F::VECTOR], operators::vectors),
    (3, &[F::GENERIC], operators::generic_selection),
    (22, &[], objects::initialization),
    (6, &[F::STRUCT], objects::members),
    (6, &[F::SIZEOF], objects::layout),
    (3, &[F::UNION], objects::punning),
    (2, &[F::STRUCT, F::FLEXIBLE_ARRAY], objects::flexible_array),
    (5, &[F::ARRAY, F::POINTER, F::POINTER_ARITHMETIC], objects::pointer_arithmetic),
    (2, &[F::STRUCT, F::POINTER, F::LOOP], objects::linked_list),
    (5, &[], declarations::derived_type),
    (4, &[F::SHADOWING], declarations::shadowing),
    (2, &[F::STRUCT, F::LOCAL_TAG], declarations::local_tags),
    (3, &[], declarations::storage_duration),
    (5, &[F::VLA], declarations::variable_length_array),
    (1, &[F::CLEANUP, F::POINTER], declarations::cleanup),
    (12, &[F::CALL], calls::call),
    (4, &[F::VARARGS], calls::variadic_call),
    (6, &[F::SWITCH], control::switch),
    (5, &[F::LOGICAL], control::short_circuit),
    (3, &[F::GOTO], control::jumps),
    (5, &[F::LOOP], control::loops),
    (2, &[], control::unreachable),
    (1, &[F::SETJMP], control::long_jump),
    (4, &[F::STRING], library::strings),
    (3, &[F::LIBRARY_CALL, F::ARRAY], library::memory),
    (3, &[], library::builtins),
    (6, &[], super::smith::vignette),
];

/// The chance, in percent, that a case has a feature.
pub const SWARM: usize = 88;

pub fn generate(profile: &Profile, streams: Streams<'_>) -> SharedCase {
    build::program(profile, streams, SWARM, unit)
}

pub fn unit(mut builder: Builder<'_>) -> Option<Arc<Settled>> {
    let (topic, without) = (builder.choose(TOPICS)?, builder.profile.without);
    topic(&mut builder);
    if builder.draw.percent(25) {
        topic(&mut builder);
    }
    settle(builder.finish(), without)
}

/// One topic in the middle of a `smith` function, where it meets loops, calls and live values.
pub fn interlude(builder: &mut Builder<'_>) {
    if let Some(topic) = builder.choose(TOPICS).filter(|_| !builder.frame.pure && builder.frame.turns == 1) {
        // What a topic declares is its own affair.
        let globals = builder.globals.len();
        let block = builder.block(topic);
        builder.globals.truncate(globals);
        builder.emit(StmtKind::Block(block));
    }
}
