//! Merges meshes that never move against each other: the instances of one, or those of a file that has too many to keep apart.

use std::collections::HashMap;

use glam::Affine3A;

use crate::asset::Mesh;

/// Rigid meshes, merged wherever they have the same binding, material and attributes.
#[derive(Default)]
pub(super) struct Scenery {
    pub meshes: Vec<Mesh>,
    places: HashMap<(u16, usize, [bool; 4]), usize>,
}

impl Scenery {
    /// Takes a rigid mesh with vertices and no morph targets, and moves it by `matrix` into its binding's space.
    pub fn add(&mut self, mut mesh: Mesh, matrix: Affine3A) {
        mesh.transform(matrix);
        let lacks = [mesh.normals.is_empty(), mesh.uvs.is_empty(), mesh.colours.is_empty(), mesh.indices.is_empty()];
        let kind = (mesh.influences[0].bindings[0], mesh.material, lacks);
        let place = *self.places.entry(kind).or_insert(self.meshes.len());
        let Some(merged) = self.meshes.get_mut(place) else {
            return self.meshes.push(mesh);
        };
        let first = merged.positions.len() as u32;
        merged.indices.extend(mesh.indices.iter().map(|index| first + index));
        merged.positions.append(&mut mesh.positions);
        merged.normals.append(&mut mesh.normals);
        merged.uvs.append(&mut mesh.uvs);
        merged.colours.append(&mut mesh.colours);
        merged.influences.append(&mut mesh.influences);
    }
}
