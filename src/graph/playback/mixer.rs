//! One actor's tracks, and the fades between them.
//!
//! The tracks are in lanes: the base, and one for each layer. A lane's members are the clips of its newest request.
//! Its other tracks are on their way out. A member with no weight, or no room, is hidden from the record.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::kind::FASTEST;
use super::timers::{NEVER, delayed};
use crate::graph::RootMotion;
use crate::pose::track::{BASE_TRACKS, LAYER, LOOP, REPLACE, Time, Track, phase_at, weight_at};

/// The lane of the base tracks. Layer `n` has lane `n + 1`.
pub(super) const BASE: u8 = 0;
/// Seconds in which a track makes room for another.
const EVICTION: f32 = 0.05;
/// A pause makes each fade under way this many times as long, so that the GPU needs no other word of it.
pub(super) const PAUSE_STRETCH: f32 = (1_u64 << 60) as f32;
/// Seconds from which a fade counts as stretched.
pub(super) const STRETCHED: f32 = (1 << 30) as f32;

/// What the host knows of a track, and the GPU needn't.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    pub lane: u8,
    /// Its place in the lane's newest request, if it is a part of that.
    pub member: Option<u8>,
    /// The weight that was asked for. The track's goal differs while the lane waits for room.
    pub wanted: f32,
    /// It keeps its weight while a later track covers it, and goes when its fade ends.
    pub covered: bool,
    /// Tracks that share a phase have the same group. In group 0 each has its own clock.
    pub group: u8,
    pub root_motion: RootMotion,
    /// How much further than its clip's path the track drives the actor.
    pub reach: f32,
    /// Cycles a second at a tempo of 1: of a layer's track, or of a base track that was leaving when a pause began.
    pub rate: f32,
    /// It was cut off, and reports no more events.
    pub silent: bool,
}

impl Tag {
    pub fn member(lane: u8, member: u8, wanted: f32, root_motion: RootMotion) -> Self {
        Self {
            lane,
            member: Some(member),
            wanted,
            covered: false,
            group: 0,
            root_motion,
            reach: 1.0,
            rate: 0.0,
            silent: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mixer {
    /// The time at which the tracks have their phases and weights.
    pub time: Time,
    /// The shown tracks by lane, then the hidden ones. A hidden track's `fade` is the one that it is waiting to start.
    pub tracks: SmallVec<[Track; 2]>,
    pub tags: SmallVec<[Tag; 2]>,
    pub shown: u8,
    /// Scales the rates of the layers. With 0 the actor is paused.
    pub tempo: f32,
    /// A bit for each lane whose newest request was made at that time.
    pub just_begun: u8,
    /// Set by [`Self::advance`], which comes before any change.
    pub rewritten: bool,
}

impl Mixer {
    pub fn at_rest(time: Time) -> Self {
        let tag = Tag { member: None, ..Tag::member(BASE, 0, 1.0, RootMotion::Keep) };
        Self {
            time,
            tracks: smallvec![Track::REST],
            tags: smallvec![tag],
            shown: 1,
            tempo: 1.0,
            just_begun: 0,
            rewritten: true,
        }
    }

    /// Makes everything happen later by some time.
    pub fn delay(&mut self, by: Time) {
        (self.time, self.rewritten) = (delayed(self.time, by), true);
    }

    /// The tracks of the actor's record.
    pub fn shown(&self) -> &[Track] {
        &self.tracks[..self.shown.into()]
    }

    /// Every track, the shown ones first.
    pub fn iter(&self) -> impl Iterator<Item = (&Track, &Tag)> + Clone {
        self.tracks.iter().zip(&self.tags)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut Track, &Tag)> {
        self.tracks.iter_mut().zip(&self.tags)
    }

    pub fn iter_shown(&self) -> impl Iterator<Item = (&Track, &Tag)> + Clone {
        self.shown().iter().zip(&self.tags)
    }

    /// How much a shown track counts, some time after the record's: its share of the base, or its layer's weight.
    pub fn share(&self, track: &Track, elapsed: Time) -> f32 {
        let base = self.shown().iter().filter(|track| track.flags & LAYER == 0);
        let sum = if track.flags & LAYER == 0 { base.map(|track| weight_at(track, elapsed)).sum() } else { 1.0 };
        weight_at(track, elapsed) / sum.max(f32::MIN_POSITIVE)
    }

    /// A lane's members, shown or not, each with its place in the request.
    pub fn members(&mut self, lane: u8) -> impl Iterator<Item = (usize, &mut Track, &mut Tag)> {
        let in_lane = self.tracks.iter_mut().zip(&mut self.tags).filter(move |(_, tag)| tag.lane == lane);
        in_lane.filter_map(|(track, tag)| Some((tag.member?.into(), track, tag)))
    }

    /// When the next track will have faded out.
    pub fn next_drop(&self) -> Time {
        let leaving = self.iter_shown().filter(|(track, tag)| is_leaving(track, tag));
        // One tick more, because a very short fade is finer than the clock.
        let end = |fade: f32| Time(self.time.after(fade.into()).0.saturating_add(1));
        leaving.map(|(track, _)| track.fade).reduce(f32::min).map_or(NEVER, end)
    }

    /// Rebases the tracks at another time, drops those that have faded out, and lets in those that waited for room.
    pub fn advance(&mut self, time: Time) {
        let elapsed = time.since(self.time);
        self.rewritten = true;
        if elapsed.0 == 0 {
            return;
        }
        (self.time, self.just_begun) = (time, 0);
        let (shown, seconds) = (usize::from(self.shown), (elapsed.seconds() as f32).max(0.0));
        for index in shown..self.tracks.len() {
            if !self.is_waiting(self.tags[index].lane) {
                self.tracks[index].phase = phase_at(&self.tracks[index], elapsed);
            }
        }
        let mut ended = 0_u8;
        for (track, tag) in self.tracks[..shown].iter_mut().zip(&self.tags) {
            (track.phase, track.weight) = (phase_at(track, elapsed), weight_at(track, elapsed));
            track.fade = (track.fade - seconds).max(0.0);
            if track.fade == 0.0 && is_leaving(track, tag) {
                (track.weight, ended) = (0.0, ended | 1 << tag.lane);
            }
        }
        while ended != 0 {
            let lane = ended.trailing_zeros() as u8;
            ended &= !(1 << lane);
            self.sweep(lane);
            if let Some(waiting) = self.heaviest_waiting(lane) {
                self.settle(lane, self.tracks[waiting].fade);
            }
        }
    }

    /// Starts a request: the lane's tracks are no longer wanted. [`Self::settle`] ends it.
    pub fn release(&mut self, lane: u8) {
        self.just_begun |= 1 << lane;
        for tag in self.tags.iter_mut().filter(|tag| tag.lane == lane) {
            (tag.member, tag.wanted) = (None, 0.0);
        }
        self.sweep(lane);
    }

    /// Silences a lane's held clips, which something is about to interrupt.
    pub fn cut_off(&mut self, lane: u8) {
        for (track, tag) in self.tracks.iter().zip(&mut self.tags) {
            tag.silent |= tag.lane == lane && track.flags & LOOP == 0;
        }
    }

    /// Whether any track runs into an end, and stays there.
    pub fn holds(&self) -> bool {
        self.tracks.iter().any(|track| track.flags & LOOP == 0 && track.rate != 0.0)
    }

    /// A pause also stops the base tracks that are leaving, and every fade that has made a start.
    pub fn set_tempo(&mut self, tempo: f32) {
        let (was_paused, pauses) = (std::mem::replace(&mut self.tempo, tempo) == 0.0, tempo == 0.0);
        for (track, tag) in self.tracks.iter_mut().zip(&mut self.tags) {
            if tag.lane != BASE {
                track.rate = at_tempo(tag.rate, tempo);
            } else if tag.member.is_none() && was_paused != pauses {
                (track.rate, tag.rate) = if pauses { (0.0, track.rate) } else { (tag.rate, 0.0) };
            }
            let is_under_way = track.fade > 0.0 && track.fade < STRETCHED && self.just_begun & 1 << tag.lane == 0;
            if pauses && !was_paused && is_under_way {
                track.fade = track.fade.max(1e-6) * PAUSE_STRETCH;
            } else if !pauses && was_paused && track.fade >= STRETCHED {
                track.fade /= PAUSE_STRETCH;
            }
        }
    }

    /// Adds a member, hidden until the lane settles.
    pub fn add(&mut self, track: Track, tag: Tag) {
        self.tracks.push(track);
        self.tags.push(tag);
    }

    /// Settles a lane whose members want new weights, without cutting short the fade from its previous request.
    pub fn reweigh(&mut self, lane: u8, fade: f32) {
        if self.is_steady(lane, fade) {
            return self.shift(lane, fade);
        }
        let former = self.lane(lane).filter(|&index| self.tags[index].member.is_none());
        let fades = former.chain(self.waiting(lane)).map(|index| self.tracks[index].fade);
        self.settle(lane, fades.filter(|&fade| fade < STRETCHED).fold(fade, f32::max));
    }

    /// Whether new weights leave a lane with just the tracks that it shows, as they do in most frames.
    fn is_steady(&self, lane: u8, fade: f32) -> bool {
        let mut in_lane = self.iter().zip(0..).filter(|((_, tag), _)| tag.lane == lane);
        in_lane.all(|((track, tag), index)| {
            index < self.shown && tag.member.is_some() && tag.wanted > 0.0 && (fade == 0.0 || track.weight > 0.0)
        })
    }

    /// The short way to settle a steady lane.
    fn shift(&mut self, lane: u8, fade: f32) {
        let sum = if lane == BASE && fade > 0.0 { self.members(lane).map(|member| member.1.weight).sum() } else { 1.0 };
        for (_, track, tag) in self.members(lane) {
            track.weight = if fade == 0.0 { tag.wanted } else { track.weight / sum };
            (track.goal, track.fade, tag.covered) = (tag.wanted, fade, false);
        }
    }

    /// Sends a lane's weights towards what is wanted, as soon as there is room.
    pub fn settle(&mut self, lane: u8, fade: f32) {
        if fade == 0.0 {
            self.lane(lane).for_each(|index| self.tracks[index].weight = self.tags[index].wanted);
        }
        self.sweep(lane);
        let range = self.lane(lane);
        if lane == BASE && fade > 0.0 {
            let sum: f32 = self.tracks[range.clone()].iter().map(|track| track.weight).sum();
            self.tracks[range.clone()].iter_mut().for_each(|track| track.weight /= sum);
        }
        let room = if lane == BASE { BASE_TRACKS } else { 2 } - range.len();
        let mut waiting = 0;
        for index in usize::from(self.shown)..self.tracks.len() {
            if self.tags[index].lane == lane && self.tags[index].wanted > 0.0 {
                self.tracks[index].fade = fade;
                waiting += 1;
            }
        }
        // The heaviest unwanted track is never evicted: there must be something to fade from.
        let spare = range.filter(|&index| self.tags[index].wanted == 0.0).count().saturating_sub(1);
        if waiting > room && spare > 0 {
            return self.evict(lane, spare.min(waiting - room));
        }
        for _ in 0..waiting.min(room) {
            if let Some(index) = self.heaviest_waiting(lane) {
                self.show(index);
            }
        }
        self.ramp(lane, fade);
    }

    fn ramp(&mut self, lane: u8, fade: f32) {
        let range = self.lane(lane);
        let (tracks, tags) = (&mut self.tracks[range.clone()], &mut self.tags[range]);
        let cover = tracks.last().zip(tags.last()).filter(|(top, tag)| top.flags & REPLACE != 0 && tag.wanted == 1.0);
        let cover = cover.map(|(top, _)| top.mask);
        let leaving = |track: &Track, tag: &Tag| track.goal == 0.0 && tag.wanted == 0.0;
        let left: f32 = tracks.iter().zip(&*tags).filter(|(track, tag)| leaving(track, tag)).map(|t| t.0.weight).sum();
        for (track, tag) in tracks.iter_mut().zip(tags) {
            // Fading both of a layer's tracks would let the pose below show through in the middle.
            tag.covered = tag.wanted == 0.0 && cover.is_some_and(|mask| mask == 0 || mask == track.mask);
            // A track that is already leaving keeps its pace, or changes in every frame would keep it for ever. But
            // it must not outrun those that come in: their small weights would take the whole pose at a stroke.
            let keeps_pace = leaving(track, tag) && !tag.covered;
            track.fade = if keeps_pace { track.fade.max(left * fade).min(fade) } else { fade };
            track.goal = if tag.covered { track.weight } else { tag.wanted };
            if fade == 0.0 {
                track.weight = track.goal;
            }
        }
    }

    /// Fades out the lightest unwanted tracks, and holds the others' weights so that the sum stays above 0.
    fn evict(&mut self, lane: u8, count: usize) {
        let mut order: SmallVec<[usize; BASE_TRACKS]> = self.lane(lane).collect();
        let rank = |index: usize| (self.tags[index].wanted > 0.0, self.tracks[index].weight.to_bits(), index);
        order.sort_unstable_by_key(|&index| rank(index));
        for (place, index) in order.into_iter().enumerate() {
            let track = &mut self.tracks[index];
            self.tags[index].covered = false;
            (track.goal, track.fade) = match place < count {
                true if track.goal == 0.0 => (0.0, track.fade.min(EVICTION)),
                true => (0.0, EVICTION),
                false => (track.weight, 0.0),
            };
        }
    }

    /// Takes the tracks with no weight out of the record, and forgets those that aren't members.
    fn sweep(&mut self, lane: u8) {
        for index in (0..self.tracks.len()).rev() {
            let (shown, tag) = (index < self.shown.into(), self.tags[index]);
            if tag.lane != lane || self.tracks[index].weight > 0.0 || (!shown && tag.member.is_some()) {
                continue;
            }
            let track = self.tracks.remove(index);
            self.tags.remove(index);
            self.shown -= u8::from(shown);
            if tag.member.is_some() {
                self.add(Track { goal: 0.0, ..track }, Tag { covered: false, ..tag });
            }
        }
    }

    /// Moves a hidden track to the end of its lane.
    fn show(&mut self, index: usize) {
        let end = self.lane(self.tags[index].lane).end;
        if end < index {
            self.tracks[end..=index].rotate_right(1);
            self.tags[end..=index].rotate_right(1);
        }
        self.shown += 1;
    }

    /// Where a lane's shown tracks are.
    fn lane(&self, lane: u8) -> Range<usize> {
        let tags = &self.tags[..self.shown.into()];
        tags.iter().filter(|tag| tag.lane < lane).count()..tags.iter().filter(|tag| tag.lane <= lane).count()
    }

    fn waiting(&self, lane: u8) -> impl Iterator<Item = usize> {
        let hidden = self.tags.iter().enumerate().skip(self.shown.into());
        hidden.filter(move |(_, tag)| tag.lane == lane && tag.wanted > 0.0).map(|(index, _)| index)
    }

    fn heaviest_waiting(&self, lane: u8) -> Option<usize> {
        self.waiting(lane).min_by(|&a, &b| self.tags[b].wanted.total_cmp(&self.tags[a].wanted))
    }

    /// Whether the lane's newest request has yet to start, so that its clocks stand still.
    pub fn is_waiting(&self, lane: u8) -> bool {
        self.waiting(lane).next().is_some() && self.lane(lane).all(|index| self.tags[index].member.is_none())
    }
}

pub(super) fn at_tempo(rate: f32, tempo: f32) -> f32 {
    (rate * tempo).clamp(-FASTEST, FASTEST)
}

fn is_leaving(track: &Track, tag: &Tag) -> bool {
    track.goal == 0.0 || tag.covered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_lane_ends_up_the_same_by_the_short_way_and_the_long_one() {
        let (mut dice, mut mixer, mut steady) = (fastrand::Rng::with_seed(1), Mixer::at_rest(Time(0)), 0);
        for _ in 0..5000 {
            let (lane, fade) = (dice.u8(..3), [0.0, 0.3][dice.usize(..2)]);
            mixer.advance(mixer.time.after([0.0, 0.1, 1.0][dice.usize(..3)]));
            if dice.u8(..4) == 0 {
                mixer.release(lane);
                for member in 0..if lane == BASE { 3 } else { 1 } {
                    let track = Track { weight: 0.0, flags: if lane == BASE { 0 } else { REPLACE }, ..Track::REST };
                    mixer.add(track, Tag::member(lane, member, 0.5, RootMotion::Keep));
                }
            }
            for (member, _, tag) in mixer.members(lane) {
                tag.wanted = [1.0, 0.4, 0.0][dice.usize(..if member == 0 && lane == BASE { 2 } else { 3 })];
            }
            let mut short = mixer.clone();
            mixer.settle(lane, fade);
            if short.is_steady(lane, fade) {
                short.shift(lane, fade);
                assert_eq!(format!("{short:?}"), format!("{mixer:?}"));
                steady += 1;
            }
        }
        assert!((500..4500).contains(&steady), "{steady}");
    }
}
