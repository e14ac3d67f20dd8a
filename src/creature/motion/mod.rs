//! Clips for any rig: a body's poses and its feet's paths, joined by inverse kinematics.

mod curve;
mod gait;
mod pose;
mod record;

pub(super) use curve::{curve, ease, wave};
pub(super) use gait::Gait;
pub(super) use pose::{Pose, Step, turn};
pub(super) use record::{once, repeat};
