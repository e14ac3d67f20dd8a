//! What a walker wants, as it goes through its legs. The twin of `shaders/sim/itinerary.wgsl`.

use glam::{Vec2, Vec3Swizzles};

use super::ground::{Ground, way_at};
use super::inputs::Inputs;
use super::neighbours::neighbour;
use super::node::Way;
use super::record::*;
use crate::pose::quad::unpack_2x16;

/// A wanderer may turn or pause once in this many steps.
const WHIM: u32 = 64;
/// One that can't get to its seat in this many steps gives it up.
const PATIENCE: u32 = 600;
/// A gesture ends this many steps before its leg, so that one who sits gets up before it goes.
const RISING: u32 = 14;
/// From this near to its spot in a queue, a walker asks for the next.
const SHUFFLE: f32 = 1.0;
/// Within this, it is at its spot.
const THERE: f32 = 0.12;
/// Metres in which a walker drifts to one side of its route and back.
const MEANDER: f32 = 22.0;
/// Partners walk this far apart.
const ABREAST: f32 = 0.66;

pub struct Intent {
    /// The velocity that it would like.
    pub wish: Vec2,
    /// The way to face when it stands, or 0.
    pub look: Vec2,
    /// Whether it goes close to a wall, as to a seat, and stays there whoever comes by.
    pub docks: bool,
    /// Whether it has no place of its own to stand in, and so likes more room.
    pub spreads: bool,
}

/// A spot goes to the highest bid. Whoever has it outbids all who ask.
pub fn bid(index: u32, has_it: bool) -> u32 {
    !index & 0x7fff_ffff | u32::from(has_it) << 31
}

/// The spot that it has and the one that it asks for. Either may be [`NONE`].
pub fn claims(inputs: &Inputs, walker: &WalkerRecord, leg: &LegRecord) -> [u32; 2] {
    if walker.spot == NONE || walker.stage == ASKING {
        return [NONE, walker.spot];
    }
    // One who joins gets to the back first, so that the next doesn't end up before it.
    let shuffle = if walker.spot + 1 == leg.first_spot + leg.spots { 2.0 * THERE } else { SHUFFLE };
    let is_near = inputs.spots[walker.spot as usize].position.xz().distance(walker.position.xz()) < shuffle;
    [walker.spot, if leg.action == QUEUE && walker.spot > leg.first_spot && is_near { walker.spot - 1 } else { NONE }]
}

fn begin(walker: &mut WalkerRecord, stage: u32, timer: u32) {
    (walker.stage, walker.timer) = (stage, timer);
}

fn duration(walker: &WalkerRecord, leg: &LegRecord) -> u32 {
    leg.steps.x + hash(walker.dice) % (leg.steps.y - leg.steps.x + 1)
}

fn move_on(walker: &mut WalkerRecord, leg: &LegRecord) {
    (walker.leg, walker.spot, walker.dice) = (leg.next, NONE, hash(walker.dice).wrapping_add(1));
    begin(walker, APPROACHING, 0);
}

/// Turns its heading away from walls and the goal's edge, when it is held up, and now and then at a whim.
fn roam(index: u32, walker: &mut WalkerRecord, leg: &LegRecord, ground: &Ground, way: &Way) {
    let homewards = walker.home.xz() - walker.position.xz();
    let strayed = if leg.reach > 0.0 { (homewards.length() - leg.reach).clamp(0.0, 1.0) } else { 0.0 };
    let heading = walker.heading;
    let turn_from = |inwards: Vec2, urgency: f32, until: f32| {
        urgency * (until - heading.dot(inwards)).max(0.0) * if heading.perp_dot(inwards) < 0.0 { -1.0 } else { 1.0 }
    };
    let whim = (2.0 * chance(index ^ walker.dice, walker.timer / WHIM) - 1.0).powi(3);
    let turn = 0.02 * whim * (1.0 - strayed)
        + if walker.stalled > 10 { 0.1 } else { 0.0 }
        + turn_from(ground.away, 0.2 * (1.0 - ground.clearance).clamp(0.0, 1.0), 0.45)
        + turn_from(way.direction, 0.2 * (1.0 - way.depth).min(1.0), (0.9 - 1.3 * way.depth).clamp(0.25, 0.9))
        + turn_from(unit_or(homewards, heading), 0.07 * strayed, 0.8);
    walker.heading = unit_or(heading + heading.perp() * turn, Vec2::Y);
}

/// How far beside the shortest way it aims. That swings slowly as it goes, so a stream spreads over the room that it has.
/// One who is slowed by others keeps to its line.
fn drift(walker: &WalkerRecord) -> f32 {
    let swing = (walker.position.distance(walker.home) / MEANDER + chance(walker.dice, 1)).fract();
    (0.04 + 0.2 * (4.0 * (swing - 0.5).abs() - 1.0)) * (2.5 * walker.speed / walker.pace.max(1e-3) - 1.5).max(0.0)
}

/// The nearest of a leg's spots that nobody bids for.
fn vacancy(inputs: &Inputs, walker: &WalkerRecord, leg: &LegRecord) -> u32 {
    let (mut found, mut nearest) = (NONE, 1e30);
    for spot in leg.first_spot..leg.first_spot + leg.spots {
        let distance = inputs.spots[spot as usize].position.distance_squared(walker.position);
        if inputs.bids[spot as usize] == 0 && distance < nearest {
            (found, nearest) = (spot, distance);
        }
    }
    found
}

/// Takes a walker that is there one step through its stages.
pub fn progress(inputs: &Inputs, index: u32, walker: &mut WalkerRecord, leg: &LegRecord, way: &Way) {
    let [has, asks] = claims(inputs, walker, leg);
    let has_won = asks != NONE && inputs.bids[asks as usize] == bid(index, false);
    let is_there = has != NONE && inputs.spots[has as usize].position.xz().distance(walker.position.xz()) < 2.0 * THERE;
    // One who looks for somewhere to wait counts the way that it goes, and hardly the time, or it would block the rest.
    let lingers = leg.action == WAIT
        && walker.stage == SETTLING
        && chance(walker.position.x.to_bits(), walker.stalled) > (walker.speed / walker.pace.max(1e-3)).max(0.15);
    walker.timer = walker.timer.saturating_sub(u32::from(!lingers));
    match (walker.stage, leg.action) {
        (_, LEAVE) => {}
        (APPROACHING, _) if way.depth < 0.0 => {}
        (APPROACHING, GO) => move_on(walker, leg),
        (APPROACHING, WAIT) if leg.ways != NONE => {
            begin(walker, SETTLING, leg.settling - hash(index ^ walker.dice) % (leg.settling * 3 / 4))
        }
        (APPROACHING, QUEUE) => (walker.stage, walker.spot) = (ASKING, leg.first_spot + leg.spots - 1),
        (APPROACHING, _) => {
            walker.spot = vacancy(inputs, walker, leg);
            begin(walker, if walker.spot == NONE { BUSY } else { ASKING }, duration(walker, leg));
        }
        (ASKING | SETTLING, _) if has_won => (walker.stage, walker.timer, walker.spot) = (SETTLING, PATIENCE, asks),
        (ASKING, SIT) => (walker.stage, walker.spot) = (APPROACHING, NONE),
        (SETTLING, QUEUE) if is_there && has == leg.first_spot => begin(walker, BUSY, duration(walker, leg)),
        (SETTLING, SIT) if is_there => begin(walker, BUSY, duration(walker, leg)),
        (SETTLING, WAIT) if walker.timer == 0 => begin(walker, BUSY, duration(walker, leg)),
        (SETTLING, SIT) | (BUSY, _) if walker.timer == 0 => move_on(walker, leg),
        _ => {}
    }
}

/// The wish of one who walks to a point, and stops there.
fn arrive(walker: &WalkerRecord, point: Vec2) -> Vec2 {
    let offset = point - walker.position.xz();
    // Once it stands, it takes more to move it.
    let slack = if walker.speed > 0.0 { 0.5 * THERE } else { 1.5 * THERE };
    if offset.length() < slack { Vec2::ZERO } else { offset.clamp_length(0.2, 0.6) * (walker.pace / 0.6) }
}

fn go_to_spot(inputs: &Inputs, walker: &mut WalkerRecord, leg: &LegRecord) -> Intent {
    let own = Spot { position: walker.home, facing: walker.home_facing };
    let spot = if leg.action == MEET { own } else { inputs.spots[walker.spot as usize] };
    let (facing, apart) = (unpack_2x16(spot.facing), spot.position.xz().distance(walker.position.xz()));
    // A seat is reached from the front, past the knees of those who sit.
    let aisle = if leg.action == SIT { (1.5 * (apart - 0.5)).clamp(0.0, 0.6) } else { 0.0 };
    let wish = arrive(walker, spot.position.xz() + facing * aisle);
    let is_served = walker.stage == BUSY && wish == Vec2::ZERO && walker.facing.dot(facing) > 0.95;
    walker.gesture = if is_served && walker.timer > RISING { leg.gesture } else { 0 };
    walker.heading = unit_or(wish, walker.heading);
    Intent { wish, look: facing, docks: leg.action == SIT && apart < 0.7, spreads: false }
}

/// Partners walk abreast, wait for each other, and face each other when they stand.
fn keep_company(inputs: &Inputs, index: u32, walker: &mut WalkerRecord, wish: Vec2) -> Intent {
    let alone = Intent { wish, look: Vec2::ZERO, docks: false, spreads: false };
    let Some(other) = inputs.bodies.get(walker.partner as usize).map(|body| neighbour(body, walker)) else {
        return alone;
    };
    let (offset, ahead) = (other.position - walker.position.xz(), walker.heading);
    if other.radius <= 0.0 || !other.is_on_same_floor || offset.length() > 5.0 {
        return alone;
    }
    let aside = ahead.perp_dot(offset);
    let closing = (aside - if aside < 0.0 { -ABREAST } else { ABREAST }).clamp(-0.5, 0.5);
    let together = other.direction.dot(ahead).max(0.0) * (4.0 * other.speed).min(1.0);
    let pull = ahead * (0.4 * offset.dot(ahead)).clamp(-0.4, 0.15) + ahead.perp() * 0.6 * closing;
    if index > walker.partner && other.speed > 0.0 {
        walker.heading = unit_or(ahead.lerp(other.direction, 0.1), ahead);
    }
    Intent {
        wish: wish + pull * (together * wish.length()),
        look: unit_or(offset, Vec2::ZERO),
        docks: false,
        spreads: false,
    }
}

pub fn intend(inputs: &Inputs, index: u32, walker: &mut WalkerRecord, leg: &LegRecord, ground: &Ground) -> Intent {
    let (way, mut wish) = (way_at(inputs, leg.ways, ground), Vec2::ZERO);
    let roams = leg.action == WANDER || leg.action == WAIT && walker.stage == SETTLING;
    walker.gesture = 0;
    if walker.stage == APPROACHING {
        walker.heading = unit_or(way.direction, walker.heading);
        wish = if way.depth < 0.0 {
            unit_or(way.direction + way.direction.perp() * drift(walker), Vec2::ZERO) * walker.pace
        } else {
            Vec2::ZERO
        };
    } else if roams {
        let pauses = leg.action == WANDER && leg.reach == 0.0 && chance(walker.dice, walker.timer / WHIM) < 0.12;
        if !pauses {
            roam(index, walker, leg, ground, &way);
            wish = walker.heading * walker.pace * (0.45 + 0.8 * way.depth).clamp(0.45, 1.0);
        }
    } else if leg.action == MEET || walker.spot != NONE && walker.stage != ASKING {
        return go_to_spot(inputs, walker, leg);
    } else if leg.action == WAIT && way.depth < 0.0 {
        wish = way.direction * (0.3 * walker.pace);
    } else if leg.action == WAIT && walker.timer > RISING {
        walker.gesture = leg.gesture;
    }
    Intent { spreads: leg.action == WAIT && wish == Vec2::ZERO, ..keep_company(inputs, index, walker, wish) }
}
