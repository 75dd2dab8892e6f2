//! Where x86-64 System V puts each value.
//!
//! This only names edges, to steer towards them and to tell one cause from another. No verdict
//! rests on it, so it serves for other targets too.

use super::shape::Shape;
use crate::c::record::Layouts;
use crate::c::types::{Float, Kind, Type};
use crate::{Feature, FeatureSet, Target};

pub const INTEGER_REGISTERS: usize = 6;
pub const FLOAT_REGISTERS: usize = 8;
pub const WORD: usize = 8;

/// What one type asks for.
#[derive(Default)]
pub struct Demand {
    pub integers: usize,
    pub floats: usize,
    size: usize,
    align: usize,
    /// As an argument, whatever registers are free.
    in_memory: bool,
    /// `long double` comes back in a register, though it goes out in memory.
    returns_in_memory: bool,
    pub features: FeatureSet,
}

/// What the first two words of an aggregate hold.
#[derive(Default)]
struct Words {
    integer: [bool; 2],
    float: [bool; 2],
    long_double: bool,
    misaligned: bool,
}

impl Words {
    fn add(&mut self, layouts: Layouts<'_>, ty: &Type, offset: usize) {
        let size = layouts.size(ty);
        let mark = |words: &mut [bool; 2], bytes: std::ops::Range<usize>| {
            bytes.filter(|byte| *byte < 2 * WORD).for_each(|byte| words[byte / WORD] = true);
        };
        match &ty.kind {
            Kind::Array(element, _) => {
                for at in 0..ty.length().unwrap_or(0) {
                    self.add(layouts, element, offset + at * layouts.size(element));
                }
                return;
            }
            Kind::Record(id) => {
                let record = layouts.record(*id);
                for (field, start) in record.fields.iter().zip(&record.layout.offsets) {
                    match field.bits.map(usize::from) {
                        None => self.add(layouts, &field.ty, offset + start / 8),
                        Some(0) => {}
                        Some(bits) => {
                            mark(&mut self.integer, offset + start / 8..offset + (start + bits).div_ceil(8))
                        }
                    }
                }
                return;
            }
            Kind::Float(Float::Long) | Kind::Complex(Float::Long) => self.long_double = true,
            Kind::Float(_) | Kind::Complex(_) | Kind::Vector(..) => {
                mark(&mut self.float, offset..offset + size)
            }
            _ => mark(&mut self.integer, offset..offset + size),
        }
        self.misaligned |= !offset.is_multiple_of(layouts.align(ty));
    }
}

impl Demand {
    pub fn of(shape: &Shape, target: &Target) -> Self {
        let mut words = Words::default();
        let (size, align) = shape.measure(target, |layouts, ty| {
            words.add(layouts, ty, 0);
            (layouts.size(ty), layouts.align(ty))
        });
        let count = |holds: &dyn Fn(usize) -> bool| (0..2).filter(|word| holds(*word)).count();
        let integers = count(&|word| words.integer[word]);
        let floats = count(&|word| words.float[word] && !words.integer[word]);
        let is_small = size <= 2 * WORD;
        let in_memory = !is_small || words.misaligned || words.long_double;

        let mut features = FeatureSet::EMPTY;
        let is_aggregate = shape.kind().is_none();
        if is_aggregate {
            features.insert(Feature::ABI_AGGREGATE);
            features.insert_if(is_small, Feature::ABI_SMALL);
            features.insert_if(is_small && size > WORD, Feature::ABI_TWO_WORDS);
            features.insert_if(matches!(size % WORD, 3 | 5..), Feature::ABI_ODD_SIZE);
            features.insert_if(words.misaligned, Feature::ABI_MISALIGNED);
            features.insert_if(align > 2 * WORD, Feature::ABI_OVER_ALIGNED);
        }
        if is_aggregate && !in_memory {
            features.insert_if(integers > 0 && floats > 0, Feature::ABI_MIXED_WORDS);
            features.insert_if(
                count(&|word| words.integer[word] && words.float[word]) > 0,
                Feature::ABI_SHARED_WORD,
            );
            features.insert_if(integers + floats < size.div_ceil(WORD), Feature::ABI_PADDING_WORD);
        }
        let returns_in_memory =
            is_aggregate && (!is_small || words.misaligned || (words.long_double && integers + floats > 0));
        let floats = if matches!(shape.kind(), Some(Kind::Vector(..))) { 1 } else { floats };
        Self { integers, floats, size, align, in_memory, returns_in_memory, features }
    }
}

/// What the values so far have used up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Used {
    pub integers: usize,
    pub floats: usize,
    pub stack: usize,
    has_aggregate: bool,
}

impl Used {
    pub fn place_result(&mut self, demand: &Demand) -> FeatureSet {
        self.integers += usize::from(demand.returns_in_memory);
        demand.returns_in_memory.then_some(Feature::ABI_HIDDEN_POINTER).into_iter().collect()
    }

    pub fn place_argument(&mut self, demand: &Demand) -> FeatureSet {
        let mut features = FeatureSet::EMPTY;
        let (integers, floats) = (self.integers + demand.integers, self.floats + demand.floats);
        if !demand.in_memory && integers <= INTEGER_REGISTERS && floats <= FLOAT_REGISTERS {
            let takes_last = (demand.integers > 0 && integers == INTEGER_REGISTERS)
                || (demand.floats > 0 && floats == FLOAT_REGISTERS);
            features.insert_if(takes_last, Feature::ABI_LAST_REGISTER);
            features.insert_if(
                integers + 1 >= INTEGER_REGISTERS || floats + 1 >= FLOAT_REGISTERS,
                Feature::ABI_CROWDED,
            );
            features.insert_if(self.stack > 0, Feature::ABI_AFTER_SPILL);
            let is_half_used = 2 * integers > INTEGER_REGISTERS || 2 * floats > FLOAT_REGISTERS;
            features.insert_if(is_half_used, Feature::ABI_HALF_USED);
            features.insert_if(self.has_aggregate, Feature::ABI_AFTER_AGGREGATE);
            self.has_aggregate |= demand.features.contains(Feature::ABI_AGGREGATE);
            (self.integers, self.floats) = (integers, floats);
            return features;
        }
        let some_would_fit = (demand.integers > 0 && self.integers < INTEGER_REGISTERS)
            || (demand.floats > 0 && self.floats < FLOAT_REGISTERS);
        let start = self.stack.next_multiple_of(demand.align.max(WORD));
        features.insert(Feature::ABI_STACK);
        features.insert_if(!demand.in_memory && some_would_fit, Feature::ABI_TOO_FEW_REGISTERS);
        features.insert_if(start > self.stack, Feature::ABI_STACK_PADDING);
        self.stack = start + demand.size.next_multiple_of(WORD);
        features
    }
}
