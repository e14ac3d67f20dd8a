//! Brings the actors' records to a new time.

use smallvec::SmallVec;

use super::Actors;
use super::event::Event;
use super::ramp::Ramp;
use crate::error::{CrowdError, keep_first};
use crate::graph::ClipId;
use crate::pose::record::time_of;
use crate::pose::track::{TRACKS, Time, slot_clip};

impl Actors {
    /// Applies what the caller changed, and what is due.
    pub fn advance(&mut self, now: Time) -> Result<(), CrowdError> {
        if self.clock.outruns_placements(now) {
            self.table.live().collect::<Vec<_>>().into_iter().for_each(|slot| self.touch(slot));
        }
        self.before = std::mem::replace(&mut self.now, now);
        self.moves.note_update();
        if now < self.before && !self.animator.rewinds {
            std::mem::take(&mut self.fading).into_iter().for_each(|slot| self.keep_fades(slot));
        }
        let mut result = Ok(());
        self.animator.update(now);
        self.gather_events();
        self.take_root_steps();
        for index in 0..self.animator.changed().len() {
            let slot = self.animator.changed()[index];
            keep_first(&mut result, self.take_tracks(slot));
            self.reconsider_bounds(slot);
            if self.table.states[slot as usize].placement.tilts() {
                self.touch(slot);
            }
        }
        for slot in std::mem::take(&mut self.buffered.stale) {
            if self.table.states[slot as usize].serial != 0 {
                keep_first(&mut result, self.take_tracks(slot));
            }
        }
        while let Some(slot) = self.timers.pop(now) {
            self.touch(slot);
        }
        let mut touched = std::mem::take(&mut self.touched);
        for slot in touched.drain(..) {
            let state = &mut self.table.states[slot as usize];
            if std::mem::take(&mut state.touched) && state.serial != 0 {
                if state.extras.is_some() || state.placement.tilt_rate != 0.0 {
                    self.fading.insert(slot);
                }
                self.write_placement(slot);
                keep_first(&mut result, self.write_extras(slot));
                self.reconsider_bounds(slot);
            }
        }
        self.touched = touched;
        self.write_bounds();
        result
    }

    /// For a clock that has been put back. Its weights go on from where they were, and a tilt ends its fade.
    fn keep_fades(&mut self, slot: u32) {
        let (state, back) = (&mut self.table.states[slot as usize], self.now.since(self.before));
        if let Some(extras) = &mut state.extras {
            extras.ramps().for_each(|ramp| ramp.fade.since = time_of(ramp.fade.since).moved_by(back.0).words());
            extras.changed = true;
        }
        if state.placed_at.is_some() && state.placement.tilt_rate != 0.0 {
            state.placement.tilt = (std::mem::take(&mut state.placement.tilt_rate) > 0.0).into();
        }
        self.touch(slot);
    }

    /// Writes the tracks that the animator has for an actor, and notes any clips that come and go.
    #[inline]
    pub(super) fn take_tracks(&mut self, slot: u32) -> Result<(), CrowdError> {
        let (since, tracks) = self.animator.tracks(slot);
        match !self.buffered.has(slot) && self.table.has_clips_of(slot, tracks) {
            true => self.table.set_tracks(slot, since, tracks),
            false => self.take_other_tracks(slot),
        }
    }

    /// Those with other clips than the record's, or with a placement buffer's gaits. Inlined, it would slow the usual case.
    #[inline(never)]
    fn take_other_tracks(&mut self, slot: u32) -> Result<(), CrowdError> {
        let ((since, tracks), buffered) = (self.animator.tracks(slot), self.buffered_tracks(slot));
        let tracks = buffered.as_deref().unwrap_or(tracks);
        if self.table.has_clips_of(slot, tracks) {
            return self.table.set_tracks(slot, since, tracks);
        }
        let old: SmallVec<[u32; TRACKS]> = self.table.tracks(slot).map(|track| track.clip).collect();
        self.table.set_tracks(slot, since, tracks)?;
        let kind = self.table.kind_index(slot);
        for track in tracks {
            let Some((clip, _)) = slot_clip(track.clip) else { continue };
            let uses = self.clip_uses.of(kind, track.clip);
            uses.acquired += 1;
            uses.started += u64::from(!old.contains(&track.clip));
            self.kinds.cover(kind, clip);
        }
        old.into_iter().for_each(|clip| self.clip_uses.of(kind, clip).released += 1);
        Ok(())
    }

    /// Names the update's events by their actors, while the slots still hold those.
    fn gather_events(&mut self) {
        self.events.clear();
        for crossing in self.animator.crossings() {
            let clip = ClipId { owner: self.kind_of(crossing.actor).owner, index: crossing.clip as u32 };
            self.events.push(Event {
                actor: self.table.id(crossing.actor),
                name: crossing.name.clone(),
                seconds: self.clock.seconds_at(crossing.time),
                clip,
                layer: crossing.layer,
                weight: crossing.weight,
            });
        }
    }

    /// Starts an actor's fades, drops what has faded out, and writes the rest into the side pool.
    fn write_extras(&mut self, slot: u32) -> Result<(), CrowdError> {
        let state = &mut self.table.states[slot as usize];
        let (Some(extras), now) = (&mut state.extras, self.now) else { return Ok(()) };
        extras.ramps().for_each(|ramp| ramp.settle(now));
        let is_gone = |ramp: &Ramp| ramp.gone_at().is_some_and(|end| end <= now);
        let changed = std::mem::take(&mut extras.changed) || extras.ramps().any(|ramp| is_gone(ramp));
        extras.goals.drop_where(is_gone);
        extras.pose_override.drop_where(is_gone);
        if let Some(end) = extras.ramps().filter_map(|ramp| ramp.gone_at()).min() {
            self.timers.ring_by(slot, end);
        }
        if !changed {
            return Ok(());
        }
        let kind = &self.kinds[usize::from(state.kind)];
        let (goals, supplied) = (extras.goals.block(kind), extras.pose_override.block(kind));
        self.table.set_block(slot, |record| &mut record.goals, &goals)?;
        self.table.set_block(slot, |record| &mut record.supplied, &supplied)
    }
}
