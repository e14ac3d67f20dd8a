//! Reads, sets, moves and deletes keys.

use std::collections::BTreeMap;

use glam::{Quat, Vec4};

use super::{EditError, SAME_TIME, curve, range, require, require_whole};
use crate::asset::{Channel, Character, Clip, Interpolation, Target, Transform};

/// Each joint in its parent's space, as the source keys of one of a character's clips put it.
pub fn pose_at(character: &Character, clip: &Clip, time: f32) -> Vec<Transform> {
    character.source_pose(clip, time.into()).0
}

/// The value that [`set_key`] would have to be given to change nothing. `None` if the character has no such target.
pub fn value_at(character: &Character, clip: &Clip, target: Target, time: f32) -> Option<Vec4> {
    let rest = |joint: usize| character.skeleton.joints.get(joint).map(|joint| joint.rest);
    match (clip.channels.iter().find(|channel| channel.target == target && channel.is_whole()), target) {
        (Some(channel), _) => Some(channel.sample(time.into())),
        (None, Target::Translation(joint)) => Some(rest(joint)?.translation.extend(0.0)),
        (None, Target::Rotation(joint)) => Some(rest(joint)?.rotation.into()),
        (None, Target::Scale(joint)) => Some(rest(joint)?.scale.extend(0.0)),
        (None, Target::Morph(morph)) => Some(Vec4::X * character.morphs.get(morph)?.rest),
    }
}

/// Changes the key at a time, or adds one. A target's first key holds throughout the clip.
pub fn set_key(clip: &mut Clip, target: Target, time: f32, value: Vec4) -> Result<(), EditError> {
    spread_key(clip, target, time, value, 0.0)
}

/// As [`set_key`], and keys less than `seconds` away follow, each by a share of the change that eases out with distance.
///
/// This is how to mend a clip that has a key on every frame.
pub fn spread_key(clip: &mut Clip, target: Target, time: f32, value: Vec4, seconds: f32) -> Result<(), EditError> {
    let (time, value) = (range::inside(clip, time)?, checked(target, value)?);
    require(seconds >= 0.0, "a spread", "0 or more").and(require_whole(clip))?;
    let Some(channel) = clip.channels.iter_mut().find(|channel| channel.target == target) else {
        let interpolation = Interpolation::Linear;
        clip.channels.push(Channel { target, interpolation, times: vec![time], values: vec![value] });
        return Ok(());
    };
    let key = curve::key_for(channel, time);
    let (old, turns) = (channel.key(key), matches!(target, Target::Rotation(_)));
    // Of a rotation's two quaternions, a spline must get the one on its own side.
    let value = if turns && value.dot(old) < 0.0 { -value } else { value };
    let turn = turns.then(|| Quat::from_vec4(old).inverse() * Quat::from_vec4(value));
    for other in 0..channel.times.len() {
        let nearness = 1.0 - (channel.times[other] - time).abs() / seconds;
        if nearness > 0.0 && value != old {
            let (share, own) = (nearness * nearness * (3.0 - 2.0 * nearness), curve::value_mut(channel, other));
            *own = match turn {
                Some(turn) => (Quat::from_vec4(*own) * Quat::IDENTITY.slerp(turn, share)).normalize().into(),
                None => *own + (value - old) * share,
            };
        }
    }
    *curve::value_mut(channel, key) = value;
    Ok(())
}

/// Without the numbers that its target has no use for, and of unit length if it is a rotation.
fn checked(target: Target, value: Vec4) -> Result<Vec4, EditError> {
    require(value.is_finite(), "a key's value", "finite")?;
    match target {
        Target::Translation(_) | Target::Scale(_) => Ok(value.with_w(0.0)),
        Target::Morph(_) => Ok(Vec4::X * value.x),
        Target::Rotation(_) if (value.length() - 1.0).abs() < 1e-6 => Ok(value),
        Target::Rotation(_) => value.try_normalize().ok_or(EditError::Number { what: "a rotation", needs: "not zero" }),
    }
}

/// Moves keys in time by some seconds. They may pass other keys, and replace any that they land on.
pub fn move_keys(clip: &mut Clip, keys: &[(Target, f32)], seconds: f32) -> Result<(), EditError> {
    let mut plans = Vec::new();
    for (index, marks) in mark(clip, keys)? {
        let all = clip.channels[index].times.iter().copied().enumerate();
        let (mut moved, mut others): (Vec<_>, Vec<_>) = all.partition(|&(key, _)| marks[key]);
        for (_, time) in &mut moved {
            *time = range::inside(clip, *time + seconds)?;
        }
        others.retain(|&(_, time)| {
            let next = moved.partition_point(|&(_, landed)| landed < time - SAME_TIME);
            moved.get(next).is_none_or(|&(_, landed)| landed > time + SAME_TIME)
        });
        moved.append(&mut others);
        moved.sort_by(|a, b| a.1.total_cmp(&b.1));
        plans.push((index, moved));
    }
    plans.iter().for_each(|(index, keys)| curve::select(&mut clip.channels[*index], keys));
    Ok(())
}

/// A target that loses its last key goes back to the rest pose.
pub fn delete_keys(clip: &mut Clip, keys: &[(Target, f32)]) -> Result<(), EditError> {
    for (index, marks) in mark(clip, keys)? {
        let channel = &mut clip.channels[index];
        let kept: Vec<_> = channel.times.iter().copied().enumerate().filter(|&(key, _)| !marks[key]).collect();
        curve::select(channel, &kept);
    }
    clip.channels.retain(|channel| !channel.times.is_empty());
    Ok(())
}

/// By the index of each channel that has any of these keys, which of its own they are.
fn mark(clip: &Clip, keys: &[(Target, f32)]) -> Result<BTreeMap<usize, Vec<bool>>, EditError> {
    require_whole(clip)?;
    let indices: BTreeMap<Target, usize> = clip.channels.iter().map(|channel| channel.target).zip(0..).collect();
    let mut marks = BTreeMap::new();
    for &(target, time) in keys {
        let found = indices.get(&target).map(|&index| (index, curve::keys_at(&clip.channels[index], time)));
        let (index, near) = found.filter(|(_, near)| !near.is_empty()).ok_or(EditError::NoKey { target, time })?;
        marks.entry(index).or_insert_with(|| vec![false; clip.channels[index].times.len()])[near].fill(true);
    }
    Ok(marks)
}
