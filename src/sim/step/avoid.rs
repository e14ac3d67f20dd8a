//! How a walker keeps clear of the others. The twin of `shaders/sim/avoid.wgsl`.
//!
//! It is the collision-free speed model of Tordeux, Chraibi and Seyfried (2016): neighbours turn a walker aside, and its
//! speed follows from the gap ahead. As in the anticipation velocity model of Xu, Chraibi and Seyfried (2021), it also
//! steps aside for where they are about to be.

use glam::{IVec2, IVec4, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::inputs::Inputs;
use super::neighbours::{LINK_BITS, SIGHT, bucket_of, neighbour, place_of};
use super::record::{STEP, WalkerRecord, unit_or};

/// Sums are in whole parts of this, so that the order of the neighbours doesn't matter.
const PARTS: f32 = 4096.0;
/// How hard a neighbour pushes when the two touch, where a wish pulls with 1, and the gap over which that falls by e.
const REPULSION: f32 = 0.85;
const REPULSION_RANGE: f32 = 0.096;
const SPREADING_RANGE: f32 = 0.28;
/// The seconds that a walker keeps behind the one ahead.
const TIME_GAP: f32 = 0.4;
/// People turn their shoulders. So one is in another's way within this share of their radii, and can squeeze that near.
const SQUEEZE: f32 = 0.76;
/// How many seconds ahead a walker looks, and by how much it likes to miss.
const HORIZON: f32 = 1.2;
const MARGIN: f32 = 0.1;

/// What the neighbours amount to.
pub struct Crowding {
    /// Away from those who are near.
    pub push: Vec2,
    /// To the side of the wish that `perp` gives.
    pub sidestep: f32,
    /// The speed that the gap ahead allows.
    pub headway: f32,
    /// The speed at which it can't run into anybody, whatever they do.
    pub safe: f32,
    /// People in a square metre, just ahead.
    pub density: f32,
    /// The least gap to anybody.
    pub room: f32,
}

/// `wish` is the velocity that it would like.
pub fn avoid(inputs: &Inputs, index: u32, walker: &WalkerRecord, wish: Vec2, spreads: bool) -> Crowding {
    let range = if spreads { SPREADING_RANGE } else { REPULSION_RANGE };
    let (position, direction) = (walker.position.xz(), walker.direction);
    let (centre, ahead) = (position + direction * (0.5 * SIGHT), unit_or(wish, Vec2::ZERO));
    let (mut sums, mut headway, mut safe, mut room) = (IVec4::ZERO, 1e3_f32, 1e3_f32, 1e3_f32);
    for bucket in (0..9).map(|at| bucket_of(inputs.world, place_of(centre) + IVec2::new(at % 3, at / 3) - 1)) {
        let mut link = inputs.heads[bucket as usize];
        while link != 0 {
            let (other_index, body) = (link - 1, &inputs.bodies[link as usize - 1]);
            link = body.link & ((1 << LINK_BITS) - 1);
            let nearness = 1.0 - body.position.distance_squared(centre) / (SIGHT * SIGHT);
            if nearness <= 0.0 || other_index == index {
                continue;
            }
            let other = neighbour(body, walker);
            // Of two who wait to come in at one place, the first goes first.
            if !other.is_on_same_floor || other.radius < 0.0 && (walker.is_present() || other_index > index) {
                continue;
            }
            let (offset, reach) = (other.position - position, walker.radius + other.radius.abs());
            let apart = offset.length().max(1e-3);
            let (towards, gap, slack) = (offset / apart, apart - reach, (apart - SQUEEZE * reach).max(0.0));
            let (along, across) = (towards.dot(direction), direction.perp_dot(offset).abs());
            room = room.min(gap);
            if along > 0.0 {
                // Each takes at most half of what lies between them.
                safe = safe.min(slack / (2.0 * STEP * along.max(1e-6)));
                let grazing = ((across / (SQUEEZE * reach) - 0.85) / 0.15).clamp(0.0, 1.0);
                headway = headway
                    .min(gap.max(0.0) / TIME_GAP / (1.0 - grazing).max(1e-6) + 0.6 * grazing + 1e3 * grazing.floor());
            }
            let pressing = if along > 0.0 { 2.0 * (1.0 - slack / 0.03).max(0.0) } else { 0.0 };
            let repulsion = REPULSION * (0.62 + 0.38 * towards.dot(ahead)) * (-gap / range).min(4.0).exp();

            let closing = wish - other.direction * other.speed;
            let soon = (offset.dot(closing) / closing.length_squared().max(1e-3)).clamp(0.0, HORIZON);
            let miss = offset - closing * soon;
            let threat = (1.0 - miss.length() / (reach + MARGIN)).max(0.0) * (1.0 - soon / HORIZON);
            let against = 0.52 - 0.48 * other.direction.dot(ahead);
            // Where either side would do, everybody takes the same one.
            let side = (0.6 - 20.0 * ahead.perp_dot(miss)).clamp(-1.0, 1.0);
            let heeds = offset.dot(ahead) > 0.0 && other_index != walker.partner;
            let sidestep = if heeds { 1.25 * threat * against * side } else { 0.0 };

            let push = towards * -(repulsion + pressing);
            sums += (Vec4::new(push.x, push.y, sidestep, nearness * nearness) * PARTS).as_ivec4();
        }
    }
    let sums = sums.as_vec4() / PARTS;
    Crowding { push: sums.xy(), sidestep: sums.z.clamp(-1.0, 1.0), headway, safe, density: 0.55 * sums.w, room }
}
