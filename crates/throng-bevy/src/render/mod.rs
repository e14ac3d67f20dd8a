//! Draws the crowd in Bevy's own passes, as one item of each view's phases.

mod draws;
mod materials;
mod mipmaps;
mod phases;
mod pipelines;
mod upload;

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

pub(crate) use self::draws::{Call, Draws};
pub(crate) use self::materials::Materials;
pub(crate) use self::mipmaps::Mipmaps;
pub(crate) use self::upload::KindMaterials;
use crate::error::Cause;

/// Bevy's view has groups 0 and 1. The shaders have these numbers too.
const SKINNING_GROUPS: [u32; 2] = [2, 3];
const MATERIAL_GROUP: u32 = 4;
/// The most that Bevy's view binds in one stage.
const VIEW_STORAGE_BUFFERS: u32 = 9;

pub(crate) fn build(app: &mut App) {
    pipelines::build(app);
    phases::build(app);
}

pub(crate) fn check_device(device: &RenderDevice) -> Result<(), Cause> {
    let skinning = throng::skinning::bind_group_entries().concat();
    let is_storage = |entry: &&throng::wgpu::BindGroupLayoutEntry| {
        matches!(
            entry.ty,
            throng::wgpu::BindingType::Buffer { ty: throng::wgpu::BufferBindingType::Storage { .. }, .. }
        )
    };
    let (limits, buffers) = (device.limits(), VIEW_STORAGE_BUFFERS + skinning.iter().filter(is_storage).count() as u32);
    let needed = [
        ("bind groups", limits.max_bind_groups, MATERIAL_GROUP + 1),
        ("storage buffers in a shader stage", limits.max_storage_buffers_per_shader_stage, buffers),
    ];
    let lacking = needed.into_iter().find(|(_, has, needs)| has < needs);
    lacking.map_or(Ok(()), |(what, has, needs)| Err(Cause::WeakDevice { what, has, needs }))
}
