//! Floors as columns of a grid. A column has a node for each floor in it, and nodes that a step leads between are linked.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::sim::error::SimError;
use crate::sim::step::node::{NO_FLOOR, SAME_FLOOR};

/// Metres along a cell's side. A floor with more columns than [`COLUMNS`] gets larger cells, up to the coarsest.
const FINEST: f64 = 0.1;
const COARSEST: f64 = 1.0;
const COLUMNS: f64 = (1 << 21) as f64;
const TALLEST: f64 = 300.0;
/// Cells along a side.
const LONGEST: f64 = 60_000.0;
/// The highest step.
pub const CLIMB: f32 = 0.25;
/// The least height of a passage.
pub const HEADROOM: f32 = 1.8;
pub const NOWHERE: u32 = u32::MAX;
/// In the order of a node's links.
pub const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

#[derive(Clone, Copy)]
pub struct Cell {
    /// [`NO_FLOOR`] in a column that has none.
    pub floor: f32,
    pub column: u32,
    /// The node above it, or 0.
    pub next: u32,
    pub links: [u32; 4],
}

/// Points count from its origin, and flat ones are x and z.
#[derive(Clone, Default)]
pub struct Grid {
    pub origin: DVec3,
    pub spacing: f32,
    pub size: UVec2,
    /// The lowest of each column, row after row along z, and then all others.
    pub cells: Vec<Cell>,
}

impl Grid {
    /// With no floor yet, and a rim of empty cells.
    pub fn around(min: DVec3, max: DVec3) -> Result<Self, SimError> {
        let sides = max - min;
        let spacing = (sides.x * sides.z / COLUMNS).sqrt().max(sides.max_element() / LONGEST).max(FINEST);
        if !(spacing <= COARSEST && sides.y <= TALLEST && sides.is_finite()) {
            return Err(SimError::TooLarge(sides.x, sides.z, sides.y));
        }
        // Walls at round numbers then fall between the cells' centres.
        let origin = (((min / spacing).floor() - 2.0) * spacing).with_y(min.y.floor());
        let size = ((max - origin).xz() / spacing).ceil().as_uvec2() + 2;
        let empty = |column| Cell { floor: NO_FLOOR, column, next: 0, links: [NOWHERE; 4] };
        Ok(Self { origin, spacing: spacing as f32, size, cells: (0..size.element_product()).map(empty).collect() })
    }

    pub fn add_floor(&mut self, column: u32, floor: f32) {
        match self.column(column).last() {
            None => self.cells[column as usize].floor = floor,
            Some(below) => {
                self.cells[below as usize].next = self.cells.len() as u32;
                self.cells.push(Cell { floor, column, next: 0, links: [NOWHERE; 4] });
            }
        }
    }

    /// Once it has all its floors.
    pub fn link(&mut self) {
        // A ramp rises further across a coarse cell than a step does.
        let climb = CLIMB.max(0.7 * self.spacing);
        for node in 0..self.cells.len() {
            let (Cell { floor, .. }, at) = (self.cells[node], self.place_of(node as u32));
            let is_near = |&other: &u32| (self.cells[other as usize].floor - floor).abs() <= climb;
            self.cells[node].links = WAYS.map(|way| self.nodes_at(at + way).find(is_near).unwrap_or(NOWHERE));
        }
    }

    /// All that have a floor.
    pub fn nodes(&self) -> impl Iterator<Item = u32> + Clone {
        (0..).zip(&self.cells).filter(|(_, cell)| cell.floor < NO_FLOOR).map(|(node, _)| node)
    }

    /// From the lowest up.
    fn column(&self, column: u32) -> impl Iterator<Item = u32> {
        let first = Some(column).filter(|&first| self.cells[first as usize].floor < NO_FLOOR);
        std::iter::successors(first, |&node| Some(self.cells[node as usize].next).filter(|&next| next != 0))
    }

    pub fn nodes_at(&self, at: IVec2) -> impl Iterator<Item = u32> {
        let is_inside = at.as_uvec2().cmplt(self.size).all();
        is_inside.then(|| self.column(at.y as u32 * self.size.x + at.x as u32)).into_iter().flatten()
    }

    /// Those of the cells that touch a box in the world.
    pub fn nodes_in(&self, bounds: [DVec2; 2]) -> impl Iterator<Item = u32> {
        let [low, high] =
            bounds.map(|corner| self.place_at(self.flat(corner)).clamp(IVec2::ZERO, self.size.as_ivec2()));
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).flat_map(move |x| self.nodes_at(IVec2::new(x, z))))
    }

    pub fn node_at(&self, point: Vec3) -> Option<u32> {
        self.nodes_at(self.place_at(point.xz())).find(|&node| (self.floor(node) - point.y).abs() < SAME_FLOOR)
    }

    pub fn linked(&self, node: u32) -> impl Iterator<Item = u32> + use<> {
        self.cells[node as usize].links.into_iter().filter(|&other| other != NOWHERE)
    }

    pub fn floor(&self, node: u32) -> f32 {
        self.cells[node as usize].floor
    }

    pub fn place_at(&self, point: Vec2) -> IVec2 {
        (point / self.spacing).floor().as_ivec2()
    }

    fn place_of(&self, node: u32) -> IVec2 {
        let column = self.cells[node as usize].column;
        UVec2::new(column % self.size.x, column / self.size.x).as_ivec2()
    }

    pub fn centre(&self, node: u32) -> Vec2 {
        (self.place_of(node).as_vec2() + 0.5) * self.spacing
    }

    /// From the world's x and z.
    pub fn flat(&self, point: DVec2) -> Vec2 {
        (point - self.origin.xz()).as_vec2()
    }

    pub fn in_world(&self, node: u32) -> DVec3 {
        let centre = self.centre(node);
        self.origin + Vec3::new(centre.x, self.floor(node), centre.y).as_dvec3()
    }
}
