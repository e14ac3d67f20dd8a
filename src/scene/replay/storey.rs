//! One file of a replay.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::drive::{Sample, Trajectories, densities};

/// One file's people.
#[derive(Clone)]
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

    /// The time at which people are the most crowded, as in the jam at a bottleneck. Of many such, it is the middle one.
    pub fn busiest(storeys: &[Storey]) -> f64 {
        let (start, end) = Self::span(storeys).into_inner();
        // Everybody counts once for each in their square, on two grids so that no line parts neighbours.
        let crowding = |seconds| {
            let mut squares = HashMap::<_, u64>::new();
            for (place, shift) in Self::places(storeys, seconds).into_iter().flat_map(|at| [(at, 0), (at, 1)]) {
                *squares.entry(((place + 0.5 * f64::from(shift)).floor().as_i64vec3(), shift)).or_default() += 1;
            }
            squares.values().map(|count| count * count).sum::<u64>()
        };
        let times = (0..=64).map(|step| start + (end - start) * f64::from(step) / 64.0);
        let mut scores = Vec::from_iter(times.map(|at| (crowding(at), at)));
        let most = scores.iter().map(|&(score, _)| score).max();
        scores.retain(|&(score, _)| Some(score) == most);
        scores[scores.len() / 2].1
    }

    /// People a square metre around everybody who is there, file after file and in the order of its positions.
    pub fn densities(storeys: &[Storey], seconds: f64) -> Vec<f64> {
        let (places, mut all) = (Self::places(storeys, seconds), Vec::new());
        for Self { tracks, .. } in storeys {
            let own = all.len()..all.len() + tracks.positions(seconds).count();
            all.extend(densities(&places, own, tracks.walkable_area()));
        }
        all
    }

    /// On the plan as the files give them, with the floor as z.
    pub(super) fn places(storeys: &[Storey], seconds: f64) -> Vec<DVec3> {
        let places = storeys.iter().flat_map(|Self { tracks, elevation }| {
            let both = tracks.positions(seconds).zip(tracks.movers(seconds));
            both.map(move |((_, at), mover)| at.extend(mover.position.y + elevation))
        });
        places.collect()
    }

    /// One of its samples, at its height and with an id that no other file has.
    pub(super) fn lifted<'a>(&self, file: u64, mut sample: Sample<'a>) -> Sample<'a> {
        sample.mover.id |= file << 32;
        sample.mover.position.y += self.elevation;
        sample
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
