//! A kind's meshes on the GPU.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::bake::Baked;
use crate::bake::mesh::{Batch, KIND_LISTS, PackedMesh, Vertex};
use crate::bake::splats::Likeness;
use crate::error::CrowdError;
use crate::gpu::Gpu;
use crate::gpu::bindings::{self, Slot, UNIFORM_STRIDE};
use crate::pose::quad::Quad;

/// `Batch` in `shaders/draw/vertex.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BatchUniform {
    pub grid_origin: Vec3,
    pub grid_step: f32,
    pub list: u32,
    pub material: u32,
    pub leans: u32,
    pub padding: u32,
    pub splats: [u32; 3],
    pub unused: u32,
    pub likeness: Likeness,
    pub spare: [u32; 3],
}

pub(crate) struct Meshes {
    /// That of its kind.
    pub owner: u32,
    pub packed: Arc<PackedMesh>,
    /// See [`Baked::flips`].
    pub flips: bool,
    /// The bind groups of its materials, with their textures. The first renderer that needs them makes them.
    pub materials: OnceLock<Vec<[wgpu::BindGroup; 2]>>,
    /// Group 1 of its draws, at a batch's dynamic offset.
    pub group: wgpu::BindGroup,
    pub buffers: MeshBuffers,
}

pub(crate) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    annex: wgpu::Buffer,
    /// Each batch's, at its own dynamic offset.
    uniforms: wgpu::Buffer,
}

/// Those of [`Meshes::group`].
pub(crate) fn batch_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    let stages = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
    bindings::entries(stages, (0..).zip([Slot::Read, Slot::OneOfUniforms]))
}

pub(crate) fn batch_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::layout_with(device, &batch_entries())
}

impl MeshBuffers {
    /// Those of [`Meshes::group`].
    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [self.annex.as_entire_binding(), bindings::part(&self.uniforms, 0, size_of::<BatchUniform>())]
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size() + self.annex.size() + self.uniforms.size()
    }
}

impl Meshes {
    /// `number` is its kind's, in the crowd.
    pub fn new(gpu: &mut Gpu, number: usize, owner: u32, baked: &Baked) -> Result<Self, CrowdError> {
        let PackedMesh { vertices, indices, annex, .. } = &*baked.mesh;
        CrowdError::check_room::<Vertex>("vertices", vertices.len(), gpu.device.limits().max_buffer_size)?;
        CrowdError::check_room::<Quad>("morph targets and long vertices", annex.len(), gpu.binding_limit)?;
        let buffers = MeshBuffers {
            vertices: gpu.create("vertices", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, vertices),
            indices: gpu.create("indices", wgpu::BufferUsages::INDEX, indices),
            annex: gpu.create("annex of the vertices", wgpu::BufferUsages::STORAGE, annex),
            uniforms: batch_uniforms(gpu, &baked.mesh, number),
        };
        let group = bindings::group(&gpu.device, &batch_layout(&gpu.device), buffers.resources());
        Ok(Self { owner, packed: baked.mesh.clone(), flips: baked.flips, materials: OnceLock::new(), group, buffers })
    }

    /// For a kind that has since got its number.
    pub fn renumbered(mut self, gpu: &mut Gpu, number: usize) -> Self {
        gpu.uploaded += self.buffers.bytes();
        self.buffers.uniforms = batch_uniforms(gpu, &self.packed, number);
        Self { group: bindings::group(&gpu.device, &batch_layout(&gpu.device), self.buffers.resources()), ..self }
    }
}

fn batch_uniforms(gpu: &mut Gpu, mesh: &PackedMesh, number: usize) -> wgpu::Buffer {
    let PackedMesh { grid, draws, splat_addresses, .. } = mesh;
    let likeness = mesh.splats.as_ref().map(|splats| splats.likeness).unwrap_or_default();
    let uniform = |batch: &Batch| {
        let list = (number * KIND_LISTS + batch.lists.of_level(0)) as u32;
        let (grid_origin, grid_step, material) = (grid.origin, grid.step, batch.material as u32);
        let uniform = BatchUniform {
            grid_origin,
            grid_step,
            list,
            material,
            leans: mesh.leans,
            splats: *splat_addresses,
            likeness,
            ..Zeroable::zeroed()
        };
        let mut padded = [0; UNIFORM_STRIDE as usize];
        padded[..size_of::<BatchUniform>()].copy_from_slice(bytemuck::bytes_of(&uniform));
        padded
    };
    gpu.create("batches", wgpu::BufferUsages::UNIFORM, &Vec::from_iter(draws.batches.iter().map(uniform)))
}
