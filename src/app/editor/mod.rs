//! What `throng edit` shows. `docs/editor.md` is its manual.
//!
//! The [`Layout`] is all that the user touches, and needs no GPU. The [`Stage`] draws what it says, under its panels.

mod clips;
mod dialogs;
mod document;
mod fields;
mod gizmo;
mod inspector;
mod layout;
mod outline;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;
mod viewport;

use std::path::Path;

use anyhow::Result;

use self::layout::Layout;
use self::stage::Stage;
use crate::Character;
use crate::app::console;
use crate::app::window::Show;
use crate::app::window::clock::Stopwatch;
use crate::offscreen::Gpu;

pub struct Editor {
    layout: Layout,
    stage: Stage,
    stopwatch: Stopwatch,
}

impl Editor {
    /// `actors` is how many the crowd around the character has.
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        (path, character): (&Path, Character),
        actors: Option<usize>,
    ) -> Result<Self> {
        let stage = Stage::new(gpu, format, (path, &character), actors)?;
        Ok(Self { layout: Layout::new(path, character, stage.body())?, stage, stopwatch: Stopwatch::default() })
    }
}

impl Show for Editor {
    fn frame(&mut self, gpu: &Gpu, ui: &mut egui::Ui, target: &wgpu::TextureView) -> Result<()> {
        let step = self.stopwatch.step();
        let camera = self.layout.show(ui, step);
        // Nothing that the crowd refuses may close the window, which holds the user's edits.
        let directed = self.stage.direct(&self.layout);
        let drawn = self.stage.draw(gpu, target, camera, step);
        self.layout.document.notices.report(directed.and(drawn));
        Ok(())
    }

    fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()> {
        self.stage.rebuild(gpu, format)
    }

    fn title(&self) -> String {
        let document = &self.layout.document;
        format!("throng: {}{}", document.file_name(), if document.is_saved() { "" } else { ", edited" })
    }

    fn quitting(&self) -> bool {
        self.layout.dialogs.quitting
    }

    fn may_close(&mut self) -> bool {
        self.layout.close();
        self.quitting()
    }

    fn leave(&mut self) {
        match self.layout.rescue() {
            Ok(None) => {}
            Ok(Some(path)) => console::warn(format_args!("the window had to close, so your edits are in {path:?}")),
            Err(error) => console::error(&error.context("the window had to close, and your edits can't be kept")),
        }
    }
}
