//! Control flow, and the lifetimes that blocks give to objects.

use super::memory::{Byte, Value};
use super::{Eval, Machine, Remedy, Stop};
use crate::c::arithmetic::Number;
use crate::c::fault::{Fault, require};
use crate::c::tree::{Expr, LabelId, Loop, LoopForm, NodeId, Stmt, StmtKind, Storage};
use crate::c::types::Qualifiers;

/// The address that stands for the output, so that two observations cannot go unordered.
const OUTPUT: u32 = 0;

pub enum Flow {
    Next,
    Break,
    Continue,
    Goto(LabelId),
    Return(Value),
}

/// Where a jump lands.
#[derive(Clone, Copy)]
pub enum Landing {
    Label(LabelId),
    Case(NodeId),
}

fn blocks_in(stmt: &Stmt) -> [&[Stmt]; 2] {
    match &stmt.kind {
        StmtKind::Block(block) | StmtKind::Switch(_, block) => [block, &[]],
        StmtKind::If(_, then, otherwise) => [then, otherwise],
        StmtKind::Loop(repeat) => [&repeat.body, &[]],
        _ => [&[], &[]],
    }
}

fn position(block: &[Stmt], landing: Landing) -> Option<usize> {
    block.iter().position(|stmt| match (&stmt.kind, landing) {
        (StmtKind::Label(label), Landing::Label(wanted)) => *label == wanted,
        (StmtKind::Case(_), Landing::Case(wanted)) => stmt.id == wanted,
        _ => blocks_in(stmt).iter().any(|inner| position(inner, landing).is_some()),
    })
}

fn cases<'a>(block: &'a [Stmt], found: &mut Vec<(NodeId, &'a [Expr])>) {
    for stmt in block {
        match &stmt.kind {
            StmtKind::Case(values) => found.push((stmt.id, values)),
            StmtKind::Switch(..) => {}
            _ => blocks_in(stmt).iter().for_each(|inner| cases(inner, found)),
        }
    }
}

impl<'a> Machine<'a> {
    /// Ends the objects from this one on, however the code that made them ended.
    pub(super) fn leave<T>(&mut self, first_object: usize, mut result: Eval<T>) -> Eval<T> {
        while self.memory.objects.len() > first_object {
            let last = &self.memory.objects[self.memory.objects.len() - 1];
            let (whole, var) = (last.whole, last.binds.map(|(var, _)| self.unit.var(var)));
            if let Some((var, cleanup)) = var.and_then(|var| Some(var).zip(var.cleanup)) {
                result = match result {
                    // `longjmp` skips cleanups, though not with every compiler.
                    Err(Stop::LongJump) => Err(Fault::StepBudget.into()),
                    Err(stop) => Err(stop),
                    Ok(value) => self
                        .invoke(cleanup, vec![(Value::Pointer(whole), &var.ty.clone().pointer())], Vec::new())
                        .map(|_| value),
                };
            }
            if let Some((var, previous)) = self.memory.release().and_then(|object| object.binds) {
                self.bindings[usize::from(var)] = previous;
            }
        }
        result
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        let first_object = self.memory.objects.len();
        let result = inside(self);
        self.leave(first_object, result)
    }

    pub(super) fn block(&mut self, block: &'a [Stmt], landing: Option<Landing>) -> Eval<Flow> {
        self.scoped(|machine| machine.statements(block, landing))
    }

    pub(super) fn statement_expression(&mut self, block: &'a [Stmt], last: &'a Expr) -> Eval<Value> {
        let statement = self.statement;
        let value = self.scoped(|machine| machine.statements(block, None).and_then(|_| machine.value(last)));
        self.statement = statement;
        value
    }

    fn statements(&mut self, block: &'a [Stmt], mut landing: Option<Landing>) -> Eval<Flow> {
        let first_object = self.memory.objects.len();
        let mut next = 0;
        loop {
            if let Some(target) = landing.and_then(|landing| position(block, landing)) {
                if target < next {
                    let made_before = |object: &&super::memory::Object| object.born < block[target].id;
                    let kept = first_object
                        + self.memory.objects[first_object..].iter().take_while(made_before).count();
                    self.leave(kept, Ok(()))?;
                }
                self.skip(block.get(next..target).unwrap_or_default())?;
                next = target;
            }
            let Some(stmt) = block.get(next) else { return Ok(Flow::Next) };
            next += 1;
            self.step()?;
            self.statement = stmt.id;
            self.run.visits[stmt.id as usize].ran = true;
            match self.statement(stmt, landing.take()) {
                Ok(Flow::Next) => {}
                Ok(Flow::Goto(label)) if position(block, Landing::Label(label)).is_some() => {
                    landing = Some(Landing::Label(label))
                }
                Ok(flow) => return Ok(flow),
                Err(stop) => self.survive(stmt.id, stop, Remedy::Skip)?,
            }
        }
    }

    /// Variables that a jump passes exist all the same, without their initial values.
    fn skip(&mut self, skipped: &[Stmt]) -> Eval<()> {
        for stmt in skipped {
            if let StmtKind::Declare(var, _) = stmt.kind
                && self.unit.var(var).storage != Storage::Static
            {
                self.statement = stmt.id;
                self.create(var)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, stmt: &'a Stmt, landing: Option<Landing>) -> Eval<Flow> {
        match &stmt.kind {
            StmtKind::Expr(expr) => drop(self.value(expr)?),
            StmtKind::Declare(var, _) if self.unit.var(*var).storage == Storage::Static => {}
            StmtKind::Declare(var, init) => {
                let ty = &self.unit.var(*var).ty;
                // Its uses could not go on without it.
                let whole = self
                    .size_of(ty.pointee().unwrap_or(ty))
                    .and_then(|_| self.create(*var))
                    .map_err(|_| Fault::StepBudget)?;
                init.iter().try_for_each(|init| self.initialize(whole, ty, init))?;
            }
            StmtKind::Observe(expr) => {
                let number = self.number(expr)?;
                self.log.note(OUTPUT..OUTPUT + 1, true, 0, self.depth());
                let shown = number
                    .as_int()
                    .filter(|_| expr.ty.is_printable())
                    .unwrap_or_else(|| self.compare(stmt.id, number).into());
                self.run.observed.push((stmt.id, shown));
            }
            StmtKind::DefineRecord(_)
            | StmtKind::Redeclare(_)
            | StmtKind::StaticAssert(_)
            | StmtKind::Case(_)
            | StmtKind::Label(_) => {}
            StmtKind::Block(block) => return self.block(block, landing),
            StmtKind::If(condition, then, otherwise) => {
                return self.scoped(|machine| {
                    let first = match landing {
                        Some(landing) => position(then, landing).is_some(),
                        None => machine.truth(condition)?,
                    };
                    machine.block(if first { then } else { otherwise }, landing)
                });
            }
            StmtKind::Loop(repeat) => return self.scoped(|machine| machine.repeat(repeat, landing)),
            StmtKind::Switch(value, body) => {
                return self.scoped(|machine| machine.switch(value, body, landing));
            }
            StmtKind::Goto(label) => return Ok(Flow::Goto(*label)),
            StmtKind::ComputedGoto(index, labels) => {
                let label = usize::try_from(self.count(index)?).ok().and_then(|at| labels.get(at));
                return Ok(Flow::Goto(*label.ok_or(Fault::OutOfBounds)?));
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(None) => return Ok(Flow::Return(Value::Void)),
            StmtKind::Return(Some(expr)) => {
                let (value, function) =
                    (self.value(expr)?, self.frames.last().ok_or(Fault::Constraint)?.function);
                if let Value::Pointer(pointer) = &value {
                    let is_local = pointer.serial != 0
                        && self
                            .frames
                            .last()
                            .is_some_and(|frame| usize::from(pointer.object) >= frame.first_object);
                    require(!is_local, Fault::DanglingPointer)?;
                }
                return self.convert(value, &expr.ty, &function.result).map(Flow::Return);
            }
            StmtKind::Variadic(block) => {
                let outer = self.frames.last_mut().map(|frame| std::mem::take(&mut frame.next_extra));
                self.block(block, None)?;
                self.frames
                    .last_mut()
                    .into_iter()
                    .zip(outer)
                    .for_each(|(frame, outer)| frame.next_extra = outer);
            }
            StmtKind::SetJump(first, second) => self.set_jump(first, second)?,
            StmtKind::LongJump => {
                return Err(if self.landing.is_some() { Stop::LongJump } else { Fault::BadLongJump.into() });
            }
        }
        Ok(Flow::Next)
    }

    fn compare(&mut self, at: NodeId, number: Number) -> bool {
        match (self.run.compared_with(at), number) {
            (Some(Number::Float(first)), Number::Float(value)) if first.is_nan() => value.is_nan(),
            (Some(first), _) => first == number,
            (None, _) => {
                self.run.compared.push((at, number));
                true
            }
        }
    }

    fn repeat(&mut self, repeat: &'a Loop, mut landing: Option<Landing>) -> Eval<Flow> {
        match landing {
            Some(_) => self.skip(&repeat.start)?,
            None => drop(self.statements(&repeat.start, None)?),
        }
        let mut tested = landing.is_some() || repeat.form == LoopForm::DoWhile;
        while std::mem::take(&mut tested) || self.scoped(|machine| machine.loop_truth(&repeat.condition))? {
            self.step()?;
            match self.block(&repeat.body, landing.take())? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                flow => return Ok(flow),
            }
            repeat.step.iter().try_for_each(|step| self.scoped(|machine| machine.value(step)).map(drop))?;
        }
        Ok(Flow::Next)
    }

    /// A faulty condition ends the loop, which the `1` that stands in for it never would.
    fn loop_truth(&mut self, condition: &'a Expr) -> Eval<bool> {
        let truth = self.truth(condition)?;
        require(!self.run.visits[condition.id as usize].faulted, Fault::Constraint)?;
        Ok(truth)
    }

    fn switch(&mut self, selector: &'a Expr, body: &'a [Stmt], landing: Option<Landing>) -> Eval<Flow> {
        let landing = match landing {
            Some(landing) => Some(landing),
            None => self.choose_case(selector, body)?.map(Landing::Case),
        };
        match landing.map(|landing| self.block(body, Some(landing))).transpose()? {
            None | Some(Flow::Break) => Ok(Flow::Next),
            Some(flow) => Ok(flow),
        }
    }

    fn choose_case(&mut self, selector: &'a Expr, body: &'a [Stmt]) -> Eval<Option<NodeId>> {
        let int = self.unit.promoted(selector).into_int().ok_or(Fault::Constraint)?;
        let mut labels = Vec::new();
        cases(body, &mut labels);
        let mut evaluate =
            |expr| -> Eval<i128> { Ok(int.wrap(self.number(expr)?.as_int().ok_or(Fault::Constraint)?)) };
        let (value, mut chosen) = (evaluate(selector)?, None);
        for (id, bounds) in labels {
            match bounds {
                [] => chosen = Some(id),
                [low @ high] | [low, .., high] if (evaluate(low)?..=evaluate(high)?).contains(&value) => {
                    return Ok(Some(id));
                }
                _ => {}
            }
        }
        Ok(chosen)
    }

    fn set_jump(&mut self, first: &'a [Stmt], second: &'a [Stmt]) -> Eval<()> {
        let locals = self.frames.last().map_or(0, |frame| frame.first_object)..self.memory.objects.len();
        self.memory.objects[locals.clone()].iter_mut().for_each(|object| object.written = false);
        // A unit has one buffer, so an inner `setjmp` spoils it for the outer one.
        self.landing = Some(locals.end);
        let result = self.block(first, None);
        self.landing = None;
        let Err(Stop::LongJump) = result else { return result.map(drop) };
        for object in &self.memory.objects[locals] {
            if object.written
                && !object.binds.is_some_and(|(var, _)| self.unit.var(var).ty.is(Qualifiers::VOLATILE))
            {
                self.memory.bytes[object.whole.low as usize..object.whole.high as usize]
                    .fill(Byte::default());
            }
        }
        self.block(second, None).map(drop)
    }
}
