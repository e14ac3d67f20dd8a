//! How a caller asks for a clip.

use crate::pose::track::{ADD_FROM_FIRST, ADD_FROM_REST, REPLACE};

/// A clip of one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    pub(crate) owner: u32,
    /// Into the character's clips.
    pub(crate) index: u32,
}

impl ClipId {
    /// Among the clips of its character.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// A [`Mask`](super::Mask) of one kind of character in one crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaskId {
    pub(crate) owner: u32,
    /// As a track names it, from 1.
    pub(crate) index: u32,
}

/// What to do with the path that a clip takes over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotion {
    /// The pose moves away from the actor's placement, and comes back when the clip loops.
    #[default]
    Keep,
    /// The clip plays in place. The bob and the sway stay.
    Remove,
    /// The clip plays in place, and its path moves and turns the actor. On a layer, this only removes it.
    ///
    /// A gait that was made in place moves the actor at its measured speed, if the actor's graph has it in a state.
    Drive,
}

/// A clip and how to play it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Play {
    pub(super) clip: ClipId,
    pub(super) rate: f32,
    pub(super) hold: bool,
    pub(super) weight: f32,
    pub(super) start: Option<f64>,
    pub(super) root_motion: RootMotion,
}

impl Play {
    /// Loops the clip from its start, at its own speed and with a weight of 1.
    pub fn new(clip: ClipId) -> Self {
        Self { clip, rate: 1.0, hold: false, weight: 1.0, start: None, root_motion: RootMotion::Keep }
    }

    /// 2 is twice as fast, 0 is a still pose, and a negative rate plays backwards.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Plays once, and keeps the last pose. Backwards, it starts from the end.
    pub fn hold(self) -> Self {
        Self { hold: true, ..self }
    }

    /// In a blend, clips count by their share of the weights' sum. On a layer, a weight is from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Starts this long after the clip's start. A loop wraps the time around, and a held clip clamps it.
    pub fn start_at(self, seconds: f64) -> Self {
        Self { start: Some(seconds), ..self }
    }

    /// By default it is kept.
    pub fn root_motion(self, root_motion: RootMotion) -> Self {
        Self { root_motion, ..self }
    }
}

impl From<ClipId> for Play {
    fn from(clip: ClipId) -> Self {
        Self::new(clip)
    }
}

/// A clip that plays over the base pose, as strongly as its [`Play::weight`] says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Layer {
    pub(super) play: Play,
    /// One of a track's layer flags.
    pub(super) mode: u32,
    pub(super) mask: Option<MaskId>,
}

impl Layer {
    /// Replaces the pose below it.
    pub fn replace(play: impl Into<Play>) -> Self {
        Self { play: play.into(), mode: REPLACE, mask: None }
    }

    /// Adds the change since the clip's first frame.
    pub fn add(play: impl Into<Play>) -> Self {
        Self { play: play.into(), mode: ADD_FROM_FIRST, mask: None }
    }

    /// Adds the clip's difference from the rest pose.
    pub fn add_from_rest(play: impl Into<Play>) -> Self {
        Self { play: play.into(), mode: ADD_FROM_REST, mask: None }
    }

    /// Covers only some joints.
    pub fn mask(self, mask: MaskId) -> Self {
        Self { mask: Some(mask), ..self }
    }
}
