//! A crowd's state, to be stored and loaded in another process.

mod format;
mod kinds;
mod load;
mod save;

pub use self::format::SavedCrowd;
