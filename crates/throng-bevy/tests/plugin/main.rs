//! Whole apps with no window. What is drawn is compared with what Bevy draws for the same model.

#![allow(clippy::unwrap_used, clippy::panic, reason = "these are tests")]

mod assets;
mod entities;
mod graphs;
mod joints;
mod materials;
mod picture;
mod stage;
mod twins;
mod views;
mod walkers;
