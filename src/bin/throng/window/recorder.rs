//! Records what the window's camera sees to a video, at a fixed time step and without the panels.

use std::path::PathBuf;

use anyhow::{Context, Result};
use throng::film::{Destination, Reel};
use throng::offscreen::{Canvas, Gpu, Picture};
use throng::scene::{Moment, Scene, Subject};

use crate::console;
use crate::flags::film::USUAL_FPS;
use crate::flags::import::INPUTS;

pub struct Recorder {
    /// `None` once it is finished.
    reel: Option<Reel>,
    canvas: Canvas,
    picture: Picture,
}

impl Recorder {
    /// The time from one frame to the next, in seconds.
    pub const STEP: f32 = 1.0 / USUAL_FPS;

    /// Into the first `throng-N.mp4` that isn't there yet, or without ffmpeg a GIF.
    pub fn start(gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> Result<Self> {
        let names =
            (1..100_000).map(|number| ["mp4", "gif"].map(|format| PathBuf::from(format!("throng-{number}.{format}"))));
        let [mp4, gif] =
            names.into_iter().find(|pair| !pair.iter().any(|path| path.exists())).context("no name is free")?;
        let reel =
            Destination::new(&mp4).or_else(|_| Destination::new(&gif))?.open(&INPUTS, size, USUAL_FPS, Some(0..0))?;
        let canvas = Canvas::for_picture(gpu, &scene.crowd)?;
        Ok(Self { reel: Some(reel), canvas, picture: Picture::new(gpu, size)? })
    }

    /// For a scene that takes the place of the first.
    pub fn warm_up(&mut self, scene: &Scene) -> Result<()> {
        Ok(self.canvas.renderer.warm_up(&scene.crowd)?)
    }

    /// The window's own frame has been submitted.
    pub fn add(&mut self, gpu: &Gpu, scene: &mut Scene, moment: Moment) -> Result<()> {
        let mut encoder = gpu.encoder();
        scene.draw(&mut encoder, (&mut self.canvas, &self.picture.view), moment)?;
        gpu.finish(encoder.finish())?;
        self.reel.iter_mut().try_for_each(|reel| Ok(reel.add(&self.picture.read(gpu)?.into())?))
    }

    /// Says what was written.
    pub fn finish(&mut self) -> Result<String> {
        Ok(self.reel.take().context("nothing is being recorded")?.finish()?)
    }
}

/// Closing the window loses no recording.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.reel.is_some() {
            self.finish().map_or_else(|error| console::error(&error), console::note);
        }
    }
}
