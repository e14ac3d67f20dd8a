//! Creatures with any number of legs.

mod anatomy;
mod body;
mod frame;
mod head;
mod markings;
mod moves;
mod trimmings;

use super::Plan;
use super::dice::Dice;
use super::figure::Figure;
use super::sculpt::{Coat, Skin, Surface};
use super::zone::Zone;
use crate::asset::Character;
use anatomy::Anatomy;
use frame::Frame;

const SPACING: f32 = 0.015;

pub(super) fn generate(plan: Plan, seed: u64) -> Character {
    let (name, anatomy): (_, fn(&mut Dice) -> Anatomy) = match plan {
        Plan::Quadruped => ("quadruped", Anatomy::quadruped),
        Plan::Hexapod => ("hexapod", Anatomy::hexapod),
        _ => ("creature", Anatomy::random),
    };
    let mut dice = Dice::new(seed, name.as_bytes()[0]);
    let anatomy = anatomy(&mut dice).varied(&mut dice);
    let (frame, rig) = Frame::new(&anatomy);
    let field = body::sculpt(&anatomy, &frame, &rig);
    let surface = Surface::of(&field, SPACING, 2200 + 300 * anatomy.pairs, &[(frame.skull, anatomy.head)]);
    let mut figure = Figure::new(rig, field, Skin::new(surface, Coat::new(Zone::Hide)));
    markings::paint(&mut figure, &anatomy, &frame, &mut dice);
    head::draw(&mut figure, &anatomy, &frame, &mut dice);
    trimmings::attach(&mut figure, &anatomy, &frame);
    let clips = moves::clips(&figure.rig, &anatomy, &frame);
    figure.finish(format!("{name}-{seed}"), clips.into(), dice.between(0.9, 1.25), dice.seed())
}
