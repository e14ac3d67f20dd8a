//! `throng render`: the scene as a picture or a video.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::app::console;
use crate::app::flags::film::{FilmFlags, Plan, Timing};
use crate::app::flags::scene::SceneFlags;
use crate::app::flags::values;
use crate::app::misuse::require;
use crate::app::opening;
use crate::film::Destination;
use crate::offscreen::Gpu;
use crate::scene::{Model, Shot};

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
    let timing = Timing::of_scene(*time, *fps, scene.camera.as_ref());
    let timing = shots.map_or(Ok(timing), |shots| scene.seed().map(|seed| timing.varied(shots, seed)))?;
    let film = flags.plan(destination, timing)?;
    let mut scene = scene.clone();
    scene.casting.motion_vectors = flags.has_motion();
    let (gpu, models) = opening::while_reading(Gpu::offline, || scene.load())?;
    shoot(&gpu, &film, &models, &scene)
}

/// Takes the one picture that `render` takes by default.
pub fn still(models: &[Model], scene: &SceneFlags, out: &Path) -> Result<()> {
    let film = FilmFlags::default().plan(Destination::new(out)?, Timing::USUAL)?;
    shoot(&Gpu::offline()?, &film, models, scene)
}

fn shoot(gpu: &Gpu, film: &Plan, models: &[Model], arguments: &SceneFlags) -> Result<()> {
    let (mut scene, shot) = (arguments.scene_to_film(gpu, models)?, arguments.camera.as_ref().unwrap_or(&Shot::Still));
    let wrote = film.shoot(gpu, (&mut scene, shot), None, &mut console::bar())?;
    console::note(format_args!("{wrote}, with {}", scene.headcount()));
    Ok(())
}
