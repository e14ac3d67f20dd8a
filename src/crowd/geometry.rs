//! A character's meshes as the vertex stage reads them: one vertex buffer, and a run of indices for each material of
//! each level.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::gpu::Gpu;
use super::lists::OUTSIDE;
use super::skinning::batch_group;
use super::{CrowdError, solids};
use crate::asset::{Character, Clip, Influences, Mesh, Target};
use crate::pose::rig::Rig;
use crate::prepare::levels::Level;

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

/// The triangles of one draw.
pub(crate) struct Batch {
    pub level: usize,
    /// Among its kind's draw lists: its level, or [`OUTSIDE`].
    pub list: usize,
    /// Whether its material is double-sided, and yet none of its back faces can be seen.
    pub solid: bool,
    pub material: usize,
    pub indices: Range<u32>,
    /// Whether a vertex has a colour of its own.
    pub coloured: bool,
    /// Whether it is for passes that shade, and for those that only write depth. There, a level's materials that have no
    /// holes are one batch.
    pub shaded: bool,
    pub depth_only: bool,
}

/// One level of detail.
pub(crate) struct Detail {
    /// In model space.
    pub error: f32,
    pub triangles: u64,
    /// See [`Level::painted`].
    pub painted: bool,
}

pub(crate) struct Geometry {
    /// Group 1 of its draws, at a batch's dynamic offset.
    pub group: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub deltas: wgpu::Buffer,
    /// Of the full meshes, which come first.
    pub vertex_count: usize,
    /// The full one comes first.
    pub levels: Vec<Detail>,
    /// Whether coarser levels were looked for. A small mesh has none.
    pub coarsened: bool,
    /// In order of level.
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
        let (mut vertices, mut deltas, mut parts) = (Vec::with_capacity(total), Vec::new(), Vec::<String>::new());
        let (mut indices, mut batches, mut levels) = (Vec::new(), Vec::new(), Vec::new());
        for (level, (error, painted, meshes)) in all.into_iter().enumerate() {
            let mut placed = Vec::new();
            for mesh in meshes {
                let part = parts.iter().position(|name| *name == mesh.name).unwrap_or(parts.len());
                parts.extend((part == parts.len()).then(|| mesh.name.clone()));
                let start = vertices.len();
                for index in 0..mesh.positions.len() {
                    let first = deltas.len() as u32;
                    deltas.extend(deltas_of(mesh, index, rig));
                    let count = deltas.len() as u32 - first;
                    vertices.push(vertex(mesh, index, rig, part as u32, [if count > 0 { first } else { 0 }, count]));
                }
                let (material, own) = (&character.materials[mesh.material], &vertices[start..]);
                let triangles = for_reuse(&mesh.indices, own);
                let may_be_solid = level == 0 && material.double_sided && material.alpha_cutoff.is_none();
                let triangles = if may_be_solid { solids::split(&triangles, own) } else { [triangles, Vec::new()] };
                placed.push((mesh, start as u32, triangles));
                CrowdError::check_room::<Delta>("morph targets", deltas.len(), gpu.binding_limit)?;
            }
            levels.push(Detail {
                error,
                painted,
                triangles: meshes.iter().map(|mesh| mesh.indices.len() as u64 / 3).sum(),
            });
            batches.extend(batch(character, level, placed, &mut indices));
        }
        let morphs = !deltas.is_empty();
        let deltas = gpu.create("morph deltas", wgpu::BufferUsages::STORAGE, &deltas);
        Ok(Self {
            group: batch_group(gpu, number, &batches, &deltas),
            wide: vertices.iter().any(|vertex| vertex.weights[4] > 0),
            morphs,
            flips: character.clips.iter().any(|clip| flips(character, clip)),
            vertices: gpu.create("vertices", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, &vertices),
            indices: gpu.create("indices", wgpu::BufferUsages::INDEX, &indices),
            deltas,
            vertex_count: count(&character.meshes),
            levels,
            coarsened: coarser.is_some(),
            batches,
            parts,
        })
    }

    /// Takes account of a new clip.
    pub fn allow_for(&mut self, character: &Character, clip: &Clip) {
        self.flips |= flips(character, clip);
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

/// The same triangles, so that the GPU skins few vertices twice: equal vertices are one, and neighbours come together.
fn for_reuse(indices: &[u32], vertices: &[Vertex]) -> Vec<u32> {
    let (count, classes) = meshopt::generate_vertex_remap(vertices, None);
    let mut firsts = vec![None; count];
    let first = |&index: &u32| *firsts[classes[index as usize] as usize].get_or_insert(index);
    meshopt::optimize_vertex_cache(&indices.iter().map(first).collect::<Vec<_>>(), vertices.len())
}

/// A mesh, its first vertex in the buffer, and its triangles: first the open ones, and then the solid ones.
type Placed<'a> = (&'a Mesh, u32, [Vec<u32>; 2]);

/// Adds a level's triangles in order of material, and turns over those that the rest pose mirrors.
fn batch(character: &Character, level: usize, mut meshes: Vec<Placed>, indices: &mut Vec<u32>) -> Vec<Batch> {
    let palette = character.palette(&character.skeleton.to_model_space(&character.skeleton.rest_pose()));
    let mirrored: Vec<bool> = palette.iter().map(|matrix: &Affine3A| matrix.matrix3.determinant() < 0.0).collect();
    // Materials that a depth-only pass can't tell apart come side by side.
    let depth_class = |index: usize| {
        let material = &character.materials[index];
        (material.alpha_cutoff.map(|_| index), material.double_sided)
    };
    meshes.retain(|(mesh, ..)| !mesh.indices.is_empty());
    meshes.sort_by_key(|(mesh, ..)| (depth_class(mesh.material), mesh.material));
    let (mut batches, mut outside) = (Vec::new(), Vec::new());
    for class in meshes.chunk_by(|a, b| depth_class(a.0.material) == depth_class(b.0.material)) {
        let (class_start, alone) = (indices.len() as u32, class[0].0.material == class[class.len() - 1].0.material);
        for alike in class.chunk_by(|a, b| a.0.material == b.0.material) {
            let [open, solid] = [0, 1].map(|sort| {
                let start = indices.len() as u32;
                for (mesh, first, triangles) in alike {
                    for &[a, b, c] in triangles[sort].as_chunks().0 {
                        let turned =
                            mesh.influences[a as usize].iter().next().is_some_and(|(binding, _)| mirrored[binding]);
                        indices.extend(if turned { [a, c, b] } else { [a, b, c] }.map(|index| *first + index));
                    }
                }
                start..indices.len() as u32
            });
            let whole = Batch {
                level,
                list: level,
                solid: false,
                material: alike[0].0.material,
                indices: open.start..solid.end,
                coloured: alike.iter().any(|(mesh, ..)| mesh.colours.iter().any(|&colour| colour != Vec4::ONE)),
                shaded: true,
                depth_only: alone,
            };
            let runs = [(open, false), (solid, true)].into_iter().filter(|(indices, _)| !indices.is_empty());
            outside.extend(runs.map(|(indices, solid)| Batch {
                list: OUTSIDE,
                solid,
                indices,
                depth_only: true,
                ..whole
            }));
            batches.push(whole);
        }
        if !alone {
            let (material, indices) = (class[0].0.material, class_start..indices.len() as u32);
            batches.push(Batch { material, indices, shaded: false, depth_only: true, ..batches[batches.len() - 1] });
        }
    }
    if outside.iter().any(|batch| batch.solid) {
        batches.extend(outside);
    }
    batches
}

fn flips(character: &Character, clip: &Clip) -> bool {
    clip.channels.iter().any(|channel| {
        let Target::Scale(joint) = channel.target else { return false };
        let at_rest = character.skeleton.joints[joint].rest.scale.element_product() < 0.0;
        let mut volumes = (0..channel.times.len()).map(|key| channel.key(key).truncate().element_product());
        volumes.any(|volume| volume != 0.0 && (volume < 0.0) != at_rest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::tests::toys::slider;

    #[test]
    fn loose_triangles_share_the_vertices_that_are_equal_and_keep_their_winding() {
        let cube = slider();
        let (mesh, rig) = (&cube.meshes[0], Rig::new(&cube));
        let loose: Vec<_> = mesh.indices.iter().map(|&index| vertex(mesh, index as usize, &rig, 0, [0; 2])).collect();
        let shared = for_reuse(&Vec::from_iter(0..36), &loose);
        assert_eq!(shared.iter().collect::<std::collections::HashSet<_>>().len(), 24);
        let sorted = |indices: &[u32]| {
            let corner = |index: u32| mesh.indices[index as usize];
            let mut triangles: Vec<_> = indices.as_chunks::<3>().0.iter().map(|it| it.map(corner)).collect();
            triangles.sort();
            triangles
        };
        assert_eq!(sorted(&shared), sorted(&Vec::from_iter(0..36)));
    }
}
