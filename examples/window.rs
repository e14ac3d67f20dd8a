//! The least that shows a crowd in a window: 1,024 people who cheer.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use throng::glam::DVec3;
use throng::{Crowd, CrowdOptions, Placement, RenderOptions, Renderer, View, creature, wgpu};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Stage {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    depth: Option<wgpu::TextureView>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    crowd: Crowd,
    renderer: Renderer,
    start: Instant,
}

impl Stage {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("throng: an example"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone())));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let configuration = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter can't draw to the window")?;

        let mut crowd = Crowd::new(&device, &queue, CrowdOptions::default())?;
        let kind = crowd.add_character(&creature::generate(creature::Plan::Person, 1))?;
        let cheer = crowd.clip(kind, "cheer")?;
        for index in 0..1024 {
            let position = DVec3::new(f64::from(index % 32) - 15.5, 0.0, f64::from(index / 32) - 15.5) * 1.5;
            let actor = crowd.spawn(kind, Placement::at(position).yaw(index as f32))?;
            crowd.actor(actor)?.play(cheer, 0.0)?.set_phase((0.618 * index as f32).fract())?;
        }
        let mut renderer = Renderer::new(&device, &queue, RenderOptions::new(configuration.format))?;
        renderer.warm_up(&crowd)?;
        renderer.warm_up_backdrop(&crowd)?;
        Ok(Self { window, surface, configuration, depth: None, device, queue, crowd, renderer, start: Instant::now() })
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        self.window.request_redraw();
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.depth.take_if(|depth| depth.texture().size() != size);
        let depth = self.depth.get_or_insert_with(|| {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.device, &self.configuration);
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Depth32Float,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            };
            self.device.create_texture(&descriptor).create_view(&Default::default())
        });
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.depth = None;
            return Ok(());
        };

        let seconds = self.start.elapsed().as_secs_f64();
        let eye = DVec3::new(12.0 * (0.1 * seconds).sin(), 5.0, 12.0 * (0.1 * seconds).cos());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.crowd.update(&mut encoder, seconds, &[View::perspective(eye, DVec3::Y, 0.8, [width, height], 0.1)])?;
        // The default operations clear to zero, and reversed depth has 0 at infinity.
        let (view, ops) = (&frame.texture.create_view(&Default::default()), Default::default());
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        self.renderer.draw_backdrop(&mut pass, &self.crowd, 0)?;
        self.renderer.draw(&mut pass, &self.crowd, 0)?;
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

/// The stage while the window is open, or what went wrong.
struct Application(Result<Option<Stage>, Box<dyn Error>>);

impl winit::application::ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Stage::new(events).map(Some);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.0, event) {
            (Ok(stage), WindowEvent::CloseRequested) => *stage = None,
            (Ok(Some(stage)), WindowEvent::RedrawRequested) => _ = stage.draw().map_err(|error| self.0 = Err(error)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if !matches!(self.0, Ok(Some(_))) {
            events.exit();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut application = Application(Ok(None));
    EventLoop::new()?.run_app(&mut application)?;
    application.0.map(drop)
}
