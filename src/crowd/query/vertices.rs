//! Runs the vertex stage's skinning function in a compute pass, to read its results back.

use glam::Vec4;

use crate::bake::mesh::Vertex;
use crate::crowd::draw::DrawLists;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::readback::Span;
use crate::gpu::{Build, ComputePipeline, Pipelines, blank_buffer, filled_buffer, shaders};

/// Vertices in one dispatch. All of a large character's wouldn't fit one binding.
const CHUNK: usize = 1 << 20;

pub(crate) fn build() -> Build {
    shaders::READ_VERTICES.build("read_vertices", &[])
}

pub(super) struct Skinner {
    layouts: [wgpu::BindGroupLayout; 2],
    pipeline: ComputePipeline,
}

impl Skinner {
    pub fn new(pipelines: &Pipelines) -> Self {
        use Slot::{Read, Uniform, Write};
        let layouts = [&[Uniform, Read, Write, Read, Read][..], &[Read, Uniform]]
            .map(|slots| bindings::layout(pipelines.device(), wgpu::ShaderStages::COMPUTE, slots));
        Self { pipeline: pipelines.compute(&build(), &layouts.each_ref()), layouts }
    }
}

/// Gives where the positions will be, each as a `Vec4`.
pub(super) fn skin(
    skinner: &Skinner,
    lists: DrawLists,
    encoder: &mut wgpu::CommandEncoder,
    kind: usize,
    slot: u32,
) -> Vec<Span> {
    let (device, meshes) = (&lists.gpu.device, &lists.residency.meshes[kind]);
    let Skinner { layouts, pipeline } = skinner;
    let actor = filled_buffer(device, "actor", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&[slot; 4]));

    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(1, &bindings::group(device, &layouts[1], meshes.buffers.resources()), &[]);
    let chunk = |first: usize| {
        let count = CHUNK.min(meshes.packed.vertex_count - first);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let positions = blank_buffer(device, "skinned positions", usage, (count * size_of::<Vec4>()) as u64);
        let resources = [
            actor.as_entire_binding(),
            bindings::part(&meshes.buffers.vertices, (first * size_of::<Vertex>()) as u64, count * size_of::<Vertex>()),
            positions.as_entire_binding(),
            lists.residency.palettes.buffer.as_entire_binding(),
            lists.passes.buffers.instances.binding(),
        ];
        pass.set_bind_group(0, &bindings::group(device, &layouts[0], resources), &[]);
        pass.dispatch_workgroups(count.div_ceil(64) as u32, 1, 1);
        Span::of::<Vec4>(&positions, 0, count)
    };
    (0..meshes.packed.vertex_count).step_by(CHUNK).map(chunk).collect()
}
