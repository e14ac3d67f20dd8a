//! What walkers see of each other, in a grid of linked lists. The twin of `shaders/sim/neighbours.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::record::{WalkerRecord, World};
use crate::pose::quad::{pack_4x8, unpack_4x8};

/// A bucket's side, and how far around a point its neighbours are.
pub const SIGHT: f32 = 1.4;
/// Of a body's link.
pub const LINK_BITS: u32 = 22;
/// Speeds and radii are stored as shares of these.
pub const FASTEST: f32 = 4.0;
pub const WIDEST: f32 = 0.3;

/// A walker as the others see it, before the step.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    pub position: Vec2,
    /// 1 more than the next in its bucket, or 0. Above that, its height in quarters of a metre, which wraps around.
    pub link: u32,
    /// Its direction, its speed, and its radius. That is negative while it waits to come in, and 0 if it isn't there.
    pub motion: u32,
}

pub struct Neighbour {
    pub position: Vec2,
    pub is_on_same_floor: bool,
    pub direction: Vec2,
    pub speed: f32,
    pub radius: f32,
}

fn level_of(walker: &WalkerRecord) -> u32 {
    ((walker.position.y * 4.0).floor() as i32 as u32) << LINK_BITS
}

pub fn body_of(walker: &WalkerRecord, next: u32) -> Body {
    // One who stands by choice goes no way, so it is in the way of those from any side.
    let direction = if walker.speed == 0.0 && walker.stalled == 0 { Vec2::ZERO } else { walker.direction };
    let radius = if walker.is_present() { walker.radius } else { -walker.radius };
    let motion = pack_4x8(Vec4::new(direction.x, direction.y, walker.speed / FASTEST, radius / WIDEST));
    Body { position: walker.position.xz(), link: next | level_of(walker), motion }
}

pub fn neighbour(body: &Body, walker: &WalkerRecord) -> Neighbour {
    let (motion, above) = (unpack_4x8(body.motion), body.link.wrapping_sub(level_of(walker)) as i32 >> LINK_BITS);
    let (direction, speed, radius) = (motion.xy(), motion.z * FASTEST, motion.w * WIDEST);
    Neighbour { position: body.position, is_on_same_floor: above.abs() <= 5, direction, speed, radius }
}

pub fn place_of(point: Vec2) -> IVec2 {
    (point / SIGHT).floor().as_ivec2()
}

pub fn bucket_of(world: &World, place: IVec2) -> u32 {
    let wrapped = place.as_uvec2() & (world.buckets - 1);
    wrapped.y * world.buckets.x + wrapped.x
}
