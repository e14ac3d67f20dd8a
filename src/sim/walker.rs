//! A walker, as a caller adds it and hears of it.

use glam::{DVec3, Vec3};

use super::leg::ItineraryId;

/// Somebody who walks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Walker {
    /// In the world, on a floor. It comes in here.
    pub position: DVec3,
    /// The way that it faces there, in radians from +Z towards +X. With none, it is any. One who is under way faces its way.
    pub yaw: Option<f32>,
    /// In metres a second, when nothing hinders it.
    pub speed: f32,
    /// Of the room that it takes, from 0.1 to 0.3 m.
    pub radius: f32,
    /// With none, it stands until it is [sent](super::Simulation::send) somewhere.
    pub itinerary: Option<ItineraryId>,
    /// Seconds until it comes in, if there is room then. With 0 it is there at once, room or not.
    pub delay: f32,
    /// Walkers with the same luck draw the same times for their legs. With none, it has its own.
    pub luck: Option<u32>,
    /// Whether it walks beside the one that was added before it.
    pub accompanies: bool,
}

impl Walker {
    /// The radius for which the model's flows and speeds are those of people.
    pub const RADIUS: f32 = 0.18;

    /// With the mean speed that Weidmann gives.
    pub fn at(position: impl Into<DVec3>) -> Self {
        let (position, radius) = (position.into(), Self::RADIUS);
        Self { position, yaw: None, speed: 1.34, radius, itinerary: None, delay: 0.0, luck: None, accompanies: false }
    }

    /// Sets the speed.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the itinerary.
    pub fn itinerary(self, itinerary: ItineraryId) -> Self {
        Self { itinerary: Some(itinerary), ..self }
    }
}

/// A walker that is there, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Its number, which is also that of its entry in the placement buffer.
    pub walker: u32,
    /// In the world. On stairs it is on the ramp over them.
    pub position: DVec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// The way that it faces, in radians from +Z towards +X.
    pub yaw: f32,
}

/// Everybody, at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Headcount {
    /// Those who are there, by number.
    pub present: Vec<Sighting>,
    /// For every walker, how often it has left.
    pub departures: Vec<u32>,
}
