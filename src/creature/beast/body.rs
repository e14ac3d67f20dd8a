//! The clay of a creature.

use glam::{Vec3, vec3};

use super::anatomy::{Anatomy, Mouth, Tail};
use super::frame::Frame;
use crate::creature::rig::Rig;
use crate::creature::sculpt::{Field, Stroke};

pub fn sculpt(anatomy: &Anatomy, frame: &Frame, rig: &Rig) -> Field {
    let mut field = Field::default();
    if anatomy.sprawls {
        frame.spine.iter().for_each(|&(centre, radius)| field.add(Stroke::ball(centre, 1.05 * radius).blend(0.02)));
        Field::chain(&frame.spine, 0.01)
            .for_each(|stroke| field.add(stroke.stretch(Vec3::X, 0.8).stretch(Vec3::Y, 0.8)));
    } else {
        Field::chain(&frame.spine, 0.01).for_each(|stroke| field.add(stroke.stretch(Vec3::Y, 1.06)));
    }
    if anatomy.pairs > 2 && !anatomy.sprawls {
        frame.spine.iter().for_each(|&(centre, radius)| field.add(Stroke::ball(centre, 1.17 * radius).blend(0.04)));
    }
    let [root, throat] = neck(anatomy, frame);
    field.add(Stroke::cone(root.0, root.1, throat.0, throat.1).blend(0.05));
    head(&mut field, anatomy, frame.skull);
    tail(&mut field, anatomy, frame);
    for (pair, leg) in rig.legs.iter().step_by(2).enumerate() {
        let joints = [0, 1, 2, 3].map(|at| rig.places[leg.hip + at]);
        if anatomy.sprawls { strut(&mut field, anatomy.limb, joints) } else { limb(&mut field, anatomy, pair, joints) }
    }
    field.slice(Vec3::ZERO, Vec3::NEG_Y, 0.008);
    field
}

/// The middle and the radius of each end of the neck.
pub fn neck(anatomy: &Anatomy, frame: &Frame) -> [(Vec3, f32); 2] {
    let (chest, girth) = frame.spine[frame.spine.len() - 1];
    let slender = if anatomy.sprawls { 0.6 } else { 1.0 };
    let throat = (0.4 * girth + 0.1 * anatomy.head).min(0.75 * anatomy.head);
    [(chest.lerp(frame.skull, 0.15), 0.76 * girth * slender), (chest.lerp(frame.skull, 0.88), throat * slender)]
}

/// The middle and the radius of the front of the face.
pub fn snout(anatomy: &Anatomy, skull: Vec3) -> (Vec3, f32) {
    let (length, radius) = match anatomy.mouth {
        Mouth::Muzzle(length, radius) => (length, radius),
        Mouth::Jaws => (0.65, 0.52),
        Mouth::Snout => (0.42, 0.48),
        Mouth::Beak | Mouth::Mandibles => (-0.1, 0.45),
    };
    (skull + vec3(0.0, -0.36, 0.56 + length) * anatomy.head, radius * anatomy.head)
}

fn head(field: &mut Field, anatomy: &Anatomy, skull: Vec3) {
    let size = anatomy.head;
    field.add(Stroke::egg(skull, vec3(0.98, 0.92, 0.95) * size).blend(0.03));
    field.add(Stroke::egg(skull + vec3(0.0, -0.3, 0.1) * size, vec3(1.04, 0.58, 0.75) * size).blend(0.02));
    let (tip, radius) = snout(anatomy, skull);
    let muzzle = Stroke::cone(skull + vec3(0.0, -0.32, 0.4) * size, 0.5 * size, tip, radius);
    field.add(muzzle.stretch(Vec3::X, 1.15).stretch(Vec3::Y, 0.9).blend(0.025));
}

fn tail(field: &mut Field, anatomy: &Anatomy, frame: &Frame) {
    Field::chain(&frame.tail, 0.03).for_each(|stroke| field.add(stroke));
    match anatomy.tail {
        Tail::Club => field.add(Stroke::ball(frame.tail[frame.tail.len() - 1].0, 0.08).blend(0.01)),
        Tail::Sting => {
            frame.tail.iter().for_each(|&(at, radius)| field.add(Stroke::ball(at, 1.25 * radius).blend(0.01)))
        }
        _ => {}
    }
}

/// A leg that stands under the body, with a haunch and a paw.
fn limb(field: &mut Field, anatomy: &Anatomy, pair: usize, [hip, knee, ankle, ball]: [Vec3; 4]) {
    let (radius, hind) = (anatomy.limb, pair + 1 == anatomy.pairs);
    let haunch = if hind { 0.45 * anatomy.girth[0] + 1.1 * radius } else { 0.25 * anatomy.girth[2] + radius };
    field.pair(Stroke::cone(hip, haunch, knee, 1.35 * radius).stretch(Vec3::X, 0.82).blend(0.035));
    Field::chain(&[(knee, 1.2 * radius), (ankle, 0.92 * radius), (ball, radius)], 0.008)
        .for_each(|stroke| field.pair(stroke));
    field.pair(Stroke::egg(ball + vec3(0.0, -0.2, 0.45) * radius, vec3(1.2, 0.95, 1.5) * radius).blend(0.015));
}

/// An insect's leg, in segments that swell and pinch.
fn strut(field: &mut Field, radius: f32, [hip, knee, ankle, ball]: [Vec3; 4]) {
    let leg = [(hip, 1.2), (knee, 0.95), (knee.lerp(ankle, 0.3), 1.45), (ankle, 0.9), (ball, 0.85)];
    Field::chain(&leg.map(|(at, share)| (at, share * radius)), 0.015).for_each(|stroke| field.pair(stroke));
    field.pair(Stroke::ball(knee, 1.3 * radius).blend(0.008));
    field.pair(Stroke::ball(ball, 1.2 * radius).blend(0.015));
}
