//! The type of an expression, given its typed operands, and the constraints on them.

use super::fault::{Fault, require};
use super::record::Packing;
use super::tree::{BinaryOp, Builtin, ConstantUse, Encoding, Expr, Facts, Op, Storage, Text, UnaryOp, Unit};
use super::types::{Float, Int, Kind, Qualifiers, Rank, Type};
use super::walk::Node;

fn constraint(holds: bool) -> Result<(), Fault> {
    require(holds, Fault::Constraint)
}

pub fn is_null_constant(expr: &Expr) -> bool {
    expr.op == Op::Int(0) && expr.ty.as_int().is_some_and(|int| int.rank == Rank::Int)
}

/// Whether a pointer to `from` becomes a pointer to `to` without a cast, qualifiers aside.
fn pointees_mix(to: &Type, from: &Type) -> bool {
    let is_object = |ty: &Type| !matches!(ty.kind, Kind::Function(_));
    let atomic = |ty: &Type| ty.is(Qualifiers::ATOMIC);
    atomic(to) == atomic(from)
        && (to.matches(from) || (to.is_void() && is_object(from)) || (from.is_void() && is_object(to)))
}

impl Unit {
    pub fn int(&self) -> Int {
        Int::plain(&self.target)
    }

    pub fn int_of(&self, rank: Rank, signed: bool) -> Int {
        Int::new(&self.target, rank, signed)
    }

    /// The kind of an arithmetic operand after the integer promotions.
    #[inline]
    pub fn promoted(&self, expr: &Expr) -> Kind {
        match expr.ty.kind {
            Kind::Int(_) if expr.facts.bits != 0 && expr.facts.bits < self.int().bits => {
                Kind::Int(self.int())
            }
            Kind::Int(int) => Kind::Int(int.promoted(&self.target)),
            ref other => other.clone(),
        }
    }

    /// The kind of an argument that no prototype converts.
    pub fn default_promoted(&self, expr: &Expr) -> Type {
        match self.promoted(expr) {
            Kind::Float(Float::Single) => Float::Double.into(),
            kind => Type::from(kind).decayed(),
        }
    }

    /// The kind in which an operator works on two arithmetic operands.
    #[inline]
    pub fn common_kind(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Kind {
        match (self.promoted(left), self.promoted(right)) {
            (left, _) if op.shifts() => left,
            (Kind::Int(a), Kind::Int(b)) => Kind::Int(a.common(b)),
            (Kind::Float(a), Kind::Float(b)) => Kind::Float(a.max(b)),
            (Kind::Complex(a) | Kind::Float(a), Kind::Complex(b) | Kind::Float(b)) => Kind::Complex(a.max(b)),
            (Kind::Int(_), other) | (other, _) => other,
        }
    }

    pub fn text_type(&self, text: &Text) -> Type {
        let unit = match text.encoding {
            Encoding::Plain | Encoding::Utf8 => self.int_of(Rank::PlainChar, true),
            Encoding::Utf16 => self.int_of(Rank::Short, false),
            Encoding::Utf32 => self.int_of(Rank::Int, false),
            Encoding::Wide => self.int(),
        };
        Type::from(unit).array(text.units.len() + 1)
    }

    /// The constraints of simple assignment, which also bind arguments, results and initializers.
    pub fn check_assignable(&self, to: &Type, from: &Expr) -> Result<(), Fault> {
        constraint(match &to.kind {
            Kind::Int(Int { rank: Rank::Bool, .. }) => from.ty.is_scalar(),
            Kind::Int(_) | Kind::Float(_) | Kind::Complex(_) => from.ty.is_arithmetic(),
            Kind::Pointer(_) if matches!(&from.op, Op::String(text) if text.encoding != Encoding::Plain) => {
                false
            }
            Kind::Pointer(to) => match from.ty.decayed().pointee() {
                Some(from) => pointees_mix(to, from) && to.innermost().quals.has(from.innermost().quals),
                None => is_null_constant(from),
            },
            Kind::Record(_) | Kind::Vector(..) => to.matches(&from.ty),
            Kind::Void | Kind::Array(..) | Kind::Function(_) => false,
        })
    }

    fn check_modifiable(&self, place: &Expr) -> Result<(), Fault> {
        constraint(place.facts.lvalue && !place.ty.is_array() && !place.ty.is_void())?;
        let has_const = self.layouts().layout_of(&place.ty).is_some_and(|layout| layout.has_const);
        require(!place.ty.is(Qualifiers::CONST) && !has_const, Fault::WriteToConst)
    }

    fn is_complete(&self, ty: &Type) -> bool {
        !ty.is_void()
            && (ty.is_variably_modified() || self.layouts().size(ty) > 0)
            && !matches!(ty.kind, Kind::Function(_))
    }

    fn steps_over(&self, pointer: &Expr) -> bool {
        pointer.ty.pointee().is_some_and(|element| self.is_complete(element))
    }

    /// Sets the expression's type and facts from those of its operands.
    pub fn infer(&self, expr: &mut Expr) -> Result<(), Fault> {
        let mut facts = Facts { constant: true, effects: expr.assigns(), ..Facts::default() };
        for (position, arg) in expr.args.iter().enumerate() {
            facts.effects |= arg.facts.effects;
            facts.constant &= arg.facts.constant;
            require(!arg.facts.vague || accepts_vague(expr, position), Fault::ImplementationDefined)?;
            let indexed = expr.op == Op::Index && position == 0;
            let decays = arg.ty.is_array() && !indexed && expr.op != Op::SizeOfExpr;
            require(!(decays && arg.facts.unaddressable), Fault::Unaddressable)?;
            let anonymous = self.names_anonymous_member(arg);
            constraint(!anonymous || matches!(expr.op, Op::Member(_)))?;
        }
        let ty = self.type_of(expr, &mut facts)?;
        facts.constant &= ty.is_arithmetic();
        (expr.ty, expr.facts) = (ty, facts);
        Ok(())
    }

    pub fn names_anonymous_member(&self, expr: &Expr) -> bool {
        let Op::Member(field) = expr.op else { return false };
        expr.args[0]
            .ty
            .as_record()
            .is_some_and(|record| !self.record(record).fields[usize::from(field)].named)
    }

    fn type_of(&self, expr: &Expr, facts: &mut Facts) -> Result<Type, Fault> {
        let int = || Type::from(self.int());
        let size_t = || Type::from(Int::size_t(&self.target));
        let measurable =
            |ty: &Type| require(self.layouts().assumptions(ty).is_some(), Fault::ImplementationDefined);
        Ok(match (&expr.op, expr.args.as_slice()) {
            (Op::Int(value), []) => {
                constraint(
                    expr.ty.as_int().map_or(expr.ty.is_pointer() && *value == 0, |int| int.holds(*value)),
                )?;
                expr.ty.clone()
            }
            (Op::Float(value), []) => {
                let (Kind::Float(float) | Kind::Complex(float)) = expr.ty.kind else {
                    return Err(Fault::Constraint);
                };
                require(super::arithmetic::exact(*value, float)?.is_finite(), Fault::Inexact)?;
                expr.ty.clone()
            }
            (Op::Enumerator(..), []) => int(),
            (Op::String(text), []) => {
                facts.lvalue = true;
                self.text_type(text)
            }
            (Op::Var(var), []) => {
                let var = self.var(*var);
                *facts = Facts {
                    lvalue: true,
                    unaddressable: var.storage == Storage::Register,
                    ..Facts::default()
                };
                var.ty.clone()
            }
            (Op::Function(function), []) => self.function_type(*function),
            (Op::Unary(op), [operand]) => self.unary_type(*op, operand, facts)?,
            (Op::Binary(op), [left, right]) => self.binary_type(*op, left, right)?,
            (Op::LogicalAnd | Op::LogicalOr, [left, right]) => {
                constraint(left.ty.is_scalar() && right.ty.is_scalar())?;
                int()
            }
            (Op::Comma, [_, last]) | (Op::Statements(_), [last]) => {
                facts.constant = false;
                facts.effects |= expr.op != Op::Comma;
                facts.vague = last.facts.vague || last.facts.bits != 0;
                last.ty.decayed()
            }
            (Op::Conditional, [condition, first, second]) | (Op::Elvis, [condition @ first, second]) => {
                constraint(condition.ty.is_scalar())?;
                facts.constant &= expr.op != Op::Elvis;
                self.merged_type(first, second)?
            }
            (Op::Assign | Op::CompoundAssign(_) | Op::Step { .. }, [place, ..]) => {
                self.check_assignment(expr, place)?;
                facts.vague = place.facts.bits != 0;
                place.ty.unqualified()
            }
            (Op::Cast, [operand]) => {
                self.check_cast(&expr.ty, operand)?;
                Type { quals: Qualifiers::NONE, ..expr.ty.clone() }
            }
            (Op::AddressOf, [place]) => {
                constraint(place.facts.lvalue || matches!(place.op, Op::Function(_)))?;
                require(!place.facts.unaddressable && place.facts.bits == 0, Fault::Unaddressable)?;
                place.ty.clone().pointer()
            }
            (Op::Deref, [pointer]) => {
                let target = pointer
                    .ty
                    .decayed()
                    .pointee()
                    .filter(|to| !to.is_void())
                    .cloned()
                    .ok_or(Fault::Constraint)?;
                *facts = Facts {
                    lvalue: !matches!(target.kind, Kind::Function(_)),
                    effects: facts.effects,
                    ..Facts::default()
                };
                target
            }
            (Op::Index, [base, index]) => {
                constraint(index.ty.is_int() && (base.ty.is_vector() || self.steps_over(base)))?;
                facts.constant = false;
                facts.lvalue = base.ty.is_pointer() || base.facts.lvalue;
                facts.unaddressable = base.ty.is_vector() || (base.ty.is_array() && base.facts.unaddressable);
                let element = base.ty.inner().ok_or(Fault::Constraint)?.clone();
                if base.ty.is_vector() { element.qualified(base.ty.quals) } else { element }
            }
            (Op::Member(field), [base]) => self.member_type(base, usize::from(*field), facts)?,
            (Op::Call, [callee, arguments @ ..]) => {
                (facts.effects, facts.constant) = (true, false);
                self.call_type(callee, arguments)?
            }
            (Op::Builtin(builtin), arguments) => {
                facts.constant = false;
                facts.effects |= matches!(
                    builtin,
                    Builtin::Memcpy
                        | Builtin::Memmove
                        | Builtin::Memset
                        | Builtin::Strcpy
                        | Builtin::Overflow(_)
                );
                self.builtin_type(*builtin, arguments)?
            }
            (Op::VaArg, []) => {
                *facts = Facts { effects: true, ..Facts::default() };
                require(
                    self.default_promoted(&Expr::new(Op::VaArg, Vec::new(), expr.ty.clone()))
                        .matches(&expr.ty),
                    Fault::VaArgType,
                )?;
                expr.ty.unqualified()
            }
            (Op::SizeOfExpr | Op::SizeOf(_), operands) => {
                let ty = if let Op::SizeOf(ty) = &expr.op { ty } else { &operands[0].ty };
                constraint(operands.iter().all(|operand| operand.facts.bits == 0))?;
                constraint(!matches!(ty.kind, Kind::Array(_, super::types::Length::Flexible)))?;
                constraint(!(ty.is_variably_modified() && facts.effects))?;
                measurable(ty)?;
                *facts = Facts { constant: !ty.is_variably_modified(), ..Facts::default() };
                size_t()
            }
            (Op::AlignOf(ty), []) => {
                constraint(!ty.is_variably_modified())?;
                measurable(ty).map(|()| size_t())?
            }
            (Op::OffsetOf(record, field), []) => {
                let field = self.record(*record).fields.get(usize::from(*field));
                constraint(field.is_some_and(|field| field.named && field.bits.is_none()))?;
                measurable(&Kind::Record(*record).into()).map(|()| size_t())?
            }
            (Op::Literal(init), []) => {
                let effects =
                    Node::Init(init).any(|node| matches!(node, Node::Expr(expr) if expr.facts.effects));
                *facts = Facts { lvalue: true, effects, ..Facts::default() };
                expr.ty.clone()
            }
            (Op::Generic(_), _) => {
                let arm = self.selected_arm(expr)?;
                constraint(arm.ty.is_arithmetic() && arm.facts.bits == 0)?;
                facts.constant = false;
                arm.ty.unqualified()
            }
            (Op::Constant(place), [_]) => {
                if *place == ConstantUse::ArrayBound {
                    size_t()
                } else {
                    int()
                }
            }
            _ => return Err(Fault::Constraint),
        })
    }

    fn unary_type(&self, op: UnaryOp, operand: &Expr, facts: &mut Facts) -> Result<Type, Fault> {
        match (op, &operand.ty.kind) {
            (UnaryOp::Not, _) => constraint(operand.ty.is_scalar()).map(|()| self.int().into()),
            (UnaryOp::Real | UnaryOp::Imaginary, Kind::Complex(float)) => {
                facts.constant = false;
                Ok((*float).into())
            }
            (UnaryOp::Complement | UnaryOp::Negate, Kind::Vector(lane, _)) if lane.is_int() => {
                Ok(operand.ty.unqualified())
            }
            (UnaryOp::Complement, Kind::Int(_)) => Ok(self.promoted(operand).into()),
            (UnaryOp::Plus | UnaryOp::Negate, _) if operand.ty.is_arithmetic() => {
                Ok(self.promoted(operand).into())
            }
            _ => Err(Fault::Constraint),
        }
    }

    fn binary_type(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Result<Type, Fault> {
        let (a, b) = (&left.ty, &right.ty);
        if a.is_arithmetic() && b.is_arithmetic() {
            let kind = self.common_kind(op, left, right);
            constraint(!op.needs_integers() || (a.is_int() && b.is_int()))?;
            constraint(!matches!(kind, Kind::Complex(_)) || op <= BinaryOp::Ne)?;
            // Even where they never run, compilers may refuse these.
            if let (Op::Int(value), Kind::Int(int)) = (&right.op, &kind) {
                require(!op.divides() || *value != 0, Fault::DivisionByZero)?;
                require(!op.shifts() || (0..int.bits.into()).contains(value), Fault::ShiftCount)?;
            }
            return Ok(if op.compares() { self.int().into() } else { kind.into() });
        }
        if let Kind::Vector(lane, lanes) = &a.kind {
            constraint(a.matches(b) && (lane.is_int() || !op.needs_integers()))?;
            // gcc and clang name the lanes of a comparison differently, unless they are `int` or `short`.
            let truth = [Rank::Short, Rank::Int].map(|rank| self.int_of(rank, true));
            let truth =
                truth.into_iter().find(|int| int.size() == self.layouts().size(lane) && op.compares());
            constraint(truth.is_some() || !op.compares())?;
            return Ok(
                truth.map_or(a.unqualified(), |int| Kind::Vector(Type::from(int).into(), *lanes).into())
            );
        }
        let (x, y) = (a.decayed(), b.decayed());
        match (op, x.pointee(), y.pointee()) {
            (BinaryOp::Add | BinaryOp::Sub, Some(_), None) if b.is_int() && self.steps_over(left) => Ok(x),
            (BinaryOp::Add, None, Some(_)) if a.is_int() && self.steps_over(right) => Ok(y),
            (BinaryOp::Sub, Some(x), Some(y))
                if x.matches(y) && pointees_mix(x, y) && self.steps_over(left) =>
            {
                Ok(Int::size_t(&self.target).with_sign(true).into())
            }
            (BinaryOp::Eq | BinaryOp::Ne, Some(x), Some(y)) if pointees_mix(x, y) => Ok(self.int().into()),
            (BinaryOp::Eq | BinaryOp::Ne, Some(_), None) if is_null_constant(right) => Ok(self.int().into()),
            (_, Some(x), Some(y))
                if op.compares() && x.matches(y) && pointees_mix(x, y) && self.steps_over(left) =>
            {
                Ok(self.int().into())
            }
            _ => Err(Fault::Constraint),
        }
    }

    fn merged_type(&self, first: &Expr, second: &Expr) -> Result<Type, Fault> {
        if first.ty.is_arithmetic() && second.ty.is_arithmetic() {
            return Ok(self.common_kind(BinaryOp::Add, first, second).into());
        }
        let (a, b) = (first.ty.decayed(), second.ty.decayed());
        match (a.pointee(), b.pointee()) {
            // `(void *)0` would be a null pointer constant, and take the other arm's type.
            (Some(x), Some(y)) if x.matches(y) && pointees_mix(x, y) && !x.is_void() => {
                Ok(x.clone().qualified(y.quals).pointer())
            }
            (Some(x), None) if is_null_constant(second) && !x.is_void() => Ok(a),
            (None, None) if a.matches(&b) => Ok(a),
            _ => Err(Fault::Constraint),
        }
    }

    fn check_assignment(&self, expr: &Expr, place: &Expr) -> Result<(), Fault> {
        self.check_modifiable(place)?;
        match (&expr.op, expr.args.get(1)) {
            (Op::Assign, Some(value)) => {
                require(!place.ty.is(Qualifiers::RESTRICT), Fault::Restrict)?;
                self.check_assignable(&place.ty, value)
            }
            (Op::CompoundAssign(op), Some(value)) => {
                constraint(!op.compares() && !value.ty.points())?;
                // With a floating operand it needs a library that is not linked by default.
                constraint(value.ty.is_int() || !place.ty.is(Qualifiers::ATOMIC))?;
                let bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
                require(!place.facts.vague || bitwise, Fault::ImplementationDefined)?;
                self.binary_type(*op, place, value).map(drop)
            }
            _ => {
                let wraps = place.ty.as_int().is_some_and(|int| !int.signed)
                    && place.facts.bits != self.int().bits - 1;
                require(!place.facts.vague || wraps, Fault::ImplementationDefined)?;
                constraint(place.ty.is_real() || self.steps_over(place))
            }
        }
    }

    fn check_cast(&self, to: &Type, operand: &Expr) -> Result<(), Fault> {
        let from = operand.ty.decayed();
        match (&to.kind, &from.kind) {
            (Kind::Void, _) => Ok(()),
            (Kind::Vector(..), Kind::Vector(..)) => {
                constraint(self.layouts().size(to) == self.layouts().size(&from))
            }
            (Kind::Pointer(to), Kind::Pointer(from)) => {
                let is_function = |ty: &Type| matches!(ty.kind, Kind::Function(_));
                constraint(to.matches(from) || !(is_function(to) || is_function(from)))?;
                let layout = self.layouts().layout_of(from).filter(|_| !to.matches(from));
                let volatile =
                    from.is(Qualifiers::VOLATILE) || layout.is_some_and(|layout| layout.has_volatile);
                let atomic = to.is(Qualifiers::ATOMIC) == from.is(Qualifiers::ATOMIC);
                require(atomic && (to.is(Qualifiers::VOLATILE) || !volatile), Fault::EffectiveType)
            }
            (Kind::Record(_) | Kind::Vector(..), _) => Err(Fault::Constraint),
            _ => self.check_assignable(to, operand),
        }
    }

    fn member_type(&self, base: &Expr, position: usize, facts: &mut Facts) -> Result<Type, Fault> {
        let record = self.record(base.ty.as_record().ok_or(Fault::Constraint)?);
        let field =
            record.fields.get(position).filter(|field| !field.is_padding()).ok_or(Fault::Constraint)?;
        facts.constant = false;
        facts.lvalue = base.facts.lvalue;
        facts.bits = field.bits.unwrap_or(0);
        facts.vague = field.bits.is_some() && field.ty.as_int().is_some_and(|int| int.rank > Rank::Int);
        facts.unaddressable = base.facts.unaddressable
            || !base.facts.lvalue
            || record.is_union
            || record.packing != Packing::Natural;
        Ok(field.ty.clone().qualified(base.ty.quals))
    }

    fn call_type(&self, callee: &Expr, arguments: &[Expr]) -> Result<Type, Fault> {
        let signature = callee.ty.signature().filter(|_| !callee.ty.is_array()).ok_or(Fault::Constraint)?;
        let (fixed, extra) = arguments.split_at_checked(signature.params.len()).ok_or(Fault::Constraint)?;
        constraint(signature.variadic || extra.is_empty())?;
        let old_style =
            matches!(callee.op, Op::Function(function) if self.function(function).style.old_style);
        for (param, argument) in signature.params.iter().zip(fixed) {
            self.check_assignable(param, argument)?;
            let arrives_as = || self.default_promoted(&Expr::new(Op::VaArg, Vec::new(), param.clone()));
            constraint(
                !old_style
                    || (!argument.facts.vague && arrives_as().matches(&self.default_promoted(argument))),
            )?;
        }
        constraint(extra.iter().all(|argument| !argument.facts.vague && !argument.ty.is_void()))?;
        Ok(signature.result.unqualified())
    }

    fn builtin_type(&self, builtin: Builtin, arguments: &[Expr]) -> Result<Type, Fault> {
        let (int, size_t) = (Type::from(self.int()), Type::from(Int::size_t(&self.target)));
        let char = || Type::from(self.int_of(Rank::PlainChar, true));
        let reading = |ty: Type| ty.qualified(Qualifiers::CONST).pointer();
        let (memory, string) = (Type::VOID.pointer(), char().pointer());
        let own = arguments
            .first()
            .and_then(|first| self.promoted(first).into_int())
            .filter(|int| int.rank <= Rank::LongLong);
        let own = || own.ok_or(Fault::Constraint);
        let (params, result) = match builtin {
            Builtin::Memcpy | Builtin::Memmove => (vec![memory.clone(), reading(Type::VOID), size_t], memory),
            Builtin::Memset => (vec![memory.clone(), int, size_t], memory),
            Builtin::Memcmp(_) => (vec![reading(Type::VOID), reading(Type::VOID), size_t], int),
            Builtin::Strcmp(_) => (vec![reading(char()), reading(char())], int),
            Builtin::Strlen => (vec![reading(char())], size_t),
            Builtin::Strcpy => (vec![string.clone(), reading(char())], string),
            Builtin::Strchr => (vec![reading(char()), int], string),
            Builtin::Abs => (vec![own()?.into()], own()?.with_sign(true).into()),
            Builtin::Popcount | Builtin::Parity | Builtin::Clz | Builtin::Ctz | Builtin::Ffs => {
                (vec![own()?.into()], int)
            }
            // Its type is `uintN_t`, which only the width pins down.
            Builtin::ByteSwap => {
                let swapped = arguments
                    .first()
                    .and_then(|first| first.ty.as_int())
                    .filter(|int| matches!(int.bits, 16 | 32 | 64) && int.rank <= Rank::LongLong);
                let swapped = Type::from(
                    swapped
                        .filter(|int| !matches!(int.rank, Rank::Enum(_)))
                        .ok_or(Fault::Constraint)?
                        .with_sign(false),
                );
                (vec![swapped.clone()], swapped)
            }
            Builtin::Expect => (vec![int.clone(), int], self.int_of(Rank::Long, true).into()),
            Builtin::IsAligned(_) => {
                (vec![Type::VOID.qualified(Qualifiers::CONST.with(Qualifiers::VOLATILE)).pointer()], int)
            }
            Builtin::RoundTrip => {
                let pointer = arguments.first().filter(|first| {
                    first.ty.is_pointer() && first.ty.pointee().is_some_and(Type::is_arithmetic)
                });
                let pointer = pointer.ok_or(Fault::Constraint)?.ty.unqualified();
                (vec![pointer.clone()], pointer)
            }
            Builtin::Overflow(_) => {
                let [left, right, sum] = arguments else { return Err(Fault::Constraint) };
                let ordinary = |ty: &Type| {
                    ty.as_int().is_some_and(|int| {
                        matches!(int.rank, Rank::Char | Rank::Short | Rank::Int | Rank::Long | Rank::LongLong)
                    })
                };
                let stores = sum.ty.is_pointer()
                    && sum.ty.pointee().is_some_and(|to| ordinary(to) && to.quals == Qualifiers::NONE);
                return constraint(ordinary(&left.ty) && ordinary(&right.ty) && stores).map(|()| int);
            }
        };
        constraint(params.len() == arguments.len())?;
        for (param, argument) in params.iter().zip(arguments) {
            constraint(param.is_int() == argument.ty.is_int())?;
            let pointee = argument.ty.pointee().and_then(|to| self.layouts().layout_of(to));
            require(!pointee.is_some_and(|layout| layout.has_volatile), Fault::EffectiveType)?;
            self.check_assignable(param, argument)?;
        }
        Ok(result)
    }

    /// The arm of a `_Generic` selection that its controlling expression picks.
    pub fn selected_arm<'e>(&self, expr: &'e Expr) -> Result<&'e Expr, Fault> {
        let (Op::Generic(types), [control, arms @ ..]) = (&expr.op, expr.args.as_slice()) else {
            return Err(Fault::Constraint);
        };
        constraint(arms.len() == types.len() + 1)?;
        // The ranks of these types are the implementation's choice.
        let is_enum = |ty: &Type| matches!(ty.as_int(), Some(Int { rank: Rank::Enum(_), .. }));
        let unsettled = Node::Expr(control).any(|node| {
            let Node::Expr(part) = node else { return false };
            let subtracts_pointers = part.op == Op::Binary(BinaryOp::Sub) && part.args[1].ty.points();
            let measures = matches!(
                part.op,
                Op::SizeOfExpr
                    | Op::SizeOf(_)
                    | Op::AlignOf(_)
                    | Op::OffsetOf(..)
                    | Op::Constant(_)
                    | Op::Builtin(_)
            );
            let encoded = matches!(&part.op, Op::String(text) if text.encoding != Encoding::Plain);
            subtracts_pointers || measures || encoded || is_enum(&part.ty)
        });
        require(
            !unsettled && control.facts.bits == 0 && !types.iter().any(is_enum),
            Fault::ImplementationDefined,
        )?;
        let distinct =
            types.iter().enumerate().all(|(at, ty)| !types[..at].iter().any(|earlier| earlier.matches(ty)));
        constraint(distinct && !control.ty.is_void() && !types.iter().any(Type::is_variably_modified))?;
        let control = control.ty.decayed();
        Ok(&arms[types.iter().position(|ty| ty.matches(&control)).unwrap_or(types.len())])
    }
}

/// Whether the operand is only converted, tested or discarded.
fn accepts_vague(expr: &Expr, position: usize) -> bool {
    match expr.op {
        Op::Cast | Op::Assign | Op::Step { .. } | Op::Call | Op::Comma | Op::Statements(_) => true,
        Op::LogicalAnd | Op::LogicalOr | Op::Unary(UnaryOp::Not) => true,
        Op::Conditional | Op::CompoundAssign(_) => position == 0,
        _ => false,
    }
}
