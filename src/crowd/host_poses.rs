//! Poses the actors that are on the CPU, and uploads their palettes into the pool that the pose pass writes.

use std::collections::HashMap;

use bytemuck::Zeroable;

use super::{Crowd, CrowdError, threads};
use crate::pose::affine::Affine;
use crate::pose::record::UNDRAWN;

#[derive(Default)]
pub(super) struct HostPoses {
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
}

impl Crowd {
    /// Gives the host's actors room, as far as it goes. It fails if an actor that can't share a palette gets none.
    pub(super) fn plan_host_poses(&mut self) -> Result<(), CrowdError> {
        let limit = self.palettes.host_limit(self.roster.census.total() > self.roster.hosted.len()) as usize;
        let last = &self.host_poses;
        let still_holds = if last.is_short() { last.limit == limit } else { last.staging.len() <= limit };
        if !std::mem::take(&mut self.roster.host_changed) && still_holds {
            return Ok(());
        }
        let (old, sides) = (std::mem::take(&mut self.host_poses), self.palettes.sides as usize);
        let known: HashMap<u32, &HostActor> = old.actors.iter().map(|actor| (actor.serial, actor)).collect();
        let by_choice = self.roster.hosted.iter().filter(|slot| !self.spilled.contains(slot));
        let (mut plan, mut lacking) = (HostPoses { limit, ..HostPoses::default() }, 0);
        for slot in self.spilled.iter().chain(by_choice).copied().collect::<Vec<_>>() {
            let (member, entries) = (&self.roster.members[slot as usize], self.kind_of(slot).rig.palette_len());
            let (serial, first) = (member.serial, plan.staging.len());
            let fits = first + sides * entries <= limit;
            let undrawn = member.spilled && !fits;
            if fits {
                let last = known.get(&serial).filter(|last| last.posed && last.entries == entries);
                plan.staging.extend(last.iter().flat_map(|last| &old.staging[last.first..][..entries]));
                plan.staging.resize(first + sides * entries, Affine::zeroed());
                plan.actors.push(HostActor { slot, serial, first, entries, posed: last.is_some() });
            } else {
                plan.left_out.push(slot);
            }
            lacking += usize::from(undrawn) * sides * entries;
            self.roster.set_flag(slot, UNDRAWN, undrawn);
        }
        let [bytes, budget] = [plan.staging.len() + lacking, limit].map(|count| (count * size_of::<Affine>()) as u64);
        self.host_poses = plan;
        let what = "palettes of actors whose clips don't fit the clip budget";
        if lacking > 0 { Err(CrowdError::OverBudget { what, bytes, budget }) } else { Ok(()) }
    }

    /// Tells the select pass where the host's palettes are.
    pub(super) fn address_host_poses(&mut self) {
        let (plan, start) = (&mut self.host_poses, self.palettes.host_first());
        if plan.addressed.replace(start) != Some(start) {
            let placed = plan.actors.iter().map(|actor| (actor.slot, start + actor.first as u32));
            for (slot, address) in placed.chain(plan.left_out.iter().map(|&slot| (slot, 0))) {
                self.roster.set_host_palette(slot, address);
            }
        }
    }

    pub(super) fn pose_on_host(&mut self) {
        if self.host_poses.actors.is_empty() {
            return;
        }
        let mut plan = std::mem::take(&mut self.host_poses);
        let (mut left, sides) = (plan.staging.as_mut_slice(), self.palettes.sides as usize);
        let jobs =
            plan.actors.iter_mut().filter_map(|actor| Some((left.split_off_mut(..sides * actor.entries)?, actor)));
        let twin = self.twin();
        threads::for_each(jobs.collect(), |(palettes, actor)| {
            let (current, previous) = palettes.split_at_mut(actor.entries);
            previous.copy_from_slice(&current[..previous.len()]);
            twin.pose(actor.slot, current);
            if !std::mem::replace(&mut actor.posed, true) {
                previous.copy_from_slice(&current[..previous.len()]);
            }
        });
        self.gpu.write(&self.palettes.buffer, self.palettes.host_first() as usize, &plan.staging);
        self.host_poses = plan;
    }
}
