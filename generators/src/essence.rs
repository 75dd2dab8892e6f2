//! The part of a trigger that names a cause, without the ways in which it was reached and seen.
//!
//! Generalising tries only near neighbours, so two reductions of one bug often keep different
//! scenery. Muting needs the whole trigger; identity rests on its essence.

use crate::c::vocabulary::prerequisites;
use crate::{Feature as F, FeatureKind, FeatureSet, Trigger};

const fn set(features: &[F]) -> FeatureSet {
    FeatureSet::of(features)
}

/// They hold a value, lead to it or look at it.
#[rustfmt::skip]
const CARRIERS: FeatureSet = set(&[
    F::ARRAY, F::STRUCT, F::NESTED_AGGREGATE, F::INITIALIZER_LIST, F::POINTER, F::ADDRESS_OF, F::DEREFERENCE,
    F::CALL, F::SIZEOF, F::ALIGNOF, F::OFFSETOF, F::EARLIER_CODE,
    F::ABI_ARGUMENT, F::ABI_RESULT, F::ABI_CALLBACK, F::ABI_VA_LIST, F::ABI_STACK, F::ABI_TWO_WORDS, F::ABI_ODD_SIZE,
    F::GO_ARGUMENT, F::GO_RESULT, F::GO_STRUCT,
]);

/// Every program is full of these, so they name a cause only where nothing else does.
#[rustfmt::skip]
const ORDINARY: FeatureSet = set(&[
    F::UNSIGNED, F::NARROW, F::CHAR, F::SHORT, F::WIDE, F::LONG_LONG, F::BIG_CONSTANT, F::FLOAT,
    F::SUBTRACT, F::MULTIPLY, F::DIVIDE, F::REMAINDER, F::BITWISE, F::BIT_OR, F::BIT_XOR, F::SHIFT, F::SHIFT_RIGHT,
    F::COMPARE, F::ORDER, F::NEGATE, F::COMPLEMENT, F::NOT, F::LOGICAL, F::CONDITIONAL, F::TRUTH_TEST,
    F::COMPOUND_ASSIGN, F::INCREMENT, F::POSTFIX, F::ASSIGNMENT_VALUE, F::CONVERSION, F::CAST, F::CONSTANT_OPERANDS,
    F::POINTER_ARITHMETIC, F::VARIABLE_INDEX, F::AGGREGATE_COPY, F::STATIC_STORAGE, F::IF, F::LOOP,
    F::ABI_CALL, F::ABI_AGGREGATE, F::ABI_SMALL,
    F::GO_NARROW_INTEGER, F::GO_INT8, F::GO_INT16, F::GO_INT32, F::GO_INT64, F::GO_UNSIGNED,
]);

/// Beside a rare construct or two rare types, these too only show what those did.
#[rustfmt::skip]
const ONLOOKERS: FeatureSet = set(&[
    F::COMPARE, F::ORDER, F::SUBTRACT, F::CONVERSION, F::CAST, F::TRUTH_TEST, F::ASSIGNMENT_VALUE,
    F::AGGREGATE_COPY, F::IF, F::LOOP, F::UNSIGNED,
]);

/// A calling convention sorts types into classes. A value that holds one of these is in a class of
/// its own, whatever it is made of and wherever it goes. The first that applies counts.
const CLASSES: &[FeatureSet] = &[
    set(&[F::ABI_MISALIGNED]),
    set(&[F::PACKED, F::ABI_ALIGNED_MEMBER]),
    set(&[F::ABI_OVER_ALIGNED]),
    set(&[F::ABI_ZERO_WIDTH]),
    set(&[F::EMPTY_STRUCT]),
    set(&[F::UNNAMED_BIT_FIELD]),
    set(&[F::ABI_STACK_PADDING]),
    set(&[F::ABI_PADDING_WORD]),
    set(&[F::PACKED, F::BIT_FIELD]),
    set(&[F::PRAGMA_PACK, F::BIT_FIELD]),
    set(&[F::TYPED_BIT_FIELD]),
    set(&[F::PACKED]),
    set(&[F::LONG_DOUBLE, F::ABI_AGGREGATE]),
    set(&[F::ABI_MIXED_WORDS]),
];

/// Where a site has all of the first, the second only say how they came about.
const DETAILS: &[(FeatureSet, FeatureSet)] = &[
    // One evaluator serves every place that needs a constant.
    (
        set(&[F::CONSTANT_OPERANDS]),
        set(&[F::SWITCH, F::ARRAY_BOUND, F::ENUMERATOR, F::STATIC_ASSERT, F::STATIC_STORAGE]),
    ),
    (set(&[F::STRING]), set(&[F::CHAR, F::SHORT, F::NARROW, F::UNSIGNED])),
    (set(&[F::STRING, F::BRACED_SCALAR]), set(&[F::WIDE_STRING, F::UNICODE_STRING])),
    (set(&[F::COMPOUND_LITERAL]), set(&[F::BRACED_SCALAR])),
    (set(&[F::SIZEOF]), set(&[F::CONSTANT_OPERANDS])),
    (set(&[F::ALIGNOF]), set(&[F::CONSTANT_OPERANDS])),
    (set(&[F::OFFSETOF]), set(&[F::CONSTANT_OPERANDS])),
    (set(&[F::ABI_CALL, F::FLOATING]), set(&[F::FLOAT])),
    (set(&[F::GO_REFLECTION]), set(&[F::GO_REFLECT_CALL, F::GO_MAKE_FUNC])),
    (set(&[F::ABI_CROWDED]), set(&[F::ABI_HALF_USED, F::ABI_LAST_REGISTER])),
];

fn without_details(site: &FeatureSet) -> FeatureSet {
    let applying = DETAILS.iter().filter(|(given, _)| given.is_subset(site));
    let kept = *site - applying.map(|(_, details)| *details).collect();
    // In Go too, a part that takes no room or has no name is what matters about a value.
    match kept & set(&[F::GO_ZERO_SIZE, F::GO_BLANK_FIELD]) {
        odd if odd.is_empty() => kept,
        odd => odd | kept.iter().filter(|feature| feature.kind() == FeatureKind::Construct).collect(),
    }
}

impl Trigger {
    /// What a signature hashes and a title says.
    pub fn essence(&self) -> Self {
        let all = self.features();
        let class = CLASSES.iter().find(|class| class.is_subset(&all));
        if let Some(class) = class.filter(|_| all.contains(F::ABI_CALL)) {
            return Self::new([*class | set(&[F::ABI_CALL])]);
        }
        let has_any = |features: &[F]| !(all & set(features)).is_empty();
        if has_any(&[F::STRUCT_ARGUMENT, F::STRUCT_RETURN]) && has_any(&[F::PACKED, F::PRAGMA_PACK]) {
            // The same holds where one compiler builds both sides of the call.
            return Self::new([set(&[F::CALL, F::PACKED])]);
        }
        let plainer = Self::new(self.combinations().iter().map(without_details));
        if notable(plainer.features()).is_empty() {
            return plainer;
        }
        // Whether an array is in an aggregate decides its class.
        let carriers = if all.contains(F::ABI_CALL) { CARRIERS - set(&[F::ARRAY]) } else { CARRIERS };
        let rare = notable(plainer.features());
        let is_rich = rare.len() > 1 || rare.iter().any(|feature| feature.kind() == FeatureKind::Construct);
        let carriers = if is_rich { carriers | ONLOOKERS } else { carriers };
        // A comparison of plain values is how a program shows one.
        let sites = plainer.combinations().iter().map(|site| *site - carriers);
        Self::new([sites.filter(|site| *site != set(&[F::COMPARE])).collect()])
    }

    /// The features of its essence that few programs have.
    pub fn notable(&self) -> FeatureSet {
        notable(self.essence().features())
    }

    /// One feature alone says little about a cause, and other bugs may need it too.
    pub fn is_broad(&self) -> bool {
        let features = self.essence().features() - CARRIERS;
        !features.contains(F::ABI_CALL) && (features - prerequisites(features)).len() <= 1
    }

    /// Whether a failure that needs `other` is one more case of the one that needs this.
    pub fn covers(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.notable(), other.notable());
        self.is_held_by(other.combinations()) && (ours.len() > 1 || theirs.is_subset(&ours))
    }
}

fn notable(features: FeatureSet) -> FeatureSet {
    let rare = features - CARRIERS - ORDINARY;
    rare - prerequisites(rare)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trigger(text: &str) -> Trigger {
        let site = |site: &str| site.split('+').map(|name| name.parse::<F>().unwrap()).collect();
        Trigger::new(text.split(' ').map(site))
    }

    fn same(one: &str, other: &str) -> bool {
        trigger(one).essence() == trigger(other).essence()
    }

    #[test]
    fn scenery_does_not_part_two_triggers() {
        assert!(same("vla+pointer-arithmetic compare", "vla+dereference+array vla+pointer-arithmetic"));
        assert!(same("divide+constant-operands+switch", "divide+constant-operands+enumerator"));
        assert!(same("alignas+sizeof+struct+constant-operands", "alignas+alignof"));
        assert!(same(
            "abi-call+abi-misaligned+char+abi-argument",
            "abi-call+abi-misaligned+floating+abi-result"
        ));
        assert!(same("struct-argument+packed temporary-member", "struct-return+pragma-pack+bool"));
        assert!(same("go-zero-size+go-empty-array+go-result", "go-zero-size+go-string+go-argument"));
    }

    #[test]
    fn operators_types_and_edges_do() {
        assert!(!same("bool+compound-assign", "bool+complement"));
        assert!(!same("shift+unsigned", "shift+wide"));
        assert!(!same("pointer+compare", "array+compare"));
        assert!(!same("divide+constant-operands+switch", "divide+constant-operands+preprocessor-if"));
        assert!(!same("abi-call+abi-aggregate+abi-crowded", "abi-call+abi-aggregate+abi-after-spill"));
    }

    #[test]
    fn a_broad_trigger_covers_no_failure_that_needs_something_rarer() {
        let broad = trigger("static-storage");
        assert!(broad.is_broad() && !trigger("bool+compound-assign").is_broad());
        assert!(broad.covers(&trigger("static-storage+multiply")));
        assert!(!broad.covers(&trigger("static-storage+bool")));
        assert!(trigger("vla+typedef").covers(&trigger("vla+typedef+bool")));
    }
}
