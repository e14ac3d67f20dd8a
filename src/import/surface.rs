//! Mends the vertices of a mesh.

use glam::{Vec3, Vec4};

use super::warnings::Warnings;
use crate::asset::Mesh;

/// Renumbers indices from 0 with no gaps, in the same order. Gives the old number of each vertex.
pub(super) fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        for index in indices {
            *index = used.partition_point(|&vertex| vertex < *index) as u32;
        }
    }
    used
}

/// Leaves a mesh's normals of unit length, and all else but its positions finite.
pub(super) fn repair(mesh: &mut Mesh, warnings: &Warnings) {
    let offsets =
        mesh.morph_targets.iter_mut().flat_map(|target| target.positions.iter_mut().chain(&mut target.normals));
    let replaced = offsets.filter(|offset| !offset.is_finite()).map(|offset| *offset = Vec3::ZERO).count()
        + mesh.uvs.iter_mut().filter(|uv| !uv.is_finite()).map(|uv| *uv = glam::Vec2::ZERO).count()
        + mesh.colours.iter_mut().filter(|colour| !colour.is_finite()).map(|colour| *colour = Vec4::ONE).count();
    if replaced > 0 {
        warnings.add("UVs, colours or morph offsets that were not numbers were reset, in meshes", &mesh.name);
    }
    let mut from_faces = None;
    for vertex in 0..mesh.normals.len() {
        let normal = mesh.normals[vertex];
        let unit = if (normal.length() - 1.0).abs() < 1e-6 { Some(normal) } else { normal.try_normalize() };
        mesh.normals[vertex] =
            unit.unwrap_or_else(|| from_faces.get_or_insert_with(|| face_sums(mesh))[vertex].normalize_or(Vec3::Y));
    }
    if from_faces.is_some() {
        warnings.add("normals with no direction were taken from their triangles, in meshes", &mesh.name);
    }
}

/// For each vertex, the sum of its triangles' normals, weighted by area.
fn face_sums(mesh: &Mesh) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.positions.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        for &corner in corners {
            sums[corner as usize] += (b - a).cross(c - a);
        }
    }
    sums
}
