//! The most that one simulation can hold. The device's own limits may come first: see `docs/limits.md`.

/// Walkers, whether they are there or not.
pub const WALKERS: usize = 4_000_000;
/// Goals. Each takes 4 bytes for every cell of the navigation.
pub const GOALS: usize = 256;
/// Those cells, over all goals.
pub const WAYS: usize = 1 << 25;
/// Corners of one of a goal's areas, or of an obstacle.
pub const CORNERS: usize = 256;
/// Places in one queue, and seats on one bench.
pub const SPOTS: usize = 1024;
/// Metres a second.
pub const SPEED: f32 = 4.0;
/// Steps in one [`Simulation::advance`](super::Simulation::advance).
pub const STEPS: u32 = 20;
