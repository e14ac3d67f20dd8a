//! Where people can walk, and which way leads to a goal.

mod grid;
mod plan;
mod route;
mod scatter;
mod surface;
mod voxels;
mod walls;

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use self::grid::{Grid, NOWHERE};
pub(crate) use self::scatter::Taken;
use self::surface::Surface;
use self::walls::{RANGE, Walls};
use super::area::Area;
use super::error::SimError;
use super::limits;
use super::step::node::{NO_FLOOR, Node, Way};
use crate::error::CrowdError;
use crate::pose::floors::Floors;

/// A way is open if a cell's centre on it is this far from the walls.
const PASSABLE: f32 = 0.19;
/// People start this far from them.
const ROOM_TO_START: f32 = 0.22;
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
    /// What a step reads, for each of the grid's cells.
    pub(super) nodes: Vec<Node>,
}

/// Some of a navigation's floor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    /// Each node, with its depth in the region and the way further in.
    nodes: Vec<(u32, f32, Vec2)>,
    /// Those that it was made from, if any.
    areas: Vec<Area>,
}

impl Region {
    pub fn join(&mut self, other: Self) {
        self.nodes.extend(other.nodes);
        self.areas.extend(other.areas);
    }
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
        let [min, max] = Some(triangles).filter(|all| !all.is_empty()).map(voxels::bounds).ok_or(SimError::NoFloor)?;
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
        let mut navigation = Self { grid, walls, surface, nodes };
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
    }

    /// The floor inside some areas, each of which must have some.
    pub(crate) fn region(&self, areas: &[Area]) -> Result<Region, SimError> {
        let mut nodes = Vec::new();
        for area in areas {
            check_area(area)?;
            let (before, inside) = (nodes.len(), near(&self.grid, area, 0.0));
            nodes.extend(inside.filter(|&(_, depth, _)| depth > 0.0));
            if !nodes[before..].iter().any(|&(node, ..)| self.is_open(node)) {
                return Err(SimError::OffFloor(area.floor, self.heights_in(area)));
            }
        }
        Ok(Region { nodes, areas: areas.to_vec() })
    }

    /// The few that most of an area's floors have.
    fn heights_in(&self, area: &Area) -> Vec<f32> {
        let open = self.grid.nodes_in(area.bounds()).filter(|&node| self.is_open(node));
        let inside = open.map(|node| self.grid.in_world(node)).filter(|at| area.depth(at.xz()).0 > 0.0);
        let mut heights = Vec::from_iter(inside.map(|at| (at.y * 50.0).round() as i32));
        heights.sort_unstable();
        let mut levels = Vec::from_iter(heights.chunk_by(|a, b| a == b));
        levels.sort_by_key(|level| std::cmp::Reverse(level.len()));
        levels.iter().take(4).map(|level| level[0] as f32 / 50.0).collect()
    }

    /// All that is joined to the main floor. A roof may be larger, so that is the lowest of the large ones.
    pub(crate) fn main_floor(&self) -> Region {
        let (mut is_seen, mut parts) = (vec![false; self.nodes.len()], Vec::new());
        let mut is_new = |node: u32| self.is_open(node) && !std::mem::replace(&mut is_seen[node as usize], true);
        for first in self.grid.nodes() {
            let (mut part, mut next) = (Vec::from_iter(is_new(first).then_some(first)), 0);
            while let Some(&node) = part.get(next) {
                part.extend(self.grid.linked(node).filter(|&other| is_new(other)));
                next += 1;
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        let largest = parts.iter().map(Vec::len).max().unwrap_or(0);
        let level = |part: &[u32]| part.iter().map(|&node| self.grid.floor(node)).fold(f32::MAX, f32::min) as i32 / 2;
        let large = parts.into_iter().filter(|part| 4 * part.len() >= largest);
        let main = large.min_by_key(|part| (level(part), std::cmp::Reverse(part.len()))).unwrap_or_default();
        Region { nodes: main.into_iter().map(|node| (node, 1.0, Vec2::ZERO)).collect(), areas: Vec::new() }
    }

    /// For each node, a packed [`Way`].
    pub(super) fn ways_to(&self, goal: &Region) -> Vec<u32> {
        route::ways(&self.grid, &self.nodes, self.passable(), &goal.nodes)
    }

    /// The part of a region from which some ways lead anywhere.
    pub(super) fn routed(&self, region: &Region, ways: &[u32]) -> Result<Region, SimError> {
        let nodes = region.nodes.iter().filter(|&&(node, ..)| Way::unpacked(ways[node as usize]).is_routed);
        let routed = Region { nodes: nodes.copied().collect(), areas: region.areas.clone() };
        if routed.nodes.is_empty() { Err(SimError::Unreachable(self.grid.spacing)) } else { Ok(routed) }
    }

    /// In square metres.
    pub(crate) fn size_of(&self, region: &Region) -> f32 {
        region.nodes.len() as f32 * self.grid.spacing.powi(2)
    }

    /// The corners of a box around it, in the world.
    pub(crate) fn bounds_of(&self, region: &Region) -> [DVec3; 2] {
        let points = region.nodes.iter().map(|&(node, ..)| self.grid.in_world(node));
        points.fold([DVec3::MAX, DVec3::MIN], |[min, max], at| [min.min(at), max.max(at)])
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

    /// Points in a region, in the world, that keep apart from each other and from those that are taken. With none taken,
    /// they may be anywhere.
    pub(crate) fn scatter(
        &self,
        region: &Region,
        (count, pairs): (usize, usize),
        taken: Option<&mut Taken>,
        dice: &mut Rng,
    ) -> Result<Vec<DVec3>, SimError> {
        let mut is_inside = vec![false; self.nodes.len()];
        region.nodes.iter().for_each(|&(node, ..)| is_inside[node as usize] = true);
        let dart = |dice: &mut Rng, given: Option<Vec3>| {
            let (node, depth, _) = *dice.choice(&region.nodes)?;
            let at = self.grid.centre(node) + (Vec2::new(dice.f32(), dice.f32()) - 0.5) * self.grid.spacing;
            let (point, clearance, _) = self.footing(given.unwrap_or(Vec3::new(at.x, self.grid.floor(node), at.y)))?;
            let is_deep = given.is_none() && depth > self.grid.spacing || region.areas.is_empty();
            let is_in = |area: &Area| area.depth(self.grid.origin.xz() + point.xz().as_dvec2()).0 > 0.0;
            let holds = is_inside[self.grid.node_at(point)? as usize] && (is_deep || region.areas.iter().any(is_in));
            (holds && clearance >= ROOM_TO_START).then_some(point)
        };
        let points = match taken {
            Some(taken) => taken.scatter(count, pairs, dice, dart),
            None => {
                let party = |index: usize| if index < pairs { 2 } else { 1 };
                let each = (0..count - pairs).map(|at| Taken::default().scatter(party(at), party(at) / 2, dice, dart));
                each.take_while(|points| !points.is_empty()).flatten().collect()
            }
        };
        match points.len() {
            found if found < count => Err(SimError::Crowded(found, count)),
            _ => Ok(points.into_iter().map(|point| self.grid.origin + point.as_dvec3()).collect()),
        }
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
