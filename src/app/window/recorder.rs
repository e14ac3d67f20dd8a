//! Keeps what the window's camera sees, without the panels: as a still, or as a video at a fixed time step.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::app::console;
use crate::app::flags::film::USUAL_FPS;
use crate::app::flags::import::INPUTS;
use crate::film::{Captioner, Destination, Frame, Reel};
use crate::offscreen::{Canvas, Gpu, Picture};
use crate::scene::{Moment, Subject};

pub struct Recorder {
    /// `None` once it is finished.
    reel: Option<Reel>,
    canvas: Canvas,
    picture: Picture,
}

/// The first `throng-N` that has no file of any of some formats, in each.
fn free_names<const N: usize>(formats: [&str; N]) -> Result<[PathBuf; N]> {
    let mut names = (1..100_000).map(|number| formats.map(|format| PathBuf::from(format!("throng-{number}.{format}"))));
    names.find(|names| !names.iter().any(|path| path.exists())).context("no name is free")
}

/// Writes a picture and its camera's table, once the window's own frame has been submitted. Says what was written.
pub fn keep_still(
    gpu: &Gpu,
    subject: &mut impl Subject,
    moment: Moment,
    size: [u32; 2],
    title: Option<&str>,
) -> Result<String> {
    let [png, csv] = free_names(["png", "csv"])?;
    let mut frame = Recorder::new(gpu, subject, size)?.take(gpu, subject, moment)?;
    frame.caption = subject.caption();
    title.into_iter().for_each(|title| Captioner::new(title).draw(&mut frame));
    INPUTS.write(&csv, moment.camera.table(size).as_bytes())?;
    INPUTS.write_picture(&png, &frame.picture)?;
    Ok(format!("wrote {png:?}, and {csv:?} for --camera"))
}

impl Recorder {
    /// The time from one frame to the next, in seconds.
    pub const STEP: f32 = 1.0 / USUAL_FPS;

    fn new(gpu: &Gpu, subject: &mut impl Subject, size: [u32; 2]) -> Result<Self> {
        Ok(Self { reel: None, canvas: canvas(gpu, subject)?, picture: Picture::new(gpu, size)? })
    }

    /// Into an MP4, or without ffmpeg a GIF.
    pub fn start(gpu: &Gpu, subject: &mut impl Subject, size: [u32; 2]) -> Result<Self> {
        let ([mp4, gif], mut recorder) = (free_names(["mp4", "gif"])?, Self::new(gpu, subject, size)?);
        let destination = Destination::new(&mp4).or_else(|_| Destination::new(&gif))?;
        recorder.reel = Some(destination.open(&INPUTS, size, USUAL_FPS, Some(0..0))?);
        Ok(recorder)
    }

    /// For a subject that takes the place of the first.
    pub fn turn_to(&mut self, gpu: &Gpu, subject: &mut impl Subject) -> Result<()> {
        canvas(gpu, subject).map(|canvas| self.canvas = canvas)
    }

    fn take(&mut self, gpu: &Gpu, subject: &mut impl Subject, moment: Moment) -> Result<Frame> {
        let mut encoder = gpu.encoder();
        subject.draw(&mut encoder, (&mut self.canvas, &self.picture.view), moment)?;
        gpu.finish(encoder.finish())?;
        Ok(Frame::new(self.picture.read(gpu)?, moment.camera))
    }

    /// The window's own frame has been submitted.
    pub fn add(&mut self, gpu: &Gpu, subject: &mut impl Subject, moment: Moment) -> Result<()> {
        let frame = self.take(gpu, subject, moment)?;
        self.reel.iter_mut().try_for_each(|reel| Ok(reel.add(&frame)?))
    }

    /// Says what was written.
    pub fn finish(&mut self) -> Result<String> {
        Ok(self.reel.take().context("nothing is being recorded")?.finish()?)
    }
}

fn canvas(gpu: &Gpu, subject: &mut impl Subject) -> Result<Canvas> {
    let light = subject.light();
    Ok(Canvas::for_picture(gpu, Picture::FORMAT, subject.crowd(), light.lights())?)
}

/// Closing the window loses no recording.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.reel.is_some() {
            self.finish().map_or_else(|error| console::error(&error), console::note);
        }
    }
}
