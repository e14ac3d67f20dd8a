//! The people of some trajectory files, as a crowd at any time.

mod colour;
pub(crate) mod storey;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::DVec3;

pub use self::colour::{Colouring, SpeedScale};
pub use self::storey::Storey;
use super::error::SceneError;
use super::followers::{Followers, colour_of};
use super::light::Subject;
use super::set::Set;
use super::{Extent, Moment, floor};
use crate::drive::Mover;
use crate::sim::{Area, Navigation};
use crate::{ActorId, Crowd};

/// The people of some trajectory files, as a crowd at any time.
pub struct Replay {
    /// For colouring by speed.
    pub scale: SpeedScale,
    /// From the first row to the last.
    pub span: RangeInclusive<f64>,
    storeys: Vec<Storey>,
    /// For each of those, the track id of each of its people.
    track_ids: Vec<Vec<u32>>,
    followers: Followers,
    extent: Extent,
    colouring: Colouring,
    /// Who is there.
    movers: Vec<Mover>,
    /// The step of the speed scale that each was last painted with.
    painted: HashMap<u64, u8>,
}

impl Replay {
    /// With no set, each storey gets a floor of its own.
    pub fn new(
        mut followers: Followers,
        storeys: Vec<Storey>,
        set: Option<&Set>,
        scale: SpeedScale,
    ) -> Result<Self, SceneError> {
        let mut corners = Vec::new();
        for storey in &storeys {
            let bounds = storey.tracks.bounds().map(|corner| corner + DVec3::Y * storey.elevation);
            corners.extend(bounds);
            if set.is_none() {
                let area = Area { polygons: storey.tracks.walkable_area().to_vec(), floor: bounds[0].y };
                floor::of_area(&area)
                    .or_else(|| floor::under(bounds))
                    .map(|floor| floor.add_to(&mut followers.crowd))
                    .transpose()?;
            }
        }
        set.map(|set| set.add_to(&mut followers.crowd)).transpose()?;
        // A set that nobody could walk in is still scenery.
        if let Some(navigation) = set.and_then(|set| Navigation::of_triangles(&set.triangles()).ok()) {
            followers.set_floors(&navigation);
        }
        let (span, extent, (colouring, movers, painted)) =
            (Storey::span(&storeys), followers.extent(0.0).around(corners), Default::default());
        Ok(Self {
            scale,
            span,
            track_ids: Storey::track_ids(&storeys),
            storeys,
            followers,
            extent,
            colouring,
            movers,
            painted,
        })
    }

    /// How many people were there at the last time that was shown.
    pub fn headcount(&self) -> usize {
        self.movers.len()
    }

    /// What people's colours say.
    pub fn colouring(&self) -> Colouring {
        self.colouring
    }

    /// A change is a [cut](Self::cut).
    pub fn set_colouring(&mut self, colouring: Colouring) -> Result<(), SceneError> {
        if std::mem::replace(&mut self.colouring, colouring) != colouring { self.cut() } else { Ok(()) }
    }

    /// Has everybody appear anew at the next time that is shown, with nothing to fade from.
    pub fn cut(&mut self) -> Result<(), SceneError> {
        Ok(self.followers.follow([])?)
    }

    /// Tells the crowd where everybody is at a time on the files' own axis.
    pub fn show(&mut self, seconds: f64) -> Result<(), SceneError> {
        self.movers.clear();
        for (file, storey) in (0..).zip(&self.storeys) {
            self.movers.extend(storey.tracks.movers(seconds).map(|mut mover| {
                (mover.id, mover.position.y) = (file << 32 | mover.id, mover.position.y + storey.elevation);
                mover
            }));
        }
        self.followers.follow(self.movers.iter().copied())?;
        for id in self.followers.follower.newcomers().to_vec() {
            self.painted.remove(&id);
            if self.colouring == Colouring::Id {
                self.followers.paint(id, colour_of(id))?;
            }
        }
        for mover in self.movers.iter().filter(|_| self.colouring == Colouring::Speed) {
            let step = self.scale.step(mover.speed.hypot(mover.strafe));
            if self.painted.insert(mover.id, step) != Some(step) {
                self.followers.paint(mover.id, SpeedScale::colour(step))?;
            }
        }
        Ok(())
    }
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

    fn tracks(&self) -> Vec<(ActorId, u32)> {
        let track_id = |id: u64| self.track_ids[(id >> 32) as usize][id as u32 as usize];
        self.movers.iter().filter_map(|it| Some((self.followers.follower.actor(it.id)?.0, track_id(it.id)))).collect()
    }
}
