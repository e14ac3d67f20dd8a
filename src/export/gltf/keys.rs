//! Fits keys to glTF's rules without changing their curves.

use glam::Vec4;

use crate::asset::{Channel, Interpolation, Target};

/// A channel that never changes.
pub(super) fn constant(target: Target, time: f32, value: Vec4) -> Channel {
    Channel { target, interpolation: Interpolation::Linear, times: vec![time], values: vec![value] }
}

/// Delays a channel, whose times then start at 0 or later and always rise.
///
/// Of several keys at one time, the last stays, and the first moves to the `f32` just before.
pub(super) fn legal(channel: &Channel, delay: f32) -> Channel {
    let times: Vec<_> = channel.times.iter().map(|time| (time + delay).max(0.0)).collect();
    let mut kept: Vec<(f32, usize)> = Vec::with_capacity(times.len());
    for (key, &time) in times.iter().enumerate() {
        let time = if times.get(key + 1) == Some(&time) { time.next_down() } else { time };
        if kept.last().map_or(time >= 0.0, |&(before, _)| time > before) {
            kept.push((time, key));
        }
    }
    // A spline needs two keys.
    if let ([(time, key)], Interpolation::Cubic) = (&kept[..], channel.interpolation) {
        return constant(channel.target, *time, channel.key(*key));
    }
    let each = channel.values.len() / times.len();
    let values = kept.iter().flat_map(|&(_, key)| &channel.values[each * key..][..each]).copied().collect();
    Channel { times: kept.iter().map(|&(time, _)| time).collect(), values, ..*channel }
}

/// The interpolation and the times on which each of several legal channels keeps its curve.
///
/// A spline can follow a line, and either can follow a step if it has a key just before the jump.
pub(super) fn common_keys(channels: &[Channel]) -> (Interpolation, Vec<f32>) {
    let changing = || channels.iter().filter(|channel| channel.times.len() > 1);
    let used = |kind: &Interpolation| changing().any(|channel| channel.interpolation == *kind);
    let kind = [Interpolation::Cubic, Interpolation::Linear].into_iter().find(used).unwrap_or(Interpolation::Step);
    let mut times = Vec::new();
    for channel in changing() {
        times.extend(&channel.times);
        if channel.interpolation == Interpolation::Step && kind != Interpolation::Step {
            times.extend(channel.times[1..].iter().map(|time| time.next_down()));
        }
    }
    if times.is_empty() {
        times.extend(channels.iter().map(|channel| channel.times[0]).reduce(f32::max));
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    (kind, times)
}

/// The values of a channel that is no rotation, at one of the [`common_keys`]: the slope in, the value, the slope out.
pub(super) fn resample(channel: &Channel, time: f32) -> [Vec4; 3] {
    let arriving = channel.times.partition_point(|&key| key < time);
    let leaving = channel.times.partition_point(|&key| key <= time);
    let value = if leaving > arriving { channel.key(arriving) } else { channel.sample(time.into()) };
    [slope(channel, arriving, time), value, slope(channel, leaving, time)]
}

/// Per second, on the stretch that ends at key `next`.
fn slope(channel: &Channel, next: usize, time: f32) -> Vec4 {
    if next == 0 || next == channel.times.len() || channel.interpolation == Interpolation::Step {
        return Vec4::ZERO;
    }
    let seconds = channel.times[next] - channel.times[next - 1];
    // Over a jump at the first instant, the quotient overflows. No time lies inside that stretch.
    let mean = Some((channel.key(next) - channel.key(next - 1)) / seconds).filter(|mean| mean.is_finite());
    let mean = mean.unwrap_or_default();
    if channel.interpolation == Interpolation::Linear {
        return mean;
    }
    let t = (time - channel.times[next - 1]) / seconds;
    let (leaving, arriving) = (channel.values[3 * next - 1], channel.values[3 * next]);
    mean * (6.0 * t * (1.0 - t)) + leaving * ((1.0 - t) * (1.0 - 3.0 * t)) + arriving * (t * (3.0 * t - 2.0))
}
