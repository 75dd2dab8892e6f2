//! Lvalues and addresses that are likely to be safe to use.

use super::{Builder, Known};
use crate::Feature as F;
use crate::c::tree::{BinaryOp, Builtin, Expr, Op, Spelling, Storage, Var};
use crate::c::types::{Qualifiers, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// For a pointer that lives at this depth, so the object may live no deeper.
    Address(u8),
}

impl Builder<'_> {
    /// Recent locals are the likeliest, so that values flow.
    fn some_variable(&mut self) -> Option<Known> {
        let locals = &self.frame.locals;
        let pool = if self.globals.is_empty() || (!locals.is_empty() && self.draw.percent(55)) {
            locals
        } else {
            &self.globals
        };
        let recent = if self.draw.percent(50) { pool.len().saturating_sub(4) } else { 0 };
        self.draw.try_pick(&pool[recent..]).copied()
    }

    fn may_use(&self, known: Known, access: Access) -> bool {
        let var = self.unit.var(known.id);
        let allowed = match access {
            Access::Read => true,
            Access::Write => {
                known.counts_below.is_none()
                    && !(self.frame.pure && (known.depth == 0 || var.ty.is_pointer()))
            }
            Access::Address(depth) => {
                known.counts_below.is_none() && known.depth <= depth && var.storage != Storage::Register
            }
        };
        allowed && !self.reserved.contains(&known.id)
    }

    fn reaches(&self, ty: &Type, through_pointers: bool, wanted: &dyn Fn(&Type) -> bool) -> bool {
        wanted(ty)
            || match ty.as_record() {
                Some(record) => self
                    .unit
                    .record(record)
                    .fields
                    .iter()
                    .any(|field| !field.is_padding() && self.reaches(&field.ty, false, wanted)),
                None => {
                    (through_pointers || !ty.is_pointer())
                        && ty.inner().is_some_and(|inner| self.reaches(inner, through_pointers, wanted))
                }
            }
    }

    /// A variable, or a part of one, or what one points to.
    pub fn place(&mut self, access: Access, wanted: &dyn Fn(&Type) -> bool) -> Option<Expr> {
        // An address constant cannot follow a pointer, and nothing says how long its target lives.
        let through_pointers = self.has(F::DEREFERENCE) && !matches!(access, Access::Address(_));
        for _ in 0..6 {
            let known = self.some_variable()?;
            if !self.may_use(known, access)
                || !self.reaches(&self.unit.var(known.id).ty, through_pointers, wanted)
            {
                continue;
            }
            let Some(place) = self.descend(self.var(known.id), access, wanted) else { continue };
            let suits = match access {
                Access::Read => true,
                Access::Write => !place.ty.is(Qualifiers::CONST),
                Access::Address(_) => !place.facts.unaddressable && place.facts.bits == 0,
            };
            if suits {
                return Some(place);
            }
        }
        None
    }

    pub fn descend(
        &mut self,
        mut place: Expr,
        access: Access,
        wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<Expr> {
        while !wanted(&place.ty) || self.unit.names_anonymous_member(&place) {
            place = match (place.ty.as_record(), place.ty.length()) {
                (Some(_), _) => {
                    let leads_there =
                        |at: &usize| self.reaches(self.unit.part_type(&place.ty, *at), false, wanted);
                    let ways: Vec<usize> = self.unit.positions(&place.ty).filter(leads_there).collect();
                    // The first member of a union is the one most likely to hold a value.
                    let choices = if self.unit.is_union(&place.ty) && self.draw.percent(70) {
                        ways.len().min(1)
                    } else {
                        ways.len()
                    };
                    let position = *self.draw.try_pick(&ways[..choices])?;
                    self.member(place, position)
                }
                (_, Some(length)) => {
                    let index = if access == Access::Address(0) {
                        self.small_constant(length)
                    } else {
                        self.index_below(length)
                    };
                    self.element(place, index)
                }
                _ if place.ty.is_pointer() => self.node(Op::Deref, [place]),
                _ => return None,
            };
            if place.is_literal() {
                return None;
            }
        }
        Some(place)
    }

    pub fn small_constant(&mut self, bound: usize) -> Expr {
        let value = self.draw.below(bound);
        self.count(value)
    }

    pub fn element(&mut self, array: Expr, index: Expr) -> Expr {
        if !array.facts.unaddressable && !array.ty.is_vector() && self.maybe(F::POINTER_ARITHMETIC, 5) {
            return self.node(Op::Deref, [self.binary(BinaryOp::Add, array, index)]);
        }
        let spelling = if self.maybe(F::SWAPPED_INDEX, 1) { Spelling::Swapped } else { Spelling::Plain };
        self.node(Op::Index, [array, index]).spelled(spelling)
    }

    pub fn index_below(&mut self, length: usize) -> Expr {
        if length == 1 || !self.maybe(F::VARIABLE_INDEX, 60) {
            return self.small_constant(length);
        }
        let fitting = |known: &&Known| known.counts_below.is_some_and(|bound| bound <= length);
        let counters: Vec<Known> = self.frame.locals.iter().filter(fitting).copied().collect();
        if let Some(counter) = self.draw.try_pick(&counters).copied() {
            let spare = length - counter.counts_below.unwrap_or(length);
            return match self.draw.below(5) {
                0 => self.binary(BinaryOp::Sub, self.count(length - 1), self.var(counter.id)),
                1 if spare > 0 => self.binary(BinaryOp::Add, self.var(counter.id), self.count(spare)),
                _ => self.var(counter.id),
            };
        }
        let plain = self
            .some_variable()
            .filter(|known| self.unit.var(known.id).ty.is_int() && self.may_use(*known, Access::Read));
        match plain.filter(|_| self.draw.percent(50)) {
            Some(known) => self.bounded(self.var(known.id), length),
            None => self.small_constant(length),
        }
    }

    /// The integer, brought into `0..bound`.
    pub fn bounded(&self, value: Expr, bound: usize) -> Expr {
        if bound.is_power_of_two() {
            return self.binary(BinaryOp::And, value, self.count(bound - 1));
        }
        self.binary(BinaryOp::Rem, self.cast(self.unit.int().with_sign(false), value), self.count(bound))
    }

    /// A pointer to this type that stays valid in a variable at this depth; at 0, a constant.
    pub fn address(&mut self, pointee: &Type, depth: u8) -> Expr {
        if let Some(signature) = pointee.clone().pointer().signature() {
            return self.function_of_type(signature);
        }
        let fits = |ty: &Type| {
            ty.matches(pointee)
                && pointee.innermost().quals.has(ty.innermost().quals)
                && ty.is(Qualifiers::ATOMIC) == pointee.is(Qualifiers::ATOMIC)
        };
        let locals = (depth == 0).then(|| std::mem::take(&mut self.frame.locals));
        let target = self
            .place(Access::Address(depth), &fits)
            .filter(|target| fits(&target.ty))
            .unwrap_or_else(|| {
                let init = self.plain_initializer(pointee, 0);
                let id = self.global(Var::new(pointee.clone()), Some(init));
                self.var(id)
            });
        if let Some(locals) = locals {
            self.frame.locals = locals;
        }
        match (&target.op, target.args.as_slice()) {
            (Op::Deref, [sum]) => sum.clone(),
            (Op::Index, [array, index]) if index.op == Op::Int(0) && self.draw.percent(50) => array.clone(),
            _ => self.node(Op::AddressOf, [target]),
        }
    }

    /// Like [`Self::address`], but perhaps a copy of another pointer or a choice between two.
    pub fn pointer_value(&mut self, ty: &Type, depth: u8) -> Expr {
        let Some(pointee) = ty.pointee() else { return self.int(0) };
        match self.draw.below(8) {
            0 | 1 => self
                .place(Access::Address(depth), &|other| other.matches(ty))
                .unwrap_or_else(|| self.address(pointee, depth)),
            2 if self.has(F::CONDITIONAL) => {
                let parts = [self.condition(1), self.address(pointee, depth), self.address(pointee, depth)];
                self.node(Op::Conditional, parts)
            }
            3 if pointee.is_arithmetic() && self.maybe(F::POINTER_ROUND_TRIP, 40) => {
                let address = self.address(pointee, depth);
                let round_trip = self.node(Op::Builtin(Builtin::RoundTrip), [address.clone()]);
                if round_trip.is_literal() { address } else { round_trip }
            }
            4 if self.maybe(F::VOID_POINTER, 40) => {
                let address = self.address(pointee, depth);
                let untyped =
                    self.cast(Type::VOID.qualified(pointee.innermost().quals).pointer(), address.clone());
                if untyped.is_literal() { address } else { self.cast(ty.clone(), untyped) }
            }
            _ => self.address(pointee, depth),
        }
    }

    /// How long what is stored through this place has to stay valid.
    pub fn depth_of(&self, place: &Expr) -> u8 {
        match (&place.op, place.args.first()) {
            (Op::Var(id), _) => {
                self.frame.locals.iter().find(|known| known.id == *id).map_or(0, |known| known.depth)
            }
            (Op::Member(_) | Op::Index, Some(base)) if base.ty.is_aggregate() => self.depth_of(base),
            _ => 0,
        }
    }

    /// Observes every scalar in an object.
    pub fn observe_all(&mut self, object: Expr) {
        match object.ty.length() {
            Some(length) if length > 3 && self.has(F::LOOP) => {
                self.count_up(self.count(length), length, |builder, index| {
                    builder.observe_all(builder.node(Op::Index, [object, index]))
                });
            }
            Some(length) => (0..length)
                .for_each(|at| self.observe_all(self.node(Op::Index, [object.clone(), self.count(at)]))),
            None if object.ty.is_arithmetic() => self.observe(object),
            None if object.ty.pointee().is_some_and(|to| to.is_arithmetic() || to.is_pointer()) => {
                self.observe_all(self.node(Op::Deref, [object]))
            }
            None if object.ty.is_pointer() => self.observe(self.binary(BinaryOp::Ne, object, self.int(0))),
            None => {
                for position in self.unit.positions(&object.ty).collect::<Vec<_>>() {
                    self.observe_all(self.member(object.clone(), position));
                }
            }
        }
    }
}
