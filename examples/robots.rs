//! A small game: 1,000 robots of rigid parts, each run by a state machine. Click one to shoot it, or right-click to
//! look into it. Drag to look around, and scroll to zoom.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;
use std::time::Instant;

use throng::asset::{Binding, Clip, Influences, Joint, Material, Mesh, Target, Transform};
use throng::glam::{Affine3A, DVec3, Quat, Vec2, Vec3, vec3};
use throng::graph::{Graph, Play, RootMotion, State, Transition};
use throng::prepare::edit::set_key;
use throng::{ActorId, Character, Crowd, CrowdOptions, KindId, Placement, RenderOptions, Renderer, View, wgpu};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A box on a joint of its own: its name, its parent, the joint's place in that, the box's centre and its size.
type Part = (&'static str, Option<usize>, Vec3, Vec3, Vec3);

const PARTS: [Part; 8] = [
    ("base", None, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO),
    ("body", Some(0), vec3(0.0, 0.8, 0.0), vec3(0.0, 0.35, 0.0), vec3(0.6, 0.7, 0.4)),
    ("head", Some(1), vec3(0.0, 0.74, 0.0), vec3(0.0, 0.16, 0.0), vec3(0.36, 0.32, 0.34)),
    ("visor", Some(2), vec3(0.0, 0.19, 0.17), Vec3::ZERO, vec3(0.28, 0.09, 0.05)),
    ("left arm", Some(1), vec3(0.4, 0.6, 0.0), vec3(0.0, -0.28, 0.0), vec3(0.16, 0.72, 0.18)),
    ("right arm", Some(1), vec3(-0.4, 0.6, 0.0), vec3(0.0, -0.28, 0.0), vec3(0.16, 0.72, 0.18)),
    ("left leg", Some(1), vec3(0.17, 0.0, 0.0), vec3(0.0, -0.4, 0.0), vec3(0.22, 0.8, 0.26)),
    ("right leg", Some(1), vec3(-0.17, 0.0, 0.0), vec3(0.0, -0.4, 0.0), vec3(0.22, 0.8, 0.26)),
];

fn robot() -> Result<Character> {
    let mut robot = Character::default();
    robot.materials = vec![Material::default(); 2];
    robot.materials[1].emissive = vec3(2.0, 0.5, 0.1);
    for (joint, (name, parent, translation, centre, size)) in PARTS.into_iter().enumerate() {
        robot.skeleton.joints.push(Joint::new(name, parent, Transform { translation, ..Transform::IDENTITY }));
        robot.bindings.push(Binding { joint, inverse_bind: Affine3A::IDENTITY });
        let mut mesh = Mesh::default();
        let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        mesh.positions = (0..8).map(|bits| centre + size * corner(bits)).collect();
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        mesh.indices = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
        (mesh.influences, mesh.material) = (vec![Influences::rigid(joint as u16); 8], usize::from(name == "visor"));
        robot.meshes.extend(parent.map(|_| mesh));
    }
    let (pitch, yaw) = (Quat::from_rotation_x, Quat::from_rotation_y);
    robot.clips = vec![
        clip("idle", 3.0, |phase, pose| pose[2].rotation = yaw(0.7 * (TAU * phase).sin()))?,
        // The base walks an eighth of a circle. As root motion, that takes each robot round its beat.
        clip("patrol", 1.2, |phase, pose| {
            pose[0].rotation = yaw(TAU * phase / 8.0);
            pose[0].translation = 1.3 * (Vec3::X - pose[0].rotation * Vec3::X);
            for (limb, swing) in [(4, -0.5), (5, 0.5), (6, 0.35), (7, -0.35)] {
                pose[limb].rotation = pitch(swing * (TAU * phase).sin());
            }
        })?,
        clip("attack", 1.5, |phase, pose| {
            let (raised, recoil) = ((8.0 * phase.min(1.0 - phase)).min(1.0), (4.0 * TAU * phase).sin());
            pose[4].rotation = pitch(-raised * (FRAC_PI_2 + 0.2 * recoil));
            pose[5].rotation = pitch(-raised * (FRAC_PI_2 - 0.2 * recoil));
        })?,
        clip("death", 0.8, |phase, pose| {
            let fall = FRAC_PI_2 * phase * phase;
            pose[1].rotation = pitch(-fall);
            pose[1].translation = pitch(-fall) * pose[1].translation + Vec3::Y * 0.2 * fall.sin();
            pose[4].rotation = Quat::from_rotation_z(fall);
        })?,
    ];
    Ok(robot)
}

/// Keys the poses that a function makes of the rest pose, for phases from 0 to 1.
fn clip(name: &str, seconds: f32, animate: impl Fn(f32, &mut [Transform])) -> Result<Clip> {
    let mut clip = Clip::new(name, Vec::new());
    clip.end = seconds;
    for phase in (0..=32_u8).map(|key| f32::from(key) / 32.0) {
        let mut pose = PARTS.map(|(_, _, translation, ..)| Transform { translation, ..Transform::IDENTITY });
        animate(phase, &mut pose);
        for (joint, local) in pose.iter().enumerate() {
            set_key(&mut clip, Target::Translation(joint), phase * seconds, local.translation.extend(0.0))?;
            set_key(&mut clip, Target::Rotation(joint), phase * seconds, local.rotation.into())?;
        }
    }
    Ok(clip)
}

/// The whole game. It needs no window, and no code of its own runs for a robot that nobody shoots.
struct Game {
    crowd: Crowd,
    graph: Graph,
    kind: KindId,
    robots: Vec<ActorId>,
    /// What the panel shows and sets: an index into `robots`, a rate, and the seconds of a fade.
    chosen: (usize, f32, f32),
}

impl Game {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let robot = robot()?;
        let graph = Graph::builder(&robot)
            .state("idle", State::clip("idle"))
            .state("patrol", State::clip("patrol").root_motion(RootMotion::Drive))
            .state("attack", State::clip("attack").hold())
            .state("dead", State::clip("death").hold())
            .transition(Transition::new("idle", "patrol").at_end())
            .transition(Transition::new("patrol", "attack").after(4.0).at_end())
            .transition(Transition::new("attack", "idle").at_end())
            .transition(Transition::new("dead", "idle").after(5.0).fade(0.8))
            .build()?;
        let mut crowd = Crowd::new(device, queue, CrowdOptions::default())?;
        let kind = crowd.add_character_with_graph(&robot, &graph)?;
        let (mut dice, mut robots) = (fastrand::Rng::with_seed(1), Vec::new());
        for index in 0..1000 {
            let at = 3.5 * DVec3::new(f64::from(index % 40 - 20), 0.0, f64::from(index / 40 - 12));
            let robot = crowd.spawn(kind, Placement::at(at).yaw(TAU * dice.f32()))?;
            let state = graph.state(["idle", "patrol", "attack"][dice.usize(..3)])?;
            let tint = vec3(0.1, 0.25, 0.6).lerp(vec3(0.8, 0.5, 0.1), dice.f32());
            let mut actor = crowd.actor(robot)?;
            actor.enter(state, 0.0)?.set_phase(dice.f32())?.set_rate(0.8 + 0.4 * dice.f32())?.set_tint(Some(tint))?;
            robots.push(robot);
        }
        Ok(Self { crowd, graph, kind, robots, chosen: (0, 1.0, 0.3) })
    }

    /// Has the panel show the first robot along a ray. The ray is tested against its parts, as they are posed.
    fn choose(&mut self, (origin, direction): (DVec3, Vec3)) -> Option<ActorId> {
        let hit = self.crowd.cast_ray(origin, direction)?;
        self.chosen.0 = self.robots.iter().position(|&robot| robot == hit.actor)?;
        Some(hit.actor)
    }

    fn fire(&mut self, ray: (DVec3, Vec3)) -> Result<()> {
        if let Some(robot) = self.choose(ray)
            && self.crowd.status(robot)?.state.as_deref() != Some("dead")
        {
            self.crowd.actor(robot)?.enter(self.graph.state("dead")?, 0.15)?;
        }
        Ok(())
    }

    fn panel(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let (index, rate, fade) = &mut self.chosen;
        ui.label("Click to fire. Right-click to choose a robot.");
        ui.add(egui::Slider::new(index, 0..=self.robots.len() - 1).text("Robot"));
        let robot = self.robots[*index];
        let status = self.crowd.status(robot)?;
        ui.heading(status.state.as_deref().unwrap_or("playing your clip"));
        ui.add(egui::Slider::new(fade, 0.0..=2.0).text("Fade"));
        if ui.add(egui::Slider::new(rate, -3.0..=3.0).text("Rate")).changed() {
            self.crowd.actor(robot)?.set_rate(*rate)?;
        }
        let names = ["idle", "patrol", "attack", "death"];
        let clicked = ui.horizontal(|ui| names.map(|name| ui.button(name).clicked().then_some(name))).inner;
        for name in clicked.into_iter().flatten() {
            let play = Play::new(self.crowd.clip(self.kind, name)?).rate(*rate).root_motion(RootMotion::Drive);
            self.crowd.actor(robot)?.play(if name == "death" { play.hold() } else { play }, *fade)?;
        }
        if ui.button("Back to its state machine").clicked() {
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
