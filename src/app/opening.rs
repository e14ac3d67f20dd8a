//! Opens a device while a command reads its files.

use anyhow::Result;

use crate::offscreen::{DeviceError, Gpu};

/// Where both fail, the error is that of `read`.
pub fn while_reading<T>(open: fn() -> Result<Gpu, DeviceError>, read: impl FnOnce() -> Result<T>) -> Result<(Gpu, T)> {
    std::thread::scope(|scope| {
        let (opening, files) = (scope.spawn(open), read()?);
        Ok((opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, files))
    })
}
