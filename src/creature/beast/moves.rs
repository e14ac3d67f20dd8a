//! Standing, walking and running, in a gait that suits the number of legs.

use glam::{Vec3, vec3};

use super::anatomy::{Anatomy, Tail};
use super::frame::Frame;
use crate::asset::Clip;
use crate::creature::motion::{Gait, Pose, curve, repeat, turn, wave};
use crate::creature::rig::Rig;

pub fn clips(rig: &Rig, anatomy: &Anatomy, frame: &Frame) -> [Clip; 3] {
    [idle, walk, run].map(|clip| clip(rig, anatomy, frame))
}

/// Breathes, looks around and wags.
fn idle(rig: &Rig, anatomy: &Anatomy, frame: &Frame) -> Clip {
    repeat("idle", rig, 5.0, 50, |pose, phase| {
        let look = curve(&[(0.08, 0.0), (0.18, 0.6), (0.36, 0.65), (0.5, -0.45), (0.72, -0.5), (0.86, 0.0)], phase);
        let tilt = curve(&[(0.2, 0.0), (0.26, -0.22), (0.36, -0.22), (0.48, 0.0)], phase);
        pose.shift = vec3(0.012 * look, 0.007 * (wave(2.0 * phase) - 1.0), 0.006 * wave(phase));
        bend_neck(pose, frame, vec3(0.05 * wave(2.0 * phase - 0.15), look, 0.0));
        pose.turns[frame.head] *= turn(0.0, 0.0, tilt);
        wag(pose, anatomy, frame, |lag| (0.03 * wave(2.0 * phase - lag), 0.16 * wave(3.0 * phase - lag)));
    })
}

/// `stride` is how far a planted foot travels, in leg lengths.
fn gait(rig: &Rig, anatomy: &Anatomy, running: bool, stride: f32) -> Gait {
    let leg = if anatomy.sprawls { 0.3 } else { rig.places[rig.legs[rig.legs.len() - 1].hip].y };
    // A foot must not tread on the one in front.
    let room = if anatomy.pairs > 2 && !anatomy.sprawls {
        anatomy.length / (anatomy.pairs - 1) as f32 - 3.0 * anatomy.limb
    } else {
        leg
    };
    let travel = (stride * leg).min(room);
    let duty = match (running, anatomy.pairs) {
        (false, _) => 0.62,
        (true, 1 | 2) if !anatomy.sprawls => 0.32,
        (true, _) => 0.42,
    };
    // A leg swings like a pendulum, whose period goes with the root of its length.
    let seconds = leg.sqrt() * if running { 0.74 } else { 1.3 } * if anatomy.pairs > 2 { 0.78 } else { 1.0 };
    let (lift, roll) = if running { (0.22, [-0.3, 0.6, 1.15]) } else { (0.11, [-0.25, 0.5, 0.85]) };
    Gait {
        seconds,
        velocity: Vec3::Z * travel / (duty * seconds),
        duty,
        landings: (0..2 * anatomy.pairs)
            .map(|leg| landing(anatomy, running, leg / 2, leg % 2).rem_euclid(1.0))
            .collect(),
        lift: [lift * leg, 0.9 * lift * leg],
        roll: roll.map(|pitch| if anatomy.sprawls { 0.4 * pitch } else { pitch }),
        centre: Vec3::ZERO,
        splay: 0.0,
    }
}

/// Whether it runs in bounds, hind legs and then forelegs.
fn gallops(anatomy: &Anatomy) -> bool {
    anatomy.pairs == 2 && !anatomy.sprawls
}

/// The phase at which a foot lands. Pairs count from the front, and side 0 is the left.
fn landing(anatomy: &Anatomy, running: bool, pair: usize, side: usize) -> f32 {
    let (from_back, side) = ((anatomy.pairs - 1 - pair) as f32, side as f32);
    match anatomy.pairs {
        2 if running && gallops(anatomy) => 0.45 * from_back + 0.125 * side,
        // A trot on diagonal pairs, or two tripods in turn.
        2 if running => 0.5 * (from_back + side),
        3 => 0.5 * (from_back + side),
        // A wave from back to front, which on four legs is the usual walk.
        _ => 0.25 * from_back + 0.5 * side,
    }
}

fn walk(rig: &Rig, anatomy: &Anatomy, frame: &Frame) -> Clip {
    gait(rig, anatomy, false, 0.72).clip("walk", rig, |pose, phase| stride(pose, anatomy, frame, phase, 0.05, 1.0))
}

fn run(rig: &Rig, anatomy: &Anatomy, frame: &Frame) -> Clip {
    gait(rig, anatomy, true, 0.76).clip("run", rig, |pose, phase| {
        if gallops(anatomy) {
            gallop(pose, anatomy, frame, phase)
        } else {
            stride(pose, anatomy, frame, phase, 0.18, 1.6)
        }
    })
}

/// The body in a gait whose two halves mirror each other. It is lowest at phase `low`.
fn stride(pose: &mut Pose, anatomy: &Anatomy, frame: &Frame, phase: f32, low: f32, vigour: f32) {
    let upright = if anatomy.pairs == 1 { 2.2 } else { 1.0 };
    let bob = |lag: f32| vigour * wave(2.0 * (phase - low - lag));
    pose.shift = vec3(0.015 * upright * wave(phase - 0.3), -0.016 * upright * bob(0.0), 0.0) * anatomy.height;
    let (lean, swing) = (if anatomy.pairs == 1 { 0.3 * (vigour - 1.0) } else { 0.0 }, 0.2 / frame.spine.len() as f32);
    let mut parent = glam::Quat::IDENTITY;
    for joint in 0..frame.spine.len() {
        let along = phase - 0.6 * joint as f32 / frame.spine.len() as f32;
        let placed = turn(lean, -swing * wave(along), 0.03 * upright * wave(along - 0.25));
        (pose.turns[joint], parent) = (parent.inverse() * placed, placed);
    }
    bend_neck(pose, frame, vec3(0.35 * (vigour - 1.0) + 0.06 * bob(0.1), swing * wave(phase - 0.4), 0.0));
    pose.turns[frame.head] *= turn(-0.25 * (vigour - 1.0) - lean - 0.04 * bob(0.16), 0.0, 0.0);
    wag(pose, anatomy, frame, |lag| (-0.04 * bob(0.1 + 0.5 * lag), 0.13 * wave(phase - 0.1 - lag)));
}

/// The body rears as the hind legs push, and curls as they gather under it.
fn gallop(pose: &mut Pose, anatomy: &Anatomy, frame: &Frame, phase: f32) {
    let (pitch, curl) = (0.09 * wave(phase - 0.72), 0.1 * wave(phase - 0.92));
    // It pitches around its middle, and the root is at its hips.
    pose.shift.y = 0.5 * anatomy.length * pitch + 0.03 * anatomy.height * wave(phase - 0.25);
    pose.turns[0] = turn(pitch - 1.3 * curl, 0.0, 0.0);
    pose.turns[1..3].fill(turn(1.5 * curl, 0.0, 0.0));
    bend_neck(pose, frame, Vec3::X * (0.25 * anatomy.carriage - 0.2 * wave(phase - 0.78)));
    pose.turns[frame.head] *= turn(-0.2 * anatomy.carriage, 0.0, 0.0);
    wag(pose, anatomy, frame, |lag| (0.14 * wave(phase - 0.05 - lag) - 0.06, 0.0));
}

/// Shares a pitch, a yaw and a roll among the joints of the neck and the head.
fn bend_neck(pose: &mut Pose, frame: &Frame, angles: Vec3) {
    let each = angles / 3.0;
    pose.turns[frame.neck..=frame.head].fill(turn(each.x, each.y, each.z));
}

/// `swing` gives a joint's pitch and yaw from how far it lags behind the root of the tail, in cycles.
fn wag(pose: &mut Pose, anatomy: &Anatomy, frame: &Frame, swing: impl Fn(f32) -> (f32, f32)) {
    let looseness = if matches!(anatomy.tail, Tail::Abdomen | Tail::Sting) { 0.4 } else { 1.0 };
    for (link, joint) in frame.tail_joints.clone().enumerate() {
        let (pitch, yaw) = swing(0.11 * link as f32);
        pose.turns[joint] = turn(looseness * pitch, looseness * yaw, 0.0);
    }
}
