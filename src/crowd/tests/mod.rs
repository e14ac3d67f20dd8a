//! Tests of whole crowds, on real adapters.

mod clocks;
mod golden;
mod ik;
mod look;
mod misuse;
mod props;
mod queries;
mod shaders;
pub(crate) mod stage;
mod supply;
pub(crate) mod toys;
mod work;
