//! Turns a draft into ordinary meshes.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3, Vec4};

use super::albedo;
use super::draft::{Draft, Point};
use super::model::Model;
use crate::asset::{Mesh, MorphTarget};

/// How a triangle looks at one of its points.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Corner {
    pub point: u32,
    /// In the rest pose.
    pub normal: Vec3,
    pub uv: Vec2,
    pub colour: Vec4,
    /// How much of it is seen. Above 0.
    pub weight: f32,
}

pub(super) struct Face {
    /// The source mesh that gives it a name and a material.
    pub mesh: usize,
    pub corners: [Corner; 3],
}

/// The faces of a draft that still has its seams, which look as their points' sources do.
pub(super) fn faces(model: &Model, draft: &Draft) -> Vec<Face> {
    let corner = |(index, &Point { source, .. }): (usize, &Point)| {
        let (normal, uv, colour) = (model.normal(source), albedo::uv(model, source), model.colour(source));
        Corner { point: index as u32, normal, uv, colour, weight: 1.0 }
    };
    let corners: Vec<Corner> = draft.points.iter().enumerate().map(corner).collect();
    let face = |&triangle: &[u32; 3]| Face {
        mesh: draft.corners(triangle)[0].source.mesh,
        corners: triangle.map(|point| corners[point as usize]),
    };
    draft.triangles.iter().map(face).collect()
}

/// `error` is in unit space.
pub(super) fn build(model: &Model, draft: &Draft, faces: &[Face], error: f32) -> Vec<Mesh> {
    let mut faces: Vec<&Face> = faces.iter().collect();
    faces.sort_by_key(|face| face.mesh);
    faces.chunk_by(|a, b| a.mesh == b.mesh).map(|faces| mesh(model, draft, faces, error)).collect()
}

fn mesh(model: &Model, draft: &Draft, faces: &[&Face], error: f32) -> Mesh {
    let original = &model.character.meshes[faces[0].mesh];
    let (corners, indices) = share_corners(model, draft, faces);
    let mut indices = meshopt::optimize_vertex_cache(&indices, corners.len());
    let order = meshopt::optimize_vertex_fetch(&mut indices, &(0..corners.len() as u32).collect::<Vec<_>>());
    let corners: Vec<Corner> = order.into_iter().map(|corner| corners[corner as usize]).collect();
    let points: Vec<&Point> = corners.iter().map(|corner| &draft.points[corner.point as usize]).collect();
    let morph_targets = morph_targets(model, &points, error);
    let position = |(vertex, point): (usize, &&Point)| {
        let at_rest = morph_targets.iter().map(|it| it.positions[vertex] * model.character.morphs[it.morph].rest);
        Some(point.bound - at_rest.sum::<Vec3>()).filter(|it| it.is_finite()).unwrap_or_default()
    };
    let normal = |(corner, point): (&Corner, &&Point)| {
        (model.skin(&model.rest, point.source).matrix3.transpose() * corner.normal).normalize_or_zero()
    };
    let textured = model.material(faces[0].mesh).textures().next().is_some();
    let coloured = corners.iter().any(|corner| !corner.colour.abs_diff_eq(Vec4::ONE, 1e-3));
    Mesh {
        name: original.name.clone(),
        material: original.material,
        positions: points.iter().enumerate().map(position).collect(),
        normals: corners.iter().zip(&points).filter(|_| !original.normals.is_empty()).map(normal).collect(),
        uvs: corners.iter().filter(|_| textured).map(|corner| corner.uv).collect(),
        colours: corners.iter().filter(|_| coloured).map(|corner| corner.colour).collect(),
        influences: points.iter().map(|point| model.mesh(point.source).influences[point.source.vertex]).collect(),
        indices,
        morph_targets,
    }
}

/// Makes one vertex of the corners that are the same.
fn share_corners(model: &Model, draft: &Draft, faces: &[&Face]) -> (Vec<Corner>, Vec<u32>) {
    let (mut vertices, mut indices) = (Vec::<Corner>::new(), Vec::new());
    let mut at_point: HashMap<u32, Vec<usize>> = HashMap::new();
    for &&Face { corners: [a, b, c], .. } in faces {
        for corner in if model.is_mirrored(draft.points[a.point as usize].source) { [a, c, b] } else { [a, b, c] } {
            let known = at_point.entry(corner.point).or_default();
            let found = known.iter().copied().take(32).find(|&it| vertices[it] == corner);
            indices.push(found.unwrap_or(vertices.len()) as u32);
            if found.is_none() {
                known.push(vertices.len());
                vertices.push(corner);
            }
        }
    }
    (vertices, indices)
}

/// The targets that move some point farther than the error.
fn morph_targets(model: &Model, points: &[&Point], error: f32) -> Vec<MorphTarget> {
    let mut targets: BTreeMap<usize, MorphTarget> = BTreeMap::new();
    let offsets = || {
        let sources = points.iter().map(|point| point.source).enumerate();
        sources.flat_map(|(vertex, it)| model.mesh(it).morph_targets.iter().map(move |target| (vertex, it, target)))
    };
    for (_, source, target) in offsets() {
        let moves = |&offset: &Vec3| model.skin(&model.rest, source).transform_vector3(offset).length() > error;
        if !targets.contains_key(&target.morph) && target.positions.get(source.vertex).is_some_and(moves) {
            let positions = vec![Vec3::ZERO; points.len()];
            targets.insert(target.morph, MorphTarget { morph: target.morph, positions, normals: Vec::new() });
        }
    }
    for (vertex, source, target) in offsets() {
        let Some(kept) = targets.get_mut(&target.morph) else { continue };
        kept.positions[vertex] += target.positions.get(source.vertex).copied().unwrap_or_default();
        if let Some(&normal) = target.normals.get(source.vertex) {
            kept.normals.resize(points.len(), Vec3::ZERO);
            kept.normals[vertex] += normal;
        }
    }
    targets.into_values().collect()
}
