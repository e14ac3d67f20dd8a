//! What every check uses: its failure, a crowd, and an update.

use crate::crowd::{Crowd, CrowdOptions, Lod, View};
use crate::error::CrowdError;
use crate::gpu::Pipelines;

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
    /// Nor could one of the walkers.
    #[cfg(feature = "sim")]
    #[error(transparent)]
    Sim(#[from] crate::sim::SimError),
}

pub(super) fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::Wrong(complaint())) }
}

pub(super) fn crowd_in_full_detail(pipelines: &Pipelines) -> Result<Crowd, CrowdError> {
    Crowd::with_pipelines(pipelines, CrowdOptions { lod: Lod::OFF, ..CrowdOptions::default() })
}

pub(super) fn submit_update(crowd: &mut Crowd, seconds: f64, views: &[View]) -> Result<(), CrowdError> {
    let mut encoder = crowd.gpu.device.create_command_encoder(&Default::default());
    crowd.update(&mut encoder, seconds, views)?;
    crowd.gpu.queue.submit([encoder.finish()]);
    Ok(())
}
