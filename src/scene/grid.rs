//! Rows of actors that play in place.

use fastrand::Rng;
use glam::{DVec3, IVec2, Vec2};

use super::cast::Abilities;
use super::spot::Spot;

/// Spots without end, in a square spiral, so that any number of them is nearly a square around the origin.
pub fn spots(cast: Vec<Abilities>, mut dice: Rng) -> impl Iterator<Item = Spot> {
    let room = |abilities: &Abilities| abilities.body.moving.with_y(0.6 * abilities.body.size()).max_element();
    let spacing = 1.25 * cast.iter().map(room).fold(0.0, f32::max);
    let ways = [IVec2::X, IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y];
    let steps = (0..).flat_map(move |side| std::iter::repeat_n(ways[side % 4], side / 2 + 1));
    let cells = steps.scan(IVec2::ZERO, |cell, step| Some(std::mem::replace(cell, *cell + step)));
    cells.enumerate().map(move |(index, cell)| {
        let (role, at): (_, Vec2) = (index % cast.len(), cell.as_vec2() * spacing);
        let [walk, run] = cast[role].gaits.unwrap_or_default();
        let speed = [walk, run, 0.0][dice.u8(..if cast[role].stands { 3 } else { 2 }) as usize];
        Spot { speed, ..Spot::new(role, DVec3::new(at.x.into(), 0.0, at.y.into()), 0.0) }
    })
}
