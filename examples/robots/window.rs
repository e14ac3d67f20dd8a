//! Opens a window, and draws the game and its panel into it.

use std::sync::Arc;
use std::time::Instant;

use throng::glam::DVec3;
use throng::{RenderOptions, Renderer, wgpu};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::Result;
use crate::controls::Controls;
use crate::game::Game;

struct App {
    game: Game,
    renderer: Renderer,
    controls: Controls,
    start: Instant,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    depth: Option<wgpu::Texture>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    window: Arc<Window>,
}

impl App {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(1280, 720);
        let window = Arc::new(
            events.create_window(Window::default_attributes().with_title("throng: robots").with_inner_size(size))?,
        );
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display).with_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut configuration = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter can't draw here")?;
        configuration.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)?;

        let (context, mut fonts) = (egui::Context::default(), egui::FontDefinitions::empty());
        fonts.font_data.insert("text".into(), egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
        fonts.families.values_mut().for_each(|family| family.push("text".into()));
        context.set_fonts(fonts);
        let game = Game::new(&device, &queue)?;
        let mut renderer = Renderer::new(&device, &queue, RenderOptions::new(configuration.format))?;
        renderer.warm_up(&game.crowd)?;
        renderer.warm_up_backdrop(&game.crowd)?;
        Ok(Self {
            game,
            renderer,
            controls: Controls::new(),
            start: Instant::now(),
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, None),
            painter: egui_wgpu::Renderer::new(&device, configuration.format, Default::default()),
            depth: None,
            surface,
            configuration,
            device,
            queue,
            window,
        })
    }

    /// The window's next picture and its depth, unless it can't be drawn to just now.
    fn targets(&mut self) -> Option<(wgpu::SurfaceTexture, wgpu::Texture)> {
        let (width, height) = Some(self.window.inner_size().into()).filter(|&(x, y): &(u32, u32)| x > 0 && y > 0)?;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let depth = self.depth.take().filter(|depth| depth.size() == size).unwrap_or_else(|| {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.device, &self.configuration);
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Depth32Float,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            })
        });
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else { return None };
        Some((frame, self.depth.insert(depth).clone()))
    }

    fn frame(&mut self) -> Result<()> {
        let Some((frame, depth)) = self.targets() else { return Ok(()) };
        let (context, mut result) = (self.input.egui_ctx().clone(), Ok(()));
        let size_in_pixels = [depth.width(), depth.height()];
        let (camera, input) = (self.controls.camera(size_in_pixels), self.input.take_egui_input(&self.window));
        let mut output = context.run_ui(input, |ui| result = self.controls.show(ui, &mut self.game, &camera));
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(&self.device, &self.queue, id, change));
        }
        let pixels_per_point = output.pixels_per_point;
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let shapes = context.tessellate(output.shapes, pixels_per_point);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.painter.update_buffers(&self.device, &self.queue, &mut encoder, &shapes, &screen);

        let views = [camera, self.renderer.shadow_view(DVec3::ZERO, 2.0 * self.controls.distance)];
        self.game.crowd.update(&mut encoder, self.start.elapsed().as_secs_f64(), &views)?;
        self.renderer.draw_shadows(&mut encoder, &self.game.crowd)?;
        let [colour, depth] = [&frame.texture, &depth].map(|texture| texture.create_view(&Default::default()));
        let mut pass = begin(&mut encoder, &colour, Some(&depth));
        self.renderer.draw_backdrop(&mut pass, &self.game.crowd, 0)?;
        self.renderer.draw(&mut pass, &self.game.crowd, 0)?;
        drop(pass);
        self.painter.render(&mut begin(&mut encoder, &colour, None), &shapes, &screen);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
        result
    }
}

fn begin(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            resolve_target: None,
            depth_slice: None,
            ops,
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.forget_lifetime()
}

/// winit opens a window only once its loop runs.
struct Launcher(Option<App>, Result<()>);

impl winit::application::ApplicationHandler for Launcher {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.1 = App::new(events).map(|app| self.0 = Some(app)).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = self.0.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.1 = app.frame().inspect_err(|_| events.exit()),
            event => drop(app.input.on_window_event(&app.window, &event)),
        }
        app.window.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}

pub fn run() -> Result<()> {
    let mut launcher = Launcher(None, Ok(()));
    EventLoop::new()?.run_app(&mut launcher)?;
    launcher.1
}
