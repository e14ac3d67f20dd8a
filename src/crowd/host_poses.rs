//! Poses the actors that are on the CPU, and uploads their palettes into the pool that the pose pass writes.

use bytemuck::Zeroable;

use super::roster::is_host;
use super::{Crowd, threads};
use crate::pose::affine::Affine;

/// Palettes that lie this close together are uploaded in one write. What is between them is posed again on the GPU,
/// after the write, or is free.
const BRIDGED_ENTRIES: u32 = 1024;

#[derive(Default)]
pub(super) struct HostPoses {
    /// In the order of their palettes.
    actors: Vec<HostActor>,
    /// The first entry and the length of each write.
    runs: Vec<(u32, u32)>,
    /// The runs, one after another.
    staging: Vec<Affine>,
}

struct HostActor {
    slot: u32,
    /// Entries of the staging area between its palette and the one before.
    gap: usize,
    length: usize,
}

impl Crowd {
    fn plan_host_poses(&mut self) {
        let roster = &self.roster;
        let mut slots: Vec<u32> = roster.live().filter(|&slot| is_host(roster.records[slot as usize].info)).collect();
        slots.sort_by_key(|&slot| roster.palette(slot));
        let mut plan = HostPoses::default();
        for slot in slots {
            let (first, length) = (roster.palette(slot), self.kind_of(slot).rig.palette_len());
            let mut gap = 0;
            match plan.runs.last_mut().filter(|(start, run)| first - (start + run) <= BRIDGED_ENTRIES) {
                Some((start, run)) => (gap, *run) = (first - (*start + *run), first + length as u32 - *start),
                None => plan.runs.push((first, length as u32)),
            }
            plan.actors.push(HostActor { slot, gap: gap as usize, length });
        }
        plan.staging = vec![Affine::zeroed(); plan.runs.iter().map(|&(_, length)| length as usize).sum()];
        self.host_poses = plan;
    }

    pub(super) fn pose_on_host(&mut self) {
        if std::mem::take(&mut self.roster.host_changed) {
            self.plan_host_poses();
        }
        if self.host_poses.actors.is_empty() {
            return;
        }
        let mut plan = std::mem::take(&mut self.host_poses);
        let mut left = plan.staging.as_mut_slice();
        let jobs = plan.actors.iter().filter_map(|actor| {
            let palette = left.split_off_mut(..actor.gap + actor.length)?;
            Some((actor.slot, &mut palette[actor.gap..]))
        });
        let twin = self.twin();
        threads::for_each(jobs.collect(), |(slot, palette)| twin.pose(slot, palette));

        let mut start = 0;
        for &(first, length) in &plan.runs {
            let run = &plan.staging[start..][..length as usize];
            self.gpu.write(&self.passes.buffers.palettes.buffer, first as usize, run);
            start += run.len();
        }
        self.host_poses = plan;
    }
}
