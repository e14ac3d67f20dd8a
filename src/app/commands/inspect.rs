//! `throng inspect`: what is in a model. It needs no GPU.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::Character;
use crate::app::console::{self, plain};
use crate::app::flags::import::Import;

/// Joints below this depth are indented no further.
const DEEPEST_INDENT: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: Import,
}

#[derive(Serialize)]
struct Report<'a> {
    joints: Vec<Joint<'a>>,
    meshes: Vec<Mesh<'a>>,
    morphs: Vec<&'a str>,
    clips: Vec<Clip<'a>>,
    vertices: usize,
    triangles: usize,
    /// Of the rest pose, along x, y and z.
    size: [f32; 3],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    parent: Option<usize>,
    bone: bool,
}

#[derive(Serialize)]
struct Mesh<'a> {
    name: &'a str,
    material: &'a str,
    vertices: usize,
    triangles: usize,
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    start: f32,
    seconds: f32,
    speed: f32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let character = arguments.import.load_quietly(&arguments.model)?;
    let report = Report::of(&character);
    if arguments.json { console::print_json(&report) } else { console::print(&report.text(&character.name)) }
}

impl<'a> Report<'a> {
    fn of(character: &'a Character) -> Self {
        let joints = character.skeleton.joints.iter();
        let meshes = character.meshes.iter().map(|mesh| Mesh {
            name: &mesh.name,
            material: &character.materials[mesh.material].name,
            vertices: mesh.positions.len(),
            triangles: mesh.indices.len() / 3,
        });
        let speeds = crate::clip_speeds(character).unwrap_or_default();
        let clips = character.clips.iter().zip(speeds).map(|(clip, speed)| Clip {
            name: &clip.name,
            start: clip.start,
            seconds: clip.seconds(),
            speed,
        });
        Self {
            joints: joints
                .map(|joint| Joint { name: &joint.name, parent: joint.parent, bone: joint.is_bone })
                .collect(),
            vertices: meshes.clone().map(|mesh| mesh.vertices).sum(),
            triangles: meshes.clone().map(|mesh| mesh.triangles).sum(),
            meshes: meshes.collect(),
            morphs: character.morphs.iter().map(|morph| morph.name.as_str()).collect(),
            clips: clips.collect(),
            size: character.rest_bounds().extent().to_array(),
            warnings: &character.warnings,
        }
    }

    fn text(&self, name: &str) -> String {
        let Self { vertices, triangles, size: [x, y, z], .. } = self;
        let meshes = self.meshes.iter().map(|Mesh { name, material, vertices, triangles }| {
            format!("{name:?}: {vertices} vertices, {triangles} triangles, material {material:?}")
        });
        let clips = self.clips.iter().enumerate().map(|(index, Clip { name, seconds, speed, .. })| {
            let speed = if *speed > 0.0 { format!("{speed:.2} /s") } else { String::new() };
            format!("#{index:<3} {seconds:>7.2} s {speed:>10}  {}", plain(name))
        });
        let sections = [
            ("Joints", self.tree()),
            ("Meshes", meshes.collect()),
            ("Morphs", self.morphs.iter().map(|name| plain(name)).collect()),
            ("Clips, with their length and ground speed", clips.collect()),
            ("Repaired or ignored", self.warnings.iter().map(|warning| plain(warning)).collect()),
        ];
        let mut lines = vec![format!(
            "{}: {vertices} vertices, {triangles} triangles, {x:.3} wide, {y:.3} high and {z:.3} deep",
            plain(name)
        )];
        for (title, items) in sections {
            lines.push(format!("\n{title} ({})", items.len()));
            lines.extend(items.iter().map(|item| format!("  {item}")));
        }
        lines.join("\n")
    }

    /// A line for each joint, below its parent's and indented further.
    fn tree(&self) -> Vec<String> {
        let children = |parent| (0..self.joints.len()).rev().filter(move |&joint| self.joints[joint].parent == parent);
        let mut waiting: Vec<(usize, usize)> = children(None).map(|root| (root, 0)).collect();
        let mut lines = Vec::new();
        while let Some((index, depth)) = waiting.pop() {
            let Joint { name, bone, .. } = self.joints[index];
            let (indent, sort) = (" ".repeat(depth.min(DEEPEST_INDENT)), if bone { "" } else { " (node)" });
            lines.push(format!("#{index:<3} {indent}{}{sort}", plain(name)));
            waiting.extend(children(Some(index)).map(|child| (child, depth + 1)));
        }
        lines
    }
}
