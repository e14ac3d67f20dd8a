//! From what a walker wants and who is near to its next step. The twin of `shaders/sim/stride.wgsl`.

use glam::{Vec2, Vec3};

use super::avoid::avoid;
use super::ground::{Ground, ground_at};
use super::inputs::Inputs;
use super::itinerary::Intent;
use super::node::pace_on;
use super::record::{STEP, WalkerRecord, chance, unit_or};

/// No walker's centre comes nearer to a wall, unless it sits down.
const NEAREST_WALL: f32 = 0.13;
/// One comes in when nobody's edge is nearer to its own.
const ROOM_TO_ENTER: f32 = 0.2;
/// In metres a second, each second.
const ACCELERATION: f32 = 2.2;
/// One who is held up for this many steps edges forwards at this speed, and tries this side and that.
const FRUSTRATION: f32 = 16.0;
const CREEP: f32 = 0.25;
/// After this many, it gives way now and then, which breaks the arch across a door.
const RESIGNATION: u32 = 100;

/// The share of their speed that people keep at a density, by Weidmann's curve. That would let only 1.2 a second
/// through each metre of a door, so above 2 to the square metre it is eased.
fn pace_among(density: f32) -> f32 {
    (1.0 - (-1.913 * (1.0 / density.max(0.1) - 1.0 / 5.4)).exp()).max((0.9 - 0.17 * density).clamp(0.15, 0.44))
}

/// Turns a direction some of the way towards another.
fn turn(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    let aside = from.perp_dot(to);
    let aside = if from.dot(to) > 0.0 {
        aside
    } else if aside < 0.0 {
        -1.0
    } else {
        1.0
    };
    unit_or(from + from.perp() * (share * aside), Vec2::Y)
}

/// One whose way in is blocked tries another place near it. No wall can be between two whose clear circles overlap.
fn try_nearby(inputs: &Inputs, index: u32, walker: &mut WalkerRecord) {
    let offset =
        Vec3::new(chance(index, 2 * walker.stalled) - 0.5, 0.0, chance(index, 2 * walker.stalled + 1) - 0.5) * 3.0;
    let [own, other] = [walker.home, walker.home + offset].map(|point| ground_at(inputs, point));
    let is_clear = other.clearance > walker.radius && offset.length() < own.clearance + other.clearance - 0.2;
    walker.position = if is_clear { (walker.home + offset).with_y(other.height) } else { walker.home };
}

/// It goes the way that the last step chose, and chooses that of the next.
pub fn take_stride(inputs: &Inputs, index: u32, walker: &mut WalkerRecord, ground: &Ground, intent: &Intent) {
    let (crowding, direction) = (avoid(inputs, index, walker, intent.wish, intent.spreads), walker.direction);
    let (pace, ahead) = (intent.wish.length(), unit_or(intent.wish, Vec2::ZERO));
    if !walker.is_present() {
        walker.passages += u32::from(crowding.room > ROOM_TO_ENTER);
        (walker.direction, walker.speed) = (unit_or(ahead, direction), 0.0);
        (walker.facing, walker.moved) = (walker.direction, Vec3::ZERO);
        walker.stalled = if walker.is_present() { 0 } else { walker.stalled + 1 };
        if walker.stalled > 20 {
            try_nearby(inputs, index, walker);
        }
        return;
    }

    let frustration = (walker.stalled as f32 / FRUSTRATION).min(1.0);
    let unrest = 0.35 * frustration * (2.0 * chance(index, walker.stalled / 12) - 1.0);
    let gives_way = walker.stalled > RESIGNATION && chance(!index, walker.stalled / 16) < 0.2;
    let pull = if gives_way { Vec2::ZERO } else { ahead + ahead.perp() * (crowding.sidestep + unrest) };
    let gap = if intent.docks { 1.0 } else { ground.clearance - walker.radius };
    let push =
        if intent.docks { Vec2::ZERO } else { crowding.push + ground.away * (0.63 * (-gap / 0.07).min(2.0).exp()) };
    // Against a wall it slides along.
    let sliding = (-(pull + push).dot(ground.away)).max(0.0) * (0.7 - gap / 0.06).clamp(0.0, 1.1);
    let aim = unit_or(pull + push + ground.away * sliding, direction);

    let onwards = pace * pace_on(ground.slope.dot(direction)) * (1.0 + direction.dot(ahead)).clamp(0.26, 1.0);
    // One who stands moves only for those who press, and not for a wall that it leans on.
    let wanted = if pace > 0.0 {
        onwards
    } else {
        (1.5 * (push.length() - 0.2 - 0.5 * (1.0 - gap / 0.1).clamp(0.0, 1.0))).clamp(0.0, 0.5)
    };
    let wanted = (wanted * (0.5 + direction.dot(aim)).clamp(0.0, 1.0)).min(walker.pace * pace_among(crowding.density));
    let allowed = crowding.headway.max(CREEP * frustration).min(crowding.safe).min(walker.speed + ACCELERATION * STEP);
    let speed = wanted.min(allowed);

    let forwards = Vec3::new(direction.x, 0.0, direction.y);
    let reached = walker.position + forwards * (speed * STEP);
    let (landing, nearest) = (ground_at(inputs, reached), if intent.docks { 0.0 } else { NEAREST_WALL });
    // A node knows one wall, so in a corner the next node is asked too. From a wall that is too near, one may edge away.
    let allows = |ground: &Ground, back: f32| {
        let leaving = direction.dot(ground.away);
        ground.clearance - back * leaving >= nearest || leaving > 0.0 && speed < 1.0
    };
    let moves = speed > 0.0
        && allows(&landing, 0.0)
        && (intent.docks || allows(&ground_at(inputs, reached + forwards * 0.1), 0.1));
    let reached = if moves { reached.with_y(landing.height) } else { walker.position };
    (walker.moved, walker.position, walker.speed) =
        (reached - walker.position, reached, if moves { speed } else { 0.0 });
    walker.stalled = if walker.speed < 0.15 * pace { walker.stalled + 1 } else { 0 };
    walker.direction = unit_or(direction.lerp(aim, if walker.speed < 0.1 { 0.53 } else { 0.3 }), aim);

    // A body follows its steps when they are brisk and not backwards, and else keeps to where it wants to go.
    let briskness = ((walker.speed - 0.15) * 2.5).clamp(0.0, 1.0) * (1.0 + 2.0 * direction.dot(ahead)).clamp(0.0, 1.0);
    let at_rest = if pace > 0.0 && !intent.docks { ahead } else { unit_or(intent.look, walker.facing) };
    let share = if walker.stalled > 0 { 0.06 } else { 0.22 };
    walker.facing = turn(walker.facing, unit_or(at_rest.lerp(direction, briskness), direction), share);
}
