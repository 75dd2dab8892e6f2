//! The choices about a case that its seed alone decides, so that `--case` makes them again.

use crate::toolchain::Toolchain;

/// A case gets about this many optional flags, but no flag is in more than a third of the cases.
const FLAGS_PER_CASE: u64 = 3;

fn lot(seed: u64, about: &str) -> u64 {
    let hash = blake3::hash(format!("{about} {seed}").as_bytes());
    hash.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
}

pub fn one_in(count: u64, seed: u64, about: &str) -> bool {
    lot(seed, about).is_multiple_of(count)
}

pub fn drawn_flags(subject: &Toolchain, seed: u64) -> Vec<String> {
    let pool = &subject.spec.optional_flags;
    let every = (pool.len() as u64 / FLAGS_PER_CASE).max(3);
    pool.iter().filter(|flag| one_in(every, seed, flag)).cloned().collect()
}

/// Subjects draw apart, so that a program which several of them build meets several levels.
pub fn drawn_levels(subject: &Toolchain, seed: u64) -> Vec<String> {
    let mut levels = subject.levels.clone();
    if let Some(count) = subject.spec.levels_per_case {
        levels.sort_by_cached_key(|level| lot(seed, &format!("{} {level}", subject.name())));
        levels.truncate(count);
    }
    levels
}
