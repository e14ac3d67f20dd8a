//! Reads cameras, and the lights of `KHR_lights_punctual`.

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::document::{Document, plain_json};
use super::hierarchy::Hierarchy;
use super::skeleton::Rig;
use super::source::Source;
use super::{animation, container};
use crate::asset::{Clip, Fixtures, Lamp, LampShape, Projection};
use crate::import::ImportCause;
use crate::import::context::Import;

const LIGHTS: &str = "KHR_lights_punctual";

/// What a [`Document`] leaves out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    nodes: Option<Vec<Node>>,
    cameras: Value,
    extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    camera: Value,
    extensions: Value,
}

pub(in crate::import) fn read(bytes: &[u8], is_binary: bool, import: &Import) -> Result<Fixtures, ImportCause> {
    let (json, binary) = if is_binary { container::split(bytes)? } else { (bytes, None) };
    let document = &Document::parse(json, &import.warnings)?;
    let hierarchy = Hierarchy::new(document, &import.warnings)?;
    let text = crate::text::decode_text(json);
    let file: File = serde_json::from_str(&plain_json(&text)).map_err(|it| ImportCause::malformed("nodes", it))?;
    let nodes = file.nodes.unwrap_or_default();
    let item = |list: &Value, index: &Value| index.as_f64().map(|index| list[index as usize].clone());
    let camera = |node: usize| item(&file.cameras, &nodes.get(node)?.camera).filter(|_| hierarchy.shown[node]);
    let light = |node: usize| {
        let index = &nodes.get(node)?.extensions[LIGHTS]["light"];
        item(&file.extensions[LIGHTS]["lights"], index).filter(|_| hierarchy.shown[node])
    };
    let rig = Rig::above(document, &hierarchy, |node| camera(node).or(light(node)).is_some(), &import.warnings)?;

    let mut fixtures = Fixtures::default();
    for (node, joint) in rig.joints.iter().enumerate().filter_map(|(node, joint)| Some((node, (*joint)?))) {
        let left_out = |what| format!("the {what} {:?} is left out, since it isn't valid", document.node_name(node));
        match camera(node).map(|camera| projection(&camera)) {
            Some(Some(projection)) => fixtures.cameras.push((joint, projection)),
            Some(None) => fixtures.warnings.push(left_out("camera")),
            None => {}
        }
        match light(node).map(|light| lamp(&light, joint)) {
            Some(Some(lamp)) => fixtures.lamps.push(lamp),
            Some(None) => fixtures.warnings.push(left_out("light")),
            None => {}
        }
    }
    if text.contains("\"/cameras/") {
        fixtures.warnings.push("the animation of a camera's lens is left out".into());
    }
    let source = &Source { document, buffers: Buffers::new(document, binary, import), import };
    animation::check_size(source, &rig, &[])?;
    // An exporter may give a camera and each of its parents an animation of their own.
    let (channels, mut moved) =
        (animation::read(source, &rig, &[])?.into_iter().flat_map(|it| it.channels), HashSet::new());
    fixtures.motion = Clip::new("", channels.filter(|channel| moved.insert(channel.target)).collect());
    Ok(Fixtures { skeleton: rig.skeleton, ..fixtures })
}

/// `None` outside a range.
fn number(value: &Value, usual: f32, range: std::ops::RangeInclusive<f32>) -> Option<f32> {
    Some(if value.is_null() { usual } else { value.as_f64()? as f32 }).filter(|number| range.contains(number))
}

fn projection(camera: &Value) -> Option<Projection> {
    match camera["type"].as_str()? {
        "perspective" => number(&camera["perspective"]["yfov"], 0.0, 1e-4..=PI - 1e-2).map(Projection::Perspective),
        "orthographic" => number(&camera["orthographic"]["ymag"], 0.0, 1e-4..=1e6).map(Projection::Orthographic),
        _ => None,
    }
}

fn lamp(light: &Value, joint: usize) -> Option<Lamp> {
    let shape = match light["type"].as_str()? {
        "directional" => LampShape::Sun,
        "point" => LampShape::Point,
        "spot" => {
            // Exporters round a right angle up.
            let outer = number(&light["spot"]["outerConeAngle"], FRAC_PI_4, 1e-4..=1.6)?.min(FRAC_PI_2);
            LampShape::Spot([number(&light["spot"]["innerConeAngle"], 0.0, 0.0..=1.6)?.min(outer), outer])
        }
        _ => return None,
    };
    let [r, g, b] = [0, 1, 2].map(|channel| number(&light["color"][channel], 1.0, 0.0..=1e3));
    let range = number(&light["range"], 0.0, 0.0..=f32::MAX)?;
    Some(Lamp {
        joint,
        shape,
        colour: Vec3::new(r?, g?, b?),
        intensity: number(&light["intensity"], 1.0, 0.0..=1e9)?,
        range: if range > 0.0 { range } else { f32::INFINITY },
    })
}
