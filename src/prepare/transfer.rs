//! Moves a clip to another copy of its skeleton, which may be in other units and under other nodes.

use std::collections::HashMap;

use glam::{Affine3A, Vec3, Vec4};

use super::pairing::Pairing;
use crate::asset::{Channel, Character, Clip, Skeleton, Target, Transform, sampling};

/// A clip's channels, by the joint that they move.
struct Tracks<'a> {
    skeleton: &'a Skeleton,
    channels: HashMap<usize, Vec<Channel>>,
}

impl Tracks<'_> {
    fn of(&self, joint: usize) -> &[Channel] {
        self.channels.get(&joint).map_or(&[], Vec::as_slice)
    }

    /// A joint in model space. With no time, it is at rest.
    fn place(&self, joint: Option<usize>, time: Option<f64>) -> Affine3A {
        let local = |joint: usize| {
            let mut local = self.skeleton.joints[joint].rest;
            time.into_iter().for_each(|time| self.of(joint).iter().for_each(|it| it.apply(time, &mut local)));
            local.to_affine()
        };
        joint
            .into_iter()
            .flat_map(|it| self.skeleton.lineage(it))
            .fold(Affine3A::IDENTITY, |below, it| local(it) * below)
    }
}

/// The channels that move the model's joints as a clip moves the source's.
pub(super) fn channels(source: &Character, model: &Character, pairing: &Pairing, clip: &Clip) -> Vec<Channel> {
    let [mut theirs, mut ours] = [source, model].map(|it| Tracks { skeleton: &it.skeleton, channels: HashMap::new() });
    for (joint, channel) in clip.channels.iter().filter_map(|channel| Some((channel.target.joint()?, channel))) {
        theirs.channels.entry(joint).or_default().push(channel.clone());
    }
    let mut all = Vec::new();
    for (joint, from) in pairing.sources.iter().enumerate().filter_map(|(joint, &from)| Some((joint, from?))) {
        let parents = [model.skeleton.joints[joint].parent, source.skeleton.joints[from].parent];
        let same_parent = parents[1].is_some() && parents[0].and_then(|parent| pairing.sources[parent]) == parents[1];
        let mut channels = if same_parent {
            copy([&theirs, &ours], [from, joint], pairing, clip.start)
        } else {
            follow([&theirs, &ours], [from, joint], pairing.scale, clip)
        };
        channels.retain(|channel| !model.is_at_rest(channel));
        all.extend(channels.iter().cloned());
        ours.channels.insert(joint, channels);
    }
    all
}

fn size(matrix: Affine3A) -> f32 {
    matrix.matrix3.determinant().abs().cbrt()
}

/// 1 for what is no number, or is 1 but for rounding, so that keys keep their exact values.
fn tidy(factor: f32) -> f32 {
    if factor.is_normal() && (factor - 1.0).abs() > 1e-4 { factor } else { 1.0 }
}

/// The same keys, for joints that hang from the same parent. The source's rest pose stands in for a channel it lacks.
fn copy([theirs, ours]: [&Tracks; 2], [from, joint]: [usize; 2], pairing: &Pairing, start: f32) -> Vec<Channel> {
    let (given, own) = (&theirs.skeleton.joints[from], &ours.skeleton.joints[joint]);
    let units = |given, own| size(theirs.place(given, None)) / size(ours.place(own, None));
    let length = tidy(pairing.scale * units(given.parent, own.parent));
    let held = sampling::channels(from, &[start], &[given.rest]);
    let convert = |(held, target): (Channel, Target)| {
        let mut channel = theirs.of(from).iter().find(|it| it.target == held.target).cloned().unwrap_or(held);
        if matches!(target, Target::Translation(_)) {
            // A bone that only has another length keeps the model's, and moves from there as its source does from its rest.
            let (given_rest, own_rest) = (given.rest.translation.extend(0.0), own.rest.translation.extend(0.0));
            let is_length = !pairing.same_build && channel.stays_near(given_rest, 0.05 * given_rest.length());
            let shift = if is_length { own_rest - given_rest * length } else { Vec4::ZERO };
            channel.values.iter_mut().for_each(|value| *value *= length);
            channel.keys_mut().for_each(|value| *value += shift);
        }
        Channel { target, ..channel }
    };
    let targets = [Target::Translation(joint), Target::Rotation(joint), Target::Scale(joint)];
    held.into_iter().zip(targets).map(convert).collect()
}

/// Keys that put a joint where its source is in model space, for joints under different parents.
fn follow([theirs, ours]: [&Tracks; 2], [from, joint]: [usize; 2], scale: f32, clip: &Clip) -> Vec<Channel> {
    let own = &ours.skeleton.joints[joint];
    let above = ours.skeleton.lineage(joint).flat_map(|it| ours.of(it));
    let moving: Vec<_> = theirs.skeleton.lineage(from).flat_map(|it| theirs.of(it)).chain(above).collect();
    let times = sampling::times(clip, moving.iter().copied());
    let lengths = |matrix: Affine3A| Vec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()));
    let (given_rest, parent_rest) = (theirs.place(Some(from), None), ours.place(own.parent, None));
    let local = |time: f64| {
        let (given, parent) = (theirs.place(Some(from), Some(time)), ours.place(own.parent, Some(time)));
        let growth = lengths(given) / lengths(given_rest) * (size(parent_rest) / size(parent));
        let local = Transform {
            translation: parent.inverse().transform_point3(Vec3::from(given.translation) * scale),
            rotation: sampling::rotation(&parent).inverse() * sampling::rotation(&given),
            scale: own.rest.scale * growth.map(tidy),
        };
        if local.is_valid() { local } else { own.rest }
    };
    sampling::channels(joint, &times, &sampling::moments(&times).map(local).collect::<Vec<_>>()).into()
}

/// The morph channels of a clip, for each of the model's morphs that has the same name.
pub(super) fn morphs(source: &Character, model: &Character, clip: &Clip) -> Vec<Channel> {
    let named = |channel: &Channel| match channel.target {
        Target::Morph(morph) => Some(source.morphs[morph].name.as_str()),
        _ => None,
    };
    let by_name: HashMap<_, _> = clip.channels.iter().rev().filter_map(|it| Some((named(it)?, it))).collect();
    let own = model.morphs.iter().enumerate().filter_map(|(morph, it)| Some((morph, *by_name.get(it.name.as_str())?)));
    own.map(|(morph, channel)| Channel { target: Target::Morph(morph), ..channel.clone() }).collect()
}
