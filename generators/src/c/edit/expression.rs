//! Edits that shrink and simplify expressions.

use std::sync::Arc;

use super::uses::{Uses, root};
use super::{Before, Picker};
use crate::c::arithmetic::Number;
use crate::c::eval::Seen;
use crate::c::tree::{BinaryOp, Expr, Init, NodeId, Op, Stmt, StmtKind, Text, Unit, Var, VarId};
use crate::c::types::Type;
use crate::c::walk::{Node, NodeMut};

/// The id of what an edit makes, which no run has seen.
pub const NEW: NodeId = NodeId::MAX;

fn seen(expr: &Expr, before: Before<'_>) -> Option<Seen> {
    *before.run.values.get(expr.id as usize)?
}

/// A constant with the first value that the expression had.
pub fn value_of(expr: &Expr, before: Before<'_>) -> Option<Expr> {
    constant_for(expr, seen(expr, before)?.first, before)
}

fn constant_for(expr: &Expr, number: Number, before: Before<'_>) -> Option<Expr> {
    let ty = if expr.facts.vague { expr.ty.clone() } else { before.unit.promoted(expr).into() };
    let mut value = Expr::number(&ty, number)?;
    NodeMut::Expr(&mut value).walk(&mut |node| {
        if let NodeMut::Expr(part) = node {
            part.id = NEW;
        }
    });
    Some(value)
}

/// The ids of the expressions that are written to or have their address taken.
fn places(unit: &Unit) -> Vec<NodeId> {
    let mut places = Vec::new();
    unit.walk(&mut |node| match node {
        Node::Expr(expr) if expr.assigns() || expr.op == Op::AddressOf => places.push(expr.args[0].id),
        _ => {}
    });
    places
}

pub fn use_values(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let places = places(unit);
    unit.each_expr_mut(|expr| {
        if expr.id == NEW || expr.is_literal() || expr.assigns() || places.contains(&expr.id) {
            return;
        }
        let never_ran = expr.ty.is_arithmetic() && !before.run.visits[expr.id as usize].ran;
        let fallback = if expr.ty.is_pointer() {
            Some(Expr::int(expr.ty.unqualified(), 0))
        } else {
            never_ran.then(|| Expr::int(before.unit.int(), 1))
        };
        if let Some(value) = value_of(expr, before).or(fallback).filter(|_| picker.picks()) {
            *expr = Expr { id: NEW, ..value };
        }
    });
}

/// For a failure that shows only on a later turn of a loop.
pub fn use_last_values(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let places = places(unit);
    unit.each_expr_mut(|expr| {
        let last = seen(expr, before)
            .filter(|seen| seen.first != seen.last && !expr.facts.effects && !places.contains(&expr.id));
        if let Some(value) =
            last.and_then(|seen| constant_for(expr, seen.last, before)).filter(|_| picker.picks())
        {
            *expr = value;
        }
    });
}

pub fn hoist(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    unit.each_expr_mut(|expr| {
        let mut parts: Vec<&Expr> = expr.args.iter().collect();
        if let (Op::Deref | Op::AddressOf | Op::Index, Some(inner)) = (&expr.op, expr.args.first()) {
            parts.extend(inner.args.first());
        }
        if let Op::Literal(init) = &expr.op {
            Node::Init(init).walk(&mut |node| {
                parts.extend(if let Node::Init(Init::Expr(value)) = node { Some(value) } else { None })
            });
        }
        // `*a` reads worse than `a[0]`.
        if expr.op == Op::Deref && expr.args[0].ty.is_array() && picker.picks() {
            *expr = Expr {
                op: Op::Index,
                args: vec![expr.args[0].clone(), Expr::int(before.unit.int(), 0)],
                ..expr.clone()
            };
            return;
        }
        let stands_in = |part: &&Expr| {
            (part.ty.is_arithmetic() && expr.ty.is_arithmetic())
                || expr.ty.is_void()
                || part.ty.decayed().matches(&expr.ty.decayed())
        };
        // A constant would only repeat what `use_values` has tried.
        if let Some(part) = picker.pick(
            parts.into_iter().filter(stands_in).filter(|part| !part.is_literal() || expr.facts.constant),
        ) {
            *expr = part.clone();
        }
    });
}

pub fn is_same(a: &Expr, b: &Expr) -> bool {
    a.op == b.op
        && a.ty.kind == b.ty.kind
        && a.args.len() == b.args.len()
        && a.args.iter().zip(&b.args).all(|(a, b)| is_same(a, b))
}

pub fn reference(unit: &Unit, var: VarId) -> Expr {
    Expr { id: NEW, ..Expr::new(Op::Var(var), Vec::new(), unit.var(var).ty.clone()) }
}

/// Puts a new variable in place of each expression that `matches`: a local if they are all in one function.
pub fn introduce(unit: &mut Unit, ty: Type, value: Expr, matches: impl Fn(&Expr) -> bool) {
    let var = unit.add_var(Var::new(ty));
    let mentions = |node: Node<'_>| matches!(node, Node::Expr(expr) if matches(expr));
    let users: Vec<usize> =
        (0..unit.functions.len()).filter(|at| Node::Block(&unit.functions[*at].body).any(mentions)).collect();
    let reference = reference(unit, var);
    unit.each_expr_mut(|expr| {
        if matches(expr) {
            *expr = reference.clone();
        }
    });
    let block = if let [only] = users[..] { &mut unit.functions[only].body } else { &mut unit.globals };
    block.insert(0, Stmt { kind: StmtKind::Declare(var, Some(Init::Expr(value))), id: NEW });
}

/// A variable keeps a value out of the compiler's sight, where a constant would be folded.
pub fn use_variables(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let mut candidates: Vec<&Expr> = Vec::new();
    before.unit.walk(&mut |node| match node {
        Node::Expr(expr)
            if expr.ty.is_arithmetic()
                && !expr.facts.constant
                && !expr.assigns()
                && !candidates.iter().any(|earlier| is_same(earlier, expr)) =>
        {
            candidates.push(expr)
        }
        _ => {}
    });
    let Some(chosen) = picker.pick(candidates) else { return };
    let mut first = None;
    before.unit.walk(&mut |node| match node {
        Node::Expr(expr) if first.is_none() && is_same(expr, chosen) => {
            first = value_of(expr, before).map(|value| (expr.id, value))
        }
        _ => {}
    });
    let (read, value) = first.unwrap_or((0, Expr::int(unit.int(), 0)));
    // Stores before the first read are summed up by the initial value.
    let is_earlier_store = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(store) if store.assigns() && is_same(&store.args[0], chosen) && !Node::Expr(store).any(|node| matches!(node, Node::Expr(part) if part.id >= read)));
    unit.each_block_mut(|block| block.retain(|stmt| !is_earlier_store(stmt)));
    introduce(unit, chosen.ty.unqualified(), value, |expr| is_same(expr, chosen));
}

/// Puts a variable's initializer, or what is assigned to it, in place of its uses.
pub fn substitute(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    let uses = Uses::of(unit);
    let mut definitions: Vec<(VarId, &Expr, NodeId)> = Vec::new();
    before.unit.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Declare(var, Some(Init::Expr(value))), id })
            if uses.vars[usize::from(*var)] > 0 && !value.is_literal() =>
        {
            definitions.push((*var, value, *id))
        }
        Node::Stmt(Stmt { kind: StmtKind::Expr(Expr { op: Op::Assign, args, .. }), id })
            if matches!(args[0].op, Op::Var(_)) =>
        {
            definitions.extend(root(&args[0]).map(|var| (var, &args[1], *id)))
        }
        _ => {}
    });
    let Some(((var, value, at), casts)) =
        picker.pick(definitions.into_iter().flat_map(|definition| [(definition, false), (definition, true)]))
    else {
        return;
    };
    let ty = unit.var(var).ty.unqualified();
    let mut value = if casts { Expr::new(Op::Cast, vec![value.clone()], ty) } else { value.clone() };
    NodeMut::Expr(&mut value).walk(&mut |node| {
        if let NodeMut::Expr(part) = node {
            part.id = NEW;
        }
    });
    unit.each_block_mut(|block| block.retain(|stmt| stmt.id != at));
    unit.each_expr_mut(|expr| {
        if expr.op == Op::Var(var) && expr.id != NEW && expr.id > at {
            *expr = value.clone();
        }
    });
}

/// The expression with other operators of its kind, the plainest first.
pub fn other_operators(expr: &Expr, unit: &Unit) -> Vec<Expr> {
    let with = |op| Expr { op, ..expr.clone() };
    let others = |op: BinaryOp| {
        let kind: &[BinaryOp] = if op.compares() {
            &[BinaryOp::Add, BinaryOp::Eq, BinaryOp::Ne, BinaryOp::Lt, BinaryOp::Gt, BinaryOp::Le]
        } else {
            &BinaryOp::ARITHMETIC
        };
        kind.iter().copied().filter(move |other| *other != op)
    };
    match &expr.op {
        Op::Binary(op) => others(*op).map(|op| with(Op::Binary(op))).collect(),
        Op::CompoundAssign(op) => {
            [Op::Assign].into_iter().chain(others(*op).map(Op::CompoundAssign)).map(with).collect()
        }
        Op::Step { up, .. } => {
            let by_one = Expr::new(
                Op::CompoundAssign(if *up { BinaryOp::Add } else { BinaryOp::Sub }),
                vec![expr.args[0].clone(), Expr::int(unit.int(), 1)],
                Type::VOID,
            );
            vec![
                by_one,
                with(Op::Step { up: true, postfix: false }),
                with(Op::Step { up: *up, postfix: false }),
                with(Op::Step { up: true, postfix: true }),
            ]
        }
        Op::LogicalAnd | Op::LogicalOr | Op::Elvis | Op::Comma => {
            vec![with(Op::Binary(BinaryOp::Add)), with(Op::LogicalAnd)]
        }
        Op::Unary(_) => vec![
            with(Op::Unary(crate::c::tree::UnaryOp::Negate)),
            with(Op::Unary(crate::c::tree::UnaryOp::Complement)),
        ],
        Op::Deref if expr.args[0].op == Op::Binary(BinaryOp::Add) => {
            vec![Expr { op: Op::Index, ..expr.args[0].clone() }]
        }
        Op::Generic(types) => (0..types.len()).map(|at| without_arm(expr, at)).collect(),
        _ => Vec::new(),
    }
}

fn without_arm(generic: &Expr, position: usize) -> Expr {
    let mut generic = generic.clone();
    if let Op::Generic(types) = &mut generic.op {
        types.remove(position);
        generic.args.remove(position + 1);
    }
    generic
}

pub fn simplify_operators(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    unit.each_expr_mut(|expr| {
        let plainer = |other: &Expr| match (&expr.op, &other.op) {
            (Op::Binary(old), Op::Binary(new)) | (Op::CompoundAssign(old), Op::CompoundAssign(new)) => {
                new < old
            }
            (old, new) => old != new,
        };
        if expr.id != NEW
            && let Some(other) = picker.pick(other_operators(expr, before.unit).into_iter().filter(plainer))
        {
            *expr = Expr { id: NEW, ..other };
        }
    });
}

pub fn simplify_constants(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let mut named = vec![1; unit.enums.len()];
    unit.each_expr_mut(|expr| {
        if let Op::Enumerator(id, position) = expr.op {
            named[usize::from(id)] = named[usize::from(id)].max(usize::from(position) + 1);
        }
    });
    for (values, named) in unit.enums.iter_mut().zip(named) {
        // Its sign is part of its type, so that stays.
        let plain: Vec<i32> = (values[0].signum().min(0)..).take(named).collect();
        if *values != plain && picker.picks() {
            *values = plain;
        }
    }
    unit.each_expr_mut(|expr| {
        let simpler: Vec<Op> = match &expr.op {
            Op::Int(value) if expr.ty.is_int() && *value != 0 => {
                let highest = value.signum().wrapping_shl(value.unsigned_abs().ilog2());
                let mut values = vec![0, 1, -1, 2, 128, 256, 1 << 31, 1 << 32, highest, value & 0xff];
                values.retain(|other| {
                    other.unsigned_abs() < value.unsigned_abs() || (*value, *other) == (-1, 1)
                });
                values.into_iter().map(Op::Int).collect()
            }
            Op::Float(value) => [0.0, 1.0, -1.0, 0.5, 2.0, value.trunc()]
                .into_iter()
                .filter(|other| other != value && *value != 0.0)
                .map(Op::Float)
                .collect(),
            Op::String(text) if !text.units.is_empty() => {
                let (units, half) = (&text.units, text.units.len() / 2);
                let shorter = [
                    Vec::new(),
                    units[..half].to_vec(),
                    units[half..].to_vec(),
                    units[1..].to_vec(),
                    vec![b'a'.into(); units.len()],
                ];
                shorter
                    .into_iter()
                    .map(|units| Op::String(Arc::new(Text { encoding: text.encoding, units })))
                    .collect()
            }
            _ => return,
        };
        if let Some(op) = picker.pick(simpler) {
            expr.op = op;
        }
    });
}
