//! Actors that a placement buffer moves. The GPU keeps their places and gaits, and the host knows what it last heard.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::Actors;
use super::actor_mut::ActorMut;
use super::placement::Placement;
use super::tracked::Tracked;
use crate::crowd::limits;
use crate::error::CrowdError;
use crate::graph::ClipId;
use crate::pose::locomotion::{
    ENTRY_BITS, GAIT_SPANS, GaitClip, GaitHead, Locomotion, PlacementEntry, gait_tracks, stride,
};
use crate::pose::quad::{Quad, bits, read};
use crate::pose::record::GpuPlacement;
use crate::pose::tilt::rotation_of;
use crate::pose::track::{LAYER, TRACKS, Time, Track, slot_clip};

/// How a placement buffer moves the actors of one kind. Start from `default()`, and set what you need.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LocomotionOptions {
    /// From the middle of its soles to its origin, in its own units.
    pub offset: Vec3,
    /// The clips that an entry's gesture names, from 1. They loop. For one that is `None`, an actor only stands.
    pub gestures: Vec<Option<ClipId>>,
    /// Whether its actors are only placed and turned, and play what they are told to. So are those of a kind with no gait.
    pub keeps_clips: bool,
}

#[derive(Default)]
pub(crate) struct Buffered {
    /// A word for each slot: the `source` of its [`Locomotion`].
    pub sources: Tracked<Quad>,
    /// For each slot: what the host last knew, and when that was.
    known: Vec<(Locomotion, Time)>,
    /// How many actors have an entry.
    pub count: usize,
    /// For each kind: its options, and its gait table once it needs one.
    kinds: Vec<(LocomotionOptions, Vec<Quad>)>,
    pub tables_changed: bool,
    /// The actors whose tracks the next update writes again.
    pub stale: Vec<u32>,
}

impl Buffered {
    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.count > 0 && bits(self.sources.word(slot), 0, ENTRY_BITS) != 0
    }

    /// As far as the host has heard.
    pub fn is_absent(&self, slot: u32) -> bool {
        self.has(slot) && self.known[slot as usize].0.gesture == PlacementEntry::ABSENT
    }

    /// With the gait table of a kind.
    #[cfg(feature = "sim")]
    pub fn known(&self, slot: u32, kind: usize) -> (Locomotion, &[Quad]) {
        (self.known[slot as usize].0, &self.kinds[kind].1)
    }

    pub fn set_entry(&mut self, slot: u32, entry: Option<u32>) {
        if entry.is_some() || self.has(slot) {
            self.count = self.count + usize::from(entry.is_some()) - usize::from(self.has(slot));
            let next = (self.sources.word(slot) >> ENTRY_BITS).wrapping_add(1) << ENTRY_BITS;
            self.sources.set_word(slot, next | entry.map_or(0, |entry| entry + 1));
        }
    }

    pub fn entry(&self, slot: u32) -> Option<u32> {
        bits(self.sources.word(slot), 0, ENTRY_BITS).checked_sub(1)
    }

    /// Trades all but the kinds' options and tables.
    pub fn swap_actors(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        std::mem::swap(&mut self.kinds, &mut other.kinds);
        self.tables_changed = true;
    }

    pub fn forget_kind(&mut self, kind: usize) {
        self.kinds.get_mut(kind).map(std::mem::take);
    }

    /// For each kind that has had an entry, the clips that the GPU may choose among.
    pub fn gait_clips(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.kinds.iter().map(|(_, table)| clips_of(table))
    }

    /// What `gaits` holds in `shaders/select/locomotion.wgsl`.
    pub fn tables(&self) -> Vec<Quad> {
        let mut quads = vec![Quad::default(); limits::KINDS / 4];
        for (kind, (_, table)) in self.kinds.iter().enumerate() {
            quads[kind / 4][kind % 4] = quads.len() as u32;
            quads.extend(table);
        }
        quads
    }
}

/// Of a gait table, as tracks name them.
fn clips_of(table: &[Quad]) -> impl Iterator<Item = u32> {
    (3 + GAIT_SPANS..table.len() as u32).map(|at| read::<GaitClip>(table, at).slot)
}

impl ActorMut<'_> {
    /// Has an entry of [the placement buffer](crate::Crowd::set_placement_buffer) place it, or with `None`, no longer.
    ///
    /// It keeps its scale, and turns and steps as its velocity says, with the forward gaits of its graph or else of its
    /// clips. Those replace its base clips. Layers, look-at and IK apply as ever. While it rides, its entry is ignored.
    ///
    /// The host doesn't know where it goes. Queries, and `None`, go by the last [recall](crate::Crowd::recall).
    pub fn place_from_buffer(&mut self, entry: Option<u32>) -> Result<&mut Self, CrowdError> {
        CrowdError::check_count("entries", entry.map_or(0, |entry| entry as usize + 1), limits::ACTORS)?;
        let (actors, slot) = (&mut *self.actors, self.slot);
        let (kind, placement) = (actors.table.kind_index(slot), actors.placement_at(slot, actors.now));
        actors.buffered.set_entry(slot, entry);
        actors.buffered.stale.push(slot);
        actors.touch(slot);
        if entry.is_some() {
            if actors.buffered.kinds.get(kind).is_none_or(|(_, table)| table.is_empty()) {
                actors.write_gait_table(kind);
            }
            let (buffered, facing) = (&mut actors.buffered, (placement.rotation * Vec3::Z).xz());
            let entry = (buffered.sources.word(slot), &PlacementEntry::new(Vec3::ZERO, placement.velocity));
            let state = stride(&buffered.kinds[kind].1, Locomotion::default(), entry, (facing, placement.scale), 0.0);
            buffered.known.resize(buffered.known.len().max(slot as usize + 1), Default::default());
            buffered.known[slot as usize] = (state, actors.now);
        }
        Ok(self)
    }
}

impl Actors {
    pub(in crate::crowd) fn set_locomotion(&mut self, kind: usize, options: LocomotionOptions) {
        self.buffered.kinds.resize(self.kinds.len(), Default::default());
        self.buffered.kinds[kind].0 = options;
        self.refresh_gait_table(kind);
    }

    /// If the kind has one.
    pub(super) fn refresh_gait_table(&mut self, kind: usize) {
        if self.buffered.kinds.get(kind).is_some_and(|(_, table)| !table.is_empty()) {
            self.write_gait_table(kind);
            let stale = Vec::from_iter(self.table.live_of_kind(kind).filter(|&slot| self.buffered.has(slot)));
            self.buffered.stale.extend(stale);
        }
    }

    /// The GPU may play any of its clips at any time, so they count as in use.
    fn write_gait_table(&mut self, kind: usize) {
        self.buffered.kinds.resize(self.kinds.len(), Default::default());
        let (options, table) = &mut self.buffered.kinds[kind];
        let gestures = Vec::from_iter(options.gestures.iter().map(|clip| clip.map(|clip| clip.index as usize)));
        let gestures = (!options.keeps_clips).then_some(&gestures[..]);
        let old = std::mem::replace(
            table,
            self.animator.gait_table(kind, &self.kinds[kind].character, options.offset, gestures),
        );
        for slot in clips_of(table) {
            self.clip_uses.of(kind, slot).acquired += 1;
            slot_clip(slot).into_iter().for_each(|(clip, _)| self.kinds.cover(kind, clip));
        }
        clips_of(&old).for_each(|slot| self.clip_uses.of(kind, slot).released += 1);
        self.buffered.tables_changed = true;
    }

    /// Its gait, and then the animator's layers. `None` for an actor whose base tracks are the animator's.
    pub(super) fn buffered_tracks(&self, slot: u32) -> Option<SmallVec<[Track; TRACKS]>> {
        let table = &self.buffered.has(slot).then(|| &self.buffered.kinds[self.table.kind_index(slot)])?.1;
        let ((known, when), (since, tracks)) = (&self.buffered.known[slot as usize], self.animator.tracks(slot));
        let layers = tracks.iter().copied().filter(|track| track.flags & LAYER != 0);
        (read::<GaitHead>(table, 0).gaits > 0)
            .then(|| gait_tracks(table, known, *when, since).into_iter().chain(layers).collect())
    }

    /// Takes what the GPU had for each slot at some time.
    pub(in crate::crowd) fn hear(&mut self, when: Time, slots: &[(Locomotion, GpuPlacement)]) {
        for (slot, (state, at)) in (0..).zip(slots) {
            if self.buffered.has(slot)
                && state.source == self.buffered.sources.word(slot)
                && self.table.states[slot as usize].depth == 0
            {
                let position = at.cell.as_dvec3() + at.offset.as_dvec3();
                let (rotation, own) = (rotation_of(at.rotation), self.table.states[slot as usize].placement);
                self.set_placement(
                    slot,
                    Placement { position, rotation, velocity: at.velocity, spin: 0.0, ..own },
                    Some(when),
                );
                self.buffered.known[slot as usize] = (*state, when);
                self.buffered.stale.push(slot);
            }
        }
    }
}
