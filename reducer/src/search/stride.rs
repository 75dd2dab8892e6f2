//! How many edits to try at once: adaptive group testing.
//!
//! A refused batch is bisected down to its first needed edit. The next batch is as long as the
//! recent runs of accepted edits, so sparse needs cost a logarithm and dense ones a test each.

#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    batch: usize,
    /// So many of the next edits are known to hold one that is refused.
    refused: Option<usize>,
    /// Edits accepted since the last one that was refused alone.
    run: usize,
    usual_run: usize,
}

impl Stride {
    pub const EVERYTHING: Self = Self::of(usize::MAX);
    pub const ONE: Self = Self::of(1);

    const fn of(batch: usize) -> Self {
        Self { batch, refused: None, run: 0, usual_run: 0 }
    }

    pub fn len(self) -> usize {
        self.refused.map_or(self.batch, |refused| refused / 2).max(1)
    }

    pub fn accepted(self, len: usize) -> Self {
        let run = self.run + len;
        match self.refused {
            Some(refused) if refused > len => Self { refused: Some(refused - len), run, ..self },
            // One lucky edit is no reason to gamble on two.
            _ => Self { batch: run.max(self.usual_run), refused: None, run, ..self },
        }
    }

    pub fn refused(self, len: usize) -> Self {
        if len > 1 {
            return Self { refused: Some(len), ..self };
        }
        let usual_run = (self.usual_run + self.run) / 2;
        Self { batch: usual_run, refused: None, run: 0, usual_run }
    }

    /// An invalid edit cost no test, so it says nothing about how long the batches should be.
    pub fn invalid(self, len: usize) -> Self {
        Self { refused: (len > 1).then_some(len), ..self }
    }
}
