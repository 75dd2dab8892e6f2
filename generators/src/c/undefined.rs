//! Tests that the evaluator names each kind of undefined behaviour, and lets its valid twin pass.

use super::build::Builder;
use super::check::check;
use super::eval;
use super::fault::Fault;
use super::record::{Field, Packing, Record};
use super::tree::{BinaryOp, Builtin, Encoding, Expr, Init, Loop, LoopForm, Op, StmtKind, UnaryOp, Var};
use super::types::{Float, Length, Qualifiers, Rank, Type};
use crate::draw::Draw;
use crate::{FeatureSet, Profile, Target};

use BinaryOp::{Add, Div, Lt, Mul, Rem, Shl, Sub};

fn outcome(target: Target, fill: impl FnOnce(&mut Builder<'_>)) -> Result<Vec<i128>, Fault> {
    let profile = Profile { target, ..Profile::default() };
    let mut builder = Builder::new(&profile, FeatureSet::EMPTY, Draw::seeded("test", 0, 0), 0);
    fill(&mut builder);
    let mut unit = builder.finish();
    let mut repairs = Vec::new();
    let nodes = check(&mut unit, &mut repairs);
    let run = eval::run(&unit, nodes, false);
    let faults =
        repairs.into_iter().chain(run.incidents.iter().map(|incident| incident.fault)).chain(run.fatal);
    faults.into_iter().next().map_or(Ok(run.observed.iter().map(|(_, value)| *value).collect()), Err)
}

/// `fill` builds the faulty program when told to, and otherwise its valid twin.
#[track_caller]
fn catches(fault: Fault, shown: i128, fill: impl Fn(&mut Builder<'_>, bool)) {
    assert_eq!(outcome(Target::LP64, |b| fill(b, true)), Err(fault));
    assert_eq!(outcome(Target::LP64, |b| fill(b, false)), Ok(vec![shown]));
}

/// Unlike the builder's own, this keeps what does not type.
fn raw<const N: usize>(op: Op, args: [Expr; N]) -> Expr {
    Expr::new(op, args.into(), Type::VOID)
}

fn int_type(b: &Builder<'_>) -> Type {
    b.unit.int().into()
}

fn int(b: &mut Builder<'_>, value: i128) -> Expr {
    b.temporary(b.unit.int(), b.int(value))
}

fn object(b: &mut Builder<'_>, ty: Type, values: &[i128]) -> Expr {
    let init = Init::List(values.iter().map(|value| Init::Expr(b.int(*value)).into()).collect());
    let id = b.hidden_local(Var::new(ty), (!values.is_empty()).then_some(init));
    b.var(id)
}

fn record(b: &mut Builder<'_>, is_union: bool, types: &[Type]) -> Type {
    b.unit.add_record(Record {
        is_union,
        fields: types.iter().cloned().map(Field::new).collect(),
        ..Record::default()
    })
}

fn address(b: &Builder<'_>, place: &Expr) -> Expr {
    b.node(Op::AddressOf, [place.clone()])
}

fn operates(fault: Fault, op: BinaryOp, bad: [i128; 2], good: [i128; 2], shown: i128) {
    catches(fault, shown, |b, faulty| {
        let [left, right] = (if faulty { bad } else { good }).map(|value| int(b, value));
        b.observe(b.binary(op, left, right));
    });
}

const MAX: i128 = i32::MAX as i128;
const MIN: i128 = i32::MIN as i128;

#[test]
fn overflow() {
    operates(Fault::SignedOverflow, Add, [MAX, 1], [MAX - 1, 1], MAX);
    operates(Fault::SignedOverflow, Sub, [MIN, 1], [MIN + 1, 1], MIN);
    operates(Fault::SignedOverflow, Mul, [65536, 32768], [65536, -32768], MIN);
    catches(Fault::SignedOverflow, MAX, |b, faulty| {
        let operand = int(b, MIN + i128::from(!faulty));
        b.observe(b.unary(UnaryOp::Negate, operand));
    });
}

#[test]
fn promotion_makes_unsigned_short_overflow() {
    catches(Fault::SignedOverflow, 65535 * 32768, |b, faulty| {
        let short = b.unit.int_of(Rank::Short, false);
        let [left, right] = [65535, if faulty { 65535 } else { 32768 }].map(|value| Expr::int(short, value));
        b.observe(b.binary(Mul, left, right));
    });
}

#[test]
fn shifts() {
    operates(Fault::ShiftCount, Shl, [0, 32], [0, 31], 0);
    operates(Fault::ShiftCount, BinaryOp::Shr, [1, -1], [-8, 1], -4);
    operates(Fault::SignedOverflow, Shl, [1, 31], [1, 30], 1 << 30);
    operates(Fault::SignedOverflow, Shl, [-1, 1], [1, 1], 2);
}

#[test]
fn divisions() {
    operates(Fault::DivisionByZero, Div, [1, 0], [-7, 2], -3);
    operates(Fault::SignedOverflow, Rem, [MIN, -1], [-7, 2], -1);
}

#[test]
fn float_conversion_and_rounding() {
    catches(Fault::FloatOutOfRange, 0, |b, faulty| {
        b.observe(b.cast(
            b.unit.int().with_sign(false),
            Expr::float(Float::Double, if faulty { -1.0 } else { -0.5 }),
        ));
    });
    catches(Fault::Inexact, 1, |b, faulty| {
        b.observe(b.binary(Div, Expr::float(Float::Double, 1.0), b.int(if faulty { 3 } else { 4 })))
    });
    catches(Fault::Inexact, 1, |b, faulty| {
        b.observe(b.cast(Float::Single, b.int((1 << 24) + i128::from(faulty))))
    });
}

#[test]
fn a_float_has_to_fit_the_width_of_a_bit_field() {
    catches(Fault::FloatOutOfRange, -1, |b, faulty| {
        let ty = b.unit.add_record(Record {
            fields: vec![Field { bits: Some(1), ..Field::new(int_type(b)) }],
            ..Record::default()
        });
        let whole = object(b, ty, &[0]);
        b.assign(b.member(whole.clone(), 0), Expr::float(Float::Double, if faulty { 1.0 } else { -1.0 }));
        b.observe(b.member(whole, 0));
    });
}

#[test]
fn bounds_are_those_of_the_innermost_array() {
    catches(Fault::OutOfBounds, 2, |b, faulty| {
        let rows = object(b, int_type(b).array(2).array(2), &[1, 2, 3, 4]);
        b.observe(b.node(Op::Index, [b.node(Op::Index, [rows, b.int(0)]), b.int(1 + i128::from(faulty))]));
    });
    catches(Fault::OutOfBounds, 2, |b, faulty| {
        let array = object(b, int_type(b).array(2), &[0]);
        b.observe(b.binary(Sub, b.binary(Add, array.clone(), b.int(2 + i128::from(faulty))), array));
    });
}

#[test]
fn null_and_dangling_pointers() {
    catches(Fault::NullPointer, 5, |b, faulty| {
        let target = int(b, 5);
        let pointer = b.temporary(int_type(b).pointer(), if faulty { b.int(0) } else { address(b, &target) });
        b.observe(b.node(Op::Deref, [pointer]));
    });
    catches(Fault::DanglingPointer, 5, |b, faulty| {
        let outer = int(b, 5);
        let pointer = b.temporary(int_type(b).pointer(), b.int(0));
        let block = b.block(|b| {
            let inner = int(b, 6);
            b.assign(pointer.clone(), address(b, if faulty { &inner } else { &outer }));
        });
        b.emit(StmtKind::Block(block));
        // This takes the place that the inner one had.
        int(b, 7);
        b.observe(b.node(Op::Deref, [pointer]));
    });
}

#[test]
fn unrelated_pointers() {
    catches(Fault::UnrelatedPointers, 0, |b, faulty| {
        let (first, second) = (int(b, 0), int(b, 0));
        b.observe(b.binary(if faulty { Lt } else { BinaryOp::Eq }, address(b, &first), address(b, &second)));
    });
}

#[test]
fn uninitialized_and_padding_reads() {
    catches(Fault::Uninitialized, 0, |b, faulty| {
        let array = object(b, int_type(b).array(2), if faulty { &[] } else { &[1] });
        b.observe(b.node(Op::Index, [array, b.int(1)]));
    });
    catches(Fault::Uninitialized, 2, |b, faulty| {
        let byte = Type::from(b.unit.int_of(Rank::Char, false));
        let padded = record(b, false, &[byte.clone(), int_type(b)]);
        let union = record(b, true, &[padded, byte.array(8)]);
        let union = object(b, union, &[1, 2]);
        b.observe(b.node(Op::Index, [b.member(union, 1), b.int(if faulty { 1 } else { 4 })]));
    });
}

#[test]
fn a_store_to_a_union_forgets_the_other_bytes() {
    catches(Fault::Uninitialized, 7, |b, faulty| {
        let union = record(b, true, &[int_type(b), b.unit.int_of(Rank::Short, true).into()]);
        let union = object(b, union, &[1]);
        b.assign(b.member(union.clone(), 1), b.int(7));
        b.observe(b.member(union, usize::from(!faulty)));
    });
}

#[test]
fn effective_types() {
    catches(Fault::EffectiveType, 5, |b, faulty| {
        let (target, view) = (int(b, 5), b.unit.int_of(if faulty { Rank::Short } else { Rank::Char }, false));
        b.observe(b.node(Op::Deref, [b.cast(Type::from(view).pointer(), address(b, &target))]));
    });
}

#[test]
fn overlapping_copies() {
    catches(Fault::OverlappingCopy, 2, |b, faulty| {
        let array = object(b, int_type(b).array(3), &[1, 2, 3]);
        let builtin = if faulty { Builtin::Memcpy } else { Builtin::Memmove };
        b.emit(
            b.node(Op::Builtin(builtin), [array.clone(), b.binary(Add, array.clone(), b.int(1)), b.int(8)]),
        );
        b.observe(b.node(Op::Deref, [array]));
    });
    catches(Fault::OverlappingCopy, 3, |b, faulty| {
        let union = record(b, true, &[int_type(b), b.unit.int_of(Rank::Short, true).into()]);
        let (union, other) = (object(b, union, &[3]), int(b, 3));
        b.assign(b.member(union.clone(), 1), if faulty { b.member(union.clone(), 0) } else { other });
        b.observe(b.member(union, 1));
    });
}

#[test]
fn unsequenced_side_effects() {
    let bump = |b: &Builder<'_>, place: &Expr| b.node(Op::Step { up: true, postfix: true }, [place.clone()]);
    catches(Fault::Unsequenced, 1, |b, faulty| {
        let counter = int(b, 1);
        b.observe(
            b.node(if faulty { Op::Binary(Add) } else { Op::LogicalAnd }, [bump(b, &counter), counter]),
        );
    });
    catches(Fault::Unsequenced, 1, |b, faulty| {
        let (counter, other) = (int(b, 1), int(b, 0));
        b.assign(if faulty { counter.clone() } else { other.clone() }, bump(b, &counter));
        b.observe(other);
    });
}

#[test]
fn results_that_depend_on_the_order_of_calls() {
    catches(Fault::Unsequenced, 9, |b, faulty| {
        let global = b.global(Var::new(int_type(b)), None);
        let setter = b.function(int_type(b), Vec::new(), false, |b, _, _| {
            b.emit(StmtKind::Return(Some(b.node(Op::Assign, [b.var(global), b.int(9)]))))
        });
        b.observe(b.node(
            if faulty { Op::Binary(Add) } else { Op::Assign },
            [b.var(global), b.call_with(setter.id, Vec::new())],
        ));
    });
}

#[test]
fn the_step_budget() {
    catches(Fault::StepBudget, 1, |b, faulty| {
        let condition = b.int(faulty.into());
        b.emit(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::While,
            start: Vec::new(),
            condition,
            step: None,
            body: Vec::new(),
        })));
        b.observe(b.int(1));
    });
}

#[test]
fn restrict() {
    catches(Fault::Restrict, 1, |b, faulty| {
        let param = Var::new(int_type(b).pointer().qualified(Qualifiers::RESTRICT));
        let copy = b.function(Type::VOID, vec![param.clone(), param], false, |b, _, params| {
            b.assign(
                b.node(Op::Deref, [b.var(params[0])]),
                b.binary(Add, b.node(Op::Deref, [b.var(params[1])]), b.int(1)),
            );
        });
        let (to, from) = (int(b, 0), int(b, 0));
        b.emit(b.call_with(copy.id, vec![address(b, &to), address(b, if faulty { &to } else { &from })]));
        b.observe(to);
    });
}

#[test]
fn locals_after_longjmp() {
    catches(Fault::Uninitialized, 2, |b, faulty| {
        let local = b.temporary(
            int_type(b).qualified(if faulty { Qualifiers::NONE } else { Qualifiers::VOLATILE }),
            b.int(1),
        );
        let first = vec![b.node(Op::Assign, [local.clone(), b.int(2)]).into(), StmtKind::LongJump.into()];
        b.emit(StmtKind::SetJump(first, Vec::new()));
        b.observe(local);
    });
    assert_eq!(outcome(Target::LP64, |b| b.emit(StmtKind::LongJump)), Err(Fault::BadLongJump));
}

#[test]
fn jumps_into_the_scope_of_a_vla() {
    catches(Fault::JumpIntoScope, 1, |b, faulty| {
        let length = b.hidden_local(Var::new(int_type(b)), Some(Init::Expr(b.int(2))));
        b.emit(StmtKind::Goto(1));
        object(
            b,
            int_type(b).array_of(if faulty { Length::Variable(length) } else { Length::Fixed(2) }),
            &[],
        );
        b.emit(StmtKind::Label(1));
        b.observe(b.int(1));
    });
}

#[test]
fn va_arg_types() {
    catches(Fault::VaArgType, 4, |b, faulty| {
        let read: Type = b.unit.int_of(if faulty { Rank::Long } else { Rank::Int }, true).into();
        let callee = b.function(Type::VOID, vec![Var::new(int_type(b))], false, |b, _, _| {
            b.emit(StmtKind::Variadic(vec![StmtKind::Observe(b.typed(Op::VaArg, Vec::new(), read)).into()]));
        });
        b.unit.functions[0].variadic = true;
        b.emit(b.call_with(callee.id, vec![b.int(0), Expr::int(b.unit.int_of(Rank::Short, true), 4)]));
    });
}

#[test]
fn writes_to_const_objects_and_literals() {
    catches(Fault::WriteToConst, 2, |b, faulty| {
        let target = b.temporary(
            int_type(b).qualified(if faulty { Qualifiers::CONST } else { Qualifiers::NONE }),
            b.int(1),
        );
        b.assign(b.node(Op::Deref, [b.cast(int_type(b).pointer(), address(b, &target))]), b.int(2));
        b.observe(target);
    });
    catches(Fault::WriteToConst, 2, |b, faulty| {
        let literal = b.string(Encoding::Plain, 1);
        let text = if faulty { literal } else { b.temporary(literal.ty.clone(), literal) };
        b.observe(b.node(Op::Assign, [b.node(Op::Deref, [text]), b.int(2)]));
    });
}

#[test]
fn pointers_to_packed_members() {
    catches(Fault::Unaddressable, 3, |b, faulty| {
        let packing = if faulty { Packing::Attribute } else { Packing::Natural };
        let ty =
            b.unit.add_record(Record { fields: vec![Field::new(int_type(b))], packing, ..Record::default() });
        let whole = object(b, ty, &[3]);
        b.observe(raw(Op::Deref, [raw(Op::AddressOf, [b.member(whole, 0)])]));
    });
}

#[test]
fn arithmetic_on_wide_bit_fields() {
    catches(Fault::ImplementationDefined, 4, |b, faulty| {
        let long = b.unit.int_of(Rank::Long, false);
        let ty = b.unit.add_record(Record {
            fields: vec![Field { bits: Some(40), ..Field::new(long.into()) }],
            ..Record::default()
        });
        let whole = object(b, ty, &[3]);
        let field = b.member(whole, 0);
        b.observe(raw(Op::Binary(Add), [if faulty { field } else { b.cast(long, field) }, b.int(1)]));
    });
}

#[test]
fn builtins_outside_their_domain() {
    catches(Fault::BuiltinDomain, 31, |b, faulty| {
        b.observe(b.node(Op::Builtin(Builtin::Clz), [b.int((!faulty).into())]))
    });
}

#[test]
fn the_target_decides_widths_signs_and_byte_order() {
    let facts = |b: &mut Builder<'_>| {
        let (word, byte) = (int(b, 0x102), Type::from(b.unit.int_of(Rank::PlainChar, true)));
        b.observe(b.node(Op::Deref, [b.cast(byte.clone().pointer(), address(b, &word))]));
        b.observe(b.cast(byte, b.int(-1)));
        b.observe(b.binary(Add, Expr::int(b.unit.int_of(Rank::Short, false), 65535), b.int(1)));
    };
    let small = Target {
        char_is_signed: false,
        big_endian: true,
        int_size: 2,
        long_size: 4,
        pointer_size: 2,
        ..Target::LP64
    };
    assert_eq!(outcome(Target::LP64, facts), Ok(vec![2, -1, 65536]));
    assert_eq!(outcome(small, facts), Ok(vec![1, 255, 0]));
}
