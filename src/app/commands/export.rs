//! `throng export`: the animated crowd as one GLB.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;

use super::convert::check_glb_name;
use crate::app::flags::film::{MOST_FRAMES, USUAL_FPS};
use crate::app::flags::import::INPUTS;
use crate::app::flags::scene::SceneFlags;
use crate::app::flags::values;
use crate::app::misuse::require;
use crate::app::progress::Stage;
use crate::app::{console, opening};
use crate::files;
use crate::film::Film;
use crate::offscreen::Gpu;
use crate::scene::{Budget, LightOptions, Shot};

/// What a program that has an object for each joint opens at once.
const BUDGET: Budget = Budget { actors: 100, triangles: usize::MAX };
/// A glTF mesh has its materials, so each look is a mesh of its own.
const LOOKS: Option<NonZeroU64> = NonZeroU64::new(4);

#[derive(clap::Args)]
#[command(mut_arg("actors", |flag| flag.help("How many actors there are [default: 100, or one for each seat or walker]")))]
pub struct Arguments {
    /// A .glb file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The animation's length
    #[arg(long, value_parser = values::positive)]
    seconds: f32,
    /// The scene's time at its start
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = values::time, allow_negative_numbers = true)]
    time: f64,
    /// Keys a second
    #[arg(long, value_name = "N", default_value_t = USUAL_FPS, value_parser = values::positive)]
    fps: f32,
    #[command(flatten)]
    scene: SceneFlags,
}

pub fn run(&Arguments { ref out, seconds, time, fps, ref scene }: &Arguments) -> Result<()> {
    files::check(out)?;
    check_glb_name(out)?;
    let steps = (f64::from(seconds) * f64::from(fps)).round().max(1.0);
    require!(
        steps < MOST_FRAMES.into() && (0.01..=1000.0).contains(&fps),
        "an export has under {MOST_FRAMES} keys, and from 0.01 to 1000 a second\n  Give fewer --seconds, or another --fps."
    );
    let (flags, film) = (
        SceneFlags { looks: scene.looks.or(LOOKS), ..scene.clone() },
        Film { start: time, fps, frames: 0..steps as u32 + 1, ..Film::default() },
    );
    if flags.light != LightOptions::default() {
        console::warn("an export has only the actors, so the flags for light are left out");
    }
    let (gpu, models) = opening::while_reading(Gpu::offline, || flags.load())?;
    let mut scene = flags.scene(&gpu, &models, BUDGET)?;
    let (mut bar, shot) = (console::bar(), flags.camera.as_ref().unwrap_or(&Shot::Still));
    let bytes =
        film.export(&gpu, &mut scene, shot, |done| drop(bar(Stage::Filming, done, film.frames.len() as u64)))?;
    INPUTS.write(out, &bytes[..])?;
    console::note(format_args!("wrote {out:?}, with {} in {:.1} MB", scene.headcount(), bytes.len() as f64 / 1e6));
    Ok(())
}
