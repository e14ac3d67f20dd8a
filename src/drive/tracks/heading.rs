//! Which way people face, from where they go.
//!
//! A track is cut into legs of about one step. Sway and noise never make a leg, so they never make a turn.

use std::f32::consts::{PI, TAU};

use glam::DVec2;

use super::track::Point;

/// In metres.
const LEG: f64 = 0.4;
/// Somebody has turned most of the way to a leg's direction after getting this far along it, in metres.
const TURNING: f64 = 0.2;
/// In radians a second.
pub const FASTEST_TURN: f32 = 5.0;
/// Below this many metres a second, a leg may be a shove or a step aside.
const SLOW: f64 = 0.45;

/// The x and y of a yaw in a file's plane, whose y is the world's −z.
pub fn direction(yaw: f32) -> DVec2 {
    DVec2::new(yaw.sin().into(), (-yaw.cos()).into())
}

pub fn yaw_of(way: DVec2) -> f32 {
    if way == DVec2::ZERO { 0.0 } else { way.x.atan2(-way.y) as f32 }
}

/// The same turn, from −π to π.
pub fn short_way(turn: f32) -> f32 {
    (turn + PI).rem_euclid(TAU) - PI
}

/// Whether somebody gets further in a direction, in the next two seconds or by the next row, than a sway would take them.
fn presses_on(points: &[Point], from: Point, along: DVec2) -> bool {
    let later = points.partition_point(|point| point.seconds < from.seconds + 2.0).min(points.len() - 1);
    (points[later].at - from.at).dot(along) > 0.4 * LEG
}

/// Adds one yaw for each point: the facing from it to the next.
pub fn add_yaws(points: &[Point], yaws: &mut Vec<f32>) {
    let mut corners = vec![0];
    for (index, point) in points.iter().enumerate() {
        if point.at.distance(points[corners[corners.len() - 1]].at) >= LEG {
            corners.push(index);
        }
    }
    let (corner, last) = (points[corners[corners.len() - 1]], points[points.len() - 1]);
    if corner.at.distance(last.at) > (SLOW * (last.seconds - corner.seconds)).max(0.25 * LEG) {
        corners.push(points.len() - 1);
    }
    // From a corner to one that is some legs on, or as many as there are.
    let chord = |corner: usize, legs: usize| {
        points[corners[(corner + legs).min(corners.len() - 1)]].at - points[corners[corner]].at
    };
    let (mut yaw, end) = (yaw_of(chord(0, 1)), yaws.len() + points.len());
    for (corner, leg) in corners.windows(2).enumerate() {
        let (leg, way) = (&points[leg[0]..=leg[1]], chord(corner, 1));
        let is_slow = way.length() < 2.0 * LEG && way.length() < SLOW * (leg[leg.len() - 1].seconds - leg[0].seconds);
        // In a queue, people face where they will get to, and not where each shove takes them.
        let aim = if is_slow { chord(corner, 3) } else { way };
        let is_shove = is_slow && aim.length() < 1.5 * LEG && aim.dot(direction(yaw)) < 0.0;
        if corner == 0 && !is_shove {
            yaw = yaw_of(aim);
        }
        // Only new ground counts, and only beyond the reach of a sway, so nobody turns while standing.
        let (along, mut gained) = (way.normalize(), 0.25 * LEG * f64::from(is_slow));
        for pair in leg.windows(2) {
            let step = ((pair[1].at - leg[0].at).dot(along) - gained).max(0.0);
            gained += step;
            let step = if is_slow && step > 0.0 && !presses_on(points, pair[0], along) { 0.0 } else { step };
            let turn =
                if is_shove { 0.0 } else { short_way(yaw_of(aim) - yaw) * (1.0 - (-step / TURNING).exp()) as f32 };
            let most = FASTEST_TURN * (pair[1].seconds - pair[0].seconds).min(1.0) as f32;
            yaw = short_way(yaw + turn.clamp(-most, most));
            yaws.push(yaw);
        }
    }
    yaws.resize(end, yaw);
}
