//! The people of some trajectory files, as a crowd at any time.

mod colour;
mod floor;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anyhow::Result;
use throng::Crowd;
use throng::drive::{Mover, Trajectories};
use throng::glam::DVec3;

pub use self::colour::{Colouring, SpeedScale};
use crate::film::Subject;
use crate::scene::set::Set;
use crate::scene::troupe::{self, Troupe};
use crate::scene::{Extent, Moment};

/// One file's people.
pub struct Storey {
    pub tracks: Trajectories,
    /// Added to their heights.
    pub elevation: f64,
}

/// From the first row of any file to the last.
pub fn span(storeys: &[Storey]) -> RangeInclusive<f64> {
    let spans = storeys.iter().map(|storey| storey.tracks.span().into_inner());
    let (start, end) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    start..=end
}

pub struct Replay {
    pub scale: SpeedScale,
    pub span: RangeInclusive<f64>,
    storeys: Vec<Storey>,
    troupe: Troupe,
    extent: Extent,
    colouring: Colouring,
    /// Who is there.
    movers: Vec<Mover>,
    /// The step of the speed scale that each was last painted with.
    painted: HashMap<u64, u8>,
}

impl Replay {
    pub fn new(mut troupe: Troupe, storeys: Vec<Storey>, set: Option<&Set>, scale: SpeedScale) -> Result<Self> {
        let mut corners = Vec::new();
        for storey in &storeys {
            let bounds = storey.tracks.bounds().map(|corner| corner + DVec3::Y * storey.elevation);
            corners.extend(bounds);
            if set.is_none() {
                floor::under(storey, bounds).map(|floor| floor.add_to(&mut troupe.crowd)).transpose()?;
            }
        }
        set.map(|set| set.add_to(&mut troupe.crowd)).transpose()?;
        let (span, extent, (colouring, movers, painted)) =
            (span(&storeys), troupe.extent(0.0).around(corners), Default::default());
        Ok(Self { scale, span, storeys, troupe, extent, colouring, movers, painted })
    }

    /// How many people were there at the last time that was shown.
    pub fn headcount(&self) -> usize {
        self.movers.len()
    }

    pub fn colouring(&self) -> Colouring {
        self.colouring
    }

    pub fn set_colouring(&mut self, colouring: Colouring) -> Result<()> {
        if std::mem::replace(&mut self.colouring, colouring) != colouring { self.cut() } else { Ok(()) }
    }

    /// Has everybody appear anew at the next time that is shown, with nothing to fade from.
    pub fn cut(&mut self) -> Result<()> {
        Ok(self.troupe.follow([])?)
    }

    /// Tells the crowd where everybody is at a time on the files' own axis.
    pub fn show(&mut self, seconds: f64) -> Result<()> {
        self.movers.clear();
        for (file, storey) in (0..).zip(&self.storeys) {
            self.movers.extend(storey.tracks.movers(seconds).map(|mut mover| {
                (mover.id, mover.position.y) = (file << 32 | mover.id, mover.position.y + storey.elevation);
                mover
            }));
        }
        self.troupe.follow(self.movers.iter().copied())?;
        for id in self.troupe.follower.newcomers().to_vec() {
            self.painted.remove(&id);
            if self.colouring == Colouring::Id {
                self.troupe.paint(id, troupe::colour_of(id))?;
            }
        }
        for mover in self.movers.iter().filter(|_| self.colouring == Colouring::Speed) {
            let step = self.scale.step(mover.speed.hypot(mover.strafe));
            if self.painted.insert(mover.id, step) != Some(step) {
                self.troupe.paint(mover.id, SpeedScale::colour(step))?;
            }
        }
        Ok(())
    }
}

/// A film's time 0 is the first row's.
impl Subject for Replay {
    fn direct(&mut self, moment: &Moment) -> Result<()> {
        self.show(self.span.start() + moment.seconds)
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.troupe.crowd
    }

    fn extent(&self) -> Extent {
        self.extent
    }
}
