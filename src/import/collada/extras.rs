//! Reads what our own exporter adds to a file: events, speeds, exact keys, and materials' metal and roughness.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::document::Node;
use crate::asset::{Channel, Clip, ClipEvent, Interpolation, Material, Skeleton, Target, Transform};
use crate::import::context::Import;
use crate::import::warnings::{Warnings, name};
use crate::import::xml::Element;
use crate::import::{ImportCause, keys};

/// Our `<technique>` in an element's `<extra>`.
pub(super) fn ours(element: Node) -> Option<Node> {
    element.all("extra").flat_map(|extra| extra.all("technique")).find(|it| it.get("profile") == Some("throng"))
}

/// The transform that a node's matrix was made from, unless the matrix has been edited.
pub(super) fn rest(node: Node, matrix: Affine3A) -> Option<Transform> {
    let numbers = ours(node)?.child("rest")?.floats::<10>()?;
    let (translation, scale) = (Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[7..]));
    let rest = Transform { translation, rotation: Quat::from_slice(&numbers[3..]), scale };
    (rest.is_valid() && rest.to_affine().abs_diff_eq(matrix, 1e-5 * scale.length())).then_some(rest)
}

pub(super) fn read_metal_rough(element: Node, material: &mut Material) {
    let Some(ours) = ours(element) else { return };
    let share = |name| ours.child(name)?.floats().map(|[share]| share.clamp(0.0, 1.0));
    (material.metallic, material.roughness) = (share("metallic").unwrap_or(0.0), share("roughness").unwrap_or(1.0));
    (material.alpha_cutoff, material.blended) = (share("alpha_cutoff"), ours.child("blended").is_some());
    if let Some(colour) = ours.child("base_colour").and_then(Element::floats::<4>) {
        material.base_colour = colour.into();
    }
}

pub(super) fn read_events(ours: Node, clip: &mut Clip, warnings: &Warnings) {
    clip.speed = ours.child("speed").and_then(Element::floats).map(|[speed]| speed.abs());
    for event in ours.all("event") {
        match event.get("time").and_then(|time| time.parse().ok()).filter(|time| (clip.start..=clip.end).contains(time))
        {
            Some(time) => clip.events.push(ClipEvent { name: name(event.get("name"), "event", 0), time }),
            None => warnings.add("a range or events that don't fit were ignored, in clips", &clip.name),
        }
    }
}

/// Replaces the channels that came from matrices with the keys behind those, unless the matrices have been edited.
pub(super) fn read_keys<'a>(
    ours: Node<'a>,
    clip: &mut Clip,
    skeleton: &Skeleton,
    targets: impl Fn(&'a str) -> Vec<Target>,
    import: &Import,
) -> Result<(), ImportCause> {
    let mut exact = Vec::new();
    for element in ours.all("keys") {
        let interpolation = match element.get("interpolation") {
            Some("step") => Interpolation::Step,
            Some("cubic") => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let (times, numbers): (Vec<f32>, Vec<f32>) =
            (element.need("times")?.numbers()?, element.need("values")?.numbers()?);
        if numbers.len() != 4 * interpolation.width() * times.len() {
            return Err(element.fault("it has the wrong number of values for its times"));
        }
        for target in targets(element.get("target").unwrap_or_default()) {
            import.budgets.keys.spend(numbers.len() / 4)?;
            let values = numbers.as_chunks().0.iter().copied().map(Vec4::from).collect();
            let channel = Channel { target, interpolation, times: times.clone(), values };
            exact.extend(keys::repair(channel, &clip.name, &import.warnings));
        }
    }
    keys::keep_last_for_each_target(&mut exact, &clip.name, &import.warnings);
    let given: HashMap<_, _> = clip.channels.iter().map(|it| (it.target, it)).collect();
    // A matrix tells neither which axis is mirrored, nor how a flattened joint is turned.
    let scales = exact.iter().filter(|it| matches!(it.target, Target::Scale(_)));
    let odd = scales.filter(|it| it.values.iter().any(|scale| scale.truncate().min_element() <= 0.0));
    let odd: HashSet<_> = odd.filter_map(|it| it.target.joint()).collect();
    let is_odd = |joint: usize| odd.contains(&joint) || skeleton.joints[joint].rest.scale.min_element() <= 0.0;
    let holds = |channel: &Channel| {
        let Some(given) = given.get(&channel.target) else { return false };
        let near = |a: Vec4, b: Vec4| match channel.target {
            Target::Rotation(_) => a.distance(b).min(a.distance(-b)) < 1e-3,
            Target::Morph(_) => (a.x - b.x).abs() < 1e-3,
            _ => (a - b).truncate().length() <= 1e-4 * (1.0 + b.length()),
        };
        let mut keys = given.times.iter().map(|&time| f64::from(time)).zip(&given.values);
        channel.target.joint().is_some_and(is_odd)
            || keys.all(|(time, &value)| near(channel.sample(time), value) || near(channel.sample_before(time), value))
    };
    let edited: HashSet<_> = exact.iter().filter(|it| !holds(it)).map(|it| it.target).collect();
    exact.retain(|it| !edited.contains(&it.target));
    let replaced: HashSet<_> = exact.iter().map(|it| it.target).collect();
    let moves = |it: &Channel| {
        !it.stays_near(it.key(0), 1e-4 * (1.0 + it.key(0).length())) && !it.target.joint().is_some_and(is_odd)
    };
    // What has no keys of ours was at rest, unless it has been made to move since.
    clip.channels.retain(|it| edited.contains(&it.target) || !replaced.contains(&it.target) && moves(it));
    clip.channels.splice(0..0, exact);
    Ok(())
}
