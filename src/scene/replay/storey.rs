//! One file of a replay.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::drive::Trajectories;

/// One file's people.
pub struct Storey {
    /// Where they are.
    pub tracks: Trajectories,
    /// Added to their heights.
    pub elevation: f64,
}

impl Storey {
    /// From the first row of any file to the last.
    pub fn span(storeys: &[Storey]) -> RangeInclusive<f64> {
        let spans = storeys.iter().map(|storey| storey.tracks.span().into_inner());
        let (start, end) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        start..=end
    }

    /// For the people of each file: their own ids, if those are all different whole numbers that 24 bits hold with 1 added.
    /// Otherwise they count from 0, file after file.
    pub(super) fn track_ids(storeys: &[Storey]) -> Vec<Vec<u32>> {
        let (mut seen, mut counted) = (HashSet::new(), 0..);
        let mut own = |id: &str| id.parse().ok().filter(|&id: &u32| id < (1 << 24) - 1 && seen.insert(id));
        let own: Option<_> = storeys.iter().map(|storey| storey.tracks.ids().map(&mut own).collect()).collect();
        own.unwrap_or_else(|| storeys.iter().map(|it| counted.by_ref().take(it.tracks.ids().len()).collect()).collect())
    }
}
