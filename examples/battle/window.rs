//! The window and the input. The title has the score, and what came of the last save or load.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use throng::glam::{UVec2, Vec2, vec2};
use throng::wgpu;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::draw::{Camera, Painter, depth_texture};
use crate::game::{Game, Team};
use crate::{Result, land, save};

const SAVE: &str = "./battle.json";
const HELP: &str = "Drag selects, right-click attacks, with Shift moves. C crater, R beasts, F5 save, F9 load";

struct Stage {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    depth: Option<wgpu::TextureView>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    game: Game,
    painter: Painter,
    camera: Camera,
    last_frame: Instant,
    /// From (−1, −1) at the bottom left to (1, 1).
    pointer: Vec2,
    pressed_at: Option<Vec2>,
    shift: bool,
    message: String,
}

impl Stage {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone())));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("the adapter can't draw to the window")?;
        configuration.format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(|format| format.is_srgb())
            .ok_or("the window has no sRGB format")?;
        let mut game = Game::new(&device, &queue)?;
        let painter = Painter::new(&device, &queue, configuration.format, &game.crowd)?;
        game.send_for_beasts(painter.renderer.preparer(&game.crowd)?);
        let camera = Camera { focus: vec2(0.0, 8.0), distance: 65.0, size: [1, 1] };
        let (last_frame, pointer, message) = (Instant::now(), Vec2::ZERO, HELP.into());
        Ok(Self {
            window,
            surface,
            configuration,
            depth: None,
            device,
            queue,
            game,
            painter,
            camera,
            last_frame,
            pointer,
            pressed_at: None,
            shift: false,
            message,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let [view, _] = self.camera.views(&self.game.crowd);
        match event {
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::ModifiersChanged(modifiers) => self.shift = modifiers.state().shift_key(),
            WindowEvent::CursorMoved { position, .. } => {
                let pixel = vec2(position.x as f32, position.y as f32);
                self.pointer = (pixel / UVec2::from(self.camera.size).as_vec2() * 2.0 - 1.0) * vec2(1.0, -1.0);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                self.camera.distance = (self.camera.distance * 0.85_f32.powf(lines)).clamp(6.0, 180.0);
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                if state.is_pressed() {
                    self.pressed_at = Some(self.pointer);
                } else if let Some(from) = self.pressed_at.take() {
                    self.game.select(&view, from, self.pointer)?;
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Right, state: ElementState::Pressed, .. } => {
                if let Some(at) = land::under(&self.game.crowd, view.ray(self.pointer)) {
                    self.game.order(at, !self.shift)?;
                }
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                let (PhysicalKey::Code(key), pan) = (event.physical_key, 0.08 * self.camera.distance) else {
                    return Ok(());
                };
                match key {
                    KeyCode::ArrowLeft => self.camera.focus.x -= pan,
                    KeyCode::ArrowRight => self.camera.focus.x += pan,
                    KeyCode::ArrowUp => self.camera.focus.y -= pan,
                    KeyCode::ArrowDown => self.camera.focus.y += pan,
                    KeyCode::KeyR => self.game.call_beasts()?,
                    KeyCode::KeyC => land::under(&self.game.crowd, view.ray(self.pointer))
                        .map_or(Ok(()), |at| self.game.blast(at))?,
                    KeyCode::F5 => self.file("saved", save::write)?,
                    KeyCode::F9 => self.file("loaded", save::read)?,
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn file(&mut self, done: &str, action: fn(&mut Game, &Path) -> Result<()>) -> Result<()> {
        self.message = match action(&mut self.game, Path::new(SAVE)) {
            Ok(()) => format!("{SAVE} was {done}"),
            Err(error) => format!("{SAVE} wasn't {done}: {error}"),
        };
        eprintln!("{}", self.message);
        // A crowd that has been loaded must be updated before the next click asks it anything.
        self.draw()
    }

    fn draw(&mut self) -> Result<()> {
        self.window.request_redraw();
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        self.depth.take_if(|_| size != self.camera.size);
        let depth = self.depth.get_or_insert_with(|| {
            ([self.configuration.width, self.configuration.height], self.camera.size) = (size, size);
            self.surface.configure(&self.device, &self.configuration);
            depth_texture(&self.device, size, 1).create_view(&Default::default())
        });
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.depth = None;
            return Ok(());
        };
        // A slow machine plays slowly, so that a blow is judged while the weapon is still out.
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(0.125);
        let (mut encoder, views) =
            (self.device.create_command_encoder(&Default::default()), self.camera.views(&self.game.crowd));
        self.game.step(&mut encoder, seconds, &views)?;
        self.painter.prepare(
            &mut encoder,
            &self.game,
            self.camera,
            self.pressed_at.map(|from| [from, self.pointer]),
        )?;

        let (view, load) = (
            &frame.texture.create_view(&Default::default()),
            wgpu::LoadOp::Clear(wgpu::Color { r: 0.35, g: 0.5, b: 0.75, a: 1.0 }),
        );
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let (view, depth_ops) = (&*depth, Some(Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.painter.draw(&mut pass, &self.game)?;
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);

        let living = |team| self.game.battle.units.iter().filter(|unit| unit.team == team && unit.health > 0).count();
        self.window.set_title(&format!("Blue {}, red {}. {}", living(Team::Blue), living(Team::Red), self.message));
        Ok(())
    }
}

/// The stage while the window is open, or what went wrong.
struct Application(Result<Option<Stage>>);

impl winit::application::ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Stage::new(events).map(Some);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.0, event) {
            (Ok(stage), WindowEvent::CloseRequested) => *stage = None,
            (Ok(Some(stage)), event) => _ = stage.handle(event).map_err(|error| self.0 = Err(error)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if !matches!(self.0, Ok(Some(_))) {
            events.exit();
        }
    }
}

pub fn run() -> Result<()> {
    let mut application = Application(Ok(None));
    EventLoop::new()?.run_app(&mut application)?;
    application.0.map(drop)
}
