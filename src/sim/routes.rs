//! A navigation with its obstacles, goals and itineraries: all that a step reads but the walkers.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::area::Area;
use super::error::SimError;
use super::leg::{GoalId, ItineraryId, Leg};
use super::limits;
use super::navigation::{Navigation, Region, check_area};
use super::step::inputs::Inputs;
use super::step::node::Way;
use super::step::record::{LegRecord, NONE, Spot, World};
use crate::error::CrowdError;
use crate::pose::quad::{pack_2x16, unpack_2x16};
use crate::threads;

/// Metres from one place in a queue or on a bench to the next.
const SPOT_SPACING: f64 = 0.7;
/// The legs that every simulation has: that of one who has left for good, and that of one who stands.
pub const GONE: u32 = 0;
pub const STANDING: u32 = 1;

/// Something that stands on the floor, which routes lead around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObstacleId {
    owner: u32,
    index: u32,
}

struct Goal {
    region: Region,
    spots: Range<u32>,
}

/// Where walkers can go, and what they do there. It needs no device.
pub struct Routes {
    owner: u32,
    pub(super) navigation: Navigation,
    obstacles: Vec<Option<Area>>,
    goals: Vec<Goal>,
    /// For each goal, one for each node.
    pub(super) ways: Vec<u32>,
    pub(super) legs: Vec<LegRecord>,
    pub(super) spots: Vec<Spot>,
    /// Count the changes to the nodes, to the ways, and to the rest.
    pub(super) revisions: [u32; 3],
}

impl Routes {
    /// With no goal yet.
    pub fn new(navigation: Navigation) -> Self {
        static OWNERS: AtomicU32 = AtomicU32::new(0);
        let fixed = [(Leg::leave(), GONE), (Leg::wait(None, f32::INFINITY..=f32::INFINITY), STANDING)];
        let legs = fixed.iter().flat_map(|(leg, next)| leg.record((NONE, 0.0), 0..0, *next)).collect();
        let (owner, (obstacles, goals, ways, spots)) = (OWNERS.fetch_add(1, Ordering::Relaxed), Default::default());
        Self { owner, navigation, obstacles, goals, ways, legs, spots, revisions: [1; 3] }
    }

    /// The floors, with the obstacles on them.
    pub fn navigation(&self) -> &Navigation {
        &self.navigation
    }

    /// Finds the way from everywhere to the nearest of some areas. That takes about 20 ms for each 1,000 m².
    pub fn add_goal(&mut self, areas: &[Area]) -> Result<GoalId, SimError> {
        CrowdError::check(!areas.is_empty(), "a goal's areas", "at least one")?;
        self.add_region(self.navigation.region(areas)?)
    }

    pub(crate) fn add_region(&mut self, region: Region) -> Result<GoalId, SimError> {
        self.add(region, Vec::new())
    }

    /// People stand 0.7 m apart along a line of points in the world, whose first is the head. They join at its other end.
    pub fn add_queue(&mut self, line: &[DVec3]) -> Result<GoalId, SimError> {
        let places = places_along(line, 0.0)?;
        let spots: Vec<_> =
            places.iter().map(|&(point, along)| self.spot(point, 0.2, |_| -along)).collect::<Result<_, _>>()?;
        for (pair, (point, _)) in spots.windows(2).zip(&places) {
            if !self.navigation.is_in_sight(pair[0].position, pair[1].position) {
                return Err(SimError::Walled(point.x, -point.z));
            }
        }
        // Those who wait to join keep behind it.
        let behind = |back: &Spot| {
            self.navigation.approach(back.position, 1.1, |offset| offset.dot(unpack_2x16(back.facing)) < 0.15)
        };
        self.add(spots.last().map(behind).unwrap_or_default(), spots)
    }

    /// People sit 0.7 m apart, with their feet on a line of points in the world. They face away from the bench or the wall
    /// that is behind them, and where there is none, to the line's left.
    pub fn add_bench(&mut self, line: &[DVec3]) -> Result<GoalId, SimError> {
        let (mut spots, mut fronts) = (Vec::new(), Region::default());
        for (point, along) in places_along(line, 0.5)? {
            let left = -along.perp();
            let spot = self.spot(point, 0.03, |away| if away.dot(left) < -0.5 { -left } else { left })?;
            let facing = unpack_2x16(spot.facing);
            let front = point + DVec3::new(facing.x.into(), 0.0, facing.y.into()) * 0.4;
            fronts.join(self.navigation.approach(self.footing(front, 0.2)?.0, 0.9, |offset| offset.dot(facing) > 0.0));
            spots.push(spot);
        }
        self.add(fronts, spots)
    }

    /// `facing` is given the way from any wall that is near.
    fn spot(&self, point: DVec3, room: f32, facing: impl Fn(Vec2) -> Vec2) -> Result<Spot, SimError> {
        let (position, clearance, away) = self.footing(point, room)?;
        Ok(Spot { position, facing: pack_2x16(facing(if clearance < 0.6 { away } else { Vec2::ZERO })) })
    }

    pub(super) fn footing(&self, point: DVec3, room: f32) -> Result<(Vec3, f32, Vec2), SimError> {
        let footing = self.navigation.footing((point - self.navigation.origin()).as_vec3());
        footing
            .filter(|&(at, clearance, _)| at.is_finite() && clearance >= room)
            .ok_or(SimError::NoFooting(point.x, -point.z))
    }

    fn add(&mut self, region: Region, spots: Vec<Spot>) -> Result<GoalId, SimError> {
        CrowdError::check_count("goals", self.goals.len() + 1, limits::GOALS)?;
        let ways = self.ways.len() + self.navigation.nodes.len();
        CrowdError::check_count("cells of the floor, over all goals", ways, limits::WAYS)?;
        self.ways.extend(self.navigation.ways_to(&region));
        let first = self.spots.len() as u32;
        self.spots.extend(spots);
        self.goals.push(Goal { region, spots: first..self.spots.len() as u32 });
        self.revisions[1..].iter_mut().for_each(|revision| *revision += 1);
        Ok(GoalId { owner: self.owner, index: self.goals.len() as u32 - 1 })
    }

    /// Walkers keep out of it, and leave it if they are inside. The way to every goal is found again.
    pub fn add_obstacles(&mut self, areas: impl IntoIterator<Item = Area>) -> Result<Vec<ObstacleId>, SimError> {
        let (areas, first) = (Vec::from_iter(areas), self.obstacles.len() as u32);
        areas.iter().try_for_each(check_area)?;
        CrowdError::check(!self.navigation.nodes.is_empty(), "a navigation with obstacles", "of an area or a set")?;
        self.obstacles.extend(areas.into_iter().map(Some));
        self.reroute();
        Ok((first..self.obstacles.len() as u32).map(|index| ObstacleId { owner: self.owner, index }).collect())
    }

    /// As when a door opens. The way to every goal is found again.
    pub fn remove_obstacle(&mut self, obstacle: ObstacleId) -> Result<(), SimError> {
        let found = self.obstacles.get_mut(obstacle.index as usize).filter(|_| obstacle.owner == self.owner);
        found.and_then(Option::take).ok_or(SimError::Stale("obstacle"))?;
        self.reroute();
        Ok(())
    }

    fn reroute(&mut self) {
        self.navigation.obstruct(self.obstacles.iter().flatten());
        self.ways = threads::map(&self.goals, |goal| self.navigation.ways_to(&goal.region)).concat();
        self.revisions[..2].iter_mut().for_each(|revision| *revision += 1);
    }

    /// After its last leg a walker stands where it is, unless that leg is to leave.
    pub fn add_itinerary(&mut self, legs: &[Leg]) -> Result<ItineraryId, SimError> {
        self.add_legs(legs, if legs.last() == Some(&Leg::leave()) { GONE } else { STANDING })
    }

    /// After its last leg a walker starts on the first again.
    pub fn add_round(&mut self, legs: &[Leg]) -> Result<ItineraryId, SimError> {
        self.add_legs(legs, self.legs.len() as u32)
    }

    fn add_legs(&mut self, legs: &[Leg], then: u32) -> Result<ItineraryId, SimError> {
        CrowdError::check(!legs.is_empty(), "an itinerary's legs", "at least one")?;
        let (first_leg, end) = (self.legs.len() as u32, (self.legs.len() + legs.len()) as u32);
        let record = |(leg, next): (&Leg, u32)| -> Result<_, SimError> {
            let goal = leg.goal.map(|id| self.goal(id)).transpose()?;
            let (ways, spots) =
                goal.as_ref().map_or((NONE, 0..0), |(ways, goal)| (ways.start as u32, goal.spots.clone()));
            let size = goal.as_ref().map_or(0.0, |(_, goal)| self.navigation.size_of(&goal.region));
            Ok(leg.record((ways, size), spots, if next == end { then } else { next })?)
        };
        let records = legs.iter().zip(first_leg + 1..).map(record).collect::<Result<Vec<_>, _>>()?;
        self.legs.extend(records);
        self.revisions[2] += 1;
        Ok(ItineraryId { owner: self.owner, first_leg })
    }

    /// Whether a route leads from a point in the world to a goal. One who is sent where none does stands still.
    pub fn leads(&self, from: DVec3, to: GoalId) -> Result<bool, SimError> {
        let ways = &self.ways[self.goal(to)?.0];
        Ok(self.navigation.node_at(from).is_some_and(|node| Way::unpacked(ways[node as usize]).is_routed))
    }

    /// The part of a region from which a route leads to a goal.
    #[cfg(feature = "scene")]
    pub(crate) fn routed(&self, from: &Region, to: GoalId) -> Result<Region, SimError> {
        self.navigation.routed(from, &self.ways[self.goal(to)?.0])
    }

    /// With its part of the ways.
    fn goal(&self, id: GoalId) -> Result<(Range<usize>, &Goal), SimError> {
        let (index, nodes) = (id.index as usize, self.navigation.nodes.len());
        let goal = self.goals.get(index).filter(|_| id.owner == self.owner).ok_or(SimError::Stale("goal"))?;
        Ok((index * nodes..(index + 1) * nodes, goal))
    }

    /// With nobody in them.
    pub(crate) fn inputs<'a>(&'a self, world: &'a World) -> Inputs<'a> {
        let Self { navigation, ways, legs, spots, .. } = self;
        Inputs { world, nodes: &navigation.nodes, ways, legs, spots, heads: &[], bids: &[], bodies: &[] }
    }

    pub(super) fn first_leg(&self, itinerary: Option<ItineraryId>) -> Result<u32, SimError> {
        let own =
            |id: ItineraryId| (id.owner == self.owner).then_some(id.first_leg).ok_or(SimError::Stale("itinerary"));
        itinerary.map_or(Ok(STANDING), own)
    }
}

impl std::fmt::Debug for Routes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Routes").field("goals", &self.goals.len()).finish_non_exhaustive()
    }
}

/// Each with the way that the line goes there. `inset` is the share of a place's length at which its point is.
fn places_along(line: &[DVec3], inset: f64) -> Result<Vec<(DVec3, Vec2)>, CrowdError> {
    let length: f64 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    CrowdError::check(
        length.is_finite() && length >= SPOT_SPACING / 2.0,
        "a line",
        "finite, and at least 0.35 m long",
    )?;
    CrowdError::check_count("places along a line", (length / SPOT_SPACING) as usize, limits::SPOTS)?;
    let (mut places, mut next) = (Vec::new(), inset * SPOT_SPACING);
    for ends in line.windows(2) {
        let (length, along) = (ends[0].distance(ends[1]), (ends[1] - ends[0]).normalize_or_zero());
        while next <= length && length > 0.0 {
            places.push((ends[0] + along * next, along.xz().as_vec2().normalize_or(Vec2::Y)));
            next += SPOT_SPACING;
        }
        next -= length;
    }
    Ok(places)
}
