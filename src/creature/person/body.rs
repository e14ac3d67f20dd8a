//! The clay of a person, from the shoes to the scalp.

use glam::{Vec3, vec3};

use super::face::NOSE;
use super::outfit::Outfit;
use super::physique::{ARM, PALM, Physique, SKULL};
use crate::creature::sculpt::{Field, Stroke};

pub fn sculpt(physique: &Physique, outfit: &Outfit) -> Field {
    let mut field = Field::default();
    torso(&mut field, physique);
    legs(&mut field, physique, outfit);
    arms(&mut field, physique);
    head(&mut field, physique);
    field.slice(Vec3::ZERO, Vec3::NEG_Y, 0.008);
    field
}

fn torso(field: &mut Field, build: &Physique) {
    let ribs = build.size(0.138, [-0.024, 0.028, 0.02]);
    let waist = build.size(0.116, [-0.022, 0.055, 0.004]);
    let hips = build.size(0.132, [0.012, 0.04, 0.0]);
    let depth = build.size(0.72, [0.02, 0.1, 0.0]);
    let trunk = Stroke::cone(vec3(0.0, 1.275, 0.002), ribs, vec3(0.0, 1.07, 0.006), waist);
    field.add(trunk.stretch(Vec3::Z, depth).stretch(Vec3::Y, 0.85));
    field.add(Stroke::egg(vec3(0.0, 0.93, -0.01), vec3(hips, 0.115, hips * 0.76)).blend(0.04));
    let belly = build.size(0.06, [-0.01, 0.085, 0.0]);
    field.add(Stroke::ball(vec3(0.0, 1.07, 0.025), belly).blend(0.04));
    if build.curves > 0.5 {
        let bust = vec3(0.045, 1.245, build.size(0.048, [0.0, 0.03, 0.0]));
        field.add(Stroke::cone(bust, 0.058, bust.with_x(-bust.x), 0.058).blend(0.04));
    }
    let neck = build.size(0.046, [-0.008, 0.009, 0.008]);
    field.pair(Stroke::cone(vec3(0.03, 1.385, -0.018), 0.047, build.arm()[0], 0.04).blend(0.03));
    field.add(Stroke::cone(vec3(0.0, 1.38, -0.016), neck, vec3(0.0, 1.52, -0.004), neck).blend(0.015));
}

fn legs(field: &mut Field, build: &Physique, outfit: &Outfit) {
    let [hip, knee, ankle, ball] = build.leg();
    let leg = [
        (hip - vec3(0.006, 0.01, 0.004), build.size(0.073, [0.007, 0.02, 0.004])),
        (hip.lerp(knee, 0.42), build.size(0.068, [0.003, 0.018, 0.006])),
        (knee, build.size(0.05, [-0.003, 0.012, 0.003])),
        (knee.lerp(ankle, 0.3) - Vec3::Z * 0.013, build.size(0.056, [-0.004, 0.012, 0.006])),
        (ankle, build.size(0.035, [-0.004, 0.005, 0.002])),
    ];
    Field::chain(&leg, 0.025).for_each(|stroke| field.pair(stroke));
    // A trouser leg hangs straight, and doesn't follow the calf.
    let (hem, width) = (outfit.trouser_hem, build.size(0.051, [-0.007, 0.008, 0.003]));
    if hem < 0.22 {
        let end = ankle.lerp(knee, (hem + 0.025 - ankle.y) / (knee.y - ankle.y));
        field.pair(Stroke::cone(knee, leg[2].1 + 0.004, end, width - 0.004).blend(0.004));
    }
    let width = build.size(0.052, [-0.006, 0.003, 0.0]);
    let (heel, toe) = (vec3(ball.x, 0.028, -0.028), vec3(ball.x, 0.027, 0.135));
    field.pair(Stroke::cone(heel, width - 0.008, toe, width).stretch(Vec3::Y, 0.85).blend(0.02));
    field.pair(Stroke::cone(ankle - Vec3::Y * 0.015, 0.037, ball + Vec3::Y * 0.012, 0.032).blend(0.025));
}

fn arms(field: &mut Field, build: &Physique) {
    let [shoulder, elbow, wrist] = build.arm();
    let arm = [
        (shoulder + PALM * 0.004, build.size(0.047, [-0.006, 0.01, 0.01])),
        (shoulder.lerp(elbow, 0.55), build.size(0.042, [-0.007, 0.012, 0.011])),
        (elbow, build.size(0.035, [-0.005, 0.008, 0.005])),
        (elbow.lerp(wrist, 0.28), build.size(0.038, [-0.006, 0.008, 0.008])),
        (wrist, build.size(0.026, [-0.003, 0.004, 0.003])),
    ];
    Field::chain(&arm, 0.02).for_each(|stroke| field.pair(stroke));
    let size = build.size(1.0, [-0.12, 0.05, 0.08]);
    let at =
        |along: f32, inwards: f32, forwards: f32| wrist + (ARM * along + PALM * inwards + Vec3::Z * forwards) * size;
    let knuckles = at(0.078, -0.002, 0.0);
    field
        .pair(Stroke::cone(at(0.035, 0.0, 0.0), 0.036 * size, knuckles, 0.044 * size).stretch(PALM, 0.56).blend(0.015));
    field.pair(Stroke::cone(knuckles, 0.043 * size, at(0.125, 0.024, 0.0), 0.035 * size).stretch(PALM, 0.54));
    field.pair(Stroke::cone(at(0.03, 0.008, 0.024), 0.02 * size, at(0.078, 0.026, 0.064), 0.0165 * size).blend(0.008));
}

fn head(field: &mut Field, build: &Physique) {
    field.add(Stroke::egg(SKULL, vec3(0.116, 0.122, 0.124)).blend(0.01));
    let cheeks = build.size(0.094, [-0.002, 0.012, 0.002]);
    let chin = build.size(0.046, [-0.012, 0.012, 0.01]);
    field.add(Stroke::cone(vec3(0.0, 1.565, 0.03), cheeks, vec3(0.0, 1.462 + chin, 0.112 - chin), chin).blend(0.016));
    let nose = build.size(0.019, [-0.004, 0.002, 0.0]);
    field.add(Stroke::cone(NOSE + vec3(0.0, 0.036, -0.018), 0.009, NOSE, nose).blend(0.01));
}
