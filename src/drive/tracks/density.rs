//! How crowded each person is: the Voronoi method of Steffen and Seyfried, 2010, with a cut-off, as PedPy has it.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec2, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::walls::{area_of, encloses, plain};
use crate::wkt::Polygon;

/// No cell reaches further from its person, in metres.
const CUT_OFF: f64 = 1.0;
const CORNERS: u8 = 12;
/// People who differ by more metres in height are on different floors.
const STOREY: f64 = 1.5;
/// In a square whose side is twice the cut-off. No more than that can stand there.
const MOST_NEIGHBOURS: usize = 256;

/// People a square metre, for some of those at some places on the plan, whose z is the floor.
///
/// It is 1 over the area that is nearer to them than to anybody else, within 1 m, and in their part of any walkable area.
pub fn densities(places: &[DVec3], wanted: Range<usize>, area: &[Polygon]) -> Vec<f64> {
    let square = |place: DVec3| (place / DVec3::new(2.0 * CUT_OFF, 2.0 * CUT_OFF, STOREY)).floor().as_i64vec3();
    let mut squares = HashMap::<_, Vec<DVec3>>::new();
    places.iter().for_each(|&place| squares.entry(square(place)).or_default().push(place));
    let density = |&place: &DVec3| {
        let corner = |at| CUT_OFF * DVec2::from_angle(std::f64::consts::TAU * f64::from(at) / f64::from(CORNERS));
        let mut cell = Vec::from_iter((0..CORNERS).map(corner));
        let around = (0..27).map(|at| square(place) + glam::I64Vec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        for other in around.filter_map(|at| squares.get(&at)).flat_map(|all| all.iter().take(MOST_NEIGHBOURS)) {
            let offset = other - place;
            if offset.z.abs() < STOREY && offset.truncate().length() < 2.0 * CUT_OFF {
                cell = nearer_part(&cell, offset.truncate());
            }
        }
        cell.iter_mut().for_each(|corner| *corner += place.truncate());
        1.0 / inside(&cell, place.truncate(), area).unwrap_or(area_of(&cell)).max(1e-4)
    };
    places[wanted].iter().map(density).collect()
}

/// The part of a convex outline that is at least as near to the origin as to another point.
fn nearer_part(outline: &[DVec2], other: DVec2) -> Vec<DVec2> {
    let (beyond, mut kept) = (|point: DVec2| (point - other / 2.0).dot(other), Vec::with_capacity(outline.len() + 1));
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (a, b) = (beyond(from), beyond(to));
        kept.extend((a <= 0.0).then_some(from));
        kept.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
    }
    kept
}

/// The size of the piece of a cell that holds its person. `None` if no wall cuts it, or they are outside the area.
fn inside(cell: &[DVec2], place: DVec2, area: &[Polygon]) -> Option<f64> {
    let polygon = area.iter().find(|polygon| encloses(polygon, place))?;
    let is_near = |[a, b]: [DVec2; 2]| (a.min(b) - place).max(place - a.max(b)).max_element() < CUT_OFF;
    polygon.edges().any(is_near).then_some(())?;
    let walls = Vec::from_iter(polygon.rings.iter().map(|ring| plain(ring)));
    let pieces = plain(cell).overlay_as::<i64>(&walls, OverlayRule::Intersect, FillRule::EvenOdd);
    let Polygon { rings } = pieces.into_iter().map(super::walls::polygon).find(|piece| encloses(piece, place))?;
    Some(area_of(&rings[0]).abs() - rings[1..].iter().map(|hole| area_of(hole).abs()).sum::<f64>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_alone_has_the_cut_off_one_in_a_lattice_its_square_and_a_thin_wall_takes_all_that_is_behind_it() {
        let mut places = Vec::from_iter((0..9).map(|at| DVec3::new(f64::from(at % 3), f64::from(at / 3), 0.0) / 2.0));
        places.extend([DVec3::new(0.5, 0.6, 3.0), DVec3::new(20.0, 0.0, 0.0)]);
        let wall = "POLYGON ((-9 -9, 30 -9, 30 9, -9 9, -9 -9), (20.5 -5, 20.6 -5, 20.6 5, 20.5 5, 20.5 -5))";
        let found = densities(&places, 4..11, &crate::wkt::polygons(wall, &mut 0).unwrap());
        // A regular 12-gon of radius 1 has an area of 3, of which 1 − √3/4 is more than half a metre to one side.
        let expected = [4.0, 1.0 / 3.0, 1.0 / (2.0 + 3_f64.sqrt() / 4.0)];
        assert!([0, 5, 6].iter().zip(expected).all(|(&at, it)| (found[at] - it).abs() < 1e-6), "{found:?}");
    }
}
