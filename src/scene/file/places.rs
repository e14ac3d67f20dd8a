//! A scene file's named places, and the goals that its walkers make of them.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use toml::Spanned;

use super::blame::Blame;
use super::tables::PlaceTable;
use crate::asset::names;
use crate::scene::error::SceneError;
use crate::scene::set::Set;
use crate::sim::navigation::Region;
use crate::sim::{Area, GoalId, Navigation, Routes, SimError};
use crate::wkt;

/// A node that is no thicker, and has this many square metres, is a floor. People stand around any other, within a metre.
const SLAB: f64 = 0.35;
const LEAST_SLAB: f64 = 6.0;
const AROUND: f64 = 1.0;

enum Place {
    Area(Area),
    Line(Vec<DVec3>),
}

/// What a goal is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Entering,
    Queueing,
    Sitting,
}

pub struct Places<'a> {
    pub blame: Blame<'a>,
    pub routes: Routes,
    /// Each with its line.
    all: BTreeMap<&'a str, (Place, Option<usize>)>,
    goals: HashMap<(Purpose, Vec<String>), GoalId>,
    /// How many people end in each goal.
    pub stayers: HashMap<GoalId, usize>,
}

impl<'a> Places<'a> {
    pub fn new(
        blame: Blame<'a>,
        tables: &'a BTreeMap<String, Spanned<PlaceTable>>,
        set: Option<&Set>,
        routes: Routes,
    ) -> Result<Self, SceneError> {
        let place = |(name, table): (&'a String, &Spanned<PlaceTable>)| {
            let place = read(table.get_ref(), set, routes.navigation())
                .map_err(|error| blame.on(table, error.at(format!("the place {name:?}"))))?;
            Ok((name.as_str(), (place, blame.source.line(table))))
        };
        let all = tables.iter().map(place).collect::<Result<_, SceneError>>()?;
        Ok(Self { blame, routes, all, goals: HashMap::new(), stayers: HashMap::new() })
    }

    /// `key` is where the file names it.
    fn find<T>(&self, key: &Spanned<T>, name: &str) -> Result<&(Place, Option<usize>), SceneError> {
        let missing = || self.blame.mistake(key, names::missing("place", name, self.all.keys().copied()).to_string());
        self.all.get(name).ok_or_else(missing)
    }

    /// An error is that of a place's own line.
    fn of_place(&self, name: &str, line: Option<usize>, error: SimError) -> SceneError {
        self.blame.at_line(line, SceneError::from(error).at(format!("the place {name:?}")))
    }

    /// The floor in some areas.
    pub fn region<T>(&self, key: &Spanned<T>, names: &[String]) -> Result<Region, SceneError> {
        let mut whole = Region::default();
        for name in names {
            let (Place::Area(area), line) = self.find(key, name)? else {
                let message = format!(
                    "{name:?} is a line, which is only for `queue` and `sit`\n  Name a place that has an area."
                );
                return Err(self.blame.mistake(key, message));
            };
            let region = self.routes.navigation().region(std::slice::from_ref(area));
            whole.join(region.map_err(|error| self.of_place(name, *line, error))?);
        }
        if names.is_empty() { Err(self.blame.mistake(key, "the list names no place")) } else { Ok(whole) }
    }

    pub fn goal<T>(&mut self, key: &Spanned<T>, purpose: Purpose, names: &[String]) -> Result<GoalId, SceneError> {
        if let Some(&known) = self.goals.get(&(purpose, names.to_vec())) {
            return Ok(known);
        }
        let goal = match (purpose, names) {
            (Purpose::Queueing | Purpose::Sitting, [name]) => {
                let (Place::Line(points), line) = self.find(key, name)? else {
                    let message = format!(
                        "{name:?} has no line to queue or to sit along\n  Give it `line = \"LINESTRING (...)\"`."
                    );
                    return Err(self.blame.mistake(key, message));
                };
                let (points, line) = (points.clone(), *line);
                let goal = if purpose == Purpose::Sitting {
                    self.routes.add_bench(&points)
                } else {
                    self.routes.add_queue(&points)
                };
                goal.map_err(|error| self.of_place(name, line, error))?
            }
            _ => self.routes.add_region(self.region(key, names)?).map_err(|error| self.blame.on(key, error))?,
        };
        self.goals.insert((purpose, names.to_vec()), goal);
        Ok(goal)
    }
}

fn read(table: &PlaceTable, set: Option<&Set>, navigation: &Navigation) -> Result<Place, SceneError> {
    let mistake = |message: &str| SceneError::Mistake(message.into());
    if table.floor.is_some_and(|floor| !floor.is_finite()) {
        return Err(mistake("`floor` must be a height in metres"));
    }
    let floor = table.floor.unwrap_or(0.0);
    match (&table.area, &table.line, &table.node) {
        (Some(text), None, None) => Ok(Place::Area(Area::from_wkt(text)?.floor(floor))),
        (None, Some(text), None) => {
            let corners = wkt::line(text)
                .map_err(|fault| mistake(&format!("{fault}\n  Write it as \"LINESTRING (0 0, 4 0)\".")))?;
            Ok(Place::Line(corners.into_iter().map(|at| DVec3::new(at.x, floor, -at.y)).collect()))
        }
        (None, None, Some(name)) => {
            let [min, max] = set
                .ok_or_else(|| mistake("there is no set to have a node\n  Give the place an `area`."))?
                .node(name)?;
            let is_floor = max.y - min.y <= SLAB && (max.x - min.x) * (max.z - min.z) >= LEAST_SLAB;
            let area = Area::rectangle(if is_floor { [min, max] } else { [min - AROUND, max + AROUND] }, max.y);
            // A sign or a table's top has its floor some way below it.
            let mut floors = navigation.heights_in(&area).into_iter().map(f64::from);
            let under = floors.find(|floor| (-0.3..2.8).contains(&(min.y - floor))).unwrap_or(min.y);
            Ok(Place::Area(area.floor(table.floor.unwrap_or(if is_floor { max.y } else { under }))))
        }
        _ => Err(mistake("it must have one of `area`, `line` and `node`")),
    }
}
