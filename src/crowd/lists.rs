//! How the lists of actors and their tallies are numbered. `shaders/lists.wgsl` and `shaders/tally.wgsl` do the same.

use super::limits::{KINDS, RIDING_DEPTH};
use crate::pose::quad::bits;
use crate::pose::record::{ALIVE, Tier, depth_of, is_host, kind_of, tier_of};
pub(crate) use crate::prepare::levels::LEVELS;

/// A list for each tier at each depth of riding.
pub(crate) const POSE_LISTS: usize = 4 * (RIDING_DEPTH + 1);
/// In place of the host's tier there is the list of riders.
pub(crate) const RIDERS: usize = Tier::Host as usize;
/// After a kind's draw list for each level, there is one for the full mesh seen from outside.
pub(crate) const OUTSIDE: usize = LEVELS;
pub(crate) const KIND_LISTS: usize = LEVELS + 1;
pub(crate) const WORKGROUP: u32 = 64;

pub(crate) const SHARERS: usize = 4;
pub(crate) const FIRST_KIND: usize = 24;
pub(crate) const POSED: usize = 4;
pub(crate) const KIND_TALLIES: usize = 392;

pub(crate) fn pose_list(depth: usize, tier: usize) -> usize {
    4 * depth + tier
}

pub(crate) fn draw_list(view: usize, kinds: usize, kind: usize, list: usize) -> usize {
    POSE_LISTS + (view * kinds + kind) * KIND_LISTS + list
}

pub(crate) fn tally_of(kind: usize) -> usize {
    FIRST_KIND + kind * KIND_TALLIES
}

/// How many actors there are of each sort, so that the host can size things, and leave out calls with no work.
pub(crate) struct Census {
    by_list: [usize; POSE_LISTS],
    /// On the GPU, and on the host.
    by_kind: [[usize; 2]; KINDS],
    /// Those with more than one base track.
    pub pairs: usize,
    /// A count by kind has changed since this was last reset.
    pub changed: bool,
}

impl Default for Census {
    fn default() -> Self {
        Self { by_list: [0; POSE_LISTS], by_kind: [[0; 2]; KINDS], pairs: 0, changed: false }
    }
}

impl Census {
    /// An actor's `info` has changed.
    pub fn recount(&mut self, before: u32, after: u32) {
        let list = |info: u32| pose_list(depth_of(info), tier_of(info));
        let [was, is] = [before, after].map(|info| usize::from(info & ALIVE != 0));
        self.by_list[list(before)] -= was;
        self.by_list[list(after)] += is;
        self.by_kind[kind_of(before)][usize::from(is_host(before))] -= was;
        self.by_kind[kind_of(after)][usize::from(is_host(after))] += is;
        self.pairs = self.pairs + is * usize::from(bits(after, 8, 4) > 1) - was * usize::from(bits(before, 8, 4) > 1);
        self.changed |= was != is || is_host(before) != is_host(after);
    }

    pub fn count(&self, depth: usize, tier: Tier) -> usize {
        self.by_list[pose_list(depth, tier as usize)]
    }

    /// The most actors that a pose list can get. Only the owners of slots are posed, but every rider is placed.
    pub fn room_in(&self, list: usize, slots: usize) -> usize {
        match (list / 4, list % 4) {
            (0, RIDERS) => 0,
            (depth, RIDERS) => self.at_depth(depth),
            _ => self.by_list[list].min(slots),
        }
    }

    pub fn at_depth(&self, depth: usize) -> usize {
        self.by_list[pose_list(depth, 0)..pose_list(depth + 1, 0)].iter().sum()
    }

    pub fn riders(&self) -> usize {
        self.total() - self.at_depth(0)
    }

    pub fn on_gpu(&self, kind: usize) -> usize {
        self.by_kind[kind][0]
    }

    pub fn of_kind(&self, kind: usize) -> usize {
        self.by_kind[kind].iter().sum()
    }

    pub fn total(&self) -> usize {
        self.by_list.iter().sum()
    }
}
