//! `throng simulate`: a scene file's walkers as a table of tracks, with nothing drawn.

use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use crate::app::console;
use crate::app::flags::import::{INPUTS, Import};
use crate::app::flags::run::{Mode, RunFlags};
use crate::app::flags::scene;
use crate::app::flags::set::SetFlags;
use crate::app::misuse::require;
use crate::offscreen::Gpu;
use crate::scene::Row;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    #[command(flatten)]
    run: RunFlags,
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

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { run, out, .. } = arguments;
    run.check()?;
    let is_table = out.iter().all(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")));
    require!(is_table, "--out names no table\n  Give a name that ends in .csv.");
    out.as_deref().map(crate::files::check).transpose()?;
    let (file, import) =
        (scene::read_file(&arguments.scene, None, arguments.seed)?, Import::plain(arguments.allow_outside_files));
    let walks = file.walks(SetFlags::default().load(file.set.as_deref(), &import)?.as_ref())?;

    let (gpu, no_room) = (Gpu::offline()?, "there is no room for the table");
    let mut draft = out.as_ref().map(|_| tempfile::tempfile().map(BufWriter::new)).transpose().context(no_room)?;
    draft.iter_mut().try_for_each(|draft| writeln!(draft, "{}", Row::HEADER)).context(no_room)?;
    let table = draft
        .as_mut()
        .map(|draft| |rows: &[Row]| rows.iter().try_for_each(|row| writeln!(draft, "{row}")).context(no_room));
    let outcome = run.simulate(&gpu, (walks, file.seed), table, &mut console::bar())?;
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
        "{} people, and {} arrivals in {} s. A step of {} s took {:.2} ms on {}",
        outcome.people,
        outcome.arrived,
        run.seconds,
        outcome.step_seconds,
        outcome.step_ms,
        if run.mode == Mode::Cpu { "the CPU".into() } else { gpu.name() },
    ))
}
