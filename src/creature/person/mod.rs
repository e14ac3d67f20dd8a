//! People. They are modelled 1.75 m tall, and scaled to their height at the end.

mod body;
mod face;
mod gestures;
mod hair;
mod locomotion;
mod outfit;
mod physique;
mod posture;

use super::dice::Dice;
use super::figure::Figure;
use super::sculpt::{Coat, Skin, Surface};
use super::zone::Zone;
use crate::asset::Character;
use physique::Physique;

const SPACING: f32 = 0.0145;
const TRIANGLES: usize = 2200;

pub(super) fn generate(seed: u64) -> Character {
    let physique = Physique::new(&mut Dice::new(seed, b'p'));
    let field = body::sculpt(&physique);
    let surface = Surface::of(&field, SPACING, TRIANGLES, Some((face::NOSE, 0.13)));
    let mut figure = Figure::new(physique.rig(), field, Skin::new(surface, Coat::new(Zone::Skin)));
    outfit::dress(&mut figure, &physique, &mut Dice::new(seed, b'o'));
    face::draw(&mut figure, &physique, &mut Dice::new(seed, b'f'));
    hair::grow(&mut figure, &physique, &mut Dice::new(seed, b'h'));
    let [idle, wave, cheer, hit, death] = gestures::clips(&figure.rig, &physique);
    let clips = [idle].into_iter().chain(locomotion::clips(&figure.rig, &physique)).chain([wave, cheer, hit, death]);
    figure.finish(format!("person-{seed}"), clips.collect(), physique.scale, seed)
}
