//! Writes a clip as an animation.

use std::collections::HashMap;

use glam::Vec4;
use serde_json::{Value, json};

use super::{
    accessor::Role,
    document::{self, Document, number, numbers},
    keys,
    parts::Part,
};
use crate::{
    asset::{Channel, Character, Clip, Interpolation, Target},
    export::ExportError,
};

/// A glTF channel with its sampler.
pub(super) struct Curve {
    pub node: usize,
    path: &'static str,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// Floats in one value.
    width: usize,
    floats: Vec<f32>,
}

pub(super) fn write(
    document: &mut Document,
    character: &Character,
    parts: &[Part],
    clip: &Clip,
) -> Result<(), ExportError> {
    // glTF has no time before 0.
    let changing = clip.channels.iter().filter(|channel| channel.times.len() > 1);
    let delay = changing.map(|channel| -channel.times[0]).fold(0.0, f32::max);
    let mut curves = curves(character, parts.iter(), &clip.channels, delay)?;
    // An animation needs a channel.
    if curves.is_empty() {
        let rest = character.skeleton.joints[0].rest.translation.extend(0.0);
        curves.extend(joint_curve(&keys::constant(Target::Translation(0), 0.0, rest), 0.0));
    }
    write_curves(document, &clip.name, &curves, extras(clip, &curves, delay));
    Ok(())
}

/// For the joints, and for the morphs of some parts.
pub(super) fn curves<'a>(
    character: &Character,
    parts: impl Iterator<Item = &'a Part<'a>>,
    channels: &[Channel],
    delay: f32,
) -> Result<Vec<Curve>, ExportError> {
    let mut curves: Vec<_> = channels.iter().filter_map(|channel| joint_curve(channel, delay)).collect();
    let by_target: HashMap<_, _> = channels.iter().map(|channel| (channel.target, channel)).collect();
    for part in parts.filter(|part| part.morphs.iter().any(|&it| by_target.contains_key(&Target::Morph(it)))) {
        let channel = |&morph: &usize| match by_target.get(&Target::Morph(morph)) {
            Some(channel) => keys::legal(channel, delay),
            None => keys::constant(Target::Morph(morph), 0.0, Vec4::X * character.morphs[morph].rest),
        };
        curves.push(weights_curve(part.node, &part.morphs.iter().map(channel).collect::<Vec<_>>())?);
    }
    Ok(curves)
}

pub(super) fn write_curves(document: &mut Document, name: &str, curves: &[Curve], extras: Option<Value>) {
    let channel = |(sampler, curve): (usize, &Curve)| {
        let target = json!({"node": curve.node, "path": curve.path});
        json!({"sampler": sampler, "target": target})
    };
    let animation = json!({
        "name": name,
        "channels": curves.iter().enumerate().map(channel).collect::<Value>(),
        "samplers": curves.iter().map(|curve| sampler(document, curve)).collect::<Value>(),
        "extras": extras,
    });
    document.push("animations", animation);
}

/// `None` for a morph.
pub(super) fn joint_curve(channel: &Channel, delay: f32) -> Option<Curve> {
    let (node, path, width) = match channel.target {
        Target::Translation(joint) => (joint, "translation", 3),
        Target::Rotation(joint) => (joint, "rotation", 4),
        Target::Scale(joint) => (joint, "scale", 3),
        Target::Morph(_) => return None,
    };
    let Channel { interpolation, times, values, .. } = keys::legal(channel, delay);
    let floats = values.iter().flat_map(|value| value.to_array().into_iter().take(width)).collect();
    Some(Curve { node, path, interpolation, times, width, floats })
}

/// All the morphs of a node share one sampler.
fn weights_curve(node: usize, channels: &[Channel]) -> Result<Curve, ExportError> {
    let (interpolation, times) = keys::common_keys(channels);
    let stored = if interpolation == Interpolation::Cubic { 0..3 } else { 1..2 };
    document::check_size(times.len() as u64 * (size_of::<f32>() * stored.len() * channels.len()) as u64)?;
    let mut floats = Vec::new();
    for &time in &times {
        let values: Vec<_> = channels.iter().map(|channel| keys::resample(channel, time)).collect();
        floats.extend(stored.clone().flat_map(|which| values.iter().map(move |value| value[which].x)));
    }
    Ok(Curve { node, path: "weights", interpolation, times, width: 1, floats })
}

fn sampler(document: &mut Document, curve: &Curve) -> Value {
    json!({
        "input": document.floats(Role::Times, 1, &curve.times),
        "output": document.floats(Role::Values, curve.width, &curve.floats),
        "interpolation": match curve.interpolation {
            Interpolation::Step => Some("STEP"),
            Interpolation::Linear => None,
            Interpolation::Cubic => Some("CUBICSPLINE"),
        },
    })
}

/// What glTF has no place for. The range is left out where the keys imply it, so that it can't go stale in an editor.
fn extras(clip: &Clip, curves: &[Curve], delay: f32) -> Option<Value> {
    let timing =
        |curve: &Curve| Channel { times: curve.times.clone(), ..keys::constant(Target::Morph(0), 0.0, Vec4::ZERO) };
    let implied = Clip::new("", curves.iter().map(timing).collect());
    let ranged = delay > 0.0 || (implied.start, implied.end) != (clip.start, clip.end);
    let events = clip.events.iter().map(|event| json!({"name": event.name, "time": number(event.time)}));
    let ours = json!({
        "delay": (delay > 0.0).then(|| number(delay)),
        "range": ranged.then(|| numbers([clip.start, clip.end])),
        "speed": clip.speed.map(number),
        "events": events.collect::<Value>(),
    });
    (ranged || clip.speed.is_some() || !clip.events.is_empty()).then(|| json!({"throng": ours}))
}
