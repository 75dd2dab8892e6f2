//! Small functions of arithmetic over opaque parameters, for algebraic simplifiers.

use super::shapes::{apart, private};
use crate::Feature as F;
use crate::c::arithmetic::Number;
use crate::c::build::Builder;
use crate::c::tree::{BinaryOp, Expr, Op};
use crate::c::types::{Float, Int, Kind, Rank, Type};

use BinaryOp::{Add, Mul, Sub, Xor};

/// Idioms over parameters of one type. Signed values are so small that few have to be mended.
pub fn integers(builder: &mut Builder<'_>) {
    let is_roomy = |int: &Int| int.bits >= 8 && !matches!(int.rank, Rank::Enum(_));
    let int = Some(builder.any_int(8)).filter(is_roomy).unwrap_or(builder.unit.int());
    let int = int.promoted(&builder.unit.target);
    let mut types = vec![Type::from(int); 4];
    types.extend(
        [Rank::Char, Rank::Short].map(|rank| Type::from(builder.unit.int_of(rank, builder.draw.percent(50)))),
    );
    let argument = |builder: &mut Builder<'_>, ty: &Type| match int.signed || builder.draw.percent(40) {
        true => Expr::int(builder.unit.int(), builder.draw.below(60) as i128 - 12),
        false => builder.literal_for(ty),
    };
    let calls = (0..2).map(|_| types.iter().map(|ty| argument(builder, ty)).collect()).collect();
    apart(builder, &types, calls, |builder, _| {
        for _ in 0..builder.draw.between(8, 20) {
            let value = builder.idiom_of(int);
            let value = if builder.draw.percent(30) { in_steps(builder, value) } else { value };
            builder.observe(value);
        }
    });
}

/// The operands in variables of their own, so that only a later pass can see the whole.
fn in_steps(builder: &mut Builder<'_>, mut value: Expr) -> Expr {
    if matches!(value.op, Op::Binary(_) | Op::Unary(_)) {
        for operand in
            value.args.iter_mut().filter(|operand| !operand.args.is_empty() && !operand.facts.constant)
        {
            *operand = builder.temporary(operand.ty.unqualified(), operand.take());
        }
    }
    value
}

pub fn floats(builder: &mut Builder<'_>) {
    let types = vec![Type::from(builder.float()); 3];
    let arguments =
        (0..3).map(|_| Expr::int(builder.unit.int(), builder.draw.below(16) as i128 - 6)).collect();
    apart(builder, &types, vec![arguments], |builder, params| {
        for _ in 0..builder.draw.between(4, 9) {
            let value = builder.float_idiom_of(params[0].ty.clone());
            builder.observe(value);
        }
    });
}

/// A recurrence over complex numbers, which are split into their parts only after the first passes.
pub fn complex(builder: &mut Builder<'_>) {
    let float = builder.float().max(Float::Single);
    let ty = Type::from(Kind::Complex(float));
    let small = |builder: &mut Builder<'_>| {
        let [real, imaginary] = [0, 1].map(|_| builder.draw.below(7) as f64 - 3.0);
        let imaginary = if builder.has(F::COMPLEX_PART) { imaginary } else { 0.0 };
        Expr::number(&ty, Number::Complex(real, imaginary)).unwrap_or(builder.int(1))
    };
    let arguments = vec![small(builder), small(builder), builder.int(2)];
    apart(
        builder,
        &[ty.clone(), ty.clone(), builder.unit.int().into()],
        vec![arguments],
        |builder, params| {
            let value = builder.temporary(ty.clone(), params[0].clone());
            builder.count_up(params[2].clone(), 2, |builder, _| {
                let (op, factor) = (builder.operator(&[Add, Sub]), builder.draw.pick(params).clone());
                let product = builder.binary(Mul, value.clone(), factor);
                builder.assign(value.clone(), builder.binary(op, product, params[1].clone()));
            });
            builder.observe(value);
        },
    );
}

/// Arithmetic in two words: high halves of products, and sums with their carries.
pub fn double_words(builder: &mut Builder<'_>) {
    let signed = builder.draw.percent(25);
    let [word, wide] = [Rank::LongLong, Rank::Int128].map(|rank| builder.unit.int_of(rank, signed));
    let types = vec![Type::from(word); 3];
    let arguments = types.iter().map(|ty| builder.literal_for(ty)).collect();
    apart(builder, &types, vec![arguments], |builder, params| {
        for _ in 0..builder.draw.between(2, 4) {
            let [left, right, carry] = [0, 1, 2].map(|_| builder.draw.pick(params).clone());
            let op = builder.operator(&[Mul, Mul, Add, Sub]);
            let mut whole = builder.binary(op, builder.cast(wide, left), right);
            if builder.draw.percent(30) {
                whole = builder.binary(Add, whole, carry.clone());
            }
            let high =
                builder.cast(word, builder.binary(BinaryOp::Shr, whole, builder.count(word.bits.into())));
            builder.observe(high.clone());
            builder.emit(builder.node(Op::CompoundAssign(Xor), [carry, high]));
        }
    });
}

pub fn pointers(builder: &mut Builder<'_>) {
    let (element, offset) = (Type::from(builder.ordinary_int()), builder.unit.int_of(Rank::Long, true));
    let array = private(builder, element.clone().array(16), false);
    let types = [vec![element.pointer(); 3], vec![offset.into(); 2]].concat();
    let mut arguments: Vec<Expr> = (0..5).map(|_| builder.small_constant(4)).collect();
    arguments[..3].iter_mut().for_each(|at| *at = builder.binary(Add, array.clone(), at.take()));
    apart(builder, &types, vec![arguments], |builder, params| {
        for _ in 0..builder.draw.between(4, 9) {
            let value = builder.pointer_idiom(offset, &params[..3]);
            builder.observe(value);
        }
    });
}
