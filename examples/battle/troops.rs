//! The three kinds of unit and their weapons. Generated characters don't fight, so their clips for that are keyed here.

use serde::{Deserialize, Serialize};
use throng::asset::{Clip, Material, Mesh, Target};
use throng::creature::{self, Plan};
use throng::glam::{Quat, Vec3, Vec4, vec3};
use throng::graph::Graph;
use throng::prepare::edit::set_key;
use throng::{Character, Crowd, JointId, KindId, MaterialId};

use crate::{Result, land};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Troop {
    Swordsman,
    Spearman,
    Beast,
}

/// A troop's handles and figures.
pub struct Kind {
    pub id: KindId,
    pub graph: Graph,
    /// These take the team's colour.
    pub coat: [MaterialId; 2],
    /// The hand or the head.
    pub striker: JointId,
    pub weapon: Option<KindId>,
    /// How far the weapon or the muzzle goes along its +Z.
    pub length: f32,
}

impl Kind {
    pub fn new(crowd: &mut Crowd, troop: Troop, id: KindId, graph: Graph) -> Result<Self> {
        let (coat, striker, length) = match troop {
            Troop::Swordsman => (["top", "trousers"], "RightHand", 0.9),
            Troop::Spearman => (["top", "trousers"], "RightHand", 1.7),
            Troop::Beast => (["markings", "hide"], "Head", 0.4),
        };
        let weapon = weapon(troop).map(|weapon| crowd.add_character(&weapon)).transpose()?;
        let coat = [crowd.material(id, coat[0])?, crowd.material(id, coat[1])?];
        Ok(Self { id, graph, coat, striker: crowd.joint(id, striker)?, weapon, length })
    }
}

pub fn character(troop: Troop) -> Result<(Character, Graph)> {
    let mut body = match troop {
        Troop::Beast => creature::generate(Plan::Quadruped, 7),
        _ => throng::people().swap_remove(2 + troop as usize),
    };
    body.name = format!("{troop:?}");
    let (x, y, z) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);
    // A strike goes from guard to wind-up to blow, holds that, and comes back.
    let swing = |[guard, back, out]: [f32; 3], turn: &dyn Fn(f32) -> Quat| {
        [(0.0, guard), (0.35, back), (0.52, out), (0.7, out), (1.1, guard)].map(|(at, angle)| (at, turn(angle).into()))
    };
    let joint = |name| body.skeleton.joints.iter().position(|joint| joint.name == name).ok_or(name);
    let turn = |name| joint(name).map(Target::Rotation);
    let clips = if troop == Troop::Beast {
        let hips = body.skeleton.joints[joint("Hips")?].rest.translation;
        let rear = [(turn("Spine1")?, swing([0.0, -0.5, 0.1], &x)), (turn("Neck1")?, swing([0.2, -0.2, 0.6], &x))];
        let roll = [(0.0, Quat::IDENTITY.into()), (0.6, z(1.5).into())];
        let sink = [(0.0, hips.extend(0.0)), (0.6, hips.with_y(0.22).extend(0.0))];
        vec![
            clip("strike", &rear)?,
            clip("death", &[(turn("Hips")?, roll), (Target::Translation(joint("Hips")?), sink)])?,
        ]
    } else {
        // The rest pose is an A, and this brings the right arm in to the side.
        let tuck = z(0.6);
        let (arm, wrist) = match troop {
            Troop::Swordsman => ([-0.7, -2.8, -1.1], [0.8, 0.8, 1.7]),
            _ => ([-0.1, 0.7, -1.0], [0.8, 0.1, 1.8]),
        };
        let channels = [
            (turn("RightArm")?, swing(arm, &|angle| x(angle) * tuck)),
            (turn("RightHand")?, swing(wrist, &|angle| tuck.inverse() * x(angle) * tuck)),
            (turn("LeftArm")?, swing([-0.4, -0.8, 0.3], &|angle| x(angle) * z(-0.4))),
            (turn("Spine")?, swing([0.0, -0.3, 0.3], &|angle| y(angle) * x(0.1 + 0.4 * angle))),
            (turn("LeftUpLeg")?, swing([-0.35; 3], &x)),
            (turn("LeftLeg")?, swing([0.3; 3], &x)),
            (turn("RightUpLeg")?, swing([0.2; 3], &x)),
        ];
        vec![clip("strike", &channels)?]
    };
    body.clips.extend(clips);
    let graph = Graph::from_toml(&body, include_str!("graph.toml"))?;
    Ok((body, graph))
}

fn clip<const KEYS: usize>(name: &str, channels: &[(Target, [(f32, Vec4); KEYS])]) -> Result<Clip> {
    let mut clip = Clip::new(name, Vec::new());
    for &(target, keys) in channels {
        for (seconds, value) in keys {
            clip.end = clip.end.max(seconds);
            set_key(&mut clip, target, seconds, value)?;
        }
    }
    Ok(clip)
}

/// Boxes along +Z, with the grip at the origin.
fn weapon(troop: Troop) -> Option<Character> {
    let (steel, wood) = (vec3(0.75, 0.77, 0.82), vec3(0.25, 0.13, 0.05));
    let (name, boxes) = match troop {
        Troop::Swordsman => ("sword", [(steel, 0.4, vec3(0.02, 0.06, 1.0)), (wood, 0.09, vec3(0.04, 0.24, 0.04))]),
        Troop::Spearman => ("spear", [(wood, 0.45, vec3(0.035, 0.035, 2.0)), (steel, 1.57, vec3(0.02, 0.08, 0.26))]),
        Troop::Beast => return None,
    };
    let parts = boxes.into_iter().enumerate().map(|(index, (colour, along, size))| {
        let (mut mesh, mut material) = (Mesh::default(), Material::default());
        mesh.positions = land::faces(along * Vec3::Z, size).concat();
        mesh.indices = (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner)).collect();
        (mesh.material, material.base_colour) = (index, colour.extend(1.0));
        (mesh, material)
    });
    let (meshes, materials) = parts.unzip();
    let mut weapon = Character::rigid(meshes, materials);
    weapon.name = name.into();
    Some(weapon)
}
