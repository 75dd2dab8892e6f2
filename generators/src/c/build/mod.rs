//! The grammar that `smith` and `lang` share: a builder of types, values and statements.
//!
//! It aims at valid code but need not hit it, since settling a unit mends what is left.

mod expression;
mod function;
mod idiom;
mod initial;
mod literal;
mod place;
mod shape;
mod statement;

use std::sync::Arc;

use super::program::Program;
use super::settle::Settled;
use super::tree::{
    BinaryOp, Block, Expr, Function, Init, LabelId, Op, Stmt, StmtKind, UnaryOp, Unit, Var, VarId,
};
use super::types::Type;
use super::walk::NodeMut;
use crate::draw::Draw;
use crate::recipe::Streams;
use crate::{Feature, FeatureSet, Profile, SharedCase};
pub use function::Callee;
pub use place::Access;

/// About how much source a node of the tree prints as.
const BYTES_PER_NODE: usize = 6;
/// What a unit's entry, its call and its types come to.
const NODES_PER_UNIT: usize = 24;
/// A unit's position takes three hexadecimal digits in the output.
const MOST_UNITS: u64 = 0xfff;

/// The most bytes of automatic objects that a freestanding program has alive at once.
const BOARD_STACK: usize = 1024;

/// A program of units from `build`, with each feature switched on at this chance in percent.
/// A freestanding one takes no unit that would make its source twice, or its data once, the size asked for.
pub fn program(
    profile: &Profile,
    streams: Streams<'_>,
    swarm: usize,
    build: impl Fn(Builder<'_>) -> Option<Arc<Settled>>,
) -> SharedCase {
    let mut draw = streams(0);
    let on: FeatureSet = Feature::all()
        .filter(|feature| feature.language() == crate::Language::C)
        .filter(|_| draw.percent(swarm))
        .collect();
    let on = (on | profile.focus | super::vocabulary::prerequisites(profile.focus)) - profile.without;
    let (mut units, mut nodes, mut data) = (Vec::new(), 0, 0);
    let bytes = usize::from(profile.kilobytes).max(1) * 1024;
    let wanted = bytes / BYTES_PER_NODE;
    for stream in 1..=MOST_UNITS {
        if nodes >= wanted {
            break;
        }
        let unit = build(Builder::new(profile, on, streams(stream), wanted - nodes));
        let fits = |unit: &Arc<Settled>| {
            nodes + unit.nodes() <= 2 * wanted
                && data + unit.run.data <= bytes
                && unit.run.stack <= BOARD_STACK
        };
        let unit = unit.filter(|unit| !profile.freestanding || fits(unit));
        data += unit.as_ref().map_or(0, |unit| unit.run.data);
        // A unit that failed to settle counts a little, so that a hopeless profile ends soon.
        nodes += unit.as_ref().map_or(NODES_PER_UNIT, |unit| unit.nodes() + NODES_PER_UNIT);
        units.extend(unit.filter(|unit| !unit.run.observed.is_empty()));
    }
    Arc::new(Program::new(units, profile))
}

/// A variable in scope.
#[derive(Clone, Copy)]
pub struct Known {
    pub id: VarId,
    /// 0 for static storage, else the depth of its block: a pointer may point only outward.
    pub depth: u8,
    /// It only counts, from 0 to just below this, and nothing else may write it.
    pub counts_below: Option<usize>,
}

/// What belongs to the function being built.
#[derive(Default)]
pub struct Frame {
    pub locals: Vec<Known>,
    block: Block,
    pub depth: u8,
    /// Writes nothing but its own variables, so it can be called anywhere.
    pub pure: bool,
    pub result: Option<Type>,
    pub in_loop: bool,
    labels: LabelId,
    /// How often the code being built runs for one call, and the statements that one call runs.
    pub turns: usize,
    pub cost: usize,
}

pub struct Builder<'a> {
    pub unit: Unit,
    pub draw: Draw,
    pub profile: &'a Profile,
    /// The nodes that the case still has room for.
    pub room: usize,
    /// Few types and constants near zero, so that ranges stay known and branches depend on each other.
    pub is_modest: bool,
    on: FeatureSet,
    pub globals: Vec<Known>,
    pub frame: Frame,
    pub callees: Vec<Callee>,
    /// Records that any declaration may use.
    pub records: Vec<Type>,
    /// Constants used lately, for related ones to be made from.
    constants: Vec<i128>,
    /// Expressions used lately in this block, to be used again.
    common: Vec<Expr>,
    /// Variables that the current statement changes on the way, and so may not otherwise touch.
    reserved: Vec<VarId>,
}

impl<'a> Builder<'a> {
    pub fn new(profile: &'a Profile, on: FeatureSet, draw: Draw, room: usize) -> Self {
        Self {
            unit: Unit::new(profile.target),
            draw,
            profile,
            room,
            is_modest: false,
            on,
            globals: Vec::new(),
            frame: Frame { depth: 1, turns: 1, ..Frame::default() },
            callees: Vec::new(),
            records: Vec::new(),
            constants: Vec::new(),
            common: Vec::new(),
            reserved: Vec::new(),
        }
    }

    /// Makes the statements emitted so far the entry.
    pub fn finish(mut self) -> Unit {
        self.unit.add_function(Function::new(Type::VOID, Vec::new(), self.frame.block));
        if !self.profile.allows(Feature::MIXED_DECLARATIONS) {
            for function in &mut self.unit.functions {
                NodeMut::Block(&mut function.body).walk(&mut nest_declarations);
            }
        }
        self.unit
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.on.contains(feature)
    }

    pub fn has_all(&self, features: FeatureSet) -> bool {
        features.is_subset(&self.on)
    }

    /// 0 if the feature is off, and more than was asked for if it is in focus.
    pub fn weight(&self, feature: Feature, usual: usize) -> usize {
        usual * usize::from(self.has(feature)) * if self.profile.focus.contains(feature) { 4 } else { 1 }
    }

    pub fn maybe(&mut self, feature: Feature, percent: usize) -> bool {
        self.draw.below(100) < self.weight(feature, percent).min(percent.max(80))
    }

    /// One of the rows whose features are all on, by weight.
    pub fn choose<T: Copy>(&mut self, rows: &[(usize, &[Feature], T)]) -> Option<T> {
        let (on, focus) = (self.on, self.profile.focus);
        let weight = |(usual, features, _): &(usize, &[Feature], T)| {
            let is_on = features.iter().all(|feature| on.contains(*feature));
            usual
                * usize::from(is_on)
                * if features.iter().any(|feature| focus.contains(*feature)) { 4 } else { 1 }
        };
        self.draw.weighted(rows, weight).map(|row| row.2)
    }

    pub fn typed(&self, op: Op, args: Vec<Expr>, ty: Type) -> Expr {
        let mut expr = Expr::new(op, args, ty);
        match self.unit.infer(&mut expr) {
            Ok(()) => expr,
            Err(_) => self.int(1),
        }
    }

    pub fn node<const N: usize>(&self, op: Op, args: [Expr; N]) -> Expr {
        self.typed(op, args.into(), Type::VOID)
    }

    pub fn int(&self, value: i128) -> Expr {
        Expr::int(self.unit.int(), value)
    }

    pub fn count(&self, count: usize) -> Expr {
        self.int(count as i128)
    }

    pub fn var(&self, id: VarId) -> Expr {
        self.node(Op::Var(id), [])
    }

    pub fn binary(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        self.node(Op::Binary(op), [left, right])
    }

    pub fn unary(&self, op: UnaryOp, operand: Expr) -> Expr {
        self.node(Op::Unary(op), [operand])
    }

    pub fn cast(&self, ty: impl Into<Type>, operand: Expr) -> Expr {
        self.typed(Op::Cast, vec![operand], ty.into())
    }

    pub fn member(&self, base: Expr, position: usize) -> Expr {
        self.node(Op::Member(position as u16), [base])
    }

    pub fn step(&mut self, place: Expr, up: bool) -> Expr {
        let postfix = self.maybe(Feature::POSTFIX, 60);
        self.node(Op::Step { up, postfix }, [place])
    }

    pub fn emit(&mut self, stmt: impl Into<Stmt>) {
        self.frame.cost += self.frame.turns;
        self.frame.block.push(stmt.into());
        self.reserved.clear();
    }

    pub fn assign(&mut self, place: Expr, value: Expr) {
        let assignment = self.node(Op::Assign, [place, value]);
        if assignment.assigns() {
            self.emit(assignment);
        }
    }

    pub fn observe(&mut self, value: Expr) {
        self.emit(StmtKind::Observe(value));
    }

    pub fn label(&mut self) -> LabelId {
        self.frame.labels += 1;
        self.frame.labels
    }

    /// What `fill` emits, as a scope of its own.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let (outer, locals, reserved) = (
            std::mem::take(&mut self.frame.block),
            self.frame.locals.len(),
            std::mem::take(&mut self.reserved),
        );
        self.frame.depth += 1;
        fill(self);
        self.frame.depth -= 1;
        self.frame.locals.truncate(locals);
        self.common.clear();
        self.reserved = reserved;
        std::mem::replace(&mut self.frame.block, outer)
    }

    pub fn global(&mut self, var: Var, init: Option<Init>) -> VarId {
        let id = self.unit.add_var(var);
        self.unit.globals.push(StmtKind::Declare(id, init).into());
        self.globals.push(Known { id, depth: 0, counts_below: None });
        id
    }

    pub fn local(&mut self, var: Var, init: Option<Init>) -> VarId {
        let depth = if var.storage == super::tree::Storage::Static { 0 } else { self.frame.depth };
        let id = self.hidden_local(var, init);
        self.frame.locals.push(Known { id, depth, counts_below: None });
        id
    }

    /// A local that the rest of the grammar does not know of.
    pub fn hidden_local(&mut self, var: Var, init: Option<Init>) -> VarId {
        let follows = |last: &Stmt| matches!(last.kind, StmtKind::Declare(last, _) if var.specifiers().is_some() && self.unit.var(last).specifiers() == var.specifiers());
        let joined = self.frame.block.last().is_some_and(follows) && self.maybe(Feature::DECLARATOR_LIST, 50);
        let id = self.unit.add_var(Var { joined, ..var });
        self.emit(StmtKind::Declare(id, init));
        id
    }

    /// A hidden local of this type that starts with this value.
    pub fn temporary(&mut self, ty: impl Into<Type>, value: Expr) -> Expr {
        let id = self.hidden_local(Var::new(ty.into()), Some(Init::Expr(value)));
        self.var(id)
    }
}

/// C89 wants a new block for a declaration that follows a statement.
fn nest_declarations(node: NodeMut<'_>) {
    let NodeMut::Block(block) = node else { return };
    if let Some(late) =
        block.windows(2).position(|pair| !pair[0].is_declaration() && pair[1].is_declaration())
    {
        let rest = block.split_off(late + 1);
        block.push(StmtKind::Block(rest).into());
    }
}
