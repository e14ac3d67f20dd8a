//! Recorded or simulated trajectories. `docs/replay.md` describes the formats.

mod axes;
mod collect;
mod columns;
mod course;
mod density;
mod facing;
#[cfg(not(target_family = "wasm"))]
mod hdf5;
mod heading;
#[cfg(not(target_family = "wasm"))]
mod jupedsim;
mod load;
mod notes;
mod order;
mod scales;
mod sumo;
#[cfg(test)]
mod tests;
mod text;
mod track;
mod walls;

use std::ops::{Range, RangeInclusive};

use glam::{DVec2, DVec3};

pub use self::columns::{Columns, ColumnsError};
pub use self::course::Course;
pub use self::density::densities;
use self::notes::Notes;
pub use self::notes::Value;
use self::track::{Point, Track};
pub use self::walls::Walls;
use super::table::error::TableCause;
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
    notes: Notes,
    visits: Vec<Visit>,
    /// Numbers first and by value, then words.
    people: Vec<Person>,
    area: Vec<Polygon>,
    walls: Option<Walls>,
    warnings: Vec<String>,
    span: RangeInclusive<f64>,
}

#[derive(Clone, Debug)]
struct Person {
    id: String,
    height: Option<f32>,
    /// Their first point that names one.
    model: Option<usize>,
}

/// All that a file says of somebody at one moment. A cell holds until their next row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample<'a> {
    /// As [`Trajectories::movers`] gives it.
    pub mover: Mover,
    /// From the column `clip`.
    pub clip: Option<&'a str>,
    /// From the first of their rows that has a `model`.
    pub model: Option<&'a str>,
    /// From the column that was [chosen](Columns::with_value).
    pub value: Option<Value<'a>>,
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

    /// Gives it walls, from well-known text in metres. Lines are thin walls. Polygons are the walkable area, or obstacles
    /// if most people are outside them.
    pub fn set_walls(&mut self, text: &str) -> Result<(), TableCause> {
        let (walls, area) = walls::read(text, &self.points, &mut self.warnings)?;
        self.walls = Some(walls);
        if !area.is_empty() {
            self.area = area;
        }
        Ok(())
    }

    /// Those that it was given.
    pub fn walls(&self) -> Option<&Walls> {
        self.walls.as_ref()
    }

    /// Each word of the column `clip`, once.
    pub fn clips(&self) -> &[String] {
        &self.notes.clip.words
    }

    /// Each word of the column `model`, once.
    pub fn models(&self) -> &[String] {
        &self.notes.model.words
    }

    /// Every value of the column that was [chosen](Columns::with_value), row after row.
    pub fn values(&self) -> impl Iterator<Item = Value<'_>> {
        (0..self.notes.value.cells.len()).filter_map(|point| self.notes.value.value(point))
    }

    /// The place of each row, in the world.
    pub fn places(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.points.iter().map(|point| to_world(point.place()))
    }

    /// What was guessed or left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The lowest and the highest corner of the box around all the places where anybody stands, in the world.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.places().fold([DVec3::MAX, DVec3::MIN], |[min, max], place| [min.min(place), max.max(place)])
    }

    /// The id of everybody who is there, and their x and y in the file's own plane: interpolated, and not smoothed.
    pub fn positions(&self, seconds: f64) -> impl Iterator<Item = (&str, DVec2)> {
        let tracks = self.present(seconds..=seconds).map(|visit| self.track(visit));
        tracks.map(move |track| (self.people[track.person()].id.as_str(), track.at(seconds).truncate()))
    }

    /// Everybody who is there, in the world, where a file's (x, y) is (x, floor, −y).
    ///
    /// The sway of a tracked head is taken out, which moves nobody by more than 8 cm.
    pub fn movers(&self, seconds: f64) -> impl Iterator<Item = Mover> {
        self.samples(seconds).map(|sample| sample.mover)
    }

    /// The same with the rest of their rows, in the order of [`Self::positions`].
    pub fn samples(&self, seconds: f64) -> impl Iterator<Item = Sample<'_>> {
        self.present(seconds..=seconds).map(move |visit| self.sample(visit, seconds))
    }

    /// How long all its people are there in some time, added up.
    #[cfg(feature = "scene")]
    pub(crate) fn person_seconds(&self, span: RangeInclusive<f64>) -> f64 {
        let overlap = |visit: &Visit| span.end().min(*visit.span.end()) - span.start().max(*visit.span.start());
        self.present(span.clone()).map(overlap).sum()
    }

    /// The way that each goes in some time, with a sample at both its ends and at each multiple of a step.
    pub fn trails(&self, span: RangeInclusive<f64>, step: f64) -> impl Iterator<Item = Vec<Sample<'_>>> {
        self.present(span.clone()).map(move |visit| {
            let (start, end) = (span.start().max(*visit.span.start()), span.end().min(*visit.span.end()));
            let steps = (start / step).floor() as i64..=(end / step).ceil() as i64;
            steps.map(|at| self.sample(visit, (at as f64 * step).max(start).min(end))).collect()
        })
    }

    fn sample(&self, visit: &Visit, seconds: f64) -> Sample<'_> {
        let (track, notes) = (self.track(visit), &self.notes);
        let (row, person) = (visit.points.start + track.index(seconds), &self.people[track.person()]);
        let given = notes.yaw.number(row).map(|yaw| {
            let next = notes.yaw.number(row + 1).filter(|_| visit.points.contains(&(row + 1)));
            let done =
                || (seconds - self.points[row].seconds) / (self.points[row + 1].seconds - self.points[row].seconds);
            next.map_or(yaw, |next| yaw + heading::short_way(next - yaw) * done().max(0.0) as f32)
        });
        let ((place, velocity), yaw) = (track.steadied(seconds), given.unwrap_or_else(|| track.yaw(seconds)));
        let ahead = heading::direction(yaw);
        Sample {
            mover: Mover {
                strafe: -ahead.perp_dot(velocity) as f32,
                height: person.height,
                ..Mover::new(track.person() as u64, to_world(place), yaw, ahead.dot(velocity) as f32)
            },
            clip: notes.clip.word(row),
            model: person.model.and_then(|row| notes.model.word(row)),
            value: notes.value.value(row),
        }
    }

    fn present(&self, span: RangeInclusive<f64>) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(move |visit| visit.span.start() <= span.end() && span.start() <= visit.span.end())
    }

    fn track(&self, visit: &Visit) -> Track<'_> {
        Track { points: &self.points[visit.points.clone()], yaws: &self.yaws[visit.points.clone()] }
    }
}

/// Turns Z up into Y up, which mirrors nothing.
fn to_world(place: DVec3) -> DVec3 {
    DVec3::new(place.x, place.z, -place.y)
}
