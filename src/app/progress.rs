//! How far a long job has got.

/// What a job is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A table, by the hundredth.
    #[cfg(feature = "replay")]
    Reading,
    /// A scene with nothing drawn, by the second.
    Stepping,
    /// A film, by the frame.
    Filming,
    /// The doctor's checks.
    Checking,
}

/// Hears how much of a stage is done, and of how much. It stops the job by failing.
pub type Progress<'a> = &'a mut dyn FnMut(Stage, u64, u64) -> anyhow::Result<()>;
