//! Writes clips: as matrices, which every reader takes, and again as their exact keys, which only ours does.

use std::collections::BTreeMap;

use super::{
    mesh::Part,
    xml::{Xml, numbers, rows},
};
use crate::asset::{Channel, Character, Clip, Interpolation, Target, sampling};

pub(super) fn write(xml: &mut Xml, character: &Character, ids: &[String], parts: &[Part]) {
    if character.clips.is_empty() {
        return;
    }
    xml.open("library_animations", &[]);
    for (index, clip) in character.clips.iter().enumerate() {
        xml.open("animation", &[("id", &format!("_animation{index}")), ("name", &clip.name)]);
        let mut joints = BTreeMap::<usize, Vec<&Channel>>::new();
        for (joint, channel) in clip.channels.iter().filter_map(|it| Some((it.target.joint()?, it))) {
            joints.entry(joint).or_default().push(channel);
        }
        // An animation needs a channel.
        if joints.is_empty() {
            joints.insert(0, Vec::new());
        }
        for (joint, channels) in joints {
            let matrix = |time: f64| {
                let mut local = character.skeleton.joints[joint].rest;
                channels.iter().for_each(|channel| channel.apply(time, &mut local));
                rows(local.to_affine())
            };
            let id = format!("_animation{index}-{joint}");
            write_curve(xml, &id, &format!("{}/transform", ids[joint]), &moments(clip, &channels), matrix);
        }
        for channel in clip.channels.iter().filter(|channel| channel.target.joint().is_none()) {
            for target in targets(channel.target, ids, parts) {
                let id = format!("_animation{index}{}", target.replace(['(', ')'], "-"));
                write_curve(xml, &id, &target, &moments(clip, &[channel]), |time| [channel.sample(time).x]);
            }
        }
        xml.close();
    }
    xml.close().open("library_animation_clips", &[]);
    character.clips.iter().enumerate().for_each(|(index, clip)| write_clip(xml, index, clip, ids, parts));
    xml.close();
}

/// A channel that holds still needs only the clip's ends.
fn moments(clip: &Clip, channels: &[&Channel]) -> Vec<f64> {
    let mut moments: Vec<_> = match channels.iter().all(|channel| channel.is_constant()) {
        true => vec![clip.start.into(), clip.end.into()],
        false => sampling::moments(&sampling::times(clip, channels.iter().copied())).collect(),
    };
    moments.dedup();
    moments
}

fn write_curve<const N: usize>(xml: &mut Xml, id: &str, target: &str, times: &[f64], value: impl Fn(f64) -> [f32; N]) {
    let [input, output, kinds, sampler] = ["input", "output", "kinds", "sampler"].map(|it| format!("{id}-{it}"));
    let (column, kind) = if N == 16 { ("TRANSFORM", "float4x4") } else { ("X", "float") };
    xml.open("animation", &[("id", id)]);
    xml.source(&input, &["TIME"], "float", &times.iter().map(|&time| time as f32).collect::<Vec<_>>());
    xml.source(&output, &[column], kind, &times.iter().copied().flat_map(value).collect::<Vec<_>>());
    xml.source(&kinds, &["INTERPOLATION"], "name", &vec!["LINEAR"; times.len()]);
    xml.open("sampler", &[("id", &sampler)]).input("INPUT", &input, None).input("OUTPUT", &output, None);
    xml.input("INTERPOLATION", &kinds, None).close();
    xml.text("channel", &[("source", &format!("#{sampler}")), ("target", target)], "").close();
}

/// A morph has one for each mesh that follows it.
fn targets(target: Target, ids: &[String], parts: &[Part]) -> Vec<String> {
    match target {
        Target::Translation(joint) => vec![format!("{}/translation", ids[joint])],
        Target::Rotation(joint) => vec![format!("{}/rotation", ids[joint])],
        Target::Scale(joint) => vec![format!("{}/scale", ids[joint])],
        Target::Morph(morph) => {
            let all =
                parts.iter().flat_map(|part| part.mesh.morph_targets.iter().enumerate().map(move |it| (part, it)));
            all.filter(|(_, (_, it))| it.morph == morph)
                .map(|(part, (place, _))| format!("{}({place})", part.weights()))
                .collect()
        }
    }
}

fn write_clip(xml: &mut Xml, index: usize, clip: &Clip, ids: &[String], parts: &[Part]) {
    let (id, start, end) = (format!("_clip{index}"), clip.start.to_string(), clip.end.to_string());
    xml.open("animation_clip", &[("id", &id), ("name", &clip.name), ("start", &start), ("end", &end)]);
    xml.text("instance_animation", &[("url", &format!("#_animation{index}"))], "").open_ours();
    if let Some(speed) = clip.speed {
        xml.text("speed", &[], &speed.to_string());
    }
    for event in &clip.events {
        xml.text("event", &[("name", &event.name), ("time", &event.time.to_string())], "");
    }
    for channel in &clip.channels {
        let interpolation = match channel.interpolation {
            Interpolation::Step => "step",
            Interpolation::Linear => "linear",
            Interpolation::Cubic => "cubic",
        };
        for target in targets(channel.target, ids, parts) {
            xml.open("keys", &[("target", &target), ("interpolation", interpolation)]);
            xml.text("times", &[], &numbers(&channel.times));
            xml.text("values", &[], &numbers(channel.values.iter().flat_map(|value| value.to_array()))).close();
        }
    }
    xml.close().close().close();
}
