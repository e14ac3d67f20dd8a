//! `throng render`: the scene as a picture or a video.

use std::path::{Path, PathBuf};

use anyhow::Result;
use throng::film::Destination;
use throng::offscreen::Gpu;
use throng::scene::{Budget, Model, Shot};

use crate::console;
use crate::flags::film::{FilmFlags, Plan, Timing, USUAL_FPS};
use crate::flags::scene::SceneFlags;
use crate::flags::values;
use crate::misuse::require;

/// A picture can take a few seconds.
const SOFTWARE: Budget = Budget { actors: 1000, triangles: 4_000_000 };
const USUAL: Timing = Timing { start: 0.0, fps: USUAL_FPS, speed: 1.0, seconds: 5.0, variety: None };
/// Seconds of the scene between the shots of a data set.
const SHOT_INTERVAL: f64 = 2.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png, .exr, .gif or .mp4 file. A video lasts as long as the camera's path, or 5 s
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The scene's time in the picture, or in frame 0
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = values::time, allow_negative_numbers = true)]
    time: f64,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = values::positive)]
    fps: Option<f32>,
    /// Take a data set of this many numbered pictures, in which --seed varies the light, the camera, and people's sizes and looks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), conflicts_with_all = ["seconds", "fps"])]
    shots: Option<u32>,
    #[command(flatten)]
    film: FilmFlags,
    #[command(flatten)]
    scene: SceneFlags,
}

pub fn run(Arguments { out, time, fps, shots, film: flags, scene }: &Arguments) -> Result<()> {
    let destination = Destination::new(out)?;
    require!(
        fps.is_none() || flags.moves(&destination),
        "--fps is given for one picture\n  For more, --seconds is required."
    );
    let left = scene.camera.as_ref().and_then(Shot::end).map(|end| end - time).filter(|&left| left > 0.0);
    let timing =
        Timing { start: *time, fps: fps.unwrap_or(USUAL.fps), seconds: left.unwrap_or(USUAL.seconds), ..USUAL };
    let data_set = |shots: u32| {
        let variety = Some(scene.seed()?);
        anyhow::Ok(Timing { fps: 1.0, speed: SHOT_INTERVAL, seconds: shots.into(), variety, ..timing })
    };
    let film = flags.plan(destination, shots.map_or(Ok(timing), data_set)?)?;
    let mut scene = scene.clone();
    scene.casting.motion_vectors = flags.has_motion();
    shoot(&film, &scene.load()?, &scene)
}

/// Takes the one picture that `render` takes by default.
pub fn still(models: &[Model], scene: &SceneFlags, out: &Path) -> Result<()> {
    shoot(&FilmFlags::default().plan(Destination::new(out)?, USUAL)?, models, scene)
}

fn shoot(film: &Plan, models: &[Model], arguments: &SceneFlags) -> Result<()> {
    let gpu = Gpu::headless()?;
    let mut scene = arguments.scene(&gpu, models, if gpu.is_software() { SOFTWARE } else { Budget::GPU })?;
    let wrote = film.shoot(&gpu, &mut scene, arguments.camera.as_ref().unwrap_or(&Shot::Still), None)?;
    console::note(format_args!("{wrote}, with {}", scene.headcount()));
    Ok(())
}
