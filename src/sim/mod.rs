//! Crowds that walk by themselves: routes over a building's floors, avoidance, queues and benches, all on the GPU.
//!
//! A [`Simulation`] writes a placement buffer, which a crowd takes with no readback. `docs/walking.md` describes the model.
//!
//! ```no_run
//! use throng::sim::{Area, Leg, Navigation, Routes, Simulation, Walker};
//! use throng::{Crowd, KindId, Placement, wgpu};
//!
//! # fn run(crowd: &mut Crowd, kind: KindId, encoder: &mut wgpu::CommandEncoder, seconds: f64) -> Result<(), Box<dyn std::error::Error>> {
//! let hall = Area::from_wkt("POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0))")?;
//! let mut routes = Routes::new(Navigation::of_area(&hall)?);
//! let exit = routes.add_goal(&[Area::disc([38.0, 0.0, -10.0].into(), 1.0)])?;
//! let trip = routes.add_itinerary(&[Leg::go(exit), Leg::leave()])?;
//! let mut simulation = Simulation::new(crowd.pipelines(), routes, Default::default())?;
//! let walker = simulation.add(Walker::at([2.0, 0.0, -2.0]).itinerary(trip))?;
//! let actor = crowd.spawn(kind, Placement::default())?;
//! crowd.actor(actor)?.place_from_buffer(Some(walker))?;
//!
//! // In each frame, before the crowd's update.
//! simulation.advance(encoder, seconds)?;
//! let (buffer, origin) = simulation.placements();
//! crowd.set_placement_buffer(buffer, origin)?;
//! # Ok(())
//! # }
//! ```

mod area;
mod error;
mod leg;
pub mod limits;
pub(crate) mod navigation;
pub(crate) mod pass;
mod routes;
mod simulation;
pub(crate) mod step;
#[cfg(test)]
mod tests;
mod walker;

pub use self::area::Area;
pub use self::error::SimError;
pub use self::leg::{GoalId, ItineraryId, Leg};
pub use self::navigation::Navigation;
pub use self::routes::{ObstacleId, Routes};
pub use self::simulation::{Simulation, SimulationOptions};
pub use self::walker::{Headcount, Sighting, Walker};
