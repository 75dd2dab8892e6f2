//! The evaluator: runs a checked unit, and gives what it observes or where it has no one meaning.
//!
//! It does not stop at a fault. It notes it and goes on as the mended program would, so that one
//! run finds nearly all that has to be mended. A run counts only if it noted no fault.

mod builtin;
mod call;
mod expression;
mod memory;
mod order;
mod pointer;
mod statement;
mod storage;

use super::arithmetic::Number;
use super::fault::Fault;
use super::tree::{Expr, FuncId, NodeId, Unit};
use call::Frame;
use memory::{Memory, Pointer, Value};
use order::{AccessLog, Watch};

/// Statements and loop turns in one unit.
const STEP_BUDGET: u32 = 20_000;

/// What the evaluator went on as if it had found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// The same integer operation, made safe.
    Tame,
    /// The number 1 in place of the expression.
    Replace,
    /// Nothing in place of the statement, or of a declaration's initializer.
    Skip,
}

#[derive(Clone, Copy, Debug)]
pub struct Incident {
    pub at: NodeId,
    pub fault: Fault,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    /// Kept for statements always, and for expressions in a detailed run.
    pub ran: bool,
    pub non_finite: bool,
    faulted: bool,
}

/// The first and the last value that an expression had.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub first: Number,
    pub last: Number,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Each `Observe` statement that ran, with its number.
    pub observed: Vec<(NodeId, i128)>,
    /// The first value at each `Observe` statement that shows only whether its value is that one.
    pub compared: Vec<(NodeId, Number)>,
    pub incidents: Vec<Incident>,
    /// By node.
    pub visits: Vec<Visit>,
    /// By node; empty unless the run was detailed.
    pub values: Vec<Option<Seen>>,
    /// The run could not go on: it was too long, or a function gave no result.
    pub fatal: Option<Fault>,
    /// The bytes of the objects with static storage, and the most that the others took at once.
    pub data: usize,
    pub stack: usize,
}

impl Run {
    pub fn compared_with(&self, at: NodeId) -> Option<Number> {
        self.compared.iter().find(|(id, _)| *id == at).map(|(_, first)| *first)
    }
}

#[derive(Clone, Copy, Debug)]
enum Stop {
    Fault(Fault),
    LongJump,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Eval<T> = Result<T, Stop>;

struct Machine<'a> {
    unit: &'a Unit,
    run: Run,
    memory: Memory,
    log: AccessLog,
    /// The object that each variable names now.
    bindings: Vec<u16>,
    strings: Vec<(NodeId, Pointer)>,
    frames: Vec<Frame<'a>>,
    statement: NodeId,
    steps: u32,
    promises: u16,
    /// The number of objects when `setjmp` was last called, while it can still be jumped to.
    landing: Option<usize>,
    /// Complex arithmetic has run, and compilers differ on the signs of its zeros.
    zero_sign_lost: bool,
}

pub fn run(unit: &Unit, nodes: usize, detailed: bool) -> Run {
    let mut machine = Machine::new(unit);
    machine.bindings = vec![0; unit.vars.len()];
    machine.run.visits = vec![Visit::default(); nodes];
    machine.run.values = vec![None; if detailed { nodes } else { 0 }];
    let entry = (unit.functions.len() - 1) as FuncId;
    let started = machine.start_statics();
    machine.run.data = machine.memory.top() as usize;
    machine.run.fatal = match started.and_then(|()| machine.invoke(entry, Vec::new(), Vec::new())) {
        Ok(_) => None,
        Err(Stop::Fault(fault)) => Some(fault),
        Err(Stop::LongJump) => Some(Fault::BadLongJump),
    };
    machine.run.stack = machine.memory.peak.saturating_sub(machine.run.data);
    machine.run
}

/// The value of a typed expression that reads no object.
pub fn constant(unit: &Unit, expr: &Expr) -> Result<Number, Fault> {
    super::fault::require(expr.facts.constant, Fault::NotConstant)?;
    match Machine::new(unit).value(expr) {
        Ok(Value::Number(number)) => Ok(number),
        Err(Stop::Fault(fault)) => Err(fault),
        _ => Err(Fault::NotConstant),
    }
}

impl<'a> Machine<'a> {
    fn new(unit: &'a Unit) -> Self {
        Self {
            unit,
            run: Run::default(),
            memory: Memory::default(),
            log: AccessLog::default(),
            bindings: Vec::new(),
            strings: Vec::new(),
            frames: Vec::new(),
            statement: 0,
            steps: 0,
            promises: 1,
            landing: None,
            zero_sign_lost: false,
        }
    }

    /// Notes a fault if the run can go on past it. A constant expression never can.
    fn survive(&mut self, at: NodeId, stop: Stop, remedy: Remedy) -> Eval<()> {
        match (stop, self.run.visits.get_mut(at as usize)) {
            (Stop::LongJump | Stop::Fault(Fault::StepBudget), _) | (_, None) => Err(stop),
            (Stop::Fault(fault), Some(visit)) => {
                if !std::mem::replace(&mut visit.faulted, true) {
                    self.run.incidents.push(Incident { at, fault, remedy });
                }
                Ok(())
            }
        }
    }

    fn step(&mut self) -> Eval<()> {
        self.steps += 1;
        if self.steps > STEP_BUDGET { Err(Fault::StepBudget.into()) } else { Ok(()) }
    }

    fn depth(&self) -> u8 {
        self.frames.len() as u8
    }

    fn watched<T>(&mut self, inside: impl FnOnce(&mut Self, Watch) -> Eval<T>) -> Eval<T> {
        let watch = self.log.begin(self.memory.top());
        let result = inside(self, watch);
        self.log.end(watch);
        result
    }

    /// Evaluates two things in no particular order.
    #[inline]
    fn both<A, B>(
        &mut self,
        effects: bool,
        first: impl FnOnce(&mut Self) -> Eval<A>,
        second: impl FnOnce(&mut Self) -> Eval<B>,
    ) -> Eval<(A, B)> {
        if !effects {
            return Ok((first(self)?, second(self)?));
        }
        self.watched(|machine, watch| {
            let first = first(machine)?;
            let mark = machine.log.mark();
            let second = second(machine)?;
            machine.log.check_commutes(watch, mark)?;
            Ok((first, second))
        })
    }

    /// Evaluates expressions in no particular order.
    fn all(&mut self, exprs: impl Iterator<Item = &'a Expr> + Clone) -> Eval<Vec<Value>> {
        if !exprs.clone().any(|expr| expr.facts.effects) {
            return exprs.map(|expr| self.value(expr)).collect();
        }
        self.watched(|machine, watch| {
            let each = |expr| {
                let mark = machine.log.mark();
                let value = machine.value(expr)?;
                machine.log.check_commutes(watch, mark)?;
                Ok(value)
            };
            exprs.map(each).collect()
        })
    }
}
