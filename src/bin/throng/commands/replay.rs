//! `throng replay`: trajectories as walking people, in a window, a video or JSON.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use throng::drive::{Columns, TableCause, Trajectories, TrajectoryOptions, Unit};
use throng::film::Destination;
use throng::offscreen::Gpu;
use throng::scene::{Colouring, Replay, Shot, SpeedScale, Storey};

use super::view;
use crate::console;
use crate::flags::casting::People;
use crate::flags::film::{FilmFlags, Timing, USUAL_FPS};
use crate::flags::set::SetFlags;
use crate::flags::values;
use crate::misuse::require;
use crate::window::{self, ReplayView};

#[derive(clap::Args)]
pub struct Arguments {
    /// From PeTrack, JuPedSim, Vadere, Pathfinder, SUMO or Viswalk, or any CSV. Several play together
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Frames a second in a file that counts frames [default: what the file says]
    #[arg(long, value_name = "N", value_parser = rate)]
    fps: Option<f64>,
    /// The unit of the files' lengths: m, cm, mm or ft [default: what the file says, or what its people's speed shows]
    #[arg(long)]
    unit: Option<Unit>,
    /// Which columns hold what: in order, as in frame,id,x,_,y, or in pairs, as in id=person_id,y=z [default: what the file says]
    #[arg(long, value_name = "COLUMN,...", allow_hyphen_values = true)]
    columns: Option<Columns>,
    /// Raise each file's people by its own height
    #[arg(long, value_name = "METRES,...", value_delimiter = ',', value_parser = values::finite)]
    #[arg(allow_hyphen_values = true)]
    elevation: Vec<f64>,
    /// The time to print, to take a picture of or to start from, on the files' own axis
    #[arg(long, visible_alias = "time", value_name = "SECONDS", value_parser = values::finite)]
    #[arg(allow_negative_numbers = true)]
    at: Option<f64>,
    /// Print where everybody is at that time, and draw nothing
    #[arg(long, requires = "at", conflicts_with = "out")]
    json: bool,
    /// What people's colours say
    #[arg(long, alias = "color", value_enum, default_value_t)]
    colour: Colouring,
    /// The speed at the blue end of --colour speed, in metres a second
    #[arg(long, value_name = "SPEED", default_value_t = 1.6, value_parser = values::positive)]
    top_speed: f32,
    /// Play this many times as fast
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = values::positive)]
    speed: f32,
    /// orbit, flyover, still, or a table of timed eye and target points
    #[arg(long, value_name = "SHOT", default_value = "still", value_parser = values::shot)]
    camera: Shot,
    /// A .png, .gif or .mp4 file to write instead of opening a window. A video runs to the last row
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Frames a second in the video [default: --fps up to 50, or else 30]
    #[arg(long, value_name = "N", value_parser = values::positive, requires = "out")]
    video_fps: Option<f32>,
    #[command(flatten)]
    film: FilmFlags,
    #[command(flatten)]
    set: SetFlags,
    #[command(flatten)]
    people: People,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let destination = arguments.out.as_deref().map(Destination::new).transpose()?;
    require!(
        arguments.video_fps.is_none() || destination.as_ref().is_some_and(|out| arguments.film.moves(out)),
        "--video-fps is given for one picture\n  For more, --seconds is required."
    );
    let storeys = arguments.read()?;
    let span = Storey::span(&storeys);
    let outside = arguments.at.filter(|at| !span.contains(at));
    let outside =
        outside.map(|at| format!("nobody is there at {at} s: the rows run from {} to {} s", span.start(), span.end()));
    if let Some(at) = arguments.at.filter(|_| arguments.json) {
        outside.into_iter().for_each(console::warn);
        return console::print_json(&json!({ "people": people(&storeys, at) }));
    }
    require!(outside.is_none(), "{}\n  Give an --at between those.", outside.unwrap_or_default());

    let (models, set) = (arguments.people.load()?, arguments.set.load(None, &arguments.people.casting.import)?);
    let stage = |gpu: &Gpu, storeys| -> Result<Replay> {
        let mut people = arguments.people.clone();
        people.casting.motion_vectors = arguments.film.has_motion();
        let followers = people.followers(gpu, &models)?;
        let mut replay = Replay::new(followers, storeys, set.as_ref(), SpeedScale { top: arguments.top_speed })?;
        replay.set_colouring(arguments.colour)?;
        Ok(replay)
    };
    let destination = match destination.ok_or(()).map_err(|()| window::display()) {
        Ok(destination) => destination,
        Err(Ok(display)) => {
            let (start, shot) = (arguments.at.unwrap_or(*span.start()), arguments.camera.clone());
            return window::open(display, |gpu, format| {
                ReplayView::new(gpu, format, stage(gpu, storeys)?, shot, start, arguments.speed)
            });
        }
        Err(Err(absence)) => {
            console::note(format_args!("{absence}, so the people go to {}", view::PICTURE));
            Destination::new(Path::new(view::PICTURE))?
        }
    };
    let start =
        arguments.at.unwrap_or(if arguments.film.moves(&destination) { *span.start() } else { busiest(&storeys) });
    let fps = arguments.video_fps.or(arguments.fps.map(|fps| fps as f32).filter(|fps| (1.0..=50.0).contains(fps)));
    let (fps, speed) = (fps.unwrap_or(USUAL_FPS), f64::from(arguments.speed));
    let timing =
        Timing { start: start - span.start(), fps, speed, seconds: (span.end() - start) / speed, variety: None };
    let (film, gpu) = (arguments.film.plan(destination, timing)?, Gpu::headless()?);
    let wrote = film.shoot(&gpu, &mut stage(&gpu, storeys)?, &arguments.camera)?;
    console::note(format_args!("{wrote}, from {start:.2} s"));
    Ok(())
}

impl Arguments {
    fn read(&self) -> Result<Vec<Storey>> {
        let (files, elevations) = (self.files.len(), self.elevation.len());
        require!(
            elevations == 0 || elevations == files,
            "--elevation has {elevations} values, for {files} files\n  Give one for each file, such as 0,3.5."
        );
        let mut options = TrajectoryOptions::default();
        (options.fps, options.unit) = (self.fps, self.unit);
        let columns = self.columns.clone().unwrap_or_default();
        let read = |(index, path): (usize, &PathBuf)| {
            let bar = console::progress("reading, {percent}%", 1000);
            let loaded =
                Trajectories::load_columns(path, options, &columns, |share| bar.set_position((1000.0 * share) as u64));
            bar.finish_and_clear();
            let tracks = loaded.map_err(|error| match error.cause {
                TableCause::NoFrameRate => anyhow!("{error}\n  Give the rate with --fps, such as --fps 25."),
                TableCause::NoUnit(_) => {
                    anyhow!("{error}\n  Give --unit m, cm, mm or ft. For frames, check --fps too.")
                }
                TableCause::NoColumns(_) => {
                    anyhow!("{error}\n  Say which is which, as in --columns frame,id,_,x,y or --columns id=person_id.")
                }
                TableCause::Malformed { remedy, .. } if remedy.starts_with("Name the columns") => {
                    anyhow!("{error} Or say which is which, as in --columns frame,id,_,x,y.")
                }
                _ => anyhow!("{error}"),
            })?;
            for warning in tracks.warnings() {
                let flags = [("Give the unit", ", with --unit"), ("name the columns", ", with --columns")];
                let flag = flags.iter().find(|(words, _)| warning.contains(words)).map_or("", |(_, flag)| flag);
                console::warn(format_args!("{path:?}: {warning}{flag}"));
            }
            Ok(Storey { tracks, elevation: self.elevation.get(index).copied().unwrap_or(0.0) })
        };
        self.files.iter().enumerate().map(read).collect()
    }
}

fn people(storeys: &[Storey], seconds: f64) -> Vec<Value> {
    let each = storeys.iter().enumerate().flat_map(|(file, storey)| {
        storey.tracks.positions(seconds).map(move |(id, at)| {
            // An id such as 007 stays text, and so does one that a reader of JSON would round.
            let number =
                id.parse::<i64>().ok().filter(|number| number.to_string() == id && number.unsigned_abs() < 1 << 53);
            json!({ "id": number.map_or(Value::from(id), Value::from), "x": at.x, "y": at.y, "file": file })
        })
    });
    each.collect()
}

/// A time at which the most people are there. Of many such, it is the middle one.
fn busiest(storeys: &[Storey]) -> f64 {
    let (start, end) = Storey::span(storeys).into_inner();
    let count = |seconds| storeys.iter().map(|storey| storey.tracks.positions(seconds).count()).sum::<usize>();
    let mut counts: Vec<_> =
        (0..=64).map(|step| start + (end - start) * f64::from(step) / 64.0).map(|at| (count(at), at)).collect();
    let most = counts.iter().map(|&(count, _)| count).max();
    counts.retain(|&(count, _)| Some(count) == most);
    counts[counts.len() / 2].1
}

fn rate(text: &str) -> Result<f64, String> {
    values::positive(text).and_then(|_| values::finite(text))
}
