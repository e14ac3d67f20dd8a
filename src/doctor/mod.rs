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

mod drawing;
mod far;
mod harness;
pub(crate) mod monkey;
mod picture;
pub(crate) mod poses;
mod selection;
#[cfg(test)]
mod tests;
#[cfg(feature = "sim")]
pub(crate) mod walking;

pub use self::harness::Failure;
use crate::gpu::Pipelines;

/// Every check, in the order of a frame's passes.
pub const CHECKS: &[Check] = &[
    #[cfg(feature = "sim")]
    Check { name: "walkers' steps", run: walking::steps },
    #[cfg(feature = "sim")]
    Check { name: "the placement buffer and stairs", run: walking::placements },
    Check { name: "culling and palette slots", run: selection::check },
    Check { name: "blended clips", run: poses::blends },
    Check { name: "layers and supplied poses", run: poses::layers },
    Check { name: "look-at, IK and riders", run: poses::goals },
    Check { name: "the largest skeleton", run: poses::largest_skeleton },
    Check { name: "skinned and morphed vertices", run: poses::vertices },
    Check { name: "drawn outlines and colours", run: picture::check },
    Check { name: "the far field", run: far::splats },
    Check { name: "occlusion", run: far::occlusion },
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
