//! Counts the actors of each sort.

use crate::crowd::limits::KINDS;
use crate::crowd::lists::{POSE_LISTS, RIDERS, pose_list};
use crate::pose::record::{ALIVE, Tier, base_tracks_of, depth_of, is_host, kind_of, tier_of};

/// How many actors there are of each sort, so that the host can size things, and leave out calls with no work.
#[derive(Clone)]
pub(crate) struct Counts {
    by_list: [usize; POSE_LISTS],
    /// On the GPU, and on the host.
    by_kind: [[usize; 2]; KINDS],
    /// Those with more than one base track.
    pub pairs: usize,
    /// Those with a supplied pose or morph weights, hidden or not.
    pub supplied: usize,
    /// A count by kind has changed since this was last reset.
    pub changed: bool,
}

impl Default for Counts {
    fn default() -> Self {
        Self { by_list: [0; POSE_LISTS], by_kind: [[0; 2]; KINDS], pairs: 0, supplied: 0, changed: false }
    }
}

impl Counts {
    /// An actor's `info` has changed.
    pub fn recount(&mut self, before: u32, after: u32) {
        let list = |info: u32| pose_list(depth_of(info), tier_of(info));
        let [was, is] = [before, after].map(|info| usize::from(info & ALIVE != 0));
        self.by_list[list(before)] -= was;
        self.by_list[list(after)] += is;
        self.by_kind[kind_of(before)][usize::from(is_host(before))] -= was;
        self.by_kind[kind_of(after)][usize::from(is_host(after))] += is;
        self.pairs =
            self.pairs + is * usize::from(base_tracks_of(after) > 1) - was * usize::from(base_tracks_of(before) > 1);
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
