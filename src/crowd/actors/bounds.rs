//! How far from its origin an actor can get, so that culling never drops one that shows.
//!
//! A kind's radius covers any blend of the clips that its actors have played. An actor that can get further has a
//! stretch in its record: a power of two to multiply that by.

use std::borrow::Cow;

use super::Actors;
use crate::pose::record::{UNBOUNDED, layer_tracks_of, stretch_of};
use crate::pose::shape::{Reach, Swing};
use crate::pose::track::{Track, slot_clip};

/// Goals keep the bones' lengths, but they move feet that hang from no leg, and drop the pelvis to a lower ground.
const WITH_GOALS: f32 = 2.0;

impl Actors {
    /// Has the update work out the stretch of an actor, or of the one at the bottom of those that carry it.
    #[inline]
    pub(super) fn reconsider_bounds(&mut self, slot: u32) {
        let (state, info) = (&self.table.states[slot as usize], self.table.records[slot as usize].info);
        if state.extras.is_some() || state.depth > 0 || layer_tracks_of(info) > 0 || stretch_of(info) > 0 {
            self.unbounded.extend(self.table.carriers_from(slot).last());
        }
    }

    pub(super) fn write_bounds(&mut self) {
        let mut slots = std::mem::take(&mut self.unbounded);
        slots.sort_unstable();
        slots.dedup();
        for slot in slots.drain(..) {
            let (reach, radius) = (self.reach_with_riders(slot), self.kind_of(slot).reach.whole);
            let covers = |&stretch: &u32| radius * (1 << stretch) as f32 >= reach;
            self.table.set_stretch(slot, (0..UNBOUNDED).find(covers).unwrap_or(UNBOUNDED));
        }
        self.unbounded = slots;
    }

    /// In the world's units, around an actor that rides on nothing.
    pub fn radius_of(&self, slot: u32) -> f32 {
        match stretch_of(self.table.records[slot as usize].info) {
            UNBOUNDED => f32::INFINITY,
            stretch => {
                self.kind_of(slot).reach.whole * (1 << stretch) as f32 * self.table.placements[slot as usize].scale
            }
        }
    }

    /// One for each of an actor's additive layers, from the lowest up.
    pub fn swings_of(&self, slot: u32) -> impl Iterator<Item = Swing> {
        let (kind, added) = (self.kind_of(slot), self.table.tracks(slot).filter(Track::is_additive));
        added.filter_map(|track| Some(kind.swing(slot_clip(track.clip)?.0)))
    }

    /// In the actor's model space.
    fn reach_with_riders(&self, slot: u32) -> f32 {
        let (kind, record) = (self.kind_of(slot), &self.table.records[slot as usize]);
        let extras = self.table.states[slot as usize].extras.as_deref();
        let supplied = extras.and_then(|extras| extras.pose_override.reach(kind));
        let reach: Cow<Reach> = supplied.map_or(Cow::Borrowed(&kind.reach), Cow::Owned);
        let (mut own, mut growth) = (reach.whole, 1.0);
        for swing in self.swings_of(slot) {
            (own, growth) = ((own + swing.travel * growth) * swing.growth, growth * swing.growth);
        }
        own *= if record.goals != 0 { WITH_GOALS } else { 1.0 };

        let beyond = |&rider: &u32| {
            let placement = self.table.states[rider as usize].placement;
            let joint = self.table.pool.block(self.table.records[rider as usize].ride)[0][3] as usize;
            let offset =
                if placement.velocity == glam::Vec3::ZERO { placement.position.length() } else { f64::INFINITY };
            let in_socket = offset as f32 + placement.scale * self.reach_with_riders(rider);
            in_socket * reach.magnified[joint] * reach.scale[joint] * growth
        };
        own + extras.iter().flat_map(|extras| &extras.riders).map(beyond).fold(0.0, f32::max)
    }
}
