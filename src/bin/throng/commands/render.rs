//! `throng render`: the scene as a picture, or as numbered frames.

use std::io::IsTerminal;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::canvas::{Canvas, PICTURE_FORMAT, Picture};
use crate::gpu::Gpu;
use crate::scene::{self, Budget, Model, Moment, Scene, Shot};
use crate::{arguments, console, output};

/// A picture can take a few seconds.
const SOFTWARE: Budget = Budget { actors: 1000, triangles: 4_000_000 };
/// How many frames before `--time` are stepped through. The scene gets from 0 to the first of them in one step.
const LEAD_IN: u32 = 300;
const MOST_FRAMES: u32 = 1_000_000;
/// Seconds. A crowd's clock runs somewhat further.
const LATEST: f64 = 1e9;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png file. With --seconds, each frame's number goes before the extension
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The scene's time in the picture, or in frame 0
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = time, allow_negative_numbers = true)]
    time: f64,
    /// Render frames for this long
    #[arg(long, value_parser = arguments::positive)]
    seconds: Option<f32>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = arguments::positive, requires = "seconds")]
    fps: f32,
    /// Render only these frames. B is left out
    #[arg(long, value_name = "A..B", value_parser = frames, requires = "seconds")]
    frames: Option<Range<u32>>,
    #[command(flatten)]
    scene: scene::Arguments,
}

/// The pictures to take.
struct Film<'a> {
    out: &'a Path,
    size: [u32; 2],
    time: f64,
    fps: f64,
    /// `None` for a single picture, which has no number.
    frames: Option<Range<u32>>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { out, size, time, fps, .. } = arguments;
    let film = Film { out, size: *size, time: *time, fps: f64::from(*fps), frames: arguments.frames()? };
    output::check_png(out)?;
    film.shoot(&scene::load(&arguments.scene)?, &arguments.scene)
}

/// Takes the one picture that `render` takes by default.
pub fn still(models: &[Model], scene: &scene::Arguments, out: &Path) -> Result<()> {
    output::check_png(out)?;
    Film { out, size: [1280, 720], time: 0.0, fps: 30.0, frames: None }.shoot(models, scene)
}

impl Arguments {
    fn frames(&self) -> Result<Option<Range<u32>>> {
        let Some(seconds) = self.seconds else { return Ok(None) };
        let count = (seconds * self.fps).round().max(1.0) as u32;
        ensure!(
            count <= MOST_FRAMES && self.time + f64::from(seconds) <= LATEST,
            "that is more than {MOST_FRAMES} frames, or ends after {LATEST} s\n  Give fewer --seconds, or a lower --fps."
        );
        let frames = self.frames.clone().unwrap_or(0..count);
        ensure!(frames.end <= count, "--frames is {frames:?}, and there are only 0..{count}\n  Give more --seconds.");
        Ok(Some(frames))
    }
}

impl Film<'_> {
    fn shoot(&self, models: &[Model], arguments: &scene::Arguments) -> Result<()> {
        let gpu = Gpu::headless()?;
        let picture = Picture::new(&gpu, self.size)?;
        let mut canvas = Canvas::new(&gpu, scene::fine_options(PICTURE_FORMAT));
        let mut scene = Scene::new(&gpu, models, arguments, if gpu.is_software() { SOFTWARE } else { Budget::GPU })?;
        let frames = self.frames.clone().unwrap_or(0..1);

        // Whichever frames are wanted, the scene goes through the same times, and so gives the same pictures.
        let earlier = (-i64::from(LEAD_IN)..frames.start.into()).map(|frame| self.seconds(frame));
        let start = (self.seconds(frames.start.into()) > 0.0).then_some(0.0);
        for seconds in start.into_iter().chain(earlier.filter(|&seconds| seconds > 0.0)) {
            let mut encoder = gpu.encoder();
            scene.advance(seconds)?;
            scene.crowd.update(&mut encoder, seconds, &[])?;
            gpu.finish(encoder.finish())?;
        }
        for frame in frames.clone() {
            let (seconds, mut encoder) = (self.seconds(frame.into()), gpu.encoder());
            let camera = arguments.camera.unwrap_or(Shot::Still).camera(scene.extent(), seconds);
            scene.draw(&gpu, &mut encoder, (&mut canvas, &picture.view), Moment { seconds, camera, shadows: true })?;
            gpu.finish(encoder.finish())?;
            output::write_png(&self.path(frame), &picture.read(&gpu)?)?;
            if frames.len() > 1 && std::io::stderr().is_terminal() {
                console::progress((frames.start..=frame).count(), frames.len());
            }
        }
        let last = if frames.len() > 1 { format!(" to {:?}", self.path(frames.end - 1)) } else { String::new() };
        console::note(format_args!("wrote {:?}{last}, with {}", self.path(frames.start), scene.headcount()));
        Ok(())
    }

    fn seconds(&self, frame: i64) -> f64 {
        self.time + frame as f64 / self.fps
    }

    fn path(&self, frame: u32) -> PathBuf {
        if self.frames.is_none() {
            return self.out.to_owned();
        }
        let mut name = self.out.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame:04}."));
        name.push(self.out.extension().unwrap_or_default());
        self.out.with_file_name(name)
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "it must be a width and a height, such as 1920x1080".into())
}

fn time(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LATEST).contains(seconds));
    seconds.ok_or_else(|| format!("it must be a number from 0 to {LATEST}"))
}

fn frames(text: &str) -> Result<Range<u32>, String> {
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or_else(|| "it must be like 30..60, with the smaller first".into())
}
