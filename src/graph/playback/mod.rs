//! Runs graphs and requests for every actor.

mod actor;
mod animator;
pub(crate) mod change;
mod drive;
mod events;
mod gait_table;
mod kind;
mod mixer;
mod progress;
mod requests;
pub(crate) mod saved;
mod snapshot;
mod status;
mod timers;

pub(crate) use animator::Animator;
pub(crate) use kind::Kind as PlaybackKind;
pub(crate) use snapshot::Playback;
pub use status::{Status, TrackStatus, Value};
pub(crate) use timers::Timers;
