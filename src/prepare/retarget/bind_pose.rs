//! The pose that a model's skin was bound in. It stands straight, where the rest pose is whatever frame the file was saved on.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, Mat3, Vec3};

use super::pose::nearest_axis;
use crate::{
    asset::{Character, Skeleton, Transform, sampling},
    prepare::humanoid::Parts,
};

/// The model's skeleton at rest in that pose, on the ground. `None` unless its skin is bound to all its limbs.
pub fn skeleton(model: &Character, parts: &Parts) -> Option<Skeleton> {
    let all: Vec<_> = model.meshes.iter().map(|mesh| BTreeSet::from_iter(mesh.used_bindings())).collect();
    // Meshes that share a binding share their space.
    let mut used = all.iter().max_by_key(|it| it.len())?.clone();
    for other in all.iter().chain(&all) {
        used.extend(Some(other).filter(|other| !other.is_disjoint(&used)).into_iter().flatten());
    }
    let bound: HashMap<usize, Affine3A> =
        used.into_iter().map(|it| (model.bindings[it].joint, model.bindings[it].inverse_bind.inverse())).collect();
    let mut limbs = parts.arms.iter().chain(&parts.legs).flat_map(|limb| &limb[..2]);
    let top = [&parts.hips].into_iter().chain(&parts.spine).find(|it| bound.contains_key(it))?;
    if !limbs.all(|joint| bound.contains_key(joint)) {
        return None;
    }
    // The mesh's space is the model's but for its unit and some quarter turns, which the lean of the hips mustn't hide.
    let rest = model.skeleton.placed_at_rest();
    let leaning = rest[*top] * bound[top].inverse();
    let turn = sampling::rotation(&leaning);
    let up = nearest_axis(turn * Vec3::Y);
    let left = nearest_axis((turn * Vec3::X).reject_from_normalized(up));
    let space = Mat3::from_cols(left, up, left.cross(up)) * leaning.matrix3.determinant().cbrt();
    let standing = |lift: f32| {
        let space = Affine3A::from_mat3_translation(space, Vec3::Y * lift);
        let (mut skeleton, mut placed) = (model.skeleton.clone(), Vec::<Affine3A>::new());
        for (index, joint) in skeleton.joints.iter_mut().enumerate() {
            let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]);
            if let Some(bound) = bound.get(&index) {
                let local = parent.inverse() * space * *bound;
                let (translation, rotation) = (local.translation.into(), sampling::rotation(&local));
                joint.rest = Some(Transform { translation, rotation, ..joint.rest }).filter(Transform::is_valid)?;
            }
            placed.push(parent * joint.rest.to_affine());
        }
        Some(skeleton)
    };
    standing(-model.bounds(&standing(0.0)?.rest_pose(), &model.rest_morphs()).min.y)
}
