//! The flags that say how a scene file's walkers are run with nothing drawn.

use anyhow::Result;
use clap::ValueEnum;

use super::values;
use crate::Processor;
use crate::app::misuse::require;
use crate::app::progress::{Progress, Stage};
use crate::offscreen::Gpu;
use crate::scene::{Outcome, Row, Walks};
use crate::sim::SimulationOptions;

/// Rows a second. A step is a twentieth, and the rows between two are on a straight line.
const MOST_FPS: f32 = 1000.0;

#[derive(clap::Args)]
pub struct RunFlags {
    /// How long to run it
    #[arg(long, value_name = "S", value_parser = values::positive)]
    pub seconds: f32,
    /// Rows a second for each person
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = values::positive)]
    fps: f32,
    /// Where the steps are computed
    #[arg(long, value_enum, default_value_t)]
    pub mode: Mode,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Mode {
    /// On all the CPU's cores
    Cpu,
    /// In a compute pass
    #[default]
    Gpu,
}

impl RunFlags {
    pub fn check(&self) -> Result<()> {
        require!(
            (..=MOST_FPS).contains(&self.fps),
            "--fps is {}, and the limit is {MOST_FPS}\n  Ask for fewer.",
            self.fps
        );
        Ok(())
    }

    /// With no `table`, no rows are read back.
    pub fn simulate(
        &self,
        gpu: &Gpu,
        (walks, seed): (Walks, u64),
        mut table: Option<impl FnMut(&[Row]) -> Result<()>>,
        progress: Progress,
    ) -> Result<Outcome> {
        let processor = if self.mode == Mode::Cpu { Processor::Cpu } else { Processor::Gpu };
        let options = SimulationOptions { seed, processor, ..SimulationOptions::default() };
        // As they were typed, and not as the nearest 32-bit floats.
        let [seconds, fps] = [self.seconds, self.fps].map(|it| it.to_string().parse().unwrap_or(f64::from(it)));
        walks.simulate(gpu, (options, seconds), table.is_some().then_some(fps), |time, rows| {
            table.iter_mut().try_for_each(|table| table(rows))?;
            progress(Stage::Stepping, time as u64, seconds.ceil() as u64)
        })
    }
}
