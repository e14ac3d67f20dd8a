//! Tests of whole crowds, on real adapters.

mod golden;
mod shaders;
pub(crate) mod stage;
