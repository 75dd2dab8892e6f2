//! Functions and calls.

use super::{Access, Builder, Frame, Known};
use crate::Feature as F;
use crate::c::tree::{Expr, FuncId, Function, FunctionStyle, Op, StmtKind, Var, VarId};
use crate::c::types::{Signature, Type};

/// The statements that one call of one function may run.
const COST_LIMIT: usize = 400;

#[derive(Clone, Copy)]
pub struct Callee {
    pub id: FuncId,
    pub pure: bool,
    pub cost: usize,
    pub called: bool,
}

impl Builder<'_> {
    /// Builds a function beside the current one. `fill` gets its id and its parameters.
    pub fn function(
        &mut self,
        result: Type,
        params: Vec<Var>,
        pure: bool,
        fill: impl FnOnce(&mut Self, FuncId, &[VarId]),
    ) -> Callee {
        let mut declare = |param: Var| {
            let open_bound = param.ty.is_pointer() && self.maybe(F::ARRAY_PARAMETER, 15);
            self.unit.add_var(Var { open_bound, ..param })
        };
        let params: Vec<VarId> = params.into_iter().map(&mut declare).collect();
        let locals = params.iter().map(|id| Known { id: *id, depth: 1, counts_below: None }).collect();
        let id = self.unit.add_function(Function::new(result.clone(), params.clone(), Vec::new()));
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { locals, pure, result: Some(result), turns: 1, ..Frame::default() },
        );
        self.common.clear();
        let body = self.block(|builder| fill(builder, id, &params));
        self.unit.functions[usize::from(id)].body = body;
        Callee { id, pure, cost: std::mem::replace(&mut self.frame, outer).cost, called: false }
    }

    pub fn restyle(&mut self, id: FuncId) {
        let style = FunctionStyle {
            is_static: self.maybe(F::STATIC_FUNCTION, 50),
            inline: self.maybe(F::INLINE, 12),
            noinline: self.maybe(F::NOINLINE, 25),
            prototyped: self.maybe(F::PROTOTYPE, 15),
            ..FunctionStyle::default()
        };
        self.unit.functions[usize::from(id)].style = style;
    }

    pub fn return_something(&mut self, depth: usize) {
        let result = self.frame.result.clone().filter(|result| !result.is_void());
        let value = result.map(|result| {
            if result.is_pointer() { self.pointer_value(&result, 0) } else { self.value_for(&result, depth) }
        });
        self.emit(StmtKind::Return(value));
    }

    pub fn call_with(&self, id: FuncId, arguments: Vec<Expr>) -> Expr {
        let callee = self.node(Op::Function(id), []);
        self.typed(Op::Call, [callee].into_iter().chain(arguments).collect(), Type::VOID)
    }

    /// A call of a function that the budget allows, perhaps through a pointer.
    pub fn call(&mut self, depth: usize, suits: impl Fn(&Self, &Callee) -> bool) -> Option<Expr> {
        let affordable = |callee: &Callee| {
            self.frame.cost + callee.cost * self.frame.turns < COST_LIMIT && (callee.pure || !self.frame.pure)
        };
        let choices: Vec<usize> = (0..self.callees.len())
            .filter(|at| affordable(&self.callees[*at]) && suits(self, &self.callees[*at]))
            .collect();
        let fresh = choices.iter().find(|at| !self.callees[**at].called);
        let chosen = *fresh.or_else(|| self.draw.try_pick(&choices))?;
        Some(self.call_of(chosen, depth))
    }

    pub fn call_of(&mut self, position: usize, depth: usize) -> Expr {
        let Callee { id, cost, pure, .. } = self.callees[position];
        self.callees[position].called = true;
        self.frame.cost += cost * self.frame.turns;
        let mut callee = self.node(Op::Function(id), []);
        let params = callee.ty.signature().map(|signature| signature.params.clone()).unwrap_or_default();
        if !pure && self.maybe(F::FUNCTION_POINTER, 40) {
            let ty = callee.ty.decayed();
            callee = self.place(Access::Read, &|other| other.matches(&ty)).unwrap_or(callee);
        }
        let arguments: Vec<Expr> = params.iter().map(|param| self.value_for(param, depth)).collect();
        self.typed(Op::Call, [callee].into_iter().chain(arguments).collect(), Type::VOID)
    }

    /// A call that can stand anywhere in an integer expression.
    pub(super) fn pure_call(&mut self, depth: usize) -> Option<Expr> {
        let gives_number = |result: &Type| result.is_int() || result.as_record().is_some();
        let call = self.call(depth.min(1), |builder, callee| {
            callee.pure && gives_number(&builder.unit.function(callee.id).result)
        })?;
        self.descend(call, Access::Read, &Type::is_int).filter(|value| !value.facts.vague)
    }

    /// Some function with this signature, or a null pointer.
    pub(super) fn function_of_type(&mut self, signature: &Signature) -> Expr {
        let fitting: Vec<FuncId> = self
            .callees
            .iter()
            .map(|callee| callee.id)
            .filter(|id| self.unit.function_type(*id).signature() == Some(signature))
            .collect();
        let Some(&id) = self.draw.try_pick(&fitting) else { return self.int(0) };
        let function = self.node(Op::Function(id), []);
        if self.draw.percent(30) { self.node(Op::AddressOf, [function]) } else { function }
    }
}
