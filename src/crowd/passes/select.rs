//! Runs `shaders/select.wgsl`, in a build that has just what the crowd uses.

use std::collections::HashMap;

use super::{Buffers, Frame, Inputs};
use crate::crowd::gpu::bindings::{self, FLOAT_TEXTURE, Slot};
use crate::crowd::gpu::shaders;
use crate::crowd::lists::WORKGROUP;

/// The shader's bindings, by number.
#[rustfmt::skip]
const SLOTS: [Slot; 16] = {
    use Slot::{Read, Uniform, Write};
    [Uniform, FLOAT_TEXTURE, Uniform, Uniform, Read, Read, Read, Read, Read, Write, Write, Write, Write, Write, Write, Write]
};

/// The entry points in the order in which they run, and the bindings of each. None may have over 8 storage buffers.
const STAGES: [(&str, &[u32]); 5] = [
    ("classify", &[0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 14]),
    ("plan", &[0, 3, 12, 14]),
    ("sweep", &[0, 3, 11, 14, 15]),
    ("append", &[0, 3, 8, 9, 10, 11, 12, 14, 15]),
    ("command", &[0, 12, 13, 14]),
];
/// The stages that have override constants.
const SPECIALISED: [bool; 5] = [true, false, false, true, false];

/// The values of the shader's override constants: these switches, and the number of views.
type Build = ([bool; 5], u32);
const CONSTANTS: [&str; 5] = ["RIDING", "SHARING", "HOSTED", "MOTION", "HILLY"];

pub(super) struct SelectPass {
    module: wgpu::ShaderModule,
    layouts: [wgpu::BindGroupLayout; 5],
    /// By stage. They are made when they are first needed.
    pipelines: HashMap<(usize, Build), wgpu::ComputePipeline>,
    groups: Vec<wgpu::BindGroup>,
}

impl SelectPass {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |(_, numbers): (&str, &[u32])| {
            let slots = numbers.iter().map(|&number| (number, SLOTS[number as usize]));
            bindings::numbered_layout(device, wgpu::ShaderStages::COMPUTE, slots)
        };
        let module = shaders::SELECT.compile(device);
        Self { module, layouts: STAGES.map(layout), pipelines: HashMap::new(), groups: Vec::new() }
    }

    pub fn bind(&mut self, device: &wgpu::Device, buffers: &Buffers, Inputs { roster, palettes, .. }: &Inputs) {
        let resources = [
            buffers.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&buffers.field),
            buffers.eyes.as_entire_binding(),
            buffers.tables.kinds.as_entire_binding(),
            roster.records.gpu.binding(),
            roster.courses.gpu.binding(),
            roster.pool.quads.gpu.binding(),
            buffers.tables.slots.binding(),
            roster.host_palettes.gpu.binding(),
            buffers.instances.binding(),
            buffers.previous.binding(),
            buffers.states.binding(),
            buffers.lists.binding(),
            buffers.tables.commands.binding(),
            buffers.tallies.binding(),
            palettes.owners.as_entire_binding(),
        ];
        let group = |((_, numbers), layout): (&(&str, &[u32]), &wgpu::BindGroupLayout)| {
            let resources = numbers.iter().map(|&number| (number, resources[number as usize].clone()));
            bindings::numbered_group(device, layout, resources)
        };
        self.groups = STAGES.iter().zip(&self.layouts).map(group).collect();
    }

    pub fn record(&mut self, device: &wgpu::Device, pass: &mut wgpu::ComputePass, frame: &Frame, inputs: &Inputs) {
        let Inputs { roster, cache, palettes, field, .. } = inputs;
        let hilly = field.samples.iter().take(2).ne([glam::Vec4::ZERO].iter());
        let build = [roster.census.riders() > 0, cache.sharing, !roster.hosted.is_empty(), palettes.sides > 1, hilly];
        let threads = [frame.actors, frame.kinds + 1, frame.slots, frame.actors, frame.commands];
        for (stage, threads) in threads.into_iter().enumerate() {
            let build = if SPECIALISED[stage] { (build, inputs.views.len() as u32) } else { Build::default() };
            let pipeline = self.pipelines.entry((stage, build)).or_insert_with(|| {
                let switches = CONSTANTS.into_iter().zip(build.0.map(f64::from));
                let constants: Vec<_> = switches.chain([("VIEW_COUNT", build.1.into())]).collect();
                bindings::compute_pipeline(device, &self.module, &[&self.layouts[stage]], STAGES[stage].0, &constants)
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.groups[stage], &[]);
            pass.dispatch_workgroups(threads.div_ceil(WORKGROUP), 1, 1);
        }
    }
}
