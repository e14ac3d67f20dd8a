//! Who walks where, before any of them has a body or a device.

use fastrand::Rng;
use glam::{DVec3, Vec3Swizzles};

use super::error::SceneError;
use super::set::Set;
use crate::drive::Seats;
use crate::sim::navigation::bounds;
use crate::sim::{Area, Leg, Navigation, Routes, SimError, Walker};

/// Square metres for each of those who wander over a set, where nobody says how many they are.
const ROOMY: f32 = 6.0;
/// Ground that is added reaches this many metres beyond a set.
const AROUND: f64 = 10.0;
/// A window's slider can add to them up to this many, with so many square metres each.
const TIGHT: f32 = 2.0;
const SPARE: usize = 20_000;

/// Walkers on their routes, as a [scene file](super::SceneFile) gives them.
#[derive(Debug)]
pub struct Walks {
    pub(super) routes: Routes,
    pub(super) walkers: Vec<Walker>,
    /// Around all that they can walk on.
    pub(super) bounds: [DVec3; 2],
    /// To be drawn, where there is no set.
    pub(super) floor: Option<Area>,
    /// Those who sit among them, with how messages name the table.
    pub(super) seats: Option<(String, Seats)>,
}

impl Walks {
    /// People who wander over a set's main floor and all that is joined to it, and how many of them to show. Any first
    /// few are spread over all of it.
    pub(super) fn wandering(
        set: &Set,
        (asked, affordable): (Option<usize>, usize),
        dice: &mut Rng,
    ) -> Result<(Self, usize), SceneError> {
        let mut walks = || -> Result<_, SimError> {
            let mut triangles = set.triangles();
            if lacks_floor(&triangles) {
                add_ground(&mut triangles, ROOMY * asked.unwrap_or(affordable) as f32);
            }
            let mut routes = Routes::new(Navigation::of_triangles(&triangles)?);
            let round = routes
                .add_round(&[Leg::wander(None, 20.0..=90.0), Leg::wait(None, 2.0..=12.0).gesture(super::cast::TALK)])?;
            let navigation = routes.navigation();
            let size = navigation.size_of(&navigation.main_floor());
            let shown = asked.unwrap_or(affordable.min((size / ROOMY).ceil() as usize));
            let count = shown.max(((size / TIGHT) as usize).min(SPARE));
            let points = navigation.scatter(&[], count, dice.u64(..))?;
            let (walkers, bounds) =
                (points.into_iter().map(|at| Walker::at(at).itinerary(round)).collect(), navigation.bounds());
            Ok((Self { routes, walkers, bounds, floor: None, seats: None }, shown))
        };
        walks().map_err(|error| SceneError::from(error).at(&set.label))
    }
}

/// Whether a set stands on the ground with little floor of its own, as a statue or a street of houses does.
fn lacks_floor(triangles: &[[DVec3; 3]]) -> bool {
    let [min, max] = bounds(triangles);
    let low = triangles.iter().filter(|corners| corners.iter().all(|corner| corner.y < 1.0));
    let floor: f64 = low.map(|&[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum();
    let footprint = (max - min).xz().element_product();
    min.y.abs() < 0.3 && (floor < 0.25 * footprint || footprint < 25.0)
}

/// Adds the ground at a height of 0, under some triangles and around them: at least so many square metres of it.
pub(super) fn add_ground(triangles: &mut Vec<[DVec3; 3]>, least: f32) {
    let [min, max] = bounds(triangles);
    let half = ((max - min) / 2.0 + AROUND).max(DVec3::splat(f64::from(least).sqrt() / 2.0));
    let corner = |x: f64, z: f64| (min.midpoint(max) + half * DVec3::new(x, 0.0, z)).with_y(0.0);
    triangles.extend([1.0, -1.0].map(|side| [corner(-1.0, -1.0), corner(side, -side), corner(1.0, 1.0)]));
}
