//! Turns poses that are worked out one by one into channels.

use glam::{Affine3A, Quat, Vec4};

use super::{Channel, Clip, Interpolation, Target, Transform};

/// Samples in a second, where keys are too far apart to stand for the motion between them.
const RATE: f32 = 30.0;
/// The most pieces between two keys. However long it lasts, the motion there is one cubic curve or half a turn.
const MOST_PIECES: usize = 120;

/// Times at which straight keys can stand in for some channels of a clip. One is there twice where a channel jumps.
pub(crate) fn times<'a>(clip: &Clip, channels: impl Iterator<Item = &'a Channel> + Clone) -> Vec<f32> {
    let inside = |time: &f32| clip.start < *time && *time <= clip.end;
    let mut keys: Vec<f32> = channels.clone().flat_map(|it| it.times.iter().copied()).filter(inside).collect();
    keys.push(clip.end);
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    let mut jumps = Vec::new();
    for channel in channels {
        let doubled =
            channel.times.array_windows().filter(|[a, b]| a == b || channel.interpolation == Interpolation::Step);
        let differs = |&time: &f32| channel.sample(time.into()) != channel.sample_before(time.into());
        jumps.extend(doubled.map(|&[_, time]| time).filter(differs));
    }
    jumps.sort_by(f32::total_cmp);
    let mut times = vec![clip.start];
    for to in keys.into_iter().filter(inside) {
        let from = times[times.len() - 1];
        let pieces = (((to - from) * RATE - 0.5).ceil() as usize).min(MOST_PIECES);
        times.extend((1..pieces).map(|piece| (from + (to - from) * piece as f32 / pieces as f32).min(to)));
        times.extend(std::iter::repeat_n(to, 1 + usize::from(jumps.binary_search_by(|it| it.total_cmp(&to)).is_ok())));
    }
    times
}

/// The moments at which to sample for those times: the first of two is just before the second.
pub(crate) fn moments(times: &[f32]) -> impl Iterator<Item = f64> {
    let moment =
        |(index, &time): (usize, &f32)| if times.get(index + 1) == Some(&time) { time.next_down() } else { time };
    times.iter().enumerate().map(moment).map(f64::from)
}

/// A joint's translation, rotation and scale, from one transform for each time.
pub(crate) fn channels(joint: usize, times: &[f32], locals: &[Transform]) -> [Channel; 3] {
    let channel = |target, part: fn(&Transform) -> Vec4| {
        let values = locals.iter().map(part).collect();
        Channel { target, interpolation: Interpolation::Linear, times: times.to_vec(), values }
    };
    [
        channel(Target::Translation(joint), |local| local.translation.extend(0.0)),
        channel(Target::Rotation(joint), |local| local.rotation.normalize().into()),
        channel(Target::Scale(joint), |local| local.scale.extend(0.0)),
    ]
}

/// The rotation of a matrix, whatever its scale.
pub(crate) fn rotation(matrix: &Affine3A) -> Quat {
    let rotation = matrix.to_scale_rotation_translation().1.normalize();
    if rotation.is_finite() { rotation } else { Quat::IDENTITY }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_sampled_at_30_hz_until_that_would_show_nothing_new() {
        for (seconds, samples) in [(1.0, 31), (4.0, 121), (14_000.0, 121)] {
            let (target, interpolation) = (Target::Translation(0), Interpolation::Linear);
            let slide = Channel { target, interpolation, times: vec![0.0, seconds], values: vec![Vec4::ZERO, Vec4::X] };
            let clip = Clip::new("slide", vec![slide]);
            assert_eq!(times(&clip, clip.channels.iter()).len(), samples);
        }
    }
}
