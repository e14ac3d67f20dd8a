//! A model that never moves: a building, a stadium or a floor. It is one actor in its rest pose.

use std::collections::HashMap;

use glam::{Affine3A, DVec3, Mat3A, Vec3};

use super::error::SceneError;
use crate::asset::{Fixtures, Influences, Mesh, Skeleton, names};
use crate::{Character, Crowd, CrowdError, Placement};

/// A model that never moves.
pub struct Set {
    pub(super) label: String,
    character: Character,
    pub(super) placement: Placement,
    pub(super) fixtures: Fixtures,
    /// Its meshes before any cut.
    uncut: Option<Vec<Mesh>>,
    /// Each node's name, and the corners of a box around all that is under it, in the world.
    nodes: Vec<(String, [DVec3; 2])>,
}

impl Set {
    /// A model at rest. With a height in the world, all of it above that is cut away.
    pub fn of(
        label: String,
        mut model: Character,
        placement: Placement,
        height: Option<f64>,
    ) -> Result<Self, SceneError> {
        model.validate().map_err(|error| SceneError::from(error).at(&label))?;
        if model.meshes.is_empty() {
            return Err(SceneError::NoMesh.at(label));
        }
        let joint = |vertex: &Influences| model.bindings[usize::from(vertex.bindings[0])].joint;
        let joints = Vec::from_iter(model.meshes.iter().flat_map(|mesh| &mesh.influences).map(joint));
        let mut meshes = at_rest(&mut model);
        let nodes = node_bounds(
            &model.skeleton,
            joints.into_iter().zip(meshes.iter().flat_map(|mesh| &mesh.positions)),
            placement,
        );
        let uncut = height.map(|_| meshes.clone());
        if let Some(height) = height {
            meshes
                .iter_mut()
                .for_each(|mesh| cut(mesh, ((height - placement.position.y) / f64::from(placement.scale)) as f32));
            meshes.retain(|mesh| !mesh.indices.is_empty());
            if meshes.is_empty() {
                return Err(SceneError::CutAway(height).at(label));
            }
            // The cut leaves walls open at the top.
            model.materials.iter_mut().for_each(|material| material.double_sided = true);
        }
        Ok(Self { uncut, nodes, ..Self::new(label, model, meshes, placement) })
    }

    /// Of `looks`, only the materials and the textures are kept. The meshes need no influences.
    pub(super) fn new(label: String, looks: Character, meshes: Vec<Mesh>, placement: Placement) -> Self {
        let mut character = Character::rigid(meshes, looks.materials);
        (character.name, character.textures) = (looks.name, looks.textures);
        Self { label, character, placement, fixtures: Fixtures::default(), uncut: None, nodes: Vec::new() }
    }

    /// Has the lights of its file shine, as they are at time 0.
    #[must_use]
    pub fn lit_by(self, fixtures: Fixtures) -> Self {
        Self { fixtures, ..self }
    }

    pub(super) fn in_world(&self, point: Vec3) -> DVec3 {
        in_world(self.placement, point)
    }

    /// All of it, in the world.
    pub(super) fn triangles(&self) -> Vec<[DVec3; 3]> {
        let meshes = self.uncut.as_ref().unwrap_or(&self.character.meshes).iter();
        let corners = |mesh: &Mesh, indices: &[u32; 3]| indices.map(|at| self.in_world(mesh.positions[at as usize]));
        meshes.flat_map(|mesh| mesh.indices.as_chunks().0.iter().map(move |indices| corners(mesh, indices))).collect()
    }

    /// The corners of a box around a node, in the world. For one with no mesh, both are its origin.
    pub(super) fn node(&self, name: &str) -> Result<[DVec3; 2], CrowdError> {
        Ok(self.nodes[names::find("node", name, self.nodes.iter().map(|(name, _)| name.as_str()).enumerate())?].1)
    }

    pub(super) fn add_to(&self, crowd: &mut Crowd) -> Result<(), SceneError> {
        let spawned = crowd.add_scenery(&self.character).and_then(|kind| crowd.spawn(kind, self.placement));
        spawned.map(drop).map_err(|error| SceneError::from(error).at(&self.label))
    }
}

fn in_world(placement: Placement, point: Vec3) -> DVec3 {
    placement.position + (placement.rotation * point * placement.scale).as_dvec3()
}

/// `vertices` are at rest, each with the joint that it follows.
fn node_bounds<'a>(
    skeleton: &Skeleton,
    vertices: impl Iterator<Item = (usize, &'a Vec3)>,
    placement: Placement,
) -> Vec<(String, [DVec3; 2])> {
    let mut boxes = vec![[DVec3::MAX, DVec3::MIN]; skeleton.joints.len()];
    let grow = |[min, max]: [DVec3; 2], [low, high]: [DVec3; 2]| [min.min(low), max.max(high)];
    vertices.for_each(|(joint, &at)| boxes[joint] = grow(boxes[joint], [in_world(placement, at); 2]));
    for (index, joint) in skeleton.joints.iter().enumerate().rev() {
        joint.parent.into_iter().for_each(|parent| boxes[parent] = grow(boxes[parent], boxes[index]));
    }
    let origins =
        skeleton.to_model_space(&skeleton.rest_pose()).into_iter().map(|it| in_world(placement, it.translation.into()));
    let boxes = boxes
        .into_iter()
        .zip(origins)
        .map(|([min, max], origin)| if min.x <= max.x { [min, max] } else { [origin; 2] });
    skeleton.joints.iter().map(|joint| joint.name.clone()).zip(boxes).collect()
}

/// Takes a model's meshes, in its own space and in its rest pose.
fn at_rest(model: &mut Character) -> Vec<Mesh> {
    let placed = model.skeleton.to_model_space(&model.skeleton.rest_pose());
    let palette: Vec<_> = model.bindings.iter().map(|binding| placed[binding.joint] * binding.inverse_bind).collect();
    let bake = |mut mesh: Mesh| {
        for target in std::mem::take(&mut mesh.morph_targets) {
            let weight = model.morphs[target.morph].rest;
            mesh.positions.iter_mut().zip(target.positions).for_each(|(position, offset)| *position += weight * offset);
        }
        let mut mirrored = Vec::new();
        for (vertex, influences) in std::mem::take(&mut mesh.influences).into_iter().enumerate() {
            let mut skin = Affine3A::ZERO;
            for (binding, weight) in influences.bindings.into_iter().zip(influences.weights) {
                skin.matrix3 += palette[usize::from(binding)].matrix3 * weight;
                skin.translation += palette[usize::from(binding)].translation * weight;
            }
            mesh.positions[vertex] = skin.transform_point3(mesh.positions[vertex]);
            let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, side) = (skin.matrix3, skin.matrix3.determinant().signum());
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                *normal = (Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal * side).normalize_or(*normal);
            }
            mirrored.push(side < 0.0);
        }
        mesh.indices.chunks_exact_mut(3).filter(|corners| mirrored[corners[0] as usize]).for_each(<[u32]>::reverse);
        mesh
    };
    std::mem::take(&mut model.meshes).into_iter().map(bake).collect()
}

/// Keeps what is at or below a height. Triangles that cross it are trimmed.
fn cut(mesh: &mut Mesh, height: f32) {
    let mut kept = Mesh { name: mesh.name.clone(), material: mesh.material, ..Mesh::default() };
    // A new vertex lies on the way from an old one that stays to another. For an old one, both are itself.
    let mut made = HashMap::<[usize; 2], u32>::new();
    let y = |vertex: usize| mesh.positions[vertex].y;
    for corners in mesh.indices.chunks_exact(3) {
        let edges = (0..3).map(|edge| [corners[edge] as usize, corners[(edge + 1) % 3] as usize]);
        let outline = edges.flat_map(|[a, b]| match [a, b].map(|vertex| y(vertex) <= height) {
            [true, true] => [Some([a, a]), None],
            [true, false] => [Some([a, a]), Some([a, b])],
            [false, true] => [Some([b, a]), None],
            [false, false] => [None; 2],
        });
        let vertex = |[a, b]: [usize; 2]| {
            *made.entry([a, b]).or_insert_with(|| {
                let share = if a == b { 0.0 } else { (height - y(a)) / (y(b) - y(a)) };
                kept.positions.push(mesh.positions[a].lerp(mesh.positions[b], share));
                kept.normals.extend(mesh.normals.get(a).map(|own| own.lerp(mesh.normals[b], share).normalize_or(*own)));
                kept.uvs.extend(mesh.uvs.get(a).map(|own| own.lerp(mesh.uvs[b], share)));
                kept.colours.extend(mesh.colours.get(a).map(|own| own.lerp(mesh.colours[b], share)));
                kept.positions.len() as u32 - 1
            })
        };
        let outline: Vec<u32> = outline.flatten().map(vertex).collect();
        kept.indices.extend(outline.windows(2).skip(1).flat_map(|edge| [outline[0], edge[0], edge[1]]));
    }
    *mesh = kept;
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    #[test]
    fn a_cut_wall_keeps_its_lower_part_its_side_and_its_texture() {
        let positions = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 3.0, 0.0], [0.0, 3.0, 0.0]].map(Vec3::from).into();
        let mut wall = Mesh { positions, ..Mesh::default() };
        (wall.uvs, wall.indices) = (wall.positions.iter().map(|corner| corner.xy()).collect(), vec![0, 1, 2, 0, 2, 3]);
        cut(&mut wall, 1.0);
        let triangles = wall.indices.chunks(3).map(|corners| [0, 1, 2].map(|at| wall.positions[corners[at] as usize]));
        let area: Vec3 = triangles.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).sum();
        assert!(area.abs_diff_eq(4.0 * Vec3::Z, 1e-5), "{area}");
        assert!(wall.positions.iter().zip(&wall.uvs).all(|(at, uv)| at.y <= 1.0 + 1e-6 && at.xy() == *uv));
    }
}
