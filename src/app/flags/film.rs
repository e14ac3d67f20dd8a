//! The flags that say which pictures are taken.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::import::INPUTS;
use super::values::{self, LATEST};
use crate::app::misuse::require;
use crate::app::progress::{Progress, Stage};
use crate::files::{self, FileError};
use crate::film::{Captioner, Destination, Detail, Film, Pass, Shoot};
use crate::offscreen::Gpu;
#[cfg(feature = "replay")]
use crate::scene::Storey;
use crate::scene::{Lens, Shot, Subject};

pub const MOST_FRAMES: u32 = 1_000_000;
pub const USUAL_FPS: f32 = 30.0;
/// Seconds of the scene between the shots of a data set.
const SHOT_INTERVAL: f64 = 2.0;

/// The flags that go with `--out`.
#[derive(clap::Args, Default)]
pub struct FilmFlags {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// The video's length. With a .png or an .exr, each frame's number goes before the extension
    #[arg(long, value_parser = values::positive)]
    seconds: Option<f32>,
    /// Render only these frames. B is left out
    #[arg(long, value_name = "A..B", value_parser = frames)]
    frames: Option<Range<u32>>,
    /// The vertical field of view [default: the camera table's, or 35.5]
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view)]
    fov: Option<f32>,
    /// Turn what is in the picture anticlockwise [default: the camera table's, or 0]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite, allow_negative_numbers = true)]
    roll: Option<f64>,
    /// Write only the actors and their shadows, with alpha. The set still hides them
    #[arg(long)]
    transparent: bool,
    /// Write these beside each picture, as NAME.id.png, NAME.depth.exr and so on
    #[arg(long, value_name = "PASS,...", value_enum, value_delimiter = ',')]
    passes: Vec<Pass>,
    /// A .json file for COCO labels: each person's box, mask, keypoints, 3D joints and track id, and the camera
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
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

impl Timing {
    pub const USUAL: Self = Self { start: 0.0, fps: USUAL_FPS, speed: 1.0, seconds: 5.0, variety: None };

    /// It lasts as long as the camera's path, if that goes on after the start.
    pub fn of_scene(start: f64, fps: Option<f32>, shot: Option<&Shot>) -> Self {
        let left = shot.and_then(Shot::end).map(|end| end - start).filter(|&left| left > 0.0);
        Self { start, fps: fps.unwrap_or(USUAL_FPS), seconds: left.unwrap_or(Self::USUAL.seconds), ..Self::USUAL }
    }

    /// From a time on the files' own axis to their last row. With none, a still is of the busiest moment.
    #[cfg(feature = "replay")]
    pub fn of_tracks(storeys: &[Storey], at: Option<f64>, moves: bool, fps: Option<f32>, speed: f32) -> Self {
        let (span, fps, speed) = (Storey::span(storeys), fps.unwrap_or(USUAL_FPS), f64::from(speed));
        let start = at.unwrap_or_else(|| if moves { *span.start() } else { Storey::busiest(storeys) });
        Self { start: start - span.start(), fps, speed, seconds: (span.end() - start) / speed, variety: None }
    }

    /// For a data set of so many shots.
    pub fn varied(self, shots: u32, seed: u64) -> Self {
        Self { fps: 1.0, speed: SHOT_INTERVAL, seconds: shots.into(), variety: Some(seed), ..self }
    }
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

    /// With a single frame, unless it moves.
    pub fn film(&self, timing: Timing, moves: bool) -> Result<Film> {
        let (Timing { start, fps, speed, variety, .. }, size) = (timing, self.size.unwrap_or(Film::default().size));
        let lens = Lens { field_of_view: self.fov, roll: self.roll.map(values::radians), ..Lens::USUAL };
        let detail = match (&self.labels, self.passes.is_empty()) {
            (Some(_), _) => Detail::Labels,
            (None, false) => Detail::Passes,
            (None, true) => Detail::Picture,
        };
        let (motion, transparent) = (self.has_motion(), self.transparent);
        require!(
            variety.is_none() || !motion,
            "a motion pass is asked of shots that have no frame before them\n  Give --seconds in the place of --shots."
        );
        let frames = if moves { self.frames(timing)? } else { 0..1 };
        require!(moves || self.frames.is_none(), "--frames is given for one picture\n  Give --seconds too.");
        Ok(Film { size, start, fps, speed, frames, lens, variety, detail, motion, linear: false, transparent })
    }

    fn frames(&self, timing: Timing) -> Result<Range<u32>> {
        let seconds = self.seconds.map_or(timing.seconds, f64::from);
        let count = (seconds * f64::from(timing.fps)).round().max(1.0) as u32;
        require!(
            count <= MOST_FRAMES && timing.start + seconds * timing.speed <= LATEST,
            "that is more than {MOST_FRAMES} frames, or ends after {LATEST} s\n  Give fewer --seconds, or fewer frames a second."
        );
        let frames = self.frames.clone().unwrap_or(0..count);
        require!(frames.end <= count, "--frames is {frames:?}, and there are only 0..{count}\n  Give more --seconds.");
        Ok(frames)
    }

    pub fn plan(&self, destination: Destination, timing: Timing) -> Result<Plan> {
        let destination = destination.with(&self.passes, self.labels.as_deref())?;
        require!(
            !(self.transparent && destination.is_video()),
            "--transparent is given for a video\n  Give a name that ends in .png or .exr, with --seconds for its frames."
        );
        destination.check_rate(timing.fps)?;
        let is_numbered = self.moves(&destination) || timing.variety.is_some();
        let film = Film { linear: destination.is_linear(), ..self.film(timing, is_numbered)? };
        Ok(Plan { film, destination, is_numbered })
    }
}

/// Does all that comes before a film's first frame.
pub fn begin(film: &Film, gpu: &Gpu, subject: &mut dyn Subject, shot: &Shot, progress: Progress) -> Result<Shoot> {
    let mut shoot = Shoot::new(film, gpu, subject, shot)?;
    let first = film.start + f64::from(film.frames.start) * film.speed / f64::from(film.fps);
    while let Some(seconds) = shoot.approach(gpu, subject)? {
        progress(Stage::Stepping, seconds as u64, first.ceil() as u64)?;
    }
    Ok(shoot)
}

impl Plan {
    /// Whether each frame gets a file of its own.
    #[cfg(feature = "replay")]
    pub fn has_many_files(&self) -> bool {
        self.is_numbered && !self.destination.is_video()
    }

    /// What draws a figure's captions. Pictures to be composited or learnt from get none.
    #[cfg(feature = "replay")]
    pub fn captioner(&self, figure: &super::figure::FigureFlags) -> Result<Option<Captioner>> {
        let is_finished_work = !self.film.linear && !self.film.transparent && self.film.detail == Detail::Picture;
        require!(
            figure.title.is_none() || is_finished_work,
            "--title is given for pictures that get no captions\n  Leave it out, or write a plain .png or a video."
        );
        Ok(figure.title().filter(|_| is_finished_work).map(Captioner::new))
    }

    /// Says what was written, for a message.
    pub fn shoot(
        &self,
        gpu: &Gpu,
        (subject, shot): (&mut dyn Subject, &Shot),
        mut captioner: Option<Captioner>,
        progress: Progress,
    ) -> Result<String> {
        let (Film { size, fps, frames, .. }, mut done) = (&self.film, 0);
        let mut shoot = begin(&self.film, gpu, subject, shot, progress)?;
        let mut reel = self.destination.open(&INPUTS, *size, *fps, self.is_numbered.then(|| frames.clone()))?;
        progress(Stage::Filming, done, frames.len() as u64)?;
        while let Some(mut frame) = shoot.next_frame(gpu, subject)? {
            done += 1;
            // A job that has been given up writes no more.
            progress(Stage::Filming, done, frames.len() as u64)?;
            captioner.iter_mut().for_each(|captioner| captioner.draw(&mut frame));
            reel.add(&frame)?;
        }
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
