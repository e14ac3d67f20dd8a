//! A square full of people, who cross it alone or in pairs, or meet in groups to talk, part, and meet again.
//!
//! It is laid out in rings of plots, each with one party. All keep within some distance of their plots, so a square of
//! any size stays evenly filled.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3};

use super::cast::{Abilities, TALK};
use super::spot::Spot;
use crate::sim::step::neighbours::WIDEST;
use crate::sim::{self, ItineraryId, Leg, Navigation, Routes, SimError, Walker};

/// The side of a plot, the radius of a group's circle, and a person's own, in metres for people.
const PLOT: f32 = 2.5;
const CIRCLE: f32 = 0.62;
const PERSON: f32 = 0.24;
/// The shares of the plots that have a group and a pair. The rest have one who walks alone.
const GROUPS: f32 = 0.3;
const PAIRS: f32 = 0.25;
/// How far from their plots people go: near the middle of a small square, and further out.
const REACHES: [f32; 3] = [2.5, 6.0, 12.0];
/// In a ring of up to this many plots they are shuffled, so that a part of it is spread too.
const SHUFFLED: usize = 200;

/// For each reach: that of one who crosses, and those of one who listens and one who talks in a group.
type Rounds = [[ItineraryId; 3]; REACHES.len()];

struct Plaza {
    cast: Vec<Abilities>,
    /// How many spots each role has been given.
    given: Vec<usize>,
    dice: Rng,
    /// How far out it is built, and how many times as large as people the largest of the cast is.
    radius: f32,
    scale: f32,
    rounds: Rounds,
}

/// Spots without end, from the middle outwards, with their routes and the simulation's scale. A larger crowd only adds
/// to a smaller one.
pub fn spots(cast: Vec<Abilities>, dice: Rng) -> Result<(impl Iterator<Item = Spot>, Routes, f32), SimError> {
    let mut routes = Routes::new(Navigation::open());
    let mut rounds = |reach| -> Result<_, SimError> {
        let meeting = |gesture| [Leg::meet(10.0..=45.0).gesture(gesture), Leg::roam(reach, 8.0..=25.0)];
        let crossing = [Leg::roam(reach, 15.0..=90.0), Leg::wait(None, 0.0..=3.0)];
        Ok([routes.add_round(&crossing)?, routes.add_round(&meeting(0))?, routes.add_round(&meeting(TALK))?])
    };
    let rounds = [rounds(REACHES[0])?, rounds(REACHES[1])?, rounds(REACHES[2])?];
    // People get the room that people like. One that is low and long may fill more of its own.
    let scale_of = |it: &Abilities| (it.body.standing.y / 1.75).clamp(radius_of(it) / WIDEST, radius_of(it) / PERSON);
    let scale = cast.iter().map(scale_of).fold(0.0, f32::max);
    let mut plaza = Plaza { given: vec![0; cast.len()], cast, dice, radius: 0.0, scale, rounds };
    Ok((plaza.middle().into_iter().chain(std::iter::repeat_with(move || plaza.ring()).flatten()), routes, scale))
}

/// However thin they are, they keep some distance.
fn radius_of(abilities: &Abilities) -> f32 {
    let Vec3 { x: width, y: height, z: length } = abilities.body.standing;
    (0.4 * width).max(0.4 * length).max(0.12 * height)
}

impl Plaza {
    /// One of each role that can stand, who stays, so that the smallest crowd shows every model.
    fn middle(&mut self) -> Vec<Spot> {
        let roles: Vec<usize> = (0..self.cast.len()).filter(|&role| self.cast[role].stands).collect();
        let (girth, count) = (3.0 * PERSON * self.scale, roles.len() as f32);
        let radius = if roles.len() > 1 { 0.6 * girth / (PI / count).sin() } else { 0.0 };
        self.radius = radius + girth / 2.0;
        let spot = |(index, role)| {
            self.given[role] += 1;
            let yaw = self.dice.f32() - 0.5;
            self.stander(role, radius * direction(TAU * (0.25 + index as f32 / count)), yaw)
        };
        roles.into_iter().enumerate().map(spot).collect()
    }

    fn ring(&mut self) -> Vec<Spot> {
        let (side, first) = (PLOT * self.scale, TAU * self.dice.f32());
        let radius = self.radius + side / 2.0;
        self.radius += side;
        let count = (TAU * radius / side) as usize;
        let mut plots =
            Vec::from_iter((0..count).map(|plot| radius * direction(first + TAU * plot as f32 / count as f32)));
        self.dice.shuffle(&mut plots[..if count <= SHUFFLED { count } else { 0 }]);
        let reach = REACHES.iter().rposition(|reach| reach * self.scale < 1.2 * radius).unwrap_or(0);
        plots.into_iter().flat_map(|plot| self.party(plot, self.rounds[reach])).collect()
    }

    fn party(&mut self, plot: Vec2, [crossing, listening, talking]: [ItineraryId; 3]) -> Vec<Spot> {
        let (sort, yaw, luck) = (self.dice.f32(), TAU * self.dice.f32(), self.dice.u32(..));
        let first = self.give(|_| true).unwrap_or(0);
        let Abilities { gaits, stands, .. } = self.cast[first];
        let mut spots = Vec::new();
        if gaits.is_none() || stands && sort < GROUPS {
            let (count, centre) = (self.dice.u8(2..=4), plot + self.jitter(0.2));
            for index in 0..count {
                let role = if index == 0 { Some(first) } else { self.give(|other| other.stands) }.unwrap_or(first);
                let around = yaw + TAU * f32::from(index) / f32::from(count);
                let (at, yaw) =
                    (centre + CIRCLE * self.scale * direction(around), around + PI + 0.6 * self.dice.f32() - 0.3);
                let round = if index == 0 || self.dice.bool() { talking } else { listening };
                spots.push(match self.cast[role].pace(self.dice.f32(), false) {
                    Some(speed) => Spot::walking(
                        role,
                        Walker { luck: Some(luck), ..self.walker(role, at, yaw, speed).itinerary(round) },
                    ),
                    None => self.stander(role, at, yaw),
                });
            }
            return spots;
        }
        let is_pair = sort > 1.0 - PAIRS;
        let mood = self.dice.f32() * if is_pair { 0.6 } else { 1.0 };
        let speed = self.cast[first].pace(mood, self.radius > 4.0 * PLOT * self.scale).unwrap_or(0.0);
        let keeps_up =
            |other: &Abilities| other.pace(mood, false).is_some_and(|own| (0.8..1.25).contains(&(own / speed)));
        let (centre, aside) =
            (plot + self.jitter(if is_pair { 0.5 } else { 0.8 }), direction(yaw).perp() * 0.33 * self.scale);
        let second = is_pair.then(|| self.give(keeps_up)).flatten();
        for (index, role) in [Some(first), second].into_iter().flatten().enumerate() {
            let at = if index == 0 { centre - aside } else { centre + aside };
            let walker = Walker { accompanies: index == 1, ..self.walker(role, at, yaw, speed).itinerary(crossing) };
            spots.push(Spot { speed, ..Spot::walking(role, walker) });
        }
        spots
    }

    fn walker(&self, role: usize, at: Vec2, yaw: f32, speed: f32) -> Walker {
        let radius = (radius_of(&self.cast[role]) / self.scale).clamp(0.1, WIDEST);
        let walker =
            Walker::at(DVec3::new(at.x.into(), 0.0, at.y.into())).speed((speed / self.scale).min(sim::limits::SPEED));
        Walker { yaw: Some(yaw), radius, ..walker }
    }

    fn stander(&self, role: usize, at: Vec2, yaw: f32) -> Spot {
        Spot { restless: self.cast[role].gestures, ..Spot::walking(role, self.walker(role, at, yaw, 0.0)) }
    }

    fn jitter(&mut self, metres: f32) -> Vec2 {
        direction(TAU * self.dice.f32()) * metres * self.scale * self.dice.f32().sqrt()
    }

    /// The least used of those that suit.
    fn give(&mut self, suits: impl Fn(&Abilities) -> bool) -> Option<usize> {
        let role = (0..self.cast.len()).filter(|&role| suits(&self.cast[role])).min_by_key(|&role| self.given[role]);
        role.inspect(|&role| self.given[role] += 1)
    }
}

/// The x and z of an angle from +Z towards +X.
fn direction(angle: f32) -> Vec2 {
    Vec2::new(angle.sin(), angle.cos())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::body::Body;

    fn role(size: [f32; 3], stands: bool, gaits: Option<[f32; 2]>) -> Abilities {
        let body = Body { scale: 1.0, offset: Vec3::ZERO, standing: size.into(), moving: size.into() };
        Abilities { body, stands, gaits, gestures: false, top_speed: gaits.map_or(0.0, |[_, run]| run) }
    }

    fn mixed(seed: u64) -> Vec<Spot> {
        let person = [0.6, 1.8, 0.4];
        let cast =
            vec![role(person, true, Some([1.4, 4.0])), role(person, false, Some([0.5, 0.5])), role(person, true, None)];
        spots(cast, Rng::with_seed(seed)).unwrap().0.take(400).collect()
    }

    #[test]
    fn nobody_starts_within_a_body_of_anybody() {
        for spots in (0..8).map(mixed) {
            for (index, spot) in spots.iter().enumerate() {
                let nearest =
                    spots[..index].iter().map(|other| other.position.distance(spot.position)).fold(f64::MAX, f64::min);
                assert!(nearest > 0.45, "{nearest} m");
            }
        }
    }

    #[test]
    fn each_role_does_only_what_it_can() {
        let spots = mixed(1);
        for spot in &spots {
            assert!([0.0..=4.0, 0.15..=0.5, 0.0..=0.0][spot.role].contains(&spot.walker.unwrap().speed), "{spot:?}");
            assert!(spot.role != 1 || spot.speed > 0.0, "{spot:?}");
        }
        assert!((0..3).all(|role| spots.iter().filter(|spot| spot.role == role).count() > 40));
    }
}
