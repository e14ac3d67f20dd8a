//! Mends the keys of a channel.

use std::collections::HashSet;

use glam::Vec4;

use super::warnings::Warnings;
use crate::asset::{Channel, Target};

/// A quaternion whose length is further than this from 1 is worth a warning. Bytes round by less.
const ROUGHLY_UNIT: f32 = 0.01;

/// A quaternion at unit length, and whether it was far from that. One that is unit already keeps its exact value.
pub(super) fn unit_rotation(quaternion: Vec4) -> Option<(Vec4, bool)> {
    let error = (quaternion.length() - 1.0).abs();
    let unit = if error < 1e-6 { quaternion } else { quaternion.as_dvec4().try_normalize()?.as_vec4() };
    Some((unit, error > ROUGHLY_UNIT))
}

/// Leaves a channel's keys finite and in order, and its rotations unit. `None` if no key is left.
///
/// The channel must have the right number of values for its times.
pub(super) fn repair(mut channel: Channel, clip: &str, warnings: &Warnings) -> Option<Channel> {
    let each = channel.interpolation.width();
    let turns = matches!(channel.target, Target::Rotation(_));
    let mut kept = Vec::with_capacity(channel.times.len());
    let mut scaled = false;
    for (key, (time, values)) in channel.times.iter().zip(channel.values.chunks_exact_mut(each)).enumerate() {
        if turns {
            let Some((unit, far)) = unit_rotation(values[each / 2]) else { continue };
            values[each / 2] = unit;
            scaled |= far;
        }
        if time.is_finite() && values.iter().all(|value| value.is_finite()) {
            kept.push(key);
        }
    }
    if scaled {
        warnings.add("rotations that were not of unit length were normalised, in clips", clip);
    }
    let broken = kept.len() < channel.times.len();
    if broken {
        warnings.add("keys that were not numbers, or not rotations, were left out of clips", clip);
    }
    let unsorted = !kept.is_sorted_by_key(|&key| channel.times[key]);
    if unsorted {
        warnings.add("keys that were out of order were sorted, in clips", clip);
        kept.sort_by(|&a, &b| channel.times[a].total_cmp(&channel.times[b]));
    }
    if broken || unsorted {
        channel.times = kept.iter().map(|&key| channel.times[key]).collect();
        channel.values = kept.iter().flat_map(|&key| &channel.values[each * key..][..each]).copied().collect();
    }
    (!kept.is_empty()).then_some(channel)
}

pub(super) fn keep_last_for_each_target(channels: &mut Vec<Channel>, clip: &str, warnings: &Warnings) {
    let (before, mut seen) = (channels.len(), HashSet::new());
    channels.reverse();
    channels.retain(|channel| seen.insert(channel.target));
    channels.reverse();
    if channels.len() < before {
        warnings.add("only the last of several channels for one target was kept, in clips", clip);
    }
}
