//! Copies entries of actors' palettes to where they can be read back.

use bytemuck::{Pod, Zeroable};

use crate::crowd::draw::DrawLists;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::readback::Span;
use crate::gpu::{Build, Kernel, Pipelines, filled_buffer, shaders, storage_buffer};
use crate::pose::affine::Affine;
use crate::pose::record::Instance;

/// Entries in one dispatch. Their results fit any device's binding.
const CHUNK: usize = 1 << 19;

/// `Gathered` in `shaders/record/gather.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gathered {
    pub instance: Instance,
    pub entry: Affine,
}

pub(crate) fn build() -> Build {
    shaders::GATHER.build("gather", &[])
}

pub(super) fn gatherer(pipelines: &Pipelines) -> Kernel {
    pipelines.kernel(&build(), &[Slot::Read, Slot::Read, Slot::Read, Slot::Write])
}

/// `entries` are pairs of an actor's slot and an entry of its palette. Gives where the results will be.
pub(super) fn copy_entries(
    Kernel { pipeline, layout }: &Kernel,
    lists: DrawLists,
    encoder: &mut wgpu::CommandEncoder,
    entries: &[[u32; 2]],
) -> Vec<Span> {
    let device = &lists.gpu.device;
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    let chunk = |entries: &[[u32; 2]]| {
        let wanted = filled_buffer(device, "wanted", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(entries));
        let bytes = entries.len() * size_of::<Gathered>();
        let gathered = storage_buffer(device, "gathered", bytes as u64);
        let resources = [
            wanted.as_entire_binding(),
            lists.passes.buffers.instances.binding(),
            lists.residency.palettes.buffer.as_entire_binding(),
            bindings::part(&gathered, 0, bytes),
        ];
        pass.set_bind_group(0, &bindings::group(device, layout, resources), &[]);
        pass.dispatch_workgroups(entries.len().div_ceil(64) as u32, 1, 1);
        Span::of::<Gathered>(&gathered, 0, entries.len())
    };
    entries.chunks(CHUNK).map(chunk).collect()
}
