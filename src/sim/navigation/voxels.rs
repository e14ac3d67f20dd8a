//! A floor from a set's triangles. Recast turns them into solid spans, and people stand on those with room above.

use glam::{DVec3, Vec3};
use rerecast::{Aabb3d, AreaType, HeightfieldBuilder};

use super::grid::{CLIMB, Grid, HEADROOM, NOWHERE, WAYS};
use super::surface::is_level;
use super::walls::Walls;
use crate::sim::error::SimError;

/// The height of a voxel.
const RISE: f32 = 0.005;
/// Cells under the triangles, which it takes some seconds to fill.
const COVERED_CELLS: f32 = 2e8;
/// Floors in all columns.
const NODES: usize = 1 << 23;

/// The triangles count from the grid's origin.
pub fn survey(mut grid: Grid, triangles: &[[Vec3; 3]]) -> Result<(Grid, Walls), SimError> {
    let cells = |&[a, b, c]: &[Vec3; 3]| {
        let outline = a.distance(b) + b.distance(c) + c.distance(a);
        ((b - a).cross(c - a).y.abs() / grid.spacing + outline) / (2.0 * grid.spacing)
    };
    if triangles.iter().map(cells).sum::<f32>() > COVERED_CELLS {
        return Err(SimError::TooDetailed);
    }
    let sides = grid.size.as_vec2() * grid.spacing;
    // A voxel lower, so that a floor at the very bottom has its own height.
    let aabb = Aabb3d { min: [0.0, -RISE, 0.0].into(), max: [sides.x, f32::from(u16::MAX - 2) * RISE, sides.y].into() };
    let field = HeightfieldBuilder { aabb, cell_size: grid.spacing, cell_height: RISE }.build();
    let mut field = field.map_err(|_| SimError::TooDetailed)?;
    let [climb, headroom] = [CLIMB, HEADROOM].map(|metres| (metres / RISE) as u16);
    for triangle in triangles {
        let area = if is_level(triangle) { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = triangle.map(|corner| (corner - Vec3::Y * (0.5 * RISE)).to_array().into());
        field.rasterize_triangle(corners, area, climb).map_err(|_| SimError::TooDetailed)?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_walkable_low_height_spans(headroom);
    for (column, &lowest) in (0..).zip(&field.spans) {
        let spans = std::iter::successors(lowest.map(|key| field.span(key)), |span| Some(field.span(span.next?)));
        spans
            .filter(|span| span.area.is_walkable())
            .for_each(|span| grid.add_floor(column, f32::from(span.max - 1) * RISE));
        if grid.cells.len() > NODES {
            return Err(SimError::TooDetailed);
        }
    }
    grid.link();

    let mut walls = Walls::new(&grid);
    for node in grid.nodes() {
        for (way, _) in WAYS.into_iter().zip(grid.cells[node as usize].links).filter(|&(_, link)| link == NOWHERE) {
            walls.offer(&grid, node, grid.centre(node) + way.as_vec2() * (0.5 * grid.spacing));
        }
    }
    walls.spread(&grid);
    Ok((grid, walls))
}

pub fn bounds(triangles: &[[DVec3; 3]]) -> [DVec3; 2] {
    triangles.as_flattened().iter().fold([DVec3::MAX, DVec3::MIN], |[min, max], &at| [min.min(at), max.max(at)])
}
