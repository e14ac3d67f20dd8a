//! Outside sources of a crowd. Each yields plain [`Mover`]s, which a [`Follower`](crate::Follower) turns into actors.

#[cfg(feature = "tables")]
mod camera_path;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "tables")]
mod seats;
#[cfg(feature = "tables")]
mod table;
#[cfg(feature = "replay")]
mod tracks;

use glam::DVec3;

#[cfg(feature = "scene")]
pub(crate) use self::seats::colour;
#[cfg(feature = "replay")]
pub use self::tracks::{
    Columns, ColumnsError, Course, Polygon, Sample, Trajectories, TrajectoryOptions, Value, Walls, densities,
};
#[cfg(feature = "tables")]
pub use self::{
    camera_path::CameraPath,
    seats::{Seat, Seats},
    table::error::{TableCause, TableError},
    table::{Unit, UnitError},
};

/// Somebody whom an outside source moves, at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// The same for as long as it is there.
    pub id: u64,
    /// Of the ground under it.
    pub position: DVec3,
    /// The way that it faces, in radians from +Z towards +X.
    pub yaw: f32,
    /// How fast its legs take it forwards, in metres a second. Below 0 it backs away.
    pub speed: f32,
    /// How fast they take it to its right.
    pub strafe: f32,
    /// How tall it is, if the source knows.
    pub height: Option<f32>,
    /// Which of a follower's kinds of character it appears as, in the order in which they were added, if the source knows.
    pub kind: Option<u32>,
}

impl Mover {
    /// Going straight ahead, at its character's own height.
    pub fn new(id: u64, position: impl Into<DVec3>, yaw: f32, speed: f32) -> Self {
        Self { id, position: position.into(), yaw, speed, strafe: 0.0, height: None, kind: None }
    }
}
