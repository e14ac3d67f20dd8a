//! The legs of an itinerary, as a caller gives them.

use std::ops::RangeInclusive;

use glam::UVec2;

use super::step::record::{GO, LEAVE, LegRecord, MEET, QUEUE, SIT, STEP, WAIT, WANDER};
use crate::error::CrowdError;

/// More than three years of steps.
const FOR_EVER: f32 = (1_u32 << 31) as f32;

/// Some areas that walkers can be sent to, or a queue, or a bench.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GoalId {
    pub(super) owner: u32,
    pub(super) index: u32,
}

/// Some legs, which any number of walkers can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItineraryId {
    pub(super) owner: u32,
    pub(super) first_leg: u32,
}

/// One thing that a walker does. Each draws its own time from a leg's range of seconds, which may be infinite.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Leg {
    action: u32,
    pub(super) goal: Option<GoalId>,
    seconds: RangeInclusive<f32>,
    gesture: u32,
    reach: f32,
}

impl Leg {
    fn new(action: u32, goal: Option<GoalId>, seconds: RangeInclusive<f32>) -> Self {
        Self { action, goal, seconds, gesture: 0, reach: 0.0 }
    }

    /// Walks until it enters a goal.
    pub fn go(goal: GoalId) -> Self {
        Self::new(GO, Some(goal), 0.0..=0.0)
    }

    /// Walks some way into a goal, and stands there. With none, it stands where it is.
    pub fn wait(goal: Option<GoalId>, seconds: RangeInclusive<f32>) -> Self {
        Self::new(WAIT, goal, seconds)
    }

    /// Walks to a goal, and strolls about in it with a pause now and then. With none, it goes wherever the floor does.
    pub fn wander(goal: Option<GoalId>, seconds: RangeInclusive<f32>) -> Self {
        Self::new(WANDER, goal, seconds)
    }

    /// Walks about, and turns back when it is this many metres from where it started.
    pub fn roam(reach: f32, seconds: RangeInclusive<f32>) -> Self {
        Self { reach, ..Self::new(WANDER, None, seconds) }
    }

    /// Goes straight back to where it started, and faces as it did. The walk counts towards the time, so walkers with
    /// [the same luck](super::Walker::luck) meet and part together.
    pub fn meet(seconds: RangeInclusive<f32>) -> Self {
        Self::new(MEET, None, seconds)
    }

    /// Joins [a queue](super::Routes::add_queue) at its back, and is served at its head for that long.
    pub fn queue(queue: GoalId, seconds: RangeInclusive<f32>) -> Self {
        Self::new(QUEUE, Some(queue), seconds)
    }

    /// Takes the nearest free seat of [a bench](super::Routes::add_bench). If there is none, it stands there.
    pub fn sit(bench: GoalId, seconds: RangeInclusive<f32>) -> Self {
        Self::new(SIT, Some(bench), seconds)
    }

    /// Is gone. If more legs follow, it comes in again where it started, once there is room.
    pub fn leave() -> Self {
        Self::new(LEAVE, None, 0.0..=0.0)
    }

    /// What it does while it waits, meets, is served or sits: one of [its kind's gestures](crate::LocomotionOptions), from 1.
    pub fn gesture(self, gesture: u32) -> Self {
        Self { gesture, ..self }
    }

    /// `ways`, the `size` in square metres and `spots` are its goal's.
    pub(super) fn record(
        &self,
        (ways, size): (u32, f32),
        spots: std::ops::Range<u32>,
        next: u32,
    ) -> Result<LegRecord, CrowdError> {
        let Self { action, gesture, reach, .. } = *self;
        let (least, most) = self.seconds.clone().into_inner();
        CrowdError::check(0.0 <= least && least <= most, "a leg's seconds", "0 or more, with the least first")?;
        CrowdError::check(reach.is_finite() && reach >= 0.0, "a reach", "finite, and not negative")?;
        let needs_spots = [QUEUE, SIT].contains(&action);
        CrowdError::check(!needs_spots || !spots.is_empty(), "the goal to queue or to sit at", "a queue or a bench")?;
        let steps = UVec2::from([least, most].map(|seconds| (seconds / STEP).round().min(FOR_EVER) as u32));
        let (first_spot, spots) = (spots.start, if needs_spots { spots.len() as u32 } else { 0 });
        Ok(LegRecord {
            action,
            ways,
            next,
            gesture,
            steps,
            first_spot,
            spots,
            reach,
            settling: (0.8 * size.sqrt() / 1.3 / STEP).clamp(10.0, 400.0) as u32,
        })
    }
}
