//! `throng edit`: opens the clip editor.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::app::editor::Editor;
use crate::app::flags::import::Import;
use crate::app::flags::values;
use crate::app::log::ProfileFlag;
use crate::app::window;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// How many actors the crowd around it has [default: 1,000 on a GPU, 60 on a software adapter]
    #[arg(long, value_name = "N", value_parser = values::actors)]
    actors: Option<usize>,
    #[command(flatten)]
    import: Import,
    #[command(flatten)]
    profile: ProfileFlag,
}

pub fn run(Arguments { model, actors, import, profile }: &Arguments) -> Result<()> {
    profile.obey();
    let character = import.load(model)?;
    let display = window::display().map_err(|absence| {
        anyhow!("{model:?} can't be edited: {absence}\n  Run this on a desktop. `throng convert` needs no display.")
    })?;
    window::open(display, |gpu, format| Editor::new(gpu, format, (model, character), *actors))
}
