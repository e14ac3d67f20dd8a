//! Writes many actors, who share their meshes, with one animation.

use std::collections::BTreeSet;

use serde_json::json;

use super::animation::{self, Curve};
use super::document::Document;
use super::parts::Part;
use super::template::Template;
use crate::asset::{Channel, Character, Transform};
use crate::export::ExportError;

/// All that one actor does.
pub(crate) struct Performance {
    pub name: String,
    /// Index into the characters.
    pub character: usize,
    /// The names of the meshes that it doesn't show.
    pub hidden: Vec<String>,
    /// From its model space to the world, where it is first seen.
    pub placement: Transform,
    /// What moves that, as joint 0.
    pub path: Vec<Channel>,
    /// For its character's joints and morphs.
    pub channels: Vec<Channel>,
}

/// There is at least one actor.
pub(crate) fn write(characters: &[Character], actors: Vec<Performance>) -> Result<Vec<u8>, ExportError> {
    let (mut document, mut roots, mut curves) = (Document::default(), Vec::new(), Vec::<Curve>::new());
    document.shares = true;
    let templates = characters.iter().map(|it| Template::new(&mut document, it)).collect::<Result<Vec<_>, _>>()?;
    for actor in actors {
        let (template, first) = (&templates[actor.character], document.count("nodes"));
        let shows = |part: &Part| !actor.hidden.contains(&part.meshes[0].name);
        let mut nodes = template.copy(&mut document, shows);
        let root = first + nodes.gather(nodes.roots(), &actor.name, actor.placement);
        roots.extend(nodes.write(&mut document));
        let parts = template.parts.iter().filter(|part| shows(part));
        let own = animation::curves(&characters[actor.character], parts, &actor.channels, 0.0)?;
        let path = actor.path.iter().filter_map(|channel| animation::joint_curve(channel, 0.0));
        for (mut curve, offset) in own.into_iter().map(|it| (it, first)).chain(path.map(|it| (it, root))) {
            curve.node += offset;
            curves.push(curve);
        }
    }
    document.push("scenes", json!({"name": "crowd", "nodes": roots}));
    animation::write_curves(&mut document, "crowd", &curves, None);
    let notices = BTreeSet::from_iter(characters.iter().map(|it| it.copyright.as_str()).filter(|it| !it.is_empty()));
    document.into_glb(&Vec::from_iter(notices).join("\n"), false, None)
}
