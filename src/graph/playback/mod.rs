//! Runs graphs and requests for every actor.

mod actor;
mod change;
mod director;
mod drive;
mod events;
mod kind;
mod mixer;
mod progress;
mod requests;
mod status;
mod timers;

pub(crate) use director::Director;
pub use status::{Snapshot, Status, TrackStatus, Value};
pub(crate) use timers::Timers;
