//! The rules for expressions and initializers that depend on where they stand.

use super::Checker;
use crate::c::fault::{Fault, require};
use crate::c::initializer::Write;
use crate::c::tree::{ConstantUse, Expr, Init, Op};
use crate::c::types::{Kind, Type};

impl Checker<'_> {
    /// Checks an expression whose value is wanted; an invalid number becomes `1`.
    pub(super) fn value(&mut self, expr: &mut Expr) -> Result<(), Fault> {
        self.operand(expr)?;
        self.check_whole(expr)
    }

    fn operand(&mut self, expr: &mut Expr) -> Result<(), Fault> {
        let labels = self.labels.len();
        match self.expression(expr) {
            Err(fault) if expr.ty.is_arithmetic() => {
                self.forget(fault, labels);
                *expr = self.one();
                Ok(())
            }
            other => other,
        }
    }

    /// What typing asks of an operand, for an expression that is no operand.
    pub(super) fn check_whole(&self, expr: &Expr) -> Result<(), Fault> {
        require(!(expr.ty.is_array() && expr.facts.unaddressable), Fault::Unaddressable)?;
        require(!self.unit.names_anonymous_member(expr), Fault::Constraint)
    }

    pub(super) fn expression(&mut self, expr: &mut Expr) -> Result<(), Fault> {
        expr.id = self.number();
        match &mut expr.op {
            Op::Var(var) => self.use_var(*var)?,
            Op::Function(function) => self.use_function(*function, false)?,
            Op::Int(_) | Op::Cast => self.check_type(&expr.ty)?,
            Op::SizeOf(ty) | Op::AlignOf(ty) => self.check_object_type(ty)?,
            Op::OffsetOf(record, _) => self.check_type(&Kind::Record(*record).into())?,
            Op::Generic(types) => types.iter().try_for_each(|ty| self.check_object_type(ty))?,
            Op::VaArg => {
                require(self.context.has_va_list && !expr.ty.is_variably_modified(), Fault::Constraint)?;
                self.check_object_type(&expr.ty)?;
            }
            Op::Literal(init) => {
                self.check_object_type(&expr.ty)?;
                require(matches!(**init, Init::List(_)) && !self.context.hoisted, Fault::Constraint)?;
                self.initializer(&expr.ty, init, self.function.is_none())?;
            }
            Op::Statements(block) => {
                require(self.function.is_some() && !self.context.hoisted, Fault::Constraint)?;
                self.walled(expr.id, |checker| {
                    checker.statements(block);
                    expr.args.iter_mut().try_for_each(|last| checker.operand(last))
                })?;
                self.unit.infer(expr)?;
                // Its type must not name what ends with it.
                return self.check_type(&expr.ty);
            }
            Op::Constant(place) => {
                let place = *place;
                return self.scoped(|checker| checker.constant_use(place, expr));
            }
            _ => {}
        }
        let (changes, is_call) = (expr.assigns() || expr.op == Op::AddressOf, expr.op == Op::Call);
        for (position, arg) in expr.args.iter_mut().enumerate() {
            match arg.op {
                Op::Function(function) if is_call && position == 0 => {
                    arg.id = self.number();
                    self.use_function(function, true)?;
                    self.unit.infer(arg)?;
                }
                Op::Var(var) if changes && position == 0 => {
                    self.expression(arg)?;
                    let standing = &mut self.vars[usize::from(var)];
                    require(!standing.frozen, Fault::Constraint)?;
                    standing.changes = true;
                }
                _ if changes && position == 0 => self.expression(arg)?,
                _ => self.operand(arg)?,
            }
        }
        self.unit.infer(expr)
    }

    fn constant_use(&mut self, place: ConstantUse, expr: &mut Expr) -> Result<(), Fault> {
        self.context.hoisted = true;
        let [operand] = expr.args.as_mut_slice() else { return Err(Fault::Constraint) };
        self.expression(operand)?;
        let value = self.integer_constant(operand)?;
        let fits = match place {
            ConstantUse::ArrayBound => (1..=4096).contains(&value),
            ConstantUse::Enumerator => {
                self.unit.int().holds(value)
                    && (value >= 0 || operand.ty.as_int().is_some_and(|int| int.signed))
            }
            ConstantUse::Preprocessor => super::constant::suits_preprocessor(operand),
        };
        require(fits, Fault::Constraint)?;
        self.unit.infer(expr)
    }

    /// Gives the number of elements that it reaches.
    pub(super) fn initializer(
        &mut self,
        ty: &Type,
        init: &mut Init,
        is_static: bool,
    ) -> Result<usize, Fault> {
        require(!(ty.is_array() && ty.is_variably_modified()), Fault::Constraint)?;
        self.initial_values(init, is_static)?;
        let plan = self.unit.plan(ty, init)?;
        for write in &plan.writes {
            if let (Write::Store(slot, expr), true) = (write, is_static) {
                let is_complex = |ty: &Type| matches!(ty.kind, Kind::Complex(_));
                require(is_complex(slot.ty) || !is_complex(&expr.ty), Fault::NotConstant)?;
                // Whether an address converts to `_Bool` in a constant is the implementation's choice.
                require(
                    slot.ty.is_arithmetic() == expr.ty.is_arithmetic() || expr.op == Op::Int(0),
                    Fault::NotConstant,
                )?;
            }
        }
        Ok(plan.extent)
    }

    fn initial_values(&mut self, init: &mut Init, is_static: bool) -> Result<(), Fault> {
        match init {
            Init::List(items) => {
                items.iter_mut().try_for_each(|item| self.initial_values(&mut item.init, is_static))
            }
            Init::Expr(expr) => {
                self.value(expr)?;
                match if is_static { self.static_value(expr) } else { Ok(()) } {
                    Err(fault) if expr.ty.is_arithmetic() => {
                        self.repairs.push(fault);
                        *expr = self.one();
                        Ok(())
                    }
                    other => other,
                }
            }
        }
    }
}
