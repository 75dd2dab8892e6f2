//! Checks, runs and mends a unit until it is valid and holds nothing that it may not.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::check::check;
use super::eval::{self, Run};
use super::mend::mend;
use super::sites::{self, Owner};
use super::tree::{FunctionStyle, Op, StmtKind, Unit};
use crate::FeatureSet;

/// Each mend can change the values after it, but a unit that needs more rounds is rare.
const MOST_ROUNDS: usize = 8;

/// A unit with the run that proves it valid.
pub struct Settled {
    pub unit: Unit,
    pub run: Run,
    pub features: FeatureSet,
    sites: OnceLock<Vec<FeatureSet>>,
    detailed: OnceLock<Run>,
    weight: OnceLock<u64>,
}

impl Settled {
    pub fn nodes(&self) -> usize {
        self.run.visits.len()
    }

    pub fn each_site(&self, mut visit: impl FnMut(Owner, FeatureSet)) {
        sites::each_site(&self.unit, &self.run, &mut visit);
    }

    pub fn sites(&self) -> &[FeatureSet] {
        self.sites.get_or_init(|| {
            let mut distinct = BTreeSet::new();
            self.each_site(|_, site| distinct.extend([site - sites::AMBIENT]));
            distinct.into_iter().filter(|site| !site.is_empty()).collect()
        })
    }

    pub fn weight(&self) -> u64 {
        *self.weight.get_or_init(|| super::edit::weight(self))
    }

    /// A run that knows which expressions ran, and their values.
    pub fn detailed(&self) -> &Run {
        self.detailed.get_or_init(|| eval::run(&self.unit, self.nodes(), true))
    }
}

pub fn settle(unit: Unit, without: FeatureSet) -> Option<Arc<Settled>> {
    settle_and_trim(unit, without, |_, _| false)
}

/// `trim` sees the first run, and says whether it changed the unit.
pub fn settle_and_trim(
    mut unit: Unit,
    without: FeatureSet,
    trim: impl FnOnce(&mut Unit, &Run) -> bool,
) -> Option<Arc<Settled>> {
    let mut trim = Some(trim);
    for _ in 0..MOST_ROUNDS {
        let nodes = check(&mut unit, &mut Vec::new());
        let run = eval::run(&unit, nodes, false);
        if run.fatal.is_some() || unit.functions.last().is_none_or(|entry| entry.removed) {
            return None;
        }
        let trimmed = trim.take().is_some_and(|trim| trim(&mut unit, &run));
        if trimmed || !run.incidents.is_empty() {
            mend(&mut unit, &run.incidents);
            continue;
        }
        let (mut features, mut barred) = (FeatureSet::EMPTY, Vec::new());
        sites::each_site(&unit, &run, &mut |owner, site| {
            features |= site;
            barred.extend((!(site & without).is_empty()).then_some(owner));
        });
        if barred.is_empty() {
            return Some(Arc::new(Settled {
                unit,
                run,
                features,
                sites: OnceLock::new(),
                detailed: OnceLock::new(),
                weight: OnceLock::new(),
            }));
        }
        remove(&mut unit, barred);
    }
    None
}

/// Takes these out; the checker then takes out what depends on them.
pub fn remove(unit: &mut Unit, mut owners: Vec<Owner>) {
    owners.sort_unstable();
    let goes = |owner| owners.binary_search(&owner).is_ok();
    for (id, function) in (0..).zip(&mut unit.functions) {
        function.removed |= goes(Owner::Function(id));
        if goes(Owner::Style(id)) {
            function.style = FunctionStyle::default();
        }
    }
    unit.each_expr_mut(|expr| {
        if goes(Owner::Node(expr.id)) {
            (expr.op, expr.args) = (Op::Removed, Vec::new());
        }
    });
    unit.each_block_mut(|block| {
        block.retain_mut(|stmt| {
            if let StmtKind::Declare(_, init) = &mut stmt.kind {
                init.take_if(|_| goes(Owner::Initializer(stmt.id)));
            }
            !goes(Owner::Node(stmt.id))
        });
    });
}
