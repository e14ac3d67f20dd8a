//! What playback needs to know of one kind of character.

use std::sync::Arc;

use glam::Vec2;

use crate::asset::{Character, Clip, ClipEvent};
use crate::error::CrowdError;
use crate::graph::allowed::Allowed;
use crate::graph::machine::Rules;
use crate::graph::{Graph, Play, PlayError, RootMotion};
use crate::pose::root_motion::RootPath;
use crate::pose::track::{LOOP, ONE, Track, clip_slot, slot_clip};

/// A clip that is a single pose is held, and counts as this long, so that it has an end to reach.
const INSTANT: f32 = 1e-4;
/// Cycles a second. Far past anything visible, and well inside what a track can hold.
pub(super) const FASTEST: f32 = 1e6;

/// A clip, without its keys.
pub(super) struct Timing {
    pub name: String,
    pub seconds: f32,
    /// The events by phase. None is at the very start or end, so that a held clip can cross each.
    pub marks: Vec<(u32, Arc<str>)>,
    pub path: Option<RootPath>,
    /// Along x and z, if a graph has measured it. It drives an actor where there is no path.
    pub velocity: Vec2,
}

impl Timing {
    fn new<'a>(character: &Character, clip: &'a Clip, added: impl Iterator<Item = &'a ClipEvent>) -> Self {
        let seconds = clip.seconds();
        let mark = |event: &ClipEvent| {
            let phase = f64::from(event.time - clip.start) / f64::from(seconds.max(INSTANT));
            (((phase * ONE) as u32).clamp(1, u32::MAX - 1), event.name.as_str().into())
        };
        let mut marks: Vec<_> = clip.events.iter().chain(added).map(mark).collect();
        marks.sort_by_key(|mark| mark.0);
        Self { name: clip.name.clone(), seconds, marks, path: RootPath::of(character, clip), velocity: Vec2::ZERO }
    }

    /// The track's rate that plays the clip at some multiple of its own speed.
    pub fn cycles_a_second(&self, rate: f32) -> f32 {
        (rate / self.seconds.max(INSTANT)).clamp(-FASTEST, FASTEST)
    }

    /// Whether a track of this clip stops at its ends.
    pub fn holds(&self, asked: bool) -> bool {
        asked || self.seconds < INSTANT
    }
}

pub(crate) struct Kind {
    pub(super) owner: u32,
    pub(super) clips: Vec<Timing>,
    pub(super) rules: Option<Arc<Rules>>,
}

impl Kind {
    /// A graph must have passed [`Graph::check`].
    pub fn new(owner: u32, character: &Character, graph: Option<&Graph>) -> Self {
        let mut kind = Self { owner, clips: Vec::new(), rules: graph.map(|graph| graph.0.clone()) };
        (0..character.clips.len()).for_each(|clip| kind.set_clip(character, clip));
        kind
    }

    /// Times one of the character's clips again, or the one after the last.
    pub fn set_clip(&mut self, character: &Character, clip: usize) {
        let events = self.rules.iter().flat_map(|rules| &rules.events);
        let added = events.filter(|event| event.0 == clip).map(|event| &event.1);
        let mut timing = Timing::new(character, &character.clips[clip], added);
        let points = self.rules.iter().flat_map(|rules| &rules.machines[0].nodes).flat_map(|node| &node.space.points);
        let mut measured = points.filter(|point| point.clip == clip && point.velocity != Vec2::ZERO);
        timing.velocity = measured.next_back().map_or(Vec2::ZERO, |point| point.velocity);
        match self.clips.get_mut(clip) {
            Some(old) => *old = timing,
            None => self.clips.push(timing),
        }
    }

    /// `None` for the rest pose.
    pub(super) fn clip_of(&self, track: &Track) -> Option<(usize, &Timing)> {
        slot_clip(track.clip).map(|(clip, _)| (clip, &self.clips[clip]))
    }

    /// A clip that doesn't travel is its own in-place version, and isn't baked twice.
    pub fn slot(&self, clip: usize, root_motion: RootMotion) -> u32 {
        clip_slot(clip, root_motion != RootMotion::Keep && self.clips[clip].path.is_some())
    }

    pub fn check_owner(&self, what: &'static str, owner: u32) -> Result<(), CrowdError> {
        CrowdError::check_handle(owner == self.owner, what)
    }

    pub fn check_graph(&self, what: &'static str, graph: u64) -> Result<(), CrowdError> {
        let own = self.rules.as_ref().is_some_and(|rules| rules.interface == graph);
        if own { Ok(()) } else { Err(PlayError::WrongGraph { what }.into()) }
    }

    pub fn check(&self, play: &Play) -> Result<(), CrowdError> {
        self.check_owner("clip", play.clip.owner)?;
        Allowed::Finite.check_request("a rate", play.rate)?;
        Allowed::Finite.check_request("a start time", play.start.unwrap_or(0.0))
    }

    /// A base track that stands at a phase, with no weight yet.
    pub fn still_track(&self, clip: usize, phase: u32, hold: bool, root_motion: RootMotion) -> Track {
        let flags = if self.clips[clip].holds(hold) { 0 } else { LOOP };
        Track { clip: self.slot(clip, root_motion), phase, flags, weight: 0.0, goal: 0.0, ..Track::REST }
    }

    /// A base track at the start of a checked play, with no weight yet.
    pub fn track(&self, play: &Play) -> Track {
        let index = play.clip.index as usize;
        let clip = &self.clips[index];
        let hold = clip.holds(play.hold);
        let cycle = match play.start.map(|start| start / f64::from(clip.seconds.max(INSTANT))) {
            Some(cycle) if hold => cycle,
            Some(cycle) => cycle.rem_euclid(1.0),
            None => f64::from(hold && play.rate < 0.0),
        };
        let track = self.still_track(index, (cycle * ONE) as u32, hold, play.root_motion);
        Track { rate: clip.cycles_a_second(play.rate), ..track }
    }
}
