//! Walking, running and sidestepping. In every clip the left foot lands at the start and the right half way, so they blend.

use glam::{Vec3, vec3};

use super::physique::Physique;
use super::posture::{Arm, trunk};
use crate::asset::Clip;
use crate::creature::motion::{Gait, wave};
use crate::creature::rig::Rig;

/// In metres a second, whatever the person's height.
const WALK: f32 = 1.8;
const RUN: f32 = 3.1;
const STRAFE: f32 = 1.0;
const WALK_BACK: f32 = 1.2;

pub fn clips(rig: &Rig, physique: &Physique) -> [Clip; 5] {
    let sidestep = |name, sign| strafe(name, sign, rig, physique);
    [
        walk(rig, physique),
        run(rig, physique),
        sidestep("strafe_left", 1.0),
        sidestep("strafe_right", -1.0),
        walk_back(rig, physique),
    ]
}

/// A gait with a stride that is given at the model's size, so that short people take quicker steps.
fn gait(physique: &Physique, velocity: Vec3, stride: f32) -> Gait {
    let velocity = velocity / physique.scale;
    Gait {
        seconds: stride / velocity.length(),
        velocity,
        duty: 0.55,
        landings: vec![0.0, 0.5],
        lift: [0.022, 0.026],
        roll: [-0.42, 0.95, 1.25],
        centre: vec3(-0.04, 0.0, -0.035),
        splay: 0.07,
    }
}

fn walk(rig: &Rig, physique: &Physique) -> Clip {
    let hips = physique.size(0.045, [0.035, 0.0, 0.0]);
    gait(physique, Vec3::Z * WALK, 1.52).clip("walk", rig, |pose, phase| {
        let (twist, over_left) = (wave(phase), wave(phase - 0.27));
        pose.shift = vec3(0.018 * over_left, -0.023 * wave(2.0 * (phase - 0.02)), 0.006 * wave(2.0 * (phase - 0.1)));
        let nod = wave(2.0 * (phase - 0.12));
        let pelvis = vec3(0.05, -0.14 * twist, hips * wave(phase - 0.16));
        let chest = vec3(0.055 + 0.014 * nod, 0.12 * wave(phase - 0.03), -0.025 * wave(phase - 0.2));
        trunk(pose, pelvis, chest, vec3(0.012 * wave(2.0 * (phase - 0.2)), 0.02 * twist, 0.0));
        for side in 0..2 {
            let forwards = |lag: f32| wave(phase - 0.5 + 0.5 * side as f32 - lag);
            let (swing, elbow) = (0.4 * forwards(0.02) - 0.07, 0.48 + 0.27 * forwards(0.09));
            Arm { swing, elbow, wrist: 0.14 * forwards(0.18), ..Arm::relaxed(physique) }.apply(pose, side);
        }
    })
}

fn run(rig: &Rig, physique: &Physique) -> Clip {
    let (lift, roll, centre) = ([0.21, 0.13], [-0.15, 0.95, 1.45], vec3(-0.05, 0.0, -0.09));
    Gait { duty: 0.34, lift, roll, centre, ..gait(physique, Vec3::Z * RUN, 2.14) }.clip("run", rig, |pose, phase| {
        let squash = wave(2.0 * (phase - 0.16));
        pose.shift = vec3(0.012 * wave(phase - 0.2), -0.038 * squash, 0.0);
        let pelvis = vec3(0.16, -0.13 * wave(phase + 0.1), 0.055 * wave(phase - 0.15));
        let chest = vec3(0.2 + 0.03 * wave(2.0 * (phase - 0.2)), 0.24 * wave(phase + 0.08), -0.03 * wave(phase - 0.18));
        trunk(pose, pelvis, chest, vec3(0.05 + 0.025 * wave(2.0 * (phase - 0.27)), 0.03 * wave(phase), 0.0));
        for side in 0..2 {
            let forwards = |lag: f32| wave(phase - 0.42 + 0.5 * side as f32 - lag);
            let (swing, elbow) = (0.66 * forwards(0.0) - 0.1, 1.5 + 0.26 * forwards(0.05));
            let relaxed = Arm::relaxed(physique);
            let (spread, twist) = (relaxed.spread + 0.08, -0.12 - 0.08 * forwards(0.0));
            Arm { swing, spread, twist, elbow, wrist: 0.12 * forwards(0.14), palm: 0.0 }.apply(pose, side);
        }
    })
}

/// A wide shuffle, in which the feet never cross. `sign` is that of the X that it goes towards.
fn strafe(name: &str, sign: f32, rig: &Rig, physique: &Physique) -> Clip {
    let (lift, roll, centre) = ([0.05, 0.045], [0.2, 0.35, 0.35], vec3(0.115, 0.0, 0.0));
    let gait = Gait { duty: 0.52, lift, roll, centre, splay: 0.12, ..gait(physique, Vec3::X * sign * STRAFE, 0.62) };
    gait.clip(name, rig, |pose, phase| {
        let apart = sign * wave(phase);
        pose.shift = vec3(0.02 * sign, -0.04 - 0.022 * apart - 0.008 * wave(2.0 * (phase - 0.15)), -0.01);
        let rock = wave(phase - 0.25);
        let chest = vec3(0.11, 0.08 * sign, -0.05 * sign - 0.02 * rock);
        trunk(pose, vec3(0.1, 0.06 * sign, 0.05 * rock), chest, vec3(0.02, 0.2 * sign, 0.0));
        let relaxed = Arm::relaxed(physique);
        let arm = Arm { spread: relaxed.spread + 0.12 + 0.08 * sign * wave(phase - 0.1), elbow: 0.85, ..relaxed };
        (0..2).for_each(|side| arm.apply(pose, side));
    })
}

fn walk_back(rig: &Rig, physique: &Physique) -> Clip {
    let (lift, roll, centre) = ([0.04, 0.055], [0.6, -0.3, -0.15], vec3(-0.02, 0.0, -0.035));
    let gait = Gait { duty: 0.6, lift, roll, centre, ..gait(physique, Vec3::NEG_Z * WALK_BACK, 1.0) };
    gait.clip("walk_back", rig, |pose, phase| {
        pose.shift = vec3(0.02 * wave(phase - 0.3), -0.014 * wave(2.0 * (phase - 0.08)), 0.0);
        let pelvis = vec3(0.05, 0.09 * wave(phase), 0.04 * wave(phase - 0.25));
        trunk(pose, pelvis, vec3(0.03, -0.07 * wave(phase - 0.03), -0.02 * wave(phase - 0.25)), Vec3::ZERO);
        for side in 0..2 {
            let forwards = |lag: f32| wave(phase + 0.5 * side as f32 - lag);
            let (swing, elbow) = (0.25 * forwards(0.03) - 0.03, 0.55 + 0.16 * forwards(0.1));
            Arm { swing, elbow, ..Arm::relaxed(physique) }.apply(pose, side);
        }
    })
}
