//! A character's meshes as the vertex stage reads them: one vertex buffer, and one run of indices for each material.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::CrowdError;
use super::gpu::Gpu;
use crate::asset::{Character, Influences, Mesh, Target};
use crate::pose::rig::Rig;

/// `Vertex` in `shaders/skin.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Counted in [`Geometry::parts`].
    pub part: u32,
    /// Palette entries, heaviest first.
    pub entries: [u16; 8],
    /// They sum to `u16::MAX`.
    pub weights: [u16; 8],
    /// Zero for flat shading.
    pub normal: [i16; 4],
    pub colour: [u16; 4],
    pub uv: Vec2,
    /// Its first [`Delta`], and how many it has.
    pub deltas: [u32; 2],
}

/// What one morph does to one vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Delta {
    pub position: Vec3,
    /// The palette entry whose translation holds the weight.
    pub entry: u32,
    pub normal: Vec3,
    pub axis: u32,
}

/// The triangles of one material.
pub(crate) struct Batch {
    pub material: usize,
    pub indices: Range<u32>,
}

pub(crate) struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub deltas: wgpu::Buffer,
    pub vertex_count: usize,
    pub batches: Vec<Batch>,
    /// The meshes' names, each once.
    pub parts: Vec<String>,
    /// Whether any vertex has more than 4 influences.
    pub wide: bool,
    pub morphs: bool,
    /// Whether a clip mirrors something, so that there is no telling which side of a triangle is its front.
    pub flips: bool,
}

impl Geometry {
    pub fn new(gpu: &mut Gpu, character: &Character, rig: &Rig) -> Result<Self, CrowdError> {
        let meshes = &character.meshes;
        let vertex_count = meshes.iter().map(|mesh| mesh.positions.len()).sum();
        CrowdError::check_room::<Vertex>("vertices", vertex_count, gpu.device.limits().max_buffer_size)?;
        let (mut vertices, mut deltas) = (Vec::with_capacity(vertex_count), Vec::new());
        let (mut parts, mut firsts) = (Vec::<String>::new(), Vec::new());
        for mesh in meshes {
            let part = parts.iter().position(|name| *name == mesh.name).unwrap_or(parts.len());
            parts.extend((part == parts.len()).then(|| mesh.name.clone()));
            firsts.push(vertices.len() as u32);
            for index in 0..mesh.positions.len() {
                let first = deltas.len() as u32;
                deltas.extend(deltas_of(mesh, index, rig));
                vertices.push(vertex(mesh, index, rig, part as u32, [first, deltas.len() as u32 - first]));
            }
            CrowdError::check_room::<Delta>("morph targets", deltas.len(), gpu.binding_limit)?;
        }
        let (indices, batches) = batch(character, &firsts);
        Ok(Self {
            wide: vertices.iter().any(|vertex| vertex.weights[4] > 0),
            morphs: !deltas.is_empty(),
            flips: flips(character),
            vertices: gpu.create("vertices", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, &vertices),
            indices: gpu.create("indices", wgpu::BufferUsages::INDEX, &indices),
            deltas: gpu.create("morph deltas", wgpu::BufferUsages::STORAGE, &deltas),
            vertex_count,
            batches,
            parts,
        })
    }

    pub fn triangles(&self) -> u64 {
        self.batches.iter().map(|batch| batch.indices.len() as u64 / 3).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size() + self.deltas.size()
    }
}

fn vertex(mesh: &Mesh, index: usize, rig: &Rig, part: u32, deltas: [u32; 2]) -> Vertex {
    let Influences { bindings, weights } = mesh.influences[index];
    let mut order: [usize; 8] = std::array::from_fn(|influence| influence);
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    let mut shares = order.map(|influence| (weights[influence] * 65535.0).round() as u16);
    shares[0] = u16::MAX.saturating_sub(shares[1..].iter().sum());
    let normal = mesh.normals.get(index).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
    let colour = mesh.colours.get(index).copied().unwrap_or(Vec4::ONE);
    Vertex {
        position: mesh.positions[index],
        part,
        entries: order.map(|influence| rig.binding_entries[usize::from(bindings[influence])] as u16),
        weights: shares,
        normal: (normal.extend(0.0) * 32767.0).round().as_i16vec4().to_array(),
        colour: (colour * 65535.0).round().as_u16vec4().to_array(),
        uv: mesh.uvs.get(index).copied().unwrap_or_default(),
        deltas,
    }
}

fn deltas_of(mesh: &Mesh, index: usize, rig: &Rig) -> impl Iterator<Item = Delta> {
    mesh.morph_targets.iter().filter_map(move |target| {
        let position = target.positions.get(index).copied().unwrap_or_default();
        let normal = target.normals.get(index).copied().filter(|_| !mesh.normals.is_empty()).unwrap_or_default();
        (position != Vec3::ZERO || normal != Vec3::ZERO).then(|| {
            let (entry, axis) = rig.morph_entry(target.morph);
            Delta { position, entry, normal, axis }
        })
    })
}

/// Sorts the triangles by material, and turns over those that the rest pose mirrors. `firsts` are the meshes' vertices.
fn batch(character: &Character, firsts: &[u32]) -> (Vec<u32>, Vec<Batch>) {
    let palette = character.palette(&character.skeleton.to_model_space(&character.skeleton.rest_pose()));
    let mirrored: Vec<bool> = palette.iter().map(|matrix: &Affine3A| matrix.matrix3.determinant() < 0.0).collect();
    let mut meshes: Vec<_> = character.meshes.iter().zip(firsts).filter(|(mesh, _)| !mesh.indices.is_empty()).collect();
    meshes.sort_by_key(|(mesh, _)| mesh.material);
    let (mut indices, mut batches) = (Vec::new(), Vec::new());
    for alike in meshes.chunk_by(|a, b| a.0.material == b.0.material) {
        let start = indices.len() as u32;
        for (mesh, first) in alike {
            for &[a, b, c] in mesh.indices.as_chunks().0 {
                let turned = mesh.influences[a as usize].iter().next().is_some_and(|(binding, _)| mirrored[binding]);
                indices.extend(if turned { [a, c, b] } else { [a, b, c] }.map(|index| *first + index));
            }
        }
        batches.push(Batch { material: alike[0].0.material, indices: start..indices.len() as u32 });
    }
    (indices, batches)
}

fn flips(character: &Character) -> bool {
    character.clips.iter().flat_map(|clip| &clip.channels).any(|channel| {
        let Target::Scale(joint) = channel.target else { return false };
        let at_rest = character.skeleton.joints[joint].rest.scale.element_product() < 0.0;
        let mut volumes = (0..channel.times.len()).map(|key| channel.key(key).truncate().element_product());
        volumes.any(|volume| volume != 0.0 && (volume < 0.0) != at_rest)
    })
}
