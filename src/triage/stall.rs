//! Noticing a reduction that gets nowhere: a failure that rests on the state of the compiler's
//! heap needs all of a program.

/// So many tests should halve a program of more than this many bytes.
const FRUITLESS_TESTS: usize = 300;
const LARGE: usize = 16 << 10;

/// The last look at a reduction.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub tests: usize,
    pub bytes: usize,
}

impl Mark {
    /// Moves on if a look is due, and tells whether the reduction has stalled.
    pub fn has_stalled(&mut self, tests: usize, bytes: impl FnOnce() -> usize) -> bool {
        if self.bytes <= LARGE || tests < self.tests + FRUITLESS_TESTS {
            return false;
        }
        let before = std::mem::replace(self, Self { tests, bytes: bytes() });
        self.bytes > LARGE && self.bytes * 2 > before.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_program_that_many_tests_do_not_halve_has_stalled() {
        let mut mark = Mark { tests: 0, bytes: 100_000 };
        assert!(!mark.has_stalled(299, || 100_000));
        assert!(!mark.has_stalled(300, || 50_000));
        assert!(!mark.has_stalled(599, || 50_000));
        assert!(mark.has_stalled(600, || 26_000));
        assert!(!mark.has_stalled(900, || 16_000));
        assert!(!mark.has_stalled(9000, || 16_000));
    }
}
