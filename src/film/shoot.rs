//! A film while it is taken, one frame at a time.

use std::collections::VecDeque;

use super::Film;
use super::capture::Capture;
use super::frame::Frame;
use crate::offscreen::Gpu;
use crate::scene::{Moment, SceneError, Shot, Subject};

/// A film while it is taken. Give each call the same device and subject. A frame is the same, whichever others are wanted.
pub struct Shoot {
    /// With the frames that are left.
    film: Film,
    shot: Shot,
    capture: Capture,
    lead_in: VecDeque<Moment>,
}

impl Shoot {
    /// It refuses a size that the device can't draw.
    pub fn new(film: &Film, gpu: &Gpu, subject: &mut dyn Subject, shot: &Shot) -> Result<Self, SceneError> {
        let (capture, lead_in) = (Capture::new(film, gpu, subject)?, film.lead_in(shot, subject.extent()).into());
        Ok(Self { film: film.clone(), shot: shot.clone(), capture, lead_in })
    }

    /// Does a little of the work that comes before the first frame, so that a caller can show how it goes, or give up.
    /// It gives the subject's time, or `None` when no such work is left.
    pub fn approach(&mut self, gpu: &Gpu, subject: &mut dyn Subject) -> Result<Option<f64>, SceneError> {
        let Some(&moment) = self.lead_in.front() else { return Ok(None) };
        if let Some(seconds) = subject.approach(moment.seconds)? {
            return Ok(Some(seconds));
        }
        self.lead_in.pop_front();
        subject.direct(&moment)?;
        match self.lead_in.is_empty() && self.film.motion {
            true => self.capture.draw(gpu, subject, moment)?,
            false => update(gpu, subject, moment.seconds)?,
        }
        Ok(Some(moment.seconds))
    }

    /// `None` after the last.
    pub fn next_frame(&mut self, gpu: &Gpu, subject: &mut dyn Subject) -> Result<Option<Frame>, SceneError> {
        while self.approach(gpu, subject)?.is_some() {}
        let Some(frame) = self.film.frames.next() else { return Ok(None) };
        let moment = self.film.moment(&self.shot, subject.extent(), frame.into());
        subject.direct(&moment)?;
        self.capture.take(gpu, subject, moment).map(Some)
    }
}

/// With nothing drawn.
pub(super) fn update(gpu: &Gpu, subject: &mut dyn Subject, seconds: f64) -> Result<(), SceneError> {
    let mut encoder = gpu.encoder();
    subject.crowd().update(&mut encoder, seconds, &[])?;
    Ok(gpu.finish(encoder.finish())?)
}
