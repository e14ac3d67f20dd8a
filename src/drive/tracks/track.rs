//! One person's place, velocity and facing at any time of one visit. All is in the file's axes, with Z up.

use glam::{DVec2, DVec3};

use super::heading::short_way;

/// Places this many seconds before and after a moment are averaged. That spans the sway of one stride.
const TAPS: [f64; 4] = [0.1, 0.3, 0.5, 0.7];
/// Averaging would cut corners, so it moves nobody further than this, in metres.
const LEEWAY: f64 = 0.08;
/// Below the first speed, in metres a second, somebody stands and sways. From the second, the feet keep up in full.
const STIRRING: [f64; 2] = [0.05, 0.12];
/// Between points that are far apart in time, a turn takes twice this many seconds.
const HALF_TURN: f64 = 0.4;

/// One row of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub seconds: f64,
    pub at: DVec2,
    pub z: f32,
    pub person: u32,
}

impl Point {
    pub fn place(&self) -> DVec3 {
        self.at.extend(self.z.into())
    }
}

#[derive(Clone, Copy)]
pub struct Track<'a> {
    /// At least one, each later than the one before.
    pub points: &'a [Point],
    pub yaws: &'a [f32],
}

impl Track<'_> {
    pub fn person(&self) -> usize {
        self.points[0].person as usize
    }

    /// The point at or before a time, or else the first.
    pub fn index(&self, seconds: f64) -> usize {
        self.points.partition_point(|point| point.seconds <= seconds).saturating_sub(1)
    }

    pub fn at(&self, seconds: f64) -> DVec3 {
        let index = self.index(seconds);
        let from = self.points[index];
        let Some(to) = self.points.get(index + 1).filter(|_| seconds > from.seconds) else { return from.place() };
        from.place().lerp(to.place(), (seconds - from.seconds) / (to.seconds - from.seconds))
    }

    /// Past its ends, the track is turned about them, so that people walk in and out at full speed.
    fn extended(&self, seconds: f64) -> DVec2 {
        let end = seconds.clamp(self.points[0].seconds, self.points[self.points.len() - 1].seconds);
        if end == seconds { self.at(seconds) } else { 2.0 * self.at(end) - self.at(2.0 * end - seconds) }.truncate()
    }

    /// The place without its sway, and the velocity that the feet must keep up with.
    pub fn steadied(&self, seconds: f64) -> (DVec3, DVec2) {
        let mean = |sign: f64| TAPS.iter().map(|tap| self.extended(seconds + sign * tap)).sum::<DVec2>() / 4.0;
        let (place, before, after) = (self.at(seconds), mean(-1.0), mean(1.0));
        let shift = (before.midpoint(after) - place.truncate()).clamp_length_max(LEEWAY);
        let velocity = (after - before) / (TAPS.iter().sum::<f64>() / 2.0);
        let stepping = ((velocity.length() - STIRRING[0]) / (STIRRING[1] - STIRRING[0])).clamp(0.0, 1.0);
        (place + shift.extend(0.0), velocity * stepping)
    }

    /// It turns from one stretch's facing to the next's as it passes the point between them.
    pub fn yaw(&self, seconds: f64) -> f32 {
        let index = self.index(seconds);
        let is_nearer = |next: &Point| next.seconds - seconds < seconds - self.points[index].seconds;
        let nearest = index + usize::from(self.points.get(index + 1).is_some_and(is_nearer));
        let Some([before, point, after]) = nearest.checked_sub(1).and_then(|first| self.points.get(first..first + 3))
        else {
            return self.yaws[index];
        };
        let [lead, trail] = [before, after].map(|other| ((point.seconds - other.seconds).abs() / 2.0).min(HALF_TURN));
        let done = ((seconds - point.seconds + lead) / (lead + trail)).clamp(0.0, 1.0);
        self.yaws[nearest - 1] + short_way(self.yaws[nearest] - self.yaws[nearest - 1]) * done as f32
    }
}
