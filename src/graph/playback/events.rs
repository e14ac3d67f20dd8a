//! Finds the clip events that an actor's tracks cross.
//!
//! Positions are whole numbers that match a track's phase bit for bit, so however time is cut into frames, each
//! crossing falls in exactly one.

use std::sync::Arc;

use super::kind::{Kind, Timing};
use super::mixer::{Mixer, Tag};
use super::timers::NEVER;
use crate::pose::track::{LOOP, ONE, Time, Track, weight_at};

/// Of the crossings of one track in one stretch of time, only the latest are reported past this many.
const MOST: i128 = 4096;

/// A track has passed one of its clip's events.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crossing {
    pub actor: u32,
    pub time: Time,
    /// Into the character's clips.
    pub clip: usize,
    pub name: Arc<str>,
    pub layer: Option<usize>,
    /// The track's share of the base, or its layer's weight.
    pub weight: f32,
}

/// A track's way along its clip, with a loop's cycles laid end to end.
pub(super) struct Travel<'a> {
    track: &'a Track,
    /// Of the record.
    time: Time,
    /// Phase a second, with no sign.
    speed: i128,
}

impl<'a> Travel<'a> {
    /// `None` for a track that stands still.
    pub fn new(track: &'a Track, time: Time) -> Option<Self> {
        let speed = (f64::from(track.rate.abs()) * ONE) as i128;
        (speed > 0).then_some(Self { track, time, speed })
    }

    fn backwards(&self) -> bool {
        self.track.rate < 0.0
    }

    fn position(&self, time: Time) -> i128 {
        let gone = (self.speed * i128::from(time.since(self.time).0)) >> 32;
        let position = i128::from(self.track.phase) + if self.backwards() { -gone } else { gone };
        if self.track.flags & LOOP == 0 { position.clamp(0, u32::MAX.into()) } else { position }
    }

    /// When the track first gets past the boundary between a position and the next.
    fn time_past(&self, position: i128) -> Time {
        let phase = i128::from(self.track.phase);
        let distance = if self.backwards() { phase - position } else { position + 1 - phase };
        let elapsed = ((distance << 32) + self.speed - 1).div_euclid(self.speed);
        Time((i128::from(self.time.0) + elapsed).clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// When a held clip gets to its end, or a loop first comes round after a time.
    pub fn end(&self, after: Time) -> Time {
        match (self.track.flags & LOOP != 0, self.backwards()) {
            (false, false) => self.time_past(i128::from(u32::MAX) - 1),
            (false, true) => self.time_past(0),
            (true, false) => self.time_past(self.position(after) | i128::from(u32::MAX)),
            (true, true) => self.time_past((self.position(after) - 1) & !i128::from(u32::MAX)),
        }
    }

    /// How many marks lie before the track at a time. Marks are numbered on through a loop's cycles.
    fn marks_before(&self, clip: &Timing, time: Time) -> i128 {
        let position = self.position(time);
        (position >> 32) * clip.marks.len() as i128 + clip.marks.partition_point(|m| m.0 < position as u32) as i128
    }

    fn crossing<'c>(&self, clip: &'c Timing, mark: i128) -> (Time, &'c Arc<str>) {
        let count = clip.marks.len() as i128;
        let (phase, name) = &clip.marks[mark.rem_euclid(count) as usize];
        (self.time_past((mark.div_euclid(count) << 32) + i128::from(*phase)), name)
    }
}

/// The shown tracks that move through clips with events, and weren't cut off.
fn marked<'a>(kind: &'a Kind, mixer: &'a Mixer) -> impl Iterator<Item = (Travel<'a>, &'a Tag, usize, &'a Timing)> {
    mixer.iter_shown().filter(|(_, tag)| !tag.silent).filter_map(|(track, tag)| {
        let (index, clip) = kind.clip_of(track).filter(|(_, clip)| !clip.marks.is_empty())?;
        Some((Travel::new(track, mixer.time)?, tag, index, clip))
    })
}

/// When a track next crosses an event.
pub(super) fn next(kind: &Kind, mixer: &Mixer, after: Time) -> Time {
    let times = marked(kind, mixer).filter_map(|(travel, _, _, clip)| {
        let mark = travel.marks_before(clip, after) - i128::from(travel.backwards());
        let reached = travel.track.flags & LOOP != 0 || (0..clip.marks.len() as i128).contains(&mark);
        reached.then(|| travel.crossing(clip, mark).0)
    });
    times.min().unwrap_or(NEVER)
}

/// Reports the crossings after one time, up to and with a later one.
pub(super) fn scan(actor: u32, kind: &Kind, mixer: &Mixer, [from, to]: [Time; 2], crossings: &mut Vec<Crossing>) {
    for (travel, tag, index, clip) in marked(kind, mixer) {
        let (first, last) = (travel.marks_before(clip, from), travel.marks_before(clip, to));
        for left in (0..(last - first).abs().min(MOST)).rev() {
            let (time, name) = travel.crossing(clip, if travel.backwards() { last + left } else { last - 1 - left });
            let elapsed = time.since(mixer.time);
            if leads(mixer, travel.track, tag, elapsed) {
                let (layer, weight) = (usize::from(tag.lane).checked_sub(1), mixer.share(travel.track, elapsed));
                crossings.push(Crossing { actor, time, clip: index, name: name.clone(), layer, weight });
            }
        }
    }
}

/// Of the tracks that share a phase, only the heaviest speaks: a walk blended with a run has one step, not two.
fn leads(mixer: &Mixer, track: &Track, tag: &Tag, elapsed: Time) -> bool {
    let group = mixer.iter_shown().filter(|(_, other)| other.group == tag.group);
    let heaviest = group.max_by_key(|(track, tag)| (weight_at(track, elapsed).to_bits(), tag.wanted.to_bits()));
    tag.group == 0 || heaviest.is_some_and(|(heaviest, _)| std::ptr::eq(heaviest, track))
}
