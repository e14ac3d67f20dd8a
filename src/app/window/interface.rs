//! Joins egui to the window and the device.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use egui::{Color32, FontData, FontDefinitions, FontFamily};
use egui_system_font_provider::SystemFontProvider;
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use winit::event::WindowEvent;
use winit::window::Window;

use crate::offscreen::Gpu;

/// What is picked or selected.
pub const ACTIVE: Color32 = Color32::from_rgb(255, 170, 40);
/// What the user should heed.
pub const CAUTION: Color32 = Color32::from_rgb(255, 205, 110);

pub struct Interface {
    easel: Easel,
    state: egui_winit::State,
}

/// egui on a device. It needs no window.
pub struct Easel {
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
}

impl Interface {
    pub fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Self {
        let easel = Easel::new(gpu, format);
        let (density, side) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let context = easel.context.clone();
        let state = egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(density), None, Some(side));
        Self { easel, state }
    }

    /// All input goes through egui, which knows whether a panel is in the way.
    pub fn hear(&mut self, window: &Window, event: &WindowEvent) {
        let _: egui_winit::EventResponse = self.state.on_window_event(window, event);
    }

    /// Runs a frame, and draws its panels over whatever it has submitted to the target.
    pub fn frame(
        &mut self,
        gpu: &Gpu,
        window: &Window,
        target: &wgpu::TextureView,
        mut run: impl FnMut(&mut egui::Ui) -> Result<()>,
    ) -> Result<()> {
        let mut result = Ok(());
        let output = self.easel.frame(gpu, self.state.take_egui_input(window), target, |ui| result = run(ui));
        self.state.handle_platform_output(window, output);
        result
    }
}

impl Easel {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        dress(&context);
        // The crowd is updated inside the pass, which must happen once.
        context.options_mut(|options| options.max_passes = NonZeroUsize::MIN);
        Self { context, renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()) }
    }

    pub fn frame(
        &mut self,
        gpu: &Gpu,
        input: egui::RawInput,
        target: &wgpu::TextureView,
        run: impl FnMut(&mut egui::Ui),
    ) -> egui::PlatformOutput {
        let mut output = self.context.run_ui(input, run);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        // egui panics if it can't map a buffer.
        if !gpu.is_lost() {
            self.paint(gpu, target, &shapes, output.pixels_per_point);
        }
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        output.platform_output
    }

    fn paint(&mut self, gpu: &Gpu, view: &wgpu::TextureView, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let size_in_pixels = [view.texture().width(), view.texture().height()];
        let (screen, mut encoder) = (egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point }, gpu.encoder());
        let uploads = self.renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view, resolve_target: None, depth_slice: None, ops };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panels"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), shapes, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

/// Sets the fonts and the colours. A letter that egui's own fonts lack comes from the system's.
pub fn dress(context: &egui::Context) {
    context.set_fonts(fonts());
    context.add_font_provider(Arc::new(SystemFontProvider::new()));
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.window_fill = Color32::from_rgba_unmultiplied(22, 24, 28, 235);
        style.visuals.window_shadow = egui::Shadow::NONE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.interaction.selectable_labels = false;
    });
}

/// egui's two text fonts, without its icons.
pub fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    for (family, name, bytes) in
        [(FontFamily::Proportional, "Ubuntu", UBUNTU_LIGHT), (FontFamily::Monospace, "Hack", HACK_REGULAR)]
    {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
        fonts.families.insert(family, vec![name.to_owned()]);
    }
    fonts
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn letters_that_only_a_system_font_has_each_get_a_glyph_of_their_own() {
        let context = egui::Context::default();
        super::dress(&context);
        let mut output = context.run_ui(Default::default(), |ui| {
            // Georgian and Armenian. A letter with no glyph is drawn as the same box as any other.
            let name =
                ui.painter().layout_no_wrap("აბԱԲ".into(), egui::FontId::proportional(13.0), egui::Color32::WHITE);
            let glyphs =
                std::collections::BTreeSet::from_iter(name.rows[0].glyphs.iter().map(|glyph| glyph.uv_rect.min));
            assert_eq!(glyphs.len(), 4);
        });
        output.textures_delta.clear();
    }
}
