// From what a walker wants and who is near to its next step. Its twin, src/sim/step/stride.rs, describes each number.

import super::avoid::avoid;
import super::ground::{Ground, ground_at, pace_on};
import super::itinerary::Intent;
import super::record::{STEP, chance, is_present, perp, perp_dot, unit_or, walker};

const NEAREST_WALL = 0.13;
const ROOM_TO_ENTER = 0.2;
const ACCELERATION = 2.2;
const FRUSTRATION = 16.0;
const CREEP = 0.25;
const RESIGNATION = 100u;

fn pace_among(density: f32) -> f32 {
    return max(1.0 - exp(-1.913 * (1.0 / max(density, 0.1) - 1.0 / 5.4)), clamp(0.9 - 0.17 * density, 0.15, 0.44));
}

fn turn(start: vec2f, to: vec2f, share: f32) -> vec2f {
    let aside = perp_dot(start, to);
    return unit_or(start + perp(start) * (share * select(select(1.0, -1.0, aside < 0.0), aside, dot(start, to) > 0.0)), vec2f(0.0, 1.0));
}

// One whose way in is blocked tries another place near it. No wall can be between two whose clear circles overlap.
fn try_nearby(index: u32) {
    let offset = vec3f(chance(index, 2u * walker.stalled) - 0.5, 0.0, chance(index, 2u * walker.stalled + 1u) - 0.5) * 3.0;
    let point = walker.home + offset;
    let other = ground_at(point);
    let is_clear = other.clearance > walker.radius && length(offset) < ground_at(walker.home).clearance + other.clearance - 0.2;
    walker.position = select(walker.home, vec3f(point.x, other.height, point.z), is_clear);
}

// It goes the way that the last step chose, and chooses that of the next.
fn take_stride(index: u32, ground: Ground, intent: Intent) {
    let crowding = avoid(index, intent.wish, intent.spreads);
    let direction = walker.direction;
    let pace = length(intent.wish);
    let ahead = unit_or(intent.wish, vec2f());
    if !is_present() {
        walker.passages += u32(crowding.room > ROOM_TO_ENTER);
        walker.direction = unit_or(ahead, direction);
        walker.speed = 0.0;
        walker.facing = walker.direction;
        walker.moved = vec3f();
        walker.stalled = select(walker.stalled + 1u, 0u, is_present());
        if walker.stalled > 20u {
            try_nearby(index);
        }
        return;
    }

    let frustration = min(f32(walker.stalled) / FRUSTRATION, 1.0);
    let unrest = 0.35 * frustration * (2.0 * chance(index, walker.stalled / 12u) - 1.0);
    let gives_way = walker.stalled > RESIGNATION && chance(~index, walker.stalled / 16u) < 0.2;
    let pull = select(ahead + perp(ahead) * (crowding.sidestep + unrest), vec2f(), gives_way);
    let gap = select(ground.clearance - walker.radius, 1.0, intent.docks);
    let push = select(crowding.push + ground.away * (0.63 * exp(min(-gap / 0.07, 2.0))), vec2f(), intent.docks);
    // Against a wall it slides along.
    let sliding = max(-dot(pull + push, ground.away), 0.0) * clamp(0.7 - gap / 0.06, 0.0, 1.1);
    let aim = unit_or(pull + push + ground.away * sliding, direction);

    let onwards = pace * pace_on(dot(ground.slope, direction)) * clamp(1.0 + dot(direction, ahead), 0.26, 1.0);
    // One who stands moves only for those who press, and not for a wall that it leans on.
    let unhindered = select(clamp(1.5 * (length(push) - 0.2 - 0.5 * saturate(1.0 - gap / 0.1)), 0.0, 0.5), onwards, pace > 0.0);
    let wanted = min(unhindered * saturate(0.5 + dot(direction, aim)), walker.pace * pace_among(crowding.density));
    let allowed = min(min(max(crowding.headway, CREEP * frustration), crowding.safe), walker.speed + ACCELERATION * STEP);
    let speed = min(wanted, allowed);

    let forwards = vec3f(direction.x, 0.0, direction.y);
    let stepped = walker.position + forwards * (speed * STEP);
    let landing = ground_at(stepped);
    let beyond = ground_at(stepped + forwards * 0.1);
    // A node knows one wall, so in a corner the next node is asked too. From a wall that is too near, one may edge away.
    let leaving = direction * mat2x2f(landing.away, beyond.away);
    let is_clear = vec2f(landing.clearance, beyond.clearance - 0.1 * leaving.y) >= vec2f(select(NEAREST_WALL, 0.0, intent.docks));
    let escapes = speed < 1.0;
    let moves = speed > 0.0 && (is_clear.x || (escapes && leaving.x > 0.0)) && (intent.docks || is_clear.y || (escapes && leaving.y > 0.0));
    let reached = select(walker.position, vec3f(stepped.x, landing.height, stepped.z), moves);
    walker.moved = reached - walker.position;
    walker.position = reached;
    walker.speed = select(0.0, speed, moves);
    walker.stalled = select(0u, walker.stalled + 1u, walker.speed < 0.15 * pace);
    walker.direction = unit_or(mix(direction, aim, select(0.3, 0.53, walker.speed < 0.1)), aim);

    // A body follows its steps when they are brisk and not backwards, and else keeps to where it wants to go.
    let briskness = saturate((walker.speed - 0.15) * 2.5) * saturate(1.0 + 2.0 * dot(direction, ahead));
    let at_rest = select(unit_or(intent.look, walker.facing), ahead, pace > 0.0 && !intent.docks);
    walker.facing = turn(walker.facing, unit_or(mix(at_rest, direction, briskness), direction), select(0.22, 0.06, walker.stalled > 0u));
}
