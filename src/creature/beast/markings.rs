//! The colours of a creature's skin. Each patch is where the skin meets a field of its own.

use glam::{Vec3, vec3};

use super::anatomy::{Anatomy, Back, Mouth, Tail};
use super::body::{neck, snout};
use super::frame::Frame;
use crate::creature::dice::Dice;
use crate::creature::figure::Figure;
use crate::creature::sculpt::{Coat, Field, Skin, Stroke};
use crate::creature::zone::Zone;

pub fn paint(figure: &mut Figure, anatomy: &Anatomy, frame: &Frame, dice: &mut Dice) {
    let (dark, pale) = (Coat::new(Zone::Markings), Coat::new(Zone::Belly));
    let skin = &mut figure.skin;
    if anatomy.sprawls || dice.chance(0.7) {
        let top = if anatomy.sprawls { 0.125 } else { dice.between(0.18, 0.3) * anatomy.height };
        skin.paint(
            Skin::BASE,
            &[&|point| point.y - top],
            if anatomy.sprawls { dark } else { dice.pick(&[dark, dark, pale]) },
        );
    }
    let underside = underside(anatomy, frame);
    let clear_of_legs =
        |point: Vec3| if point.y < frame.spine[0].0.y { point.x.abs() - 0.5 * anatomy.girth[2] } else { -1.0 };
    let width = |point: Vec3| clear_of_legs(point).min(point.distance(frame.skull) - 1.3 * anatomy.head);
    skin.paint(Skin::BASE, &[&|point| underside.distance(point).max(width(point))], pale);
    let tip = frame.tail[frame.tail.len() - 1].0;
    match anatomy.tail {
        Tail::Bushy => skin.paint(Skin::BASE, &[&|point| point.distance(tip) - 0.18], pale),
        Tail::Stub => skin.paint(Skin::BASE, &[&|point| point.distance(tip) - 0.085], pale),
        _ => skin.paint(Skin::BASE, &[&|point| point.distance(tip) - 0.11], dark),
    };
    // From the tail to the chest.
    let trunk: Vec<_> =
        frame.tail.iter().rev().skip(1).filter(|link| link.1 > 0.06).chain(&frame.spine).copied().collect();
    let mut saddle = Field::default();
    let raised: Vec<_> =
        trunk.iter().map(|&(centre, radius)| (centre + Vec3::Y * 0.7 * radius, 1.02 * radius)).collect();
    Field::chain(&raised, 0.01).for_each(|stroke| saddle.add(stroke));
    let off_head = |point: Vec3| 1.15 * anatomy.head - point.distance(frame.skull);
    match anatomy.back {
        Back::Saddle => drop(skin.paint(Skin::BASE, &[&|point| saddle.distance(point).max(off_head(point))], dark)),
        Back::Stripes => stations(&trunk, 0.125).into_iter().for_each(|(centre, radius)| stripe(skin, centre, radius)),
        Back::Spots => {
            let coat = dice.pick(&[dark, pale]);
            for (centre, radius) in
                spots(&figure.field, &trunk, dice).into_iter().filter(|spot| off_head(spot.0) < -spot.1)
            {
                skin.paint(Skin::BASE, &[&|point| point.with_x(point.x.abs()).distance(centre) - radius], coat);
            }
        }
        _ => {}
    }
}

/// The belly, the throat and the lower half of the face.
fn underside(anatomy: &Anatomy, frame: &Frame) -> Field {
    let mut field = Field::default();
    let (tip, radius) = snout(anatomy, frame.skull);
    if !anatomy.sprawls {
        let (sin, cos) = anatomy.carriage.sin_cos();
        let belly = frame.spine.iter().map(|&(centre, radius)| (centre - Vec3::Y * 0.55 * radius, 0.72 * radius));
        let throat =
            neck(anatomy, frame).map(|(centre, radius)| (centre + vec3(0.0, -cos, sin) * 0.7 * radius, 0.9 * radius));
        Field::chain(&belly.chain(throat).collect::<Vec<_>>(), 0.01).for_each(|stroke| field.add(stroke));
    }
    let jaw = frame.skull + vec3(0.0, -0.75, 0.4) * anatomy.head;
    let drop = if anatomy.mouth == Mouth::Jaws { 1.35 } else { 0.3 };
    let cheeks = Stroke::cone(jaw, 0.62 * anatomy.head, tip - Vec3::Y * drop * radius, 1.35 * radius);
    field.add(cheeks.stretch(Vec3::X, 1.35).blend(0.03));
    field
}

/// Evenly spaced places along a chain of balls, each with its radius.
pub fn stations(chain: &[(Vec3, f32)], spacing: f32) -> Vec<(Vec3, f32)> {
    let (mut stations, mut next) = (Vec::new(), 0.0);
    for pair in chain.windows(2) {
        let ((from, thick), (to, thin)) = (pair[0], pair[1]);
        let length = from.distance(to);
        while next < length {
            stations.push((from.lerp(to, next / length), thick + (thin - thick) * next / length));
            next += spacing;
        }
        next -= length;
    }
    stations
}

/// A band over the back, which narrows to a point on each flank.
fn stripe(skin: &mut Skin, centre: Vec3, radius: f32) {
    let half = |point: Vec3| 0.024 * ((point.y - centre.y) / radius + 0.35);
    let (front, back) =
        (|point: Vec3| point.z - centre.z - half(point), |point: Vec3| centre.z - point.z - half(point));
    skin.paint(Skin::BASE, &[&front, &back, &|point| point.distance(centre) - 1.3 * radius], Coat::new(Zone::Markings));
}

/// The middle and the radius of each spot on the left side.
fn spots(body: &Field, trunk: &[(Vec3, f32)], dice: &mut Dice) -> Vec<(Vec3, f32)> {
    let mut spots: Vec<(Vec3, f32)> = Vec::new();
    for (index, (centre, radius)) in stations(trunk, 0.06).into_iter().enumerate() {
        let angle: f32 = if index % 2 == 0 { 0.6 } else { 1.3 };
        let place = body.exit(centre, vec3(angle.sin(), angle.cos(), 0.0));
        let size = 0.02 + radius * dice.between(0.12, 0.22);
        if spots.iter().all(|&(other, reach)| place.distance(other) > size + reach + 0.02) && place.x > size + 0.02 {
            spots.push((place, size));
        }
    }
    spots
}
