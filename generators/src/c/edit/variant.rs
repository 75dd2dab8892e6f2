//! Edits that exchange one operator, type or construct for a like one, plainer or not.

use super::expression::{NEW, introduce, other_operators, reference};
use super::initializer::{each_initializer, plain_form};
use super::types::{basic_types, exchange_each, exchange_everywhere};
use super::{Before, Edit, Picker};
use crate::c::initializer::Path;
use crate::c::tree::{
    BinaryOp, Block, Expr, Init, LoopForm, Op, Stmt, StmtKind, Storage, UnaryOp, Unit, Var,
};
use crate::c::types::{Kind, Type};
use crate::c::walk::{Node, NodeMut};

pub const VARIATIONS: &[Edit] = &[
    spell_out,
    assign_instead,
    use_variables,
    |unit, before, picker| {
        each_initializer(unit, before.unit, |ty, init| {
            *init = picker.pick(plain_form(before.unit, ty, init)).unwrap_or_else(|| init.clone())
        });
    },
    change_storage,
    super::declaration::localize,
    super::expression::use_variables,
    super::expression::substitute,
    super::types::unwrap_aggregates,
    change_statements,
    |unit, before, picker| {
        unit.each_expr_mut(|expr| {
            if let Some(other) =
                picker.pick(if expr.id == NEW { Vec::new() } else { other_operators(expr, before.unit) })
            {
                *expr = Expr { id: NEW, ..other };
            }
        });
    },
    |unit, before, picker| exchange_everywhere(unit, picker, |ty| others(before.unit, ty)),
    |unit, before, picker| exchange_each(unit, picker, |ty| others(before.unit, ty)),
    change_records,
    super::types::array_to_record,
    super::types::record_to_array,
];

fn others(unit: &Unit, ty: &Type) -> Vec<Kind> {
    basic_types(unit)
        .into_iter()
        .map(|other| other.kind)
        .filter(|other| ty.is_arithmetic() && *other != ty.kind)
        .collect()
}

fn made(op: Op, args: Vec<Expr>) -> Expr {
    Expr { id: NEW, ..Expr::new(op, args, Type::VOID) }
}

/// An operator in terms of others.
fn spell_out(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let zero = || Expr::int(before.unit.int(), 0);
    unit.each_expr_mut(|expr| {
        let args = expr.args.clone();
        let spelled = match (&expr.op, args.as_slice()) {
            _ if expr.id == NEW => return,
            (Op::CompoundAssign(op), [place, _]) => {
                made(Op::Assign, vec![place.clone(), made(Op::Binary(*op), args)])
            }
            (Op::Unary(UnaryOp::Not), [operand]) => {
                made(Op::Binary(BinaryOp::Eq), vec![operand.clone(), zero()])
            }
            (Op::Unary(UnaryOp::Negate), [operand]) => {
                made(Op::Binary(BinaryOp::Sub), vec![zero(), operand.clone()])
            }
            (Op::Elvis, [first, second]) => {
                made(Op::Conditional, vec![first.clone(), first.clone(), second.clone()])
            }
            (Op::LogicalAnd, [left, right]) => {
                made(Op::Conditional, vec![left.clone(), right.clone(), zero()])
            }
            (Op::Deref, [pointer]) => made(Op::Index, vec![pointer.clone(), zero()]),
            _ => return,
        };
        if picker.picks() {
            *expr = spelled;
        }
    });
}

fn assignments(
    unit: &Unit,
    place: &Expr,
    init: &Init,
    paths: &mut impl Iterator<Item = Path>,
    out: &mut Block,
) {
    match init {
        Init::Expr(value) => out.push(made(Op::Assign, vec![place.clone(), value.clone()]).into()),
        Init::List(items) => {
            for item in items {
                let part =
                    paths.next().unwrap_or_default().into_iter().fold(place.clone(), |base, (outer, at)| {
                        match outer.as_record() {
                            Some(_) => made(Op::Member(at as u16), vec![base]),
                            None => made(Op::Index, vec![base, Expr::int(unit.int(), at as i128)]),
                        }
                    });
                assignments(unit, &part, &item.init, paths, out);
            }
        }
    }
}

/// A local's initializer list as assignments.
fn assign_instead(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    unit.each_block_mut(|block| {
        for position in (0..block.len()).rev() {
            let StmtKind::Declare(var, init @ Some(Init::List(_))) = &mut block[position].kind else {
                continue;
            };
            let Some(init) = init.take_if(|_| picker.picks()) else { continue };
            let (place, mut stores) = (reference(before.unit, *var), Vec::new());
            assignments(
                before.unit,
                &place,
                &init,
                &mut before.unit.item_paths(&place.ty, &init).unwrap_or_default().into_iter(),
                &mut stores,
            );
            block.splice(position + 1..position + 1, stores);
        }
    });
}

/// A variable in place of a constant, or one that does the work of a cast or compound literal.
fn use_variables(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let mut constants = Vec::new();
    before.unit.walk(&mut |node| {
        constants.extend(if let Node::Expr(expr) = node {
            Some(expr).filter(|expr| expr.is_literal())
        } else {
            None
        })
    });
    if let Some(constant) = picker.pick(constants) {
        introduce(unit, constant.ty.clone(), Expr { id: NEW, ..constant.clone() }, |expr| {
            expr.id == constant.id
        });
    }
    let var = unit.add_var(Var::new(Type::VOID));
    let mut ty = None;
    for function in &mut unit.functions {
        for position in (0..function.body.len()).rev() {
            let mut init = None;
            NodeMut::Stmt(&mut function.body[position]).walk(&mut |node| match node {
                NodeMut::Expr(expr @ Expr { op: Op::Cast | Op::Literal(_), .. }) if picker.picks() => {
                    let old = std::mem::replace(expr, made(Op::Var(var), Vec::new()));
                    ty = Some(old.ty);
                    init = if let Op::Literal(init) = old.op {
                        Some(*init)
                    } else {
                        old.args.into_iter().next().map(Init::Expr)
                    };
                }
                _ => {}
            });
            function
                .body
                .splice(position..position, init.map(|init| StmtKind::Declare(var, Some(init)).into()));
        }
    }
    unit.var_mut(var).ty = ty.unwrap_or(Type::VOID);
}

/// A static local as a global, and a qualified local as one that is opaque because it is global.
fn change_storage(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let (mut globals, mut moved) = (std::mem::take(&mut unit.globals), Vec::new());
    let is_special = |var| {
        before.unit.var(var).storage == Storage::Static || before.unit.var(var).ty.quals != Default::default()
    };
    unit.each_block_mut(|block| {
        moved.extend(block.extract_if(
            ..,
            |stmt| matches!(stmt.kind, StmtKind::Declare(var, _) if is_special(var) && picker.picks()),
        ))
    });
    for stmt in &moved {
        if let StmtKind::Declare(var, _) = stmt.kind {
            *unit.var_mut(var) = Var::new(unit.var(var).ty.unqualified());
        }
    }
    globals.append(&mut moved);
    unit.globals = globals;
}

fn change_statements(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    unit.walk_mut(&mut |node| {
        let NodeMut::Stmt(stmt) = node else { return };
        let other = match &stmt.kind {
            StmtKind::Loop(repeat) if repeat.form == LoopForm::DoWhile => {
                let mut repeat = repeat.clone();
                let leave = StmtKind::If(
                    std::mem::replace(&mut repeat.condition, Expr::int(before.unit.int(), 1)),
                    Vec::new(),
                    vec![StmtKind::Break.into()],
                );
                repeat.body.push(leave.into());
                repeat.form = LoopForm::While;
                StmtKind::Loop(repeat)
            }
            StmtKind::If(condition, ..) if stmt.id != NEW => {
                let arms = [1, 0].map(|arm| Expr::int(before.unit.int(), arm));
                StmtKind::Observe(made(
                    Op::Conditional,
                    [condition.clone()].into_iter().chain(arms).collect(),
                ))
            }
            _ => return,
        };
        if picker.picks() {
            *stmt = Stmt { kind: other, id: NEW };
        }
    });
}

fn change_records(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    for id in super::types::used_records(unit) {
        let record = &mut unit.records[usize::from(id)];
        record.is_union ^= picker.picks();
        for field in &mut record.fields {
            let widest = field.ty.as_int().map_or(0, |int| int.bits);
            let widths = [3, 31, 32, 40].into_iter().filter(|bits| *bits <= widest && field.bits.is_some());
            field.bits = picker.pick(widths).or(field.bits);
        }
    }
}
