//! Reads a scene from TOML. `docs/walking.md` describes the format.

mod blame;
mod places;
mod tables;
#[cfg(test)]
mod tests;
mod walkers;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use toml::Spanned;

use self::blame::Blame;
use self::places::Places;
use self::tables::{CastTable, File, Header};
use super::error::SceneError;
use super::light::LightOptions;
use super::set::Set;
use super::walks::{Walks, add_ground};
use crate::drive::Seats;
use crate::error::CrowdError;
use crate::sim::navigation::Taken;
use crate::sim::{Area, Navigation, Routes};
use crate::toml_text::Source;

/// A file that states none has the first.
const VERSION: i64 = 1;
/// Bytes of text.
const LONGEST: usize = 1 << 20;
/// Of the room that one who sits on a seat of the table takes.
const SEATED: f64 = 0.3;

/// A set, named places, a cast, and those who walk.
///
/// The caller loads the models that it names, and hands the set to [`Self::walks`].
#[non_exhaustive]
pub struct SceneFile {
    /// The model to walk in, if it has one and not an area.
    pub set: Option<PathBuf>,
    /// Where they walk otherwise, as well-known text.
    pub area: Option<String>,
    /// The table of those who sit, which [`Self::walks`] reads.
    pub seats: Option<PathBuf>,
    /// With none, it has the built-in people.
    pub cast: Vec<CastEntry>,
    /// Chooses who starts where, and what they wear and do.
    pub seed: u64,
    /// The sun, the sky and the ground.
    pub light: LightOptions,
    path: PathBuf,
    text: String,
    tables: File,
}

/// One of a scene file's models.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastEntry {
    /// Its file.
    pub model: PathBuf,
    /// Files and folders of clips to add.
    pub anim: Vec<PathBuf>,
    /// Whether those were made for another humanoid.
    pub retarget: bool,
    /// Metres in one of its units.
    pub scale: Option<f32>,
}

impl SceneFile {
    /// Reads the text of a file at a path, from which its own paths count. An error gives the line and the remedy.
    pub fn parse(path: &Path, text: &str) -> Result<Self, SceneError> {
        let source = Source::new(text);
        let blame = Blame { path, source: &source };
        CrowdError::check_count("bytes of text", text.len(), LONGEST).map_err(|error| blame.at_line(None, error))?;
        let syntax = |(message, line)| blame.at_line(line, SceneError::Mistake(message));
        if let Some(version) = source.parse::<Header>().map_err(syntax)?.version.filter(|it| *it.get_ref() != VERSION) {
            return Err(blame.mistake(&version, format!("this throng reads version {VERSION}\n  Use a later one.")));
        }
        let tables: File = source.parse().map_err(syntax)?;
        match (&tables.set, &tables.area) {
            (Some(_), Some(area)) => return Err(blame.mistake(area, "there is a `set` too\n  Keep one of the two.")),
            (None, None) if !tables.walkers.is_empty() || tables.seats.is_none() => {
                let message =
                    "it has no floor\n  Start it with `set = \"FILE\"`, or with `area = \"POLYGON ((...))\"`.";
                return Err(blame.at_line(None, SceneError::Mistake(message.into())));
            }
            _ if tables.walkers.is_empty() && tables.seats.is_none() => {
                let message = "nobody is in it\n  Add a [[walkers]] table, or `seats`.";
                return Err(blame.at_line(None, SceneError::Mistake(message.into())));
            }
            _ => {}
        }
        let entry = |CastTable { model, anim, scale, retarget }: &CastTable| {
            if let Some(scale) = scale.as_ref().filter(|it| !(it.get_ref().is_normal() && *it.get_ref() > 0.0)) {
                return Err(blame.mistake(scale, "`scale` must be above 0"));
            }
            let anim = anim.iter().flat_map(|list| list.get_ref().0.iter().map(move |path| blame.path(list, path)));
            let (anim, scale) = (anim.collect::<Result<_, _>>()?, scale.as_ref().map(|it| *it.get_ref()));
            Ok(CastEntry { model: blame.path(model, model.get_ref())?, anim, retarget: *retarget, scale })
        };
        let cast = tables.cast.iter().map(entry).collect::<Result<_, _>>()?;
        let [set, seats] =
            [&tables.set, &tables.seats].map(|key| key.as_ref().map(|key| blame.path(key, key.get_ref())).transpose());
        let light = |table: &Spanned<LightOptions>| {
            let mut light = table.get_ref().clone();
            light.check().map_err(|error| blame.on(table, error))?;
            light.environment = light.environment.map(|path| blame.path(table, &path)).transpose()?;
            Ok::<_, SceneError>(light)
        };
        Ok(Self {
            light: tables.light.as_ref().map(light).transpose()?.unwrap_or_default(),
            set: set?,
            area: tables.area.as_ref().map(|area| area.get_ref().clone()),
            seats: seats?,
            cast,
            seed: tables.seed,
            path: path.to_owned(),
            text: text.to_owned(),
            tables,
        })
    }

    /// Finds the floors, the routes, and where everybody starts. It needs [the set](Self::set), if the file names one.
    pub fn walks(&self, set: Option<&Set>) -> Result<Walks, SceneError> {
        let (source, File { area, seats, places, walkers: groups, .. }) = (Source::new(&self.text), &self.tables);
        let blame = Blame { path: &self.path, source: &source };
        let (navigation, floor) = match (area, set.zip(self.tables.set.as_ref())) {
            (Some(text), _) => {
                let area = Area::from_wkt(text.get_ref())
                    .map_err(|error| blame.on(text, SceneError::from(error).at("`area`")))?;
                (
                    Navigation::of_area(&area).map_err(|error| blame.on(text, SceneError::from(error).at("`area`")))?,
                    Some(area),
                )
            }
            (None, Some((set, key))) if !groups.is_empty() => {
                let mut triangles = set.triangles();
                if self.tables.ground {
                    add_ground(&mut triangles, 0.0);
                }
                (
                    Navigation::of_triangles(&triangles)
                        .map_err(|error| blame.on(key, SceneError::from(error).at("the set")))?,
                    None,
                )
            }
            _ => (Navigation::open(), None),
        };
        let load = |(key, path): (&Spanned<PathBuf>, &PathBuf)| {
            let table = Seats::load(path).map_err(|error| blame.mistake(key, error.to_string()))?;
            Ok::<_, SceneError>((format!("{path:?}"), table))
        };
        let (seats, mut routes) =
            (seats.as_ref().zip(self.seats.as_ref()).map(load).transpose()?, Routes::new(navigation));
        let seated = Vec::from_iter(seats.iter().flat_map(|(_, table)| &table.seats).map(|seat| seat.position));
        let mut bounds = [seated.first().copied().unwrap_or_default(); 2];
        let (mut walkers, mut dice, mut taken) = (Vec::new(), Rng::with_seed(self.seed), Taken::default());
        if !groups.is_empty() {
            routes.add_obstacles(seated.iter().map(|&seat| Area::disc(seat, SEATED)))?;
            bounds = routes.navigation().bounds();
            let mut places = Places::new(blame, places, set, routes)?;
            for group in groups {
                walkers::add(group, &mut places, (&mut taken, &mut dice), &mut walkers)?;
            }
            routes = places.routes;
        }
        Ok(Walks { routes, walkers, bounds, floor, seats })
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SceneFile").field("path", &self.path).finish_non_exhaustive()
    }
}
