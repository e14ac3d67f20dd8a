//! Runs `shaders/select.wgsl`.

use super::{Buffers, Inputs};
use crate::crowd::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::crowd::gpu::shaders;
use crate::crowd::limits::KINDS;
use crate::crowd::lists::{WORKGROUP, draw_list};

pub(super) struct SelectPass {
    layout: wgpu::BindGroupLayout,
    /// In the order in which they run.
    pipelines: [wgpu::ComputePipeline; 4],
    group: Option<wgpu::BindGroup>,
    pub counts: wgpu::Buffer,
}

impl SelectPass {
    pub fn new(device: &wgpu::Device) -> Self {
        use Slot::{Read, Uniform, Write};
        let slots = [Uniform, FLOAT_TEXTURE, Read, Read, Read, Write, Write, Write, Write];
        let layout = bindings::layout(device, wgpu::ShaderStages::COMPUTE, &slots);
        let module = shaders::SELECT.compile(device);
        let pipelines = ["classify", "plan", "append", "command"]
            .map(|entry_point| bindings::compute_pipeline(device, &module, &[&layout], entry_point, &[]));
        let counts = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("counts"),
            size: (draw_list(KINDS, 0) * size_of::<u32>()) as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { layout, pipelines, group: None, counts }
    }

    pub fn bind(&mut self, device: &wgpu::Device, buffers: &Buffers, Inputs { roster, .. }: &Inputs) {
        let resources = [
            buffers.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&buffers.field),
            roster.records.gpu.binding(),
            roster.courses.gpu.binding(),
            roster.palette_slots.gpu.binding(),
            buffers.instances.binding(),
            self.counts.as_entire_binding(),
            buffers.lists.binding(),
            buffers.tables.commands.binding(),
        ];
        self.group = Some(bindings::group(device, &self.layout, resources));
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, slots: u32, commands: u32) {
        encoder.clear_buffer(&self.counts, 0, None);
        let descriptor = wgpu::ComputePassDescriptor { label: Some("select"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_bind_group(0, self.group.as_ref(), &[]);
        for (pipeline, threads) in self.pipelines.iter().zip([slots, 1, slots, commands]) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(threads.div_ceil(WORKGROUP), 1, 1);
        }
    }
}
