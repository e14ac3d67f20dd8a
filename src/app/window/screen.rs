//! The window's surface, which may change size, go out of date or be lost at any time.

use std::sync::Arc;

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture as Current;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::offscreen::Gpu;

pub struct Screen {
    instance: wgpu::Instance,
    /// `None` once it is lost, until the next frame makes another.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_current: bool,
}

impl Screen {
    /// Finds an adapter that can draw to a window.
    pub fn open(events: &ActiveEventLoop, window: &Arc<Window>) -> Result<(Gpu, Self)> {
        let (gpu, instance, surface) = Gpu::open(|backends| {
            let display = Box::new(events.owned_display_handle());
            let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display), backends);
            let surface = instance.create_surface(Arc::clone(window)).ok()?;
            Some((instance, Some(surface)))
        })?;
        let unfit = || format!("the adapter {:?} can't draw to this window. Try another WGPU_BACKEND", gpu.name());
        let surface = surface.with_context(unfit)?;
        let mut configuration = surface.get_default_config(&gpu.adapter, 1, 1).with_context(unfit)?;
        // egui blends its text in sRGB values, and the renderer can write those itself.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((gpu, Self { instance, surface: Some(surface), configuration, is_current: false }))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// What to draw into, if anything can be seen. Where trying again at once may help, it asks for another redraw.
    pub fn next_frame(&mut self, gpu: &Gpu, window: &Arc<Window>) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.min(limit));
        if size.contains(&0) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(Arc::clone(window)).context("the window was lost")?),
        };
        if !self.is_current || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            surface.configure(&gpu.device, &self.configuration);
            gpu.check()?;
        }
        let current = surface.get_current_texture();
        self.is_current = matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        match current {
            Current::Success(frame) | Current::Suboptimal(frame) => return Ok(Some(frame)),
            Current::Occluded => return Ok(None),
            Current::Lost => self.surface = None,
            Current::Timeout | Current::Outdated | Current::Validation => {}
        }
        window.request_redraw();
        Ok(None)
    }
}
