//! Playback in a saved crowd.

pub(crate) mod format;
mod load;
mod renumbering;
mod save;

pub(crate) use self::load::Numbers;
pub(crate) use self::renumbering::Renumbering;
