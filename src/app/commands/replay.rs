//! `throng replay`: trajectories as walking people, in a window, a video or JSON.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::view;
use crate::app::console;
use crate::app::flags::casting::People;
use crate::app::flags::figure::FigureFlags;
use crate::app::flags::film::{FilmFlags, Timing};
use crate::app::flags::seats::SeatFlags;
use crate::app::flags::set::SetFlags;
use crate::app::flags::tracks::{TrackFlags, absence};
use crate::app::flags::{camera, figure, values};
use crate::app::misuse::{misuse, require};
use crate::app::window::{self, ReplayView};
use crate::film::Destination;
use crate::offscreen::Gpu;
use crate::scene::{Colouring, LightOptions, Replay, Shot, Storey};

/// The flags that a window has no use for.
const FOR_FILES: [&str; 7] = ["seconds", "frames", "fov", "roll", "transparent", "passes", "labels"];

#[derive(clap::Args)]
#[command(mut_arg("play", |flag| flag.requires("place")), mut_arg("wall_height", |flag| flag.requires("walls")))]
#[command(mut_args(|flag| if FOR_FILES.contains(&flag.get_id().as_str()) { flag.requires("out") } else { flag }))]
pub struct Arguments {
    #[command(flatten)]
    tracks: TrackFlags,
    /// The time to print, to take a picture of or to start from, on the files' own axis
    #[arg(long, visible_alias = "time", value_name = "SECONDS", value_parser = values::finite)]
    #[arg(allow_negative_numbers = true)]
    at: Option<f64>,
    /// Print where everybody is at that time, and draw nothing. With --colour density, each has that too
    #[arg(long, requires = "at", conflicts_with = "out")]
    json: bool,
    /// Play this many times as fast
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = values::positive)]
    speed: f32,
    /// orbit, flyover, still, top, a table of timed eye and target points, or a glTF file's camera
    #[arg(long, value_name = "SHOT", default_value = "still", value_parser = camera::shot)]
    camera: Shot,
    /// A .png, .exr, .gif or .mp4 file to write instead of opening a window. A video runs to the last row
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
    seats: SeatFlags,
    #[command(flatten)]
    people: People,
    #[command(flatten, next_help_heading = "Figure")]
    figure: FigureFlags,
    #[command(flatten, next_help_heading = "Light")]
    light: LightOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let destination = arguments.out.as_deref().map(Destination::new).transpose()?;
    require!(
        arguments.video_fps.is_none() || destination.as_ref().is_some_and(|out| arguments.film.moves(out)),
        "--video-fps is given for one picture\n  For more, --seconds is required."
    );
    arguments.light.check().map_err(misuse)?;
    let mut options = arguments.figure.options()?;
    let storeys = arguments.tracks.read(options.column.as_deref(), &mut console::bar())?;
    let (span, outside) = (Storey::span(&storeys), arguments.at.and_then(|at| absence(&storeys, at)));
    if let Some(at) = arguments.at.filter(|_| arguments.json) {
        outside.into_iter().for_each(console::warn);
        return console::print_json(
            &json!({ "people": people(&storeys, at, options.colouring == Colouring::Density) }),
        );
    }
    require!(outside.is_none(), "{}\n  Give an --at between those.", outside.unwrap_or_default());

    let models = arguments.people.load()?;
    arguments.seats.check(&models)?;
    (options.set, options.seats) =
        (arguments.set.load(None, &arguments.people.casting.import)?, arguments.seats.load()?);
    options.light = figure::light(arguments.light.clone(), &arguments.camera, options.set.as_ref());
    let stage = |gpu: &Gpu, storeys| -> Result<Replay> {
        let mut people = arguments.people.clone();
        people.casting.motion_vectors = arguments.film.has_motion();
        Ok(Replay::new(people.followers(gpu, &models, &arguments.seats.play)?, storeys, options)?)
    };
    let destination = match destination {
        Some(destination) => destination,
        None => match window::display() {
            Ok(display) => {
                let (start, shot) = (arguments.at.unwrap_or(*span.start()), arguments.camera.clone());
                let title = arguments.figure.title().map(str::to_owned);
                return window::open(display, |gpu, format| {
                    ReplayView::new(gpu, format, stage(gpu, storeys)?, (shot, title), start, arguments.speed)
                });
            }
            Err(absence) => {
                console::note(format_args!("{absence}, so the people go to {}", view::PICTURE));
                Destination::new(Path::new(view::PICTURE))?
            }
        },
    };
    let (moves, fps) = (arguments.film.moves(&destination), arguments.video_fps.or(arguments.tracks.video_rate()));
    let timing = Timing::of_tracks(&storeys, arguments.at, moves, fps, arguments.speed);
    let film = arguments.film.plan(destination, timing)?;
    let (captioner, gpu) = (film.captioner(&arguments.figure)?, Gpu::offline()?);
    let wrote = film.shoot(&gpu, (&mut stage(&gpu, storeys)?, &arguments.camera), captioner, &mut console::bar())?;
    console::note(format_args!("{wrote}, from {:.2} s", span.start() + timing.start));
    Ok(())
}

fn people(storeys: &[Storey], seconds: f64, has_density: bool) -> Vec<Value> {
    let each = storeys.iter().enumerate().flat_map(|(file, storey)| {
        storey.tracks.positions(seconds).map(move |(id, at)| {
            // An id such as 007 stays text, and so does one that a reader of JSON would round.
            let number =
                id.parse::<i64>().ok().filter(|number| number.to_string() == id && number.unsigned_abs() < 1 << 53);
            json!({ "id": number.map_or(Value::from(id), Value::from), "x": at.x, "y": at.y, "file": file })
        })
    });
    let (mut people, densities) = (Vec::from_iter(each), has_density.then(|| Storey::densities(storeys, seconds)));
    people
        .iter_mut()
        .zip(densities.into_iter().flatten())
        .for_each(|(person, density)| person["density"] = density.into());
    people
}
