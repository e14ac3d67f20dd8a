//! The flags that say which pictures are taken.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use throng::files::{self, FileError};
use throng::film::{Captioner, Destination, Detail, Film, Pass};
use throng::offscreen::{Gpu, Picture};
use throng::scene::{Lens, SceneError, Shot, Subject};

use super::import::INPUTS;
use super::values::{self, LATEST};
use crate::console;
use crate::misuse::require;

pub const MOST_FRAMES: u32 = 1_000_000;
pub const USUAL_FPS: f32 = 30.0;

/// The flags that go with `--out`.
#[derive(clap::Args, Default)]
pub struct FilmFlags {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// The video's length. With a .png or an .exr, each frame's number goes before the extension
    #[arg(long, value_parser = values::positive, requires = "out")]
    seconds: Option<f32>,
    /// Render only these frames. B is left out
    #[arg(long, value_name = "A..B", value_parser = frames, requires = "out")]
    frames: Option<Range<u32>>,
    /// The vertical field of view [default: the camera table's, or 35.5]
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view, requires = "out")]
    fov: Option<f32>,
    /// Turn what is in the picture anticlockwise [default: the camera table's, or 0]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite, allow_negative_numbers = true, requires = "out")]
    roll: Option<f64>,
    /// Write only the actors and their shadows, with alpha. The set still hides them
    #[arg(long, requires = "out")]
    transparent: bool,
    /// Write these beside each picture, as NAME.id.png, NAME.depth.exr and so on
    #[arg(long, value_name = "PASS,...", value_enum, value_delimiter = ',', requires = "out")]
    passes: Vec<Pass>,
    /// A .json file for COCO labels: each person's box, mask, keypoints, 3D joints and track id, and the camera
    #[arg(long, value_name = "FILE", requires = "out")]
    labels: Option<PathBuf>,
}

/// How a film's frames fall on its subject's time. All but `seconds` are as in a [`Film`].
#[derive(Clone, Copy)]
pub struct Timing {
    pub start: f64,
    pub fps: f32,
    pub speed: f64,
    /// The film's length, unless the user gives one.
    pub seconds: f64,
    /// For a data set, whose frames are shots that differ: its seed.
    pub variety: Option<u64>,
}

pub struct Plan {
    film: Film,
    destination: Destination,
    is_numbered: bool,
}

impl FilmFlags {
    /// Whether more than one picture goes there.
    pub fn moves(&self, destination: &Destination) -> bool {
        self.seconds.is_some() || destination.is_video()
    }

    /// Whether the crowd must keep motion vectors.
    pub fn has_motion(&self) -> bool {
        self.passes.contains(&Pass::Motion)
    }

    pub fn plan(&self, destination: Destination, timing: Timing) -> Result<Plan> {
        let (Timing { start, fps, speed, variety, .. }, size) = (timing, self.size.unwrap_or(Film::default().size));
        let destination = destination.with(&self.passes, self.labels.as_deref())?;
        let lens = Lens { field_of_view: self.fov, roll: self.roll.map(values::radians), ..Lens::USUAL };
        let detail = match (&self.labels, self.passes.is_empty()) {
            (Some(_), _) => Detail::Labels,
            (None, false) => Detail::Passes,
            (None, true) => Detail::Picture,
        };
        require!(
            variety.is_none() || !self.has_motion(),
            "a motion pass is asked of shots that have no frame before them\n  Give --seconds in the place of --shots."
        );
        let (linear, transparent) = (destination.is_linear(), self.transparent);
        require!(
            !(transparent && destination.is_video()),
            "--transparent is given for a video\n  Give a name that ends in .png or .exr, with --seconds for its frames."
        );
        let film = |frames| Film { size, start, fps, speed, frames, lens, variety, detail, linear, transparent };
        if !self.moves(&destination) && variety.is_none() {
            require!(self.frames.is_none(), "--frames is given for one picture\n  Give --seconds too.");
            return Ok(Plan { film: film(0..1), destination, is_numbered: false });
        }
        destination.check_rate(timing.fps)?;
        let seconds = self.seconds.map_or(timing.seconds, f64::from);
        let count = (seconds * f64::from(timing.fps)).round().max(1.0) as u32;
        require!(
            count <= MOST_FRAMES && timing.start + seconds * timing.speed <= LATEST,
            "that is more than {MOST_FRAMES} frames, or ends after {LATEST} s\n  Give fewer --seconds, or fewer frames a second."
        );
        let frames = self.frames.clone().unwrap_or(0..count);
        require!(frames.end <= count, "--frames is {frames:?}, and there are only 0..{count}\n  Give more --seconds.");
        Ok(Plan { film: film(frames), destination, is_numbered: true })
    }
}

impl Plan {
    /// Whether its pictures are to be looked at as they are, and not to be composited or learnt from.
    #[cfg(feature = "replay")]
    pub fn is_finished_work(&self) -> bool {
        !self.film.linear && !self.film.transparent && self.film.detail == Detail::Picture
    }

    /// Says what was written, for a message.
    pub fn shoot(
        &self,
        gpu: &Gpu,
        subject: &mut impl Subject,
        shot: &Shot,
        mut captioner: Option<Captioner>,
    ) -> Result<String> {
        let Film { size, fps, ref frames, .. } = self.film;
        Picture::new(gpu, size).map_err(SceneError::from)?;
        let mut reel = self.destination.open(&INPUTS, size, fps, self.is_numbered.then(|| frames.clone()))?;
        let bar = console::progress("frame {pos} of {len}", frames.len() as u64);
        self.film.shoot(gpu, subject, shot, |mut frame| {
            captioner.iter_mut().for_each(|captioner| captioner.draw(&mut frame));
            anyhow::Ok(reel.add(&frame).map(|()| bar.inc(1))?)
        })?;
        Ok(reel.finish()?)
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "it must be a width and a height, such as 1920x1080".into())
}

fn field_of_view(text: &str) -> Result<f32, String> {
    let degrees = text.parse().ok().filter(|degrees| (0.1..=170.0).contains(degrees));
    degrees.map(f32::to_radians).ok_or_else(|| "it must be a number of degrees from 0.1 to 170".into())
}

fn frames(text: &str) -> Result<Range<u32>, String> {
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or_else(|| "it must be like 30..60, with the smaller first".into())
}

/// Refuses a path for a single picture, before any time is spent on that.
pub fn check_png(path: &Path) -> Result<()> {
    files::check(path)?;
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    Ok(is_png.then_some(()).ok_or_else(|| FileError::Name(path.to_owned(), "a PNG", ".png"))?)
}
