//! Edits to functions, parameters, and the attributes and storage of what is declared.

use super::expression::{NEW, value_of};
use super::statement::freeze_reads;
use super::types::each_type_mut;
use super::uses::Uses;
use super::{Before, Picker};
use crate::c::record::Packing;
use crate::c::tree::{Block, Expr, FuncId, Init, LoopForm, Op, Spelling, Stmt, StmtKind, Storage, Unit};
use crate::c::types::{Alias, Qualifiers, Type};
use crate::c::walk::{Node, NodeMut};

fn calls(expr: &Expr, function: FuncId) -> bool {
    expr.op == Op::Call && expr.args[0].op == Op::Function(function)
}

/// The functions other than the entry.
fn helpers(unit: &Unit) -> Vec<FuncId> {
    (0..unit.functions.len() as FuncId - 1).filter(|id| !unit.function(*id).removed).collect()
}

pub fn drop_functions(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    for id in helpers(unit).into_iter().filter(|_| picker.picks()) {
        unit.functions[usize::from(id)].removed = true;
        unit.each_expr_mut(|expr| {
            if let Some(value) = value_of(expr, before).filter(|_| calls(expr, id)) {
                *expr = value;
            }
        });
    }
}

/// Moves a function's body to before the innermost statement that calls it, or to the end of the entry.
pub fn inline(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    let Some(id) = picker.pick(helpers(unit)) else { return };
    let function = &mut unit.functions[usize::from(id)];
    let (mut body, params, result) =
        (std::mem::take(&mut function.body), function.params.clone(), function.result.clone());
    function.removed = true;
    let returned = match body.pop_if(|last| matches!(last.kind, StmtKind::Return(_))).map(|last| last.kind) {
        Some(StmtKind::Return(Some(value))) if result.is_arithmetic() && !value.ty.matches(&result) => {
            Some(Expr::new(Op::Cast, vec![value], result))
        }
        Some(StmtKind::Return(value)) => value,
        _ => None,
    };
    renumber_labels(&mut body, 20 * (id + 1));
    let opened = |arguments: Vec<Expr>| -> Block {
        let mut arguments = arguments.into_iter();
        let declarations =
            params.iter().map(|param| StmtKind::Declare(*param, arguments.next().map(Init::Expr)).into());
        declarations.chain(body.clone()).collect()
    };
    let mut done = false;
    unit.each_block_mut(|block| {
        let Some(position) = block.iter().position(|stmt| calls_directly(stmt, id)).filter(|_| !done) else {
            return;
        };
        let mut arguments = Vec::new();
        NodeMut::Stmt(&mut block[position]).walk(&mut |node| match node {
            NodeMut::Expr(call) if !done && calls(call, id) => {
                (arguments, done) = (call.args.split_off(1), true);
                *call = returned.clone().unwrap_or_else(|| Expr::new(Op::Removed, Vec::new(), Type::VOID));
            }
            _ => {}
        });
        block.splice(position..position, opened(arguments));
    });
    if let (false, Some(entry)) = (done, unit.functions.last_mut()) {
        entry.body.extend(opened(Vec::new()).into_iter().chain(returned.map(Stmt::from)));
    }
}

/// Whether the call is in the statement's own expressions, not in one of its blocks.
fn calls_directly(stmt: &Stmt, function: FuncId) -> bool {
    let mut found = false;
    Node::Stmt(stmt).each_child(|child| {
        found |= !matches!(child, Node::Block(_))
            && child.any(|node| matches!(node, Node::Expr(expr) if calls(expr, function)))
    });
    found
}

fn renumber_labels(body: &mut Block, offset: u16) {
    NodeMut::Block(body).walk(&mut |node| match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Label(label) | StmtKind::Goto(label), .. }) => {
            *label = label.wrapping_add(offset)
        }
        NodeMut::Stmt(Stmt { kind: StmtKind::ComputedGoto(_, labels), .. }) => {
            labels.iter_mut().for_each(|label| *label = label.wrapping_add(offset))
        }
        _ => {}
    });
}

/// Also results, and the arguments past a variadic function's parameters.
pub fn drop_parameters(unit: &mut Unit, before: Before<'_>, picker: &mut Picker) {
    for id in helpers(unit) {
        let mut widest = unit.function(id).params.len();
        unit.each_expr_mut(|expr| widest = widest.max(if calls(expr, id) { expr.args.len() - 1 } else { 0 }));
        for position in (0..widest).rev().filter(|_| picker.picks()) {
            unit.each_expr_mut(|expr| {
                if calls(expr, id) && position + 1 < expr.args.len() {
                    expr.args.remove(position + 1);
                }
            });
            let function = &mut unit.functions[usize::from(id)];
            match position.checked_sub(function.params.len()) {
                Some(extra) => drop_va_arg(&mut function.body, extra),
                None => {
                    let param = function.params.remove(position);
                    freeze_reads(unit, before, &[param]);
                }
            }
        }
        let function = &mut unit.functions[usize::from(id)];
        if !function.result.is_void() && picker.picks() {
            function.result = Type::VOID;
            NodeMut::Block(&mut function.body).walk(&mut |node| {
                if let NodeMut::Stmt(stmt @ Stmt { kind: StmtKind::Return(Some(_)), .. }) = node {
                    stmt.kind = StmtKind::Return(None);
                }
            });
        }
    }
}

fn drop_va_arg(body: &mut Block, position: usize) {
    let mut seen = 0;
    NodeMut::Block(body).walk(&mut |node| {
        if let NodeMut::Expr(expr @ Expr { op: Op::VaArg, .. }) = node {
            expr.op = if seen == position { Op::Removed } else { Op::VaArg };
            seen += 1;
        }
    });
}

/// Sets the place to its plain value, if it is not that and the picker agrees.
fn reset<T: PartialEq>(place: &mut T, plain: T, picker: &mut Picker) {
    if *place != plain && picker.picks() {
        *place = plain;
    }
}

pub fn drop_attributes(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    unit.each_expr_mut(|expr| reset(&mut expr.spelling, Spelling::Plain, picker));
    each_type_mut(unit, &mut |ty| {
        reset(&mut ty.alias, Alias::None, picker);
        reset(&mut ty.quals, Qualifiers::NONE, picker);
    });
    for id in super::types::declared(unit) {
        let var = unit.var_mut(id);
        reset(&mut var.storage, Storage::Usual, picker);
        reset(&mut var.align, None, picker);
        reset(&mut var.shadows, None, picker);
        reset(&mut var.cleanup, None, picker);
        reset(&mut var.tentative, false, picker);
        reset(&mut var.open_bound, false, picker);
        reset(&mut var.joined, false, picker);
    }
    for function in unit.functions.iter_mut().filter(|function| !function.removed) {
        let style = &mut function.style;
        for flag in [
            &mut style.is_static,
            &mut style.inline,
            &mut style.noinline,
            &mut style.old_style,
            &mut style.prototyped,
            &mut style.elsewhere,
            &mut function.variadic,
        ] {
            reset(flag, false, picker);
        }
    }
    for id in super::types::used_records(unit) {
        let record = &mut unit.records[usize::from(id)];
        reset(&mut record.packing, Packing::Natural, picker);
        reset(&mut record.align, None, picker);
        reset(&mut record.is_union, false, picker);
        reset(&mut record.shadows, None, picker);
        reset(&mut record.local, false, picker);
        for field in &mut record.fields {
            reset(&mut field.named, true, picker);
            reset(&mut field.plain, false, picker);
            reset(&mut field.align, None, picker);
            reset(&mut field.bits, None, picker);
        }
    }
    unit.walk_mut(&mut |node| match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Loop(repeat), .. }) if repeat.form == LoopForm::DoWhile => {
            reset(&mut repeat.form, LoopForm::While, picker)
        }
        _ => {}
    });
}

/// Moves a global into the only function that uses it, or into the entry.
pub fn localize(unit: &mut Unit, _: Before<'_>, picker: &mut Picker) {
    for position in (0..unit.globals.len()).rev() {
        let StmtKind::Declare(var, _) = unit.globals[position].kind else { continue };
        let mentions = |node: Node<'_>| matches!(node, Node::Expr(expr) if expr.op == Op::Var(var));
        let users: Vec<usize> = (0..unit.functions.len())
            .filter(|at| Node::Block(&unit.functions[*at].body).any(mentions))
            .collect();
        let home = match users[..] {
            _ if Node::Block(&unit.globals).any(mentions) => continue,
            [only] => only,
            [] if Uses::of(unit).vars[usize::from(var)] == 0 => unit.functions.len() - 1,
            _ => continue,
        };
        if picker.picks() {
            let mut declaration = Stmt { id: NEW, ..unit.globals.remove(position) };
            if let StmtKind::Declare(_, init @ None) = &mut declaration.kind {
                let zero = Init::Expr(Expr::int(unit.int(), 0));
                *init =
                    Some(if unit.var(var).ty.is_aggregate() { Init::List(vec![zero.into()]) } else { zero });
            }
            unit.var_mut(var).storage = Storage::Usual;
            unit.functions[home].body.insert(0, declaration);
        }
    }
}
