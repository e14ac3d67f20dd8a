//! Takes a character from its file's units and axes to ours, without adding a joint.

use glam::{Quat, Vec4};

use crate::asset::{Character, Target};

/// What is wrong with a unit or an axis for which [`turn`] or [`scale`] is false.
pub(super) const OVERFLOW: &str = "it makes a length too large for a number";

/// Turns the whole character by turning its roots. False if a length overflows.
#[cfg(feature = "collada")]
#[must_use]
pub(super) fn turn(character: &mut Character, turn: Quat) -> bool {
    edit_roots(character, turn, 1.0);
    is_finite(character)
}

/// Multiplies every length. False if one overflows.
#[must_use]
pub(super) fn scale(character: &mut Character, factor: f32) -> bool {
    // Blender works in metres, and writes centimetres by scaling the roots. Undoing that leaves every scale at 1.
    let undoes = |joint: &crate::asset::Joint| (joint.rest.scale * factor).abs_diff_eq(glam::Vec3::ONE, 1e-4);
    if character.skeleton.joints.iter().any(|joint| joint.parent.is_none() && undoes(joint)) {
        edit_roots(character, Quat::IDENTITY, factor);
        return is_finite(character);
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
    is_finite(character)
}

fn is_finite(character: &Character) -> bool {
    let offsets = character.meshes.iter().flat_map(|mesh| &mesh.morph_targets).flat_map(|target| &target.positions);
    let mut lengths = character.meshes.iter().flat_map(|mesh| &mesh.positions).chain(offsets);
    let mut values = character.clips.iter().flat_map(|clip| &clip.channels).flat_map(|channel| &channel.values);
    character.skeleton.joints.iter().all(|joint| joint.rest.is_valid())
        && character.bindings.iter().all(|binding| binding.inverse_bind.is_finite())
        && lengths.all(|length| length.is_finite())
        && values.all(|value| value.is_finite())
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
