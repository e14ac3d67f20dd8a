//! Automatic skin weights, by bone heat (Baran and Popović, 2007).
//!
//! Each vertex is warmed by the nearest bone that lies under it, and the heat spreads along the surface, never through
//! the air. That keeps one leg's weights off the other, however close they stand.

mod heat;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use glam::{Vec3, Vec3A};

use super::sculpt::Surface;
use crate::asset::{Binding, Influences, InvalidCharacter, Mesh, Skeleton, limits};

/// Joints that move one vertex. Every engine takes four.
const INFLUENCES: usize = 4;
/// Bones that are this much further than the nearest, as a share, still warm a vertex a little.
const TIE: f32 = 0.12;

/// Why meshes can't be bound to a skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BindError {
    /// No joint can take any weight.
    #[error("the skeleton has no bones. Give it a joint whose `is_bone` is set")]
    NoBones,
    /// A joint has no place in model space, or no way back from it.
    #[error("joint {name:?} comes before its parent, or its rest transform has a scale of 0 or isn't finite. Mend it")]
    Joint {
        /// The joint's name.
        name: String,
    },
    /// A mesh doesn't describe triangles.
    #[error("mesh {name:?} {fault}. Mend it, or leave it out")]
    Mesh {
        /// The mesh's name.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// There is more than a character can hold.
    #[error("the character is too large: {0}. Simplify it first")]
    TooLarge(InvalidCharacter),
}

impl From<InvalidCharacter> for BindError {
    fn from(cause: InvalidCharacter) -> Self {
        Self::TooLarge(cause)
    }
}

/// A line inside the body that a binding moves. A binding may have several.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bone {
    pub binding: usize,
    pub ends: [Vec3; 2],
}

/// Skins meshes to a skeleton: replaces their influences, and returns the bindings that those point at.
///
/// The meshes must surround the skeleton's rest pose, in model space. They may be open, in several pieces, or split at
/// seams: vertices at one position get the same weights. A vertex follows up to four bones. On an error nothing changes.
pub fn bind(meshes: &mut [Mesh], skeleton: &Skeleton) -> Result<Vec<Binding>, BindError> {
    let (bindings, bones) = bones(skeleton)?;
    let (surface, welded) = weld(meshes)?;
    let influences = weigh(&surface, &bones);
    let mut welded = welded.into_iter();
    for mesh in meshes {
        mesh.influences = welded.by_ref().take(mesh.positions.len()).map(|at| influences[at as usize]).collect();
    }
    Ok(bindings)
}

/// A bone runs from a joint to each of its children. The last of a chain goes on for half as far as the one before.
fn bones(skeleton: &Skeleton) -> Result<(Vec<Binding>, Vec<Bone>), BindError> {
    let joints = &skeleton.joints;
    InvalidCharacter::check_count("joints", joints.len(), limits::JOINTS)?;
    let placed = skeleton.placed_at_rest();
    let (mut bindings, mut bones) = (Vec::new(), Vec::new());
    for (index, joint) in joints.iter().enumerate() {
        let inverse_bind = placed[index].inverse();
        if joint.parent.is_some_and(|parent| parent >= index) || (joint.is_bone && !inverse_bind.is_finite()) {
            return Err(BindError::Joint { name: joint.name.clone() });
        }
        if joint.is_bone {
            let place = |joint: usize| Vec3::from(placed[joint].translation);
            let children = (index..joints.len()).filter(|&child| joints[child].parent == Some(index));
            let mut tips: Vec<Vec3> = children.map(place).collect();
            if tips.is_empty() {
                tips.push(place(index).lerp(place(joint.parent.unwrap_or(index)), -0.5));
            }
            bones.extend(tips.into_iter().map(|tip| Bone { binding: bindings.len(), ends: [place(index), tip] }));
            bindings.push(Binding { joint: index, inverse_bind });
        }
    }
    if bindings.is_empty() { Err(BindError::NoBones) } else { Ok((bindings, bones)) }
}

/// One surface that faces outwards, and its vertex for each of the meshes'.
fn weld(meshes: &[Mesh]) -> Result<(Surface, Vec<u32>), BindError> {
    InvalidCharacter::check_count("vertices", meshes.iter().map(|mesh| mesh.positions.len()).sum(), limits::VERTICES)?;
    let (mut positions, mut triangles, mut welded) = (Vec::new(), Vec::<[u32; 3]>::new(), Vec::new());
    let mut known = HashMap::new();
    for mesh in meshes {
        check(mesh).map_err(|fault| BindError::Mesh { name: mesh.name.clone(), fault })?;
        let first = welded.len();
        welded.extend(mesh.positions.iter().map(|&position| {
            // Adding 0 turns -0 into 0.
            *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                positions.push(position);
                positions.len() as u32 - 1
            })
        }));
        triangles
            .extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|at| welded[first + at as usize])));
    }
    let centre = positions.iter().sum::<Vec3>() / positions.len() as f32;
    let corners = triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize] - centre));
    if corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    Ok((Surface::new(positions, triangles), welded))
}

fn check(mesh: &Mesh) -> Result<(), &'static str> {
    if !mesh.positions.iter().all(|position| position.is_finite()) {
        Err("has a vertex that isn't finite")
    } else if !mesh.indices.len().is_multiple_of(3) {
        Err("has a part of a triangle")
    } else if mesh.indices.iter().any(|&index| index as usize >= mesh.positions.len()) {
        Err("has an index past its vertices")
    } else {
        Ok(())
    }
}

/// The influences of each vertex. There must be a bone.
pub(super) fn weigh(surface: &Surface, bones: &[Bone]) -> Vec<Influences> {
    let bindings = bones.iter().map(|bone| bone.binding + 1).max().unwrap_or(1);
    let mut sources = vec![Vec::new(); bindings];
    let (mut depths, mut nearest, mut costs) = (Vec::new(), Vec::new(), vec![0.0; bindings]);
    for (vertex, (&position, &normal)) in surface.positions.iter().zip(&surface.normals).enumerate() {
        let (binding, depth) = rank(position.into(), normal.into(), bones, &mut costs);
        let claim = |cost: f32| (1.0 - (cost / costs[binding] - 1.0) / TIE).max(0.0);
        let total: f32 = costs.iter().map(|&cost| claim(cost)).sum();
        for (source, &cost) in sources.iter_mut().zip(&costs).filter(|&(_, &cost)| claim(cost) > 0.0) {
            source.push((vertex, claim(cost) / total));
        }
        depths.push(depth);
        nearest.push(binding);
    }
    let conductor = heat::Conductor::new(surface, &nearest, &depths);
    let mut weights = vec![Vec::new(); depths.len()];
    for (binding, source) in sources.iter().enumerate() {
        conductor.spread(source).for_each(|(vertex, heat)| weights[vertex].push((binding, heat)));
    }
    weights.iter_mut().zip(&nearest).map(|(weights, &nearest)| heaviest(weights, nearest)).collect()
}

/// Finds how far each binding is from a vertex, counting more for a bone that isn't under the surface. Returns the
/// best, and its true distance.
fn rank(position: Vec3A, normal: Vec3A, bones: &[Bone], costs: &mut [f32]) -> (usize, f32) {
    costs.fill(f32::INFINITY);
    let mut best = (bones[0].binding, f32::INFINITY, 1.0);
    for bone in bones {
        let (offset, along) = (position - Vec3A::from(bone.ends[0]), Vec3A::from(bone.ends[1] - bone.ends[0]));
        let offset = offset - along * (offset.dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0);
        let distance = offset.length().max(1e-9);
        let aslant = 1.0 - offset.dot(normal) / distance;
        let cost = distance * (1.0 + 1.5 * aslant * aslant);
        costs[bone.binding] = costs[bone.binding].min(cost);
        if cost < best.1 {
            best = (bone.binding, cost, distance);
        }
    }
    (best.0, best.2)
}

/// The heaviest few of some weights, made to sum to 1. With none, it is all on the fallback.
pub(super) fn heaviest(weights: &mut [(usize, f32)], fallback: usize) -> Influences {
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Taking the first weight that is left out off the others keeps them continuous across the surface.
    let floor = weights.get(INFLUENCES).map_or(0.0, |dropped| dropped.1);
    let kept = weights.iter().take(INFLUENCES).filter(|kept| kept.1 > floor);
    let total: f32 = kept.clone().map(|kept| kept.1 - floor).sum();
    let mut influences = Influences::rigid(fallback as u16);
    for (slot, &(binding, weight)) in kept.enumerate() {
        (influences.bindings[slot], influences.weights[slot]) = (binding as u16, (weight - floor) / total);
    }
    influences
}
