//! Tests of whole crowds, on real adapters.

mod cache;
mod clocks;
mod golden;
mod ik;
mod look;
mod misuse;
pub(crate) mod monkey;
mod props;
mod queries;
mod shaders;
pub(crate) mod stage;
mod supply;
mod ticks;
pub(crate) mod toys;
mod work;
