//! What a step knows of a walker and of the world. The twin of `shaders/sim/record.wgsl`.
//!
//! Points count from the navigation's origin. Flat ones, and all directions, are x and z.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

/// Seconds in a step.
pub const STEP: f32 = 0.05;
/// As an index: there is none.
pub const NONE: u32 = u32::MAX;

// What a leg has a walker do.
pub const LEAVE: u32 = 0;
pub const GO: u32 = 1;
pub const WAIT: u32 = 2;
pub const WANDER: u32 = 3;
pub const MEET: u32 = 4;
pub const QUEUE: u32 = 5;
pub const SIT: u32 = 6;

// How far a walker has got with its leg.
/// It is on its way to the goal.
pub const APPROACHING: u32 = 0;
/// It asks for a spot.
pub const ASKING: u32 = 1;
/// It goes to its spot, or further into the goal.
pub const SETTLING: u32 = 2;
/// It stands or sits, and its time runs.
pub const BUSY: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct WalkerRecord {
    pub position: Vec3,
    /// That of the last step.
    pub speed: f32,
    /// The way that its next step goes.
    pub direction: Vec2,
    /// The way that it would go if nobody were there.
    pub heading: Vec2,
    pub leg: u32,
    pub stage: u32,
    /// Steps left of the stage, or until it comes in.
    pub timer: u32,
    /// The one that it has or asks for.
    pub spot: u32,
    /// Where it comes in, and meets others.
    pub home: Vec3,
    /// The way that it faces there.
    pub home_facing: u32,
    /// Its speed when nothing hinders it.
    pub pace: f32,
    pub radius: f32,
    /// Who walks beside it. The one with the lower index leads.
    pub partner: u32,
    /// Moves on with each leg. Those with the same one choose the same times.
    pub dice: u32,
    /// How far the last step took it.
    pub moved: Vec3,
    /// 1 more each time that it comes in or leaves, so it is odd while it is there.
    pub passages: u32,
    /// The way that its body is turned.
    pub facing: Vec2,
    /// For how many steps it has been held up.
    pub stalled: u32,
    pub gesture: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LegRecord {
    pub action: u32,
    /// Where its goal's ways start.
    pub ways: u32,
    pub next: u32,
    pub gesture: u32,
    /// The least and the most that it lasts.
    pub steps: UVec2,
    pub first_spot: u32,
    pub spots: u32,
    /// How far from home a wanderer with no goal goes.
    pub reach: f32,
    /// The most steps that one who waits goes into the goal.
    pub settling: u32,
}

/// A place in a queue, or a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Spot {
    pub position: Vec3,
    pub facing: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct World {
    /// Of the navigation's grid. It is 0 on open ground.
    pub columns: UVec2,
    /// Of the grid that finds neighbours, which repeats. Each is a power of two.
    pub buckets: UVec2,
    pub spacing: f32,
    pub walkers: u32,
    /// The share of the last step that placements are taken back by.
    pub early: f32,
    /// Of placements, in the units of the rest.
    pub scale: f32,
}

impl WalkerRecord {
    pub fn is_present(&self) -> bool {
        self.passages % 2 == 1
    }
}

/// Wellons's "lowbias32".
pub fn hash(mut word: u32) -> u32 {
    word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// From 0 to 1.
pub fn chance(seed: u32, salt: u32) -> f32 {
    (hash(seed.wrapping_add(salt.wrapping_mul(0x9e37_79b9))) >> 8) as f32 / 16_777_216.0
}

/// `otherwise` for one that is too short to have a direction.
pub fn unit_or(vector: Vec2, otherwise: Vec2) -> Vec2 {
    if vector.length_squared() > 1e-8 { vector / vector.length() } else { otherwise }
}
