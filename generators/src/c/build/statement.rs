//! Control flow that is sure to end, around statements that the caller supplies.

use super::{Builder, Known};
use crate::Feature as F;
use crate::c::tree::{BinaryOp, Block, Expr, Init, Loop, LoopForm, Op, Stmt, StmtKind, Storage, Var, VarId};
use crate::c::types::{Int, Type};

/// Emits a few statements into the current block.
pub type Filler<'f> = &'f dyn Fn(&mut Builder<'_>);

impl Builder<'_> {
    pub fn emit_if(&mut self, condition: Expr, then: impl Into<Stmt>) {
        self.emit(StmtKind::If(condition, vec![then.into()], Vec::new()));
    }

    fn counter_type(&mut self) -> Int {
        if self.draw.percent(60) { self.unit.int() } else { self.ordinary_int() }
    }

    /// The body of a loop that turns this often, in which `counter` stays below that.
    fn loop_body(&mut self, counter: Option<VarId>, turns: usize, fill: impl FnOnce(&mut Self)) -> Block {
        let outer = (self.frame.turns, self.frame.in_loop);
        (self.frame.turns, self.frame.in_loop) = (outer.0 * turns.max(1), true);
        let body = self.block(|builder| {
            let depth = builder.frame.depth;
            builder.frame.locals.extend(counter.map(|id| Known { id, depth, counts_below: Some(turns) }));
            fill(builder);
        });
        (self.frame.turns, self.frame.in_loop) = outer;
        body
    }

    /// A `for` loop over a new variable, which `parts` gets and turns into the rest of the loop.
    pub fn emit_for(
        &mut self,
        ty: Type,
        first: Expr,
        parts: impl FnOnce(&mut Self, VarId) -> (Expr, Expr, Block),
    ) {
        let (counter, start) = if self.maybe(F::FOR_DECLARATION, 80) {
            let counter = self.unit.add_var(Var::new(ty));
            (counter, StmtKind::Declare(counter, Some(Init::Expr(first))).into())
        } else {
            let counter = self.hidden_local(Var::new(ty), None);
            (counter, self.node(Op::Assign, [self.var(counter), first]).into())
        };
        let (condition, step, body) = parts(self, counter);
        self.emit(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::For,
            start: vec![start],
            condition,
            step: Some(step),
            body,
        })));
    }

    /// `for (i = 0; i < limit; i++)`, where the limit is at most `turns`.
    pub fn count_up(&mut self, limit: Expr, turns: usize, fill: impl FnOnce(&mut Self, Expr)) {
        let ty = self.counter_type();
        self.emit_for(ty.into(), self.int(0), |builder, id| {
            let counter = builder.var(id);
            let body = builder.loop_body(Some(id), turns, |builder| fill(builder, counter.clone()));
            (builder.binary(BinaryOp::Lt, counter.clone(), limit), builder.step(counter, true), body)
        });
    }

    /// A loop of any form in which the counter that `fill` gets stays in `0..turns`.
    pub fn counted_loop(&mut self, turns: usize, fill: impl FnOnce(&mut Self, Expr)) {
        let rows: &[(usize, &[F], u8)] = &[
            (8, &[], 0),
            (2, &[], 1),
            (2, &[], 2),
            (2, &[], 3),
            (2, &[F::DO_WHILE], 4),
            (1, &[F::BREAK], 5),
            (if self.is_modest && !self.frame.pure { 16 } else { 0 }, &[], 6),
        ];
        let form = self.choose(rows).unwrap_or(0);
        match form {
            0 => return self.count_up(self.count(turns), turns, fill),
            1 => return self.strided_loop(turns, fill),
            6 => return self.global_loop(turns, fill),
            _ => {}
        }
        let ty = self.counter_type();
        let id = self.hidden_local(
            Var::new(ty.into()),
            Some(Init::Expr(self.count(if matches!(form, 2 | 3) { turns } else { 0 }))),
        );
        let counter = self.var(id);
        let mut body = self.loop_body(Some(id), turns, |builder| fill(builder, counter.clone()));
        let counts_on = self.node(Op::Step { up: true, postfix: false }, [counter.clone()]);
        let (form, condition, step) = match form {
            2 => (LoopForm::While, self.node(Op::Step { up: false, postfix: true }, [counter]), None),
            3 => {
                body.insert(0, self.step(counter.clone(), false).into());
                (LoopForm::While, self.binary(BinaryOp::Gt, counter, self.int(0)), None)
            }
            4 => (LoopForm::DoWhile, self.binary(BinaryOp::Lt, counts_on, self.count(turns)), None),
            _ => {
                let done = self.binary(BinaryOp::Ge, counter, self.count(turns));
                body.insert(0, StmtKind::If(done, vec![StmtKind::Break.into()], Vec::new()).into());
                (LoopForm::For, self.int(1), Some(counts_on))
            }
        };
        self.emit(StmtKind::Loop(Box::new(Loop { form, start: Vec::new(), condition, step, body })));
    }

    /// Its counter is a global that later code reads, so the optimizer has to keep it in memory.
    fn global_loop(&mut self, turns: usize, fill: impl FnOnce(&mut Self, Expr)) {
        let ty = self.counter_type();
        let id = self.global(Var { storage: Storage::Static, ..Var::new(ty.into()) }, None);
        let (counter, known) = (self.var(id), self.globals.pop());
        let body = self.loop_body(Some(id), turns, |builder| fill(builder, counter.clone()));
        self.globals.extend(known);
        self.emit(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::For,
            start: vec![self.node(Op::Assign, [counter.clone(), self.int(0)]).into()],
            condition: self.binary(BinaryOp::Lt, counter.clone(), self.count(turns)),
            step: Some(self.node(Op::Step { up: true, postfix: false }, [counter])),
            body,
        })));
    }

    /// Counts up or down in steps, and ends on `!=`, `<=` or `>=`.
    fn strided_loop(&mut self, bound: usize, fill: impl FnOnce(&mut Self, Expr)) {
        let (ty, stride, up) =
            (self.counter_type(), self.draw.between(1, 3).min(bound), self.draw.percent(50));
        let last = (bound - 1) / stride * stride;
        let up = up || !ty.signed;
        self.emit_for(ty.into(), self.count(if up { 0 } else { last }), |builder, id| {
            let counter = builder.var(id);
            let body = builder.loop_body(Some(id), bound, |builder| fill(builder, counter.clone()));
            let (op, end) = match (up, builder.draw.percent(40)) {
                (true, true) => (BinaryOp::Ne, builder.count(last + stride)),
                (true, false) => (BinaryOp::Le, builder.count(last)),
                (false, _) => (BinaryOp::Ge, builder.int(0)),
            };
            let step = builder.node(
                Op::CompoundAssign(if up { BinaryOp::Add } else { BinaryOp::Sub }),
                [counter.clone(), builder.count(stride)],
            );
            (builder.binary(op, counter, end), step, body)
        });
    }

    pub fn branch(&mut self, condition: Expr, fill: Filler<'_>) {
        let then = self.block(|builder| fill(builder));
        let otherwise = if self.draw.percent(40) { self.block(|builder| fill(builder)) } else { Vec::new() };
        self.emit(StmtKind::If(condition, then, otherwise));
    }

    /// A switch with these labels, which may fall through, stand in an inner block, or be ranges.
    pub fn switch(&mut self, selector: Expr, mut labels: Vec<Expr>, fill: Filler<'_>) {
        self.draw.shuffle(&mut labels);
        let mut cases: Vec<Vec<Expr>> = labels.into_iter().map(|label| vec![label]).collect();
        for case in &mut cases {
            if let (Op::Int(low), true) = (case[0].op.clone(), self.maybe(F::CASE_RANGE, 8)) {
                case.push(Expr::int(case[0].ty.clone(), low.wrapping_add(self.draw.below(4) as i128)));
            }
        }
        if self.maybe(F::DEFAULT, 65) {
            let position = if self.draw.percent(70) { cases.len() } else { self.draw.below(cases.len()) };
            cases.insert(position, Vec::new());
        }
        let mut body: Block = Vec::new();
        for case in cases {
            let mut arm =
                if self.draw.percent(88) { self.block(|builder| fill(builder)) } else { Vec::new() };
            if arm.iter().any(Stmt::is_declaration) {
                arm = vec![StmtKind::Block(arm).into()];
            }
            arm.insert(0, StmtKind::Case(case).into());
            if self.draw.percent(75) {
                arm.push(StmtKind::Break.into());
            }
            if !body.is_empty() && self.maybe(F::NESTED_CASE, 6) {
                arm = vec![StmtKind::If(self.condition(0), arm, Vec::new()).into()];
            }
            body.append(&mut arm);
        }
        self.emit(StmtKind::Switch(selector, body));
    }

    /// Labelled blocks that jump to each other, forward freely and backward while fuel lasts.
    /// Labels may stand inside loops and branches, so the graph is often irreducible.
    pub fn goto_web(&mut self, fill: Filler<'_>) {
        let labels: Vec<_> = (0..self.draw.between(2, 4)).map(|_| self.label()).collect();
        let (turns, start) = (self.frame.turns, self.draw.between(1, 4));
        let fuel = self.temporary(self.unit.int(), self.count(start));
        self.frame.turns *= 2;
        let burn = |builder: &mut Self| {
            builder.binary(
                BinaryOp::Gt,
                builder.node(Op::Step { up: false, postfix: true }, [fuel.clone()]),
                builder.int(0),
            )
        };
        if self.maybe(F::COMPUTED_GOTO, 25) {
            let index = self.opaque();
            self.emit(StmtKind::ComputedGoto(self.bounded(index, labels.len()), labels.clone()));
        } else {
            let (condition, target) = (self.condition(1), *self.draw.pick(&labels[1..]));
            self.emit_if(condition, StmtKind::Goto(target));
        }
        for (position, &label) in labels.iter().enumerate() {
            let work = self.block(|builder| fill(builder));
            let mut part =
                if work.iter().any(Stmt::is_declaration) { vec![StmtKind::Block(work).into()] } else { work };
            part.insert(0, StmtKind::Label(label).into());
            match self.draw.below(8) {
                0 => {
                    let condition = burn(self);
                    self.emit(StmtKind::Loop(Box::new(Loop {
                        form: LoopForm::While,
                        start: Vec::new(),
                        condition,
                        step: None,
                        body: part,
                    })));
                }
                1 => {
                    let condition = self.condition(0);
                    self.emit(StmtKind::If(condition, part, Vec::new()));
                }
                _ => part.into_iter().for_each(|stmt| self.emit(stmt)),
            }
            let target = self.draw.below(labels.len());
            let condition = if target <= position { burn(self) } else { self.condition(1) };
            self.emit_if(condition, StmtKind::Goto(labels[target]));
        }
        self.frame.turns = turns;
    }
}
