//! One module for each subcommand: its `Arguments`, and the `run` that takes them.

pub mod bench;
pub mod creature;
pub mod inspect;
pub mod pose;
pub mod render;
