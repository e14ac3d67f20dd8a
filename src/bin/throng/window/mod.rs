//! `throng` with no command: the crowd in a window. `docs/window.md` is its manual.

mod arrivals;
mod clock;
mod controls;
mod editor;
mod effects;
#[cfg(feature = "net")]
mod game;
mod interface;
mod keys;
mod overlay;
mod panels;
mod pilot;
mod posing;
mod recorder;
mod screen;
#[cfg(feature = "replay")]
mod theatre;
mod viewer;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

pub use self::editor::Editor;
#[cfg(feature = "net")]
pub use self::game::Game;
use self::interface::Interface;
use self::screen::Screen;
#[cfg(feature = "replay")]
pub use self::theatre::Theatre;
use self::viewer::Viewer;
use crate::commands::render;
use crate::console;
use crate::gpu::Gpu;
use crate::scene::{self, Arguments};

/// Where the picture goes if there is no display.
pub const PICTURE: &str = "throng.png";
/// How often in a row a lost device is replaced.
const MOST_LOSSES: u32 = 10;

/// What a window shows.
pub trait Show {
    /// Takes the input, submits a picture to the target, and lays any panels over it.
    fn frame(&mut self, gpu: &Gpu, ui: &mut egui::Ui, target: &wgpu::TextureView) -> Result<()>;
    /// The device was lost, and this is the new one.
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

pub fn run(arguments: &Arguments) -> Result<()> {
    let models = scene::load(arguments)?;
    match display() {
        Ok(display) => open(display, move |gpu, format| Viewer::new(gpu, format, &models, arguments)),
        Err(absence) => {
            console::note(format_args!("{absence}, so the crowd goes to {PICTURE}"));
            render::still(&models, arguments, Path::new(PICTURE))
        }
    }
}

pub fn display() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // That menu's Quit ends the program with no question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        // winit puts its own source line before the cause.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
        anyhow!("there is no display ({cause})")
    })
}

/// Opens a window, and runs what `start` makes for it until the user quits.
pub fn open<S: Show>(display: EventLoop<()>, start: impl FnOnce(&Gpu, wgpu::TextureFormat) -> Result<S>) -> Result<()> {
    let mut application = Application { start: Some(Box::new(start)), open: None, outcome: Ok(()) };
    let ran = display.run_app(&mut application).context("the display has gone away");
    application.outcome.and(ran)
}

type Start<'a, S> = Box<dyn FnOnce(&Gpu, wgpu::TextureFormat) -> Result<S> + 'a>;

struct Application<'a, S> {
    start: Option<Start<'a, S>>,
    open: Option<Open<S>>,
    outcome: Result<()>,
}

/// An open window, and all that draws into it.
struct Open<S> {
    viewer: S,
    interface: Interface,
    screen: Screen,
    gpu: Gpu,
    window: Arc<Window>,
    title: String,
    /// How many devices have been lost since a frame was last shown.
    losses: u32,
}

impl<S> Application<'_, S> {
    fn stop_on_failure(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl<S: Show> ApplicationHandler for Application<'_, S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            let result = Open::new(events, start).map(|open| self.open = Some(open));
            self.stop_on_failure(events, result);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested if !open.viewer.may_close() => {
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                let result = open.redraw_or_recover(events);
                if open.viewer.quitting() {
                    events.exit();
                }
                self.stop_on_failure(events, result);
            }
            // Any event may mean that a hidden window can be seen again.
            event => {
                open.interface.hear(&open.window, &event);
                open.window.request_redraw();
            }
        }
    }

    /// The surface must go while there is still a display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open.take().iter_mut().for_each(|open| open.viewer.leave());
    }
}

impl<S: Show> Open<S> {
    fn new(events: &ActiveEventLoop, start: Start<S>) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("throng").with_inner_size(LogicalSize::new(1280, 720));
        let window = events.create_window(attributes);
        let window = Arc::new(window.context("no window can be opened. `throng render --out crowd.png` needs none")?);
        let (gpu, screen) = Screen::open(events, &window)?;
        let viewer = start(&gpu, screen.format())?;
        let interface = Interface::new(&gpu, &window, screen.format());
        window.request_redraw();
        Ok(Self { viewer, interface, screen, gpu, window, title: String::new(), losses: 0 })
    }

    fn redraw_or_recover(&mut self, events: &ActiveEventLoop) -> Result<()> {
        // Some calls of wgpu's and egui's panic if the device goes while they run.
        let drawn = (!self.gpu.is_lost()).then(|| panic::catch_unwind(AssertUnwindSafe(|| self.redraw())));
        match drawn.filter(|_| !self.gpu.is_lost()) {
            Some(drawn) => drawn.unwrap_or_else(|cause| panic::resume_unwind(cause)),
            None => self.recover(events),
        }
    }

    fn recover(&mut self, events: &ActiveEventLoop) -> Result<()> {
        self.losses += 1;
        if self.losses > MOST_LOSSES {
            return self.gpu.check();
        }
        self.window.request_redraw();
        // A driver takes some seconds to reset, and has no adapter meanwhile.
        let Ok((gpu, screen)) = Screen::open(events, &self.window) else {
            std::thread::sleep(Duration::from_secs(1));
            return Ok(());
        };
        console::warn("the graphics device was lost, so everything is made again on a new one");
        self.viewer.rebuild(&gpu, screen.format())?;
        self.interface = Interface::new(&gpu, &self.window, screen.format());
        (self.screen, self.gpu) = (screen, gpu);
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.next_frame(&self.gpu, &self.window)? else { return self.gpu.check() };
        let target = frame.texture.create_view(&Default::default());
        self.interface.frame(&self.gpu, &self.window, &target, |ui| self.viewer.frame(&self.gpu, ui, &target))?;
        self.gpu.check()?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.losses = 0;
        let title = self.viewer.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.window.request_redraw();
        Ok(())
    }
}
