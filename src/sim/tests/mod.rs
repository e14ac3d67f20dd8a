//! Tests of walkers, on the first backend. `doctor` holds the twins together.

mod control;
mod floors;
mod flows;
mod itineraries;

use fastrand::Rng;
use glam::DVec3;

use super::*;
use crate::crowd::tests::stage::Stage;

/// A simulation on a device.
struct Run {
    simulation: Simulation,
    stage: Stage,
}

/// On the plan.
fn rectangle([left, bottom]: [f64; 2], [right, top]: [f64; 2]) -> Area {
    Area::outlined([[left, -bottom], [right, -bottom], [right, -top], [left, -top]].map(Into::into), 0.0)
}

fn at(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, 0.0, -y)
}

fn routes_in(plan: &str) -> Routes {
    Routes::new(Navigation::of_area(&Area::from_wkt(plan).unwrap()).unwrap())
}

fn trip(routes: &mut Routes, to: Area) -> ItineraryId {
    let goal = routes.add_goal(&[to]).unwrap();
    routes.add_itinerary(&[Leg::go(goal), Leg::leave()]).unwrap()
}

impl Run {
    fn new(routes: Routes, seed: u64) -> Self {
        let (stage, options) = (Stage::new(), SimulationOptions { seed, ..Default::default() });
        Self { simulation: Simulation::new(stage.crowd.pipelines(), routes, options).unwrap(), stage }
    }

    /// At speeds from 1.2 to 1.5 m/s.
    fn fill(&mut self, area: Area, count: usize, itinerary: ItineraryId, seed: u64) {
        let (navigation, mut dice) = (self.simulation.routes.navigation(), Rng::with_seed(!seed));
        for point in navigation.scatter(&[area], count, seed).unwrap() {
            self.simulation.add(Walker::at(point).speed(1.2 + 0.3 * dice.f32()).itinerary(itinerary)).unwrap();
        }
    }

    fn submit<T>(&mut self, record: impl FnOnce(&mut Simulation, &mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.stage.gpu.0.create_command_encoder(&Default::default());
        let result = record(&mut self.simulation, &mut encoder);
        self.stage.gpu.1.submit([encoder.finish()]);
        result
    }

    /// Those who are there at a time.
    fn until(&mut self, seconds: f64) -> Vec<Sighting> {
        while !self.submit(|simulation, encoder| simulation.advance(encoder, seconds)).unwrap() {}
        self.submit(|simulation, encoder| simulation.headcount(encoder)).wait().unwrap().present
    }

    /// The same for each half second from now on, until nobody is left. Nobody may ever be in another.
    fn watch(&mut self, seconds: u32) -> Vec<Vec<Sighting>> {
        let start = self.simulation.seconds();
        let frames = (0..=2 * seconds).map(|half| self.until(start + f64::from(half) / 2.0));
        let frames = Vec::from_iter(frames.take_while(|frame| !frame.is_empty()));
        for frame in &frames {
            for (index, one) in frame.iter().enumerate() {
                let nearest = frame[..index].iter().map(|other| other.position.distance(one.position));
                assert!(nearest.fold(f64::MAX, f64::min) > 0.26, "{one:?}");
            }
        }
        frames
    }
}
