//! Hair, beards and hats. Positions are measured from the middle of the skull.

use glam::{Vec3, vec3};

use super::physique::{HEAD, Physique, SKULL};
use crate::creature::dice::Dice;
use crate::creature::figure::Figure;
use crate::creature::sculpt::{Coat, Field, Skin, Stroke, Surface};
use crate::creature::zone::Zone;

type Style = fn(&mut Field);

pub fn grow(figure: &mut Figure, physique: &Physique, dice: &mut Dice) {
    let styles: &[Style] = if physique.curves > 0.5 {
        &[bob, ponytail, bun, long, curls, bunches]
    } else {
        &[quiff, parted, spikes, curls, crop, crop]
    };
    let mut hair = Field::default();
    let hat = physique.curves < 0.5 && dice.chance(0.2);
    if hat {
        crop(&mut hair)
    } else {
        dice.pick(styles)(&mut hair)
    };
    if physique.curves < 0.5 && dice.chance(0.3) {
        beard(figure);
    }
    if hat {
        cap(figure);
    }
    let surface = Surface::of(&hair, 0.009, if hat { 350 } else { 950 }, &[]).outside(&figure.field, 0.006);
    figure.attach(HEAD, surface, Coat::new(Zone::Hair));
    figure.shelter = hair;
}

fn at(x: f32, y: f32, z: f32) -> Vec3 {
    SKULL + vec3(x, y, z)
}

/// A tuft through points that are each a position and a radius.
fn lock(hair: &mut Field, points: &[[f32; 4]]) {
    let points: Vec<_> = points.iter().map(|&[x, y, z, radius]| (at(x, y, z), radius)).collect();
    Field::chain(&points, 0.01).for_each(|stroke| hair.add(stroke));
}

/// Hair that lies close, from the forehead to the nape, and clears the ears.
fn scalp(hair: &mut Field, depth: f32) {
    hair.add(Stroke::egg(at(0.0, 0.004, -0.005), vec3(0.116, 0.122, 0.124) + depth));
    hair.slice(at(0.0, -0.045, 0.0), vec3(0.0, -1.0, 0.6), 0.012);
    hair.add(Stroke::cone(at(-0.04, 0.005, 0.115), 0.075, at(0.04, 0.005, 0.115), 0.075).blend(0.012).carve());
    hair.pair(Stroke::ball(at(0.125, -0.04, -0.004), 0.036).blend(0.01).carve());
}

fn crop(hair: &mut Field) {
    scalp(hair, 0.012);
    hair.add(Stroke::egg(at(0.0, 0.092, 0.025), vec3(0.085, 0.038, 0.09)).blend(0.035));
}

fn quiff(hair: &mut Field) {
    scalp(hair, 0.012);
    for (x, rise) in [(-0.052, 0.0), (0.0, 0.018), (0.052, 0.004)] {
        let (back, front) = ([x, 0.085 + rise, -0.04, 0.04], [x, 0.108 + rise, 0.07, 0.042]);
        lock(hair, &[back, front, [x * 0.9 + 0.012, 0.135 + rise, 0.125, 0.016]]);
    }
}

/// A fringe that is swept across from a parting on the left.
fn fringe(hair: &mut Field) {
    lock(hair, &[[0.04, 0.108, 0.06, 0.036], [-0.035, 0.088, 0.088, 0.038], [-0.1, 0.03, 0.068, 0.016]]);
    lock(hair, &[[0.035, 0.118, 0.01, 0.034], [-0.05, 0.102, 0.03, 0.04], [-0.115, 0.035, 0.025, 0.018]]);
    lock(hair, &[[0.068, 0.092, 0.058, 0.03], [0.107, 0.03, 0.055, 0.016]]);
}

fn parted(hair: &mut Field) {
    scalp(hair, 0.015);
    fringe(hair);
}

fn spikes(hair: &mut Field) {
    scalp(hair, 0.013);
    let roots = [[0.0, 0.75, 0.7], [0.5, 0.7, 0.5], [-0.5, 0.7, 0.5], [0.25, 1.0, 0.1], [-0.28, 1.0, 0.05]];
    for root in roots.into_iter().chain([[0.0, 0.9, -0.45], [0.6, 0.7, -0.25], [-0.6, 0.7, -0.25]]) {
        let out = Vec3::from(root).normalize();
        hair.add(Stroke::cone(SKULL + out * 0.105, 0.043, at(0.0, 0.016, 0.03) + out * 0.16, 0.011).blend(0.008));
    }
}

fn curls(hair: &mut Field) {
    const PUFFS: usize = 44;
    scalp(hair, 0.02);
    for puff in 0..PUFFS {
        // Turning by the golden angle spreads them evenly.
        let (y, (sin, cos)) = (1.0 - 1.6 * (puff as f32 + 0.5) / PUFFS as f32, (puff as f32 * 2.4).sin_cos());
        let out = vec3(sin, 0.0, cos) * (1.0 - y * y).sqrt() + Vec3::Y * y;
        if out.y - 0.85 * out.z > 0.08 {
            hair.add(Stroke::ball(at(0.0, 0.008, 0.0) + out * 0.122, 0.044).blend(0.008));
        }
    }
}

/// Hair that hangs over the ears, to some distance below the middle of the skull.
fn curtain(hair: &mut Field, length: f32) {
    hair.add(Stroke::cone(at(0.0, 0.008, -0.008), 0.136, at(0.0, -0.065, -0.018), 0.142));
    hair.slice(at(0.0, -length, 0.0), vec3(0.0, -1.0, -0.1), 0.035);
    hair.add(Stroke::cone(at(0.0, -0.015, 0.1), 0.103, at(0.0, -0.15, 0.07), 0.103).blend(0.02).carve());
}

fn bob(hair: &mut Field) {
    curtain(hair, 0.135);
    fringe(hair);
}

fn long(hair: &mut Field) {
    curtain(hair, 0.14);
    for x in [-0.065, 0.0, 0.065_f32] {
        let z = 0.3 * x.abs();
        lock(hair, &[[x, -0.06, z - 0.095, 0.06], [x, -0.19, z - 0.125, 0.047], [0.8 * x, z - 0.3, z - 0.14, 0.018]]);
    }
    centre_parting(hair);
}

fn centre_parting(hair: &mut Field) {
    for side in [1.0, -1.0] {
        lock(
            hair,
            &[
                [side * 0.024, 0.1, 0.075, 0.033],
                [side * 0.078, 0.062, 0.07, 0.031],
                [side * 0.11, -0.005, 0.04, 0.016],
            ],
        );
    }
}

fn ponytail(hair: &mut Field) {
    scalp(hair, 0.013);
    fringe(hair);
    lock(
        hair,
        &[[0.0, 0.07, -0.12, 0.022], [0.0, 0.075, -0.172, 0.04], [0.0, -0.02, -0.2, 0.046], [0.0, -0.16, -0.18, 0.013]],
    );
}

fn bun(hair: &mut Field) {
    scalp(hair, 0.013);
    centre_parting(hair);
    hair.add(Stroke::ball(at(0.0, 0.142, -0.085), 0.06).blend(0.006));
}

fn bunches(hair: &mut Field) {
    scalp(hair, 0.013);
    centre_parting(hair);
    hair.pair(Stroke::ball(at(0.105, 0.11, -0.04), 0.052).blend(0.006));
}

/// Follows the jaw, and leaves the mouth clear.
fn beard(figure: &mut Figure) {
    let jaw = [[1.0, 0.45, 0.22], [1.0, -0.3, 0.35], [0.55, -0.85, 0.55], [0.0, -0.95, 0.6]];
    let path = jaw.into_iter().zip([0.014, 0.024, 0.03, 0.034]).map(|(out, radius)| {
        let out = Vec3::from(out).normalize();
        (figure.field.exit(at(0.0, -0.06, 0.02), out) - out * 0.35 * radius, radius)
    });
    let mut beard = Field::default();
    Field::chain(&path.collect::<Vec<_>>(), 0.001).for_each(|stroke| beard.pair(stroke));
    beard.pair(Stroke::cone(at(0.004, -0.081, 0.12), 0.011, at(0.04, -0.09, 0.106), 0.009));
    figure.attach(HEAD, Surface::of(&beard, 0.008, 220, &[]).outside(&figure.field, 0.004), Coat::new(Zone::Hair));
}

fn cap(figure: &mut Figure) {
    let mut cap = Field::default();
    cap.add(Stroke::egg(at(0.0, 0.035, 0.002), vec3(0.138, 0.13, 0.148)));
    cap.slice(at(0.0, 0.035, 0.0), vec3(0.0, -1.0, 0.22), 0.008);
    let peak = Stroke::cone(at(0.0, 0.07, 0.07), 0.105, at(0.0, 0.058, 0.16), 0.088);
    cap.add(peak.stretch(Vec3::Y, 0.14).blend(0.008));
    let mut cap = Skin::new(Surface::of(&cap, 0.0115, 320, &[]), Coat::new(Zone::Top));
    cap.paint(Skin::BASE, &[&|point| 0.156 - point.distance(at(0.0, 0.035, 0.002))], Coat::new(Zone::Trim));
    figure.parts.push((cap, HEAD));
}
