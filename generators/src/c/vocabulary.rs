//! The features of C programs.

crate::feature::vocabulary! { crate::feature::C_BASE;
    BOOL "bool" Type C99 "`_Bool`";
}
pub const NOT_SHARED: crate::FeatureSet = crate::FeatureSet::EMPTY;
