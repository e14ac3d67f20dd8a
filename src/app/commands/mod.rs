//! One module for each subcommand: its `Arguments`, and the `run` that takes them.

pub mod bench;
#[cfg(feature = "net")]
pub mod bots;
#[cfg(feature = "net")]
pub mod connect;
pub mod convert;
pub mod creature;
pub mod doctor;
pub mod edit;
pub mod export;
pub mod inspect;
pub mod pose;
pub mod render;
#[cfg(feature = "replay")]
pub mod replay;
#[cfg(feature = "net")]
pub mod serve;
pub mod simulate;
pub mod view;
