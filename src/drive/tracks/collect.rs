//! Gathers a file's rows in any order, and makes sorted tracks in metres of them.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::notes::Notes;
use super::track::Point;
use super::{Person, Polygon, Trajectories, Visit, axes, facing, heading, scales};
use crate::drive::Unit;
use crate::drive::table::FURTHEST;
use crate::drive::table::error::{TableCause, quoted};

const PEOPLE: usize = 1_000_000;
const LONGEST_ID: usize = 256;
/// Seconds from the first row to the last.
const LONGEST_SPAN: f64 = 1e9;
/// The heights that a person may have, in metres.
pub const HEIGHTS: std::ops::RangeInclusive<f32> = 0.8..=2.4;
const USUAL_HEIGHT: f32 = 1.75;

/// What a file's z is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Depth {
    #[default]
    Floor,
    /// The top of the head.
    Head,
    /// Heads if every one is at a person's height, or else floors.
    Either,
}

/// What a file leaves open, beside its unit of length.
#[derive(Clone, Copy, Default)]
pub struct Doubts {
    /// Whether its times are numbers with no unit.
    pub time_unit: bool,
    /// The seconds after which the clock that gives its times starts again at 0.
    pub clock_period: Option<f64>,
    /// Whether its y may be the height.
    pub up: bool,
    /// Whether x and y are longitude and latitude. `None` if it doesn't say.
    pub degrees: Option<bool>,
}

#[derive(Default)]
pub struct Collector {
    pub points: Vec<Point>,
    pub notes: Notes,
    /// Each id's place in the order of arrival. Short ids lie in the map itself, which spares each an allocation.
    people: HashMap<SmallVec<[u8; 16]>, u32>,
    /// The last row's, which is often the next row's too.
    latest: (String, u32),
    /// Of the lengths, if it is known.
    pub unit: Option<Unit>,
    pub depth: Depth,
    /// Whether rows come only when something happens, so that a long time without any is no absence.
    pub by_event: bool,
    pub doubts: Doubts,
    area: Vec<Polygon>,
    /// Those of the area.
    corners: usize,
    pub warnings: Vec<String>,
}

impl Collector {
    /// The number that stands for an id in a [`Point`].
    pub fn person(&mut self, id: &str) -> Result<u32, TableCause> {
        if id != self.latest.0 || self.people.is_empty() {
            let person = match self.people.get(id.as_bytes()) {
                Some(&person) => person,
                None if id.len() > LONGEST_ID => {
                    return Err(TableCause::TooMany { what: "bytes in an id", limit: LONGEST_ID });
                }
                None if self.people.len() == PEOPLE => {
                    return Err(TableCause::TooMany { what: "people", limit: PEOPLE });
                }
                None => {
                    let person = self.people.len() as u32;
                    *self.people.entry(SmallVec::from_slice(id.as_bytes())).or_insert(person)
                }
            };
            id.clone_into(&mut self.latest.0);
            self.latest.1 = person;
        }
        Ok(self.latest.1)
    }

    pub fn add(&mut self, point: Point) -> Result<(), TableCause> {
        if !point.place().abs().cmple([FURTHEST; 3].into()).all() || !point.seconds.is_finite() {
            return Err(TableCause::malformed("a place or a time is out of all range", "Keep lengths within 10⁸."));
        }
        self.points.push(point);
        Ok(())
    }

    /// From well-known text.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only SQLite and HDF5 hold areas"))]
    pub fn add_area(&mut self, text: &str) {
        match crate::wkt::polygons(text, &mut self.corners)
            .map_err(|fault| format!("a walkable area is left out: {fault}"))
        {
            Ok(polygons) => self.area.extend(polygons),
            Err(warning) if !self.warnings.contains(&warning) => self.warnings.push(warning),
            Err(_) => {}
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn finish(mut self) -> Result<Trajectories, TableCause> {
        if self.points.is_empty() {
            let why: String = self.warnings.iter().map(|warning| format!(": {warning}")).collect();
            return Err(TableCause::malformed(format!("it has no rows with a place{why}"), "Export it again."));
        }
        scales::pass_midnight(&mut self);
        let mut people = self.sort();
        self.merge_twins(&people)?;
        let is_one_moment = self.points.iter().all(|point| point.seconds == self.points[0].seconds);
        if people.len() == self.points.len() && people.len() >= 10 && !is_one_moment {
            return Err(TableCause::NoColumns("no id is in more than one row, so they seem to number the rows".into()));
        }
        axes::find_up(&mut self);
        scales::find_time_unit(&mut self);
        let times = self.points.iter().map(|point| point.seconds);
        let span = times.clone().fold(f64::MAX, f64::min)..=times.fold(f64::MIN, f64::max);
        if span.end() - span.start() > LONGEST_SPAN {
            let fault = format!("its times run from {:e} to {:e} s", span.start(), span.end());
            return Err(TableCause::malformed(fault, "Keep them within 10⁹ s of each other, or name their unit."));
        }
        let metres = scales::find_length_unit(&mut self)?.metres();
        self.points.iter_mut().for_each(|point| (point.at, point.z) = (point.at * metres, point.z * metres as f32));
        self.area.iter_mut().flat_map(|polygon| &mut polygon.rings).flatten().for_each(|corner| *corner *= metres);
        self.find_floors(&mut people);
        let (visits, mut yaws) = (self.visits(), Vec::with_capacity(self.points.len()));
        visits.iter().for_each(|visit| heading::add_yaws(&self.points[visit.points.clone()], &mut yaws));
        let Self { mut points, mut notes, area, mut warnings, .. } = self;
        if !notes.yaw.cells.is_empty() {
            facing::settle(&mut notes.yaw, &points, &yaws, &mut warnings);
        }
        for (index, point) in points.iter().enumerate().rev().take(notes.model.cells.len()) {
            let model = &mut people[point.person as usize].model;
            *model = notes.model.word(index).map(|_| index).or(*model);
        }
        points.shrink_to_fit();
        Ok(Trajectories { points, yaws, notes, visits, people, area, walls: None, warnings, span })
    }

    /// Numbers the people in an order that doesn't depend on that of the rows, and sorts the points. Twins get one note.
    fn sort(&mut self) -> Vec<Person> {
        let ids = self.people.drain().map(|(id, arrival)| (String::from_utf8_lossy(&id).into_owned(), arrival));
        let mut ids: Vec<_> = ids.map(|(id, arrival)| (id.parse::<i128>().ok(), id, arrival)).collect();
        ids.sort_unstable_by(|a, b| (a.0.is_none(), a.0, &a.1).cmp(&(b.0.is_none(), b.0, &b.1)));
        let mut ranks = vec![0; ids.len()];
        (0..).zip(&ids).for_each(|(rank, &(.., arrival))| ranks[arrival as usize] = rank);
        self.points.iter_mut().for_each(|point| point.person = ranks[point.person as usize]);
        let order = |a: &Point, b: &Point| a.person.cmp(&b.person).then(a.seconds.total_cmp(&b.seconds));
        if self.notes.columns().next().is_some() {
            let mut rows = Vec::from_iter(0..self.points.len() as u32);
            rows.sort_by(|&a, &b| order(&self.points[a as usize], &self.points[b as usize]));
            rows.dedup_by(|a, b| order(&self.points[*a as usize], &self.points[*b as usize]).is_eq());
            self.notes.pick(&rows);
        }
        self.points.sort_unstable_by(order);
        ids.into_iter().map(|(_, id, _)| Person { id, height: None, model: None }).collect()
    }

    /// Rows that repeat each other become one. Two places at one time can't both be true.
    fn merge_twins(&mut self, people: &[Person]) -> Result<(), TableCause> {
        let are_twins = |a: &Point, b: &Point| a.person == b.person && a.seconds == b.seconds;
        let clash = self.points.windows(2).find(|pair| are_twins(&pair[0], &pair[1]) && pair[0].at != pair[1].at);
        if let Some([a, b]) = clash {
            let id = quoted(&people[a.person as usize].id);
            let fault = format!("person {id} is at both {} and {} at {} s", a.at, b.at, a.seconds);
            let remedy = "Give each person an id of their own, and write the times with all their digits.";
            return Err(TableCause::malformed(fault, remedy));
        }
        let before = self.points.len();
        self.points.dedup_by(|a, b| are_twins(a, b));
        if self.points.len() < before {
            self.warnings.push(format!("rows that repeat another count once: {}", before - self.points.len()));
        }
        Ok(())
    }

    /// Once the points are sorted.
    pub fn each_person(&self) -> impl Iterator<Item = &[Point]> {
        self.points.chunk_by(|a, b| a.person == b.person)
    }

    /// Leaves the floor in every z, and notes people's heights where those were in it.
    fn find_floors(&mut self, people: &mut [Person]) {
        let heads = self.points.iter().filter(|point| HEIGHTS.contains(&point.z)).count();
        let all_heads = heads == self.points.len();
        if self.depth == Depth::Either && all_heads {
            self.warnings
                .push("every z is a person's height, so it is taken as that. For a floor, name it elevation".into());
        } else if self.depth != Depth::Head {
            return;
        }
        for track in self.points.chunk_by_mut(|a, b| a.person == b.person) {
            let mut zs: Vec<f64> = track.iter().map(|point| point.z.into()).collect();
            let middle = median(&mut zs).unwrap_or_default() as f32;
            // A head that is tracked in three dimensions may be on stairs, and then its owner's height isn't known.
            let climbs = middle > *HEIGHTS.end();
            people[track[0].person as usize].height = HEIGHTS.contains(&middle).then_some(middle);
            let floor = |z: f32| {
                if climbs {
                    z - USUAL_HEIGHT
                } else if z > *HEIGHTS.end() {
                    z - middle
                } else {
                    0.0
                }
            };
            track.iter_mut().for_each(|point| point.z = floor(point.z).max(0.0));
        }
    }

    /// Somebody has been away if their rows stop for far longer than usual, and then go on somewhere else.
    fn visits(&self) -> Vec<Visit> {
        let (mut visits, mut first) = (Vec::new(), 0);
        for track in self.each_person() {
            let mut steps: Vec<f64> = track.windows(2).map(|pair| pair[1].seconds - pair[0].seconds).collect();
            let longest = (20.0 * median(&mut steps).unwrap_or_default()).max(3.0);
            let stays =
                |a: &Point, b: &Point| self.by_event || b.seconds - a.seconds <= longest || a.at.distance(b.at) < 1.0;
            for visit in track.chunk_by(stays) {
                let span = visit[0].seconds - 1e-6..=visit[visit.len() - 1].seconds + 1e-6;
                visits.push(Visit { points: first..first + visit.len(), span });
                first += visit.len();
            }
        }
        visits
    }
}

pub fn median(values: &mut [f64]) -> Option<f64> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1)
}

/// The caller's frame rate comes before the file's, with a word if they differ.
pub fn frame_rate(given: Option<f64>, stated: Option<f64>, warnings: &mut Vec<String>) -> Result<f64, TableCause> {
    let stated = stated.filter(|fps| fps.is_normal() && *fps > 0.0);
    if let Some((given, stated)) = given.zip(stated).filter(|(given, stated)| (given / stated - 1.0).abs() > 1e-6) {
        warnings.push(format!("it says {stated} frames a second, and is read at the {given} that were given"));
    }
    given.or(stated).ok_or(TableCause::NoFrameRate)
}
