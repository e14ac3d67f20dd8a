//! The whole game. It needs no window, and no code of its own runs for a robot that nobody shoots.

use std::f32::consts::TAU;

use throng::glam::{DVec3, Vec3, vec3};
use throng::graph::{Graph, Play, RootMotion, State, Transition};
use throng::{ActorId, Crowd, CrowdOptions, KindId, Placement, wgpu};

use crate::{Result, robot};

pub const CLIPS: [&str; 4] = ["idle", "patrol", "attack", "death"];

pub struct Game {
    pub crowd: Crowd,
    pub robots: Vec<ActorId>,
    pub hits: usize,
    graph: Graph,
    kind: KindId,
}

impl Game {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let character = robot::character()?;
        let graph = Graph::builder(&character)
            .state("idle", State::clip("idle"))
            .state("patrol", State::clip("patrol").root_motion(RootMotion::Drive))
            .state("attack", State::clip("attack").hold())
            .state("dead", State::clip("death").hold())
            .transition(Transition::new("idle", "patrol").at_end())
            .transition(Transition::new("patrol", "attack").after(4.0).at_end())
            .transition(Transition::new("attack", "idle").at_end())
            .transition(Transition::new("dead", "idle").after(5.0).fade(0.8))
            .build()?;
            self.crowd.actor(robot)?.enter(self.graph.state("idle")?, *fade)?;
        }
        for track in status.tracks {
            let text = format!("{}: phase {:.2}, rate {:.2}", track.clip.unwrap_or_default(), track.phase, track.rate);
            ui.add(egui::ProgressBar::new(track.weight).text(text));
        }
        Ok(())
    }
}

/// The game in a window.
struct App {
    game: Game,
    renderer: Renderer,
    /// The camera's yaw, pitch and distance.
    orbit: Vec3,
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
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("Robots").with_inner_size(size))?);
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
        Ok(Self {
            game: Game::new(&device, &queue)?,
            renderer: Renderer::new(&device, &queue, RenderOptions::new(configuration.format)),
            orbit: vec3(0.3, 0.4, 20.0),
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

    fn camera(&self) -> View {
        let eye = Quat::from_rotation_y(self.orbit.x) * Quat::from_rotation_x(-self.orbit.y) * Vec3::Z * self.orbit.z;
        View::perspective(eye.into(), DVec3::Y, 0.7, self.window.inner_size().into(), 0.1)
    }

    fn interact(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let stage = ui.allocate_rect(ui.max_rect(), egui::Sense::click_and_drag());
        let (middle, half) = (stage.rect.center(), stage.rect.size() / 2.0 * egui::vec2(1.0, -1.0));
        if let Some(pointer) = stage.interact_pointer_pos() {
            let ray = self.camera().ray(Vec2::from_array(((pointer - middle) / half).into()));
            if stage.clicked() {
                self.game.fire(ray)?;
            } else if stage.secondary_clicked() {
                self.game.choose(ray);
            }
        }
        let (drag, scroll) = (0.005 * stage.drag_delta(), ui.input(|input| input.smooth_scroll_delta.y));
        self.orbit += vec3(-drag.x, drag.y, -0.002 * scroll * self.orbit.z);
        self.orbit = self.orbit.clamp(vec3(f32::MIN, 0.1, 4.0), vec3(f32::MAX, 1.5, 150.0));
        let above = self.game.crowd.placement(self.game.robots[self.game.chosen.0])?.position + 2.2 * DVec3::Y;
        if let Some(at) = self.camera().project(above) {
            ui.painter().circle_filled(middle + half * egui::vec2(at.x, at.y), 6.0, egui::Color32::RED);
        }
        let panel = egui::Window::new("Robots").default_width(240.0).show(ui.ctx(), |ui| self.game.panel(ui));
        panel.and_then(|panel| panel.inner).unwrap_or(Ok(()))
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
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| result = self.interact(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(&self.device, &self.queue, id, change));
        }
        let (size_in_pixels, pixels_per_point) = ([depth.width(), depth.height()], output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let shapes = context.tessellate(output.shapes, pixels_per_point);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.painter.update_buffers(&self.device, &self.queue, &mut encoder, &shapes, &screen);

        let views = [self.camera(), self.renderer.shadow_view(DVec3::ZERO, 2.0 * self.orbit.z)];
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

fn main() -> Result<()> {
    let mut launcher = Launcher(None, Ok(()));
    EventLoop::new()?.run_app(&mut launcher)?;
    launcher.1
}

#[test]
fn a_robot_that_is_hit_falls_lies_for_five_seconds_and_gets_up() -> Result<()> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut game = Game::new(&device, &queue)?;
    let (robot, head) = (game.robots[0], game.crowd.joint(game.kind, "head")?);
    // Gives how many robots are in each state, and where the first one's neck is.
    let run_to = |game: &mut Game, seconds: f64| -> Result<([usize; 4], DVec3)> {
        let mut encoder = device.create_command_encoder(&Default::default());
        game.crowd.update(&mut encoder, seconds, &[])?;
        queue.submit([encoder.finish()]);
        let states: Vec<_> = game.robots.iter().filter_map(|&robot| game.crowd.status(robot).ok()?.state).collect();
        let counts = ["idle", "patrol", "attack", "dead"].map(|name| states.iter().filter(|it| *it == name).count());
        Ok((counts, game.crowd.joint_transform(robot, head)?.translation))
    };
    let (_, first) = run_to(&mut game, 0.0)?;
    let ([idle, patrol, attack, dead], neck) = run_to(&mut game, 6.0)?;
    assert!(idle.min(patrol).min(attack) > 30 && idle + patrol + attack == 1000 && dead == 0);
    assert!(neck.distance(first) > 1.0, "its patrol has moved it");

    let from_above = |point: DVec3| (point.with_y(10.0), Vec3::NEG_Y);
    let in_front = game.crowd.transform(robot)?.transform_point3(0.4 * DVec3::Z);
    game.fire(from_above(in_front.with_y(0.0) + (in_front - neck).with_y(0.0)))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 0, "a near miss");
    game.fire(from_above(neck))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 1);
    assert!(run_to(&mut game, 6.05)?.1.y > 1.5 && game.crowd.status(robot)?.tracks.len() > 1, "it fades");
    let (_, fallen) = run_to(&mut game, 8.0)?;
    assert!((fallen.y - 0.2).abs() < 0.01, "{fallen}");
    // It is found where it lies, and a second hit doesn't keep it down.
    assert_eq!(game.choose(from_above(fallen)), Some(robot));
    game.fire(from_above(fallen))?;
    assert_eq!(run_to(&mut game, 10.99)?.0[3], 1);
    assert!(run_to(&mut game, 11.01)?.1.y < 0.3 && game.crowd.status(robot)?.state.as_deref() == Some("idle"));
    assert!((run_to(&mut game, 11.9)?.1.y - 1.54).abs() < 0.01);
    Ok(())
}
        let mut crowd = Crowd::new(device, queue, CrowdOptions::default())?;
        let kind = crowd.add_character_with_graph(&character, &graph)?;
        let (mut dice, mut robots) = (fastrand::Rng::with_seed(1), Vec::new());
        let paints = [vec3(0.06, 0.2, 0.6), vec3(0.85, 0.5, 0.04), vec3(0.1, 0.4, 0.25), vec3(0.7, 0.72, 0.75)];
        for index in 0..1000 {
            // Robot 0 is in the middle.
            let [column, row] = [(index + 20) % 40 - 20, (index / 40 + 12) % 25 - 12].map(f64::from);
            let robot = crowd.spawn(kind, Placement::at(3.5 * DVec3::new(column, 0.0, row)).yaw(TAU * dice.f32()))?;
            let state = graph.state(["idle", "patrol", "attack"][dice.usize(..3)])?;
            let mut actor = crowd.actor(robot)?;
            actor.enter(state, 0.0)?.set_phase(dice.f32())?.set_rate(0.8 + 0.4 * dice.f32())?;
            actor.set_colour(robot::PAINT, dice.choice(paints))?;
            robots.push(robot);
        }
        Ok(Self { crowd, robots, hits: 0, graph, kind })
    }

    /// The first robot along a ray. The ray is tested against its parts, as they are posed.
    pub fn aim(&self, (origin, direction): (DVec3, Vec3)) -> Option<ActorId> {
        self.crowd.cast_ray(origin, direction).map(|hit| hit.actor)
    }

    /// Gives the robot that was in the way. Its graph gets it up again.
    pub fn fire(&mut self, ray: (DVec3, Vec3)) -> Result<Option<ActorId>> {
        let Some(robot) = self.aim(ray) else { return Ok(None) };
        if self.crowd.status(robot)?.state.as_deref() != Some("dead") {
            self.crowd.actor(robot)?.enter(self.graph.state("dead")?, 0.15)?;
            self.hits += 1;
        }
        Ok(Some(robot))
    }

    /// Takes a robot off its state machine, to play one clip.
    pub fn play(&mut self, robot: ActorId, clip: &str, rate: f32, fade: f32) -> Result<()> {
        let play = Play::new(self.crowd.clip(self.kind, clip)?).rate(rate).root_motion(RootMotion::Drive);
        self.crowd.actor(robot)?.play(if clip == "death" { play.hold() } else { play }, fade)?;
        Ok(())
    }

    /// Hands it back.
    pub fn release(&mut self, robot: ActorId, fade: f32) -> Result<()> {
        self.crowd.actor(robot)?.enter(self.graph.state("idle")?, fade)?;
        Ok(())
    }
}

#[test]
fn a_robot_that_is_hit_falls_lies_for_five_seconds_and_gets_up() -> Result<()> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut game = Game::new(&device, &queue)?;
    let (robot, head) = (game.robots[0], game.crowd.joint(game.kind, "head")?);
    // Gives how many robots are in each state, and where the first one's neck is.
    let run_to = |game: &mut Game, seconds: f64| -> Result<([usize; 4], DVec3)> {
        let mut encoder = device.create_command_encoder(&Default::default());
        game.crowd.update(&mut encoder, seconds, &[])?;
        queue.submit([encoder.finish()]);
        let states: Vec<_> = game.robots.iter().filter_map(|&robot| game.crowd.status(robot).ok()?.state).collect();
        let counts = ["idle", "patrol", "attack", "dead"].map(|name| states.iter().filter(|it| *it == name).count());
        Ok((counts, game.crowd.joint_transform(robot, head)?.translation))
    };
    let (_, first) = run_to(&mut game, 0.0)?;
    let ([idle, patrol, attack, dead], neck) = run_to(&mut game, 6.0)?;
    assert!(idle.min(patrol).min(attack) > 30 && idle + patrol + attack == 1000 && dead == 0);
    assert!(neck.distance(first) > 1.0, "its patrol has moved it");

    let from_above = |point: DVec3| (point.with_y(10.0), Vec3::NEG_Y);
    let in_front = game.crowd.transform(robot)?.transform_point3(0.4 * DVec3::Z);
    game.fire(from_above(in_front.with_y(0.0) + (in_front - neck).with_y(0.0)))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 0, "a near miss");
    game.fire(from_above(neck))?;
    assert_eq!(run_to(&mut game, 6.0)?.0[3], 1);
    assert!(run_to(&mut game, 6.05)?.1.y > 1.5 && game.crowd.status(robot)?.tracks.len() > 1, "it fades");
    let (_, fallen) = run_to(&mut game, 8.0)?;
    assert!((fallen.y - 0.2).abs() < 0.01, "{fallen}");
    // It is found where it lies, and a second hit doesn't keep it down.
    assert_eq!(game.aim(from_above(fallen)), Some(robot));
    game.fire(from_above(fallen))?;
    assert_eq!((run_to(&mut game, 10.99)?.0[3], game.hits), (1, 1));
    assert!(run_to(&mut game, 11.01)?.1.y < 0.3 && game.crowd.status(robot)?.state.as_deref() == Some("idle"));
    assert!((run_to(&mut game, 11.9)?.1.y - 1.54).abs() < 0.01);
    Ok(())
}
