//! Poses the actors that are on the CPU, and uploads their palettes into the pool that the pose pass writes.

use std::collections::HashMap;

use bytemuck::Zeroable;

use super::palettes::Palettes;
use crate::crowd::actors::Actors;
use crate::crowd::actors::table::ActorTable;
use crate::crowd::actors::twin::Twin;
use crate::error::CrowdError;
use crate::gpu::Gpu;
use crate::pose::affine::Affine;
use crate::pose::record::UNDRAWN;
use crate::threads;

#[derive(Default)]
pub(crate) struct HostPoses {
    /// Those that have room, in the order of their palettes.
    actors: Vec<HostActor>,
    /// Those that have none.
    left_out: Vec<u32>,
    /// The palettes, one after another. Where the last frame's are kept, each is followed by that.
    staging: Vec<Affine>,
    /// The host's part of the pool that the actors' addresses were written for.
    addressed: Option<u32>,
    /// The most entries that the staging area could have had.
    limit: usize,
}

struct HostActor {
    slot: u32,
    serial: u32,
    /// In the staging area.
    first: usize,
    /// Of one palette.
    entries: usize,
    /// Whether the staging area has its last palette.
    posed: bool,
}

impl HostPoses {
    pub fn entries(&self) -> u32 {
        self.staging.len() as u32
    }

    /// Whether any actor that is for the host has to share a palette.
    pub fn is_short(&self) -> bool {
        !self.left_out.is_empty()
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.actors.iter().map(|actor| actor.slot)
    }

    /// Gives the host's actors room, as far as it goes. It fails if an actor that can't share a palette gets none.
    pub fn plan(&mut self, Actors { table, kinds, .. }: &mut Actors, palettes: &Palettes) -> Result<(), CrowdError> {
        let limit = palettes.host_limit(table.counts.total() > table.hosted.len()) as usize;
        let still_holds = if self.is_short() { self.limit == limit } else { self.staging.len() <= limit };
        if !std::mem::take(&mut table.host_changed) && still_holds {
            return Ok(());
        }
        let (old, sides) = (std::mem::take(self), palettes.sides as usize);
        let known: HashMap<u32, &HostActor> = old.actors.iter().map(|actor| (actor.serial, actor)).collect();
        let by_choice = table.hosted.iter().filter(|slot| !table.spilled.contains(slot));
        let (mut plan, mut lacking) = (HostPoses { limit, ..HostPoses::default() }, 0);
        for slot in table.spilled.intersection(&table.hosted).chain(by_choice).copied().collect::<Vec<_>>() {
            let (state, entries) = (&table.states[slot as usize], kinds[table.kind_index(slot)].rig.palette_len());
            let (serial, first) = (state.serial, plan.staging.len());
            let fits = first + sides * entries <= limit;
            let undrawn = state.spilled && !fits;
            if fits {
                let last = known.get(&serial).filter(|last| last.posed && last.entries == entries);
                plan.staging.extend(last.iter().flat_map(|last| &old.staging[last.first..][..entries]));
                plan.staging.resize(first + sides * entries, Affine::zeroed());
                plan.actors.push(HostActor { slot, serial, first, entries, posed: last.is_some() });
            } else {
                plan.left_out.push(slot);
            }
            lacking += usize::from(undrawn) * sides * entries;
            table.set_flag(slot, UNDRAWN, undrawn);
        }
        let [bytes, budget] = [plan.staging.len() + lacking, limit].map(|count| (count * size_of::<Affine>()) as u64);
        *self = plan;
        let what = "palettes of actors whose clips don't fit the clip budget";
        if lacking > 0 { Err(CrowdError::OverBudget { what, bytes, budget }) } else { Ok(()) }
    }

    /// Tells the select pass where the host's palettes are.
    pub fn address(&mut self, table: &mut ActorTable, start: u32) {
        if self.addressed.replace(start) != Some(start) {
            let placed = self.actors.iter().map(|actor| (actor.slot, start + actor.first as u32));
            for (slot, address) in placed.chain(self.left_out.iter().map(|&slot| (slot, 0))) {
                table.set_host_palette(slot, address);
            }
        }
    }

    pub fn pose(&mut self, gpu: &mut Gpu, twin: Twin, palettes: &Palettes) {
        if self.actors.is_empty() {
            return;
        }
        let (mut left, sides) = (self.staging.as_mut_slice(), palettes.sides as usize);
        let jobs =
            self.actors.iter_mut().filter_map(|actor| Some((left.split_off_mut(..sides * actor.entries)?, actor)));
        threads::for_each(jobs.collect(), |(palettes, actor)| {
            let (current, previous) = palettes.split_at_mut(actor.entries);
            previous.copy_from_slice(&current[..previous.len()]);
            twin.pose(actor.slot, current);
            if !std::mem::replace(&mut actor.posed, true) {
                previous.copy_from_slice(&current[..previous.len()]);
            }
        });
        gpu.write(&palettes.buffer, palettes.host_first() as usize, &self.staging);
    }
}
