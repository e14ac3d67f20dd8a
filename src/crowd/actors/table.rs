//! Every actor's slot: what the host knows of it, and its records.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use super::appearances::Appearances;
use super::counts::Counts;
use super::extras::Extras;
use super::placement::Placement;
use super::pool::Pool;
use super::tracked::Tracked;
use crate::crowd::handles::{ACTOR_SERIALS, ActorId};
use crate::crowd::limits;
use crate::crowd::options::Processor;
use crate::error::CrowdError;
use crate::pose::quad::Quad;
use crate::pose::record::{
    ALIVE, Actor, GpuPlacement, LIFE, ON_GROUND, OWN_TRACKS, REVISION, Tier, UNDRAWN, base_tracks_of, is_host,
    layer_tracks_of,
};
use crate::pose::sample::track_of;
use crate::pose::track::{LAYER, Time, Track};

/// What the host knows of an actor, beyond its records.
pub(crate) struct ActorState {
    /// 0 in a free slot.
    pub serial: u32,
    pub kind: u8,
    /// How many actors are under it.
    pub depth: u8,
    /// Where it is posed, if not where the rest of the crowd is.
    pub processor: Option<Processor>,
    /// A clip of its doesn't fit the cache, so the host poses it.
    pub spilled: bool,
    /// The caller has hidden it.
    pub hidden: bool,
    /// The flushes so far, when its revision and its slot's life were last counted up.
    revised: u32,
    born: u32,
    /// It is in the list of touched actors.
    pub touched: bool,
    /// Root motion moves it, and its placement is that of the last step.
    pub driven: bool,
    pub placement: Placement,
    /// When it had that placement. `None` is the next update's time.
    pub placed_at: Option<Time>,
    pub extras: Option<Box<Extras>>,
}

pub(crate) struct ActorTable {
    pub states: Vec<ActorState>,
    pub free: Vec<u32>,
    pub records: Tracked<Actor>,
    pub placements: Tracked<GpuPlacement>,
    /// A word for each actor that the host poses: the first entry of its palette, or 0 if there was no room for it.
    pub host_palettes: Tracked<Quad>,
    /// The slots of those actors.
    pub hosted: BTreeSet<u32>,
    /// Those of them that it poses because a clip of theirs doesn't fit the cache.
    pub spilled: BTreeSet<u32>,
    pub appearances: Appearances,
    /// No actor has had a smaller scale.
    pub least_scale: f32,
    pub pool: Pool,
    pub counts: Counts,
    pub processor: Processor,
    /// The set of actors that the host poses, or the size of their palettes, has changed.
    pub host_changed: bool,
    /// Counted from 1.
    flushes: u32,
}

impl ActorTable {
    pub fn new(processor: Processor, binding_limit: u64) -> Self {
        Self {
            states: Vec::new(),
            free: Vec::new(),
            records: Tracked::default(),
            placements: Tracked::default(),
            host_palettes: Tracked::default(),
            hosted: BTreeSet::new(),
            pool: Pool::new("actors' tracks and goals", binding_limit),
            counts: Counts::default(),
            processor,
            host_changed: false,
            spilled: BTreeSet::new(),
            appearances: Appearances::new(),
            least_scale: f32::MAX,
            flushes: 1,
        }
    }

    /// The slot of an actor that is still there.
    #[inline]
    pub fn find(&self, actor: ActorId) -> Result<u32, CrowdError> {
        match self.states.get(actor.slot as usize) {
            Some(state) if state.serial == actor.serial => Ok(actor.slot),
            _ => Err(CrowdError::StaleHandle { what: "actor" }),
        }
    }

    pub fn id(&self, slot: u32) -> ActorId {
        ActorId { slot, serial: self.states[slot as usize].serial }
    }

    /// The slots that are in use.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.states).filter(|(_, state)| state.serial != 0).map(|(slot, _)| slot)
    }

    pub fn live_of_kind(&self, kind: usize) -> impl Iterator<Item = u32> {
        self.live().filter(move |&slot| self.kind_index(slot) == kind)
    }

    #[inline]
    pub fn kind_index(&self, slot: u32) -> usize {
        self.states[slot as usize].kind.into()
    }

    /// With the hidden ones, which [`Self::counts`] leaves out.
    pub fn len(&self) -> usize {
        self.states.len() - self.free.len()
    }

    /// Whether a slot has an actor, and neither that nor any that carries it is hidden.
    pub fn is_visible(&self, slot: u32) -> bool {
        self.records[slot as usize].info & ALIVE != 0
    }

    /// Fails unless there is room for this many more actors.
    pub fn check_room(&self, more: usize) -> Result<(), CrowdError> {
        let slots = self.states.len().saturating_add(more.saturating_sub(self.free.len()));
        CrowdError::check_count("actors", slots, limits::ACTORS)?;
        CrowdError::check_room::<Actor>("actors' records", slots, self.pool.binding_limit)
    }

    pub fn check_fits(&self, binding_limit: u64) -> Result<(), CrowdError> {
        CrowdError::check_room::<Actor>("actors' records", self.states.len(), binding_limit)?;
        self.pool.check_fits(binding_limit)
    }

    /// The GPU has got every change so far.
    pub fn count_flush(&mut self) {
        self.flushes = self.flushes.wrapping_add(1);
    }

    pub fn set_processor(&mut self, processor: Processor) {
        if std::mem::replace(&mut self.processor, processor) != processor {
            self.live().collect::<Vec<_>>().into_iter().for_each(|slot| self.classify(slot));
        }
    }

    pub fn set_spilled(&mut self, slot: u32, spills: bool) {
        if if spills { self.spilled.insert(slot) } else { self.spilled.remove(&slot) } {
            (self.states[slot as usize].spilled, self.host_changed) = (spills, true);
            self.classify(slot);
        }
    }

    /// That of a rider, as [`Actor::ride`] describes it.
    pub fn seat_of(&self, slot: u32) -> Option<Quad> {
        self.pool.block(self.records[slot as usize].ride).first().copied()
    }

    pub fn carrier_of(&self, slot: u32) -> Option<u32> {
        self.seat_of(slot).map(|[carrier, ..]| carrier)
    }

    /// An actor, and then each that is under it.
    pub fn carriers_from(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&above| self.carrier_of(above))
    }

    /// Adds an actor in the rest pose. There must be room.
    pub fn add(&mut self, kind: u8, placement: Placement, now: Time) -> u32 {
        let state = ActorState {
            serial: ACTOR_SERIALS.next(),
            kind,
            depth: 0,
            processor: None,
            spilled: false,
            hidden: false,
            revised: self.flushes,
            born: self.flushes,
            touched: false,
            driven: false,
            placement,
            placed_at: None,
            extras: None,
        };
        let slot = self.free.pop().unwrap_or(self.states.len() as u32);
        let mut life = self.records.get(slot as usize).map_or(0, |record| record.info & LIFE);
        match self.states.get_mut(slot as usize) {
            Some(old) => {
                life = if old.born == self.flushes { life } else { counted_up(life, LIFE) };
                *old = state;
            }
            None => self.states.push(state),
        }
        self.set_placement(slot, placement.for_gpu(now, false));
        *self.records.edit(slot) = Actor { info: life | 1 << 8, tracks: [Track::REST; OWN_TRACKS], ..Actor::zeroed() };
        self.classify(slot);
        slot
    }

    #[inline]
    pub fn set_placement(&mut self, slot: u32, placement: GpuPlacement) {
        (*self.placements.edit(slot), self.least_scale) = (placement, self.least_scale.min(placement.scale));
    }

    pub fn remove(&mut self, slot: u32) {
        let record = self.records[slot as usize];
        *self.records.edit(slot) = Actor { info: record.info & LIFE, ..Actor::zeroed() };
        for block in [record.more_tracks, record.goals, record.supplied, record.ride] {
            self.pool.free(block);
        }
        self.recount(slot, record.info, 0);
        self.counts.supplied -= usize::from(record.supplied != 0);
        self.spilled.remove(&slot);
        self.appearances.clear(slot);
        let state = &mut self.states[slot as usize];
        (state.serial, state.extras) = (0, None);
        self.free.push(slot);
    }

    pub fn set_host_palette(&mut self, slot: u32, palette: u32) {
        if slot as usize >= 4 * self.host_palettes.len() || self.host_palettes.word(slot) != palette {
            self.host_palettes.set_word(slot, palette);
        }
    }

    pub fn set_flag(&mut self, slot: u32, flag: u32, set: bool) {
        self.set_info(slot, flag, if set { flag } else { 0 });
    }

    pub fn set_stretch(&mut self, slot: u32, stretch: u32) {
        self.set_info(slot, 7 << 20, stretch << 20);
    }

    /// Replaces some bits of an actor's `info`.
    fn set_info(&mut self, slot: u32, mask: u32, value: u32) {
        let before = self.records[slot as usize].info;
        if before & mask != value {
            self.records.edit(slot).info = before & !mask | value;
            self.recount(slot, before, before & !mask | value);
        }
    }

    /// Tells the GPU that an actor's pose may have changed, even if it was being held.
    fn revise(&mut self, slot: u32) {
        if std::mem::replace(&mut self.states[slot as usize].revised, self.flushes) != self.flushes {
            let info = &mut self.records.edit(slot).info;
            *info = *info & !REVISION | counted_up(*info, REVISION);
        }
    }

    /// Those that its record has.
    #[inline]
    pub fn tracks(&self, slot: u32) -> impl Iterator<Item = Track> {
        let record = &self.records[slot as usize];
        let count = base_tracks_of(record.info) + layer_tracks_of(record.info);
        (0..count as usize).map(|index| track_of(record, &self.pool.quads, index))
    }

    /// Whether its record's tracks have the same clips as these, in the same order.
    #[inline]
    pub fn has_clips_of(&self, slot: u32, tracks: &[Track]) -> bool {
        let record = &self.records[slot as usize];
        (base_tracks_of(record.info) + layer_tracks_of(record.info)) as usize == tracks.len()
            && (0..tracks.len()).all(|index| track_of(record, &self.pool.quads, index).clip == tracks[index].clip)
    }

    #[inline]
    pub fn set_tracks(&mut self, slot: u32, since: Time, tracks: &[Track]) -> Result<(), CrowdError> {
        let (own, more) = tracks.split_at(tracks.len().min(OWN_TRACKS));
        let record = self.records.edit(slot);
        if record.more_tracks != 0 || !more.is_empty() {
            record.more_tracks = self.pool.replace(record.more_tracks, bytemuck::cast_slice(more))?;
        }
        record.since = since.words();
        // Copying a slice of any length would be a call to the C library.
        record.tracks = std::array::from_fn(|index| *own.get(index).unwrap_or(&record.tracks[index]));
        let layers = tracks.iter().filter(|track| track.flags & LAYER != 0).count() as u32;
        let counts = (tracks.len() as u32 - layers) << 8 | layers << 12;
        if record.info & 0xff00 != counts {
            self.set_info(slot, 0xff00, counts);
            self.classify(slot);
        }
        self.revise(slot);
        Ok(())
    }

    /// Replaces the block of the side pool that one of a record's addresses points at.
    pub fn set_block(
        &mut self,
        slot: u32,
        field: fn(&mut Actor) -> &mut u32,
        block: &[Quad],
    ) -> Result<(), CrowdError> {
        let record = self.records.edit(slot);
        let was_supplied = record.supplied != 0;
        let address = field(record);
        *address = self.pool.replace(*address, block)?;
        self.counts.supplied = self.counts.supplied + usize::from(record.supplied != 0) - usize::from(was_supplied);
        self.revise(slot);
        self.classify(slot);
        Ok(())
    }

    /// Brings an actor's `info` into line with the rest of what is known about it. To the GPU, a hidden one is a free slot.
    pub fn classify(&mut self, slot: u32) {
        let (state, record) = (&self.states[slot as usize], &self.records[slot as usize]);
        let is_hidden = state.hidden || state.depth > 0 && self.carrier_of(slot).is_some_and(|it| !self.is_visible(it));
        let tier = if is_hidden {
            Tier::Simple
        } else if state.spilled || state.processor.unwrap_or(self.processor) == Processor::Cpu {
            Tier::Host
        } else if record.goals != 0 || record.supplied != 0 {
            Tier::Rigged
        } else if record.more_tracks != 0 || layer_tracks_of(record.info) > 0 {
            Tier::Layered
        } else {
            Tier::Simple
        };
        let flags = if is_hidden { 0 } else { ALIVE };
        let flags = flags | if state.placement.on_ground && state.depth == 0 { ON_GROUND } else { 0 };
        let info = u32::from(state.kind) | (tier as u32) << 16 | u32::from(state.depth) << 18 | flags;
        let mask = 0xff | 15 << 16 | ALIVE | ON_GROUND | if state.spilled { 0 } else { UNDRAWN };
        self.set_info(slot, mask, info);
    }

    fn recount(&mut self, slot: u32, before: u32, after: u32) {
        self.counts.recount(before, after);
        if is_host(before) != is_host(after) {
            self.host_changed = if is_host(after) { self.hosted.insert(slot) } else { self.hosted.remove(&slot) };
        }
    }
}

/// One more in the bits of a mask, which wraps around.
fn counted_up(info: u32, mask: u32) -> u32 {
    (info & mask).wrapping_add(1 << mask.trailing_zeros()) & mask
}
