//! Buffers, uploads and pipelines. Nothing here knows of actors.

pub(crate) mod bindings;
mod buffer;
pub(crate) mod context;
mod pipelines;
pub(crate) mod quad_texture;
mod ranges;
pub(crate) mod readback;
pub(crate) mod shaders;
mod tuning;

pub(crate) use buffer::{Growing, blank_buffer, filled_buffer, storage_buffer};
pub(crate) use context::Gpu;
pub use pipelines::Pipelines;
pub(crate) use pipelines::{Build, ComputePipeline, Kernel, RenderBuild, RenderPipeline};
pub(crate) use quad_texture::QuadTexture;
pub(crate) use ranges::Ranges;
pub(crate) use tuning::Tuning;
