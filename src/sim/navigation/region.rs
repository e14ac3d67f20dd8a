//! Some of a navigation's floor: a goal, or a place to start in.

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::parts::is_large;
use super::{Navigation, Taken, check_area, near, route};
use crate::sim::area::Area;
use crate::sim::error::SimError;

/// People start this far from the walls.
const ROOM_TO_START: f32 = 0.22;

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
        // Where they overlap, the deeper counts.
        self.nodes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.nodes.dedup_by_key(|it| it.0);
        self.areas.extend(other.areas);
    }
}

impl Navigation {
    /// The floor inside some areas, each of which must have some.
    pub(crate) fn region(&self, areas: &[Area]) -> Result<Region, SimError> {
        let mut whole = Region::default();
        for area in areas {
            check_area(area)?;
            let mut nodes = Vec::from_iter(near(&self.grid, area, 0.0).filter(|&(_, depth, _)| depth > 0.0));
            let largest = nodes.iter().map(|it| self.parts.size_at(it.0)).max().filter(|&largest| largest > 0);
            let largest = largest.ok_or_else(|| SimError::OffFloor(area.floor, self.heights_in(area)))?;
            nodes.retain(|&(node, ..)| !self.is_open(node) || is_large(self.parts.size_at(node), largest));
            whole.join(Region { nodes, areas: vec![area.clone()] });
        }
        Ok(whole)
    }

    /// The floor within a distance of a point, from which one can go straight there. The point counts from the origin, and
    /// `counts` is given each node's offset from it.
    pub(in crate::sim) fn approach(&self, point: Vec3, radius: f64, counts: impl Fn(Vec2) -> bool) -> Region {
        let disc = Area::disc(self.grid.origin + point.as_dvec3(), radius + f64::from(self.grid.spacing));
        let nodes = near(&self.grid, &disc, 0.0).filter(|&(node, depth, _)| {
            let from = (self.grid.in_world(node) - self.grid.origin).as_vec3();
            depth > 0.0 && counts((from - point).xz()) && self.is_in_sight(from, point)
        });
        Region { nodes: nodes.collect(), areas: Vec::new() }
    }

    /// The few that most of an area's floors have.
    pub(crate) fn heights_in(&self, area: &Area) -> Vec<f32> {
        let open = self.grid.nodes_in(area.bounds()).filter(|&node| self.is_open(node));
        let inside = open.map(|node| self.grid.in_world(node)).filter(|at| area.depth(at.xz()).0 > 0.0);
        let mut heights = Vec::from_iter(inside.map(|at| (at.y * 50.0).round() as i32));
        heights.sort_unstable();
        let mut levels = Vec::from_iter(heights.chunk_by(|a, b| a == b));
        levels.sort_by_key(|level| std::cmp::Reverse(level.len()));
        levels.iter().take(4).map(|level| level[0] as f32 / 50.0).collect()
    }

    /// All that is joined to the main floor.
    pub(crate) fn main_floor(&self) -> Region {
        Region { nodes: self.parts.main().map(|node| (node, 1.0, Vec2::ZERO)).collect(), areas: Vec::new() }
    }

    /// For each node, a packed `Way`.
    pub(in crate::sim) fn ways_to(&self, goal: &Region) -> Vec<u32> {
        route::ways(&self.grid, &self.nodes, self.passable(), &goal.nodes)
    }

    /// The part of a region from which some ways lead anywhere.
    #[cfg(feature = "scene")]
    pub(in crate::sim) fn routed(&self, region: &Region, ways: &[u32]) -> Result<Region, SimError> {
        let nodes = region
            .nodes
            .iter()
            .filter(|&&(node, ..)| crate::sim::step::node::Way::unpacked(ways[node as usize]).is_routed);
        let routed = Region { nodes: nodes.copied().collect(), areas: region.areas.clone() };
        if routed.nodes.is_empty() { Err(SimError::Unreachable(self.grid.spacing)) } else { Ok(routed) }
    }

    /// In square metres.
    pub(crate) fn size_of(&self, region: &Region) -> f32 {
        region.nodes.len() as f32 * self.grid.spacing.powi(2)
    }

    /// The corners of a box around the main floor and all that is joined to it, in the world.
    pub fn bounds(&self) -> [DVec3; 2] {
        let points = self.parts.main().map(|node| self.grid.in_world(node));
        points.fold([DVec3::MAX, DVec3::MIN], |[min, max], at| [min.min(at), max.max(at)])
    }

    /// Places for people to start at, in the world: in some areas, or with none, anywhere on the main floor. They keep
    /// apart from each other and from the walls, and any first few are spread over all of it.
    pub fn scatter(&self, areas: &[Area], count: usize, seed: u64) -> Result<Vec<DVec3>, SimError> {
        let region = if areas.is_empty() { self.main_floor() } else { self.region(areas)? };
        self.scatter_in(&region, (count, 0), Some(&mut Taken::default()), &mut Rng::with_seed(seed))
    }

    /// Points in a region, in the world, that keep apart from each other and from those that are taken. With none taken,
    /// they may be anywhere.
    pub(crate) fn scatter_in(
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
