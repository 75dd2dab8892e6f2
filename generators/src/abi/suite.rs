//! A list of signatures as a [`Case`].

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::edits::{self, Edit, PASSES};
use super::{DONE, Dialect, Signature, muting};
use crate::{Case, FeatureSet, Pass, SharedCase, Source, Trigger};

/// An edit, and the position of the signature that it changes.
type PlacedEdit<T> = (usize, Edit<T>);

pub struct Suite<D: Dialect> {
    dialect: D,
    signatures: Vec<Signature<D::Type>>,
    edits: [OnceLock<Vec<PlacedEdit<D::Type>>>; PASSES.len()],
}

/// The most failing functions that [`Case::suspects`] offers.
const MOST_SUSPECTS: usize = 3;

impl<D: Dialect> Suite<D> {
    /// Repairs each drawn signature, and takes out the forbidden features that arose by position.
    pub fn generated(dialect: D, drawn: impl IntoIterator<Item = Signature<D::Type>>) -> SharedCase {
        let alone = |feature| Trigger::new([FeatureSet::of(&[feature])]);
        let forbidden: Vec<_> = dialect.forbidden().iter().map(alone).collect();
        let mut met = vec![false; forbidden.len()];
        let valid = |mut signature: Signature<D::Type>| {
            dialect.repair(&mut signature);
            muting::without(&dialect, signature, &forbidden, &mut met)
        };
        let signatures = drawn.into_iter().filter_map(valid).collect();
        Arc::new(Self { dialect, signatures, edits: Default::default() })
    }

    fn with(&self, signatures: Vec<Signature<D::Type>>) -> Self {
        Self { dialect: self.dialect.clone(), signatures, edits: Default::default() }
    }

    fn shared(&self, signatures: Vec<Signature<D::Type>>) -> SharedCase {
        Arc::new(self.with(signatures))
    }

    fn edits(&self, pass: usize) -> &[PlacedEdit<D::Type>] {
        let Some((family, _)) = PASSES.get(pass) else { return &[] };
        self.edits[pass].get_or_init(|| {
            let of_signature = |(at, signature)| {
                edits::offered(&self.dialect, signature, *family).into_iter().map(move |edit| (at, edit))
            };
            self.signatures.iter().enumerate().flat_map(of_signature).collect()
        })
    }

    /// The signature that a line of output complains of, and the value if it names one.
    fn blamed_by(&self, line: &str) -> Option<(&Signature<D::Type>, Option<usize>)> {
        let number_in = |name: &str| name.get(1..)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let (function, complaint) = line.split_once(": ")?;
        let signature = match &self.signatures[..] {
            [only] => only,
            all => all.iter().find(|signature| Some(signature.number) == number_in(function))?,
        };
        Some((signature, number_in(complaint)))
    }
}

impl<D: Dialect> Case for Suite<D> {
    fn sources(&self) -> Vec<Source> {
        self.dialect.sources(&self.signatures)
    }

    fn expected(&self) -> String {
        format!("{DONE}\n").repeat(self.signatures.len()) + self.dialect.last_line()
    }

    fn sites(&self) -> Vec<FeatureSet> {
        let mut sites: Vec<_> = self.signatures.iter().flat_map(|one| one.sites(&self.dialect)).collect();
        if let [only] = &self.signatures[..] {
            let mut telling = only.telling(&self.dialect).into_iter();
            sites.retain(|_| telling.next().unwrap_or(true));
        }
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    fn weight(&self) -> u64 {
        self.signatures.iter().map(|signature| signature.weight(&self.dialect)).sum()
    }

    fn passes(&self) -> Vec<Pass> {
        PASSES.map(|(_, pass)| pass).to_vec()
    }

    fn edit_count(&self, pass: usize) -> usize {
        self.edits(pass).len()
    }

    fn edited(&self, pass: usize, edits: Range<usize>) -> Option<SharedCase> {
        let mut slots: Vec<_> = self.signatures.iter().cloned().map(Some).collect();
        for (at, edit) in self.edits(pass).get(edits)?.iter().rev() {
            edit.clone().make(&mut slots[*at]);
        }
        let signatures = slots.into_iter().flatten().map(|signature| signature.repaired(&self.dialect));
        let edited = self.with(signatures.collect::<Option<_>>()?);
        (!edited.signatures.is_empty() && edited.weight() < self.weight())
            .then(|| Arc::new(edited) as SharedCase)
    }

    fn suspects(&self, actual: &str) -> Vec<SharedCase> {
        let mut blamed: Vec<_> = actual.lines().filter_map(|line| self.blamed_by(line)).collect();
        let finished = actual.lines().filter(|line| *line == DONE).count();
        blamed.extend(self.signatures.get(finished).map(|unfinished| (unfinished, None)));
        blamed.dedup_by_key(|(signature, _)| signature.number);
        let mut suspects = Vec::new();
        for (signature, value) in blamed.into_iter().take(MOST_SUSPECTS) {
            suspects.extend(value.into_iter().flat_map(|at| edits::around(&self.dialect, signature, at)));
            suspects.extend((self.signatures.len() > 1).then(|| signature.clone()));
        }
        suspects.into_iter().map(|signature| self.shared(vec![signature])).collect()
    }

    fn variants(&self) -> Vec<SharedCase> {
        let lists = super::with_one_replaced(&self.signatures, |one| edits::variants(&self.dialect, one));
        lists.into_iter().map(|signatures| self.shared(signatures)).collect()
    }

    fn without(&self, triggers: &[Trigger]) -> Option<(SharedCase, Vec<usize>)> {
        let mut held = vec![false; triggers.len()];
        let muted = |signature: &Signature<D::Type>| {
            muting::without(&self.dialect, signature.clone(), triggers, &mut held)
        };
        let signatures = self.signatures.iter().filter_map(muted).collect();
        let held: Vec<_> = (0..triggers.len()).filter(|at| held[*at]).collect();
        (!held.is_empty()).then(|| (self.shared(signatures), held))
    }

    fn without_others(&self, trigger: &Trigger) -> Option<SharedCase> {
        let mut signatures = self.signatures.clone();
        let mut left = signatures.iter().filter(|one| muting::holds(&self.dialect, one, trigger)).count();
        // Those that hold the trigger come first, since theirs is the edit most like the muting.
        let mut order: Vec<_> = signatures.iter_mut().collect();
        order.sort_by_cached_key(|one| !muting::holds(&self.dialect, one, trigger));
        for signature in order {
            if let Some(control) = muting::control(&self.dialect, signature, trigger).filter(|_| left > 0) {
                *signature = control;
                left -= 1;
            }
        }
        (signatures != self.signatures).then(|| self.shared(signatures))
    }
}
