//! A piece of floor, as a plan shows it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::error::SimError;
use crate::wkt::{self, Polygon};

/// Corners of a disc.
const ROUND: u8 = 16;

/// A piece of floor at one height. A plan's (x, y) is the world's (x, floor, −y).
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) floor: f64,
}

impl Area {
    /// Reads a `POLYGON`, which may have holes, or a `MULTIPOLYGON`. It is at a height of 0.
    pub fn from_wkt(text: &str) -> Result<Self, SimError> {
        Ok(Self { polygons: wkt::polygons(text, &mut 0).map_err(SimError::Text)?, floor: 0.0 })
    }

    /// Around a point in the world.
    pub fn disc(centre: DVec3, radius: f64) -> Self {
        let corner = |at: u8| DVec2::from_angle(std::f64::consts::TAU * f64::from(at) / f64::from(ROUND)) * radius;
        Self::outlined((0..ROUND).map(|at| centre.xz() + corner(at)), centre.y)
    }

    /// Inside some corners, each the world's x and z.
    pub fn outlined(corners: impl IntoIterator<Item = DVec2>, floor: f64) -> Self {
        Self { polygons: vec![Polygon { rings: vec![corners.into_iter().map(mirror).collect()] }], floor }
    }

    /// Under a box in the world, which is given by two opposite corners.
    #[cfg(feature = "scene")]
    pub(crate) fn rectangle([low, high]: [DVec3; 2], floor: f64) -> Self {
        Self::outlined([[low.x, low.z], [high.x, low.z], [high.x, high.z], [low.x, high.z]].map(DVec2::from), floor)
    }

    /// At another height.
    #[must_use]
    pub fn floor(self, floor: f64) -> Self {
        Self { floor, ..self }
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.polygons.iter().flat_map(|polygon| &polygon.rings).flatten().copied().map(mirror)
    }

    /// In the world's x and z, as all that follows is.
    pub(super) fn bounds(&self) -> [DVec2; 2] {
        self.corners().fold([DVec2::MAX, DVec2::MIN], |[min, max], corner| [min.min(corner), max.max(corner)])
    }

    /// How far inside a point is, which is negative outside, and the way in which that grows.
    pub(super) fn depth(&self, point: DVec2) -> (f64, DVec2) {
        let depth = |polygon| {
            let offsets = edges(polygon).map(|edge| point - nearest_on(edge, point));
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(DVec2::MAX);
            let side = if holds(polygon, point) { 1.0 } else { -1.0 };
            (side * offset.length(), side * offset.normalize_or_zero())
        };
        self.polygons.iter().map(depth).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::MIN, DVec2::ZERO))
    }
}

/// From a plan to the world's x and z, or back.
fn mirror(point: DVec2) -> DVec2 {
    DVec2::new(point.x, -point.y)
}

pub(super) fn edges(polygon: &Polygon) -> impl Iterator<Item = [DVec2; 2]> {
    polygon.edges().map(|edge| edge.map(mirror))
}

pub(super) fn holds(polygon: &Polygon, point: DVec2) -> bool {
    edges(polygon).filter(|&edge| crossing(edge, point.y) > Some(point.x)).count() % 2 == 1
}

/// The x at which an edge crosses a z.
pub(super) fn crossing([from, to]: [DVec2; 2], z: f64) -> Option<f64> {
    ((from.y > z) != (to.y > z)).then(|| from.x + (to.x - from.x) * (z - from.y) / (to.y - from.y))
}

pub(super) fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}
