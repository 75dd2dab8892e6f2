//! Which variables and functions a unit uses, and the dropping of those that it does not.

use super::{Before, Picker};
use crate::c::tree::{Expr, Op, Shadow, Stmt, StmtKind, Unit, VarId};
use crate::c::types::{Kind, Length, Type};
use crate::c::walk::Node;

pub struct Uses {
    pub vars: Vec<usize>,
    pub functions: Vec<usize>,
}

impl Uses {
    pub fn of(unit: &Unit) -> Self {
        let mut uses = Self { vars: vec![0; unit.vars.len()], functions: vec![0; unit.functions.len()] };
        uses.count(unit, Node::Block(&unit.globals));
        for function in unit.functions.iter().filter(|function| !function.removed) {
            uses.count(unit, Node::Block(&function.body));
            function.params.iter().for_each(|param| uses.lengths(&unit.var(*param).ty));
        }
        uses
    }

    fn count(&mut self, unit: &Unit, root: Node<'_>) {
        root.walk(&mut |node| match node {
            Node::Expr(Expr { op: Op::Var(var), .. }) => self.vars[usize::from(*var)] += 1,
            Node::Expr(Expr { op: Op::Function(function), .. }) => {
                self.functions[usize::from(*function)] += 1
            }
            Node::Expr(Expr { op: Op::SizeOf(ty), .. } | Expr { op: Op::Cast, ty, .. }) => self.lengths(ty),
            Node::Stmt(Stmt { kind: StmtKind::Declare(var, _), .. }) => {
                let var = unit.var(*var);
                self.lengths(&var.ty);
                var.cleanup.into_iter().for_each(|cleanup| self.functions[usize::from(cleanup)] += 1);
                if let Some(Shadow::Var(outer)) = var.shadows {
                    self.vars[usize::from(outer)] += 1;
                }
            }
            _ => {}
        });
    }

    fn lengths(&mut self, ty: &Type) {
        for part in std::iter::successors(Some(ty), |ty| ty.pointee()) {
            if let Kind::Array(_, Length::Variable(var)) = part.kind {
                self.vars[usize::from(var)] += 1;
            }
        }
    }
}

/// The variable that an lvalue lies in or is reached from.
pub fn root(place: &Expr) -> Option<VarId> {
    match place.op {
        Op::Var(var) => Some(var),
        Op::Member(_) | Op::Index | Op::Deref => root(&place.args[0]),
        _ => None,
    }
}

/// Drops, until there is none, each unused declaration for which `had_uses` holds.
fn sweep(unit: &mut Unit, had_uses: Option<&Uses>) -> bool {
    let uses = Uses::of(unit);
    let orphaned = |now: &[usize], before: Option<&Vec<usize>>, at: usize| {
        now[at] == 0 && before.is_none_or(|before| before.get(at) != Some(&0))
    };
    let (mut changed, entry) = (false, unit.functions.len() - 1);
    for (id, function) in unit.functions[..entry].iter_mut().enumerate() {
        if !function.removed && orphaned(&uses.functions, had_uses.map(|uses| &uses.functions), id) {
            (function.removed, changed) = (true, true);
        }
    }
    let cleaned: Vec<bool> = unit.vars.iter().map(|var| var.cleanup.is_some()).collect();
    unit.each_block_mut(|block| {
        block.retain(|stmt| {
            let StmtKind::Declare(var, _) = stmt.kind else { return true };
            let acts = || {
                cleaned[usize::from(var)]
                    || Node::Stmt(stmt).any(|node| matches!(node, Node::Expr(expr) if expr.facts.effects))
            };
            let goes = orphaned(&uses.vars, had_uses.map(|uses| &uses.vars), var.into()) && !acts();
            changed |= goes;
            !goes
        });
    });
    if changed {
        sweep(unit, had_uses);
    }
    changed
}

/// Drops what was used before an edit and is not after it.
pub fn sweep_orphans(unit: &mut Unit, before: &Unit) {
    sweep(unit, Some(&Uses::of(before)));
}

pub fn drop_unused(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    if picker.picks() {
        sweep(unit, None);
    }
}
