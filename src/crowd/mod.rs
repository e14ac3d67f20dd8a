//! A crowd, and its parts. `actors` and `kinds` are the game's state, and have no type of wgpu's. The rest is the GPU's.

pub(crate) mod actors;
mod api;
pub(crate) mod draw;
mod extents;
mod footprints;
mod handles;
mod hub;
mod kinds;
pub mod limits;
pub(crate) mod lists;
mod lod;
mod options;
pub(crate) mod passes;
mod preparer;
pub(crate) mod query;
pub(crate) mod residency;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod view;

use self::actors::Actors;
pub use self::actors::{ActorMut, Event, Ground, LocomotionOptions, Placement, SavedCrowd, Snapshot, TwoBoneIk};
pub use self::draw::skinning;
pub use self::handles::{ActorId, JointId, KindId, MaterialId, MorphId, Named, PartId};
pub use self::lod::Lod;
pub use self::options::{CrowdOptions, Processor};
use self::passes::Passes;
use self::passes::locomotion::LocomotionPass;
pub use self::preparer::{Prepared, Preparer};
pub use self::query::{Hit, Work};
use self::query::{LazyIndex, Requests};
pub use self::residency::CacheCounts;
use self::residency::Residency;
pub use self::view::View;
use crate::error::CrowdError;
use crate::gpu::{Gpu, Pipelines};

/// Actors of any kinds of character, posed together.
///
/// The caller owns the device, the encoder and the clock. In each frame, change what needs changing, call
/// [`Self::update`], draw with a [`Renderer`](crate::Renderer), and submit.
pub struct Crowd {
    pub(crate) actors: Actors,
    pub(crate) gpu: Gpu,
    pub(crate) residency: Residency,
    passes: Passes,
    /// There is one once there is a placement buffer.
    locomotion: Option<LocomotionPass>,
    is_recall_due: bool,
    requests: Requests,
    index: LazyIndex,
    /// With the levels of detail and the clip format that are in force.
    options: CrowdOptions,
    upload_bytes: u64,
}

impl Crowd {
    /// An empty crowd. The device needs WebGPU's default limits, and no optional feature.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: CrowdOptions) -> Result<Self, CrowdError> {
        Self::with_pipelines(&Pipelines::new(device, queue), options)
    }

    /// An empty crowd on the device of some pipelines. It builds only those that they lack.
    pub fn with_pipelines(pipelines: &Pipelines, options: CrowdOptions) -> Result<Self, CrowdError> {
        check_device(pipelines.device())?;
        options.lod.check()?;
        let (mut gpu, requests) = pipelines.both(|| Gpu::new(pipelines), || Requests::new(pipelines));
        let actors = Actors::new(options.processor, gpu.binding_limit);
        let (residency, passes) = (Residency::new(&mut gpu, &options), Passes::new(&mut gpu, options.motion_vectors));
        Ok(Self {
            actors,
            gpu,
            residency,
            passes,
            locomotion: None,
            is_recall_due: false,
            requests,
            index: LazyIndex::default(),
            options,
            upload_bytes: 0,
        })
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Crowd")
            .field("kinds", &self.actors.kinds.in_use().count())
            .field("actors", &self.len())
            .finish_non_exhaustive()
    }
}

fn check_device(device: &wgpu::Device) -> Result<(), CrowdError> {
    let limits = device.limits();
    let needed = [
        ("threads in a workgroup", limits.max_compute_invocations_per_workgroup, lists::WORKGROUP),
        ("storage buffers in a shader stage", limits.max_storage_buffers_per_shader_stage, 8),
        ("storage textures in a shader stage", limits.max_storage_textures_per_shader_stage, 1),
        ("bytes in a uniform binding", limits.max_uniform_buffer_binding_size.min(1 << 16) as u32, 1 << 16),
        ("workgroups in a dispatch", limits.max_compute_workgroups_per_dimension, 65_535),
        ("texels along a texture's side", limits.max_texture_dimension_2d, 4096),
    ];
    let lacking = needed.into_iter().find(|(_, has, needs)| has < needs);
    lacking.map_or(Ok(()), |(what, has, needs)| Err(CrowdError::WeakDevice { what, has, needs }))
}
