//! The people of some trajectory files, as a crowd at any time.

mod colour;
mod heat_map;
mod options;
mod parts;
mod storey;
mod trails;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

pub use self::colour::{Colouring, Ramp};
use self::colour::{Palette, Scale};
pub use self::options::ReplayOptions;
use self::parts::Parts;
pub use self::storey::Storey;
use super::caption::Caption;
use super::error::SceneError;
use super::extent::Extent;
use super::floor;
use super::followers::Followers;
use super::light::Light;
use super::subject::{Moment, Subject};
use crate::drive::Sample;
use crate::offscreen::Marking;
use crate::sim::Area;
use crate::{ActorId, Crowd};

/// A clock that starts later than this counts from a date, and is shown from the first row.
const LATEST_START: f64 = 1e6;

/// The people of some trajectory files, as a crowd at any time.
pub struct Replay {
    /// From the first row to the last.
    pub span: RangeInclusive<f64>,
    storeys: Vec<Storey>,
    /// For each of those, the track id of each of its people.
    track_ids: Vec<Vec<u32>>,
    followers: Followers,
    parts: Parts,
    seated: Vec<ActorId>,
    extent: Extent,
    light: Light,
    /// Without its set and its seats.
    options: ReplayOptions,
    colouring: Colouring,
    palette: Palette,
    heat_map: Option<(Vec<Marking>, Scale)>,
    /// The time that was last shown.
    seconds: f64,
    /// The movers that were there then.
    present: Vec<u64>,
    /// What each was last painted with.
    painted: HashMap<u64, Vec3>,
}

impl Replay {
    /// It has nobody but the seated until a time is shown.
    pub fn new(mut followers: Followers, storeys: Vec<Storey>, mut options: ReplayOptions) -> Result<Self, SceneError> {
        let (set, seats) = (options.set.take(), options.seats.take());
        for Storey { tracks, elevation } in storeys.iter().filter(|_| set.is_none()) {
            let bounds = tracks.bounds().map(|corner| corner + DVec3::Y * elevation);
            let area = Area { polygons: tracks.walkable_area().to_vec(), floor: bounds[0].y };
            let edges = match tracks.walls() {
                Some(walls) => floor::with_walls(&area, walls, options.wall_height.unwrap_or(1.0)),
                None => floor::of_area(&area),
            };
            let plain = floor::under(bounds).filter(|_| area.polygons.is_empty());
            edges.iter().chain(&plain).try_for_each(|floor| floor.add_to(&mut followers.crowd))?;
        }
        set.iter().try_for_each(|set| followers.add_set(set))?;
        let walked = storeys.iter().flat_map(|Storey { tracks, elevation }| {
            tracks
                .places()
                .step_by(tracks.places().len() / 1_000_000 + 1)
                .map(move |place| place + DVec3::Y * elevation)
        });
        let sat = seats.iter().flat_map(|(_, table)| &table.seats).map(|seat| seat.position);
        let extent = followers.extent(0.0).around(walked.chain(sat));
        let seated = seats.map(|(label, table)| parts::seat(&mut followers, &label, table)).transpose()?;
        let (span, (colouring, present, painted)) = (Storey::span(&storeys), Default::default());
        let mut replay = Self {
            seconds: *span.start(),
            track_ids: Storey::track_ids(&storeys),
            parts: Parts::new(&storeys, &followers),
            seated: seated.unwrap_or_default(),
            light: Light::new(options.light.clone(), set.as_ref())?,
            heat_map: options.heat_map.then(|| heat_map::new(&storeys, options.heat_top, &followers)),
            palette: Palette::Clothes,
            span,
            storeys,
            followers,
            extent,
            options,
            colouring,
            present,
            painted,
        };
        replay.set_colouring(replay.options.colouring)?;
        Ok(replay)
    }

    /// What people's colours say.
    pub fn colouring(&self) -> Colouring {
        self.colouring
    }

    /// Those that it can have, each with its name.
    pub fn colourings(&self) -> Vec<(Colouring, String)> {
        use Colouring::{Clothes, Column, Density, Id, Speed};
        let usual = [(Clothes, "Clothes"), (Speed, "Speed"), (Id, "Id"), (Density, "Density")];
        let all = usual.into_iter().chain(self.options.column.as_deref().map(|name| (Column, name)));
        all.map(|(colouring, name)| (colouring, name.to_owned())).collect()
    }

    /// A change is a [cut](Self::cut).
    pub fn set_colouring(&mut self, colouring: Colouring) -> Result<(), SceneError> {
        if std::mem::replace(&mut self.colouring, colouring) == colouring {
            return Ok(());
        }
        let ReplayOptions { column, range, top_speed, ramp, .. } = &self.options;
        let speeds = top_speed.filter(|_| colouring == Colouring::Speed).map(|top| [0.0, top]);
        let range = range.filter(|_| colouring == self.options.colouring).or(speeds);
        self.palette = Palette::new(colouring, &self.storeys, column.as_deref().unwrap_or_default(), range, *ramp);
        self.cut()
    }

    /// Has everybody appear anew at the next time that is shown, with nothing to fade from.
    pub fn cut(&mut self) -> Result<(), SceneError> {
        Ok(self.followers.follow([])?)
    }

    /// Tells the crowd where everybody is at a time on the files' own axis.
    pub fn show(&mut self, seconds: f64) -> Result<(), SceneError> {
        let mut samples = samples(&self.storeys, seconds);
        samples.iter_mut().for_each(|sample| sample.mover.kind = self.parts.kind(sample));
        (self.seconds, self.present) = (seconds, samples.iter().map(|sample| sample.mover.id).collect());
        self.followers.follow(samples.iter().map(|sample| sample.mover))?;
        self.parts.play(&mut self.followers, &samples)?;
        self.followers.follower.newcomers().iter().for_each(|id| _ = self.painted.remove(id));
        Ok(())
    }

    /// For the time that was last shown.
    pub fn figure(&self) -> Caption {
        let heat = self.heat_map.as_ref().map(|(_, scale)| scale.legend());
        Caption {
            seconds: self.seconds - Some(*self.span.start()).filter(|&start| start > LATEST_START).unwrap_or(0.0),
            people: self.present.len(),
            floor: self.extent.stage.map_or(0.0, |stage| stage.bounds[0].y),
            legends: self.palette.legend().into_iter().chain(heat).collect(),
        }
    }
}

fn samples(storeys: &[Storey], seconds: f64) -> Vec<Sample<'_>> {
    let files = (0..).zip(storeys);
    files.flat_map(|(file, it)| it.tracks.samples(seconds).map(move |sample| it.lifted(file, sample))).collect()
}

/// A film's time 0 is the first row's.
impl Subject for Replay {
    fn direct(&mut self, moment: &Moment) -> Result<(), SceneError> {
        self.show(self.span.start() + moment.seconds)
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.followers.crowd
    }

    fn extent(&self) -> Extent {
        self.extent
    }

    fn light(&self) -> Light {
        self.light.clone()
    }

    /// The seated count down from the highest id that there can be.
    fn tracks(&self) -> Vec<(ActorId, u32)> {
        let track_id = |id: u64| self.track_ids[(id >> 32) as usize][id as u32 as usize];
        let walking = self.present.iter().filter_map(|&id| Some((self.followers.follower.actor(id)?.0, track_id(id))));
        walking.chain(self.seated.iter().copied().zip((0..(1 << 24) - 1).rev())).collect()
    }

    fn paint(&mut self) -> Result<(), SceneError> {
        let (storeys, seconds) = (&self.storeys, self.seconds);
        if self.colouring == Colouring::Clothes {
            return Ok(());
        }
        let densities =
            if self.colouring == Colouring::Density { Storey::densities(storeys, seconds) } else { Vec::new() };
        for (index, sample) in samples(storeys, seconds).iter().enumerate() {
            if let Some(colour) = self.palette.colour(sample, densities.get(index).copied())
                && let Some((actor, _)) = self.followers.follower.actor(sample.mover.id)
                && self.painted.insert(sample.mover.id, colour) != Some(colour)
            {
                self.followers.crowd.actor(actor)?.set_paint(Some(colour))?;
            }
        }
        Ok(())
    }

    fn markings(&self) -> Vec<Marking> {
        let mut markings = self.heat_map.as_ref().map_or(Vec::new(), |(markings, _)| markings.clone());
        if let Some(seconds) = self.options.trails {
            let (span, width) =
                (self.seconds - seconds..=self.seconds, f64::from(self.extent.radius / 400.0).max(0.03));
            markings.extend(trails::ribbons(&self.storeys, span, (&self.palette, width), &self.followers));
        }
        markings
    }

    fn caption(&self) -> Option<Caption> {
        Some(self.figure())
    }
}
