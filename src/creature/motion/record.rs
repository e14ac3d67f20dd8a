//! Turns poses into keys.

use glam::{Quat, Vec4};

use super::Pose;
use crate::asset::{Channel, Clip, Interpolation, Target};
use crate::creature::rig::Rig;

/// A clip that ends as it starts. `act` changes the rest pose, given the phase from 0 to 1.
///
/// The whole clip is lowered as far as its planted feet need, which keeps the rise and fall that `act` gives it.
pub fn repeat(name: &str, rig: &Rig, seconds: f32, keys: usize, act: impl Fn(&mut Pose, f32)) -> Clip {
    let mut poses: Vec<Pose> = (0..=keys).map(|key| posed(rig, (key % keys) as f32 / keys as f32, &act)).collect();
    let sink = poses.iter().map(|pose| pose.overreach(rig)).fold(0.0, f32::max);
    poses.iter_mut().for_each(|pose| pose.shift.y -= sink);
    record(name, rig, seconds, poses)
}

/// A clip that plays once. `act` changes the rest pose, given the time in seconds.
pub fn once(name: &str, rig: &Rig, seconds: f32, keys: usize, act: impl Fn(&mut Pose, f32)) -> Clip {
    let mut poses: Vec<Pose> = (0..=keys).map(|key| posed(rig, seconds * key as f32 / keys as f32, &act)).collect();
    poses.iter_mut().for_each(|pose| pose.shift.y -= pose.overreach(rig));
    record(name, rig, seconds, poses)
}

fn posed(rig: &Rig, time: f32, act: impl Fn(&mut Pose, f32)) -> Pose {
    let mut pose = Pose::new(rig);
    act(&mut pose, time);
    pose
}

fn record(name: &str, rig: &Rig, seconds: f32, mut poses: Vec<Pose>) -> Clip {
    poses.iter_mut().for_each(|pose| pose.solve_legs(rig));
    let times: Vec<f32> = (0..poses.len()).map(|key| seconds * (key as f32 / (poses.len() - 1) as f32)).collect();
    let channel = |target, mut values: Vec<Vec4>| {
        if values.iter().all(|&value| value == values[0]) {
            values.truncate(1);
        }
        Channel { target, interpolation: Interpolation::Linear, times: times[..values.len()].to_vec(), values }
    };
    let root = poses.iter().map(|pose| (rig.places[0] + pose.shift).extend(0.0));
    let mut channels = vec![channel(Target::Translation(0), root.collect())];
    for joint in (0..rig.places.len()).filter(|&joint| poses.iter().any(|pose| pose.turns[joint] != Quat::IDENTITY)) {
        let turns = poses.iter().map(|pose| Vec4::from(pose.turns[joint]));
        channels.push(channel(Target::Rotation(joint), turns.map(|turn| turn * turn.w.signum()).collect()));
    }
    Clip::new(name, channels)
}
