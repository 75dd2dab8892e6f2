//! Small functions over opaque parameters, each in a shape that one optimization looks for.

use crate::Feature as F;
use crate::c::build::{Access, Builder};
use crate::c::record::{Field, Record};
use crate::c::tree::{BinaryOp, Expr, Op, StmtKind, Var};
use crate::c::types::{Rank, Type};

use BinaryOp::{Add, Eq, Lt, Mul, Or, Shl, Sub, Xor};

/// Builds a function that sees only its parameters, and calls it with each list of arguments.
pub fn apart(
    builder: &mut Builder<'_>,
    types: &[Type],
    calls: Vec<Vec<Expr>>,
    fill: impl FnOnce(&mut Builder<'_>, &[Expr]),
) {
    let globals = std::mem::take(&mut builder.globals);
    let callee = builder.function(
        Type::VOID,
        types.iter().cloned().map(Var::new).collect(),
        false,
        |builder, _, params| {
            fill(builder, &params.iter().map(|param| builder.var(*param)).collect::<Vec<_>>());
        },
    );
    builder.globals = globals;
    builder.unit.functions[usize::from(callee.id)].style.noinline = builder.maybe(F::NOINLINE, 80);
    // Now and then the later calls go to a copy, which the compiler may fold back into one.
    let is_small = callee.cost < 8 && calls.len() > 1;
    let copy = if is_small && builder.draw.percent(40) {
        builder.unit.add_function(builder.unit.function(callee.id).clone())
    } else {
        callee.id
    };
    for (position, arguments) in calls.into_iter().enumerate() {
        builder.emit(builder.call_with(if position == 0 { callee.id } else { copy }, arguments));
    }
}

/// A global that only this shape knows of.
pub fn private(builder: &mut Builder<'_>, ty: Type, filled: bool) -> Expr {
    let init = filled.then(|| builder.plain_initializer(&ty, 0));
    let id = builder.global(Var::new(ty), init);
    builder.globals.retain(|known| known.id != id);
    builder.var(id)
}

/// Two loops with bounds from outside, over a matrix in either order and over two vectors.
pub fn loop_nest(builder: &mut Builder<'_>) {
    const SIDE: usize = 24;
    let (element, int) = (Type::from(builder.ordinary_int()), Type::from(builder.unit.int()));
    let matrix = private(builder, element.clone().array(SIDE).array(SIDE), false);
    let vectors = [0, 1].map(|_| private(builder, element.clone().array(SIDE), false));
    let sides = [builder.draw.between(2, 4), builder.draw.between(3, 9)];
    let arguments = vec![builder.count(sides[0]), builder.count(sides[1]), builder.small_constant(5)];
    let index =
        |builder: &Builder<'_>, array: &Expr, at: &Expr| builder.node(Op::Index, [array.clone(), at.clone()]);
    apart(builder, &[int.clone(), int.clone(), int], vec![arguments], |builder, params| {
        builder.frame.locals.clear();
        builder.count_up(params[1].clone(), sides[1], |builder, at| {
            builder
                .assign(index(builder, &vectors[0], &at), builder.binary(Xor, at.clone(), params[2].clone()))
        });
        for _ in 0..builder.draw.between(1, 2) {
            builder.count_up(params[0].clone(), sides[0], |builder, outer| {
                builder.count_up(params[1].clone(), sides[1], |builder, inner| {
                    let part = |builder: &mut Builder<'_>| {
                        let next = builder.binary(Add, inner.clone(), builder.int(1));
                        let (along, vector) = (
                            if builder.draw.percent(25) { &next } else { &inner },
                            builder.draw.pick(&vectors).clone(),
                        );
                        match builder.draw.below(5) {
                            0 => index(builder, &index(builder, &matrix, &outer), along),
                            1 => index(builder, &index(builder, &matrix, along), &outer),
                            2 => index(builder, &vector, &outer),
                            _ => index(builder, &vector, along),
                        }
                    };
                    let (target, op, parts) = (
                        part(builder),
                        builder.operator(&[Add, Add, Sub, Xor, Mul]),
                        [part(builder), part(builder)],
                    );
                    let [left, right] = parts;
                    let work = builder
                        .node(Op::CompoundAssign(Add), [target.clone(), builder.binary(op, left, right)]);
                    match builder.draw.below(8) {
                        // A loop that can be split in two, and one with a fill that can be taken out.
                        0 => builder.emit(StmtKind::If(
                            builder.binary(Lt, inner, params[2].clone()),
                            vec![work.into()],
                            vec![builder.node(Op::Assign, [target, outer]).into()],
                        )),
                        1 => {
                            builder.emit(work);
                            builder.assign(index(builder, &vectors[1], &inner), builder.int(0));
                        }
                        _ => builder.emit(work),
                    }
                });
            });
        }
    });
    builder.count_up(builder.count(sides[1]), sides[1], |builder, at| {
        let one = builder.int(1);
        let cells = [
            index(builder, &index(builder, &matrix, &at), &one),
            index(builder, &index(builder, &matrix, &one), &at),
        ];
        cells
            .into_iter()
            .chain(vectors.iter().map(|vector| index(builder, vector, &at)))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|cell| builder.observe(cell));
    });
}

/// A short loop of stores inside a longer one, which reads a part of them back, perhaps as another type.
pub fn forwarding(builder: &mut Builder<'_>) {
    let (int, length) = (Type::from(builder.unit.int()), *builder.draw.pick(&[4, 8, 16, 24, 24, 32]));
    let [written, read] = [builder.ordinary_int(), builder.ordinary_int()].map(Type::from);
    let source = private(builder, written.clone().array(length), true);
    let [stored, loaded] = if builder.maybe(F::UNION, 50) {
        let fields = [written, read].map(|element| Field::new(element.array(length))).to_vec();
        let both = builder.unit.add_record(Record { is_union: true, fields, ..Record::default() });
        let both = private(builder, both, false);
        [0, 1].map(|member| builder.member(both.clone(), member))
    } else {
        let array = private(builder, written.array(length), false);
        [array.clone(), array]
    };
    apart(builder, &[int], vec![vec![builder.int(2)]], |builder, params| {
        builder.count_up(params[0].clone(), 2, |builder, outer| {
            builder.count_up(builder.count(length), length, |builder, at| {
                let op = builder.operator(&[Add, Sub, Xor]);
                let value = builder.binary(op, builder.node(Op::Index, [source.clone(), at.clone()]), outer);
                builder.assign(builder.node(Op::Index, [stored, at]), value);
            });
            let at = builder.small_constant(length.div_ceil(8) + 1);
            builder.observe(builder.node(Op::Index, [loaded, at]));
        });
    });
}

/// A word put together from neighbouring bytes, in either order.
pub fn byte_assembly(builder: &mut Builder<'_>) {
    let (byte, word) =
        (Type::from(builder.unit.int_of(Rank::Char, false)), builder.unit.int_of(Rank::Long, false));
    let bytes = private(builder, byte.clone().array(8), true);
    apart(builder, &[byte.pointer()], vec![vec![bytes]], |builder, params| {
        for _ in 0..2 {
            let (count, reversed) = ((2 << builder.draw.below(3)).min(word.size()), builder.draw.percent(50));
            let ty = builder.unit.int_of(if count == 8 { Rank::Long } else { Rank::Int }, false);
            let piece = |at: usize| {
                let loaded = builder.node(
                    Op::Index,
                    [params[0].clone(), builder.count(if reversed { count - 1 - at } else { at })],
                );
                builder.binary(Shl, builder.cast(ty, loaded), builder.count(8 * at))
            };
            let whole = (1..count).map(piece).fold(piece(0), |whole, next| builder.binary(Or, whole, next));
            builder.observe(if count == 2 {
                builder.cast(builder.unit.int_of(Rank::Short, false), whole)
            } else {
                whole
            });
        }
    });
}

/// Branches that can become a table, a switch, a trap or straight code.
pub fn selection(builder: &mut Builder<'_>) {
    let int = Type::from(builder.unit.int());
    let pair =
        builder.unit.add_record(Record { fields: vec![Field::new(int.clone()); 2], ..Record::default() });
    let object = private(builder, pair.clone(), true);
    let addresses =
        [object.clone(), builder.member(object, 1)].map(|place| builder.node(Op::AddressOf, [place]));
    let calls =
        (0..3).map(|_| [builder.small_constant(6)].into_iter().chain(addresses.clone()).collect()).collect();
    apart(builder, &[int.clone(), pair.pointer(), int.clone().pointer()], calls, |builder, params| {
        let (key, pair, result) = (
            &params[0],
            builder.node(Op::Deref, [params[1].clone()]),
            builder.temporary(int.clone(), builder.int(0)),
        );
        let set = |builder: &mut Builder<'_>| {
            let value = builder.small_constant(200);
            builder.assign(result.clone(), value);
        };
        match builder.draw.below(8) {
            0 if builder.has(F::SWITCH) => {
                let arm = |at| {
                    [StmtKind::Case(vec![builder.int(at)]).into()]
                        .into_iter()
                        .chain(builder.block(set))
                        .chain([StmtKind::Break.into()])
                };
                let body = (0..6).flat_map(arm).collect();
                builder.emit(StmtKind::Switch(key.clone(), body));
            }
            1 => {
                let chain = (0..6).fold(Vec::new(), |rest, at| {
                    vec![
                        StmtKind::If(
                            builder.binary(Eq, key.clone(), builder.int(at)),
                            builder.block(set),
                            rest,
                        )
                        .into(),
                    ]
                });
                chain.into_iter().for_each(|stmt| builder.emit(stmt));
            }
            2 => builder.assign(
                result.clone(),
                builder.node(
                    Op::Conditional,
                    [key.clone(), builder.member(pair.clone(), 0), builder.member(pair, 1)],
                ),
            ),
            3 => {
                // A path that never runs, and would use a null pointer if it did.
                builder.emit_if(
                    builder.binary(Lt, builder.int(9), key.clone()),
                    builder.node(Op::Assign, [params[1].clone(), builder.int(0)]),
                );
                builder.assign(result.clone(), builder.member(pair, 1));
            }
            4 => {
                let (other, op) = (
                    builder.temporary(int.clone(), builder.member(pair, 0)),
                    builder.operator(&BinaryOp::COMPARISONS),
                );
                let sign = builder.node(
                    Op::Conditional,
                    [builder.binary(Lt, key.clone(), other.clone()), builder.int(-1), builder.int(1)],
                );
                let order = builder.temporary(
                    int.clone(),
                    builder.node(
                        Op::Conditional,
                        [builder.binary(Eq, key.clone(), other), builder.int(0), sign],
                    ),
                );
                builder.assign(result.clone(), builder.binary(op, order, builder.int(0)));
            }
            5 => {
                let (dividend, divisor) = (
                    builder.member(pair, 0),
                    builder.temporary(int.clone(), builder.binary(Or, key.clone(), builder.int(1))),
                );
                let [quotient, rest] = [BinaryOp::Div, BinaryOp::Rem]
                    .map(|op| builder.binary(op, dividend.clone(), divisor.clone()));
                builder.assign(result.clone(), builder.binary(Xor, quotient, rest));
            }
            6 => {
                // Once the choice is made of values, the local no longer needs an address.
                let own = builder.temporary(int.clone(), key.clone());
                let (far, near) = (params[2].clone(), builder.node(Op::AddressOf, [own]));
                let chosen = builder
                    .node(Op::Conditional, [builder.binary(Lt, builder.int(2), key.clone()), far, near]);
                builder.assign(result.clone(), builder.node(Op::Deref, [chosen]));
            }
            _ => {
                let init = builder.plain_initializer(&int.clone().array(8), 0);
                let table = builder.local(Var::new(int.clone().array(8)), Some(init));
                let cell = builder.node(Op::Index, [builder.var(table), key.clone()]);
                builder.emit_if(
                    builder.binary(Lt, cell.clone(), key.clone()),
                    builder.node(Op::Assign, [cell, key.clone()]),
                );
                let read = builder.descend(builder.var(table), Access::Read, &Type::is_int);
                read.into_iter().for_each(|read| builder.assign(result.clone(), read));
            }
        }
        builder.observe(result.clone());
    });
}
