//! Fills a character's buffers, level after level, and turns over the triangles that the rest pose mirrors.

use std::collections::HashMap;

use glam::{Affine3A, Vec4};

use super::batches::{Class, Stretch};
use super::solids;
use super::vertex::{Grid, Rounded, Vertex};
use crate::asset::{Character, InvalidCharacter, Mesh};
use crate::pose::quad::Quad;
use crate::pose::rig::Rig;

/// No device binds more.
const ANNEX_BYTES: usize = i32::MAX as usize;

pub(super) struct Packer<'a> {
    character: &'a Character,
    rig: &'a Rig,
    pub grid: Grid,
    /// For each binding, in the rest pose.
    mirrored: Vec<bool>,
    /// For each material.
    classes: Vec<Class>,
    /// By a mesh's name and material.
    pieces: HashMap<(&'a str, usize), u32>,
    pub vertices: Vec<Vertex>,
    pub annex: Vec<Quad>,
    pub indices: Vec<u32>,
    pub stretches: Vec<Stretch>,
}

impl<'a> Packer<'a> {
    /// The meshes are those of all levels, and each has the name of one of the character's.
    pub fn new(character: &'a Character, rig: &'a Rig, meshes: impl Iterator<Item = &'a Mesh>) -> Self {
        let (parts, mut pieces, mut annex) = (character.parts(), HashMap::new(), Vec::new());
        for mesh in meshes {
            pieces.entry((mesh.name.as_str(), mesh.material)).or_insert_with(|| {
                let part = parts.iter().position(|&name| *name == mesh.name).unwrap_or_default();
                let colour = character.materials[mesh.material].base_colour.to_array().map(f32::to_bits);
                annex.extend([colour, [mesh.material as u32, part as u32, 0, 0]]);
                annex.len() as u32 / 2 - 1
            });
        }
        let palette = character.palette(&character.skeleton.placed_at_rest());
        Self {
            character,
            rig,
            grid: Grid::new(character, &palette),
            mirrored: palette.iter().map(|matrix: &Affine3A| matrix.matrix3.determinant() < 0.0).collect(),
            classes: Class::of_each(&character.materials),
            pieces,
            vertices: Vec::new(),
            annex,
            indices: Vec::new(),
            stretches: Vec::new(),
        }
    }

    pub fn add_level(&mut self, level: usize, painted: bool, meshes: &'a [Mesh]) -> Result<(), InvalidCharacter> {
        let mut sorted = Vec::new();
        for mesh in meshes {
            let round = |index| Rounded::new(mesh, index, self.rig, &self.grid);
            let own: Vec<Rounded> = (0..mesh.positions.len()).map(round).collect();
            let (first, piece) = (self.vertices.len() as u32, self.pieces[&(mesh.name.as_str(), mesh.material)]);
            let pack =
                |vertex: &Rounded| vertex.pack((mesh, self.rig, &self.grid), level as u32, piece, &mut self.annex);
            self.vertices.extend(own.iter().map(pack));
            InvalidCharacter::check_count(
                "bytes of morph targets and long vertices",
                size_of_val(&self.annex[..]),
                ANNEX_BYTES,
            )?;

            let (material, class) = (&self.character.materials[mesh.material], self.classes[mesh.material]);
            let triangles = for_reuse(&mesh.indices, &own);
            let may_be_solid = level == 0 && material.double_sided && !material.has_holes();
            let [open, solid] = if may_be_solid { solids::split(&triangles, &own) } else { [triangles, Vec::new()] };
            sorted.extend([(class, mesh, first, open), (class.solid(), mesh, first, solid)]);
        }
        sorted.retain(|(.., triangles)| !triangles.is_empty());
        sorted.sort_by_key(|&(class, ..)| class);
        for (class, mesh, first, triangles) in sorted {
            let (start, material) = (self.indices.len() as u32, &self.character.materials[mesh.material]);
            for &[a, b, c] in triangles.as_chunks().0 {
                let turned =
                    mesh.influences[a as usize].iter().next().is_some_and(|(binding, _)| self.mirrored[binding]);
                self.indices.extend(if turned { [a, c, b] } else { [a, b, c] }.map(|index| first + index));
            }
            self.stretches.push(Stretch {
                class,
                level,
                averaged: painted && material.textures().count() > material.base_colour_texture.iter().count(),
                coloured: mesh.colours.iter().any(|&colour| colour != Vec4::ONE),
                indices: start..self.indices.len() as u32,
            });
        }
        Ok(())
    }
}

/// The same triangles, so that the GPU skins few vertices twice: equal vertices are one, and neighbours come together.
fn for_reuse(indices: &[u32], vertices: &[Rounded]) -> Vec<u32> {
    let (count, classes) = meshopt::generate_vertex_remap(vertices, None);
    let mut firsts = vec![None; count];
    let first = |&index: &u32| *firsts[classes[index as usize] as usize].get_or_insert(index);
    meshopt::optimize_vertex_cache(&indices.iter().map(first).collect::<Vec<_>>(), vertices.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::tests::toys::slider;

    #[test]
    fn loose_triangles_share_the_vertices_that_are_equal_and_keep_their_winding() {
        let cube = slider();
        let (mesh, rig) = (&cube.meshes[0], Rig::new(&cube));
        let grid = Grid::new(&cube, &[Affine3A::IDENTITY]);
        let loose: Vec<_> = mesh.indices.iter().map(|&index| Rounded::new(mesh, index as usize, &rig, &grid)).collect();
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
