//! Animates and draws crowds of skinned characters, with the whole pose computed on the GPU.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub mod asset;
mod built_in;
#[cfg(test)]
mod corpus;
pub mod creature;
mod crowd;
pub mod drive;
mod export;
#[cfg(test)]
mod fuzz;
pub mod graph;
mod import;
mod pose;
pub mod prepare;
mod render;

pub use asset::Character;
pub use built_in::people;
pub use crowd::{
    ActorId, ActorMut, CacheCounts, ClipFormat, Crowd, CrowdError, CrowdOptions, Event, Fit, Follower, Ground, Hit,
    JointId, KindId, Lod, Placement, Processor, Readback, Snapshot, TwoBoneIk, View, Work, limits, skinning,
};
pub use export::{Collada, ExportError, to_collada, to_glb};
pub use glam;
pub use import::{ImportCause, ImportError, ImportOptions, load, load_bytes};
pub use pose::chains::{ChainError, Gaze, Limb, Side};
pub use pose::gait::clip_speed;
pub use render::{Lighting, RenderOptions, Renderer};
pub use wgpu;
