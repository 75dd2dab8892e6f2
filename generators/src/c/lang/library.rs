//! String literals, and the library functions and builtins that compilers expand.

use super::objects::object;
use crate::Feature as F;
use crate::c::build::Builder;
use crate::c::tree::{BinaryOp, Builtin, Encoding, Expr, Init, Op, Var};
use crate::c::types::{Qualifiers, Rank, Type};

fn apply<const N: usize>(builder: &Builder<'_>, builtin: Builtin, arguments: [Expr; N]) -> Expr {
    builder.node(Op::Builtin(builtin), arguments)
}

fn some_string(builder: &mut Builder<'_>, encoding: Encoding) -> Expr {
    let length = builder.draw.between(usize::from(!builder.has(F::EMPTY_STRING)), 9);
    builder.string(encoding, length)
}

pub fn strings(builder: &mut Builder<'_>) {
    let encodings: &[(usize, &[F], Encoding)] = &[
        (12, &[], Encoding::Plain),
        (2, &[F::WIDE_STRING], Encoding::Wide),
        (1, &[F::UNICODE_STRING], Encoding::Utf16),
        (1, &[F::UNICODE_STRING], Encoding::Utf32),
    ];
    let encoding = builder.choose(encodings).unwrap_or(Encoding::Plain);
    let literal = some_string(builder, encoding);
    builder.observe(builder.node(Op::SizeOfExpr, [literal.clone()]));
    let index = builder.small_constant(literal.ty.length().unwrap_or(1));
    let unit = builder.element(literal.clone(), index);
    builder.observe(unit);
    let id = builder.hidden_local(
        Var { open_bound: builder.has(F::OPEN_BOUND), ..Var::new(literal.ty.clone()) },
        Some(Init::Expr(literal.clone())),
    );
    let array = builder.var(id);
    if encoding != Encoding::Plain || !builder.has(F::LIBRARY_CALL) {
        return builder.observe_all(array);
    }
    let char = Type::from(builder.unit.int_of(Rank::PlainChar, true));
    let text = match builder.draw.below(3) {
        0 => literal,
        1 => builder.temporary(char.clone().qualified(Qualifiers::CONST).pointer(), literal),
        _ => array,
    };
    let (other, op) = (
        if builder.draw.percent(30) { text.clone() } else { some_string(builder, encoding) },
        builder.operator(&BinaryOp::COMPARISONS),
    );
    let wanted = Expr::int(builder.unit.int(), (*builder.draw.pick(b"abcx\0")).into());
    builder.observe(apply(builder, Builtin::Strlen, [text.clone()]));
    builder.observe(apply(builder, Builtin::Strcmp(op), [text.clone(), other]));
    builder.observe(builder.binary(
        BinaryOp::Ne,
        apply(builder, Builtin::Strchr, [text.clone(), wanted]),
        builder.int(0),
    ));
    let buffer = builder.hidden_local(Var::new(char.array(12)), None);
    builder.observe(apply(
        builder,
        Builtin::Strlen,
        [apply(builder, Builtin::Strcpy, [builder.var(buffer), text])],
    ));
}

/// Copies, fills and compares runs of bytes, of constant and of opaque length.
pub fn memory(builder: &mut Builder<'_>) {
    let (element, length) = (builder.ordinary_int(), builder.draw.between(2, 8));
    let ty = Type::from(element).array(length);
    let (first, second) = (object(builder, ty.clone()), object(builder, ty));
    for _ in 0..builder.draw.between(1, 3) {
        let count = builder.draw.between(1, length);
        let bytes = count * element.size()
            - builder.draw.below(element.size()) * usize::from(builder.draw.percent(25));
        let bytes = builder.hide(builder.count(bytes), 30);
        let within = |builder: &mut Builder<'_>, array: &Expr| match builder.draw.below(length - count + 1) {
            0 => array.clone(),
            offset => builder.binary(BinaryOp::Add, array.clone(), builder.count(offset)),
        };
        let (to, from, overlapping) =
            (within(builder, &first), within(builder, &second), within(builder, &first));
        let (op, fill) =
            (builder.operator(&BinaryOp::COMPARISONS), *builder.draw.pick(&[0, 0, 1, -1, 0x1a5]));
        match builder.draw.below(4) {
            0 => builder.emit(apply(builder, Builtin::Memcpy, [to, from, bytes])),
            1 => builder.emit(apply(builder, Builtin::Memmove, [to, overlapping, bytes])),
            2 => builder.emit(apply(builder, Builtin::Memset, [to, builder.int(fill), bytes])),
            _ => builder.observe(apply(builder, Builtin::Memcmp(op), [to, from, bytes])),
        }
    }
    builder.observe_all(first);
}

pub fn builtins(builder: &mut Builder<'_>) {
    const BUILTINS: &[(usize, &[F], Builtin)] = &[
        (1, &[F::BIT_BUILTIN], Builtin::Popcount),
        (1, &[F::BIT_BUILTIN], Builtin::Parity),
        (1, &[F::BIT_BUILTIN], Builtin::Clz),
        (1, &[F::BIT_BUILTIN], Builtin::Ctz),
        (1, &[F::BIT_BUILTIN], Builtin::Ffs),
        (2, &[F::BYTE_SWAP], Builtin::ByteSwap),
        (1, &[F::LIBRARY_CALL], Builtin::Abs),
        (1, &[F::EXPECT], Builtin::Expect),
        (1, &[F::OVERFLOW_BUILTIN], Builtin::Overflow(BinaryOp::Add)),
        (1, &[F::OVERFLOW_BUILTIN], Builtin::Overflow(BinaryOp::Sub)),
        (2, &[F::OVERFLOW_BUILTIN], Builtin::Overflow(BinaryOp::Mul)),
    ];
    let operand = |builder: &mut Builder<'_>| {
        let ty = builder.ordinary_int().into();
        let value = builder.literal(&ty);
        if builder.draw.percent(70) { builder.temporary(ty, value) } else { value }
    };
    for _ in 0..builder.draw.between(1, 3) {
        let (Some(builtin), first) = (builder.choose(BUILTINS), operand(builder)) else { return };
        match builtin {
            Builtin::Overflow(_) => {
                let (second, ty) = (operand(builder), builder.ordinary_int());
                let result = builder.temporary(ty, builder.int(0));
                builder.observe(apply(
                    builder,
                    builtin,
                    [first, second, builder.node(Op::AddressOf, [result.clone()])],
                ));
                builder.observe(result);
            }
            Builtin::Expect => builder.observe(apply(builder, builtin, [first, builder.int(0)])),
            _ => builder.observe(apply(builder, builtin, [first])),
        }
    }
}
