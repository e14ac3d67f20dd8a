//! The game's state: every actor's handle, records, placement and timers. It has no type of wgpu's.

mod actor_mut;
mod advance;
pub(crate) mod appearances;
mod bounds;
pub(crate) mod buffered;
pub(crate) mod clip_uses;
mod clock;
pub(crate) mod counts;
mod dressing;
mod event;
mod extras;
mod goals;
mod graph_control;
mod ground;
mod ik;
mod moves;
pub(crate) mod placement;
pub(crate) mod pool;
mod pose_override;
mod ramp;
mod riding;
mod root_motion;
mod saved;
mod slope;
mod snapshot;
pub(crate) mod table;
pub(super) mod tracked;
pub(crate) mod twin;

use std::collections::BTreeSet;

pub use self::actor_mut::ActorMut;
use self::buffered::Buffered;
pub use self::buffered::LocomotionOptions;
use self::clip_uses::ClipUses;
use self::clock::{Clock, REFRESH_SECONDS};
pub use self::event::Event;
pub use self::ground::Ground;
pub use self::ik::TwoBoneIk;
use self::moves::Moves;
pub use self::placement::Placement;
pub use self::saved::SavedCrowd;
pub use self::snapshot::Snapshot;
use self::table::ActorTable;
use super::handles::{ActorId, KindId};
use super::kinds::{Kind, Kinds};
use super::options::Processor;
use crate::asset::Clip;
use crate::error::CrowdError;
use crate::graph::{Animator, ClipId, Timers};
use crate::pose::ground::{Field, Patch};
use crate::pose::track::Time;

pub(crate) struct Actors {
    pub(super) kinds: Kinds,
    pub(super) table: ActorTable,
    pub animator: Animator,
    pub(crate) buffered: Buffered,
    pub(super) moves: Moves,
    pub(super) field: Field,
    pub(super) field_changed: bool,
    /// The parts of the field that have changed, if it hasn't as a whole.
    pub(super) patches: Vec<Patch>,
    pub(super) clip_uses: ClipUses,
    /// Those of the last update.
    pub(super) events: Vec<Event>,
    /// The actors whose bounds this update has to work out.
    unbounded: Vec<u32>,
    /// The actors that were placed or steered since the last update.
    touched: Vec<u32>,
    /// With every actor that has had a fade of its goals, its pose or its tilt.
    fading: BTreeSet<u32>,
    timers: Timers,
    pub(super) clock: Clock,
    /// Of the last update, and of the one before it.
    pub(super) now: Time,
    pub(super) before: Time,
}

impl Actors {
    /// `binding_limit` is the most bytes in one of the device's buffers.
    pub(super) fn new(processor: Processor, binding_limit: u64) -> Self {
        Self {
            kinds: Kinds::default(),
            table: ActorTable::new(processor, binding_limit),
            animator: Animator::default(),
            buffered: Buffered::default(),
            moves: Moves::default(),
            field: Field::default(),
            field_changed: false,
            patches: Vec::new(),
            clip_uses: ClipUses::default(),
            events: Vec::new(),
            unbounded: Vec::new(),
            touched: Vec::new(),
            fading: BTreeSet::new(),
            timers: Timers::default(),
            clock: Clock::default(),
            now: Time(0),
            before: Time(0),
        }
    }

    pub(super) fn kind_of(&self, slot: u32) -> &Kind {
        &self.kinds[self.table.kind_index(slot)]
    }

    /// Whether a slot has an actor that is neither hidden nor, as far as the host has heard, absent from the placement buffer.
    pub(super) fn is_present(&self, slot: u32) -> bool {
        self.table.is_visible(slot) && !self.buffered.is_absent(slot)
    }

    /// Those of its record.
    #[cfg(test)]
    pub(crate) fn tracks_of(&self, actor: ActorId) -> Vec<crate::pose::track::Track> {
        self.table.tracks(self.table.find(actor).unwrap()).collect()
    }

    pub(super) fn check_room(&self, kind: KindId, more: usize) -> Result<(), CrowdError> {
        self.kinds.find(kind).and(self.table.check_room(more))
    }

    pub(super) fn add(&mut self, kind: KindId, placement: Placement) -> ActorId {
        let slot = self.table.add(kind.index as u8, placement, self.now);
        self.animator.spawn(slot, kind.index as usize);
        self.touched.reserve(self.table.states.len().saturating_sub(self.touched.len()));
        self.touch(slot);
        self.moves.note(slot);
        self.table.id(slot)
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.leave_riders(slot);
        let kind = self.table.kind_index(slot);
        self.table.tracks(slot).for_each(|track| self.clip_uses.of(kind, track.clip).released += 1);
        self.table.remove(slot);
        self.buffered.set_entry(slot, None);
        self.animator.despawn(slot);
    }

    /// Replaces a clip, or adds one after the last.
    pub(super) fn set_clip(&mut self, id: ClipId, clip: Clip) -> Result<(), CrowdError> {
        let (kind, index) = (self.kinds.owner_of(id)?, id.index as usize);
        self.kinds.set_clip(kind, index, clip)?;
        self.animator.set_clip(kind, &self.kinds[kind].character, index);
        self.refresh_gait_table(kind);
        self.moves.note_all();
        Ok(())
    }

    pub(super) fn placement_at(&self, slot: u32, time: Time) -> Placement {
        let state = &self.table.states[slot as usize];
        state.placed_at.map_or(state.placement, |since| state.placement.after(time.since(since)))
    }

    /// Gives an actor a placement at some time, or with `None`, at that of the next update.
    ///
    /// Copying a placement from call to call would take a tenth of the host's time for a crowd that all moves.
    #[inline(always)]
    fn set_placement(&mut self, slot: u32, placement: Placement, time: Option<Time>) {
        let state = &mut self.table.states[slot as usize];
        if state.driven {
            self.animator.rebase_drive(slot);
        }
        let time = if state.driven { Some(self.now) } else { time };
        let regrounded = state.placement.on_ground != placement.on_ground;
        (state.placement, state.placed_at) = (placement, time);
        if regrounded {
            self.table.classify(slot);
            self.note_move(slot);
        }
        self.touch(slot);
    }

    /// Has the next update rewrite an actor's GPU placement, and whatever else it has that waits for a time.
    fn touch(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.table.states[slot as usize].touched, true) {
            self.touched.push(slot);
        }
    }

    fn write_placement(&mut self, slot: u32) {
        let state = &mut self.table.states[slot as usize];
        let since = *state.placed_at.get_or_insert(self.now);
        let (elapsed, rides) = (self.now.since(since), state.depth > 0);
        let placement = if elapsed == Time(0) { state.placement } else { state.placement.after(elapsed) };
        let mut for_gpu = placement.for_gpu(self.now, rides);
        if placement.tilts() && !rides && !self.buffered.has(slot) {
            for_gpu.rotation = self.tilted_rotation(slot, &placement);
        }
        self.table.set_placement(slot, for_gpu);
        if placement.changes() && !self.buffered.has(slot) {
            // Actors that start together come due apart.
            let stagger = f64::from(slot.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            self.timers.ring_by(slot, self.now.after(REFRESH_SECONDS * (1.0 + stagger)));
        }
    }
}
