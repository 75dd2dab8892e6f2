//! The `lang` generator.

pub fn generate(_: &crate::Profile, _: crate::recipe::Streams<'_>) -> crate::SharedCase {
    todo!()
}
pub const VERSION: u32 = 1;
pub fn interlude(_: &mut super::build::Builder<'_>) {}
