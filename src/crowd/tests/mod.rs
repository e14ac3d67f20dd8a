//! Tests of whole crowds, on real adapters.

#[cfg(feature = "sim")]
mod buffer;
pub(crate) mod builds;
mod cache;
mod clocks;
mod clusters;
mod encoders;
mod graphs;
mod ground;
mod hiding;
mod ik;
mod kinds;
mod layers;
mod look;
mod misuse;
mod picking;
mod props;
mod queries;
mod saving;
mod shaders;
pub(crate) mod stage;
mod supply;
mod ticks;
pub(crate) mod toys;
mod vertices;
mod work;
