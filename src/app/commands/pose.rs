//! `throng pose`: one pose, from the code that poses a crowd.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::ArgAction;
use glam::Vec3;
use serde::Serialize;

use crate::app::console::{self, plain};
use crate::app::flags::import::Import;
use crate::app::flags::values::{self, Mode};
use crate::app::misuse::misuse;
use crate::app::opening;
use crate::asset::Bounds;
use crate::graph::{Layer, Mask, Play};
use crate::offscreen::Gpu;
use crate::{ActorId, Character, Crowd, KindId, Placement};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// Its name, a part of its name, or its index as #2. With none, the pose is the rest pose
    #[arg(long)]
    clip: Option<String>,
    /// On the file's own time axis. Beyond a clip's ends, its end poses hold
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = values::finite)]
    #[arg(allow_negative_numbers = true)]
    time: f64,
    /// Mix in another clip, with a weight from 0 to 1
    #[arg(long, num_args = 2, value_names = ["CLIP", "WEIGHT"], action = ArgAction::Set, requires = "clip")]
    #[arg(allow_negative_numbers = true)]
    blend: Vec<String>,
    /// Replace a joint and all below it with another clip
    #[arg(long, num_args = 2, value_names = ["CLIP", "JOINT"], action = ArgAction::Set)]
    layer: Vec<String>,
    /// Add another clip's change since its first frame
    #[arg(long, value_name = "CLIP")]
    add: Option<String>,
    /// Where the pose is computed
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// Print JSON, with every vertex
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: Import,
}

#[derive(Serialize)]
struct Pose {
    joints: Vec<Joint>,
    vertices: Vec<[f32; 3]>,
}

#[derive(Serialize)]
struct Joint {
    name: String,
    position: [f32; 3],
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (gpu, character) = opening::while_reading(Gpu::offline, || arguments.import.load(&arguments.model))?;
    let pose = read(&gpu, &character, arguments).with_context(|| format!("{:?}", arguments.model))?;
    if arguments.json { console::print_json(&pose) } else { console::print(&pose.text()) }
}

fn read(gpu: &Gpu, character: &Character, arguments: &Arguments) -> Result<Pose> {
    let mut crowd = Crowd::with_pipelines(&gpu.pipelines, arguments.mode.options(values::Lod::Off))?;
    let kind = crowd.add_character(character)?;
    let actor = crowd.spawn(kind, Placement::default())?;
    direct(&mut crowd, kind, actor, arguments).map_err(misuse)?;

    let (listed, ids): (_, Vec<_>) = (listed_joints(character), crowd.joints(kind)?.collect());
    let joints = crowd.read_joints(&listed.iter().map(|&joint| (actor, ids[joint])).collect::<Vec<_>>())?;
    let vertices = crowd.read_vertices(actor);
    let mut encoder = gpu.encoder();
    crowd.update(&mut encoder, 0.0, &[])?;
    gpu.finish(encoder.finish())?;

    let joints = listed.iter().zip(joints.wait()?).map(|(&joint, transform)| Joint {
        name: character.skeleton.joints[joint].name.clone(),
        position: transform.translation.as_vec3().to_array(),
    });
    Ok(Pose { joints: joints.collect(), vertices: vertices.wait()?.iter().map(Vec3::to_array).collect() })
}

/// Has the actor hold every clip still at the time that was asked for.
fn direct(crowd: &mut Crowd, kind: KindId, actor: ActorId, arguments: &Arguments) -> Result<()> {
    let still = |crowd: &Crowd, name: &str| -> Result<Play> {
        let character = crowd.character(kind)?;
        let clip = &character.clips[character.find_clip(name)?];
        let elapsed = (arguments.time - f64::from(clip.start)).clamp(0.0, f64::from(clip.end) - f64::from(clip.start));
        Ok(Play::new(crowd.clip(kind, name)?).hold().rate(0.0).start_at(elapsed))
    };
    if let Some(clip) = &arguments.clip {
        let mut plays = vec![still(crowd, clip)?];
        if let [other, weight] = &arguments.blend[..] {
            let weight =
                values::share(weight).map_err(|rule| anyhow!("the weight of --blend is {weight:?}: {rule}"))?;
            plays = vec![plays[0].weight(1.0 - weight), still(crowd, other)?.weight(weight)];
        }
        crowd.actor(actor)?.blend(&plays, 0.0)?;
    }
    if let [clip, joint] = &arguments.layer[..] {
        let layer = Layer::replace(still(crowd, clip)?).mask(crowd.add_mask(kind, &Mask::subtree(joint))?);
        crowd.actor(actor)?.layer(0, layer, 0.0)?;
    }
    if let Some(clip) = &arguments.add {
        let layer = Layer::add(still(crowd, clip)?);
        crowd.actor(actor)?.layer(1, layer, 0.0)?;
    }
    Ok(())
}

/// The animated nodes, and then the bones: a reader that keeps the last of each name keeps the bone.
fn listed_joints(character: &Character) -> Vec<usize> {
    let joints = &character.skeleton.joints;
    let mut listed: Vec<bool> = joints.iter().map(|joint| joint.is_bone).collect();
    for channel in character.clips.iter().flat_map(|clip| &clip.channels) {
        let joint = match channel.target {
            crate::asset::Target::Morph(morph) => Some(character.morphs[morph].joint),
            target => target.joint(),
        };
        joint.into_iter().for_each(|joint| listed[joint] = true);
    }
    let mut listed: Vec<usize> = (0..joints.len()).filter(|&joint| listed[joint]).collect();
    listed.sort_by_key(|&joint| joints[joint].is_bone);
    listed
}

impl Pose {
    fn text(&self) -> String {
        let joints = self
            .joints
            .iter()
            .map(|Joint { name, position: [x, y, z] }| format!("{x:>11.4} {y:>11.4} {z:>11.4}  {}", plain(name)));
        let surface = Bounds::around(self.vertices.iter().copied().map(Vec3::from))
            .map(|Bounds { min, max }| format!("{} vertices, from {min:.4} to {max:.4}", self.vertices.len()));
        joints.chain(surface).collect::<Vec<_>>().join("\n")
    }
}
