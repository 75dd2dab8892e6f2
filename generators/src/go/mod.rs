//! The `abi-go` generator.

mod options;
pub mod vocabulary;

pub use options::GoOptions;

pub fn generate(_: &crate::Profile, _: crate::recipe::Streams<'_>) -> crate::SharedCase {
    todo!()
}
pub const VERSION: u32 = 1;
