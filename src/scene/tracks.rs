//! Runs some walks with nothing drawn, and gives everybody's track.

use std::fmt;
use std::time::Instant;

use super::error::SceneError;
use super::walking::LATEST;
use super::walks::Walks;
use crate::offscreen::Gpu;
use crate::sim::{Headcount, Simulation, SimulationOptions};

/// What came of a run.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// How many walkers there were.
    pub people: usize,
    /// How often one left.
    pub arrived: u64,
    /// The length of a step.
    pub step_seconds: f64,
    /// The median wall time of one, until the device is idle.
    pub step_ms: f64,
    /// The part of that before the submit.
    pub host_ms: f64,
}

/// Where somebody is at a time. It is displayed as a line of CSV.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// One who comes in again has another.
    pub id: u64,
    /// To a microsecond.
    pub time: f64,
    /// x and y on the plan, and the floor's height, to a millimetre.
    pub place: [f64; 3],
}

impl Row {
    /// The names of its cells.
    pub const HEADER: &str = "id,time,x,y,z";
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, time, place: [x, y, z] } = self;
        write!(formatter, "{id},{time},{x:.3},{y:.3},{z:.3}")
    }
}

impl Walks {
    /// Runs them for some seconds. After each step, `hear` gets the time, and with a rate, the rows that are due of all who are there.
    pub fn simulate<E: From<SceneError>>(
        self,
        gpu: &Gpu,
        (options, seconds): (SimulationOptions, f64),
        fps: Option<f64>,
        mut hear: impl FnMut(f64, &[Row]) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        if seconds > LATEST {
            return Err(SceneError::TooLate(seconds).into());
        }
        let mut simulation = Simulation::new(&gpu.pipelines, self.routes, options).map_err(SceneError::from)?;
        self.walkers.into_iter().try_for_each(|walker| simulation.add(walker).map(drop)).map_err(SceneError::from)?;
        let (mut row, mut times) = (0.0, [Vec::new(), Vec::new()]);
        for step in 0..=(seconds / Simulation::STEP - 1e-6).ceil() as u32 {
            let taken = timed_step(gpu, &mut simulation, f64::from(step) * Simulation::STEP)?;
            times.iter_mut().zip(taken).filter(|_| step > 0).for_each(|(times, time)| times.push(time));
            let mut due = Vec::new();
            while let Some(fps) = fps.filter(|fps| row / fps <= simulation.seconds().min(seconds) + 1e-9) {
                due.extend(rows(row / fps, &headcount(gpu, &mut simulation, row / fps)?, &simulation));
                row += 1.0;
            }
            hear(simulation.seconds(), &due)?;
        }
        let arrived = headcount(gpu, &mut simulation, seconds)?.departures.into_iter().map(u64::from).sum();
        let [step_ms, host_ms] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times.get(times.len() / 2).copied().unwrap_or(0.0)
        });
        Ok(Outcome { people: simulation.len(), arrived, step_seconds: Simulation::STEP, step_ms, host_ms })
    }
}

/// The milliseconds until the device is idle, and until the submit.
fn timed_step(gpu: &Gpu, simulation: &mut Simulation, seconds: f64) -> Result<[f64; 2], SceneError> {
    let (start, mut encoder) = (Instant::now(), gpu.encoder());
    simulation.advance(&mut encoder, seconds)?;
    let (commands, host) = (encoder.finish(), start.elapsed());
    gpu.finish(commands)?;
    Ok([start.elapsed(), host].map(|time| 1e3 * time.as_secs_f64()))
}

fn headcount(gpu: &Gpu, simulation: &mut Simulation, seconds: f64) -> Result<Headcount, SceneError> {
    let mut encoder = gpu.encoder();
    simulation.advance(&mut encoder, seconds)?;
    let headcount = simulation.headcount(&mut encoder);
    gpu.finish(encoder.finish())?;
    Ok(headcount.wait()?)
}

fn rows(time: f64, headcount: &Headcount, simulation: &Simulation) -> impl Iterator<Item = Row> {
    // So that a tenth is written as one.
    let time = (time * 1e6).round() / 1e6;
    headcount.present.iter().map(move |sighting| {
        let laps = u64::from(headcount.departures[sighting.walker as usize]);
        let (id, at) = (u64::from(sighting.walker) + laps * simulation.len() as u64, sighting.position);
        let floor = simulation.routes.navigation().floor_height(at).unwrap_or(at.y);
        // Adding 0 spares a reader "-0.000".
        Row { id, time, place: [at.x, -at.z, floor].map(|metres| (metres * 1e3).round() / 1e3 + 0.0) }
    })
}
