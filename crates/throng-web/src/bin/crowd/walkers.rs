//! Actors who find their own way to goals.

use std::collections::HashMap;

use serde::Deserialize;
use throng::ActorId;
use throng::glam::{DVec2, DVec3, Vec3};
use throng::sim::{Area, GoalId, ItineraryId, Leg, Navigation, Routes, Simulation, Walker};
use throng_web::{Thrown, read};
use wasm_bindgen::prelude::*;

use crate::Crowd;
use crate::columns::{Column, actor};
use crate::queries::point;

/// Of a longer gap between updates, as in a hidden tab, the rest is leapt over. In seconds.
const LONGEST_STEP: f64 = 1.0;
/// So many walkers' places are read back in a second, at most.
const RECALLED: f64 = 200_000.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Floor {
    outline: Option<Vec<[f64; 2]>>,
    wkt: Option<String>,
    height: Option<f64>,
}

pub struct Walkers {
    pub simulation: Simulation,
    numbers: HashMap<ActorId, u32>,
    goals: Vec<GoalId>,
    /// By their goals, and whether they start again.
    itineraries: HashMap<(Vec<u32>, bool), ItineraryId>,
    leave: ItineraryId,
    /// The crowd's time at the last update, and the simulation's own.
    times: Option<[f64; 2]>,
    /// The simulation's time at the last recall, and at the last save.
    heard: [f64; 2],
}

impl Walkers {
    /// Records the steps up to a time of the crowd's, and now and then has the host hear where they led.
    pub fn advance(&mut self, crowd: &mut throng::Crowd, encoder: &mut wgpu::CommandEncoder, seconds: f64) -> Thrown {
        let own = self.times.map_or(0.0, |[last, own]| own + (seconds - last).clamp(0.0, LONGEST_STEP));
        self.simulation.advance(encoder, own)?;
        self.times = Some([seconds, own]);
        let (buffer, origin) = self.simulation.placements();
        crowd.set_placement_buffer(buffer, origin)?;
        let period = self.numbers.len() as f64 / RECALLED;
        if own >= self.heard[0] + period {
            self.heard[0] = own;
            crowd.recall();
        }
        if own >= self.heard[1] + 1.0 + 4.0 * period {
            self.heard[1] = own;
            self.simulation.save(encoder);
        }
        Ok(())
    }

    /// If it walks.
    pub fn put(&mut self, actor: ActorId, position: DVec3) -> Thrown {
        Ok(self.numbers.get(&actor).map_or(Ok(()), |&walker| self.simulation.put(walker, position))?)
    }

    pub fn dismiss(&mut self, actor: ActorId) -> Thrown {
        Ok(self.numbers.remove(&actor).map_or(Ok(()), |walker| self.simulation.send(walker, Some(self.leave)))?)
    }

    pub fn dismiss_the_despawned(&mut self, crowd: &throng::Crowd) -> Thrown {
        let gone = Vec::from_iter(self.numbers.keys().copied().filter(|&actor| crowd.actor_kind(actor).is_err()));
        gone.into_iter().try_for_each(|actor| self.dismiss(actor))
    }

    fn itinerary(&mut self, goals: Vec<u32>, repeats: bool) -> Thrown<ItineraryId> {
        if let Some(&known) = self.itineraries.get(&(goals.clone(), repeats)) {
            return Ok(known);
        }
        let leg = |&goal: &u32| self.goals.get(goal as usize).map(|&goal| Leg::go(goal));
        let legs: Vec<_> =
            goals.iter().map(leg).collect::<Option<_>>().ok_or_else(|| JsError::new("there is no such goal"))?;
        let routes = &mut self.simulation.routes;
        let itinerary = if repeats { routes.add_round(&legs) } else { routes.add_itinerary(&legs) }?;
        Ok(*self.itineraries.entry((goals, repeats)).or_insert(itinerary))
    }
}

#[wasm_bindgen]
impl Crowd {
    /// From a plan, or else from triangles.
    #[wasm_bindgen(js_name = setFloor)]
    pub fn set_floor(&mut self, plan: JsValue, triangles: Option<Vec<f64>>) -> Thrown {
        if self.walkers.as_ref().is_some_and(|walkers| !walkers.numbers.is_empty()) {
            return Err(JsError::new("the floor can't change under walkers\n  Despawn them first."));
        }
        let Floor { outline, wkt, height } = read(plan)?;
        let height = height.unwrap_or(0.0);
        let navigation = match (outline, wkt, triangles) {
            (Some(corners), None, None) => {
                Navigation::of_area(&Area::outlined(corners.into_iter().map(DVec2::from), height))
            }
            (None, Some(text), None) => Navigation::of_area(&Area::from_wkt(&text)?.floor(height)),
            (None, None, Some(numbers)) if numbers.len() % 9 == 0 => {
                let corners = Vec::from_iter(numbers.as_chunks().0.iter().copied().map(DVec3::from_array));
                Navigation::of_triangles(corners.as_chunks().0)
            }
            _ => return Err(JsError::new("a floor has one of: an outline, wkt, or triangles of 9 numbers each")),
        }?;
        let mut routes = Routes::new(navigation);
        let leave = routes.add_itinerary(&[Leg::leave()])?;
        let simulation = Simulation::new(self.crowd.pipelines(), routes, Default::default())?;
        let (numbers, goals, itineraries, times, heard) = Default::default();
        self.walkers = Some(Walkers { simulation, numbers, goals, itineraries, leave, times, heard });
        Ok(())
    }

    /// A disc.
    #[wasm_bindgen(js_name = addGoal)]
    pub fn add_goal(&mut self, centre: JsValue, radius: f64) -> Thrown<usize> {
        let walkers = on_a_floor(&mut self.walkers)?;
        walkers.goals.push(walkers.simulation.routes.add_goal(&[Area::disc(point(centre)?, radius)])?);
        Ok(walkers.goals.len() - 1)
    }

    /// Those who don't walk yet start from where they are, at those speeds.
    pub fn walk(&mut self, actors: &[f64], goals: &[f64], repeats: bool, speeds: &[f64]) -> Thrown {
        let goals =
            Vec::from_iter(goals.iter().map(|&it| if it >= 0.0 && it.fract() == 0.0 { it as u32 } else { u32::MAX }));
        self.check(actors)?;
        let (speeds, walkers) = (Column::<1>::new("the speeds", speeds, actors.len())?, on_a_floor(&mut self.walkers)?);
        let itinerary = (!goals.is_empty()).then(|| walkers.itinerary(goals, repeats)).transpose()?;
        for (index, &handle) in actors.iter().enumerate() {
            let actor = actor(handle)?;
            if let Some(&walker) = walkers.numbers.get(&actor) {
                walkers.simulation.send(walker, itinerary)?;
                continue;
            }
            let placement = self.crowd.placement(actor)?;
            let (mut walker, ahead) = (Walker::at(placement.position), placement.rotation * Vec3::Z);
            (walker.itinerary, walker.yaw) = (itinerary, Some(ahead.x.atan2(ahead.z)));
            let walker = walkers.simulation.add(walker.speed(speeds.row(index)[0] as f32))?;
            walkers.numbers.insert(actor, walker);
            self.crowd.actor(actor)?.place_from_buffer(Some(walker))?;
        }
        Ok(())
    }
}

fn on_a_floor(walkers: &mut Option<Walkers>) -> Thrown<&mut Walkers> {
    walkers.as_mut().ok_or_else(|| JsError::new("there is no floor to walk on\n  Call `setFloor` first."))
}
