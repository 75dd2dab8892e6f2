//! Long loops over arrays of mixed types, in the forms that vectorizers know.

use super::shapes::{apart, private};
use crate::Feature as F;
use crate::c::build::{Access, Builder, Known};
use crate::c::record::{Field, Record};
use crate::c::tree::{BinaryOp, Expr, Init, Op, StmtKind, UnaryOp, Var};
use crate::c::types::{Float, Rank, Type};

use BinaryOp::{Add, And, Eq, Gt, Lt, Mul, Or, Shl, Shr, Sub, Xor};

/// Just past the usual vector lengths, so that a vector body and its remainder both run.
const TURNS: [usize; 10] = [4, 7, 9, 16, 17, 19, 24, 33, 37, 66];
/// How far past the counter a loop may reach into its arrays.
const SLACK: usize = 2;
const LONGEST_ARRAY: usize = 72;

/// What the statements of one loop share.
struct Sweep {
    turns: usize,
    /// How many neighbouring elements belong to one turn.
    group: usize,
    /// Stands in for the size of a group, and is known only at run time.
    stride: Option<Expr>,
    inputs: Vec<Expr>,
    outputs: Vec<Expr>,
    /// Declared before the loop, and observed after it.
    totals: Vec<Expr>,
    /// The same, but these also feed the loop's expressions.
    carried: Vec<Expr>,
}

type Lane = fn(&Sweep, &mut Builder<'_>, &Expr);

const LANES: &[(usize, &[F], Lane)] = &[
    (12, &[], Sweep::store),
    (8, &[], Sweep::reduce),
    (3, &[F::IF], Sweep::keep_last),
    (6, &[F::IF], Sweep::masked),
    (4, &[], Sweep::interleave),
    (3, &[F::IF, F::BREAK], Sweep::leave),
    (1, &[], Sweep::nest),
];

fn element_type(builder: &mut Builder<'_>, usual: &Type) -> Type {
    let rows: &[(usize, &[F], u8)] = &[
        (20, &[], 0),
        (24, &[], 1),
        (4, &[F::BOOL], 2),
        (2, &[F::FLOATING, F::FLOAT], 3),
        (5, &[F::STRUCT], 4),
    ];
    match builder.choose(rows) {
        Some(1) => builder.ordinary_int().into(),
        Some(2) => builder.unit.int_of(Rank::Bool, false).into(),
        Some(3) => (*builder.draw.pick(&[Float::Single, Float::Double])).into(),
        Some(4) => {
            let is_tight = builder.maybe(F::BIT_FIELD, 45);
            let field = |builder: &mut Builder<'_>| match builder.draw.percent(75) {
                true if is_tight => builder.bit_field(),
                true => Field::new(usual.clone()),
                false => Field::new(builder.ordinary_int().into()),
            };
            let fields = (0..builder.draw.between(2, 3)).map(|_| field(builder)).collect();
            builder.unit.add_record(Record { fields, ..Record::default() })
        }
        _ => usual.clone(),
    }
}

/// A few functions with one loop each, over the same arrays.
pub fn sweeps(builder: &mut Builder<'_>) {
    let turns = *builder.draw.pick(&TURNS);
    let group = (*builder.draw.pick(&[1, 1, 2, 2, 3, 4, 5, 8])).min(LONGEST_ARRAY / turns);
    let usual = Type::from(builder.ordinary_int());
    let mut array = |filled| {
        let ty = element_type(builder, &usual).array(turns * group + SLACK);
        private(builder, ty, filled)
    };
    let (inputs, outputs) = (vec![array(true), array(true), array(true)], vec![array(false), array(false)]);
    for _ in 0..builder.draw.between(2, 4) {
        let (inputs, outputs) = (inputs.clone(), outputs.clone());
        Sweep { turns, group, stride: None, inputs, outputs, totals: Vec::new(), carried: Vec::new() }
            .call(builder);
    }
    outputs.into_iter().for_each(|output| builder.observe_all(output));
}

impl Sweep {
    /// The function's parameters are the count, an invariant, a stride, and perhaps where to write.
    fn call(mut self, builder: &mut Builder<'_>) {
        let mut types: Vec<Type> = (0..3).map(|_| builder.ordinary_int().into()).collect();
        if builder.draw.percent(70) {
            types[2] = builder.unit.int().into();
        }
        let stride = builder.draw.between(1, self.group);
        let count = self.turns - builder.draw.below(3);
        let mut arguments = vec![builder.count(count), builder.literal_for(&types[1]), builder.count(stride)];
        if builder.maybe(F::POINTER, 25) {
            // It may be an input, which only a test at run time can tell.
            let target = builder.draw.pick(&[&self.outputs[0], &self.outputs[0], &self.inputs[0]]).to_owned();
            types.push(target.ty.decayed());
            arguments.push(target.clone());
        }
        apart(builder, &types, vec![arguments], |builder, params| {
            if let Some(pointer) = params.get(3) {
                self.outputs[0] = pointer.clone();
                builder.frame.locals.pop();
            }
            builder.frame.locals[0].counts_below = Some(self.turns + 1);
            builder.frame.locals[2].counts_below = Some(self.group + 1);
            self.stride = builder.draw.percent(25).then(|| params[2].clone());
            // The grammar may read the inputs, but writes nothing and calls nothing.
            let callees = std::mem::take(&mut builder.callees);
            builder.frame.pure = true;
            for input in &self.inputs {
                if let Op::Var(id) = input.op {
                    builder.globals.push(Known { id, depth: 0, counts_below: None });
                }
            }
            self.run(builder, params[0].clone());
            builder.callees = callees;
        });
    }

    fn run(&mut self, builder: &mut Builder<'_>, count: Expr) {
        for _ in 0..builder.draw.between(1, 2) {
            let (ty, start) = (builder.any_int(4), builder.leaf());
            let ty = if matches!(ty.rank, Rank::Enum(_)) { builder.unit.int() } else { ty };
            self.totals.push(builder.temporary(ty, start));
        }
        for _ in 0..*builder.draw.pick(&[0, 0, 1, 1, 2]) {
            let (ty, start) = (builder.ordinary_int(), builder.leaf());
            let id = builder.local(Var::new(ty.into()), Some(Init::Expr(start)));
            self.carried.push(builder.var(id));
        }
        let body = |builder: &mut Builder<'_>, counter: Expr| self.turn(builder, &counter);
        match builder.draw.below(10) {
            0..4 => builder.count_up(count, self.turns, body),
            4 => builder.count_up(builder.int(2), 2, |builder, _| builder.count_up(count, self.turns, body)),
            _ => builder.counted_loop(self.turns, body),
        }
        self.totals.iter().chain(&self.carried).for_each(|value| builder.observe(value.clone()));
    }

    fn turn(&self, builder: &mut Builder<'_>, counter: &Expr) {
        // Loaded values stand in for the arrays, so that idioms form over them.
        let globals = builder.draw.percent(60).then(|| std::mem::take(&mut builder.globals));
        for _ in 0..builder.draw.between(2, 3) {
            let value = self.load(builder, counter);
            builder.local(Var::new(value.ty.unqualified()), Some(Init::Expr(value)));
        }
        for _ in 0..*builder.draw.pick(&[1, 1, 2, 2, 3]) {
            self.lane(builder, counter);
        }
        self.carried.iter().for_each(|carried| self.advance(builder, carried.clone(), counter));
        globals.into_iter().for_each(|globals| builder.globals = globals);
    }

    fn lane(&self, builder: &mut Builder<'_>, counter: &Expr) {
        builder.choose(LANES).into_iter().for_each(|lane| lane(self, builder, counter));
    }

    /// A number in the array's element at this index.
    fn cell(builder: &mut Builder<'_>, array: &Expr, index: Expr) -> Expr {
        let element = builder.node(Op::Index, [array.clone(), index]);
        builder.descend(element.clone(), Access::Read, &Type::is_arithmetic).unwrap_or(element)
    }

    fn grouped(&self, builder: &Builder<'_>, counter: &Expr, position: usize) -> Expr {
        let scaled = builder.binary(Mul, counter.clone(), builder.count(self.group));
        builder.binary(Add, if self.group == 1 { counter.clone() } else { scaled }, builder.count(position))
    }

    fn index(&self, builder: &mut Builder<'_>, counter: &Expr) -> Expr {
        if let Some(stride) = self.stride.clone().filter(|_| builder.draw.percent(50)) {
            return builder.binary(Mul, counter.clone(), stride);
        }
        match builder.draw.below(20) {
            0 | 1 => {
                let shift = builder.draw.between(1, SLACK);
                builder.binary(Add, counter.clone(), builder.count(shift))
            }
            2 => builder.binary(Sub, builder.count(self.turns), counter.clone()),
            3..6 => {
                let position = builder.draw.below(self.group);
                self.grouped(builder, counter, position)
            }
            6 if builder.draw.percent(50) => {
                let anywhere = builder.opaque();
                builder.bounded(anywhere, 1 << self.turns.ilog2())
            }
            _ => counter.clone(),
        }
    }

    fn load(&self, builder: &mut Builder<'_>, counter: &Expr) -> Expr {
        let arrays = if builder.draw.percent(90) { &self.inputs } else { &self.outputs };
        let (array, index) = (builder.draw.pick(arrays), self.index(builder, counter));
        let cell = Self::cell(builder, array, index);
        if cell.facts.vague { builder.cast(cell.ty.unqualified(), cell) } else { cell }
    }

    fn value(&self, builder: &mut Builder<'_>, counter: &Expr) -> Expr {
        match builder.draw.below(10) {
            0 | 1 => self.load(builder, counter),
            2..5 => {
                let int = builder.ordinary_int();
                builder.idiom_of(int)
            }
            _ => {
                let depth = builder.draw.between(1, 2);
                builder.integer(depth)
            }
        }
    }

    fn store(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let (array, index) = (builder.draw.pick(&self.outputs), self.index(builder, counter));
        let (place, value) = (Self::cell(builder, array, index), self.value(builder, counter));
        let op = builder.operator(&[Add, Sub, Xor, Or, And]);
        let op = if builder.draw.percent(30) { Op::CompoundAssign(op) } else { Op::Assign };
        builder.emit(builder.node(op, [place, value]));
    }

    /// A sum of values, products or distances, or an extreme.
    fn reduce(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let total = builder.draw.pick(&self.totals).clone();
        let [left, right] = [self.load(builder, counter), self.load(builder, counter)];
        let term = match builder.draw.below(8) {
            0 => builder.binary(Mul, left, right),
            1 => {
                let distance = builder.binary(Sub, left, right);
                let is_negative = builder.binary(Lt, distance.clone(), builder.int(0));
                let negated = builder.unary(UnaryOp::Negate, distance.clone());
                builder.node(Op::Conditional, [is_negative, negated, distance])
            }
            2 => builder.condition(1),
            _ => self.value(builder, counter),
        };
        match builder.operator(&[Add, Add, Add, Sub, Xor, Or, And, Mul, Lt, Gt]) {
            op if op.compares() && !term.facts.effects => {
                let wins = builder.binary(op, term.clone(), total.clone());
                builder.assign(total.clone(), builder.node(Op::Conditional, [wins, term, total]));
            }
            op if op.compares() => builder.assign(total, term),
            op => builder.emit(builder.node(Op::CompoundAssign(op), [total, term])),
        }
    }

    fn keep_last(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let (total, condition) = (builder.draw.pick(&self.totals).clone(), builder.condition(1));
        let kept = if builder.draw.percent(40) { counter.clone() } else { builder.leaf() };
        builder.emit_if(condition, builder.node(Op::Assign, [total, kept]));
    }

    fn masked(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let depth = builder.draw.between(1, 2);
        let condition = builder.condition(depth);
        builder.branch(condition, &|builder| self.lane(builder, counter));
    }

    /// Like work on each element of a group, with its operands permuted and now and then a gap.
    fn interleave(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let (output, total) = (builder.draw.pick(&self.outputs), builder.draw.pick(&self.totals));
        let sources = [builder.draw.pick(&self.inputs), builder.draw.pick(&self.inputs)];
        let (op, manner) = (builder.operator(&[Add, Sub, Mul, Xor, And, Or]), builder.draw.below(6));
        for position in 0..self.group {
            if position > 0 && builder.draw.percent(8) {
                continue;
            }
            let other = if manner % 2 == 0 { position } else { builder.draw.below(self.group) };
            let [own, other] = [position, other].map(|at| self.grouped(builder, counter, at));
            let left = Self::cell(builder, sources[0], other);
            let right = match manner {
                0 | 1 => builder.constant(),
                _ => Self::cell(builder, sources[1], own.clone()),
            };
            let value = builder.binary(if op == Add && position % 2 == 1 { Sub } else { op }, left, right);
            if manner > 3 && total.ty.is_int() && self.totals.len() > 1 {
                builder.emit(builder.node(Op::CompoundAssign(Add), [total.clone(), value]));
            } else {
                let place = Self::cell(builder, output, own);
                builder.assign(place, value);
            }
        }
    }

    /// An exit that is taken late, when the loop meets a value that it has been looking for.
    fn leave(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let (array, late) =
            (builder.draw.pick(&self.inputs), builder.draw.between(self.turns / 2, self.turns));
        let here = Self::cell(builder, array, counter.clone());
        let sought = match builder.draw.percent(75) {
            true => Self::cell(builder, array, builder.count(late)),
            false => builder.leaf(),
        };
        let then = builder.block(|builder| {
            if builder.draw.percent(50) {
                let (total, found) = (builder.draw.pick(&self.totals), builder.leaf());
                builder.assign(total.clone(), if found.is_literal() { counter.clone() } else { found });
            }
            builder.emit(StmtKind::Break);
        });
        let op = builder.operator(&[Eq, Eq, Eq, Gt]);
        builder.emit(StmtKind::If(builder.binary(op, here, sought), then, Vec::new()));
    }

    /// A short inner loop, to be unrolled or to stay inside a vectorized outer one.
    fn nest(&self, builder: &mut Builder<'_>, counter: &Expr) {
        let turns = builder.draw.between(2, 3);
        builder.count_up(builder.count(turns), turns, |builder, _| {
            let steps = [Self::store, Self::reduce];
            builder.draw.pick(&steps)(self, builder, counter)
        });
    }

    /// An induction, linear or not, or the value of this turn for the next.
    fn advance(&self, builder: &mut Builder<'_>, carried: Expr, counter: &Expr) {
        let amount = builder.draw.between(1, 5);
        match builder.draw.below(8) {
            0 => builder.assign(carried.clone(), builder.unary(UnaryOp::Negate, carried)),
            1..3 => {
                let value = self.load(builder, counter);
                builder.assign(carried, value);
            }
            _ => {
                let op = builder.operator(&[Add, Add, Sub, Mul, Shl, Shr, Xor]);
                builder.emit(builder.node(Op::CompoundAssign(op), [carried, builder.count(amount)]));
            }
        }
    }
}
