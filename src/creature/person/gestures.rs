//! What a person does on the spot.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use super::physique::{HEAD, HIPS, Physique};
use super::posture::{Arm, trunk};
use crate::asset::Clip;
use crate::creature::motion::{Pose, curve, once, repeat, wave};
use crate::creature::rig::{Rig, SIDES};

/// The height of the seat that a person sits on, in metres.
const SEAT: f32 = 0.42;

pub fn clips(rig: &Rig, physique: &Physique) -> [Clip; 7] {
    [idle, greet, cheer, hit, death, talk, sit].map(|clip| clip(rig, physique))
}

/// The stance that all these clips share, so that the feet stay put from one to another.
fn stand(pose: &mut Pose) {
    for (step, (_, sign)) in pose.steps.iter_mut().zip(SIDES) {
        (step.offset, step.yaw) = (vec3(0.005, 0.0, 0.015) * sign, 0.17 * sign);
    }
}

/// Breathes, shifts from one leg to the other, and looks around.
fn idle(rig: &Rig, physique: &Physique) -> Clip {
    repeat("idle", rig, 6.0, 36, |pose, phase| {
        stand(pose);
        let lean = curve(&[(0.0, 0.0), (0.12, 0.9), (0.38, 1.0), (0.62, -0.9), (0.86, -1.0), (1.0, 0.0)], phase);
        let look = curve(
            &[
                (0.1, 0.0),
                (0.2, 0.35),
                (0.36, 0.38),
                (0.48, 0.0),
                (0.62, 0.0),
                (0.72, -0.28),
                (0.85, -0.3),
                (0.97, 0.0),
            ],
            phase,
        );
        let breath = wave(2.0 * phase);
        pose.shift = vec3(0.03 * lean, -0.005 * lean * lean, 0.012);
        let chest = vec3(-0.01 - 0.016 * breath, 0.2 * look, -0.03 * lean);
        trunk(pose, vec3(0.01, 0.04 * lean, 0.05 * lean), chest, vec3(0.012 * breath, look, 0.02 * lean));
        for (side, (_, sign)) in SIDES.into_iter().enumerate() {
            let relaxed = Arm::relaxed(physique);
            let spread = relaxed.spread + 0.012 * breath + 0.04 * sign * lean;
            Arm { spread, elbow: relaxed.elbow + 0.03 * wave(2.0 * phase - 0.15), ..relaxed }.apply(pose, side);
        }
    })
}

/// Waves the right hand for as long as the clip loops.
fn greet(rig: &Rig, physique: &Physique) -> Clip {
    repeat("wave", rig, 1.5, 30, |pose, phase| {
        stand(pose);
        let flap = |lag: f32| wave(3.0 * phase - lag);
        pose.shift = vec3(0.025 + 0.006 * wave(phase), 0.0, 0.0);
        let chest = vec3(-0.03, -0.08, -0.08 + 0.012 * flap(0.0));
        trunk(pose, vec3(0.0, -0.04, 0.035), chest, vec3(-0.05, 0.0, 0.07 + 0.025 * wave(phase)));
        Arm::relaxed(physique).apply(pose, 0);
        let (spread, elbow, wrist) = (2.0 + 0.07 * flap(-0.08), 0.85 + 0.34 * flap(0.0), 0.2 * flap(0.15));
        Arm { swing: 0.0, spread, twist: 1.15, elbow, wrist, palm: -0.2 }.apply(pose, 1);
    })
}

/// Hops, and throws both arms up.
fn cheer(rig: &Rig, _: &Physique) -> Clip {
    repeat("cheer", rig, 0.8, 32, |pose, phase| {
        stand(pose);
        let height = curve(&[(0.0, -0.12), (0.25, 0.03), (0.47, 0.15), (0.7, 0.03), (1.0, -0.12)], phase);
        let air = (height - 0.03).max(0.0);
        for step in &mut pose.steps {
            step.offset.y = 1.1 * air;
            step.pitch = curve(&[(0.1, 0.0), (0.27, 0.7), (0.68, 0.65), (0.85, 0.0)], phase);
            step.planted = air == 0.0;
        }
        let crouch = |lag: f32| 0.5 + 0.5 * wave(phase - lag);
        pose.shift = vec3(0.0, height, 0.02 - 0.06 * crouch(0.0));
        let pitches = [0.22 * crouch(0.0), 0.26 * crouch(0.03) - 0.1, 0.25 * crouch(0.08) - 0.25];
        trunk(pose, Vec3::X * pitches[0], Vec3::X * pitches[1], Vec3::X * pitches[2]);
        let (spread, elbow) = (2.55 - 0.85 * crouch(0.0), 0.2 + 1.4 * crouch(0.0));
        let arm = Arm { swing: -0.15, spread, twist: 1.1, elbow, wrist: 0.0, palm: 0.0 };
        (0..2).for_each(|side| arm.apply(pose, side));
    })
}

/// Makes a point with one hand, then with both, and nods.
fn talk(rig: &Rig, physique: &Physique) -> Clip {
    repeat("talk", rig, 4.0, 40, |pose, phase| {
        stand(pose);
        let (lean, beat) = (wave(phase - 0.2), wave(5.0 * phase));
        pose.shift = vec3(0.018 * lean, -0.003, 0.014);
        let head = vec3(0.03 + 0.045 * wave(4.0 * phase), 0.14 * wave(phase + 0.1), 0.05 * wave(2.0 * phase));
        trunk(
            pose,
            vec3(0.01, 0.03 * lean, 0.03 * lean),
            vec3(0.02 + 0.01 * beat, 0.07 * wave(phase), -0.02 * lean),
            head,
        );
        let left = curve(&[(0.0, 0.1), (0.4, 0.1), (0.55, 0.85), (0.75, 0.8), (0.92, 0.1), (1.0, 0.1)], phase);
        let right = curve(&[(0.0, 0.55), (0.15, 1.0), (0.4, 0.75), (0.65, 0.95), (0.88, 0.55), (1.0, 0.55)], phase);
        for (side, raised) in [left, right].into_iter().enumerate() {
            let arm = Arm::relaxed(physique);
            let (swing, elbow) = (arm.swing + 0.2 * raised, arm.elbow + raised * (1.1 + 0.13 * beat));
            let (twist, palm) = (arm.twist + raised * (0.3 + 0.2 * wave(3.0 * phase)), arm.palm - 1.1 * raised);
            Arm { swing, twist, elbow, palm, ..arm }.apply(pose, side);
        }
    })
}

/// Sits on a seat behind its feet with its hands on its thighs, and follows a game from side to side.
fn sit(rig: &Rig, physique: &Physique) -> Clip {
    let hips = SEAT / physique.scale + physique.size(0.13, [0.01, 0.02, 0.0]);
    repeat("sit", rig, 8.0, 32, |pose, phase| {
        stand(pose);
        let look =
            curve(&[(0.0, 0.0), (0.15, 0.4), (0.3, 0.35), (0.45, -0.1), (0.7, -0.42), (0.85, -0.3), (1.0, 0.0)], phase);
        let keen = curve(&[(0.0, 0.0), (0.35, 0.1), (0.55, 1.0), (0.75, 0.9), (1.0, 0.0)], phase);
        pose.shift = vec3(0.0, hips - rig.places[HIPS].y, -0.38);
        let chest = vec3(0.1 + 0.14 * keen + 0.012 * wave(3.0 * phase), 0.25 * look, 0.0);
        trunk(pose, vec3(-0.12 + 0.06 * keen, 0.0, 0.0), chest, vec3(0.06, look, 0.0));
        let arm = Arm::relaxed(physique);
        let arm = Arm { swing: 0.36 + 0.02 * keen, twist: -0.3, elbow: 0.85 + 0.3 * keen, palm: 1.3, ..arm };
        (0..2).for_each(|side| arm.apply(pose, side));
    })
}

/// Takes a blow to the chest, and recovers.
fn hit(rig: &Rig, physique: &Physique) -> Clip {
    once("hit", rig, 0.7, 35, |pose, time| {
        stand(pose);
        let jolt = |lag: f32| {
            curve(&[(0.0, 0.0), (0.09 + lag, 1.0), (0.18 + lag, 0.8), (0.44 + lag, -0.15), (0.7, 0.0)], time)
        };
        pose.shift = vec3(0.0, -0.04 * curve(&[(0.0, 0.0), (0.22, 1.0), (0.7, 0.0)], time), -0.08 * jolt(0.1));
        let head = vec3(-0.45, 0.2, 0.1) * jolt(0.06) + Vec3::X * curve(&[(0.0, 0.0), (0.05, 0.25), (0.13, 0.0)], time);
        trunk(pose, vec3(-0.06, 0.1, 0.0) * jolt(0.02), vec3(-0.36, 0.28, 0.06) * jolt(0.0), head);
        for (side, flail) in [jolt(0.04), 0.7 * jolt(0.07)].into_iter().enumerate() {
            let arm = Arm::relaxed(physique);
            let (swing, spread, elbow) = (arm.swing + 0.35 * flail, arm.spread + 0.35 * flail, arm.elbow + 0.9 * flail);
            Arm { swing, spread, elbow, ..arm }.apply(pose, side);
        }
    })
}

/// Reels, buckles at the knees, and falls on the back.
fn death(rig: &Rig, physique: &Physique) -> Clip {
    let lying = physique.size(0.125, [0.008, 0.035, 0.005]) - rig.places[HIPS].y;
    once("death", rig, 1.6, 48, |pose, time| {
        stand(pose);
        let at = |keys: &[(f32, f32)]| curve(keys, time);
        let fall = [
            (0.0, 0.0),
            (0.25, -0.04),
            (0.55, -0.27),
            (0.74, -0.6),
            (0.84, lying),
            (0.94, lying + 0.035),
            (1.05, lying),
        ];
        pose.shift = vec3(0.0, at(&fall), at(&[(0.0, 0.0), (0.2, -0.1), (0.5, -0.2), (0.84, -0.58), (1.1, -0.67)]));
        let pelvis = at(&[(0.0, 0.0), (0.15, -0.12), (0.5, -0.05), (0.82, -0.85), (1.02, -FRAC_PI_2)]);
        let chest =
            at(&[(0.0, 0.0), (0.12, -0.42), (0.52, 0.3), (0.82, -0.55), (1.04, -1.56), (1.14, -1.46), (1.28, -1.55)]);
        let head = at(&[(0.0, 0.0), (0.18, -0.6), (0.6, 0.5), (0.88, -0.3), (1.12, -1.45), (1.22, -1.3), (1.4, -1.42)]);
        trunk(pose, Vec3::X * pelvis, Vec3::X * chest, Vec3::X * head);
        pose.turns[HEAD] *= Quat::from_rotation_y(at(&[(0.95, 0.0), (1.5, 0.8)]));
        for (side, (_, sign)) in SIDES.into_iter().enumerate() {
            let at = |keys: &[(f32, f32)]| curve(keys, time - 0.06 * side as f32);
            let step = &mut pose.steps[side];
            step.offset += vec3(0.07 * sign, 0.0, 0.24 + 0.04 * sign) * at(&[(0.78, 0.0), (1.3, 1.0)]);
            step.offset.y = at(&[(0.76, 0.0), (0.98, 0.13), (1.2, 0.0)]);
            (step.pitch, step.planted) = (at(&[(0.62, 0.0), (1.15, -1.05)]), time < 0.6);
            let arm = Arm::relaxed(physique);
            let swing = at(&[
                (0.0, arm.swing),
                (0.18, 0.45),
                (0.5, 0.3),
                (0.9, 0.9),
                (1.2, -0.13),
                (1.3, -0.05),
                (1.42, -0.13),
            ]);
            let spread = at(&[(0.0, arm.spread), (0.18, 0.55), (0.5, 0.3), (1.2, 0.85 + 0.25 * sign)]);
            let elbow = at(&[(0.0, arm.elbow), (0.2, 1.1), (0.55, 0.5), (1.0, 0.8), (1.3, 0.08)]);
            Arm { swing, spread, elbow, ..arm }.apply(pose, side);
        }
    })
}
