//! What a navigation stores for each floor in each column. `shaders/sim/ground.wgsl` reads it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::pose::quad::{pack_2x16, pack_4x8, unpack_2x16, unpack_4x8};

/// The height in a column that has no floor.
pub const NO_FLOOR: f32 = 1e30;
/// A point is on the floor that is within this many metres of it. Floors are more than twice as far apart.
pub const SAME_FLOOR: f32 = 0.8;
/// Slopes are stored as shares of this.
const STEEPEST: f32 = 2.0;

/// One floor in one column of the navigation's grid, at the cell's centre.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// Stairs are a ramp here.
    pub height: f32,
    pub slope: u32,
    /// The way from the nearest wall, and the distance to it. That is negative inside an obstacle.
    pub wall: u32,
    /// The node above it, or 0.
    pub next: u32,
}

impl Node {
    pub fn new(height: f32, slope: Vec2, next: u32) -> Self {
        Self { height, slope: pack_2x16(slope / STEEPEST), wall: 0, next }
    }

    pub fn set_wall(&mut self, away: Vec2, clearance: f32) {
        self.wall = pack_4x8(Vec4::new(away.x, away.y, clearance, 0.0));
    }

    pub fn wall(&self) -> (Vec2, f32) {
        let wall = unpack_4x8(self.wall);
        (wall.xy(), wall.z)
    }

    pub fn slope(&self) -> Vec2 {
        unpack_2x16(self.slope) * STEEPEST
    }
}

/// What one goal says at one node.
#[derive(Clone, Copy)]
pub struct Way {
    /// Towards the goal, or further into it.
    pub direction: Vec2,
    /// How far inside the goal it is, up to 1. It is negative outside.
    pub depth: f32,
    pub is_routed: bool,
}

impl Way {
    pub fn packed(self) -> u32 {
        pack_4x8(Vec4::new(self.direction.x, self.direction.y, self.depth, self.is_routed.into()))
    }

    pub fn unpacked(word: u32) -> Self {
        let way = unpack_4x8(word);
        Self { direction: way.xy(), depth: way.z, is_routed: way.w > 0.5 }
    }
}

/// The share of their speed that people keep on a slope, either way. On stairs it is about a half, as Weidmann found.
pub fn pace_on(slope: f32) -> f32 {
    1.0 / (1.0 + 1.8 * slope.abs())
}
