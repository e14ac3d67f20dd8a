//! Where people can walk, and which way leads to a goal.

mod grid;
mod parts;
mod plan;
mod region;
mod route;
mod scatter;
mod surface;
mod voxels;
mod walls;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use self::grid::{Grid, NOWHERE};
use self::parts::Parts;
pub(crate) use self::region::Region;
pub(crate) use self::scatter::Taken;
use self::surface::Surface;
pub(crate) use self::voxels::bounds;
use self::walls::{RANGE, Walls};
use super::area::Area;
use super::error::SimError;
use super::limits;
use super::step::node::{NO_FLOOR, Node};
use crate::error::CrowdError;
use crate::pose::floors::Floors;

/// A way is open if a cell's centre on it is this far from the walls.
const PASSABLE: f32 = 0.19;
/// An area has the floors that are within this many metres of its height.
const AT_ITS_HEIGHT: f64 = 0.3;
/// A body rises along stairs as on a ramp, which is their floor blurred by about this many metres.
const BLUR: f32 = 0.2;

/// The floors that people can walk on: any number above each other, with stairs, ramps and doors.
///
/// It is a grid of 10 cm, or coarser where the floor is over 145 m square.
#[derive(Clone, Default)]
pub struct Navigation {
    grid: Grid,
    walls: Walls,
    surface: Surface,
    parts: Parts,
    /// What a step reads, for each of the grid's cells.
    pub(super) nodes: Vec<Node>,
}

impl Navigation {
    /// Level ground without end or walls. It has no areas, so people walk only to their homes and around them.
    pub fn open() -> Self {
        Self::default()
    }

    /// One level floor. Its edges are walls, and its holes are obstacles.
    pub fn of_area(area: &Area) -> Result<Self, SimError> {
        let (grid, walls) = plan::survey(area)?;
        Self::new(grid, walls, Surface::default())
    }

    /// From a set's triangles, in the world. People stand on what slopes by under 45° and has 1.8 m of room above it, and
    /// take steps of up to 0.25 m.
    pub fn of_triangles(triangles: &[[DVec3; 3]]) -> Result<Self, SimError> {
        CrowdError::check(triangles.as_flattened().iter().all(|at| at.is_finite()), "a set's corners", "finite")?;
        let [min, max] = Some(triangles).filter(|all| !all.is_empty()).map(bounds).ok_or(SimError::NoFloor)?;
        let grid = Grid::around(min, max)?;
        let triangles = Vec::from_iter(triangles.iter().map(|it| it.map(|corner| (corner - grid.origin).as_vec3())));
        let (grid, walls) = voxels::survey(grid, &triangles)?;
        let surface = Surface::new(triangles, grid.size.as_vec2() * grid.spacing);
        Self::new(grid, walls, surface)
    }

    fn new(grid: Grid, walls: Walls, surface: Surface) -> Result<Self, SimError> {
        let mut ramp = Vec::from_iter(grid.cells.iter().map(|cell| cell.floor));
        let around = |ramp: &[f32], node: usize| {
            grid.cells[node].links.map(|link| ramp[if link == NOWHERE { node } else { link as usize }])
        };
        let is_stepped = grid.nodes().any(|node| grid.linked(node).any(|other| grid.floor(other) != grid.floor(node)));
        for _ in 0..if is_stepped { (2.5 * (BLUR / grid.spacing).powi(2)).round() as u32 } else { 0 } {
            let blurred = |node: usize| around(&ramp, node).map(|it| it - ramp[node]).iter().sum::<f32>() / 5.0;
            ramp = Vec::from_iter((0..ramp.len()).map(|node| ramp[node] + blurred(node)));
        }
        let node = |(node, cell): (usize, &grid::Cell)| {
            let [west, east, north, south] = around(&ramp, node);
            Node::new(ramp[node], Vec2::new(east - west, south - north) / (2.0 * grid.spacing), cell.next)
        };
        let nodes = grid.cells.iter().enumerate().map(node).collect();
        let mut navigation = Self { grid, walls, surface, parts: Parts::default(), nodes };
        navigation.obstruct([]);
        let has_floor = navigation.grid.nodes().any(|node| navigation.is_open(node));
        has_floor.then_some(navigation).ok_or(SimError::NoFloor)
    }

    /// The world's point that placements count from.
    pub fn origin(&self) -> DVec3 {
        self.grid.origin
    }

    /// The height of the floor that is near a point in the world: on stairs, that of the tread.
    pub fn floor_height(&self, point: DVec3) -> Option<f64> {
        let local = (point - self.grid.origin).as_vec3();
        let height = self.surface.height(local).or_else(|| Some(self.grid.floor(self.grid.node_at(local)?)));
        height.map(|height| self.grid.origin.y + f64::from(height))
    }

    /// For [`Crowd::set_floors`](crate::Crowd::set_floors), so that feet land on each tread.
    pub fn floors(&self) -> Floors {
        let sample = |(cell, node): (&grid::Cell, &Node)| Vec4::new(cell.floor, node.height, cell.next as f32, 0.0);
        let samples = self.grid.cells.iter().zip(&self.nodes).map(sample).collect();
        Floors::new(self.grid.origin, self.grid.spacing, self.grid.size, samples)
    }

    /// Whether any floor has a step or a slope.
    pub fn is_uneven(&self) -> bool {
        self.grid.nodes().any(|node| self.is_open(node) && self.nodes[node as usize].slope() != Vec2::ZERO)
    }

    pub(super) fn node_at(&self, point: DVec3) -> Option<u32> {
        self.grid.node_at((point - self.grid.origin).as_vec3())
    }

    pub(super) fn grid(&self) -> (glam::UVec2, f32) {
        (self.grid.size, self.grid.spacing)
    }

    /// On a coarse grid it keeps routes from leaping a thin wall.
    fn passable(&self) -> f32 {
        PASSABLE.max(0.75 * self.grid.spacing)
    }

    fn is_open(&self, node: u32) -> bool {
        self.nodes[node as usize].height < NO_FLOOR && self.nodes[node as usize].wall().1 >= self.passable()
    }

    /// Has these stand on the floor, in place of those before.
    pub(super) fn obstruct<'a>(&mut self, obstacles: impl IntoIterator<Item = &'a Area>) {
        let Self { grid, walls, nodes, .. } = self;
        for node in grid.nodes() {
            let (clearance, away) = walls.clearance(grid, node);
            nodes[node as usize].set_wall(away, clearance);
        }
        for area in obstacles {
            for (node, depth, inwards) in near(grid, area, RANGE.into()) {
                if -depth < nodes[node as usize].wall().1 {
                    nodes[node as usize].set_wall(-inwards, -depth);
                }
            }
        }
        self.parts = Parts::new(&self.grid, |node| self.is_open(node));
    }

    /// Whether one can go straight from a point to another. They count from the origin.
    pub(super) fn is_in_sight(&self, from: Vec3, to: Vec3) -> bool {
        let pieces = (from.distance(to) / 0.05).ceil().max(1.0);
        (0..=pieces as u32)
            .all(|piece| self.footing(from.lerp(to, piece as f32 / pieces)).is_some_and(|it| it.1 > 0.14))
    }

    /// A point put on the floor, with its clearance and the way from its nearest wall. It counts from the origin.
    pub(super) fn footing(&self, point: Vec3) -> Option<(Vec3, f32, Vec2)> {
        if self.nodes.is_empty() {
            return Some((point, RANGE, Vec2::ZERO));
        }
        let index = self.grid.node_at(point)?;
        let (node, offset) = (&self.nodes[index as usize], point.xz() - self.grid.centre(index));
        let (away, clearance) = node.wall();
        Some((point.with_y(node.height + node.slope().dot(offset)), clearance + away.dot(offset), away))
    }
}

impl std::fmt::Debug for Navigation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Navigation").field("size", &self.grid.size).finish_non_exhaustive()
    }
}

pub(super) fn check_area(area: &Area) -> Result<(), CrowdError> {
    let is_finite = area.floor.is_finite() && area.corners().all(|corner| corner.is_finite());
    CrowdError::check(is_finite && area.corners().count() >= 3, "an area", "three or more finite corners")?;
    CrowdError::check_count("corners of a place or an obstacle", area.corners().count(), limits::CORNERS)
}

/// The nodes at an area's height in a box around it, each with its depth inside and the way further in.
fn near(grid: &Grid, area: &Area, margin: f64) -> impl Iterator<Item = (u32, f32, Vec2)> {
    let [min, max] = area.bounds();
    grid.nodes_in([min - margin, max + margin]).filter_map(|node| {
        let point = Some(grid.in_world(node)).filter(|point| (point.y - area.floor).abs() < AT_ITS_HEIGHT)?;
        let (depth, inwards) = area.depth(point.xz());
        Some((node, depth as f32, inwards.as_vec2()))
    })
}
