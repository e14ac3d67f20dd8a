//! One clip's clock and weight, as functions of time. The twin of `shaders/record/track.wgsl`.

use bytemuck::{Pod, Zeroable};

/// Tracks that blend into the base pose.
pub(crate) const BASE_TRACKS: usize = 8;
/// Layers over the base pose.
pub(crate) const LAYERS: usize = 4;
/// All of an actor's tracks. A layer has two while one clip fades into another.
pub(crate) const TRACKS: usize = BASE_TRACKS + 2 * LAYERS;

/// Every kind of character has this clip slot, which holds the rest pose.
pub(crate) const REST_CLIP: u32 = 0;

/// The slot of one of a character's clips, either as it is or with its root motion removed.
pub(crate) fn clip_slot(clip: usize, in_place: bool) -> u32 {
    1 + 2 * clip as u32 + u32::from(in_place)
}

/// The arguments that [`clip_slot`] had. `None` for [`REST_CLIP`].
pub(crate) fn slot_clip(slot: u32) -> Option<(usize, bool)> {
    slot.checked_sub(1).map(|own| (own as usize / 2, own % 2 == 1))
}

/// The phase wraps around. Without this flag it stops at either end.
pub(crate) const LOOP: u32 = 1;
/// A layer that replaces the pose below it, as far as its weight and mask say.
pub(crate) const REPLACE: u32 = 2;
/// A layer that adds the change since its clip's first frame.
pub(crate) const ADD_FROM_FIRST: u32 = 4;
/// A layer that adds its clip's difference from the rest pose.
pub(crate) const ADD_FROM_REST: u32 = 8;
/// Any of these makes a track a layer. The others are base tracks, and come first.
pub(crate) const LAYER: u32 = REPLACE | ADD_FROM_FIRST | ADD_FROM_REST;

/// One whole cycle, in the units of a phase, and one second in those of a [`Time`].
pub(crate) const ONE: f64 = 4_294_967_296.0;

/// A moment or a duration: seconds in 32.32 fixed point, which is as fine after years as at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Time(pub i64);

impl Time {
    /// Saturates at about 68 years either way.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * ONE).round() as i64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / ONE
    }

    pub fn since(self, earlier: Self) -> Self {
        Self(self.0.wrapping_sub(earlier.0))
    }

    pub fn after(self, seconds: f64) -> Self {
        Self(self.0.saturating_add(Self::from_seconds(seconds).0))
    }

    /// By any count of its units, and no further than a clock reaches.
    pub fn moved_by(self, units: i64) -> Self {
        Self(self.0.saturating_add(units).clamp(i64::MIN / 2, i64::MAX / 2))
    }

    /// The fraction and the whole seconds, as a shader reads them.
    pub fn words(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }
}

/// A clip that an actor plays. Its phase and weight are those at the record's time.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Track {
    /// Among the clip slots of the actor's kind: see [`clip_slot`].
    pub clip: u32,
    /// From 0 at the clip's start to `u32::MAX` at its end.
    pub phase: u32,
    /// Cycles a second, of either sign, and under 2³¹.
    pub rate: f32,
    pub flags: u32,
    /// Base tracks count by their share of the sum, which must stay above 0. A layer's goes from 0 to 1.
    pub weight: f32,
    /// The weight goes here in a straight line, and stays.
    pub goal: f32,
    /// Seconds until the weight is at its goal.
    pub fade: f32,
    /// Among the masks of the actor's kind, from 1. With 0 a layer covers every joint.
    pub mask: u32,
}

impl Track {
    /// All that an actor plays until it is told otherwise.
    pub const REST: Self =
        Self { clip: REST_CLIP, phase: 0, rate: 0.0, flags: 0, weight: 1.0, goal: 1.0, fade: 0.0, mask: 0 };

    pub fn is_additive(&self) -> bool {
        self.flags & (ADD_FROM_FIRST | ADD_FROM_REST) != 0
    }
}

/// How far a rate goes in some time, less the whole cycles. It is all in integers, so it never gets coarser.
pub(crate) fn cycles(rate: f32, elapsed: Time) -> u32 {
    let fixed = (f64::from(rate.abs()) * ONE) as u64;
    let forward = (fixed.wrapping_mul(elapsed.0 as u64) >> 32) as u32;
    if rate < 0.0 { forward.wrapping_neg() } else { forward }
}

/// A track's phase, some time after its record's.
pub(crate) fn phase_at(track: &Track, elapsed: Time) -> u32 {
    let wrapped = track.phase.wrapping_add(cycles(track.rate, elapsed));
    if track.flags & LOOP != 0 {
        return wrapped;
    }
    // The float is only trusted to say which cycle the exact phase is in.
    let rough = track.phase as f32 / ONE as f32 + track.rate * elapsed.seconds() as f32;
    let cycle = rough - wrapped as f32 / ONE as f32;
    if cycle > 0.5 {
        u32::MAX
    } else if cycle < -0.5 {
        0
    } else {
        wrapped
    }
}

/// A track's weight, some time after its record's.
pub(crate) fn weight_at(track: &Track, elapsed: Time) -> f32 {
    ramp(track.weight, track.goal, track.fade, elapsed)
}

/// A value on its way from `start` to `goal`, which takes `fade` seconds.
pub(crate) fn ramp(start: f32, goal: f32, fade: f32, elapsed: Time) -> f32 {
    let seconds = (elapsed.seconds() as f32).max(0.0);
    if seconds >= fade { goal } else { start + (goal - start) * (seconds / fade) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phase(flags: u32, start: f64, rate: f32, seconds: f64) -> f64 {
        let track = Track { phase: (start * ONE) as u32, rate, flags, ..Track::REST };
        f64::from(phase_at(&track, Time::from_seconds(seconds))) / ONE
    }

    #[test]
    fn a_loop_wraps_in_both_directions() {
        assert_eq!(phase(LOOP, 0.25, 1.5, 3.0), 0.75);
        assert_eq!(phase(LOOP, 0.25, -0.5, 1.0), 0.75);
        assert_eq!(phase(LOOP, 0.25, 0.5, -1.0), 0.75);
    }

    #[test]
    fn a_held_clip_stops_at_the_end_that_it_runs_into() {
        assert_eq!(phase(0, 0.25, 0.5, 1.0), 0.75);
        assert_eq!(phase(0, 0.25, 0.5, 1.5), f64::from(u32::MAX) / ONE);
        assert_eq!(phase(0, 0.25, 0.5, 3e6), f64::from(u32::MAX) / ONE);
        assert_eq!(phase(0, 0.25, -0.5, 0.6), 0.0);
    }

    #[test]
    fn a_frame_advances_the_phase_as_evenly_after_30_days_as_at_the_start() {
        for start in [0.0, 30.0 * 86_400.0] {
            for frame in 0..200 {
                let at = |frame: i32| phase(LOOP, 0.0, 0.7, start + f64::from(frame) / 144.0);
                assert!(((at(frame + 1) - at(frame)).rem_euclid(1.0) - 0.7 / 144.0).abs() < 1e-8);
            }
        }
    }

    #[test]
    fn a_ramp_is_straight_and_holds_at_both_ends() {
        let at = |seconds| ramp(1.0, 0.5, 2.0, Time::from_seconds(seconds));
        assert_eq!([-1.0, 0.0, 1.0, 2.0, 9.0].map(at), [1.0, 1.0, 0.75, 0.5, 0.5]);
    }
}
