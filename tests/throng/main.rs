//! Tests of the public API and of the program. They share one binary, because each binary links all of wgpu.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod baking;
mod convert;
#[path = "../../src/corpus.rs"]
mod corpus;
mod creature;
mod examples;
mod export;
#[cfg(feature = "replay")]
mod figures;
mod labels;
mod layers;
#[cfg(all(feature = "net", target_os = "linux"))]
mod network;
#[cfg(target_os = "linux")]
mod output;
mod pictures;
#[cfg(target_os = "linux")]
mod process;
mod program;
mod references;
mod refusals;
#[cfg(feature = "replay")]
mod replay;
mod reports;
mod shots;
mod staging;
mod stored;
mod walking;
#[cfg(target_os = "linux")]
mod window;
