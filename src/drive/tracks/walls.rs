//! The walls among which a file's people walk.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::track::Point;
use crate::drive::table::error::TableCause;
use crate::wkt::{self, Polygon};

/// Metres of floor around the people, where there are only obstacles.
const AROUND: f64 = 2.0;

/// On the plan, in metres.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walls {
    /// A wall runs along each. One that is closed repeats its first corner.
    pub lines: Vec<Vec<DVec2>>,
    /// What is solid inside some of those.
    pub blocks: Vec<Polygon>,
}

/// The walls, and the area that they leave to walk on, if they have any polygon.
pub fn read(text: &str, points: &[Point], warnings: &mut Vec<String>) -> Result<(Walls, Vec<Polygon>), TableCause> {
    let remedy = "Give a POLYGON, a MULTIPOLYGON, a LINESTRING or a collection of them, as well-known text.";
    let (polygons, mut lines) = wkt::plan(text).map_err(|fault| TableCause::malformed(fault, remedy))?;
    lines.extend(polygons.iter().flat_map(Polygon::closed_lines));
    let sample = Vec::from_iter(points.iter().step_by(points.len() / 200 + 1).map(|point| point.at));
    let inside = sample.iter().filter(|&&at| polygons.iter().any(|polygon| encloses(polygon, at))).count();
    if polygons.is_empty() || 2 * inside >= sample.len() {
        let holes = polygons.iter().flat_map(|polygon| &polygon.rings[1..]);
        return Ok((
            Walls { lines, blocks: holes.map(|hole| Polygon { rings: vec![hole.clone()] }).collect() },
            polygons,
        ));
    }
    warnings.push("most people are outside the walls' polygons, so those are taken as obstacles. If they are the walkable area, check that it is in metres".into());
    let [low, high] = points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], it| [low.min(it.at), high.max(it.at)]);
    let [low, high] = [low - AROUND, high + AROUND];
    let wound = |(index, ring): (usize, &Vec<DVec2>)| match (area_of(ring) > 0.0) == (index == 0) {
        true => plain(ring),
        false => plain(ring).into_iter().rev().collect(),
    };
    let obstacles = Vec::from_iter(polygons.iter().flat_map(|polygon| polygon.rings.iter().enumerate().map(wound)));
    let floor = plain(&[low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]);
    let free = floor.overlay_as::<i64>(&obstacles, OverlayRule::Difference, FillRule::NonZero);
    Ok((Walls { lines, blocks: polygons }, free.into_iter().map(polygon).collect()))
}

pub fn plain(ring: &[DVec2]) -> Vec<[f64; 2]> {
    ring.iter().map(DVec2::to_array).collect()
}

pub fn polygon(rings: Vec<Vec<[f64; 2]>>) -> Polygon {
    Polygon { rings: rings.into_iter().map(|ring| ring.into_iter().map(DVec2::from).collect()).collect() }
}

/// It is negative for a ring that runs clockwise.
pub fn area_of(ring: &[DVec2]) -> f64 {
    ring.array_windows().map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

pub fn encloses(polygon: &Polygon, point: DVec2) -> bool {
    let passes =
        |&[a, b]: &[DVec2; 2]| (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y);
    polygon.edges().filter(passes).count() % 2 == 1
}
