//! The ways that people have come, as ribbons on the floor.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use super::colour::Palette;
use super::storey::Storey;
use crate::offscreen::Marking;
use crate::scene::followers::{Followers, colour_of};

/// Stretches in all. With more, each takes longer.
const MOST_STRETCHES: f64 = 200_000.0;
/// Metres above the floor, and so above a heat map.
const LIFT: f64 = 0.02;

/// For some seconds on the files' own axis. A ribbon has the colour that its owner had there, or else one for their id.
pub fn ribbons(
    storeys: &[Storey],
    span: RangeInclusive<f64>,
    (palette, width): (&Palette, f64),
    followers: &Followers,
) -> Vec<Marking> {
    let walked: f64 = storeys.iter().map(|storey| storey.tracks.person_seconds(span.clone())).sum();
    let step = 0.25 * (walked / 0.25 / MOST_STRETCHES).log2().ceil().max(0.0).exp2();
    let mut markings = Vec::new();
    for (file, storey) in (0..).zip(storeys) {
        for trail in storey.tracks.trails(span.clone(), step) {
            let mut points =
                Vec::from_iter(trail.into_iter().map(|sample| storey.lifted(file, sample)).map(|sample| {
                    let colour = match palette {
                        Palette::Density(_) => Vec3::splat(0.05),
                        _ => palette.colour(&sample, None).unwrap_or(colour_of(sample.mover.id)),
                    };
                    (followers.settled(sample.mover.position) + DVec3::Y * LIFT, colour.extend(1.0))
                }));
            points.dedup_by(|next, last| next.0.distance(last.0) < width / 2.0);
            let rungs = Vec::from_iter(points.iter().enumerate().map(|(at, &(place, colour))| {
                let along = points[(at + 1).min(points.len() - 1)].0 - points[at.saturating_sub(1)].0;
                let aside = along.cross(DVec3::Y).normalize_or_zero() * width / 2.0;
                [(place - aside, colour), (place + aside, colour)]
            }));
            markings.extend(rungs.array_windows().flat_map(|&[[a, b], [c, d]]| [[a, b, c], [b, d, c]]));
        }
    }
    markings
}
