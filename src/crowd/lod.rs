//! How much detail actors keep as they get smaller on screen.

use super::CrowdError;

/// The height of the actor that [`Lod::distances`] are for.
const PERSON: f32 = 1.8;
/// The focal length in pixels of the view that they are for: 45° over 720 pixels.
const FOCAL: f32 = 869.117;
/// Ticks a second.
const FASTEST: u32 = 1000;

/// Levels of detail, for poses and for meshes. Start from a preset, and change what you like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// How many times a second an actor is posed, from the nearest to the furthest. 0 is every update.
    ///
    /// Actors' ticks are staggered, and their placements move in every update.
    pub rates: [u32; 4],
    /// Where each slower rate starts, for an actor 1.8 m high in a 45° view 720 pixels high.
    ///
    /// They stand for sizes on screen, so they are further off for a larger actor, a narrower view or more pixels.
    pub distances: [f32; 3],
    /// How many pixels any part of a pose may jump at a tick. An actor that moves faster on screen gets a faster rate, or is posed
    /// in every update. With infinity, its size alone decides.
    pub tick_error: f32,
    /// How many pixels a coarser mesh's outline may be off by. With 0, every actor gets the full mesh.
    pub mesh_error: f32,
    /// Whether the actors of a large crowd are drawn by compute where they are only some pixels high. Each view that can have
    /// such actors then takes [memory for its pixels](crate::Crowd::far_field_bytes).
    pub far_field: bool,
    /// Whether actors that are out of a view are left out of it. Those that are in no view aren't posed.
    pub culling: bool,
    /// Whether a frame is the same whatever frames were drawn before it, as an offline render needs.
    ///
    /// An actor then shows its pose at its last tick's exact time, a change shows at once, and there is no hysteresis.
    pub repeatable: bool,
}

impl Lod {
    /// Every actor in view has the full mesh, and is posed in every update.
    pub const OFF: Self = Self::preset([0; 4], [1.0; 3], f32::INFINITY, 0.0);
    /// The cheapest.
    pub const LOW: Self = Self::preset([30, 15, 8, 4], [8.0, 18.0, 32.0], 4.0, 2.5);
    /// Between the two.
    pub const MEDIUM: Self = Self::preset([45, 22, 12, 6], [12.0, 24.0, 42.0], 2.0, 1.5);
    /// Outlines stay within about a pixel, and so do the jumps of ticks. It is the default.
    pub const HIGH: Self = Self::preset([60, 30, 15, 8], [20.0, 38.0, 55.0], 1.0, 1.0);

    const fn preset(rates: [u32; 4], distances: [f32; 3], tick_error: f32, mesh_error: f32) -> Self {
        Self { rates, distances, tick_error, mesh_error, far_field: true, culling: true, repeatable: false }
    }

    pub(super) fn check(&self) -> Result<(), CrowdError> {
        CrowdError::check(self.rates.iter().all(|&rate| rate <= FASTEST), "a tick rate", "from 0 to 1,000")?;
        let ordered = self.distances.is_sorted() && self.distances[0] > 0.0;
        CrowdError::check(ordered, "the distances of the tick rates", "above 0, and in rising order")?;
        CrowdError::check(self.tick_error > 0.0, "a tick's error", "above 0 pixels")?;
        CrowdError::check((0.0..=1e4).contains(&self.mesh_error), "a mesh's error", "from 0 to 10,000 pixels")
    }

    /// The sizes in pixels below which the slower rates start, and a 0.
    pub(super) fn steps(&self) -> [f32; 4] {
        let [near, middle, far] = self.distances.map(|distance| PERSON * FOCAL / distance);
        [near, middle, far, 0.0]
    }
}

impl Default for Lod {
    fn default() -> Self {
        Self::HIGH
    }
}
