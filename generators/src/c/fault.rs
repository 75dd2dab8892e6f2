//! The reasons for which a program has no single right output.

/// Undefined, unspecified and implementation-defined behaviour, and broken constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    SignedOverflow,
    ShiftCount,
    DivisionByZero,
    /// A floating result that would be rounded, so that contraction or excess precision could show.
    Inexact,
    FloatOutOfRange,
    EnumOutOfRange,
    OutOfBounds,
    NullPointer,
    DanglingPointer,
    /// Also padding, and bytes whose representation is not specified.
    Uninitialized,
    TrapRepresentation,
    EffectiveType,
    OverlappingCopy,
    Unsequenced,
    UnrelatedPointers,
    WriteToConst,
    Restrict,
    VaArgType,
    MissingReturn,
    BadLongJump,
    BuiltinDomain,
    StepBudget,
    JumpIntoScope,
    /// The address of a member of a packed record or a union, or of what has none.
    Unaddressable,
    /// Depends on a choice that the implementation may make and no probe has settled.
    ImplementationDefined,
    NotConstant,
    OutOfScope,
    Constraint,
}

/// `Ok` if the rule holds.
pub fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}
