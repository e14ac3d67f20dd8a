//! Steps a scene at a fixed rate, and records it as a picture, numbered frames, a GIF or an MP4.

mod coco;
mod ffmpeg;
mod gif;
mod labels;
mod passes;
mod reel;

use std::ops::Range;

use self::labels::Labeller;
pub use self::labels::{Keypoint, Labels, Person};
pub use self::passes::{Pass, Passes};
pub use self::reel::{Destination, Reel};
use crate::offscreen::surfaces::SurfaceTargets;
use crate::offscreen::{Canvas, Gpu, Picture};
use crate::scene::{Camera, Extent, Lens, Moment, SceneError, Shot, Subject, Variation};

/// How many frames before the first are stepped through. A crowd gets from 0 to the first of them in one step.
const LEAD_IN: u32 = 300;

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
}

/// What comes with each picture. Each has all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Nothing.
    Picture,
    /// [`Frame::passes`].
    Passes,
    /// [`Frame::labels`].
    Labels,
}

/// One picture of a film, with what was asked for beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// In sRGB.
    pub picture: image::RgbImage,
    /// They come from the poses that the picture has.
    pub passes: Option<Passes>,
    /// And so do these.
    pub labels: Option<Labels>,
}

impl From<image::RgbImage> for Frame {
    fn from(picture: image::RgbImage) -> Self {
        Self { picture, passes: None, labels: None }
    }
}

impl Film {
    /// Hands each frame to `take`. It is the same, whichever frames are wanted.
    pub fn shoot<E: From<SceneError>>(
        &self,
        gpu: &Gpu,
        subject: &mut impl Subject,
        shot: &Shot,
        mut take: impl FnMut(Frame) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut studio = Studio::new(self, gpu, subject)?;
        // Whichever frames are wanted, the subject goes through the same times.
        let first = i64::from(self.frames.start);
        let earlier = (-i64::from(LEAD_IN)..first).map(|frame| (frame, self.seconds(frame)));
        let mut earlier = Vec::from_iter(earlier.filter(|&(_, seconds)| seconds >= 0.0));
        if self.seconds(first) > 0.0 && earlier.first().is_none_or(|&(_, seconds)| seconds > 0.0) {
            earlier.insert(0, (i64::MIN, 0.0));
        }
        for (frame, seconds) in earlier {
            let (moment, mut encoder) = (self.moment(shot, studio.extent, frame, seconds), gpu.encoder());
            subject.direct(&moment)?;
            // Motion counts from the frame before.
            match frame == first - 1 && self.detail > Detail::Picture {
                true => studio.draw(&mut encoder, subject, moment)?,
                false => subject.crowd().update(&mut encoder, seconds, &[]).map_err(SceneError::from)?,
            }
            gpu.finish(encoder.finish()).map_err(SceneError::from)?;
        }
        for frame in self.frames.clone().map(i64::from) {
            take(studio.shoot(gpu, subject, self.moment(shot, studio.extent, frame, self.seconds(frame)))?)?;
        }
        Ok(())
    }

    fn moment(&self, shot: &Shot, extent: Extent, frame: i64, seconds: f64) -> Moment {
        let variation = self.variety.map(|seed| Variation::new(seed, frame));
        let camera = match variation.filter(|_| shot.end().is_none()) {
            Some(it) => it.camera(shot.camera_with(self.lens.or(it.lens()), extent, seconds), extent),
            None => shot.camera_with(self.lens, extent, seconds),
        };
        Moment { seconds, camera, shadows: true, variation }
    }

    fn seconds(&self, frame: i64) -> f64 {
        self.start + frame as f64 * self.speed / f64::from(self.fps)
    }
}

/// What frames are taken with.
struct Studio {
    size: [u32; 2],
    extent: Extent,
    picture: Picture,
    canvas: Canvas,
    surfaces: Option<SurfaceTargets>,
    labeller: Option<Labeller>,
    /// That of the frame that was last drawn.
    camera: Option<Camera>,
}

impl Studio {
    fn new(&Film { size, detail, .. }: &Film, gpu: &Gpu, subject: &mut impl Subject) -> Result<Self, SceneError> {
        Ok(Self {
            size,
            extent: subject.extent(),
            picture: Picture::new(gpu, size)?,
            canvas: Canvas::for_picture(gpu, subject.crowd())?,
            surfaces: (detail >= Detail::Passes).then(|| SurfaceTargets::new(gpu, size)).transpose()?,
            labeller: (detail >= Detail::Labels).then(|| Labeller::new(subject.crowd())).transpose()?,
            camera: None,
        })
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        subject: &mut impl Subject,
        moment: Moment,
    ) -> Result<(), SceneError> {
        self.camera = Some(moment.camera);
        moment.draw(encoder, (&mut self.canvas, &self.picture.view), subject.crowd(), self.extent)
    }

    fn shoot(&mut self, gpu: &Gpu, subject: &mut impl Subject, moment: Moment) -> Result<Frame, SceneError> {
        let views = [self.camera.unwrap_or(moment.camera), moment.camera].map(|camera| camera.view(self.size));
        let mut encoder = gpu.encoder();
        subject.direct(&moment)?;
        self.draw(&mut encoder, subject, moment)?;
        self.surfaces.iter().try_for_each(|surfaces| surfaces.draw(&mut encoder, subject.crowd()))?;
        gpu.finish(encoder.finish())?;
        let mut frame = Frame::from(self.picture.read(gpu)?);
        if let Some(surfaces) = &self.surfaces {
            let tracks = subject.tracks();
            let passes = frame.passes.insert(Passes::new(&surfaces.read(gpu)?, self.size, &tracks, views.each_ref()));
            let label = |labeller: &Labeller| labeller.label(gpu, subject.crowd(), &tracks, &moment.camera, passes);
            frame.labels = self.labeller.as_ref().map(label).transpose()?;
        }
        Ok(frame)
    }
}
