//! The choices that a seed makes.

/// The same seed gives the same choices, on 32-bit and 64-bit machines alike.
pub(super) struct Dice(fastrand::Rng);

impl Dice {
    /// Each `purpose` has its own choices, so that a change to one leaves the others alone.
    pub fn new(seed: u64, purpose: u8) -> Self {
        Self(fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ u64::from(purpose) << 56))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.u32(..1 << 24) as f32 / (1 << 24) as f32)
    }

    pub fn seed(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }
}
