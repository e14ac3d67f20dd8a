//! Buffers, uploads and pipelines. Nothing here knows what an actor is doing.

pub(crate) mod bindings;
mod buffer;
mod library;
mod mirror;
mod pipelines;
mod ranges;
pub(crate) mod shaders;
mod tuning;
pub(crate) mod upload;

pub(crate) use buffer::{Growing, filled_buffer, storage_buffer};
pub(crate) use library::Library;
pub(crate) use mirror::Mirror;
pub use pipelines::Pipelines;
pub(crate) use pipelines::{Build, Kernel, RenderBuild};
pub(crate) use ranges::Ranges;
pub(crate) use tuning::Tuning;
pub(crate) use upload::Gpu;
