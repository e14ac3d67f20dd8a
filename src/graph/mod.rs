//! What actors play. Clips, blends, layers and a graph's parameters go in, and tracks, events and root motion come out.
//!
//! A [`Graph`] comes from [`Graph::builder`], [`Graph::from_toml`] or [`Graph::auto`]. [`Play`] and [`Layer`] need none.

mod allowed;
mod auto;
mod builder;
mod condition;
mod describe;
mod file;
mod hull;
mod machine;
mod mask;
mod play;
pub(crate) mod playback;
mod roles;
mod space;
mod stride;
mod tables;
#[cfg(test)]
mod tests;

pub use crate::error::{GraphError, MaskError, PlayError};
pub use builder::GraphBuilder;
pub use describe::{GraphLayer, Sample, State, Transition};
pub use machine::{Graph, Parameter, Speeds, StateId, Trigger};
pub use mask::Mask;
pub use play::{ClipId, Layer, MaskId, Play, RootMotion};
pub(crate) use playback::{Animator, Playback, PlaybackKind, Timers};
pub use playback::{Status, TrackStatus, Value};

/// Seconds that a fade takes where a graph doesn't say.
const DEFAULT_FADE: f32 = 0.2;
