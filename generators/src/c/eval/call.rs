//! Calls: frames, arguments, `va_arg` and `restrict` promises.

use super::memory::Value;
use super::statement::Flow;
use super::{Eval, Machine};
use crate::c::fault::{Fault, require};
use crate::c::tree::{Expr, FuncId, Function};
use crate::c::types::{Qualifiers, Type};

const DEEPEST_CALL: usize = 24;
/// The address that stands for the `va_list`, so that two `va_arg`s cannot go unordered.
const VA_LIST: u32 = 1;

pub struct Frame<'a> {
    pub function: &'a Function,
    pub first_object: usize,
    extra: Vec<(Value, Type)>,
    pub next_extra: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, expr: &'a Expr) -> Eval<Value> {
        let mut values = self.all(expr.args.iter())?.into_iter();
        let Some(Value::Pointer(callee)) = values.next() else { return Err(Fault::Constraint.into()) };
        let id = callee.address.checked_sub(1).ok_or(Fault::NullPointer)? as FuncId;
        let fixed = self.unit.function(id).params.len();
        let arguments: Vec<_> =
            values.by_ref().zip(&expr.args[1..]).map(|(value, arg)| (value, &arg.ty)).take(fixed).collect();
        let mut extra = Vec::new();
        for (value, arg) in values.zip(&expr.args[1 + fixed..]) {
            let ty = self.unit.default_promoted(arg);
            extra.push((self.convert(value, &arg.ty, &ty)?, ty));
        }
        self.invoke(id, arguments, extra)
    }

    pub(super) fn invoke(
        &mut self,
        id: FuncId,
        arguments: Vec<(Value, &Type)>,
        extra: Vec<(Value, Type)>,
    ) -> Eval<Value> {
        require(self.frames.len() < DEEPEST_CALL, Fault::StepBudget)?;
        let (function, first_object) = (self.unit.function(id), self.memory.objects.len());
        let (statement, mark) = (self.statement, self.log.mark());
        let restricts = function.params.iter().any(|param| self.unit.var(*param).ty.is(Qualifiers::RESTRICT));
        self.frames.push(Frame { function, first_object, extra, next_extra: 0 });
        let result = match restricts {
            false => self.enter(function, arguments),
            true => self.watched(|machine, watch| {
                let first = machine.promises;
                let result = machine.enter(function, arguments);
                machine.log.check_restrict(watch, first..machine.promises)?;
                result
            }),
        };
        let result = self.leave(first_object, result);
        self.frames.pop();
        self.statement = statement;
        self.log.compact(mark);
        result
    }

    fn enter(&mut self, function: &'a Function, arguments: Vec<(Value, &Type)>) -> Eval<Value> {
        // Types may name the variables of this function's caller, so read them before any is bound anew.
        let recursive = self.frames.iter().filter(|frame| std::ptr::eq(frame.function, function)).count() > 1;
        require(
            !(recursive && arguments.iter().any(|(_, ty)| ty.is_variably_modified())),
            Fault::Constraint,
        )?;
        for (&param, (value, from)) in function.params.iter().zip(arguments) {
            let ty = &self.unit.var(param).ty;
            let mut value = self.convert(value, from, ty)?;
            if let (Value::Pointer(pointer), true) = (&mut value, ty.is(Qualifiers::RESTRICT)) {
                pointer.based_on = self.promises;
                self.promises = self.promises.checked_add(1).ok_or(Fault::StepBudget)?;
            }
            self.size_of(ty.pointee().unwrap_or(ty))?;
            let whole = self.create(param)?;
            self.put(whole.into(), ty, value)?;
        }
        match self.block(&function.body, None)? {
            Flow::Return(value) => Ok(value),
            _ => Ok(require(function.result.is_void(), Fault::MissingReturn).map(|()| Value::Void)?),
        }
    }

    pub(super) fn next_argument(&mut self, ty: &Type) -> Eval<Value> {
        self.log.note(VA_LIST..VA_LIST + 1, true, 0, self.depth());
        let frame = self.frames.last_mut().ok_or(Fault::Constraint)?;
        let (value, _) = frame
            .extra
            .get(frame.next_extra)
            .filter(|(_, passed)| passed.matches(ty))
            .ok_or(Fault::VaArgType)?;
        frame.next_extra += 1;
        Ok(value.clone())
    }
}
