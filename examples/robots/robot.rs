//! A character made in code: boxes on a hierarchy of joints, and four clips.

use std::f32::consts::{FRAC_PI_2, TAU};

use throng::Character;
use throng::asset::{Binding, Clip, Influences, Joint, Material, Mesh, Target, Transform};
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::prepare::edit::set_key;

use crate::Result;

/// Each one's name, its parent, and its place in that.
const JOINTS: [(&str, Option<usize>, Vec3); 11] = [
    ("base", None, Vec3::ZERO),
    ("body", Some(BASE), vec3(0.0, 0.8, 0.0)),
    ("head", Some(BODY), vec3(0.0, 0.74, 0.0)),
    ("left arm", Some(BODY), vec3(0.39, 0.6, 0.0)),
    ("right arm", Some(BODY), vec3(-0.39, 0.6, 0.0)),
    ("left forearm", Some(ARMS[0]), vec3(0.0, -0.32, 0.0)),
    ("right forearm", Some(ARMS[1]), vec3(0.0, -0.32, 0.0)),
    ("left thigh", Some(BODY), vec3(0.16, 0.0, 0.0)),
    ("right thigh", Some(BODY), vec3(-0.16, 0.0, 0.0)),
    ("left shin", Some(THIGHS[0]), vec3(0.0, -0.38, 0.0)),
    ("right shin", Some(THIGHS[1]), vec3(0.0, -0.38, 0.0)),
];
const BASE: usize = 0;
const BODY: usize = 1;
const HEAD: usize = 2;
const ARMS: [usize; 2] = [3, 4];
const FOREARMS: [usize; 2] = [5, 6];
const THIGHS: [usize; 2] = [7, 8];
const SHINS: [usize; 2] = [9, 10];

/// The material that each robot has its own colour of.
pub const PAINT: &str = "paint";

/// The joints that each box is on, its material, its centre and its size.
const BOXES: [(&[usize], &str, Vec3, Vec3); 12] = [
    (&[BODY], "steel", vec3(0.0, 0.37, 0.0), vec3(0.2, 0.74, 0.2)),
    (&[BODY], PAINT, vec3(0.0, 0.05, 0.0), vec3(0.5, 0.18, 0.32)),
    (&[BODY], PAINT, vec3(0.0, 0.46, 0.0), vec3(0.62, 0.46, 0.4)),
    (&[HEAD], PAINT, vec3(0.0, 0.16, 0.0), vec3(0.36, 0.32, 0.34)),
    (&[HEAD], "lamp", vec3(0.0, 0.19, 0.17), vec3(0.28, 0.08, 0.04)),
    (&[HEAD], "steel", vec3(0.12, 0.4, -0.08), vec3(0.03, 0.18, 0.03)),
    (&ARMS, "steel", vec3(0.0, -0.13, 0.0), vec3(0.13, 0.42, 0.14)),
    (&FOREARMS, PAINT, vec3(0.0, -0.16, 0.0), vec3(0.17, 0.34, 0.18)),
    (&FOREARMS, "lamp", vec3(0.0, -0.36, 0.0), vec3(0.07, 0.08, 0.07)),
    (&THIGHS, "steel", vec3(0.0, -0.2, 0.0), vec3(0.15, 0.42, 0.17)),
    (&SHINS, PAINT, vec3(0.0, -0.16, 0.0), vec3(0.2, 0.36, 0.22)),
    (&SHINS, "steel", vec3(0.0, -0.38, 0.05), vec3(0.22, 0.08, 0.34)),
];

pub fn character() -> Result<Character> {
    let mut robot = Character::default();
    for (joint, ((name, parent, _), rest)) in JOINTS.into_iter().zip(rest_pose()).enumerate() {
        robot.skeleton.joints.push(Joint::new(name, parent, rest));
        robot.bindings.push(Binding { joint, inverse_bind: Affine3A::IDENTITY });
    }
    for (name, grey, glow) in [(PAINT, 1.0, 0.0), ("steel", 0.09, 0.0), ("lamp", 0.0, 1.0)] {
        let (mut material, mut mesh) = (Material::default(), Mesh::default());
        (material.name, material.base_colour) = (name.into(), Vec3::splat(grey).extend(1.0));
        (material.emissive, mesh.material) = (glow * vec3(1.0, 0.2, 0.02), robot.materials.len());
        for (joints, _, centre, size) in BOXES.into_iter().filter(|&(_, material, ..)| material == name) {
            joints.iter().for_each(|&joint| add_box(&mut mesh, joint, centre, size));
        }
        robot.materials.push(material);
        robot.meshes.push(mesh);
    }
    let clips =
        [("idle", 3.0, idle as Motion), ("patrol", 1.2, patrol), ("attack", 1.5, attack), ("death", 0.8, death)];
    robot.clips =
        clips.into_iter().map(|(name, seconds, motion)| clip(name, seconds, motion)).collect::<Result<_>>()?;
    Ok(robot)
}

fn rest_pose() -> [Transform; JOINTS.len()] {
    JOINTS.map(|(.., translation)| Transform { translation, ..Transform::IDENTITY })
}

/// A rigid part is vertices that follow one binding alone. With no normals, its faces are flat.
fn add_box(mesh: &mut Mesh, binding: usize, centre: Vec3, size: Vec3) {
    let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let first = mesh.positions.len() as u32;
    mesh.indices.extend(faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(|index| first + index));
    mesh.positions.extend((0..8).map(|bits| centre + size * corner(bits)));
    mesh.influences.extend([Influences::rigid(binding as u16); 8]);
}

/// Changes the rest pose into that of a phase from 0 to 1.
type Motion = fn(f32, &mut [Transform]);

fn clip(name: &str, seconds: f32, motion: Motion) -> Result<Clip> {
    let mut clip = Clip::new(name, Vec::new());
    clip.end = seconds;
    for phase in (0..=32_u8).map(|key| f32::from(key) / 32.0) {
        let mut pose = rest_pose();
        motion(phase, &mut pose);
        for (joint, local) in pose.iter().enumerate() {
            set_key(&mut clip, Target::Translation(joint), phase * seconds, local.translation.extend(0.0))?;
            set_key(&mut clip, Target::Rotation(joint), phase * seconds, local.rotation.into())?;
        }
    }
    Ok(clip)
}

fn idle(phase: f32, pose: &mut [Transform]) {
    pose[HEAD].rotation = Quat::from_rotation_y(0.7 * (TAU * phase).sin());
}

/// The base walks an eighth of a circle. As root motion, that takes each robot round its beat.
fn patrol(phase: f32, pose: &mut [Transform]) {
    pose[BASE].rotation = Quat::from_rotation_y(TAU * phase / 8.0);
    pose[BASE].translation = 1.3 * (Vec3::X - pose[BASE].rotation * Vec3::X);
    for side in 0..2 {
        let (behind, pushing) = (TAU * (phase + 0.5 * side as f32)).sin_cos();
        let lifted = (-pushing).max(0.0);
        pose[THIGHS[side]].rotation = Quat::from_rotation_x(0.32 * behind - 0.4 * lifted);
        pose[SHINS[side]].rotation = Quat::from_rotation_x(0.8 * lifted);
        pose[ARMS[side]].rotation = Quat::from_rotation_x(-0.4 * behind);
        pose[FOREARMS[side]].rotation = Quat::from_rotation_x(-0.5);
    }
}

fn attack(phase: f32, pose: &mut [Transform]) {
    let raised = (8.0 * phase.min(1.0 - phase)).min(1.0);
    for side in 0..2 {
        let recoil = (TAU * (4.0 * phase + 0.5 * side as f32)).sin().max(0.0);
        pose[ARMS[side]].rotation = Quat::from_rotation_x(raised * (0.9 * recoil - FRAC_PI_2));
        pose[FOREARMS[side]].rotation = Quat::from_rotation_x(-raised * 0.9 * recoil);
    }
}

fn death(phase: f32, pose: &mut [Transform]) {
    let fall = FRAC_PI_2 * phase * phase;
    pose[BODY].rotation = Quat::from_rotation_x(-fall);
    pose[BODY].translation = pose[BODY].rotation * pose[BODY].translation + Vec3::Y * 0.2 * fall.sin();
    pose[ARMS[0]].rotation = Quat::from_rotation_z(fall);
    pose[ARMS[1]].rotation = Quat::from_rotation_z(-0.4 * fall);
}
