//! The scene's time, which the user can pause, step and slow.

use std::time::Instant;

/// A frame that takes more seconds than this counts as this long.
pub const LONGEST_STEP: f32 = 0.5;
/// The length of a single step, in seconds.
const STEP: f32 = 1.0 / 60.0;
const SLOW_MOTION: f32 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Pause,
    Step,
    Slow,
}

#[derive(Default)]
pub struct Clock {
    pub seconds: f64,
    paused: bool,
    slow: bool,
    /// Single steps that the next frame takes.
    steps: u8,
}

impl Clock {
    pub fn obey(&mut self, timing: Timing) {
        match timing {
            Timing::Pause => self.paused = !self.paused,
            Timing::Step => (self.paused, self.steps) = (true, self.steps.saturating_add(1)),
            Timing::Slow => self.slow = !self.slow,
        }
    }

    /// Moves on for a frame of some length.
    pub fn tick(&mut self, frame: f32) {
        let rate = if self.slow { SLOW_MOTION } else { 1.0 };
        let running = if self.paused { 0.0 } else { frame * rate };
        self.seconds += f64::from(running + f32::from(std::mem::take(&mut self.steps)) * STEP);
    }

    /// What is unusual about it, in words.
    pub fn switches(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.paused.then_some("pause"), self.slow.then_some("slow motion")].into_iter().flatten()
    }
}

/// Times the frames.
#[derive(Default)]
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    /// The seconds since the last call.
    pub fn lap(&mut self) -> Option<f32> {
        let now = Instant::now();
        self.0.replace(now).map(|last| (now - last).as_secs_f32())
    }

    /// How far this frame moves a scene on.
    pub fn step(&mut self) -> f32 {
        self.lap().unwrap_or(0.0).min(LONGEST_STEP)
    }
}
