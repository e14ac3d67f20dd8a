//! `throng` with no command: the crowd in a window. `docs/window.md` is its manual.

mod controls;
mod effects;
mod interface;
mod keys;
mod overlay;
mod panels;
mod pilot;
mod posing;
mod screen;
mod viewer;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use self::interface::Interface;
use self::screen::Screen;
use self::viewer::Viewer;
use crate::commands::render;
use crate::console;
use crate::gpu::Gpu;
use crate::scene::{self, Arguments, Model};

/// Where the picture goes if there is no display.
const PICTURE: &str = "throng.png";

pub fn run(arguments: &Arguments) -> Result<()> {
    let models = scene::load(arguments)?;
    let events = match EventLoop::new() {
        Ok(events) => events,
        Err(error) => {
            // winit puts its own source line before the cause.
            let error = error.to_string();
            let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
            console::note(format_args!("there is no display ({cause}), so the crowd goes to {PICTURE}"));
            return render::still(&models, arguments, Path::new(PICTURE));
        }
    };
    let mut application = Application { arguments, models, open: None, outcome: Ok(()) };
    let ran = events.run_app(&mut application).context("the display has gone away");
    application.outcome.and(ran)
}

struct Application<'a> {
    arguments: &'a Arguments,
    models: Vec<Model>,
    open: Option<Open>,
    outcome: Result<()>,
}

/// An open window, and all that draws into it.
struct Open {
    viewer: Viewer,
    interface: Interface,
    screen: Screen,
    gpu: Gpu,
    window: Arc<Window>,
    title: String,
}

impl Application<'_> {
    fn stop_on_failure(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = Open::new(events, &std::mem::take(&mut self.models), self.arguments);
            let result = opened.map(|open| self.open = Some(open));
            self.stop_on_failure(events, result);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                let result = open.redraw();
                if open.viewer.quitting {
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
        self.open = None;
    }
}

impl Open {
    fn new(events: &ActiveEventLoop, models: &[Model], arguments: &Arguments) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("throng").with_inner_size(LogicalSize::new(1280, 720));
        let window = events.create_window(attributes);
        let window = Arc::new(window.context("no window can be opened. `throng render --out crowd.png` needs none")?);
        let (gpu, screen) = Screen::open(events, &window)?;
        let viewer = Viewer::new(&gpu, screen.format(), models, arguments)?;
        let interface = Interface::new(&gpu, &window, screen.format());
        window.request_redraw();
        Ok(Self { viewer, interface, screen, gpu, window, title: String::new() })
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.next_frame(&self.gpu, &self.window)? else { return self.gpu.check() };
        let target = frame.texture.create_view(&Default::default());
        self.interface.frame(&self.gpu, &self.window, &target, |ui| self.viewer.frame(&self.gpu, ui, &target))?;
        self.gpu.check()?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        let title = self.viewer.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.window.request_redraw();
        Ok(())
    }
}
