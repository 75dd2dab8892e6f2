//! Takes a trigger out of a signature, and leaves as much else in as it can.

use super::{Dialect, Signature};
use crate::{FeatureSet, Trigger};

/// Functions know nothing of each other, so all of a trigger must lie in one.
pub fn holds<D: Dialect>(dialect: &D, signature: &Signature<D::Type>, trigger: &Trigger) -> bool {
    trigger.is_held_by(&signature.sites(dialect))
}

/// `None` if nothing of the signature can stay. Every step lowers the weight, so this ends.
///
/// Marks each trigger met on the way, since a step moves the later values and can bring one about.
pub fn without<D: Dialect>(
    dialect: &D,
    mut signature: Signature<D::Type>,
    triggers: &[Trigger],
    met: &mut [bool],
) -> Option<Signature<D::Type>> {
    loop {
        let sites = signature.sites(dialect);
        let held: Vec<_> = (0..triggers.len()).filter(|at| triggers[*at].is_held_by(&sites)).collect();
        let Some(first) = held.first() else { return Some(signature) };
        let needed = *triggers[*first].combinations().first()?;
        for at in held {
            met[at] = true;
        }
        let at = sites.iter().position(|site| needed.is_subset(site))?;
        signature = plainer_at(dialect, &signature, at, needed)?;
        dialect.repair(&mut signature);
    }
}

/// The smallest step that takes one of these features from the site at this position.
fn plainer_at<D: Dialect>(
    dialect: &D,
    signature: &Signature<D::Type>,
    at: usize,
    needed: FeatureSet,
) -> Option<Signature<D::Type>> {
    let behaviour = (needed & signature.behaviours).iter().next();
    let without_behaviour = behaviour.map(|feature| signature.changed(|new| new.behaviours.remove(feature)));
    let Some(value) = signature.values.get(at) else { return without_behaviour };
    if let Some(used) = (needed & value.uses).iter().next() {
        return Some(signature.changed(|new| new.values[at].uses.remove(used)));
    }
    let [plainest, _] = dialect.fillers();
    let retyped = signature.changed(|new| new.values[at].ty = plainest);
    if retyped != *signature && !needed.is_subset(&retyped.sites(dialect)[at]) {
        return Some(retyped);
    }
    without_behaviour.or_else(|| Some(signature.changed(|new| drop(new.values.remove(at)))))
}

/// The signature with its last telling value made plain, of those that can go and leave the trigger as it is.
pub fn control<D: Dialect>(
    dialect: &D,
    signature: &Signature<D::Type>,
    trigger: &Trigger,
) -> Option<Signature<D::Type>> {
    let sites = signature.sites(dialect);
    let in_trigger = |site: &FeatureSet| trigger.combinations().iter().any(|needed| needed.is_subset(site));
    // An earlier value decides where the later ones go, so only what follows the trigger may change.
    let first_free = sites[..signature.values.len()].iter().rposition(in_trigger).map_or(0, |last| last + 1);
    let [plainest, _] = dialect.fillers();
    let at = (first_free..signature.values.len()).rfind(|at| signature.values[*at].ty != plainest)?;
    let control = signature.changed(|new| new.values[at].ty = plainest).repaired(dialect)?;
    (holds(dialect, &control, trigger) == trigger.is_held_by(&sites)).then_some(control)
}
