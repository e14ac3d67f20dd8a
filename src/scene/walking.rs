//! Runs a scene's simulation, and keeps its walkers in line with the members.

use glam::DVec3;

use super::error::SceneError;
use crate::crowd::Crowd;
use crate::error::CrowdError;
use crate::gpu::Pipelines;
use crate::gpu::readback::Readback;
use crate::sim::{ItineraryId, Leg, Routes, Sighting, SimError, Simulation, SimulationOptions, Walker};

/// A scene that looks the same at any time leaps over all but this many seconds of a longer gap.
const LONGEST_GAP: f64 = 10.0;
/// Any other is simulated up to this time.
pub const LATEST: f64 = 86_400.0;

pub struct Walking {
    pub simulation: Simulation,
    /// The member of each walker, in rising order.
    pub members: Vec<usize>,
    leave: ItineraryId,
    is_steady: bool,
    /// Seconds that it has leapt over.
    skipped: f64,
}

impl Walking {
    pub fn new(
        pipelines: &Pipelines,
        mut routes: Routes,
        options: SimulationOptions,
        is_steady: bool,
    ) -> Result<Self, SimError> {
        let leave = routes.add_itinerary(&[Leg::leave()])?;
        Ok(Self {
            simulation: Simulation::new(pipelines, routes, options)?,
            members: Vec::new(),
            leave,
            is_steady,
            skipped: 0.0,
        })
    }

    pub fn walker_of(&self, member: usize) -> Option<u32> {
        self.members.binary_search(&member).ok().map(|walker| walker as u32)
    }

    /// A member that was there before goes on with its old walker. A latecomer waits for room.
    pub fn join(&mut self, member: usize, walker: Walker) -> Result<(), SimError> {
        if let Some(number) = self.walker_of(member) {
            return self.simulation.send(number, walker.itinerary);
        }
        let delay = if self.simulation.seconds() > 0.0 { walker.delay.max(f32::MIN_POSITIVE) } else { walker.delay };
        self.simulation.add(Walker {
            delay,
            accompanies: walker.accompanies && self.simulation.has_single(),
            ..walker
        })?;
        self.members.push(member);
        Ok(())
    }

    pub fn part(&mut self, member: usize) -> Result<(), SimError> {
        self.send(member, Some(self.leave))
    }

    /// For a member that has a walker.
    pub fn send(&mut self, member: usize, itinerary: Option<ItineraryId>) -> Result<(), SimError> {
        self.walker_of(member).map_or(Ok(()), |walker| self.simulation.send(walker, itinerary))
    }

    /// Likewise. One who is led off the floor stays where it last was on it.
    pub fn put(&mut self, member: usize, position: DVec3) {
        self.walker_of(member).and_then(|walker| self.simulation.put(walker, position).ok());
    }

    /// Submits the steps up to a time, and hands the crowd their placements.
    pub fn advance(&mut self, crowd: &mut Crowd, seconds: f64) -> Result<(), SceneError> {
        if self.is_steady {
            self.skipped += (seconds - self.skipped - self.simulation.seconds() - LONGEST_GAP).max(0.0);
        } else if seconds > LATEST {
            return Err(SceneError::TooLate(seconds));
        }
        let pipelines = crowd.pipelines().clone();
        while !submit(&pipelines, |encoder| self.simulation.advance(encoder, seconds - self.skipped))? {
            pipelines.device().poll(wgpu::PollType::wait_indefinitely()).map_err(|_| CrowdError::NotRead)?;
        }
        let (buffer, origin) = self.simulation.placements();
        Ok(crowd.set_placement_buffer(buffer, origin)?)
    }

    /// Takes a second's steps, and gives the time after them, if there is a long way to go.
    pub fn approach(&mut self, crowd: &mut Crowd, seconds: f64) -> Result<Option<f64>, SceneError> {
        let next = self.simulation.seconds() + 1.0;
        if self.is_steady || next >= seconds || seconds > LATEST {
            return Ok(None);
        }
        self.advance(crowd, next)?;
        crowd.pipelines().device().poll(wgpu::PollType::wait_indefinitely()).map_err(|_| CrowdError::NotRead)?;
        Ok(Some(next))
    }

    pub fn near(&self, pipelines: &Pipelines, point: DVec3, distance: f32) -> Readback<Vec<Sighting>> {
        submit(pipelines, |encoder| self.simulation.near(encoder, point, distance))
    }

    pub fn save(&mut self, pipelines: &Pipelines) {
        submit(pipelines, |encoder| self.simulation.save(encoder));
    }
}

fn submit<T>(pipelines: &Pipelines, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
    let mut encoder = pipelines.device().create_command_encoder(&Default::default());
    let result = record(&mut encoder);
    pipelines.queue().submit([encoder.finish()]);
    result
}
