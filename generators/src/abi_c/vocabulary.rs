//! The features of calling conventions.

crate::feature::vocabulary! { crate::feature::ABI_BASE;
    CALLBACK "callback" Construct C89 "a callback";
}
