//! Edits that drop and unwrap statements.

use super::expression::value_of;
use super::uses::root;
use super::{Before, Picker};
use crate::c::tree::{Block, Expr, Init, Op, Stmt, StmtKind, Unit, VarId};
use crate::c::walk::Node;

pub fn drop_unreached(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let ran = |node: Node<'_>| matches!(node, Node::Stmt(stmt) if before.run.visits[stmt.id as usize].ran);
    if picker.picks() {
        unit.each_block_mut(|block| {
            block.retain(|stmt| {
                stmt.is_declaration() || matches!(stmt.kind, StmtKind::Return(_)) || Node::Stmt(stmt).any(ran)
            })
        });
    }
}

/// All but declarations of variables, which go when nothing uses them.
pub fn drop_statements(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let mut observations = 0;
    unit.walk(&mut |node| {
        observations += usize::from(matches!(node, Node::Stmt(Stmt { kind: StmtKind::Observe(_), .. })))
    });
    // The only observation is tried last, since wrong code cannot do without it.
    for last in [false, true] {
        unit.each_block_mut(|block| {
            block.retain(|stmt| match stmt.kind {
                StmtKind::Declare(..) => true,
                StmtKind::Observe(_) if observations == 1 => !(last && picker.picks()),
                _ => last || !picker.picks(),
            });
        });
    }
}

/// What was read from a dropped variable stays, as constants.
pub fn drop_declarations(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let mut dropped: Vec<VarId> = Vec::new();
    unit.each_block_mut(|block| {
        block.retain_mut(|stmt| match &mut stmt.kind {
            StmtKind::Declare(var, init) if picker.picks() => {
                dropped.push(*var);
                let Some(Init::Expr(value)) =
                    init.take_if(|init| matches!(init, Init::Expr(value) if value.facts.effects))
                else {
                    return false;
                };
                stmt.kind = StmtKind::Expr(value);
                true
            }
            _ => true,
        });
    });
    freeze_reads(unit, before, &dropped);
}

pub fn freeze_reads(unit: &mut Unit, before: Before<'_>, vars: &[VarId]) {
    unit.each_expr_mut(|expr| {
        if let Some(value) =
            value_of(expr, before).filter(|_| root(expr).is_some_and(|var| vars.contains(&var)))
        {
            *expr = value;
        }
    });
}

/// The simpler things that a statement could become.
fn contents(stmt: &Stmt) -> Vec<Block> {
    let effects = |expr: &Expr| {
        expr.args.iter().filter(|arg| arg.facts.effects).map(|arg| vec![arg.clone().into()]).collect()
    };
    match &stmt.kind {
        StmtKind::Block(block) | StmtKind::Variadic(block) | StmtKind::Switch(_, block) => {
            vec![block.clone()]
        }
        StmtKind::If(condition, then, otherwise) => {
            let mut parts = vec![then.clone(), otherwise.clone(), vec![condition.clone().into()]];
            parts.retain(|part| !part.is_empty());
            parts
        }
        StmtKind::SetJump(first, second) => vec![first.clone(), second.clone()],
        StmtKind::Loop(repeat) => {
            let once = |rest: Block| [repeat.start.clone(), rest].concat();
            let mut parts = vec![once(repeat.body.clone()), once(vec![repeat.condition.clone().into()])];
            parts.extend(
                repeat
                    .step
                    .iter()
                    .map(|step| once([repeat.body.clone(), vec![step.clone().into()]].concat())),
            );
            parts
        }
        StmtKind::ComputedGoto(_, labels) => {
            labels.iter().map(|label| vec![StmtKind::Goto(*label).into()]).collect()
        }
        StmtKind::Case(bounds) if bounds.len() > 1 => {
            bounds.iter().map(|bound| vec![StmtKind::Case(vec![bound.clone()]).into()]).collect()
        }
        StmtKind::StaticAssert(value) => vec![vec![StmtKind::Observe(value.clone()).into()]],
        StmtKind::Observe(value) => vec![vec![value.clone().into()]],
        StmtKind::Expr(Expr { op: Op::Comma, args, .. }) => {
            vec![args.iter().map(|arg| arg.clone().into()).collect()]
        }
        StmtKind::Expr(expr) => effects(expr),
        _ => Vec::new(),
    }
}

pub fn unwrap(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    unit.each_block_mut(|block| {
        for position in (0..block.len()).rev() {
            let mut options = contents(&block[position]);
            options.extend(opened_expression(&block[position]));
            if let Some(contents) = picker.pick(options) {
                block.splice(position..=position, contents);
            }
        }
    });
}

/// The statement, after the statements of a statement expression that is its direct operand.
fn opened_expression(stmt: &Stmt) -> Option<Block> {
    if !Node::Stmt(stmt).any(|node| matches!(node, Node::Expr(Expr { op: Op::Statements(_), .. }))) {
        return None;
    }
    let (mut rest, mut opened) = (stmt.clone(), None);
    crate::c::walk::NodeMut::Stmt(&mut rest).walk(&mut |node| {
        if let (crate::c::walk::NodeMut::Expr(expr), None) = (node, &opened)
            && let Op::Statements(block) = &mut expr.op
        {
            opened = Some(std::mem::take(block));
            *expr = expr.args.remove(0);
        }
    });
    opened.map(|block| [block, vec![rest]].concat())
}
