//! Tidies what motion capture leaves in a clip.

use glam::{Quat, Vec3, Vec4};

use crate::asset::{Bounds, Channel, Character, Clip, Interpolation, Target};

/// A clip that starts further than this from the rest pose, as a share of the skeleton's size, starts elsewhere.
const ELSEWHERE: f32 = 0.6;

/// Has a clip start at its second frame, if the first is only the T pose that many motion captures begin with.
pub fn skip_t_pose(clip: &mut Clip) {
    let is_dense = |it: &&Channel| {
        it.is_whole() && it.times.len() > 8 && it.times[0] == clip.start && it.times[1] - it.times[0] < 0.05
    };
    let turns = || clip.channels.iter().filter(|it| matches!(it.target, Target::Rotation(_))).filter(is_dense);
    let change = |key: usize| {
        let angle = |it: &Channel| Quat::from_vec4(it.key(key)).angle_between(Quat::from_vec4(it.key(key + 1)));
        turns().filter(|it| it.interpolation == Interpolation::Linear).map(angle).sum::<f32>()
    };
    if change(0) > 2.0 && (1..8).all(|key| change(0) > 10.0 * change(key)) {
        clip.start = turns().map(|it| it.times[1]).fold(clip.end, f32::min);
        clip.events.retain(|event| event.time >= clip.start);
    }
}

/// Has a clip start where the character rests, if it starts somewhere else on the stage.
pub(super) fn centre(character: &Character, clip: &mut Clip) {
    let skeleton = &character.skeleton;
    let rest = skeleton.placed_at_rest();
    let first = skeleton.to_model_space(&character.source_pose(clip, clip.start.into()).0);
    let away = |joint: usize| Vec3::from(first[joint].translation - rest[joint].translation).with_y(0.0);
    let size =
        Bounds::around(rest.iter().map(|joint| joint.translation.into())).unwrap_or_default().extent().max_element();
    let far: Vec<bool> = (0..rest.len()).map(|joint| away(joint).length() > ELSEWHERE * size).collect();
    let Some(top) = far.iter().position(|&far| far).filter(|_| 2 * far.iter().filter(|&&far| far).count() > far.len())
    else {
        return;
    };
    for channel in &mut clip.channels {
        let Target::Translation(joint) = channel.target else { continue };
        let parent = skeleton.joints[joint].parent;
        let back = parent.map_or(away(top), |parent| first[parent].inverse().transform_vector3(away(top)));
        let fits = |value: &Vec4| (value.truncate() - back).is_finite();
        if far[joint] && parent.is_none_or(|parent| !far[parent]) && channel.values.iter().all(fits) {
            channel.keys_mut().for_each(|value| *value -= back.extend(0.0));
        }
    }
}
