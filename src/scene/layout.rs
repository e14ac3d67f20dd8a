//! Turns a layout into spots for a cast.

use fastrand::Rng;

use super::cast::Role;
use super::error::SceneError;
use super::extent::{Extent, corners};
use super::options::Layout;
use super::set::Set;
use super::spot::Spot;
use super::walks::Walks;
use super::{floor, grid, plaza, seating};
use crate::Crowd;
use crate::sim::{Routes, Walker, limits};

pub struct Staged {
    pub spots: Box<dyn Iterator<Item = Spot> + Send>,
    /// How many to fill.
    pub actors: usize,
    /// How many there are and how far they reach, unless they go on without end.
    pub bounded: Option<(usize, Extent)>,
    /// With the simulation's scale, if anybody walks.
    pub routes: Option<(Routes, f32)>,
    /// Whether it is the plaza or a set that is wandered over, where one time looks like any other.
    pub is_steady: bool,
}

/// `asked` actors, or else as many as suit it, up to `affordable`. It adds the set, or any floor in its place, to the crowd.
pub fn stage(
    (layout, set): (Layout, Option<Set>),
    crowd: &mut Crowd,
    roles: &[Role],
    (asked, affordable): (Option<usize>, usize),
    mut dice: Rng,
) -> Result<Staged, SceneError> {
    let (cast, actors) = (Vec::from_iter(roles.iter().map(|role| role.abilities)), asked.unwrap_or(affordable));
    let anybody_walks = cast.iter().any(|abilities| abilities.gaits.is_some());
    let finite = |spots: Vec<Spot>, extent, routes| Staged {
        actors: asked.unwrap_or(spots.len()),
        bounded: Some((spots.len(), extent)),
        spots: Box::new(spots.into_iter()),
        routes,
        is_steady: false,
    };
    let staged = match (layout, &set) {
        (Layout::Grid, _) => {
            Staged { spots: Box::new(grid::spots(cast, dice)), actors, bounded: None, routes: None, is_steady: false }
        }
        (Layout::Plaza, None) => {
            let (spots, routes, scale) = plaza::spots(cast, dice)?;
            Staged {
                spots: Box::new(spots),
                actors,
                bounded: None,
                routes: anybody_walks.then_some((routes, scale)),
                is_steady: true,
            }
        }
        (Layout::Plaza, Some(set)) => {
            let (Walks { routes, walkers, bounds, .. }, actors) =
                Walks::wandering(set, (asked, affordable), &mut dice)?;
            let spot = |(index, walker): (usize, Walker)| {
                let (role, yaw) = (index % cast.len(), Some(std::f32::consts::TAU * dice.f32()));
                let speed = cast[role].pace(0.9 * dice.f32(), false).unwrap_or(0.0).min(limits::SPEED);
                Spot { speed, ..Spot::walking(role, Walker { yaw, speed, ..walker }) }
            };
            let (spots, extent) =
                (walkers.into_iter().enumerate().map(spot).collect(), Extent::of(roles, 0.0).around(corners(bounds)));
            Staged { actors, is_steady: true, ..finite(spots, extent, anybody_walks.then_some((routes, 1.0))) }
        }
        (Layout::Seats(label, table), _) => {
            let spots = seating::spots(&label, table, crowd, roles, dice)?;
            let extent = Extent::of(roles, 0.0).around(spots.iter().map(|spot| spot.position));
            finite(spots, extent, None)
        }
        (Layout::Walks(walks), _) => {
            let Walks { routes, walkers, bounds, floor, seats } = *walks;
            floor.and_then(|area| floor::of_area(&area)).map(|floor| floor.add_to(crowd)).transpose()?;
            let walking = Vec::from_iter((0..cast.len()).filter(|&role| cast[role].gaits.is_some()));
            let has_walkers = !walkers.is_empty();
            let spot = |walker: Walker| {
                let role = dice.choice(&walking).ok_or(SceneError::NoGait)?;
                Ok(Spot { speed: walker.speed, ..Spot::walking(*role, walker) })
            };
            let mut spots = walkers.into_iter().map(spot).collect::<Result<Vec<_>, SceneError>>()?;
            let seats = seats.map(|(label, table)| seating::spots(&label, table, crowd, roles, dice)).transpose()?;
            let seated = seats.iter().flatten().map(|spot| spot.position);
            let extent = Extent::of(roles, 0.0).around(seated.chain(corners(bounds)));
            spots.extend(seats.into_iter().flatten());
            finite(spots, extent, has_walkers.then_some((routes, 1.0)))
        }
    };
    set.map(|set| set.add_to(crowd)).transpose()?;
    Ok(staged)
}
