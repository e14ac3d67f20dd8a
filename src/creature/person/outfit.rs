//! Clothes, painted on the skin and raised from it.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::physique::{ARM, CHEST, FOREARM, Physique, UPPER_ARM};
use crate::creature::dice::Dice;
use crate::creature::figure::Figure;
use crate::creature::sculpt::{Coat, Layer, Skin, Surface};
use crate::creature::zone::{Zone, linear};

#[derive(Clone, Copy, PartialEq)]
enum Top {
    Shirt,
    Stripes,
    Jumper,
    Hoodie,
    Jacket,
}

pub fn dress(figure: &mut Figure, physique: &Physique, dice: &mut Dice) {
    let top = dice.pick(&[Top::Shirt, Top::Stripes, Top::Jumper, Top::Hoodie, Top::Jacket]);
    let hem = if top == Top::Shirt { 1.0 } else { 0.945 };
    legs(&mut figure.skin, hem, dice);
    let cloth = Coat::new(Zone::Top).thick(if matches!(top, Top::Shirt | Top::Stripes) { 0.009 } else { 0.013 });
    let skin = &mut figure.skin;
    let sleeve = match top {
        Top::Shirt | Top::Stripes => 0.15,
        _ => dice.pick(&[UPPER_ARM + 0.08, UPPER_ARM + FOREARM - 0.02, UPPER_ARM + FOREARM - 0.02]),
    };
    let shoulder = physique.arm()[0];
    // Negative on the arm, further than some distance from the shoulder.
    let arm_beyond = |distance: f32| {
        move |point: Vec3| {
            let offset = point.with_x(point.x.abs()) - shoulder;
            (distance - offset.dot(ARM)).max(offset.reject_from_normalized(ARM).length() - 0.06 - 0.2 * offset.dot(ARM))
        }
    };
    let scoop = physique.size(0.4, [0.25, 0.0, 0.0]);
    let neckline = |point: Vec3| 1.408 - scoop * point.z.min(0.09) + 4.0 * (point.x * point.x).min(0.014) - point.y;
    let body =
        skin.paint(Skin::BASE, &[&|point| -neckline(point).min(arm_beyond(sleeve)(point)).min(point.y - 0.7)], cloth);
    let ribbing = if top == Top::Shirt { Coat::new(Zone::Trim) } else { cloth.shaded(0.72) }.thick(cloth.thickness);
    skin.paint(body, &[&arm_beyond(sleeve - 0.032)], ribbing);
    match top {
        Top::Shirt => {
            skin.paint(body, &[&|point| neckline(point) - 0.02], ribbing);
        }
        Top::Stripes => [1.05, 1.13, 1.21].into_iter().for_each(|y| band(skin, body, y, 0.036, shoulder.x)),
        Top::Jumper => {
            skin.paint(body, &[&|point| point.y - hem - 0.04], ribbing);
            band(skin, body, 1.17, 0.06, shoulder.x);
            collar(figure, [0.014, 0.014], 0.0, ribbing);
        }
        Top::Hoodie => {
            skin.paint(body, &[&|point| point.y - hem - 0.035], ribbing);
            let sides = |point: Vec3| (point.x.abs() - 0.09 + 0.35 * (point.y - 1.0)).max(-point.z);
            skin.paint(
                body,
                &[&sides, &|point| point.y - 1.1, &|point| 1.0 - point.y],
                cloth.shaded(0.85).thick(0.018),
            );
            collar(figure, [0.014, 0.048], 0.0, cloth.shaded(0.85));
        }
        Top::Jacket => {
            let half = |point: Vec3| 0.035 + 0.05 * (point.y - hem);
            let (left, right) = (|point: Vec3| point.x - half(point), |point: Vec3| -point.x - half(point));
            skin.paint(body, &[&|point| -point.z, &left, &right], Coat::new(Zone::Trim).thick(0.005));
            collar(figure, [0.013, 0.022], 0.11, ribbing);
        }
    }
}

/// A stripe around the trunk.
fn band(skin: &mut Skin, over: Layer, bottom: f32, height: f32, shoulder: f32) {
    let on_trunk = |point: Vec3| point.x.abs() - shoulder - 0.55 * (1.25 - point.y);
    let coat = Coat::new(Zone::Trim).thick(skin.coats[over].thickness);
    skin.paint(over, &[&on_trunk, &|point| bottom - point.y, &|point| point.y - bottom - height], coat);
}

/// A roll around the neck, with its radii at the front and the back, and a gap on each side of the front, in turns.
fn collar(figure: &mut Figure, [front, back]: [f32; 2], gap: f32, coat: Coat) {
    let path = (0..=10).map(|at| {
        let (sin, cos) = ((gap + (1.0 - 2.0 * gap) * at as f32 / 10.0) * TAU).sin_cos();
        let radius = front + (back - front) * (0.5 - 0.5 * cos);
        (
            vec3(0.0, 1.42 - 0.022 * cos - 0.3 * (radius - front), -0.01)
                + vec3(sin, 0.0, cos) * (0.056 + 0.8 * radius),
            radius,
        )
    });
    figure.attach(CHEST, Surface::tube(&path.collect::<Vec<_>>(), 6), coat.thick(0.0));
}

/// Trousers or shorts, and shoes or boots.
fn legs(skin: &mut Skin, waist: f32, dice: &mut Dice) {
    let cloth = Coat::new(Zone::Trousers).thick(0.005);
    let trousers = skin.paint(Skin::BASE, &[&|point| (point.y - waist).max(point.x.abs() - 0.34)], cloth);
    let (hem, shoe) = dice.pick(&[(0.125, 0.125), (0.125, 0.125), (0.2, 0.11), (0.56, 0.11), (0.26, 0.26)]);
    let leather = Coat::new(Zone::Shoes).thick(if shoe > 0.2 { 0.012 } else { 0.005 });
    let shoes = skin.paint(trousers, &[&|point| point.y - shoe], leather);
    skin.paint(
        shoes,
        &[&|point| point.y - 0.026],
        Coat::new(Zone::Details).tinted(linear(0xe8e2d6)).thick(leather.thickness + 0.003),
    );
    if hem > shoe {
        skin.paint(trousers, &[&|point| point.y - hem], Coat::new(Zone::Skin));
    }
    if shoe < 0.2 {
        skin.paint(trousers, &[&|point| point.y - hem - 0.04], cloth.shaded(0.8).thick(0.012));
    }
    if waist > 0.98 {
        skin.paint(trousers, &[&|point| waist - 0.03 - point.y], leather.shaded(0.6).thick(0.008));
    }
}
