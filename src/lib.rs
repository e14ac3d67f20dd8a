//! Animates and draws crowds of skinned characters, with the whole pose computed on the GPU.

pub mod asset;
#[cfg(test)]
mod corpus;
pub mod creature;
mod export;
pub mod graph;
mod import;
mod pose;

pub use asset::Character;
pub use export::{ExportError, to_glb};
pub use glam;
pub use import::{ImportCause, ImportError, ImportOptions, load, load_bytes};
pub use pose::gait::clip_speed;
pub use wgpu;
