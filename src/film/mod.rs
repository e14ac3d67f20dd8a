//! Steps a scene at a fixed rate, and records it as a picture, numbered frames, a GIF, an MP4 or an animated GLB.

#[cfg(feature = "captions")]
mod captions;
mod capture;
mod coco;
mod export;
mod ffmpeg;
mod frame;
mod gif;
mod labels;
mod matte;
mod passes;
mod reel;
mod shoot;

use std::ops::Range;

#[cfg(feature = "captions")]
pub use self::captions::Captioner;
pub use self::frame::{Detail, Frame};
pub use self::labels::{Keypoint, Labels, Person};
pub use self::passes::{Pass, Passes};
pub use self::reel::{Destination, Reel};
pub use self::shoot::Shoot;
use crate::scene::{Extent, Lens, Moment, Shot, Variation};

/// How many frames before the first are stepped through. A crowd gets from 0 to the first of them in one step.
const LEAD_IN: i64 = 300;

/// Which pictures to take of a subject.
#[derive(Clone, Debug)]
pub struct Film {
    /// In pixels.
    pub size: [u32; 2],
    /// The subject's time in frame 0.
    pub start: f64,
    /// Frames in each of the film's seconds.
    pub fps: f32,
    /// The subject's seconds in one of the film's.
    pub speed: f64,
    /// The numbers of the frames that are wanted.
    pub frames: Range<u32>,
    /// What it sets takes the place of the shot's.
    pub lens: Lens,
    /// With a seed, each frame has a [variation](Variation) of its own.
    pub variety: Option<u64>,
    /// What comes with each picture.
    pub detail: Detail,
    /// Whether the first frame's [motions](Passes::motions) are wanted, which takes drawing the one before it.
    pub motion: bool,
    /// Whether pictures hold linear light, with no tone mapping.
    pub linear: bool,
    /// Whether they have only the actors and their shadows. The scenery still hides actors.
    pub transparent: bool,
}

impl Default for Film {
    /// One picture of 1280 by 720, at time 0.
    fn default() -> Self {
        Self {
            size: [1280, 720],
            start: 0.0,
            fps: 30.0,
            speed: 1.0,
            frames: 0..1,
            lens: Lens::USUAL,
            variety: None,
            detail: Detail::Picture,
            motion: false,
            linear: false,
            transparent: false,
        }
    }
}

impl Film {
    /// The moments before the first frame. Whichever frames are wanted, the subject goes through the same.
    fn lead_in(&self, shot: &Shot, extent: Extent) -> Vec<Moment> {
        let frames = (-LEAD_IN..self.frames.start.into()).filter(|&frame| self.seconds(frame) >= 0.0);
        let mut moments = Vec::from_iter(frames.map(|frame| self.moment(shot, extent, frame)));
        if moments.first().map_or(self.seconds(self.frames.start.into()), |moment| moment.seconds) > 0.0 {
            moments.insert(0, Self { start: 0.0, ..self.clone() }.moment(shot, extent, 0));
        }
        moments
    }

    fn moment(&self, shot: &Shot, mut extent: Extent, frame: i64) -> Moment {
        extent.aspect = self.size[0] as f32 / self.size[1] as f32;
        let (seconds, variation) = (self.seconds(frame), self.variety.map(|seed| Variation::new(seed, frame)));
        let camera = match variation.filter(|_| shot.end().is_none() && !matches!(shot, Shot::Top)) {
            Some(it) => it.camera(shot.camera_with(self.lens.or(it.lens()), extent, seconds), extent),
            None => shot.camera_with(self.lens, extent, seconds),
        };
        Moment { variation, transparent: self.transparent, ..Moment::new(seconds, camera) }
    }

    fn seconds(&self, frame: i64) -> f64 {
        self.start + frame as f64 * self.speed / f64::from(self.fps)
    }
}
