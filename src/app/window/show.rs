//! What a window shows.

use anyhow::Result;

use crate::offscreen::Gpu;

/// What a window shows.
pub trait Show {
    /// Takes the input, submits a picture to the target, and lays any panels over it.
    fn frame(&mut self, gpu: &Gpu, ui: &mut egui::Ui, target: &wgpu::TextureView) -> Result<()>;
    /// Moves to another device, and keeps nothing of the last.
    fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()>;
    fn title(&self) -> String;
    fn quitting(&self) -> bool;

    /// The user has asked to close the window. To ask a question first, say no, and quit later.
    fn may_close(&mut self) -> bool {
        true
    }

    /// The window is going, whether or not the user asked for that.
    fn leave(&mut self) {}
}
