//! Initializers, from plain lists to every mix of designators, continuation, overriding and elision.

use super::{Access, Builder};
use crate::Feature as F;
use crate::c::tree::{Designator, Encoding, Expr, Init, Item, Op};
use crate::c::types::{Kind, Type};

/// One pair of braces being filled.
struct List {
    items: Vec<Item>,
    /// The depth at which the object lives; at 0 the values are constants.
    depth: u8,
    designates: bool,
    /// The next value would not go where it is meant to without a designator.
    lost: bool,
}

impl Builder<'_> {
    /// Every part in order, fully braced.
    pub fn plain_initializer(&mut self, ty: &Type, depth: u8) -> Init {
        if !ty.is_aggregate() {
            return Init::Expr(self.initial_value(ty, depth, false));
        }
        let parts = if self.unit.is_union(ty) { 1 } else { usize::MAX };
        let types: Vec<Type> =
            self.unit.positions(ty).take(parts).map(|at| self.unit.part_type(ty, at).clone()).collect();
        Init::List(types.iter().map(|part| self.plain_initializer(part, depth).into()).collect())
    }

    fn initial_value(&mut self, ty: &Type, depth: u8, wild: bool) -> Expr {
        match &ty.kind {
            Kind::Pointer(to)
                if wild
                    && to.is_character()
                    && to.as_int().is_some_and(|int| int.rank == crate::c::types::Rank::PlainChar) =>
            {
                self.string(Encoding::Plain, 2)
            }
            Kind::Pointer(_) if wild && self.draw.percent(15) => self.int(0),
            Kind::Pointer(to)
                if wild
                    && to.is_arithmetic()
                    && self.maybe(F::COMPOUND_LITERAL, 20)
                    && (depth > 0 || self.frame.depth == 0) =>
            {
                let literal = self.compound_literal(to, depth);
                self.node(Op::AddressOf, [literal])
            }
            Kind::Pointer(to) => self.address(to, depth),
            _ if depth > 0 && self.maybe(F::DYNAMIC_INITIALIZER, 25) && !is_enum(ty) => self.value_for(ty, 1),
            // A value that has to be converted.
            _ if wild && !is_enum(ty) && self.draw.percent(25) => {
                let other = if ty.is_int() && self.draw.percent(80) {
                    self.ordinary_int().into()
                } else {
                    self.arithmetic_type(4)
                };
                self.literal_for(&other)
            }
            _ => self.literal_for(ty),
        }
    }

    pub fn compound_literal(&mut self, ty: &Type, depth: u8) -> Expr {
        let init = match self.initializer(ty, depth) {
            Init::Expr(only) if ty.as_record().is_some() => return only,
            only @ Init::Expr(_) => Init::List(vec![only.into()]),
            list => list,
        };
        self.typed(Op::Literal(Box::new(init)), Vec::new(), ty.clone())
    }

    /// Any form that C allows.
    pub fn initializer(&mut self, ty: &Type, depth: u8) -> Init {
        if let Some(whole) = self.whole_value(ty, depth) {
            let braced = ty.as_record().is_none() && self.maybe(F::BRACED_SCALAR, 8);
            return if braced { Init::List(vec![Init::Expr(whole).into()]) } else { Init::Expr(whole) };
        }
        if ty.is_vector() {
            return self.plain_initializer(ty, depth);
        }
        if self.maybe(F::EMPTY_INITIALIZER, 3) {
            return Init::List(Vec::new());
        }
        let mut list =
            List { items: Vec::new(), depth, designates: self.maybe(F::DESIGNATOR, 55), lost: false };
        let positions: Vec<usize> = self.unit.positions(ty).collect();
        let mut next = 0;
        for _ in 0..positions.len() + 1 {
            let at_end = next >= positions.len() || (self.unit.is_union(ty) && !list.items.is_empty());
            if list.designates && !positions.is_empty() && (self.draw.percent(45) || list.lost) {
                let first = if self.maybe(F::INITIALIZER_OVERRIDE, 40) {
                    0
                } else if at_end {
                    break;
                } else {
                    next
                };
                (next, list.lost) = (self.draw.between(first, positions.len() - 1), true);
            } else if at_end || list.lost || (!list.items.is_empty() && self.draw.percent(12)) {
                break;
            }
            next = self.outer_part(&mut list, ty, &positions, next) + 1;
        }
        Init::List(list.items)
    }

    /// Fills one position of the braces, or a range from it; gives the last that it filled.
    fn outer_part(&mut self, list: &mut List, ty: &Type, positions: &[usize], at: usize) -> usize {
        let part = self.unit.part_type(ty, positions[at]).clone();
        if list.designates && ty.is_array() && self.maybe(F::DESIGNATOR_RANGE, 15) {
            let last = self.draw.between(at, positions.len() - 1);
            let init = self.initializer(&part, list.depth);
            list.items.push(Item { designators: vec![Designator::Range(at as u32, last as u32)], init });
            list.lost = false;
            return last;
        }
        self.part(list, ty, positions[at], &mut Vec::new(), false);
        at
    }

    /// `opens` is set where a brace would be taken for that of an aggregate whose braces are left out.
    fn part(
        &mut self,
        list: &mut List,
        outer: &Type,
        position: usize,
        path: &mut Vec<Designator>,
        opens: bool,
    ) {
        let ty = self.unit.part_type(outer, position).clone();
        let nameless =
            outer.as_record().is_some_and(|record| !self.unit.record(record).fields[position].named);
        let positions: Vec<usize> =
            if ty.is_vector() { Vec::new() } else { self.unit.positions(&ty).collect() };
        if !opens {
            path.push(Designator::At(position as u32));
        }
        let designates_inside =
            list.designates && !opens && ((nameless && list.lost) || self.maybe(F::NESTED_DESIGNATOR, 30));
        if let Some(whole) = self.whole_value(&ty, list.depth).filter(|_| !nameless) {
            self.push_item(list, path, Init::Expr(whole));
        } else if !positions.is_empty() && (designates_inside || opens || self.maybe(F::BRACE_ELISION, 25)) {
            let first = if designates_inside { self.draw.below(positions.len()) } else { 0 };
            list.lost |= designates_inside;
            for (count, &inner) in positions[first..].iter().enumerate().take(if self.unit.is_union(&ty) {
                1
            } else {
                usize::MAX
            }) {
                let continues = !designates_inside || self.maybe(F::DESIGNATOR_CONTINUE, 70);
                if count > 0 && (list.lost || !continues || self.draw.percent(10)) {
                    list.lost = true;
                    break;
                }
                // After an elided brace the path is no longer kept, so nothing inside may designate.
                let designates = std::mem::replace(&mut list.designates, designates_inside);
                self.part(list, &ty, inner, path, count == 0 && !designates_inside);
                list.designates = designates;
            }
        } else {
            let init = self.initializer(&ty, list.depth);
            self.push_item(list, path, init);
        }
        if !opens {
            path.pop();
        }
    }

    fn push_item(&mut self, list: &mut List, path: &[Designator], init: Init) {
        let designators = if std::mem::take(&mut list.lost) { path.to_vec() } else { Vec::new() };
        list.items.push(Item { designators, init });
    }

    /// One expression for the whole object, if it is a scalar or the dice say so.
    fn whole_value(&mut self, ty: &Type, depth: u8) -> Option<Expr> {
        match &ty.kind {
            Kind::Array(element, _) => {
                let encoding = self
                    .encoding_for(element)
                    .filter(|_| self.maybe(F::STRING, if element.is_character() { 70 } else { 15 }))?;
                let length = self.draw.between(usize::from(!self.has(F::EMPTY_STRING)), ty.length()?);
                Some(self.string(encoding, length))
            }
            Kind::Record(_) if depth > 0 && self.maybe(F::AGGREGATE_COPY, 20) => {
                self.place(Access::Read, &|other| other.matches(ty))
            }
            Kind::Record(_) | Kind::Vector(..) => None,
            _ => Some(self.initial_value(ty, depth, true)),
        }
    }
}

pub(super) fn is_enum(ty: &Type) -> bool {
    matches!(ty.as_int().map(|int| int.rank), Some(crate::c::types::Rank::Enum(_)))
}
