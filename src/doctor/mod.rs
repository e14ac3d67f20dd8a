//! Checks that a device gives the results that it should. `throng doctor` runs them, and so can your own program.
//!
//! Each makes a crowd from a seed, runs it on the device, and compares what comes back with what the CPU computes. They need
//! no files, and they wait for the device.
//!
//! ```no_run
//! # fn run(device: &throng::wgpu::Device, queue: &throng::wgpu::Queue) {
//! let pipelines = throng::Pipelines::new(device, queue);
//! for check in throng::doctor::CHECKS {
//!     if let Err(failure) = check.run(&pipelines) {
//!         eprintln!("{}: {failure}", check.name);
//!     }
//! }
//! # }
//! ```

pub(crate) mod monkey;
mod picture;
pub(crate) mod poses;
mod selection;
#[cfg(test)]
mod tests;

use crate::crowd::{Crowd, CrowdError, CrowdOptions, Lod, Pipelines, View};

/// Every check, in the order of a frame's passes.
pub const CHECKS: &[Check] = &[
    Check { name: "culling and palette slots", run: selection::check },
    Check { name: "blended clips", run: poses::blends },
    Check { name: "layers and supplied poses", run: poses::layers },
    Check { name: "look-at, IK and riders", run: poses::goals },
    Check { name: "the largest skeleton", run: poses::largest_skeleton },
    Check { name: "skinned and morphed vertices", run: poses::vertices },
    Check { name: "drawn outlines and colours", run: picture::check },
];

/// One comparison of a device with the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// What it covers.
    pub name: &'static str,
    run: fn(&Pipelines) -> Result<(), Failure>,
}

impl Check {
    /// Runs it on the device of some pipelines. wgpu's own errors go to that device's handler.
    pub fn run(&self, pipelines: &Pipelines) -> Result<(), Failure> {
        (self.run)(pipelines)
    }
}

/// Why a check didn't pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The device gave a wrong result, which this describes.
    #[error("{0}")]
    Wrong(String),
    /// The check couldn't get that far.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::Wrong(complaint())) }
}

fn crowd_in_full_detail(pipelines: &Pipelines) -> Result<Crowd, CrowdError> {
    Crowd::with_pipelines(pipelines, CrowdOptions { lod: Lod::OFF, ..CrowdOptions::default() })
}

fn submit_update(crowd: &mut Crowd, seconds: f64, views: &[View]) -> Result<(), CrowdError> {
    let mut encoder = crowd.gpu.device.create_command_encoder(&Default::default());
    crowd.update(&mut encoder, seconds, views)?;
    crowd.gpu.queue.submit([encoder.finish()]);
    Ok(())
}
