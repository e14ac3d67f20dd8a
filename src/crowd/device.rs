//! What a crowd needs of a device, and moving it to another.

use super::geometry::Geometry;
use super::gpu::Gpu;
use super::passes::Passes;
use super::readback::Readers;
use super::{Crowd, CrowdError, Pipelines, lists};

pub(super) fn check_device(device: &wgpu::Device) -> Result<(), CrowdError> {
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

impl Crowd {
    /// Makes everything again on another device, after the old one was lost. Every handle stays good, and every actor
    /// goes on from where it is. Make a new [`Renderer`](crate::Renderer) too, and update before you draw.
    ///
    /// Until then, calls to a crowd whose device is lost still take effect. Readbacks that are under way fail.
    /// wgpu reports errors meanwhile, so the device needs a handler for them that doesn't panic.
    ///
    /// DirectX 12 gives no new device while anything holds the lost one. Move the crowd to a device of wgpu's `noop`
    /// backend first, and drop all else that came from the old adapter.
    pub fn rebuild_on(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), CrowdError> {
        self.rebuild_with(&Pipelines::new(device, queue))
    }

    /// As [`Self::rebuild_on`], on the device of some pipelines.
    pub fn rebuild_with(&mut self, pipelines: &Pipelines) -> Result<(), CrowdError> {
        check_device(pipelines.device())?;
        let mut gpu = Gpu::new(pipelines);
        self.roster.check_fits(&gpu)?;
        self.library.check_fits(&gpu)?;
        let mut geometries = Vec::new();
        for (number, kind) in self.kinds.iter().enumerate() {
            geometries.push(Geometry::new(&mut gpu, number, &kind.character, &kind.rig, kind.levels.as_deref())?);
        }

        self.kinds.iter_mut().zip(geometries).for_each(|(kind, geometry)| kind.geometry = geometry);
        (self.passes, self.readers) = (Passes::new(&mut gpu, self.palettes.sides > 1), Readers::new(pipelines));
        (0..self.kinds.len()).for_each(|kind| self.reload_clips(kind));
        self.library.move_to(&mut gpu);
        self.roster.move_to(&mut gpu);
        self.palettes = self.palettes.emptied_on(&gpu);
        (self.views, self.readbacks, self.timestamps, self.host_poses) = Default::default();
        (self.gpu, self.stale.commands) = (gpu, true);
        self.upload_ground();
        Ok(())
    }
}
