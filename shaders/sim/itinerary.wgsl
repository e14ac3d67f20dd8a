// What a walker wants, as it goes through its legs. Its twin is src/sim/step/itinerary.rs.

import super::ground::{Ground, Way, way_at};
import super::neighbours::{bodies, neighbour};
import super::record::{
    APPROACHING, ASKING, BUSY, GO, LEAVE, LegRecord, MEET, NONE, QUEUE, SETTLING, SIT, Spot, WAIT, WANDER, chance, hash,
    heads, legs, perp, perp_dot, spots, unit_or, walker, world,
};

const WHIM = 64u;
const PATIENCE = 600u;
const RISING = 14u;
const SHUFFLE = 1.0;
const THERE = 0.12;
const MEANDER = 22.0;
const ABREAST = 0.66;

struct Intent {
    wish: vec2f,
    look: vec2f,
    docks: bool,
    spreads: bool,
}

// Its place among the heads.
fn bids_for(spot: u32) -> u32 {
    return world.buckets.x * world.buckets.y + spot;
}

// A spot goes to the highest bid. Whoever has it outbids all who ask.
fn bid(index: u32, has_it: bool) -> u32 {
    return (~index & 0x7fffffffu) | select(0u, 0x80000000u, has_it);
}

fn distance_to_spot() -> f32 {
    return distance(spots[select(walker.spot, 0u, walker.spot == NONE)].position.xz, walker.position.xz);
}

// The spot that it has and the one that it asks for. Either may be NONE.
fn claims(leg: LegRecord) -> vec2u {
    // One who joins gets to the back first, so that the next doesn't end up before it.
    let shuffle = select(SHUFFLE, 2.0 * THERE, walker.spot + 1u == leg.first_spot + leg.spots);
    let moves_up = leg.action == QUEUE && walker.spot > leg.first_spot && distance_to_spot() < shuffle;
    let has_none = walker.spot == NONE || walker.stage == ASKING;
    return select(vec2u(walker.spot, select(NONE, walker.spot - 1u, moves_up)), vec2u(NONE, walker.spot), has_none);
}

fn begin(stage: u32, timer: u32) {
    walker.stage = stage;
    walker.timer = timer;
}

fn move_on(leg: LegRecord) {
    walker.leg = leg.next;
    walker.spot = NONE;
    walker.dice = hash(walker.dice) + 1u;
    begin(APPROACHING, 0u);
}

fn turn_from(inwards: vec2f, urgency: f32, until: f32) -> f32 {
    return urgency * max(until - dot(walker.heading, inwards), 0.0) * select(1.0, -1.0, perp_dot(walker.heading, inwards) < 0.0);
}

// Turns its heading away from walls and the goal's edge, when it is held up, and now and then at a whim.
fn roam(index: u32, leg: LegRecord, ground: Ground, way: Way) {
    let homewards = walker.home.xz - walker.position.xz;
    let strayed = select(0.0, saturate(length(homewards) - leg.reach), leg.reach > 0.0);
    let whim = 2.0 * chance(index ^ walker.dice, walker.timer / WHIM) - 1.0;
    let turning = 0.02 * whim * whim * whim * (1.0 - strayed)
        + select(0.0, 0.1, walker.stalled > 10u)
        + turn_from(ground.away, 0.2 * saturate(1.0 - ground.clearance), 0.45)
        + turn_from(way.direction, 0.2 * min(1.0 - way.depth, 1.0), clamp(0.9 - 1.3 * way.depth, 0.25, 0.9))
        + turn_from(unit_or(homewards, walker.heading), 0.07 * strayed, 0.8);
    walker.heading = unit_or(walker.heading + perp(walker.heading) * turning, vec2f(0.0, 1.0));
}

// How far beside the shortest way it aims. That swings slowly as it goes, so a stream spreads over the room that it has.
// One who is slowed by others keeps to its line.
fn drift() -> f32 {
    let swing = fract(distance(walker.position, walker.home) / MEANDER + chance(walker.dice, 1u));
    return (0.04 + 0.2 * (4.0 * abs(swing - 0.5) - 1.0)) * max(2.5 * walker.speed / max(walker.pace, 1e-3) - 1.5, 0.0);
}

// The nearest of a leg's spots that nobody bids for.
fn vacancy(leg: LegRecord) -> u32 {
    var found = NONE;
    var nearest = 1e30;
    for (var spot = leg.first_spot; spot < leg.first_spot + leg.spots; spot++) {
        let offset = spots[spot].position - walker.position;
        if atomicLoad(&heads[bids_for(spot)]) == 0u && dot(offset, offset) < nearest {
            found = spot;
            nearest = dot(offset, offset);
        }
    }
    return found;
}

// Takes a walker that is there one step through its stages.
fn progress(index: u32, leg: LegRecord, way: Way) {
    let claimed = claims(leg);
    let has_won = claimed.y != NONE && atomicLoad(&heads[bids_for(claimed.y)]) == bid(index, false);
    let is_there = claimed.x != NONE && distance_to_spot() < 2.0 * THERE;
    let duration = leg.steps.x + hash(walker.dice) % (leg.steps.y - leg.steps.x + 1u);
    let stage = walker.stage;
    // One who looks for somewhere to wait counts the way that it goes, and hardly the time, or it would block the rest.
    let lingers = leg.action == WAIT && stage == SETTLING && chance(bitcast<u32>(walker.position.x), walker.stalled) > max(walker.speed / max(walker.pace, 1e-3), 0.15);
    walker.timer -= u32(walker.timer > 0u && !lingers);
    if leg.action == LEAVE || (stage == APPROACHING && way.depth < 0.0) {
        return;
    } else if stage == APPROACHING && leg.action == GO {
        move_on(leg);
    } else if stage == APPROACHING && leg.action == WAIT && leg.ways != NONE {
        begin(SETTLING, leg.settling - hash(index ^ walker.dice) % (leg.settling * 3u / 4u));
    } else if stage == APPROACHING && leg.action == QUEUE {
        walker.stage = ASKING;
        walker.spot = leg.first_spot + leg.spots - 1u;
    } else if stage == APPROACHING {
        walker.spot = vacancy(leg);
        begin(select(ASKING, BUSY, walker.spot == NONE), duration);
    } else if stage != BUSY && has_won {
        begin(SETTLING, PATIENCE);
        walker.spot = claimed.y;
    } else if stage == ASKING && leg.action == SIT {
        walker.stage = APPROACHING;
        walker.spot = NONE;
    } else if stage == SETTLING && select(is_there && (leg.action == SIT || claimed.x == leg.first_spot), walker.timer == 0u, leg.action == WAIT) {
        begin(BUSY, duration);
    } else if walker.timer == 0u && (stage == BUSY || leg.action == SIT) {
        move_on(leg);
    }
}

// The wish of one who walks to a point, and stops there.
fn arrive(point: vec2f) -> vec2f {
    let offset = point - walker.position.xz;
    // Once it stands, it takes more to move it.
    let slack = select(1.5, 0.5, walker.speed > 0.0) * THERE;
    return select(unit_or(offset, vec2f()) * clamp(length(offset), 0.2, 0.6) * (walker.pace / 0.6), vec2f(), length(offset) < slack);
}

fn go_to_spot(leg: LegRecord) -> Intent {
    var spot = Spot(walker.home, walker.home_facing);
    if leg.action != MEET {
        spot = spots[walker.spot];
    }
    let facing = unpack2x16snorm(spot.facing);
    let apart = distance(spot.position.xz, walker.position.xz);
    // A seat is reached from the front, past the knees of those who sit.
    let aisle = select(0.0, clamp(1.5 * (apart - 0.5), 0.0, 0.6), leg.action == SIT);
    let wish = arrive(spot.position.xz + facing * aisle);
    let is_served = walker.stage == BUSY && all(wish == vec2f()) && dot(walker.facing, facing) > 0.95;
    walker.gesture = select(0u, leg.gesture, is_served && walker.timer > RISING);
    walker.heading = unit_or(wish, walker.heading);
    return Intent(wish, facing, leg.action == SIT && apart < 0.7, false);
}

// Partners walk abreast, wait for each other, and face each other when they stand.
fn keep_company(index: u32, wish: vec2f) -> Intent {
    let other = neighbour(bodies[select(walker.partner, index, walker.partner == NONE)]);
    let offset = other.position - walker.position.xz;
    let ahead = walker.heading;
    if walker.partner == NONE || other.radius <= 0.0 || !other.is_on_same_floor || length(offset) > 5.0 {
        return Intent(wish, vec2f(), false, false);
    }
    let aside = perp_dot(ahead, offset);
    let closing = clamp(aside - select(ABREAST, -ABREAST, aside < 0.0), -0.5, 0.5);
    let together = max(dot(other.direction, ahead), 0.0) * min(4.0 * other.speed, 1.0);
    let pull = ahead * clamp(0.4 * dot(offset, ahead), -0.4, 0.15) + perp(ahead) * 0.6 * closing;
    if index > walker.partner && other.speed > 0.0 {
        walker.heading = unit_or(mix(ahead, other.direction, 0.1), ahead);
    }
    return Intent(wish + pull * (together * length(wish)), unit_or(offset, vec2f()), false, false);
}

fn intend(index: u32, leg: LegRecord, ground: Ground) -> Intent {
    let way = way_at(leg.ways, ground);
    let roams = leg.action == WANDER || (leg.action == WAIT && walker.stage == SETTLING);
    var wish = vec2f();
    walker.gesture = 0u;
    if walker.stage == APPROACHING {
        walker.heading = unit_or(way.direction, walker.heading);
        wish = select(vec2f(), unit_or(way.direction + perp(way.direction) * drift(), vec2f()) * walker.pace, way.depth < 0.0);
    } else if roams {
        if !(leg.action == WANDER && leg.reach == 0.0 && chance(walker.dice, walker.timer / WHIM) < 0.12) {
            roam(index, leg, ground, way);
            wish = walker.heading * walker.pace * clamp(0.45 + 0.8 * way.depth, 0.45, 1.0);
        }
    } else if leg.action == MEET || (walker.spot != NONE && walker.stage != ASKING) {
        return go_to_spot(leg);
    } else if leg.action == WAIT && way.depth < 0.0 {
        wish = way.direction * (0.3 * walker.pace);
    } else if leg.action == WAIT && walker.timer > RISING {
        walker.gesture = leg.gesture;
    }
    var intent = keep_company(index, wish);
    intent.spreads = leg.action == WAIT && all(wish == vec2f());
    return intent;
}
