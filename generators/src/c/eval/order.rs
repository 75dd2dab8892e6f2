//! Finds accesses whose order C leaves open, and those that break a `restrict` promise.

use std::ops::Range;

use crate::c::fault::{Fault, require};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access {
    based_on: u16,
    writes: bool,
    /// The number of calls that were open.
    depth: u8,
    low: u32,
    high: u32,
}

impl Access {
    fn clashes(&self, other: &Self) -> bool {
        (self.writes || other.writes) && self.low < other.high && other.low < self.high
    }
}

/// Accesses are noted only while some expression or call is watched, and only to older objects.
#[derive(Default)]
pub struct AccessLog {
    accesses: Vec<Access>,
    ceiling: u32,
}

/// Where a watch began.
#[derive(Clone, Copy)]
pub struct Watch {
    start: usize,
    outer_ceiling: u32,
}

impl AccessLog {
    #[inline]
    pub fn note(&mut self, bytes: Range<u32>, writes: bool, based_on: u16, depth: u8) {
        if bytes.start < self.ceiling {
            self.accesses.push(Access { based_on, writes, depth, low: bytes.start, high: bytes.end });
        }
    }

    pub fn mark(&self) -> usize {
        self.accesses.len()
    }

    pub fn begin(&mut self, top: u32) -> Watch {
        Watch { start: self.mark(), outer_ceiling: std::mem::replace(&mut self.ceiling, top) }
    }

    pub fn end(&mut self, watch: Watch) {
        self.ceiling = watch.outer_ceiling;
        let mut kept = watch.start;
        for at in watch.start..self.accesses.len() {
            if self.accesses[at].low < self.ceiling {
                self.accesses.swap(kept, at);
                kept += 1;
            }
        }
        self.accesses.truncate(kept);
    }

    /// Merges the neighbouring accesses since the mark, so that a loop costs the checks little.
    pub fn compact(&mut self, mark: usize) {
        if self.accesses.len() > mark + 16 {
            let mut recent = self.accesses.split_off(mark);
            recent.sort_unstable();
            recent.dedup_by(|next, last| {
                let joins = (next.based_on, next.writes, next.depth)
                    == (last.based_on, last.writes, last.depth)
                    && next.low <= last.high;
                last.high = if joins { last.high.max(next.high) } else { last.high };
                joins
            });
            self.accesses.append(&mut recent);
        }
    }

    /// The operand evaluated since the mark must commute with those before it.
    pub fn check_commutes(&self, watch: Watch, mark: usize) -> Result<(), Fault> {
        let (earlier, later) = self.accesses[watch.start..].split_at(mark - watch.start);
        require(!earlier.iter().any(|a| later.iter().any(|b| a.clashes(b))), Fault::Unsequenced)
    }

    /// An assignment's store is ordered after the calls in its operands, but not after their other writes.
    pub fn check_store(&self, watch: Watch, bytes: Range<u32>, depth: u8) -> Result<(), Fault> {
        let races = |access: &Access| {
            access.writes && access.depth == depth && access.low < bytes.end && bytes.start < access.high
        };
        require(!self.accesses[watch.start..].iter().any(races), Fault::Unsequenced)
    }

    /// What is reached through a `restrict` pointer and is modified must be reached through no other.
    pub fn check_restrict(&mut self, watch: Watch, promises: Range<u16>) -> Result<(), Fault> {
        self.compact(watch.start);
        let accesses = &self.accesses[watch.start..];
        let broken = |promised: &Access| {
            accesses.iter().any(|other| other.based_on != promised.based_on && other.clashes(promised))
        };
        require(
            !accesses.iter().filter(|access| promises.contains(&access.based_on)).any(broken),
            Fault::Restrict,
        )
    }
}
