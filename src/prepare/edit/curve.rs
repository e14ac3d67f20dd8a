//! Finds, adds and drops the keys of one channel, whatever its interpolation.

use std::ops::Range;

use glam::Vec4;

use super::SAME_TIME;
use crate::asset::{Channel, Interpolation, Target};

pub(super) fn value_mut(channel: &mut Channel, key: usize) -> &mut Vec4 {
    let width = channel.interpolation.width();
    &mut channel.values[width * key + width / 2]
}

/// There are two at a jump.
pub(super) fn keys_at(channel: &Channel, time: f32) -> Range<usize> {
    channel.times.partition_point(|&key| key < time - SAME_TIME)
        ..channel.times.partition_point(|&key| key <= time + SAME_TIME)
}

/// Makes these its keys: each an old index, with its new time.
pub(super) fn select(channel: &mut Channel, keys: &[(usize, f32)]) {
    let width = channel.interpolation.width();
    channel.values = keys.iter().flat_map(|&(key, _)| &channel.values[width * key..][..width]).copied().collect();
    channel.times = keys.iter().map(|&(_, time)| time).collect();
}

/// The key that holds at a time. If there is none, one is added that leaves the curve as it was.
pub(super) fn key_for(channel: &mut Channel, time: f32) -> usize {
    let near = keys_at(channel, time);
    if !near.is_empty() {
        return near.clone().rfind(|&key| channel.times[key] <= time).unwrap_or(near.start);
    }
    let (next, value) = (near.start, channel.sample(time.into()));
    if channel.interpolation == Interpolation::Cubic {
        // An outermost key's outer slope has had no effect so far, and must not gain one.
        let slope = if next == 0 || next == channel.times.len() {
            channel.values[(3 * next).saturating_sub(1)] = Vec4::ZERO;
            Vec4::ZERO
        } else {
            slope(channel, next, time)
        };
        channel.values.splice(3 * next..3 * next, [slope, value, slope]);
    } else {
        channel.values.insert(next, value);
    }
    channel.times.insert(next, time);
    next
}

/// Of the spline that ends at key `next`. A rotation's is scaled as its value is, to unit length.
fn slope(channel: &Channel, next: usize, time: f32) -> Vec4 {
    let (start, seconds) = (channel.times[next - 1], channel.times[next] - channel.times[next - 1]);
    let (from, to, t) = (channel.key(next - 1), channel.key(next), (time - start) / seconds);
    let controls = [from + channel.values[3 * next - 1] * seconds / 3.0, to - channel.values[3 * next] * seconds / 3.0];
    // De Casteljau's last two points lie on the tangent.
    let [a, b, c] = [from.lerp(controls[0], t), controls[0].lerp(controls[1], t), controls[1].lerp(to, t)];
    let (before, after) = (a.lerp(b, t), b.lerp(c, t));
    let length = if matches!(channel.target, Target::Rotation(_)) { before.lerp(after, t).length() } else { 1.0 };
    Some(3.0 * (after - before) / (seconds * length)).filter(|slope| slope.is_finite()).unwrap_or_default()
}
