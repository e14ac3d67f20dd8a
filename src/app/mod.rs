//! The `throng` program: its flags, commands, window and editor. A package for another language can carry it too.

mod cli;
mod commands;
mod console;
mod editor;
mod flags;
#[cfg(feature = "net")]
mod game;
mod log;
mod misuse;
mod opening;
mod progress;
#[cfg(feature = "replay")]
pub mod scripting;
mod window;

pub use self::cli::run;
