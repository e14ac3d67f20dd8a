//! `throng` with no command: the crowd in a window. `docs/window.md` is its manual.

use std::path::Path;

use anyhow::Result;

use super::render;
use crate::app::console;
use crate::app::flags::scene::SceneFlags;
use crate::app::window::{self, Viewer};

/// Where the picture goes if there is no display.
pub const PICTURE: &str = "throng.png";

pub fn run(arguments: &SceneFlags) -> Result<()> {
    let models = arguments.load()?;
    match window::display() {
        Ok(display) => window::open(display, move |gpu, format| Viewer::new(gpu, format, &models, arguments)),
        Err(absence) => {
            console::note(format_args!("{absence}, so the crowd goes to {PICTURE}"));
            render::still(&models, arguments, Path::new(PICTURE))
        }
    }
}
