//! Edits to initializer lists.

use super::{Before, Picker};
use crate::c::initializer::Path;
use crate::c::tree::{Designator, Expr, Init, Item, Op, Stmt, StmtKind, Unit};
use crate::c::types::Type;
use crate::c::walk::NodeMut;

/// Visits each whole initializer, with the type that it had in `before`.
pub fn each_initializer(unit: &mut Unit, before: &Unit, mut visit: impl FnMut(&Type, &mut Init)) {
    unit.walk_mut(&mut |node| match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Declare(var, Some(init)), .. }) => {
            visit(&before.var(*var).ty, init)
        }
        NodeMut::Expr(Expr { op: Op::Literal(init), ty, .. }) => visit(ty, init),
        _ => {}
    });
}

/// Visits each item with what it sets, and drops those for which `keep` says no.
pub fn retain_items(
    unit: &Unit,
    init: &mut Init,
    paths: &mut impl Iterator<Item = Path>,
    keep: &mut impl FnMut(&mut Item, &Path) -> bool,
) {
    let Init::List(items) = init else { return };
    let (mut lost, was_empty) = (false, items.is_empty());
    items.retain_mut(|item| {
        let path = paths.next().unwrap_or_default();
        retain_items(unit, &mut item.init, paths, keep);
        // What continued after a dropped designator needs one of its own.
        if lost && item.designators.is_empty() {
            item.designators = path.iter().map(|(_, position)| Designator::At(*position as u32)).collect();
        }
        let stays = keep(item, &path);
        lost = !stays && !item.designators.is_empty();
        stays
    });
    if !was_empty {
        fill_if_emptied(unit, items);
    }
}

/// `{0}` suits every type and every standard; `{}` does not.
fn fill_if_emptied(unit: &Unit, items: &mut Vec<Item>) {
    if items.is_empty() {
        items.push(Init::Expr(Expr::int(unit.int(), 0)).into());
    }
}

pub fn drop_items(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    unit.walk_mut(&mut |node| match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Declare(_, init), .. }) => {
            drop(init.take_if(|_| picker.picks()))
        }
        NodeMut::Init(Init::List(items)) if items.len() > 1 => {
            // From the last, which moves no other.
            let kept: Vec<bool> = items.iter().map(|_| !picker.picks()).collect();
            let mut kept = kept.into_iter().rev();
            items.retain(|_| kept.next().unwrap_or(true));
            fill_if_emptied(before.unit, items);
        }
        _ => {}
    });
}

/// The same values in order and fully braced, with zeros in the gaps.
pub fn plain_form(unit: &Unit, ty: &Type, init: &Init) -> Option<Init> {
    let Init::List(items) = init else { return Some(init.clone()) };
    let mut paths = unit.item_paths(ty, init)?.into_iter();
    let mut plain = Init::List(Vec::new());
    place_items(unit, &mut plain, items, &mut paths);
    Some(plain)
}

fn zero_of(unit: &Unit, ty: &Type) -> Init {
    match unit.positions(ty).next() {
        Some(first) => Init::List(vec![zero_of(unit, unit.part_type(ty, first)).into()]),
        None => Init::Expr(Expr::int(unit.int(), 0)),
    }
}

fn place_items(unit: &Unit, whole: &mut Init, items: &[Item], paths: &mut impl Iterator<Item = Path>) {
    for item in items {
        let mut target = &mut *whole;
        for (outer, position) in paths.next().unwrap_or_default() {
            if !matches!(target, Init::List(_)) {
                *target = Init::List(Vec::new());
            }
            let Init::List(parts) = target else { return };
            if unit.is_union(&outer) && position > 0 {
                parts.retain(|part| part.designators == [Designator::At(position as u32)]);
                parts.resize(
                    1,
                    Item { designators: vec![Designator::At(position as u32)], init: Init::List(Vec::new()) },
                );
                target = &mut parts[0].init;
                continue;
            }
            let earlier: Vec<usize> = unit.positions(&outer).take_while(|at| *at <= position).collect();
            parts.extend(
                earlier.iter().skip(parts.len()).map(|at| zero_of(unit, unit.part_type(&outer, *at)).into()),
            );
            target = &mut parts[earlier.len() - 1].init;
        }
        match &item.init {
            Init::List(inner) => {
                *target = Init::List(Vec::new());
                place_items(unit, target, inner, paths);
            }
            value => *target = value.clone(),
        }
    }
}

pub fn simplify(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    each_initializer(unit, before.unit, |ty, init| {
        if let Some(plain) = picker.pick(plain_form(before.unit, ty, init).filter(|plain| plain != init)) {
            *init = plain;
        }
    });
    unit.walk_mut(&mut |node| {
        let NodeMut::Init(Init::List(items)) = node else { return };
        for item in items {
            let lowered = |at: usize| {
                let (Designator::At(first) | Designator::Range(first, _)) = item.designators[at];
                let options =
                    [first, 0, 1].into_iter().filter(move |lower| *lower <= first).map(Designator::At);
                options
                    .map(|lower| [&item.designators[..at], &[lower], &item.designators[at + 1..]].concat())
                    .collect::<Vec<_>>()
            };
            let shorter = (0..item.designators.len()).map(|length| item.designators[..length].to_vec());
            let options: Vec<_> = shorter
                .chain((0..item.designators.len()).flat_map(lowered))
                .filter(|other| *other != item.designators)
                .collect();
            if let Some(designators) = picker.pick(options) {
                item.designators = designators;
            }
        }
    });
    unit.walk_mut(&mut |node| match node {
        NodeMut::Init(init @ Init::List(_)) => {
            let only = if let Init::List(items) = init {
                items.first().filter(|item| items.len() == 1 && item.designators.is_empty()).cloned()
            } else {
                None
            };
            let zero = Init::List(vec![Init::Expr(Expr::int(before.unit.int(), 0)).into()]);
            if let Some(simpler) = picker.pick(only.map(|item| item.init).into_iter().chain([zero])) {
                *init = simpler;
            }
        }
        NodeMut::Init(init @ Init::Expr(Expr { op: Op::String(_), .. })) if picker.picks() => {
            *init = Init::List(vec![Init::Expr(Expr::int(before.unit.int(), 1)).into()])
        }
        _ => {}
    });
}
