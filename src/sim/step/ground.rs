//! The floor under a point, and the way from there to a goal. The twin of `shaders/sim/ground.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::inputs::Inputs;
use super::node::{NO_FLOOR, SAME_FLOOR, Way};
use super::record::NONE;

#[derive(Clone, Copy)]
pub struct Ground {
    pub node: u32,
    pub height: f32,
    pub slope: Vec2,
    pub away: Vec2,
    /// It is far below 0 where there is no floor.
    pub clearance: f32,
}

pub fn ground_at(inputs: &Inputs, point: Vec3) -> Ground {
    let world = inputs.world;
    let clearance = if world.columns.x == 0 { 1.0 } else { -NO_FLOOR };
    let ground = Ground { node: NONE, height: point.y, slope: Vec2::ZERO, away: Vec2::ZERO, clearance };
    let place = (point.xz() / world.spacing).floor();
    if !(place.cmpge(Vec2::ZERO).all() && place.cmplt(world.columns.as_vec2()).all()) {
        return ground;
    }
    let (mut index, offset) =
        (place.y as u32 * world.columns.x + place.x as u32, point.xz() - (place + 0.5) * world.spacing);
    loop {
        let node = &inputs.nodes[index as usize];
        if (node.height - point.y).abs() < SAME_FLOOR {
            let (slope, (away, clearance)) = (node.slope(), node.wall());
            let (height, clearance) = (node.height + slope.dot(offset), clearance + away.dot(offset));
            return Ground { node: index, height, slope, away, clearance };
        }
        index = node.next;
        if index == 0 {
            return ground;
        }
    }
}

/// With no goal, everywhere is deep inside it.
pub fn way_at(inputs: &Inputs, ways: u32, ground: &Ground) -> Way {
    match ways == NONE || ground.node == NONE {
        true => Way { direction: Vec2::ZERO, depth: 1.0, is_routed: true },
        false => Way::unpacked(inputs.ways[(ways + ground.node) as usize]),
    }
}
