//! `throng simulate`: a scene file's walkers as a table of tracks, with nothing drawn.

use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::json;
use throng::Processor;
use throng::offscreen::Gpu;
use throng::sim::SimulationOptions;

use crate::console;
use crate::flags::import::{INPUTS, Import};
use crate::flags::set::SetFlags;
use crate::flags::{scene, values};
use crate::misuse::require;

/// Rows a second. A step is a twentieth, and the rows between two are on a straight line.
const MOST_FPS: f32 = 1000.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// How long to run it
    #[arg(long, value_name = "S", value_parser = values::positive)]
    seconds: f32,
    /// Rows a second for each person
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = values::positive)]
    fps: f32,
    /// Where the steps are computed
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// In place of the file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A .csv file for the tracks: id, time, x, y and z
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the counts and the times as JSON
    #[arg(long)]
    json: bool,
    /// Let the set name buffers and textures outside its own folder. Only for models that you trust
    #[arg(long)]
    allow_outside_files: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Mode {
    /// On all the CPU's cores
    Cpu,
    /// In a compute pass
    #[default]
    Gpu,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { fps, out, .. } = arguments;
    require!((..=MOST_FPS).contains(fps), "--fps is {fps}, and the limit is {MOST_FPS}\n  Ask for fewer.");
    let is_table = out.iter().all(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")));
    require!(is_table, "--out names no table\n  Give a name that ends in .csv.");
    out.as_deref().map(throng::files::check).transpose()?;
    let (file, import) =
        (scene::read_file(&arguments.scene, arguments.seed)?, Import::plain(arguments.allow_outside_files));
    let walks = file.walks(SetFlags::default().load(file.set.as_deref(), &import)?.as_ref())?;

    let (gpu, mut options) = (Gpu::headless()?, SimulationOptions::default());
    (options.seed, options.processor) =
        (file.seed, if arguments.mode == Mode::Cpu { Processor::Cpu } else { Processor::Gpu });
    let mut draft = out
        .as_ref()
        .map(|_| tempfile::tempfile().map(BufWriter::new))
        .transpose()
        .context("there is no room for the table")?;
    // As they were typed, and not as the nearest 32-bit floats.
    let [seconds, fps] =
        [arguments.seconds, *fps].map(|number| number.to_string().parse().unwrap_or(f64::from(number)));
    let (table, bar) = (
        draft.as_mut().map(|draft| (draft as &mut dyn Write, fps)),
        console::progress("{pos} of {len} s", seconds as u64),
    );
    let outcome = walks.simulate(&gpu, (options, seconds), table, |seconds| bar.set_position(seconds as u64))?;
    drop(bar);
    if let Some((path, draft)) = out.as_ref().zip(draft) {
        let mut draft = draft.into_inner()?;
        draft.rewind()?;
        INPUTS.write(path, draft)?;
        console::note(format_args!("wrote {path:?}"));
    }
    if arguments.json {
        let mut report = json!(outcome);
        report["adapter"] = gpu.name().into();
        return console::print_json(&report);
    }
    console::print(&format!(
        "{} people, and {} arrivals in {seconds} s. A step of {} s took {:.2} ms on {}",
        outcome.people,
        outcome.arrived,
        outcome.step_seconds,
        outcome.step_ms,
        if arguments.mode == Mode::Cpu { "the CPU".into() } else { gpu.name() },
    ))
}
