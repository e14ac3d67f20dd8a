//! The hard parts of a creature's body: spikes, a shell, a sting, wings.

use glam::{Vec3, vec3};

use super::anatomy::{Anatomy, Back, Tail};
use super::frame::Frame;
use super::markings::stations;
use crate::creature::figure::Figure;
use crate::creature::sculpt::{Coat, Field, Stroke, Surface};
use crate::creature::zone::Zone;

pub fn attach(figure: &mut Figure, anatomy: &Anatomy, frame: &Frame) {
    match anatomy.back {
        Back::Spikes => spikes(figure, anatomy, frame),
        Back::Shell => shell(figure, anatomy, frame),
        _ => {}
    }
    if anatomy.tail == Tail::Sting {
        let tip = frame.tail[frame.tail.len() - 1].0;
        let sting = Surface::horn([tip, tip + vec3(0.0, 0.02, 0.12), tip + vec3(0.0, -0.06, 0.18)], 0.04, 5);
        figure.attach(frame.tail_joints.end - 1, sting, Coat::new(Zone::Horns));
    }
    if anatomy.pairs == 1 && anatomy.back != Back::Shell {
        wings(figure, frame);
    }
}

/// A row from the tail to the shoulders. Each follows the nearest joint.
fn spikes(figure: &mut Figure, anatomy: &Anatomy, frame: &Frame) {
    let tail =
        frame.tail.iter().rev().skip(1).filter(|_| matches!(anatomy.tail, Tail::Thick | Tail::Club | Tail::Abdomen));
    for (centre, radius) in stations(&tail.chain(&frame.spine).copied().collect::<Vec<_>>(), 0.105) {
        let (root, size) = (figure.field.exit(centre, Vec3::Y), 0.02 + 0.17 * radius);
        let apart = |joint: &usize| figure.rig.places[*joint].distance(centre + Vec3::Z * 0.03);
        let joints = (0..frame.spine.len()).chain(frame.tail_joints.clone());
        let joint = joints.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
        let points =
            [[0.0, -0.5, 0.0], [0.0, 1.2, 0.0], [0.0, 1.9, -0.7]].map(|offset| root + Vec3::from(offset) * size);
        figure.attach(joint, Surface::horn(points, size, 3), Coat::new(Zone::Horns));
    }
}

/// Two spotted wing cases on a short body, and a plate on each joint of a long one.
fn shell(figure: &mut Figure, anatomy: &Anatomy, frame: &Frame) {
    let long = anatomy.pairs > 3 || anatomy.length > 0.6;
    for (joint, &(centre, radius)) in frame.spine.iter().enumerate().filter(|&(joint, _)| long || joint == 1) {
        let half =
            if long { 0.7 * anatomy.length / (frame.spine.len() - 1) as f32 } else { 0.5 * anatomy.length + radius };
        let (centre, radii) =
            (centre + vec3(0.0, 0.2 * radius, -0.15 * half), vec3(1.42 * radius, 1.45 * radius, 1.05 * half));
        let mut field = Field::default();
        field.add(Stroke::egg(centre, radii));
        field.slice(centre, Vec3::NEG_Y, 0.03);
        let rays = [[0.45, 1.0, 0.55], [0.45, 1.0, -0.6], [1.0, 0.55, 0.0], [0.6, 0.45, -1.3], [0.9, 0.5, 1.1]];
        for ray in rays.into_iter().take(if long { 0 } else { rays.len() }) {
            let place = field.exit(centre + Vec3::Y * 0.03, ray.into());
            let stud = Surface::bead(place, field.normal(place, 0.01), vec3(0.26, 0.26, 0.07) * radius, 10);
            figure.attach_pair(joint, stud, Coat::new(Zone::Horns));
        }
        let seam = [0.15, 0.5, 0.9, 1.25, 1.57, 1.9, 2.25, 2.6, 2.95_f32]
            .map(|angle| (centre + vec3(0.0, angle.sin(), angle.cos()) * radii, 0.008));
        figure.attach(joint, Surface::tube(&seam, 4), Coat::new(Zone::Markings).shaded(0.4));
        figure.attach(joint, Surface::of(&field, 0.022, if long { 220 } else { 500 }, &[]), Coat::new(Zone::Markings));
        figure.shelter.add(Stroke::egg(centre + Vec3::Y * 0.5 * radii.y, radii * vec3(1.0, 0.5, 1.0)));
    }
}

/// Small folded ones, for a creature with no forelegs.
fn wings(figure: &mut Figure, frame: &Frame) {
    let chest = frame.spine.len() - 1;
    let root = figure.field.exit(frame.spine[chest].0, vec3(1.0, 0.2, -0.1));
    let mut field = Field::default();
    for tip in [[0.1, 0.03, -0.27], [0.1, -0.05, -0.23], [0.08, -0.11, -0.15]] {
        field.add(
            Stroke::cone(root, 0.06, root + Vec3::from(tip), 0.032).stretch(vec3(1.0, 0.0, 0.35), 0.45).blend(0.005),
        );
    }
    figure.attach_pair(chest, Surface::of(&field, 0.011, 160, &[]), Coat::new(Zone::Markings));
}
