//! Types and numbers a unit, and takes out whatever breaks a rule that holds without running it.
//!
//! Generators and edits may therefore be careless. An invalid number becomes `1`, and any other
//! invalid part takes its statement along, so removing a declaration also removes its uses.

mod constant;
mod declaration;
mod expression;
mod statement;

use super::fault::Fault;
use super::tree::{Block, Expr, FuncId, Function, LabelId, NodeId, StmtKind, Unit, VarId};
use super::types::{Int, RecordId};
use super::walk::NodeMut;

/// Gives the number of nodes, and notes in `repairs` why each part was taken out.
pub fn check(unit: &mut Unit, repairs: &mut Vec<Fault>) -> usize {
    loop {
        let mut checker = Checker::new(unit, repairs);
        checker.records();
        checker.styles();
        let mut globals = std::mem::take(&mut checker.unit.globals);
        checker.statements(&mut globals);
        checker.unit.globals = globals;
        (0..checker.unit.functions.len()).for_each(|id| checker.function(id as FuncId));
        // Earlier code may refer to a function that has just been removed.
        if !checker.again {
            return checker.next_id as usize;
        }
    }
}

#[derive(Clone, Copy)]
enum Name {
    Var(VarId),
    Record(RecordId),
}

#[derive(Clone, Copy, Default)]
struct Standing {
    visible: bool,
    hidden: bool,
    /// Assigned, or its address taken.
    changes: bool,
    /// The length of an array, so it may not change.
    frozen: bool,
    is_static: bool,
    is_global: bool,
}

/// A scope that no jump may enter, and if it is a wall, none may leave.
#[derive(Clone, Copy, PartialEq)]
struct Guard {
    at: NodeId,
    is_wall: bool,
}

struct SwitchScope {
    int: Int,
    taken: Vec<(i128, i128)>,
    has_default: bool,
    guards: usize,
}

#[derive(Clone, Copy, Default)]
struct Context {
    in_loop: bool,
    in_switch: bool,
    behind_wall: bool,
    has_va_list: bool,
    /// Inside what the printer moves to file scope.
    hoisted: bool,
}

struct Jump {
    at: NodeId,
    label: LabelId,
    guards: Vec<Guard>,
    computed: bool,
}

struct Checker<'a> {
    unit: &'a mut Unit,
    repairs: &'a mut Vec<Fault>,
    again: bool,
    next_id: NodeId,
    vars: Vec<Standing>,
    records: Vec<Standing>,
    scope: Vec<Name>,
    block_start: usize,
    function: Option<FuncId>,
    context: Context,
    guards: Vec<Guard>,
    switches: Vec<SwitchScope>,
    labels: Vec<(LabelId, Vec<Guard>)>,
    jumps: Vec<Jump>,
}

impl<'a> Checker<'a> {
    fn new(unit: &'a mut Unit, repairs: &'a mut Vec<Fault>) -> Self {
        Self {
            vars: vec![Standing::default(); unit.vars.len()],
            records: vec![Standing::default(); unit.records.len()],
            unit,
            repairs,
            again: false,
            next_id: 0,
            scope: Vec::new(),
            block_start: 0,
            function: None,
            context: Context::default(),
            guards: Vec::new(),
            switches: Vec::new(),
            labels: Vec::new(),
            jumps: Vec::new(),
        }
    }

    fn number(&mut self) -> NodeId {
        self.next_id += 1;
        self.next_id - 1
    }

    fn current(&self) -> Option<&Function> {
        self.function.map(|id| self.unit.function(id))
    }

    fn is_elsewhere(&self) -> bool {
        self.current().is_some_and(|function| function.style.elsewhere)
    }

    fn one(&mut self) -> Expr {
        Expr { id: self.number(), ..Expr::int(self.unit.int(), 1) }
    }

    fn function(&mut self, id: FuncId) {
        if self.unit.function(id).removed {
            self.unit.functions[usize::from(id)].body.clear();
            return;
        }
        self.function = Some(id);
        let mut body = std::mem::take(&mut self.unit.functions[usize::from(id)].body);
        let valid = self.scoped(|checker| {
            checker.parameters(id)?;
            checker.statements(&mut body);
            checker.end_with_return(&mut body)
        });
        self.drop_bad_jumps(&mut body);
        let function = &mut self.unit.functions[usize::from(id)];
        function.body = body;
        if let Err(fault) = valid {
            (function.removed, self.again) = (true, true);
            self.repairs.push(fault);
        }
    }

    fn end_with_return(&mut self, body: &mut Block) -> Result<(), Fault> {
        let result = self.current().map(|function| &function.result).filter(|result| !result.is_void());
        match (result, body.last().map(|last| &last.kind)) {
            (None, _) | (_, Some(StmtKind::Return(_))) => Ok(()),
            (Some(result), _) if result.is_arithmetic() => {
                self.repairs.push(Fault::MissingReturn);
                body.push(super::tree::Stmt { id: self.number(), kind: StmtKind::Return(Some(self.one())) });
                Ok(())
            }
            _ => Err(Fault::MissingReturn),
        }
    }

    fn drop_bad_jumps(&mut self, body: &mut Block) {
        let labels = std::mem::take(&mut self.labels);
        let lands = |jump: &Jump| {
            let scopes = labels.iter().find(|(label, _)| *label == jump.label).map(|(_, guards)| guards);
            let left = scopes.and_then(|guards| jump.guards.strip_prefix(guards.as_slice()));
            left.is_some_and(|left| !left.iter().any(|guard| guard.is_wall))
                && (!jump.computed || jump.guards.is_empty())
        };
        let bad: Vec<NodeId> = self.jumps.drain(..).filter(|jump| !lands(jump)).map(|jump| jump.at).collect();
        if !bad.is_empty() {
            self.repairs.push(Fault::JumpIntoScope);
            NodeMut::Block(body).walk(&mut |node| {
                if let NodeMut::Block(block) = node {
                    block.retain(|stmt| !bad.contains(&stmt.id));
                }
            });
        }
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (outer_start, guards, context) = (self.block_start, self.guards.len(), self.context);
        self.block_start = self.scope.len();
        let result = inside(self);
        while self.scope.len() > self.block_start {
            self.leave_scope();
        }
        self.guards.truncate(guards);
        (self.block_start, self.context) = (outer_start, context);
        result
    }

    fn walled<T>(&mut self, at: NodeId, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|checker| {
            checker.guards.push(Guard { at, is_wall: true });
            checker.context =
                Context { in_loop: false, in_switch: false, behind_wall: true, ..checker.context };
            inside(checker)
        })
    }
}
