//! The `abi-go` generator.

pub mod vocabulary;
pub fn generate(_: &crate::Profile, _: crate::recipe::Streams<'_>) -> crate::SharedCase {
    todo!()
}
pub const VERSION: u32 = 1;
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct GoOptions {}
