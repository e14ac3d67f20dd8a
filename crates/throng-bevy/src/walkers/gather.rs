//! The crowd's one placement buffer, and the pass that fills it from each simulation's.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use throng::{PlacementEntry, limits, wgpu};

use crate::filled_buffer::filled_buffer;

const WORKGROUP: u32 = 64;
const LABEL: Option<&str> = Some("throng walkers");

/// `Gathered` in `shaders/gather.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Gathered {
    to_world: [f32; 16],
    first: u32,
    count: u32,
    hidden: u32,
    padding: u32,
}

#[derive(Resource)]
pub(crate) struct Gather {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    pub placements: wgpu::Buffer,
}

impl Gather {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../shaders/gather.wgsl"));
        let (layout, entry_point, compilation_options, cache) = default();
        let descriptor =
            wgpu::ComputePipelineDescriptor { label: LABEL, layout, module, entry_point, compilation_options, cache };
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipeline: device.create_compute_pipeline(&descriptor),
            placements: buffer(device, 1),
        }
    }

    /// Every entry in use is written in each frame, so growing copies nothing.
    pub fn reserve(&mut self, entries: u32) {
        let room = entries.next_power_of_two().min(limits::ACTORS as u32);
        if self.placements.size() < u64::from(room) * size_of::<PlacementEntry>() as u64 {
            self.placements = buffer(&self.device, room);
        }
    }

    /// With no transform, those entries are absent.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        walkers: &wgpu::Buffer,
        entries: std::ops::Range<u32>,
        to_world: Option<Mat4>,
    ) {
        let gathered = Gathered {
            to_world: to_world.unwrap_or_default().to_cols_array(),
            first: entries.start,
            count: entries.len() as u32,
            hidden: if to_world.is_some() { 0 } else { PlacementEntry::ABSENT },
            padding: 0,
        };
        let uniform =
            filled_buffer((&self.device, &self.queue), wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&gathered));
        let entries = &[(0, &uniform), (1, walkers), (2, &self.placements)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: LABEL, ..default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(gathered.count.div_ceil(WORKGROUP), 1, 1);
    }
}

fn buffer(device: &wgpu::Device, entries: u32) -> wgpu::Buffer {
    let size = u64::from(entries) * size_of::<PlacementEntry>() as u64;
    let usage = wgpu::BufferUsages::STORAGE;
    device.create_buffer(&wgpu::BufferDescriptor { label: LABEL, size, usage, mapped_at_creation: false })
}
