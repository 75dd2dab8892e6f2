//! The `abi-c` generator.

pub mod vocabulary;
pub fn generate(_: &crate::Profile, _: crate::recipe::Streams<'_>) -> crate::SharedCase {
    todo!()
}
pub const VERSION: u32 = 1;
