//! Expressions in the shapes that optimizers look for, and near misses of them.

mod pattern;

use std::sync::LazyLock;

use super::{Access, Builder};
use crate::Feature as F;
use crate::c::tree::{BinaryOp, Builtin, Expr, Op, UnaryOp};
use crate::c::types::{Float, Int, Kind, Rank, Type};
use pattern::Pattern;

static VALUES: LazyLock<Vec<Pattern>> = LazyLock::new(|| pattern::parse_all(include_str!("values.txt")));
static TESTS: LazyLock<Vec<Pattern>> = LazyLock::new(|| pattern::parse_all(include_str!("tests.txt")));
static POINTERS: LazyLock<Vec<Pattern>> = LazyLock::new(|| pattern::parse_all(include_str!("pointers.txt")));
static FLOATS: LazyLock<Vec<Pattern>> = LazyLock::new(|| pattern::parse_all(include_str!("floats.txt")));

use BinaryOp::{Add, And, Div, Eq, Ge, Gt, Le, Lt, Mul, Ne, Or, Rem, Shl, Shr, Sub, Xor};

/// Operators that a near miss may exchange.
const FAMILIES: &[&[BinaryOp]] =
    &[&[Add, Sub], &[And, Or, Xor], &[Shl, Shr], &[Div, Rem], &[Eq, Ne], &[Lt, Gt, Le, Ge]];

/// What the names in one use of a pattern stand for.
struct Binding {
    ty: Type,
    depth: usize,
    names: Vec<(u8, Expr)>,
    /// The chance, in percent, that an operator is exchanged.
    slips: usize,
}

impl Builder<'_> {
    pub(super) fn idiom(&mut self, depth: usize) -> Expr {
        let table = if self.draw.percent(30) { &TESTS } else { &VALUES };
        self.integer_idiom(table, depth.min(1))
    }

    pub(super) fn test_idiom(&mut self) -> Expr {
        self.integer_idiom(&TESTS, 0)
    }

    pub(super) fn float_idiom(&mut self) -> Expr {
        let ty = self.float().max(Float::Single).into();
        self.float_idiom_of(ty)
    }

    pub fn float_idiom_of(&mut self, ty: Type) -> Expr {
        self.use_pattern(&FLOATS, ty, 0)
    }

    pub fn idiom_of(&mut self, int: Int) -> Expr {
        match self.draw.below(20) {
            0 | 1 => self.dense(int),
            2..8 => self.use_pattern(&TESTS, int.into(), 0),
            _ => self.use_pattern(&VALUES, int.into(), 0),
        }
    }

    /// Over three pointers into one array.
    pub fn pointer_idiom(&mut self, offset: Int, pointers: &[Expr]) -> Expr {
        let (names, pattern) =
            (b"efg".iter().copied().zip(pointers.iter().cloned()).collect(), self.draw.pick(&POINTERS));
        self.instantiate(pattern, &mut Binding { ty: offset.into(), depth: 0, names, slips: 0 })
    }

    fn integer_idiom(&mut self, table: &[Pattern], depth: usize) -> Expr {
        let ty = self.ordinary_int();
        let ty = if self.draw.percent(80) { ty.promoted(&self.unit.target) } else { ty };
        self.use_pattern(table, ty.into(), depth)
    }

    fn use_pattern(&mut self, table: &[Pattern], ty: Type, depth: usize) -> Expr {
        let slips = if self.draw.percent(25) { 30 } else { 0 };
        let pattern = self.draw.pick(table);
        self.instantiate(pattern, &mut Binding { ty, depth, names: Vec::new(), slips })
    }

    /// A few operators of one or two families over the same two or three operands.
    pub(super) fn dense(&mut self, int: Int) -> Expr {
        let ty = int.promoted(&self.unit.target).into();
        let families: &[&[BinaryOp]] =
            &[&[And, Or, Xor], &[And, Or, Xor], &[Add, Sub], &[Add, Sub, Mul], &[Add, Sub, And, Or, Xor]];
        let (operators, names) =
            (*self.draw.pick(families), *self.draw.pick(&[b"aabb".as_slice(), b"aabbc", b"aabK", b"aaKL"]));
        let pattern = self.dense_pattern(operators, names, 2);
        self.instantiate(&pattern, &mut Binding { ty, depth: 0, names: Vec::new(), slips: 0 })
    }

    fn dense_pattern(&mut self, operators: &[BinaryOp], names: &[u8], depth: usize) -> Pattern {
        let pattern = match depth {
            2 | 1 if depth == 2 || self.draw.percent(75) => {
                let operands = vec![
                    self.dense_pattern(operators, names, depth - 1),
                    self.dense_pattern(operators, names, depth - 1),
                ];
                Pattern::Apply(Op::Binary(*self.draw.pick(operators)), operands)
            }
            _ => Pattern::Name(*self.draw.pick(names)),
        };
        let prefix = if operators.contains(&And) || self.draw.percent(40) {
            UnaryOp::Complement
        } else {
            UnaryOp::Negate
        };
        if self.draw.percent(20) { Pattern::Apply(Op::Unary(prefix), vec![pattern]) } else { pattern }
    }

    fn instantiate(&mut self, pattern: &Pattern, binding: &mut Binding) -> Expr {
        match pattern {
            Pattern::Number(value) if binding.ty.is_int() => self.int(*value),
            Pattern::Number(value) => Expr::float(binding.ty.clone(), *value as f64),
            Pattern::Name(name) => binding
                .names
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, expr)| expr.clone())
                .unwrap_or_else(|| {
                    let expr = self.meaning(*name, binding);
                    binding.names.push((*name, expr.clone()));
                    expr
                }),
            Pattern::Apply(op, operands) => {
                let mut args: Vec<Expr> =
                    operands.iter().map(|operand| self.instantiate(operand, binding)).collect();
                let op = match op {
                    Op::Binary(op) if binding.slips > 0 && self.draw.percent(binding.slips) => Op::Binary(
                        FAMILIES
                            .iter()
                            .find(|family| family.contains(op))
                            .map_or(*op, |family| *self.draw.pick(family)),
                    ),
                    other => other.clone(),
                };
                if matches!(op, Op::Binary(Add | And | Or | Xor | Mul | Eq | Ne)) && self.draw.percent(20) {
                    args.swap(0, 1);
                }
                self.typed(op, args, Type::VOID)
            }
            Pattern::Call(name, operands) => {
                let args = operands.iter().map(|operand| self.instantiate(operand, binding)).collect();
                self.apply(name, args, binding.ty.as_int().unwrap_or(self.unit.int()))
            }
        }
    }

    /// `a` to `d` are operands and `p`, `q` truth values; `i` is a shift count and `m`, `n` are narrow.
    /// `K`, `L` are constants, `P`, `Q` powers of two, `M` is `P - 1`, `S`, `R` are constant counts,
    /// `W` is the width, and `X`, `N` are the type's greatest and least.
    fn meaning(&mut self, name: u8, binding: &mut Binding) -> Expr {
        let (ty, int) = (binding.ty.clone(), binding.ty.as_int().unwrap_or(self.unit.int()));
        let constant = |builder: &mut Self, value| {
            builder.respelled(Expr::int(int.promoted(&builder.unit.target), value))
        };
        match name {
            b'K' | b'L' if !ty.is_int() => {
                Expr::float(ty, *self.draw.pick(&[0.5, 2.0, 4.0, -2.0, 1.0, 3.0, -1.0]))
            }
            b'K' | b'L' => {
                let value = if self.draw.percent(50) {
                    self.draw.between(2, 12) as i128
                } else {
                    self.int_value(int)
                };
                constant(self, if value == 0 { 3 } else { value })
            }
            b'P' | b'Q' => {
                let highest = if self.draw.percent(75) { 6 } else { usize::from(int.bits) - 2 };
                let power = 1 << self.draw.between(1, highest);
                constant(self, power)
            }
            b'M' => match self.instantiate(&Pattern::Name(b'P'), binding).op {
                Op::Int(power) => constant(self, power - 1),
                _ => self.int(1),
            },
            b'S' | b'R' => {
                let count = self.draw.between(1, usize::from(int.bits) - 1);
                self.count(count)
            }
            b'W' => self.count(int.bits.into()),
            b'X' => constant(self, int.max()),
            b'N' => constant(self, int.min()),
            b'p' | b'q' => {
                let (op, left, right) = (*self.draw.pick(&BinaryOp::COMPARISONS), self.opaque(), self.leaf());
                self.binary(op, left, right)
            }
            b'i' => {
                let count = self.opaque();
                self.bounded(count, int.bits.into())
            }
            b'm' | b'n' => {
                let narrow = self.unit.int_of(
                    if int.bits > 32 { Rank::Int } else { *self.draw.pick(&[Rank::Char, Rank::Short]) },
                    self.draw.percent(50),
                );
                self.operand_of(&narrow.into(), 0)
            }
            _ => {
                // Two names for one variable would make another idiom of it.
                let is_new = |operand: &Expr| {
                    binding.names.iter().all(|(_, taken)| taken.op != operand.op || !operand.args.is_empty())
                };
                (0..3)
                    .map(|_| self.operand_of(&ty, binding.depth))
                    .find(is_new)
                    .unwrap_or_else(|| self.operand_of(&ty, 0))
            }
        }
    }

    fn operand_of(&mut self, ty: &Type, depth: usize) -> Expr {
        let exact = if depth > 0 && self.draw.percent(15) {
            None
        } else {
            self.place(Access::Read, &|other| other.matches(ty))
        };
        exact.filter(|place| place.facts.bits == 0).unwrap_or_else(|| {
            let value = match ty.kind {
                Kind::Int(_) => Some(self.integer(depth))
                    .filter(|value| !value.facts.effects && !value.facts.constant)
                    .unwrap_or_else(|| self.opaque()),
                _ => self.floating(0),
            };
            if value.ty.matches(ty) { value } else { self.cast(ty.clone(), value) }
        })
    }

    fn apply(&mut self, name: &str, mut args: Vec<Expr>, int: Int) -> Expr {
        let builtin = |feature, builtin| self.has(feature).then_some(builtin);
        let builtin = match name {
            "abs" => builtin(F::LIBRARY_CALL, Builtin::Abs),
            "pop" => builtin(F::BIT_BUILTIN, Builtin::Popcount),
            "par" => builtin(F::BIT_BUILTIN, Builtin::Parity),
            "clz" => builtin(F::BIT_BUILTIN, Builtin::Clz),
            "ctz" => builtin(F::BIT_BUILTIN, Builtin::Ctz),
            "ffs" => builtin(F::BIT_BUILTIN, Builtin::Ffs),
            "swap" => builtin(F::BYTE_SWAP, Builtin::ByteSwap),
            _ => None,
        };
        if let Some(builtin) = builtin {
            return self.typed(Op::Builtin(builtin), args, Type::VOID);
        }
        let first = args.remove(0);
        let ty: Type = match name {
            "min" | "max" => {
                let op = *self.draw.pick(if name == "min" { &[Lt, Le] } else { &[Gt, Ge] });
                return self.node(
                    Op::Conditional,
                    [self.binary(op, first.clone(), args[0].clone()), first, args.remove(0)],
                );
            }
            "u" => int.with_sign(false).into(),
            "s" => int.with_sign(true).into(),
            "t" => int.into(),
            "wide" => self
                .unit
                .int_of(
                    if int.bits == 64 && self.has(F::INT128) { Rank::Int128 } else { Rank::Long },
                    int.signed,
                )
                .into(),
            "byte" => self.unit.int_of(Rank::Char, false).into(),
            "half" => self.unit.int_of(Rank::Short, int.signed).into(),
            "bool" if self.has(F::BOOL) => self.unit.int_of(Rank::Bool, false).into(),
            "double" if self.has(F::FLOATING) => Float::Double.into(),
            "float" if self.has(F::FLOATING) => Float::Single.into(),
            _ => return first,
        };
        if first.ty.matches(&ty) { first } else { self.cast(ty, first) }
    }
}
