//! One device for all of a process's scenes, so that its pipelines are built once.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::offscreen::Gpu;

/// A driver's threads aren't copied to the child, so it would wait for them for ever.
#[derive(Debug, thiserror::Error)]
#[error(
    "this process was forked from one that had drawn or simulated, and a graphics driver doesn't survive that\n  \
     Start workers with \"spawn\", as in DataLoader(multiprocessing_context=\"spawn\"), or before the first frame."
)]
pub(super) struct Forked;

/// It is opened by the first call, and again after it has failed.
pub fn device() -> anyhow::Result<Gpu> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    static OPEN: Mutex<Option<Gpu>> = Mutex::new(None);
    anyhow::ensure!(*OWNER.get_or_init(std::process::id) == std::process::id(), Forked);
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    let gpu = open.take().filter(|gpu| gpu.check().is_ok()).map_or_else(Gpu::offline, Ok)?;
    Ok(open.insert(gpu).clone())
}
