//! Recorded or simulated trajectories. `docs/replay.md` describes the formats.

mod axes;
mod collect;
mod columns;
mod hdf5;
mod heading;
mod jupedsim;
mod load;
mod order;
mod scales;
mod sumo;
#[cfg(test)]
mod tests;
mod text;
mod track;

use std::ops::{Range, RangeInclusive};

use glam::{DVec2, DVec3};

pub use self::columns::{Columns, ColumnsError};
use self::track::{Point, Track};
use super::{Mover, Unit};
pub use crate::wkt::Polygon;

/// What a file of trajectories may not say, or may say wrongly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrajectoryOptions {
    /// Frames a second, for a file that counts frames.
    pub fps: Option<f64>,
    /// Of its lengths.
    pub unit: Option<Unit>,
}

/// Where the people of one file are at any time. Every answer is a pure function of the time, so it can be scrubbed.
///
/// Times are in seconds on the file's own axis, and lengths in metres.
#[derive(Clone, Debug)]
pub struct Trajectories {
    /// By person, and then by time.
    points: Vec<Point>,
    /// The way that its person faces between each point and the next.
    yaws: Vec<f32>,
    visits: Vec<Visit>,
    /// Numbers first and by value, then words.
    people: Vec<Person>,
    area: Vec<Polygon>,
    warnings: Vec<String>,
    span: RangeInclusive<f64>,
}

#[derive(Clone, Debug)]
struct Person {
    id: String,
    height: Option<f32>,
}

/// A time for which somebody is there without a break.
#[derive(Clone, Debug)]
struct Visit {
    points: Range<usize>,
    /// A little wider than its points, so that a time that was rounded still finds its frame.
    span: RangeInclusive<f64>,
}

impl Trajectories {
    /// From the first point to the last.
    pub fn span(&self) -> RangeInclusive<f64> {
        self.span.clone()
    }

    /// Everybody's id, as the file gives it. A [`Mover`]'s id is a place in this list.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.people.iter().map(|person| person.id.as_str())
    }

    /// Where people may walk, if the file says.
    pub fn walkable_area(&self) -> &[Polygon] {
        &self.area
    }

    /// What was guessed or left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The lowest and the highest corner of the box around all the places where anybody stands, in the world.
    pub fn bounds(&self) -> [DVec3; 2] {
        let places = self.points.iter().map(|point| to_world(point.place()));
        places.fold([DVec3::MAX, DVec3::MIN], |[min, max], place| [min.min(place), max.max(place)])
    }

    /// The id of everybody who is there, and their x and y in the file's own plane: interpolated, and not smoothed.
    pub fn positions(&self, seconds: f64) -> impl Iterator<Item = (&str, DVec2)> {
        self.tracks(seconds).map(move |track| (self.people[track.person()].id.as_str(), track.at(seconds).truncate()))
    }

    /// Everybody who is there, in the world, where a file's (x, y) is (x, floor, −y).
    ///
    /// The sway of a tracked head is taken out, which moves nobody by more than 8 cm.
    pub fn movers(&self, seconds: f64) -> impl Iterator<Item = Mover> {
        self.tracks(seconds).map(move |track| {
            let ((place, velocity), yaw) = (track.steadied(seconds), track.yaw(seconds));
            let ahead = heading::direction(yaw);
            Mover {
                strafe: -ahead.perp_dot(velocity) as f32,
                height: self.people[track.person()].height,
                ..Mover::new(track.person() as u64, to_world(place), yaw, ahead.dot(velocity) as f32)
            }
        })
    }

    fn tracks(&self, seconds: f64) -> impl Iterator<Item = Track<'_>> {
        let visits = self.visits.iter().filter(move |visit| visit.span.contains(&seconds));
        visits.map(|visit| Track { points: &self.points[visit.points.clone()], yaws: &self.yaws[visit.points.clone()] })
    }
}

/// Turns Z up into Y up, which mirrors nothing.
fn to_world(place: DVec3) -> DVec3 {
    DVec3::new(place.x, place.z, -place.y)
}
