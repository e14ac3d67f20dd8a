//! A floor from a plan. Its walls are the plan's own edges, so they are exact however coarse the grid is.

use glam::{DVec2, DVec3, IVec2};

use super::grid::Grid;
use super::walls::Walls;
use crate::sim::area::{Area, crossing, edges, holds, nearest_on};
use crate::sim::error::SimError;

/// Cells along all the walls.
const WALL_CELLS: f64 = 4e6;
/// Polygons with less than this between them touch.
const TOUCHING: f64 = 1e-4;

pub fn survey(area: &Area) -> Result<(Grid, Walls), SimError> {
    let [min, max] = area.bounds().map(|corner| DVec3::new(corner.x, area.floor, corner.y));
    let mut grid = Grid::around(min, max)?;
    let (origin, spacing) = (DVec2::new(grid.origin.x, grid.origin.z), f64::from(grid.spacing));
    let all_edges = || area.polygons.iter().enumerate().flat_map(|(at, it)| edges(it).map(move |edge| (at, edge)));
    if all_edges().map(|(_, [from, to])| from.distance(to) / spacing).sum::<f64>() > WALL_CELLS {
        return Err(SimError::TooDetailed);
    }
    // For each row: the polygon and the x of every edge that crosses its centres.
    let mut rows = vec![Vec::new(); grid.size.y as usize];
    for (polygon, edge) in all_edges() {
        let [low, high] = [f64::min, f64::max].map(|end| ((end(edge[0].y, edge[1].y) - origin.y) / spacing) as usize);
        for (row, crossings) in rows.iter_mut().enumerate().take(high + 1).skip(low) {
            crossings.extend(crossing(edge, origin.y + (row as f64 + 0.5) * spacing).map(|x| (polygon, x)));
        }
    }
    for (row, mut crossings) in (0..).zip(rows) {
        crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for pair in crossings.as_chunks::<2>().0 {
            let [first, end] = pair.map(|(_, x)| ((x - origin.x) / spacing).round() as u32);
            (first..end)
                .for_each(|x| grid.cells[(row * grid.size.x + x) as usize].floor = (min.y - grid.origin.y) as f32);
        }
    }
    grid.link();

    // Where polygons touch or overlap, an edge with floor on both sides is no wall.
    let has_floor = |point: DVec2| grid.nodes_at(grid.place_at(grid.flat(point))).next().is_some();
    let around = |polygon| {
        edges(polygon)
            .fold([DVec2::MAX, DVec2::MIN], |[min, max], [at, _]| [min.min(at - TOUCHING), max.max(at + TOUCHING)])
    };
    let (mut walls, boxes) = (Walls::new(&grid), Vec::from_iter(area.polygons.iter().map(around)));
    for (polygon, edge @ [from, to]) in all_edges() {
        let (pieces, across) = ((from.distance(to) / spacing).ceil(), (to - from).normalize_or_zero().perp());
        let touches = |&other: &usize| {
            other != polygon && boxes[other][0].cmple(from.max(to)).all() && boxes[other][1].cmpge(from.min(to)).all()
        };
        let others = Vec::from_iter((0..boxes.len()).filter(touches));
        for point in (0..pieces as u32).map(|piece| from.lerp(to, (f64::from(piece) + 0.5) / pieces)) {
            let is_in_another =
                |side: f64| others.iter().any(|&other| holds(&area.polygons[other], point + across * side * TOUCHING));
            let sides = [-1.0, 1.0];
            if sides.iter().all(|side| has_floor(point + across * side * spacing))
                && sides.into_iter().any(is_in_another)
            {
                continue;
            }
            let place = grid.place_at(grid.flat(point));
            for node in (0..9).flat_map(|at| grid.nodes_at(place + IVec2::new(at % 3, at / 3) - 1)) {
                let centre = origin + grid.centre(node).as_dvec2();
                walls.offer(&grid, node, grid.flat(nearest_on(edge, centre)));
            }
        }
    }
    walls.spread(&grid);
    Ok((grid, walls))
}
