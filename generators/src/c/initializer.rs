//! What an initializer means: designators, brace elision and overriding, as a list of writes.

use std::ops::Range;

use super::fault::{Fault, require};
use super::tree::{Designator, Encoding, Expr, Init, Item, Op, Unit};
use super::types::{Kind, Type};
use super::walk::Node;
use crate::{Feature, FeatureSet};

/// A part of the object being initialized.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub ty: &'a Type,
    /// In bits, from the start of the object.
    pub start: usize,
    /// The width of a bit-field, or 0.
    pub bits: u8,
}

pub enum Write<'a> {
    Zero(Slot<'a>),
    /// A union changes its member, so its other bytes are no longer specified.
    Forget(Slot<'a>),
    Store(Slot<'a>, &'a Expr),
}

/// The aggregates, and the position in each, that lead from an item's braces to what it sets.
pub type Path = Vec<(Type, usize)>;

#[derive(Default)]
pub struct Plan<'a> {
    pub writes: Vec<Write<'a>>,
    /// How many elements of the outermost array are reached.
    pub extent: usize,
    pub features: FeatureSet,
    /// One for each item, in source order, if they were asked for.
    pub paths: Option<Vec<Path>>,
}

impl Unit {
    pub fn plan<'a>(&'a self, ty: &'a Type, init: &'a Init) -> Result<Plan<'a>, Fault> {
        self.resolve(ty, init, None)
    }

    pub fn item_paths(&self, ty: &Type, init: &Init) -> Option<Vec<Path>> {
        self.resolve(ty, init, Some(Vec::new())).ok()?.paths
    }

    fn resolve<'a>(
        &'a self,
        ty: &'a Type,
        init: &'a Init,
        paths: Option<Vec<Path>>,
    ) -> Result<Plan<'a>, Fault> {
        let plan = Plan { paths, ..Plan::default() };
        let mut resolver = Resolver { unit: self, plan, written: Vec::new(), members: Vec::new(), depth: 0 };
        let whole = Slot { ty, start: 0, bits: 0 };
        match init {
            Init::Expr(expr) => resolver.store(whole, expr)?,
            Init::List(items) => resolver.braces(whole, items)?,
        }
        let plan = resolver.plan;
        // Whether an overridden or repeated value is evaluated at all, or once, is unspecified.
        let repeats = FeatureSet::of(&[Feature::INITIALIZER_OVERRIDE, Feature::DESIGNATOR_RANGE]);
        let effects =
            || plan.writes.iter().any(|write| matches!(write, Write::Store(_, expr) if expr.facts.effects));
        require((plan.features & repeats).is_empty() || !effects(), Fault::Unsequenced)?;
        Ok(plan)
    }

    /// Whether the expression sets all of an object of this type, not only its first scalar.
    pub fn initializes_whole(&self, ty: &Type, expr: &Expr) -> bool {
        match (&ty.kind, &expr.op) {
            (Kind::Array(element, _), Op::String(text)) => match text.encoding {
                Encoding::Plain | Encoding::Utf8 => element.is_character(),
                _ => expr.ty.pointee().is_some_and(|unit| unit.matches(element)),
            },
            (Kind::Array(..), _) => false,
            (Kind::Record(_), _) => ty.matches(&expr.ty),
            _ => true,
        }
    }

    /// The positions inside an aggregate that an initializer fills, in order.
    pub fn positions(&self, ty: &Type) -> impl Iterator<Item = usize> + use<'_> {
        let record = ty.as_record().map(|record| self.record(record));
        let fields = record.map(|record| record.fields.len() - usize::from(record.has_flexible_array()));
        (0..fields.or(ty.length()).unwrap_or(0))
            .filter(move |at| record.is_none_or(|record| !record.fields[*at].is_padding()))
    }

    /// The type at a position inside an aggregate.
    pub fn part_type<'a>(&'a self, ty: &'a Type, position: usize) -> &'a Type {
        match ty.as_record() {
            Some(record) => &self.record(record).fields[position].ty,
            None => ty.inner().unwrap_or(ty),
        }
    }

    pub fn part_slot<'a>(&'a self, outer: Slot<'a>, position: usize) -> Slot<'a> {
        let ty = self.part_type(outer.ty, position);
        let (offset, bits) = match outer.ty.as_record().map(|record| self.record(record)) {
            Some(record) => (record.layout.offsets[position], record.fields[position].bits.unwrap_or(0)),
            None => (position * self.layouts().size(ty) * 8, 0),
        };
        Slot { ty, start: outer.start + offset, bits }
    }

    pub fn is_union(&self, ty: &Type) -> bool {
        ty.as_record().is_some_and(|record| self.record(record).is_union)
    }
}

/// An open aggregate, and the position in it that the next value goes to.
struct Cursor<'a> {
    slot: Slot<'a>,
    next: usize,
}

struct Resolver<'a> {
    unit: &'a Unit,
    plan: Plan<'a>,
    /// The bits set so far, and whether by one expression for a whole aggregate.
    written: Vec<(Range<usize>, bool)>,
    /// Each union entered so far, with its member.
    members: Vec<(Slot<'a>, usize)>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    fn span(&self, slot: Slot<'_>) -> Range<usize> {
        slot.start
            ..slot.start
                + if slot.bits == 0 { self.unit.layouts().size(slot.ty) * 8 } else { slot.bits.into() }
    }

    /// What has been set inside the slot: whether it was set whole, for each such write.
    fn earlier(&self, slot: Slot<'_>) -> impl Iterator<Item = bool> {
        let span = self.span(slot);
        // Without a designator nothing is ever set twice.
        let searched = if self.plan.features.contains(Feature::DESIGNATOR) { self.written.len() } else { 0 };
        let overlapping = self.written[..searched]
            .iter()
            .filter(move |(other, _)| other.start < span.end && span.start < other.end);
        overlapping.map(|(_, whole)| *whole)
    }

    fn replace(&mut self, slot: Slot<'_>) {
        if self.earlier(slot).next().is_some() {
            self.plan.features.insert(Feature::INITIALIZER_OVERRIDE);
            let span = self.span(slot);
            self.written.retain(|(other, _)| other.start < span.start || other.end > span.end);
            let size = |inner: &Slot<'_>| self.unit.layouts().size(inner.ty) * 8;
            self.members
                .retain(|(inner, _)| !span.contains(&inner.start) || inner.start + size(inner) > span.end);
        }
    }

    fn store(&mut self, slot: Slot<'a>, expr: &'a Expr) -> Result<(), Fault> {
        self.replace(slot);
        if let (Op::String(text), Some(length)) = (&expr.op, slot.ty.length()) {
            require(
                self.unit.initializes_whole(slot.ty, expr)
                    && slot.ty.is_array()
                    && text.units.len() <= length,
                Fault::Constraint,
            )?;
            self.plan.writes.push(Write::Zero(slot));
            if self.depth == 0 {
                self.plan.extent = text.units.len() + 1;
            }
        } else {
            self.unit.check_assignable(slot.ty, expr)?;
        }
        self.written.push((self.span(slot), slot.ty.is_aggregate()));
        self.plan.writes.push(Write::Store(slot, expr));
        Ok(())
    }

    /// The slot that the cursor is at.
    fn enter(&mut self, cursor: &Cursor<'a>) -> Slot<'a> {
        let (outer, position) = (cursor.slot, cursor.next);
        let slot = self.unit.part_slot(outer, position);
        let is_active = |(union, member): &(Slot<'_>, usize)| {
            union.start == outer.start && union.ty.kind == outer.ty.kind && *member == position
        };
        if self.unit.is_union(outer.ty) && !self.members.iter().any(is_active) {
            self.replace(outer);
            self.members.retain(|(union, _)| union.start != outer.start || union.ty.kind != outer.ty.kind);
            self.members.push((outer, position));
            self.plan.writes.extend([Write::Forget(outer), Write::Zero(slot)]);
        }
        slot
    }

    fn braces(&mut self, slot: Slot<'a>, items: &'a [Item]) -> Result<(), Fault> {
        self.plan.features.insert(Feature::INITIALIZER_LIST);
        self.plan.features.insert_if(items.is_empty(), Feature::EMPTY_INITIALIZER);
        if let [Item { designators, init: Init::Expr(only) }] = items
            && designators.is_empty()
            && (!slot.ty.is_aggregate() || (slot.ty.is_array() && self.unit.initializes_whole(slot.ty, only)))
        {
            self.plan.features.insert(Feature::BRACED_SCALAR);
            self.plan.paths.iter_mut().for_each(|paths| paths.push(Vec::new()));
            return self.store(slot, only);
        }
        require(slot.ty.is_aggregate(), Fault::Constraint)?;
        self.replace(slot);
        self.plan.writes.push(Write::Zero(slot));
        self.depth += 1;
        let mut open = vec![Cursor { slot, next: 0 }];
        let mut designated = false;
        for item in items {
            let count = match item.designators.as_slice() {
                [] => {
                    self.plan.features.insert_if(designated, Feature::DESIGNATOR_CONTINUE);
                    self.advance(&mut open).map(|()| 1)?
                }
                designators => self.designate(&mut open, designators)?,
            };
            designated |= !item.designators.is_empty();
            self.item(&mut open, item, count)?;
        }
        self.depth -= 1;
        self.written.push((self.span(slot), false));
        Ok(())
    }

    fn advance(&mut self, open: &mut Vec<Cursor<'a>>) -> Result<(), Fault> {
        loop {
            let cursor = open.last_mut().ok_or(Fault::Constraint)?;
            let within =
                cursor.slot.ty.length().map(|length| Some(cursor.next).filter(|next| *next < length));
            if let Some(next) =
                within.unwrap_or_else(|| self.unit.positions(cursor.slot.ty).find(|at| *at >= cursor.next))
            {
                cursor.next = next;
                return Ok(());
            }
            open.pop();
            self.step(open);
        }
    }

    fn step(&self, open: &mut [Cursor<'a>]) {
        if let Some(cursor) = open.last_mut() {
            cursor.next = if self.unit.is_union(cursor.slot.ty) { usize::MAX } else { cursor.next + 1 };
        }
    }

    /// Moves to what the designators name, and gives the number of elements named.
    fn designate(&mut self, open: &mut Vec<Cursor<'a>>, designators: &[Designator]) -> Result<usize, Fault> {
        self.plan.features.insert(Feature::DESIGNATOR);
        self.plan.features.insert_if(designators.len() > 1, Feature::NESTED_DESIGNATOR);
        open.truncate(1);
        let mut count = 1;
        for (at, designator) in designators.iter().enumerate() {
            let (ty, is_last) = (open[at].slot.ty, at + 1 == designators.len());
            let (Designator::At(first @ last) | Designator::Range(first, last)) = *designator;
            let (first, last) = (first as usize, last as usize);
            require(
                !ty.is_vector() && first <= last && self.unit.positions(ty).any(|at| at == last),
                Fault::Constraint,
            )?;
            if matches!(designator, Designator::Range(..)) {
                require(is_last && ty.is_array(), Fault::Constraint)?;
                self.plan.features.insert(Feature::DESIGNATOR_RANGE);
                count = last - first + 1;
            }
            open[at].next = first;
            if is_last {
                require(
                    ty.as_record().is_none_or(|record| self.unit.record(record).fields[first].named),
                    Fault::Constraint,
                )?;
            } else {
                let slot = self.enter(&open[at]);
                // Compilers disagree on how much of the earlier value survives.
                let span = self.span(slot);
                require(
                    !self.written.iter().any(|(other, whole)| *whole && *other == span),
                    Fault::ImplementationDefined,
                )?;
                open.push(Cursor { slot, next: 0 });
            }
        }
        Ok(count)
    }

    fn item(&mut self, open: &mut Vec<Cursor<'a>>, item: &'a Item, count: usize) -> Result<(), Fault> {
        // gcc takes a range of braces only if they hold constants.
        let varies = |node: Node<'_>| matches!(node, Node::Init(Init::Expr(value)) if value.ty.is_arithmetic() != value.facts.constant && !value.is_literal());
        let is_range = matches!(item.designators.last(), Some(Designator::Range(..)));
        require(
            !(is_range && matches!(item.init, Init::List(_)) && Node::Init(&item.init).any(varies)),
            Fault::NotConstant,
        )?;
        let mut recorded = None;
        for _ in 0..count {
            let mut slot = self.enter(open.last().ok_or(Fault::Constraint)?);
            while matches!(&item.init, Init::Expr(expr) if !self.unit.initializes_whole(slot.ty, expr)) {
                require(!is_range && self.earlier(slot).next().is_none(), Fault::ImplementationDefined)?;
                self.plan.features.insert(Feature::BRACE_ELISION);
                let cursor = Cursor {
                    slot,
                    next: self.unit.positions(slot.ty).next().ok_or(Fault::ImplementationDefined)?,
                };
                slot = self.enter(&cursor);
                open.push(cursor);
            }
            if let (Some(paths), None) = (&mut self.plan.paths, recorded) {
                paths.push(open.iter().map(|cursor| (cursor.slot.ty.clone(), cursor.next)).collect());
            }
            match &item.init {
                Init::Expr(expr) => self.store(slot, expr)?,
                Init::List(items) => self.braces(slot, items)?,
            }
            if let Some(paths) = &mut self.plan.paths {
                paths.truncate(*recorded.get_or_insert(paths.len()));
            }
            if self.depth == 1 {
                self.plan.extent = self.plan.extent.max(open[0].next + 1);
            }
            self.step(open);
        }
        Ok(())
    }
}
