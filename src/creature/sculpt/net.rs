//! Surface nets (Gibson, 1998): a vertex in each cell that the surface crosses, and a quad across each such edge.
//!
//! The net spreads from cell to cell along the surface, so the field is never sampled anywhere else.

use glam::{UVec3, Vec3};

use super::Field;

/// Cells along each side of a block, whose samples share one short list of strokes.
const BLOCK: u32 = 4;
const BLOCK_CELLS: usize = BLOCK.pow(3) as usize;
const UNVISITED: u32 = u32::MAX;
/// For each axis, the corners of a cell that are at its low end. Bit `n` of a corner's number is its place on axis `n`.
const LOW_FACES: [u8; 3] = [0b0101_0101, 0b0011_0011, 0b0000_1111];

/// A cell is named by its lowest corner.
type Cell = [u32; 3];

struct Block {
    field: Field,
    /// NaN until sampled.
    distances: [f32; BLOCK_CELLS],
    vertices: [u32; BLOCK_CELLS],
}

struct Grid<'a> {
    field: &'a Field,
    origin: Vec3,
    spacing: f32,
    /// In blocks.
    size: Cell,
    blocks: Vec<Option<Box<Block>>>,
    /// The cell of each vertex.
    crossed: Vec<Cell>,
}

#[inline(always)]
fn moved(mut cell: Cell, axis: usize, by: i32) -> Cell {
    cell[axis] = cell[axis].wrapping_add_signed(by);
    cell
}

impl<'a> Grid<'a> {
    fn new(field: &'a Field, spacing: f32) -> Self {
        let bounds = field.bounds();
        // One plane of samples is the body's plane of symmetry.
        let origin = ((bounds.min / spacing).floor() - 3.0) * spacing;
        let size = (((bounds.max - origin) / spacing).as_uvec3() + 4) / BLOCK + 1;
        let blocks = std::iter::repeat_with(|| None).take(size.element_product() as usize).collect();
        Self { field, origin, spacing, size: size.to_array(), blocks, crossed: Vec::new() }
    }

    /// The block of a cell, and the cell's place in it.
    #[inline(always)]
    fn block(&mut self, [x, y, z]: Cell) -> (&mut Block, usize) {
        let index = (z / BLOCK * self.size[1] + y / BLOCK) * self.size[0] + x / BLOCK;
        let block = self.blocks[index as usize].get_or_insert_with(|| {
            let centre = (UVec3::new(x, y, z) / BLOCK * BLOCK).as_vec3() + 0.5 * (BLOCK - 1) as f32;
            let field = self.field.near(self.origin + centre * self.spacing, BLOCK as f32 * self.spacing);
            Box::new(Block { field, distances: [f32::NAN; BLOCK_CELLS], vertices: [UNVISITED; BLOCK_CELLS] })
        });
        (block, ((z % BLOCK * BLOCK + y % BLOCK) * BLOCK + x % BLOCK) as usize)
    }

    #[inline(always)]
    fn distance(&mut self, cell: Cell) -> f32 {
        let (origin, spacing) = (self.origin, self.spacing);
        let (block, place) = self.block(cell);
        if block.distances[place].is_nan() {
            block.distances[place] = block.field.distance(origin + UVec3::from(cell).as_vec3() * spacing);
        }
        block.distances[place]
    }

    /// The vertex of a cell that the surface crosses. A new one joins the queue.
    #[inline(always)]
    fn vertex(&mut self, cell: Cell) -> u32 {
        let next = self.crossed.len() as u32;
        let (block, place) = self.block(cell);
        let vertex = block.vertices[place].min(next);
        block.vertices[place] = vertex;
        if vertex == next {
            self.crossed.push(cell);
        }
        vertex
    }

    /// Queues the first cell above a point in which the clay ends, if there is one.
    fn seed(&mut self, point: Vec3) {
        let [x, y, z] = ((point - self.origin) / self.spacing).round().as_uvec3().to_array();
        let top = self.size[1] * BLOCK - 1;
        if let Some(y) = (y..top).find(|&y| self.distance([x, y, z]) < 0.0 && self.distance([x, y + 1, z]) >= 0.0) {
            self.vertex([x, y, z]);
        }
    }

    /// Queues a cell's neighbours, adds the quads across its three lowest edges, and returns its vertex's position.
    fn visit(&mut self, cell: Cell, triangles: &mut Vec<[u32; 3]>) -> Vec3 {
        let (mut distances, mut inside) = ([0.0; 8], 0_u8);
        for corner in 0..8 {
            let distance =
                self.distance([cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1), cell[2] + (corner >> 2)]);
            distances[corner as usize] = distance;
            inside |= u8::from(distance < 0.0) << corner;
        }
        for (axis, low) in LOW_FACES.into_iter().enumerate() {
            if inside & !low != 0 && inside & !low != !low {
                self.vertex(moved(cell, axis, 1));
            }
            if inside & low != 0 && inside & low != low {
                self.vertex(moved(cell, axis, -1));
            }
            if inside & 1 != inside >> (1 << axis) & 1 {
                let (left, below) = (moved(cell, (axis + 1) % 3, -1), moved(cell, (axis + 2) % 3, -1));
                let (a, b, d) = (self.vertex(cell), self.vertex(left), self.vertex(below));
                let c = self.vertex(moved(left, (axis + 2) % 3, -1));
                triangles.extend(if inside & 1 == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
        self.origin + (UVec3::from(cell).as_vec3() + mean_crossing(&distances)) * self.spacing
    }
}

/// The mean of the points where the surface crosses the edges of a unit cell.
fn mean_crossing(distances: &[f32; 8]) -> Vec3 {
    let (mut sum, mut count) = (Vec3::ZERO, 0.0);
    for &(corner, axis) in
        &[(0, 0), (2, 0), (4, 0), (6, 0), (0, 1), (1, 1), (4, 1), (5, 1), (0, 2), (1, 2), (2, 2), (3, 2_usize)]
    {
        let (from, to): (f32, f32) = (distances[corner], distances[corner | 1 << axis]);
        if (from < 0.0) != (to < 0.0) {
            let start = Vec3::new((corner & 1) as f32, (corner >> 1 & 1) as f32, (corner >> 2) as f32);
            sum += start + Vec3::AXES[axis] * (from / (from - to));
            count += 1.0;
        }
    }
    sum / count
}

/// The closed surface of a field, as positions and counter-clockwise triangles about `spacing` across.
pub(super) fn net(field: &Field, spacing: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut grid = Grid::new(field, spacing);
    field.cores().for_each(|core| grid.seed(core));
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    while let Some(&cell) = grid.crossed.get(positions.len()) {
        positions.push(grid.visit(cell, &mut triangles));
    }
    (positions, triangles)
}
