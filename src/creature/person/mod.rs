//! People. They are modelled 1.75 m tall, and scaled to their height at the end.

mod body;
mod face;
mod gestures;
mod hair;
mod locomotion;
mod outfit;
mod physique;
mod posture;

use glam::Vec3;

use super::dice::Dice;
use super::figure::Figure;
use super::sculpt::{Coat, Skin, Surface};
use super::zone::Zone;
use crate::asset::Character;
use outfit::Outfit;
use physique::Physique;

const SPACING: f32 = 0.012;
const TRIANGLES: usize = 2600;

pub(super) fn generate(seed: u64) -> Character {
    let physique = Physique::new(&mut Dice::new(seed, b'p'));
    let outfit = Outfit::new(&mut Dice::new(seed, b'o'));
    let field = body::sculpt(&physique, &outfit);
    let [shoulder, _, wrist] = physique.arm();
    let sides = [(shoulder + Vec3::Y * 0.05, 0.06), (wrist + physique::ARM * 0.08, 0.05)];
    let foci =
        [&[(face::NOSE, 0.16)][..], &sides, &sides.map(|(left, radius)| (left.with_x(-left.x), radius))].concat();
    let surface = Surface::of(&field, SPACING, TRIANGLES, &foci);
    let mut figure = Figure::new(physique.rig(), field, Skin::new(surface, Coat::new(Zone::Skin)));
    outfit.dress(&mut figure, &physique);
    face::draw(&mut figure, &physique, &mut Dice::new(seed, b'f'));
    hair::grow(&mut figure, &physique, &mut Dice::new(seed, b'h'));
    let [idle, gestures @ ..] = gestures::clips(&figure.rig, &physique);
    let clips = [idle].into_iter().chain(locomotion::clips(&figure.rig, &physique)).chain(gestures);
    figure.finish(format!("person-{seed}"), clips.collect(), physique.scale, seed)
}
