//! Reads animations as clips.

use glam::Vec4;
use gltf_json as json;
use gltf_json::accessor::Type;
use gltf_json::animation::{self, Property};
use gltf_json::validation::Checked::Valid;
use serde_json::Value;

use super::accessor::Accessor;
use super::parts::Part;
use super::skeleton::Rig;
use super::source::Source;
use crate::asset::{Channel, Clip, ClipEvent, Interpolation, Target};
use crate::import::limits::NAME;
use crate::import::{ImportCause, keys, warnings};

/// Spends the keys that all the clips state, before any are read.
pub(super) fn check_size(source: &Source, rig: &Rig, parts: &[Part]) -> Result<(), ImportCause> {
    for (index, animation) in source.document.animations.items.iter().enumerate() {
        for channel in &animation.channels {
            let sampler = sampler(animation, index, channel)?;
            let each = if sampler.interpolation == Valid(animation::Interpolation::CubicSpline) { 3 } else { 1 };
            let values = source.count(sampler.input)?.max(1).saturating_mul(each);
            source.import.budgets.keys.spend(values.saturating_mul(targets(&channel.target, rig, parts).len()))?;
        }
    }
    Ok(())
}

/// One clip for each animation, even if nothing of it can be used.
pub(super) fn read(source: &Source, rig: &Rig, parts: &[Part]) -> Result<Vec<Clip>, ImportCause> {
    let read_clip = |(index, animation): (usize, &json::Animation)| {
        let name = warnings::name(animation.name.as_deref(), "clip", index);
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let targets = targets(&channel.target, rig, parts);
            channels.extend(read_channels(source, sampler(animation, index, channel)?, &targets, &name)?);
        }
        keys::keep_last_for_each_target(&mut channels, &name, &source.import.warnings);
        let mut clip = Clip::new(name, channels);
        if let Some(extras) = animation.extras.as_ref().and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok()) {
            read_extras(source, &extras["throng"], &mut clip);
        }
        Ok(clip)
    };
    source.document.animations.items.iter().enumerate().map(read_clip).collect()
}

fn sampler<'a>(
    animation: &'a json::Animation,
    index: usize,
    channel: &animation::Channel,
) -> Result<&'a animation::Sampler, ImportCause> {
    animation.samplers.get(channel.sampler.value()).ok_or_else(|| {
        let fault = format!("it is referred to, but the animation has {}", animation.samplers.len());
        ImportCause::malformed(format!("animations[{index}].samplers[{}]", channel.sampler), fault)
    })
}

/// What a channel moves, in the order of its values within a key.
fn targets(target: &animation::Target, rig: &Rig, parts: &[Part]) -> Vec<Target> {
    let node = target.node.value();
    let of_joint = |property: fn(usize) -> Target| rig.joints[node].map(property).into_iter().collect();
    match target.path {
        Valid(Property::Translation) => of_joint(Target::Translation),
        Valid(Property::Rotation) => of_joint(Target::Rotation),
        Valid(Property::Scale) => of_joint(Target::Scale),
        Valid(Property::MorphTargetWeights) => {
            let found = parts.binary_search_by_key(&node, |part| part.node);
            let mut morphs = found.map_or(0..0, |part| parts[part].morphs.clone()).map(Target::Morph);
            match target.extras.as_ref().and_then(|only| only.get().parse().ok()) {
                Some(only) => morphs.nth(only).into_iter().collect(),
                None => morphs.collect(),
            }
        }
        _ => Vec::new(),
    }
}

/// One channel for each target.
fn read_channels(
    source: &Source,
    sampler: &animation::Sampler,
    targets: &[Target],
    clip: &str,
) -> Result<Vec<Channel>, ImportCause> {
    let warnings = &source.import.warnings;
    let Some(&first) = targets.first() else {
        warnings.add("channels that move nothing in the scene were ignored, in clips", clip);
        return Ok(Vec::new());
    };
    let interpolation = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => Interpolation::Step,
        Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
        _ => {
            warnings.add("an unknown interpolation was taken as linear, in clips", clip);
            Interpolation::Linear
        }
    };
    let input = source.accessor(sampler.input, "the times of keys", &[Type::Scalar])?;
    let output = open_output(source, sampler, first)?;
    let count = input.count * interpolation.width();
    if count == 0 || output.count != count * targets.len() {
        warnings.add("channels with no keys, or the wrong number of values, were ignored, in clips", clip);
        return Ok(Vec::new());
    }
    let times: Vec<f32> = (0..input.count).map(|key| input.floats::<1>(key)[0]).collect();
    let channel = |(place, &target): (usize, &Target)| {
        let values = (0..count).map(|value| Vec4::from(output.floats(value * targets.len() + place))).collect();
        keys::repair(Channel { target, interpolation, times: times.clone(), values }, clip, warnings)
    };
    Ok(targets.iter().enumerate().filter_map(channel).collect())
}

fn open_output<'a>(
    source: &'a Source,
    sampler: &animation::Sampler,
    target: Target,
) -> Result<Accessor<'a>, ImportCause> {
    match target {
        Target::Translation(_) => source.accessor(sampler.output, "translations", &[Type::Vec3]),
        Target::Scale(_) => source.accessor(sampler.output, "scales", &[Type::Vec3]),
        Target::Rotation(_) => source.accessor(sampler.output, "rotations", &[Type::Vec4]).map(Accessor::fractions),
        Target::Morph(_) => source.accessor(sampler.output, "morph weights", &[Type::Scalar]),
    }
}

/// The range, the speed and the events that our exporter writes, and the delay that it gives keys from before time 0.
fn read_extras(source: &Source, ours: &Value, clip: &mut Clip) {
    let seconds = |value: &Value| value.as_f64().map(|time| time as f32).filter(|time| time.is_finite());
    let warn =
        |clip: &Clip| source.import.warnings.add("a range or events that don't fit were ignored, in clips", &clip.name);
    if let Some(delay) = seconds(&ours["delay"]) {
        clip.channels.iter_mut().flat_map(|channel| &mut channel.times).for_each(|time| *time -= delay);
        (clip.start, clip.end) = (clip.start - delay, clip.end - delay);
    }
    match (seconds(&ours["range"][0]), seconds(&ours["range"][1])) {
        (Some(start), Some(end)) if start <= end => (clip.start, clip.end) = (start, end),
        _ if ours["range"].is_null() => {}
        _ => warn(clip),
    }
    clip.speed = seconds(&ours["speed"]).map(f32::abs);
    for event in ours["events"].as_array().into_iter().flatten() {
        let time = seconds(&event["time"]).filter(|time| (clip.start..=clip.end).contains(time));
        match event["name"].as_str().zip(time) {
            Some((name, time)) => clip.events.push(ClipEvent { name: name.chars().take(NAME).collect(), time }),
            None => warn(clip),
        }
    }
}
