//! One `[[walkers]]` table: its itinerary, and where and when each of its people starts.

use std::ops::RangeInclusive;

use fastrand::Rng;
use glam::DVec3;
use toml::Spanned;

use super::blame::Blame;
use super::places::{Places, Purpose};
use super::tables::{Span, StopTable, WalkersTable};
use crate::error::CrowdError;
use crate::scene::cast::{SIT, TALK};
use crate::scene::error::SceneError;
use crate::sim::navigation::{Region, Taken};
use crate::sim::{GoalId, Leg, SimError, Walker, limits};

const USUAL_SPEED: RangeInclusive<f32> = 1.2..=1.5;
const SPEEDS: RangeInclusive<f32> = 0.1..=limits::SPEED;
const FOR_EVER: RangeInclusive<f32> = f32::INFINITY..=f32::INFINITY;
/// People who stay in a place for good take this many to the square metre at most.
const DENSEST: f32 = 4.0;
/// Stops in one route.
const STOPS: usize = 256;

/// A leg, with its goal, and how the file names that.
struct Stop<'a> {
    leg: Leg,
    goal: GoalId,
    names: &'a [String],
    line: Option<usize>,
}

pub fn add(
    spanned: &Spanned<WalkersTable>,
    places: &mut Places,
    (taken, dice): (&mut Taken, &mut Rng),
    walkers: &mut Vec<Walker>,
) -> Result<(), SceneError> {
    let (table, blame) = (spanned.get_ref(), places.blame);
    let count = *table.count.get_ref();
    CrowdError::check_count("walkers", walkers.len().saturating_add(count), limits::WALKERS)
        .map_err(|error| blame.on(&table.count, error))?;
    CrowdError::check_count("stops", table.route.len(), STOPS).map_err(|error| blame.on(spanned, error))?;
    let number = |key: &Option<Spanned<f32>>, allowed: RangeInclusive<f32>, message: &str| match key {
        Some(key) if !allowed.contains(key.get_ref()) => Err(blame.mistake(key, message)),
        key => Ok(key.as_ref().map(|key| *key.get_ref())),
    };
    let start = number(&table.start, 0.0..=1e6, "`start` must be seconds, from 0 to 1000000")?.unwrap_or(0.0);
    let rate = number(&table.rate, 1e-6..=1e6, "`rate` must be people a second, above 0")?;
    let share =
        number(&table.pairs, 0.0..=1.0, "`pairs` must be the share who walk in pairs, from 0 to 1")?.unwrap_or(0.0);
    let speeds = table.speed.as_ref().map(|key| range(blame, key, SPEEDS, "`speed` must be from 0.1 to 4 m/s"));
    let (speeds, pairs) = (speeds.unwrap_or(Ok(USUAL_SPEED))?, (f64::from(share) * count as f64 / 2.0) as usize);

    let from = &table.from.get_ref().0;
    let (mut region, stops) = (Region::default(), stops(table, places)?);
    // An empty list is one chunk too, which is refused.
    for name in from.chunks(1).chain(from.is_empty().then_some(&[][..])) {
        region.join(check_routes(places, places.region(&table.from, name)?, name, &stops)?);
    }
    let mut legs = Vec::from_iter(stops.iter().map(|stop| stop.leg.clone()));
    legs.extend(table.to.as_ref().map(|_| Leg::leave()));
    let itinerary = if table.repeat { places.routes.add_round(&legs) } else { places.routes.add_itinerary(&legs) };
    let itinerary = itinerary.map_err(|error| blame.on(spanned, error))?;

    // Those who come one by one wait for room, so they may share a place.
    let scattered =
        places.routes.navigation().scatter_in(&region, (count, pairs), rate.is_none().then_some(taken), dice);
    let points = scattered.map_err(|error| blame.on(&table.count, SceneError::from(error).at(named(from))))?;
    let (paired, single) = points.split_at(2 * pairs);
    let mut parties = Vec::from_iter(paired.chunks(2).chain(single.chunks(1)));
    match rate {
        Some(_) => dice.shuffle(&mut parties),
        None => parties.sort_by_cached_key(|party| curve_place(party[0])),
    }
    let mut delay = start;
    for party in parties {
        let speed = speeds.start() + (speeds.end() - speeds.start()) * dice.f32();
        let walker = |(index, &at): (usize, &DVec3)| Walker {
            delay,
            accompanies: index == 1,
            ..Walker::at(at).speed(speed).itinerary(itinerary)
        };
        walkers.extend(party.iter().enumerate().map(walker));
        // They come at random, as in a Poisson process.
        delay += rate.map_or(0.0, |rate| -(1.0 - dice.f32()).ln() * party.len() as f32 / rate);
    }
    Ok(())
}

/// Along Morton's curve, so that neighbours on the floor are neighbours in memory.
fn curve_place(point: DVec3) -> u32 {
    let [x, z] = [point.x, point.z].map(|metres| (metres / 4.0).floor() as i32 as u32);
    (0..16).map(|bit| (x >> bit & 1) << (2 * bit) | (z >> bit & 1) << (2 * bit + 1)).sum()
}

fn named(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(" or ")
}

fn range(
    blame: Blame,
    key: &Span,
    allowed: RangeInclusive<f32>,
    message: &str,
) -> Result<RangeInclusive<f32>, SceneError> {
    match key.get_ref().0[..] {
        [least @ most] | [least, most] if allowed.contains(&least) && allowed.contains(&most) && least <= most => {
            Ok(least..=most)
        }
        _ => Err(blame.mistake(key, format!("{message}\n  Give one number, or the least and the most, as [1, 2]."))),
    }
}

fn stops<'a>(table: &'a WalkersTable, places: &mut Places) -> Result<Vec<Stop<'a>>, SceneError> {
    let stays = table.to.is_none() && !table.repeat;
    let read = |(index, stop)| {
        read_stop(stop, places, (stays && index + 1 == table.route.len()).then_some(*table.count.get_ref()))
    };
    let mut stops = table.route.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
    let last = match &table.to {
        Some(to) => Some((to, Leg::go as fn(GoalId) -> Leg)),
        None if stops.is_empty() => {
            Some((&table.from, (|goal| Leg::wander(Some(goal), FOR_EVER)) as fn(GoalId) -> Leg))
        }
        None => None,
    };
    if let Some((key, leg)) = last {
        let (names, line) = (&key.get_ref().0, places.blame.source.line(key));
        let goal = places.goal(key, Purpose::Entering, names)?;
        stops.push(Stop { leg: leg(goal), goal, names, line });
    }
    Ok(stops)
}

/// `stayers` is how many people end here, if this is where they do.
fn read_stop<'a>(
    key: &'a Spanned<StopTable>,
    places: &mut Places,
    stayers: Option<usize>,
) -> Result<Stop<'a>, SceneError> {
    let (StopTable { go, wait, talk, wander, queue, sit, seconds }, blame) = (key.get_ref(), places.blame);
    let lists = [go, wait, talk, wander].map(|list| list.as_ref().map(|list| &list.0[..]));
    let lines = [queue, sit].map(|name| name.as_ref().map(std::slice::from_ref));
    let given =
        Vec::from_iter(lists.into_iter().chain(lines).enumerate().filter_map(|(verb, names)| Some((verb, names?))));
    let [(verb, names)] = given[..] else {
        return Err(blame.mistake(key, "a stop must have one of `go`, `wait`, `talk`, `wander`, `queue` and `sit`"));
    };
    let purpose = if queue.is_some() {
        Purpose::Queueing
    } else if sit.is_some() {
        Purpose::Sitting
    } else {
        Purpose::Entering
    };
    let goal = places.goal(key, purpose, names)?;
    let seconds = match (seconds, go.is_some(), stayers) {
        (Some(key), false, _) => range(blame, key, 0.0..=1e6, "`seconds` must be from 0 to 1000000")?,
        (Some(key), true, _) => {
            return Err(blame.mistake(key, "`go` takes no `seconds`\n  To stay there, write `wait`."));
        }
        (None, false, None) => return Err(blame.mistake(key, "more follows this stop, so it needs `seconds`")),
        (None, ..) => FOR_EVER,
    };
    if let Some(count) = stayers.filter(|_| purpose == Purpose::Entering) {
        let count = *places.stayers.entry(goal).and_modify(|all| *all += count).or_insert(count);
        let room = (DENSEST * places.routes.navigation().size_of(&places.region(key, names)?)) as usize;
        if count > room {
            return Err(blame.on(key, SceneError::from(SimError::Crowded(room, count)).at(named(names))));
        }
    }
    let leg = [
        if stayers.is_some() { Leg::wait(Some(goal), FOR_EVER) } else { Leg::go(goal) },
        Leg::wait(Some(goal), seconds.clone()),
        Leg::wait(Some(goal), seconds.clone()).gesture(TALK),
        Leg::wander(Some(goal), seconds.clone()),
        Leg::queue(goal, seconds.clone()).gesture(TALK),
        Leg::sit(goal, seconds).gesture(SIT),
    ];
    Ok(Stop { leg: leg[verb].clone(), goal, names, line: blame.source.line(key) })
}

/// The part of a region from which every stop can be reached. Ways go both ways, so then each can from the one before.
fn check_routes(places: &Places, mut region: Region, from: &[String], stops: &[Stop]) -> Result<Region, SceneError> {
    for Stop { goal, names, line, .. } in stops {
        let blame = |error| {
            places.blame.at_line(*line, SceneError::from(error).at(format!("from {} to {}", named(from), named(names))))
        };
        region = places.routes.routed(&region, *goal).map_err(blame)?;
    }
    Ok(region)
}
