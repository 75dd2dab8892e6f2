//! The rules for statements: what may stand where, and where jumps may go.

use super::{Checker, Jump, SwitchScope};
use crate::c::fault::{Fault, require};
use crate::c::tree::{Block, Expr, Loop, LoopForm, NodeId, Stmt, StmtKind};
use crate::c::types::Rank;

impl Checker<'_> {
    pub(super) fn statements(&mut self, block: &mut Block) {
        block.retain_mut(|stmt| {
            let labels = self.labels.len();
            let checked = self.statement(stmt);
            checked.inspect_err(|fault| self.forget(*fault, labels)).is_ok()
        });
    }

    pub(super) fn forget(&mut self, fault: Fault, labels: usize) {
        self.repairs.push(fault);
        self.labels.truncate(labels);
    }

    fn block(&mut self, block: &mut Block) {
        self.scoped(|checker| checker.statements(block));
    }

    fn condition(&mut self, expr: &mut Expr) -> Result<(), Fault> {
        self.value(expr)?;
        require(expr.ty.is_scalar(), Fault::Constraint)
    }

    fn selector(&mut self, expr: &mut Expr) -> Result<(), Fault> {
        self.value(expr)?;
        require(expr.ty.is_int() && !expr.facts.vague, Fault::Constraint)
    }

    fn statement(&mut self, stmt: &mut Stmt) -> Result<(), Fault> {
        let at = self.number();
        stmt.id = at;
        require(self.function.is_some() || stmt.is_declaration(), Fault::Constraint)?;
        let allowed = |holds| require(holds, Fault::Constraint);
        match &mut stmt.kind {
            StmtKind::Expr(expr) => self.expression(expr).and_then(|()| self.check_whole(expr))?,
            StmtKind::Declare(var, init) => self.declaration(at, *var, init)?,
            StmtKind::DefineRecord(record) => self.enter_record(*record)?,
            StmtKind::Redeclare(name) => {
                self.expression(name)?;
                self.check_redeclaration(name)?;
            }
            StmtKind::Observe(expr) => {
                self.expression(expr)?;
                // The test for NaN spells its operand twice.
                allowed(
                    !self.is_elsewhere()
                        && (expr.ty.is_int() || (expr.ty.is_arithmetic() && !expr.facts.effects)),
                )?;
            }
            StmtKind::StaticAssert(expr) => {
                self.expression(expr)?;
                allowed(self.integer_constant(expr)? != 0)?;
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(condition, then, otherwise) => {
                self.condition(condition)?;
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::Loop(repeat) => self.scoped(|checker| checker.repeat(repeat))?,
            StmtKind::Switch(value, body) => self.switch(value, body)?,
            StmtKind::Case(values) => self.case(values)?,
            StmtKind::Label(label) => {
                allowed(self.labels.iter().all(|(known, _)| known != label))?;
                self.labels.push((*label, self.guards.clone()));
            }
            StmtKind::Goto(label) => self.jump(at, *label, false),
            StmtKind::ComputedGoto(index, labels) => {
                self.selector(index)?;
                allowed(!labels.is_empty() && self.current().is_some_and(|function| !function.style.inline))?;
                labels.iter().for_each(|label| self.jump(at, *label, true));
            }
            StmtKind::Break => allowed(self.context.in_loop || self.context.in_switch)?,
            StmtKind::Continue => allowed(self.context.in_loop)?,
            StmtKind::Return(value) => {
                let result =
                    self.current().map(|function| function.result.clone()).ok_or(Fault::Constraint)?;
                allowed(!self.context.behind_wall && result.is_void() == value.is_none())?;
                if let Some(value) = value {
                    self.value(value)?;
                    self.unit.check_assignable(&result, value)?;
                }
            }
            StmtKind::Variadic(block) => {
                let last = self
                    .current()
                    .filter(|function| function.variadic)
                    .and_then(|function| function.params.last());
                self.use_var(*last.ok_or(Fault::Constraint)?)?;
                self.walled(at, |checker| {
                    checker.context.has_va_list = true;
                    checker.statements(block);
                });
            }
            StmtKind::SetJump(first, second) => {
                allowed(!self.is_elsewhere() && self.guards.is_empty())?;
                self.walled(at, |checker| checker.statements(first));
                self.walled(at, |checker| checker.statements(second));
            }
            StmtKind::LongJump => allowed(!self.is_elsewhere())?,
        }
        Ok(())
    }

    fn jump(&mut self, at: NodeId, label: u16, computed: bool) {
        self.jumps.push(Jump { at, label, guards: self.guards.clone(), computed });
    }

    fn repeat(&mut self, repeat: &mut Loop) -> Result<(), Fault> {
        let plain_start = match repeat.start.as_slice() {
            [] => true,
            [Stmt { kind: StmtKind::Expr(_), .. }] => true,
            [Stmt { kind: StmtKind::Declare(var, _), .. }] => {
                self.unit.var(*var).storage != crate::c::tree::Storage::Static
            }
            _ => false,
        };
        require(
            plain_start
                && (repeat.form == LoopForm::For || (repeat.start.is_empty() && repeat.step.is_none())),
            Fault::Constraint,
        )?;
        self.statements(&mut repeat.start);
        // A condition that became `1` would never end.
        self.expression(&mut repeat.condition)?;
        self.check_whole(&repeat.condition)?;
        require(repeat.condition.ty.is_scalar(), Fault::Constraint)?;
        repeat
            .step
            .iter_mut()
            .try_for_each(|step| self.expression(step).and_then(|()| self.check_whole(step)))?;
        self.context.in_loop = true;
        self.block(&mut repeat.body);
        Ok(())
    }

    fn switch(&mut self, value: &mut Expr, body: &mut Block) -> Result<(), Fault> {
        self.selector(value)?;
        let int = self
            .unit
            .promoted(value)
            .into_int()
            .filter(|int| int.rank <= Rank::LongLong)
            .ok_or(Fault::Constraint)?;
        self.switches.push(SwitchScope {
            int,
            taken: Vec::new(),
            has_default: false,
            guards: self.guards.len(),
        });
        self.scoped(|checker| {
            checker.context.in_switch = true;
            checker.statements(body);
        });
        self.switches.pop();
        Ok(())
    }

    fn case(&mut self, values: &mut [Expr]) -> Result<(), Fault> {
        let mut bounds = Vec::new();
        for value in values {
            self.expression(value)?;
            bounds.push(self.integer_constant(value)?);
        }
        let switch = self.switches.last_mut().filter(|_| self.context.in_switch).ok_or(Fault::Constraint)?;
        require(switch.guards == self.guards.len(), Fault::JumpIntoScope)?;
        let (Some(low), Some(high)) = (bounds.first(), bounds.last()) else {
            return require(!std::mem::replace(&mut switch.has_default, true), Fault::Constraint);
        };
        let (low, high) = (switch.int.wrap(*low), switch.int.wrap(*high));
        require(
            low <= high && switch.taken.iter().all(|(from, to)| high < *from || *to < low),
            Fault::Constraint,
        )?;
        switch.taken.push((low, high));
        Ok(())
    }
}
