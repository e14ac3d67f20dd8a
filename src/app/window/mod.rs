//! A window on a device that may be lost, and the crowd and the replay that it can show.

mod arrivals;
pub mod clock;
pub mod controls;
mod effects;
pub mod interface;
mod keys;
mod lost_devices;
pub mod overlay;
pub mod panels;
mod pilot;
mod posing;
mod recorder;
#[cfg(feature = "replay")]
mod replay_view;
mod screen;
mod show;
mod viewer;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use self::interface::Interface;
use self::lost_devices::Losses;
#[cfg(feature = "replay")]
pub use self::replay_view::ReplayView;
use self::screen::Screen;
pub use self::show::Show;
pub use self::viewer::Viewer;
use crate::app::console;
use crate::offscreen::Gpu;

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
    /// `None` from the loss of a device until there is another.
    graphics: Option<Graphics>,
    /// What the user has done meanwhile.
    unheard: Vec<WindowEvent>,
    window: Arc<Window>,
    title: String,
    losses: Losses,
    /// Whether its first adapter was a real one.
    had_gpu: bool,
}

/// All that holds on to a device, beside the viewer.
struct Graphics {
    interface: Interface,
    screen: Screen,
    gpu: Gpu,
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
                match &mut open.graphics {
                    Some(graphics) => graphics.interface.hear(&open.window, &event),
                    None => open.unheard.push(event),
                }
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
        let (had_gpu, graphics) = (!gpu.is_software(), Some(Graphics { interface, screen, gpu }));
        Ok(Self {
            viewer,
            graphics,
            unheard: Vec::new(),
            window,
            title: String::new(),
            losses: Losses::default(),
            had_gpu,
        })
    }

    fn redraw_or_recover(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(mut graphics) = self.graphics.take() else { return self.reopen(events) };
        // Some calls of wgpu's and egui's panic if the device goes while they run.
        let drawn =
            (!graphics.gpu.is_lost()).then(|| panic::catch_unwind(AssertUnwindSafe(|| self.redraw(&mut graphics))));
        if let Some(drawn) = drawn.filter(|_| !graphics.gpu.is_lost()) {
            self.graphics = Some(graphics);
            return drawn.unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        if self.losses.is_one_too_many() {
            return Ok(graphics.gpu.check()?);
        }
        // DirectX 12 gives no new device while anything holds the lost one.
        self.window.request_redraw();
        self.viewer.rebuild(&Gpu::stand_in()?, graphics.screen.format())
    }

    fn reopen(&mut self, events: &ActiveEventLoop) -> Result<()> {
        self.window.request_redraw();
        let opened = Screen::open(events, &self.window).and_then(|(gpu, screen)| {
            ensure!(!(self.had_gpu && gpu.is_software()), "only a software adapter is left, {:?}", gpu.name());
            Ok((gpu, screen))
        });
        let (gpu, screen) = match opened {
            Ok(opened) => opened,
            Err(error) if self.losses.is_one_too_many() => return Err(error.context("the graphics device was lost")),
            // A driver takes some seconds to reset, and has no adapter meanwhile.
            Err(_) => {
                std::thread::sleep(Duration::from_secs(1));
                return Ok(());
            }
        };
        console::warn("the graphics device was lost, so everything is made again on a new one");
        self.viewer.rebuild(&gpu, screen.format())?;
        let mut interface = Interface::new(&gpu, &self.window, screen.format());
        self.unheard.drain(..).for_each(|event| interface.hear(&self.window, &event));
        self.graphics = Some(Graphics { interface, screen, gpu });
        Ok(())
    }

    fn redraw(&mut self, Graphics { interface, screen, gpu }: &mut Graphics) -> Result<()> {
        let Some(frame) = screen.next_frame(gpu, &self.window)? else { return Ok(gpu.check()?) };
        let target = frame.texture.create_view(&Default::default());
        interface.frame(gpu, &self.window, &target, |ui| self.viewer.frame(gpu, ui, &target))?;
        gpu.check()?;
        self.window.pre_present_notify();
        gpu.queue.present(frame);
        self.losses.count_frame();
        let title = self.viewer.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.window.request_redraw();
        Ok(())
    }
}
