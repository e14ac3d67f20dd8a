//! What playback needs to know of one kind of character.

use super::error::Allowed;
use super::{Play, PlayError};
use crate::asset::{Character, Clip};
use crate::pose::track::{LOOP, ONE, Track, clip_slot};

/// A clip that is a single pose is held, and counts as this long, so that it has an end to reach.
const INSTANT: f32 = 1e-4;
/// Cycles a second. Far past anything visible, and well inside what a track can hold.
const FASTEST: f32 = 1e6;

/// A clip, without its keys.
#[derive(Debug)]
pub(super) struct Timing {
    pub seconds: f32,
}

impl Timing {
    fn new(clip: &Clip) -> Self {
        Self { seconds: clip.seconds() }
    }

    /// The track's rate that plays the clip at some multiple of its own speed.
    pub fn cycles_a_second(&self, rate: f32) -> f32 {
        (rate / self.seconds.max(INSTANT)).clamp(-FASTEST, FASTEST)
    }
}

pub(super) struct Kind {
    pub owner: u32,
    pub clips: Vec<Timing>,
}

impl Kind {
    pub fn new(owner: u32, character: &Character) -> Self {
        Self { owner, clips: character.clips.iter().map(Timing::new).collect() }
    }

    pub fn check_owner(&self, what: &'static str, owner: u32) -> Result<(), PlayError> {
        if owner == self.owner { Ok(()) } else { Err(PlayError::WrongOwner { what }) }
    }

    pub fn check(&self, play: &Play) -> Result<(), PlayError> {
        self.check_owner("clip", play.clip.owner)?;
        Allowed::Finite.check("rate", play.rate)?;
        Allowed::Finite.check("start time", play.start.unwrap_or(0.0))
    }

    /// A base track at the start of a checked play, with no weight yet.
    pub fn track(&self, play: &Play) -> Track {
        let index = play.clip.index as usize;
        let clip = &self.clips[index];
        let hold = play.hold || clip.seconds < INSTANT;
        let cycle = match play.start.map(|start| start / f64::from(clip.seconds.max(INSTANT))) {
            Some(cycle) if hold => cycle,
            Some(cycle) => cycle.rem_euclid(1.0),
            None => f64::from(hold && play.rate < 0.0),
        };
        Track {
            clip: clip_slot(index, false),
            phase: (cycle * ONE) as u32,
            rate: clip.cycles_a_second(play.rate),
            flags: if hold { 0 } else { LOOP },
            weight: 0.0,
            goal: 0.0,
            ..Track::REST
        }
    }
}
