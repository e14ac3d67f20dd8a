//! How a crowd starts out.

use super::lod::Lod;
use crate::bake::ClipFormat;

/// What computes an actor's pose. Both read the same bytes, and give the same palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Processor {
    /// The pose pass.
    #[default]
    Gpu,
    /// The pose pass's twin. Its palettes are uploaded in every update.
    Cpu,
}

/// How a crowd starts out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// See [`Crowd::set_processor`](crate::Crowd::set_processor).
    pub processor: Processor,
    /// See [`Crowd::set_clip_format`](crate::Crowd::set_clip_format).
    pub clip_format: ClipFormat,
    /// See [`Crowd::set_lod`](crate::Crowd::set_lod).
    pub lod: Lod,
    /// The most bytes for actors' own palettes: 64 MiB unless it is changed, and at most 7/8 of the device's largest
    /// binding. A palette takes 48 bytes a bone.
    ///
    /// They go to the actors that are largest on screen. The others share palettes that are baked for each frame of a
    /// clip. Those keep one clip, its phase and their props, and lose blends, layers, look-at and IK. It is their
    /// heaviest, unless they are only a few pixels high.
    pub palette_budget: u64,
    /// The most bytes for baked clips and their shared palettes on the GPU: 256 MiB unless it is changed.
    ///
    /// The least recently used clips make room. If those in use don't fit, their actors are posed on the CPU. Shared
    /// palettes must also fit into what the palette budget leaves of the device's largest binding.
    pub clip_budget: u64,
    /// Whether the last frame's placements and palettes are kept, for motion vectors. Each palette then takes twice as
    /// much of its budget, and each actor 64 bytes more.
    pub motion_vectors: bool,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        let (processor, clip_format, lod) = Default::default();
        Self { processor, clip_format, lod, palette_budget: 64 << 20, clip_budget: 256 << 20, motion_vectors: false }
    }
}
