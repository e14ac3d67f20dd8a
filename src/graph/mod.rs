//! What actors play: clips, blends and layers go in, and tracks come out.

mod actor;
mod director;
mod error;
mod kind;
mod mask;
mod mixer;
mod play;
#[cfg(test)]
mod tests;
mod timers;

pub(crate) use director::Director;
pub use error::PlayError;
pub use mask::{Mask, MaskError};
pub use play::{ClipId, Layer, MaskId, Play};
pub(crate) use timers::Timers;
