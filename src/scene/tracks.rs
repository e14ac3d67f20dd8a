//! Runs some walks with nothing drawn, and writes everybody's track as a table.

use std::io::Write;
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

impl Walks {
    /// Runs them for some seconds. A table gets `id,time,x,y,z` on the plan for each who is there, so many times a second.
    /// One who comes in again has another id. `progress` hears the time after each step.
    pub fn simulate(
        self,
        gpu: &Gpu,
        (options, seconds): (SimulationOptions, f64),
        mut table: Option<(&mut dyn Write, f64)>,
        mut progress: impl FnMut(f64),
    ) -> Result<Outcome, SceneError> {
        if seconds > LATEST {
            return Err(SceneError::TooLate(seconds));
        }
        let mut simulation = Simulation::new(&gpu.pipelines, self.routes, options)?;
        self.walkers.into_iter().try_for_each(|walker| simulation.add(walker).map(drop))?;
        let count = |simulation: &mut Simulation, seconds| -> Result<Headcount, SceneError> {
            let mut encoder = gpu.encoder();
            simulation.advance(&mut encoder, seconds)?;
            let headcount = simulation.headcount(&mut encoder);
            gpu.finish(encoder.finish())?;
            Ok(headcount.wait()?)
        };
        table.iter_mut().try_for_each(|(table, _)| writeln!(table, "id,time,x,y,z"))?;
        let (mut row, mut times) = (0.0, [Vec::new(), Vec::new()]);
        for step in 0..=(seconds / Simulation::STEP - 1e-6).ceil() as u32 {
            let (start, mut encoder) = (Instant::now(), gpu.encoder());
            simulation.advance(&mut encoder, f64::from(step) * Simulation::STEP)?;
            let (commands, host) = (encoder.finish(), start.elapsed());
            gpu.finish(commands)?;
            for (times, time) in times.iter_mut().zip([start.elapsed(), host]).filter(|_| step > 0) {
                times.push(1e3 * time.as_secs_f64());
            }
            while let Some((table, fps)) =
                table.as_mut().filter(|(_, fps)| row / fps <= simulation.seconds().min(seconds) + 1e-9)
            {
                write_rows(table, row / *fps, &count(&mut simulation, row / *fps)?, &simulation)?;
                row += 1.0;
            }
            progress(simulation.seconds());
        }
        let arrived = count(&mut simulation, seconds)?.departures.into_iter().map(u64::from).sum();
        let [step_ms, host_ms] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times.get(times.len() / 2).copied().unwrap_or(0.0)
        });
        Ok(Outcome { people: simulation.len(), arrived, step_seconds: Simulation::STEP, step_ms, host_ms })
    }
}

fn write_rows(table: &mut dyn Write, time: f64, headcount: &Headcount, simulation: &Simulation) -> std::io::Result<()> {
    // To a microsecond, so that a tenth is written as one.
    let time = (time * 1e6).round() / 1e6;
    headcount.present.iter().try_for_each(|sighting| {
        let laps = u64::from(headcount.departures[sighting.walker as usize]);
        let (id, at) = (u64::from(sighting.walker) + laps * simulation.len() as u64, sighting.position);
        let floor = simulation.routes.navigation().floor_height(at).unwrap_or(at.y);
        // Adding 0 spares a reader "-0.000".
        let [x, y, z] = [at.x, -at.z, floor].map(|metres| (metres * 1e3).round() / 1e3 + 0.0);
        writeln!(table, "{id},{time},{x:.3},{y:.3},{z:.3}")
    })
}
