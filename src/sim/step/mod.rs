//! One fixed step of every walker, on the CPU. The twin of `shaders/sim/entries.wgsl`, which reads the same bytes.

pub(crate) mod avoid;
pub(crate) mod ground;
pub(crate) mod inputs;
pub(crate) mod itinerary;
pub(crate) mod neighbours;
pub(crate) mod node;
pub(crate) mod record;
pub(crate) mod stride;

use glam::{Vec3, Vec3Swizzles};

use self::ground::{ground_at, way_at};
use self::inputs::Inputs;
use self::itinerary::{bid, claims, intend, progress};
use self::neighbours::{Body, body_of, bucket_of, place_of};
use self::record::{LEAVE, MEET, NONE, STEP, WANDER, WalkerRecord, World, unit_or};
use self::stride::take_stride;
use crate::pose::locomotion::PlacementEntry;
use crate::threads;

/// Both stages for every walker. It needs no heads, bids or bodies.
pub fn step_all(inputs: Inputs, walkers: &mut [WalkerRecord]) {
    let mut heads = vec![0; inputs.world.buckets.element_product() as usize];
    let mut bids = vec![0; inputs.spots.len()];
    let bodies = Vec::from_iter((0..).zip(&*walkers).map(|(at, it)| show(&inputs, at, it, &mut heads, &mut bids)));
    let inputs = Inputs { heads: &heads, bids: &bids, bodies: &bodies, ..inputs };
    threads::for_each((0..).zip(walkers).collect(), |(index, walker)| step_walker(&inputs, index, walker));
}

fn is_due(inputs: &Inputs, walker: &WalkerRecord) -> bool {
    walker.is_present() || walker.timer == 0 && inputs.legs[walker.leg as usize].action != LEAVE
}

/// Puts a walker into its bucket, and makes its bids.
fn show(inputs: &Inputs, index: u32, walker: &WalkerRecord, heads: &mut [u32], bids: &mut [u32]) -> Body {
    if !is_due(inputs, walker) {
        return Body::default();
    }
    let claimed = claims(inputs, walker, &inputs.legs[walker.leg as usize]);
    for (spot, has_it) in claimed.into_iter().zip([true, false]).filter(|claim| claim.0 != NONE) {
        bids[spot as usize] = bids[spot as usize].max(bid(index, has_it));
    }
    let head = &mut heads[bucket_of(inputs.world, place_of(walker.position.xz())) as usize];
    body_of(walker, std::mem::replace(head, index + 1))
}

fn step_walker(inputs: &Inputs, index: u32, walker: &mut WalkerRecord) {
    if !is_due(inputs, walker) {
        walker.timer = walker.timer.saturating_sub(1);
        return;
    }
    let ground = ground_at(inputs, walker.position);
    if walker.is_present() {
        let leg = &inputs.legs[walker.leg as usize];
        progress(inputs, index, walker, leg, &way_at(inputs, leg.ways, &ground));
    }
    let leg = &inputs.legs[walker.leg as usize];
    if leg.action == LEAVE {
        (walker.passages, walker.leg, walker.position) = (walker.passages + 1, leg.next, walker.home);
        return;
    }
    let intent = intend(inputs, index, walker, leg, &ground);
    take_stride(inputs, index, walker, &ground, &intent);
}

/// Has a walker that is there from the first be under way.
pub fn start(inputs: &Inputs, walker: &mut WalkerRecord) {
    let (leg, ground) = (&inputs.legs[walker.leg as usize], ground_at(inputs, walker.position));
    let way = way_at(inputs, leg.ways, &ground);
    if walker.is_present() && (way.depth < 0.0 || leg.action == WANDER) {
        let ahead = if way.depth < 0.0 { unit_or(way.direction, walker.heading) } else { walker.heading };
        (walker.direction, walker.heading, walker.facing, walker.speed) = (ahead, ahead, ahead, walker.pace);
        walker.moved = Vec3::new(ahead.x, 0.0, ahead.y) * (walker.pace * STEP);
    }
    walker.gesture = if leg.action == MEET { leg.gesture } else { 0 };
}

/// A walker's entry of the placement buffer.
pub fn publish(world: &World, walker: &WalkerRecord) -> PlacementEntry {
    let position = (walker.position - walker.moved * world.early) * world.scale;
    let motion = PlacementEntry::new(position, walker.moved * (world.scale / STEP)).facing(walker.facing);
    motion.gesture(if walker.is_present() { walker.gesture } else { PlacementEntry::ABSENT })
}
