//! The source of every random choice: a ChaCha stream, or a fuzzer's bytes.

use arbitrary::Unstructured;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Only raw words are taken from `rand`, whose range algorithms change between releases.
pub struct Draw {
    /// Choices made by a fuzzer. Once they run out the stream takes over, so generation ends.
    script: std::vec::IntoIter<u32>,
    stream: ChaCha8Rng,
}

impl Draw {
    /// The stream of one unit of one case.
    pub fn seeded(generator: &str, seed: u64, unit: u64) -> Self {
        let mut key = blake3::Hasher::new();
        key.update(generator.as_bytes()).update(&seed.to_le_bytes()).update(&unit.to_le_bytes());
        Self { script: Vec::new().into_iter(), stream: ChaCha8Rng::from_seed(key.finalize().into()) }
    }

    /// Takes all the remaining bytes, two for each choice.
    pub fn scripted(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let mut script = Vec::with_capacity(bytes.len() / 2);
        while !bytes.is_empty() {
            script.push(u32::from(bytes.arbitrary::<u16>()?) * 0x1_0001);
        }
        Ok(Self { script: script.into_iter(), ..Self::seeded("scripted", 0, 0) })
    }

    fn word(&mut self) -> u32 {
        self.script.next().unwrap_or_else(|| self.stream.next_u32())
    }

    pub fn bits(&mut self) -> u64 {
        u64::from(self.word()) << 32 | u64::from(self.word())
    }

    /// A number in `0..bound`, or 0 if that is empty.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.word()) * bound as u64) >> 32) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// Panics if there are no items.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn try_pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// An item with a chance in proportion to its weight, or `None` if all weigh nothing.
    pub fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> usize) -> Option<&'a T> {
        let mut left = self.below(items.iter().map(&weight).sum());
        items.iter().find(|item| match left.checked_sub(weight(item)) {
            Some(rest) => {
                left = rest;
                false
            }
            None => true,
        })
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
