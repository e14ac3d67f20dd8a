//! Runs `shaders/pose.wgsl`, in a build that has just what the crowd uses.

use std::collections::HashMap;

use super::tables::{Command, Tables};
use super::{Buffers, Inputs};
use crate::crowd::ClipFormat;
use crate::crowd::gpu::bindings::{self, FLOAT_TEXTURE, Slot, UNIFORM_STRIDE};
use crate::crowd::gpu::{Gpu, shaders};
use crate::crowd::limits::RIDING_DEPTH;
use crate::crowd::lists::{POSE_LISTS, RIDERS, pose_list};
use crate::pose::record::Tier;

/// Lavapipe stops a thread's loops after 65,535 rounds in all. With every track in use a joint takes about 90, and an
/// actor's goals visit some joints again. Past this many joints, channels are read without a loop, and it takes 18.
const MOST_JOINTS_IN_LOOPS: usize = 128;

/// The values of the shader's override constants.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Build {
    packed: bool,
    sockets: bool,
    stack: u32,
    bound_twice: bool,
    large: bool,
    pairs: bool,
}

pub(super) struct PosePass {
    layout: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    build: Build,
    /// Made when they are first needed.
    pipelines: HashMap<(Tier, Build), wgpu::ComputePipeline>,
    ride: Option<wgpu::ComputePipeline>,
    group: Option<wgpu::BindGroup>,
    /// Each pose list's number, at its own dynamic offset.
    pub numbers: wgpu::Buffer,
}

impl PosePass {
    pub fn new(gpu: &mut Gpu) -> Self {
        use Slot::{OneOfUniforms, Quads, Read, Uniform, Write};
        let slots = [Uniform, FLOAT_TEXTURE, Quads, OneOfUniforms, Read, Read, Read, Write, Write, Write, Write, Write];
        let numbers: Vec<_> = (0..POSE_LISTS as u32).map(|list| [list; UNIFORM_STRIDE as usize / 4]).collect();
        Self {
            layout: bindings::layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &slots),
            module: shaders::POSE.compile(&gpu.device),
            build: Build::default(),
            pipelines: HashMap::new(),
            ride: None,
            group: None,
            numbers: gpu.create("list numbers", wgpu::BufferUsages::UNIFORM, &numbers),
        }
    }

    /// Chooses the build for the crowd's kinds of character.
    pub fn fit(&mut self, inputs: &Inputs) {
        self.build = Build {
            packed: inputs.clip_format == ClipFormat::Packed,
            sockets: inputs.kinds.iter().any(|kind| !kind.rig.sockets.is_empty()),
            stack: inputs.kinds.iter().map(|kind| kind.rig.stack_places()).max().unwrap_or(0),
            bound_twice: inputs.kinds.iter().any(|kind| kind.rig.binds_a_joint_twice()),
            large: inputs.kinds.iter().any(|kind| kind.rig.joints.len() > MOST_JOINTS_IN_LOOPS),
            pairs: false,
        };
    }

    pub fn bind(
        &mut self,
        device: &wgpu::Device,
        buffers: &Buffers,
        Inputs { roster, library, palettes, .. }: &Inputs,
    ) {
        let resources = [
            buffers.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&buffers.field),
            wgpu::BindingResource::TextureView(&library.texture),
            bindings::part(&self.numbers, 0, 16),
            roster.records.gpu.binding(),
            buffers.tables.slots.binding(),
            buffers.lists.binding(),
            buffers.instances.binding(),
            roster.pool.quads.gpu.binding(),
            palettes.buffer.as_entire_binding(),
            buffers.states.binding(),
            buffers.previous.binding(),
        ];
        self.group = Some(bindings::group(device, &self.layout, resources));
    }

    /// Actors that stand are posed first. Then those that ride on them are placed and posed, and so on up.
    pub fn record(&mut self, device: &wgpu::Device, pass: &mut wgpu::ComputePass, tables: &Tables, inputs: &Inputs) {
        let (census, motion) = (&inputs.roster.census, [("MOTION", f64::from(inputs.palettes.sides > 1))]);
        let mut dispatch = |pipeline: &wgpu::ComputePipeline, list: usize| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, self.group.as_ref(), &[list as u32 * UNIFORM_STRIDE]);
            pass.dispatch_workgroups_indirect(&tables.commands.buffer, (list * size_of::<Command>()) as u64);
        };
        let compile = |entry_point: &str, constants: &[(&str, f64)]| {
            bindings::compute_pipeline(device, &self.module, &[&self.layout], entry_point, constants)
        };
        for depth in 0..=RIDING_DEPTH {
            if depth > 0 && census.at_depth(depth) > 0 {
                dispatch(self.ride.get_or_insert_with(|| compile("ride", &motion)), pose_list(depth, RIDERS));
            }
            for tier in [Tier::Simple, Tier::Layered, Tier::Rigged] {
                if census.count(depth, tier) > 0 {
                    let build = Build { pairs: tier == Tier::Simple && census.pairs > 0, ..self.build };
                    let pipeline = self.pipelines.entry((tier, build));
                    let pipeline = pipeline.or_insert_with(|| compile("pose", &build.constants(tier)));
                    dispatch(pipeline, pose_list(depth, tier as usize));
                }
            }
        }
    }
}

impl Build {
    fn constants(self, tier: Tier) -> [(&'static str, f64); 7] {
        [
            ("TIER", f64::from(tier as u32)),
            ("PAIRS", self.pairs.into()),
            ("PACKED", self.packed.into()),
            ("SOCKETS", self.sockets.into()),
            ("PLACES", self.stack.into()),
            ("BOUND_TWICE", self.bound_twice.into()),
            ("UNROLLED", (self.large && tier != Tier::Simple).into()),
        ]
    }
}
