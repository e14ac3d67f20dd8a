//! Takes a character from its file's units and axes to ours, without adding a joint.

use glam::{Quat, Vec4};

use crate::asset::{Character, Target};

/// Turns the whole character by turning its roots.
#[cfg(any(feature = "collada", feature = "cal3d"))]
pub(super) fn turn(character: &mut Character, turn: Quat) {
    edit_roots(character, turn, 1.0);
}

/// Multiplies every length.
#[cfg(any(feature = "fbx", feature = "collada"))]
pub(super) fn scale(character: &mut Character, factor: f32) {
    // Blender works in metres, and writes centimetres by scaling the roots. Undoing that leaves every scale at 1.
    let undoes = |joint: &crate::asset::Joint| (joint.rest.scale * factor).abs_diff_eq(glam::Vec3::ONE, 1e-4);
    if character.skeleton.joints.iter().any(|joint| joint.parent.is_none() && undoes(joint)) {
        return edit_roots(character, Quat::IDENTITY, factor);
    }
    character.skeleton.joints.iter_mut().for_each(|joint| joint.rest.translation *= factor);
    character.bindings.iter_mut().for_each(|binding| binding.inverse_bind.translation *= factor);
    for mesh in &mut character.meshes {
        let offsets = mesh.morph_targets.iter_mut().flat_map(|target| &mut target.positions);
        mesh.positions.iter_mut().chain(offsets).for_each(|length| *length *= factor);
    }
    let channels = character.clips.iter_mut().flat_map(|clip| &mut clip.channels);
    let moves = channels.filter(|channel| matches!(channel.target, Target::Translation(_)));
    moves.flat_map(|channel| &mut channel.values).for_each(|value| *value *= factor);
}

fn edit_roots(character: &mut Character, turn: Quat, factor: f32) {
    if (turn, factor) == (Quat::IDENTITY, 1.0) {
        return;
    }
    let joints = &mut character.skeleton.joints;
    for rest in joints.iter_mut().filter(|joint| joint.parent.is_none()).map(|joint| &mut joint.rest) {
        (rest.translation, rest.rotation) = (turn * rest.translation * factor, turn * rest.rotation);
        rest.scale *= factor;
    }
    let channels = character.clips.iter_mut().flat_map(|clip| &mut clip.channels);
    for channel in channels.filter(|it| it.target.joint().is_some_and(|joint| joints[joint].parent.is_none())) {
        for value in &mut channel.values {
            *value = match channel.target {
                Target::Translation(_) => (turn * value.truncate() * factor).extend(0.0),
                Target::Rotation(_) => Vec4::from(turn * Quat::from_vec4(*value)),
                _ => *value * factor,
            };
        }
    }
}
