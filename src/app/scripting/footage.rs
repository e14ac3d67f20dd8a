//! Frames that go to memory, one for each call.

use anyhow::{Context, Result};
use glam::DVec3;

use super::arrays::{self, Array, Arrays};
use crate::app::flags::values;
use crate::film::{Captioner, Film, Shoot};
use crate::offscreen::Gpu;
use crate::scene::{Live, Subject};

/// What turns a subject's frames into arrays.
pub(super) struct Rig {
    pub gpu: Gpu,
    pub shoot: Shoot,
    pub film: Film,
    pub captioner: Option<Captioner>,
    /// The user's time at the subject's 0.
    pub epoch: f64,
}

/// The frames of a [production](super::Production) that are still to come.
pub struct Footage(pub(super) Rig, pub(super) Box<dyn Subject + Send>);

/// Frames of people whom the caller places.
pub struct Stream(pub(super) Rig, pub(super) Live);

impl Rig {
    fn next_frame(&mut self, subject: &mut dyn Subject) -> Result<Arrays> {
        let mut frame = self.shoot.next_frame(&self.gpu, subject)?.context("the last frame has been drawn")?;
        let mut arrays = arrays::of_frame(&frame, self.film.motion);
        arrays.push(("time", Array::new("float64", &[], &[self.epoch + frame.seconds])));
        if let Some(captioner) = &mut self.captioner {
            captioner.draw(&mut frame);
            arrays.push(("figure", arrays::picture(&frame)));
        }
        Ok(arrays)
    }
}

impl Footage {
    /// How many frames it has in all.
    pub fn count(&self) -> usize {
        self.0.film.frames.len()
    }

    /// It fails after the last.
    pub fn next_frame(&mut self) -> Result<Arrays> {
        self.0.next_frame(&mut *self.1)
    }
}

impl Stream {
    /// The next frame, with everybody [at these places](Live::place). Yaws are in degrees.
    pub fn step(&mut self, places: &[DVec3], yaws: &[f64]) -> Result<Arrays> {
        let radians = |&degrees: &f64| if degrees.is_finite() { values::radians(degrees) } else { degrees as f32 };
        self.1.place(places, &Vec::from_iter(yaws.iter().map(radians)))?;
        self.0.next_frame(&mut self.1)
    }
}
