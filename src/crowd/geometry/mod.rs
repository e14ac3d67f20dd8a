//! A character's meshes as the vertex stage reads them: one vertex buffer and one index buffer for all levels of detail.

mod batches;
mod packer;
mod solids;
pub(crate) mod vertex;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use self::batches::Draws;
pub(crate) use self::batches::{Batch, Purpose, Run};
use self::packer::Packer;
use self::vertex::IS_LONG;
pub(crate) use self::vertex::Vertex;
use super::CrowdError;
use super::gpu::Gpu;
use super::gpu::bindings::{self, Slot, UNIFORM_STRIDE};
use super::lists::{KIND_LISTS, OUTSIDE};
use crate::asset::{Character, Clip, Mesh, Target};
use crate::pose::rig::Rig;
use crate::prepare::levels::Level;

/// `Batch` in `shaders/vertex.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BatchUniform {
    pub grid_origin: Vec3,
    pub grid_step: f32,
    pub list: u32,
    pub material: u32,
    pub padding: [u32; 2],
}

/// One level of detail.
pub(crate) struct Detail {
    /// In model space.
    pub error: f32,
    pub triangles: u64,
}

pub(crate) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The pieces, and then the long vertices' records.
    annex: wgpu::Buffer,
    /// Each batch's, at its own dynamic offset.
    uniforms: wgpu::Buffer,
}

pub(crate) struct Geometry {
    /// Group 1 of its draws, at a batch's dynamic offset.
    pub group: wgpu::BindGroup,
    pub buffers: MeshBuffers,
    /// Of the full meshes, which come first.
    pub vertex_count: usize,
    /// In the records of those that are long.
    pub record_bytes: usize,
    /// The full one comes first.
    pub levels: Vec<Detail>,
    pub draws: Draws,
    /// The meshes' names, each once.
    pub parts: Vec<String>,
    /// Whether any vertex is long.
    pub long: bool,
    /// Whether a clip mirrors something, so that there is no telling which side of a triangle is its front.
    pub flips: bool,
}

/// That of [`Geometry::group`].
pub(crate) fn batch_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[Slot::Read, Slot::OneOfUniforms])
}

impl MeshBuffers {
    /// Those of [`Geometry::group`].
    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [self.annex.as_entire_binding(), bindings::part(&self.uniforms, 0, size_of::<BatchUniform>())]
    }
}

impl Geometry {
    /// `number` is its kind's, in the crowd.
    pub fn new(
        gpu: &mut Gpu,
        number: usize,
        character: &Character,
        rig: &Rig,
        coarser: Option<&[Level]>,
    ) -> Result<Self, CrowdError> {
        let coarse = coarser.into_iter().flatten().map(|level| (level.error, level.painted, &level.meshes));
        let all: Vec<_> = [(0.0, false, &character.meshes)].into_iter().chain(coarse).collect();
        let count = |meshes: &[Mesh]| meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>();
        let total = all.iter().map(|(.., meshes)| count(meshes)).sum();
        CrowdError::check_room::<Vertex>("vertices", total, gpu.device.limits().max_buffer_size)?;
        let mut packer = Packer::new(character, rig, all.iter().flat_map(|(.., meshes)| *meshes), total);
        let (mut levels, pieces, mut record_bytes) = (Vec::new(), packer.annex.len(), 0);
        for (level, (error, painted, meshes)) in all.into_iter().enumerate() {
            packer.add_level(level, painted, meshes, gpu.binding_limit)?;
            if level == 0 {
                record_bytes = size_of_val(&packer.annex[pieces..]);
            }
            levels.push(Detail { error, triangles: meshes.iter().map(|mesh| mesh.indices.len() as u64 / 3).sum() });
        }

        let Packer { grid, parts, vertices, annex, indices, stretches, .. } = packer;
        let draws = Draws::new(&stretches);
        let uniform = |batch: &Batch| {
            let list = (number * KIND_LISTS + if batch.outside { OUTSIDE } else { 0 }) as u32;
            let (grid_origin, grid_step, material) = (grid.origin, grid.step, batch.material as u32);
            let mut padded = [BatchUniform::zeroed(); UNIFORM_STRIDE as usize / size_of::<BatchUniform>()];
            padded[0] = BatchUniform { grid_origin, grid_step, list, material, padding: [0; 2] };
            padded
        };
        let uniforms: Vec<_> = draws.batches.iter().map(uniform).collect();
        let buffers = MeshBuffers {
            vertices: gpu.create("vertices", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, &vertices),
            indices: gpu.create("indices", wgpu::BufferUsages::INDEX, &indices),
            annex: gpu.create("annex of the vertices", wgpu::BufferUsages::STORAGE, &annex),
            uniforms: gpu.create("batches", wgpu::BufferUsages::UNIFORM, &uniforms),
        };
        Ok(Self {
            group: bindings::group(&gpu.device, &batch_layout(&gpu.device), buffers.resources()),
            buffers,
            long: vertices.iter().any(|vertex| vertex.bearing & IS_LONG != 0),
            flips: character.clips.iter().any(|clip| flips(character, clip)),
            vertex_count: count(&character.meshes),
            record_bytes,
            levels,
            draws,
            parts,
        })
    }

    /// Takes account of a new clip.
    pub fn allow_for(&mut self, character: &Character, clip: &Clip) {
        self.flips |= flips(character, clip);
    }

    pub fn bytes(&self) -> u64 {
        let MeshBuffers { vertices, indices, annex, uniforms } = &self.buffers;
        vertices.size() + indices.size() + annex.size() + uniforms.size()
    }
}

fn flips(character: &Character, clip: &Clip) -> bool {
    clip.channels.iter().any(|channel| {
        let Target::Scale(joint) = channel.target else { return false };
        let at_rest = character.skeleton.joints[joint].rest.scale.element_product() < 0.0;
        let mut volumes = (0..channel.times.len()).map(|key| channel.key(key).truncate().element_product());
        volumes.any(|volume| volume != 0.0 && (volume < 0.0) != at_rest)
    })
}
