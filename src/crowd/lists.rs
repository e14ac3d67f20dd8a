//! How the lists of actors are numbered. `shaders/lists.wgsl` numbers them the same way.

use super::limits::{RIDING_DEPTH, VIEWS};
use crate::pose::quad::bits;
use crate::pose::record::{ALIVE, Tier};

/// A list for each tier at each depth of riding.
pub(crate) const POSE_LISTS: usize = 4 * (RIDING_DEPTH + 1);
/// In place of the host's tier there is the list of riders.
pub(crate) const RIDERS: usize = Tier::Host as usize;
pub(crate) const WORKGROUP: u32 = 64;

pub(crate) fn pose_list(depth: usize, tier: usize) -> usize {
    4 * depth + tier
}

pub(crate) fn draw_list(kind: usize, view: usize) -> usize {
    POSE_LISTS + kind * VIEWS + view
}

/// How many actors there are of each tier at each depth, so that the host can leave out dispatches with no work.
#[derive(Default)]
pub(crate) struct Census {
    actors: [usize; POSE_LISTS],
}

impl Census {
    /// An actor's `info` has changed.
    pub fn recount(&mut self, before: u32, after: u32) {
        let list = |info: u32| pose_list(bits(info, 20, 4) as usize, bits(info, 16, 4) as usize);
        self.actors[list(before)] -= usize::from(before & ALIVE != 0);
        self.actors[list(after)] += usize::from(after & ALIVE != 0);
    }

    pub fn count(&self, depth: usize, tier: Tier) -> usize {
        self.actors[pose_list(depth, tier as usize)]
    }

    pub fn at_depth(&self, depth: usize) -> usize {
        self.actors[pose_list(depth, 0)..pose_list(depth + 1, 0)].iter().sum()
    }

    pub fn total(&self) -> usize {
        self.actors.iter().sum()
    }
}
