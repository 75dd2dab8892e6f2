//! Edits that move the output toward the first wrong value.

use super::{Before, Picker};
use crate::c::tree::{Block, Expr, Init, NodeId, Op, Stmt, StmtKind, Unit};
use crate::c::types::Int;
use crate::c::walk::{Node, NodeMut};

/// The number that a statement leaves behind, as an expression that reads it.
fn stored(unit: &Unit, stmt: &Stmt) -> Option<Expr> {
    let place = match &stmt.kind {
        StmtKind::Declare(var, Some(Init::Expr(value))) if !value.is_literal() => {
            Expr::new(Op::Var(*var), Vec::new(), unit.var(*var).ty.clone())
        }
        StmtKind::Expr(update) if update.assigns() => update.args[0].clone(),
        _ => return None,
    };
    (place.ty.is_arithmetic() && !place.facts.effects).then_some(place)
}

/// Observes every number as soon as it is stored.
pub fn instrument(unit: &mut Unit, before: &Unit) {
    let mut starts: Vec<NodeId> = unit.globals.iter().map(|stmt| stmt.id).collect();
    before.walk(&mut |node| {
        if let Node::Stmt(Stmt { kind: StmtKind::Loop(repeat), .. }) = node {
            starts.extend(repeat.start.iter().map(|start| start.id));
        }
    });
    let with_observation = |stmt: Stmt| {
        let place = stored(before, &stmt).filter(|_| !starts.contains(&stmt.id));
        [stmt].into_iter().chain(place.map(|place| StmtKind::Observe(place).into()))
    };
    unit.each_block_mut(|block| {
        *block = std::mem::take(block).into_iter().flat_map(with_observation).collect()
    });
}

pub fn widen_observations(unit: &mut Unit, to: Int) {
    unit.walk_mut(&mut |node| match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Observe(value), .. }) if value.ty.is_printable() => {
            *value = Expr::new(Op::Cast, vec![value.take()], to.into())
        }
        _ => {}
    });
}

/// With `cut`, also drops what follows it in each block around it.
pub fn keep_only_observation(unit: &mut Unit, kept: NodeId, cut: bool) {
    let holds_it =
        |stmt: &Stmt| Node::Stmt(stmt).any(|node| matches!(node, Node::Stmt(inner) if inner.id == kept));
    unit.each_block_mut(|block| {
        if let Some(position) = block.iter().position(holds_it).filter(|_| cut) {
            let last = block.pop_if(|last| matches!(last.kind, StmtKind::Return(_)) && !holds_it(last));
            block.truncate(position + 1);
            block.extend(last);
        }
        silence(block, kept);
    });
}

fn silence(block: &mut Block, kept: NodeId) {
    block.retain_mut(|stmt| match &mut stmt.kind {
        StmtKind::Observe(value) if stmt.id != kept && value.facts.effects => {
            stmt.kind = StmtKind::Expr(value.take());
            true
        }
        StmtKind::Observe(_) => stmt.id == kept,
        _ => true,
    });
}

/// Observes the value that a statement stores, returns or tests, in place of all else.
pub fn observe_earlier(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let (mut kept, globals) = (None, std::mem::take(&mut unit.globals));
    unit.each_block_mut(|block| {
        for stmt in block {
            let value = match &mut stmt.kind {
                StmtKind::Declare(_, Some(Init::Expr(value)))
                | StmtKind::Return(Some(value))
                | StmtKind::If(value, ..)
                | StmtKind::Switch(value, _) => value,
                StmtKind::Expr(update) if update.assigns() && update.args.len() == 2 => &mut update.args[1],
                _ => continue,
            };
            if value.ty.is_arithmetic() && !value.args.is_empty() && picker.picks() {
                (stmt.kind, kept) = (StmtKind::Observe(value.take()), Some(stmt.id));
            }
        }
    });
    unit.globals = globals;
    kept.into_iter().for_each(|kept| keep_only_observation(unit, kept, false));
}
