//! One frame's draws, with handles of their own, so that the render thread needs nothing of the crowd.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::view::RetainedViewEntity;
use throng::skinning::Draw;
use throng::wgpu;

use super::upload::{Bound, Features};
use super::{MATERIAL_GROUP, SKINNING_GROUPS};
use crate::filled_buffer::filled_buffer;

#[derive(Resource, Default)]
pub(crate) struct Draws {
    /// For each view of the update.
    pub calls: Vec<Vec<Call>>,
    /// Which of those each of Bevy's views takes.
    pub views: HashMap<RetainedViewEntity, usize>,
}

impl Draws {
    pub(super) fn of(&self, view: &RetainedViewEntity) -> &[Call] {
        self.views.get(view).and_then(|&index| self.calls.get(index)).map_or(&[], Vec::as_slice)
    }
}

pub(crate) struct Call {
    /// Each with its dynamic offset.
    groups: [(wgpu::BindGroup, u32); 2],
    material: Bound,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    indirect: wgpu::Buffer,
    offset: u64,
    count: u32,
}

impl Call {
    pub fn new(draw: &Draw, material: Bound) -> Self {
        let buffers = draw.buffers();
        Self {
            groups: buffers.groups.map(|(group, offset)| (group.clone(), offset)),
            material,
            vertices: buffers.vertices.clone(),
            indices: buffers.indices.clone(),
            indirect: buffers.indirect.clone(),
            offset: buffers.offset,
            count: buffers.count,
        }
    }

    pub(super) fn features(&self) -> Features {
        self.material.features
    }

    pub(super) fn record(&self, pass: &mut wgpu::RenderPass, counter: &Counter) {
        for (index, (group, offset)) in SKINNING_GROUPS.into_iter().zip(&self.groups) {
            pass.set_bind_group(index, group, &[*offset]);
        }
        pass.set_bind_group(MATERIAL_GROUP, &self.material.group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        match &counter.0 {
            Some(most) => pass.multi_draw_indexed_indirect_count(&self.indirect, self.offset, most, 0, self.count),
            None => pass.multi_draw_indexed_indirect(&self.indirect, self.offset, self.count),
        }
    }
}

/// On Mesa 22.3's lavapipe, a multi-draw stops at the count of the last one that had a count buffer, as Bevy's have. So
/// there the crowd's have one too, which limits nothing.
#[derive(Resource)]
pub(super) struct Counter(Option<wgpu::Buffer>);

impl FromWorld for Counter {
    fn from_world(world: &mut World) -> Self {
        let (device, adapter) = (world.resource::<RenderDevice>().wgpu_device(), world.resource::<RenderAdapterInfo>());
        let is_software_vulkan =
            (adapter.device_type, adapter.backend) == (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan);
        let is_needed = is_software_vulkan && device.features().contains(wgpu::Features::MULTI_DRAW_INDIRECT_COUNT);
        let gpu = (device, &**world.resource::<RenderQueue>());
        Self(is_needed.then(|| filled_buffer(gpu, wgpu::BufferUsages::INDIRECT, &u32::from(u16::MAX).to_le_bytes())))
    }
}
