//! A device, and targets to draw a crowd into, for a program that has neither of its own.

mod canvas;
mod device;
mod lights;
mod picture;
mod profile;
pub(crate) mod surfaces;

pub use self::canvas::Canvas;
pub use self::device::{DeviceError, Gpu};
pub use self::lights::Lights;
pub use self::picture::Picture;
pub use self::profile::{Profile, Profiler};
pub use crate::render::markings::Marking;
