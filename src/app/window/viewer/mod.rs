//! One frame of the window: take the input, move and draw the scene, and lay the panels over it.

#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use egui::{Response, Sense, Ui};
use glam::DVec3;

use super::Show;
use super::arrivals::Arrivals;
use super::clock::{Clock, LONGEST_STEP, Stopwatch};
use super::controls::Controls;
use super::effects::{Effect, Effects};
use super::keys::{self, Action, Panel};
use super::overlay::{self, Overlay};
use super::panels::{self, EventLog, Notices, Overview};
use super::pilot::{Order, Pilot};
use super::posing::Posing;
use super::recorder::{Recorder, keep_still};
use crate::View;
use crate::app::flags::scene::SceneFlags;
use crate::offscreen::{Canvas, Gpu};
use crate::scene::{Budget, Member, Model, Moment, Scene, Shot, Subject};

/// What a software adapter can draw several times a second.
const SOFTWARE: Budget = Budget { actors: 300, triangles: 160_000 };
/// Drivers reset a GPU that spends 2 s on a frame. With shadows each triangle is drawn up to four times, and this leaves
/// that time to one that draws 100 million a second.
const MOST_FULL_TRIANGLES: usize = 50_000_000;
/// How many of the nearest actors get skeletons, reach for targets and log their events.
const FEATURED: usize = 12;
/// The host hears where the walkers are in every frame. Past this many, it does only while something needs that.
const ALWAYS_RECALLED: usize = 10_000;

pub struct Viewer {
    quitting: bool,
    scene: Scene,
    canvas: Canvas,
    controls: Controls,
    posing: Posing,
    effects: Effects,
    pilot: Pilot,
    shadows: bool,
    shown: HashSet<Panel>,
    overview: Overview,
    notices: Notices,
    log: EventLog,
    /// That of the last frame, which is the one that the user sees.
    view: View,
    clock: Clock,
    arrivals: Arrivals,
    recorder: Option<Recorder>,
    /// Whether this frame is to be kept as a still.
    keeps: bool,
    arguments: SceneFlags,
    stopwatch: Stopwatch,
    /// Whether a panel had the keyboard in the last frame.
    typing: bool,
}

impl Viewer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, models: &[Model], arguments: &SceneFlags) -> Result<Self> {
        let budget = if gpu.is_software() { SOFTWARE } else { Budget::GPU };
        let mut scene = arguments.scene(gpu, models, budget)?;
        let controls = Controls::new(arguments.camera.clone().unwrap_or(Shot::Orbit), scene.extent());
        Ok(Self {
            quitting: false,
            canvas: Canvas::for_window(gpu, format, &scene.crowd, scene.light().lights())?,
            posing: Posing::new(arguments.casting.mode, arguments.casting.lod),
            effects: Effects::new(&mut scene)?,
            pilot: Pilot::default(),
            shadows: true,
            shown: HashSet::new(),
            overview: Overview::new(gpu, scene.members.len(), budget.actors),
            notices: Notices::default(),
            log: EventLog::default(),
            view: controls.camera(&scene.crowd, scene.extent()).view([1, 1]),
            clock: Clock::default(),
            arrivals: Arrivals::new(arguments, budget),
            recorder: None,
            keeps: false,
            arguments: arguments.clone(),
            stopwatch: Stopwatch::default(),
            typing: false,
            controls,
            scene,
        })
    }
}

impl Show for Viewer {
    fn quitting(&self) -> bool {
        self.quitting
    }

    fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()> {
        if !gpu.is_stand_in() {
            self.notices.add("The graphics device was lost. The crowd goes on with a new one".to_owned());
        }
        // Dropping a recorder finishes its file.
        self.recorder = None;
        self.posing.forget_readback();
        self.arrivals.restart();
        self.canvas.rebuild(gpu, format, &mut self.scene.crowd)?;
        self.scene.follow_crowd_to_its_device();
        Ok(())
    }

    fn title(&self) -> String {
        format!("throng: {}, {}", self.scene.headcount(), self.posing.name())
    }

    /// What the user asks for and can't have becomes a notice. Only a frame that can't be drawn is an error.
    fn frame(&mut self, gpu: &Gpu, ui: &mut Ui, target: &wgpu::TextureView) -> Result<()> {
        let start = Instant::now();
        let elapsed = self.stopwatch.lap();
        let step = elapsed.unwrap_or(0.0).min(LONGEST_STEP);
        let dropped = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if let Some(arrived) = self.arrivals.poll(gpu, dropped) {
            let adopted = arrived.and_then(|scene| self.adopt(gpu, scene));
            self.notices.report(adopted);
        }
        self.clock.tick(if self.recorder.is_some() { Recorder::STEP } else { step });
        let stage = ui.interact(ui.ctx().viewport_rect(), egui::Id::unique("stage"), Sense::CLICK | Sense::DRAG);
        // Newcomers must have their places before any can be picked.
        self.scene.advance(self.clock.seconds)?;
        let size = [target.texture().width(), target.texture().height()];
        self.take_input(gpu, size, &stage, step);

        let camera = self.controls.camera(&self.scene.crowd, self.scene.extent());
        self.view = camera.view(size);
        let featured = self.featured();
        let is_pointing = stage.is_pointer_button_down_on() && !stage.dragged();
        if self.scene.members.len() <= ALWAYS_RECALLED || is_pointing || self.needs_places() {
            self.scene.recall();
        }
        let directed = self.direct(&featured);
        self.notices.report(directed);
        self.canvas.profiler.is_shown = self.shown.contains(&Panel::Profile);
        let mut encoder = gpu.encoder();
        let moment = Moment { shadows: self.shadows, ..Moment::new(self.clock.seconds, camera) };
        self.scene.direct(&moment)?;
        self.scene.draw(&mut encoder, (&mut self.canvas, target), moment)?;
        self.posing.after_update(&self.scene.crowd)?;
        let commands = encoder.finish();
        self.overview.record(elapsed, start.elapsed().as_secs_f32());
        gpu.submit(commands)?;

        self.draw_overlay(ui, &stage, &featured)?;
        self.show_panels(ui.ctx());
        if let Some(Err(error)) = self.recorder.as_mut().map(|recorder| recorder.add(gpu, &mut self.scene, moment)) {
            self.recorder = None;
            self.notices.report(Err(error));
        }
        if std::mem::take(&mut self.keeps) {
            let kept = keep_still(gpu, &mut self.scene, moment, size, None).map(|wrote| self.notices.add(wrote));
            self.notices.report(kept);
        }
        self.typing = ui.ctx().egui_wants_keyboard_input();
        Ok(())
    }
}

impl Viewer {
    /// Shows another scene from its start, with the window's first settings.
    fn adopt(&mut self, gpu: &Gpu, mut scene: Scene) -> Result<()> {
        let canvas = Canvas::for_window(gpu, self.canvas.format(), &scene.crowd, scene.light().lights())?;
        self.recorder.iter_mut().try_for_each(|recorder| recorder.turn_to(gpu, &mut scene))?;
        (self.effects, self.canvas) = (Effects::new(&mut scene)?, canvas);
        self.controls = Controls::new(self.arguments.camera.clone().unwrap_or(Shot::Orbit), scene.extent());
        self.posing = Posing::new(self.arguments.casting.mode, self.arguments.casting.lod);
        (self.pilot, self.log, self.clock) = Default::default();
        self.notices.add(format!("Loaded {}", scene.name(0)));
        self.scene = scene;
        Ok(())
    }

    fn take_input(&mut self, gpu: &Gpu, size: [u32; 2], stage: &Response, step: f32) {
        self.controls.update(stage, self.scene.extent(), step, self.clock.seconds);
        if let Some(pointer) = stage.interact_pointer_pos().filter(|_| stage.clicked()) {
            let index = self.scene.member_at(&self.view, overlay::to_view(stage.rect, pointer));
            self.notices.report(self.pilot.pick(&mut self.scene, index));
            self.pilot.followed = true;
        }
        for action in if self.typing { Vec::new() } else { stage.ctx.input(keys::actions) } {
            let acted = self.act(gpu, size, action);
            self.notices.report(acted);
        }
        if let Some(member) = self.pilot.member(&self.scene).filter(|_| self.pilot.drives || self.pilot.followed) {
            let middle = self.scene.crowd.placement(member.actor).map_or(0.0, |it| it.position.y)
                + f64::from(0.5 * self.scene.extent().height);
            self.controls.follow(self.position(&member).with_y(middle), step);
        }
    }

    fn act(&mut self, gpu: &Gpu, size: [u32; 2], action: Action) -> Result<()> {
        match action {
            Action::LoseDevice => gpu.lose(),
            Action::Quit => self.quitting = true,
            Action::Home => {
                self.pilot.followed = false;
                self.controls.go_home();
            }
            Action::Time(timing) => self.clock.obey(timing),
            Action::Detail => {
                self.posing.cycle_detail(&mut self.scene.crowd)?;
                self.limit_detail()?;
            }
            Action::Stream => {
                self.pick_someone()?;
                self.notices.add(self.pilot.stream(&mut self.scene)?);
            }
            Action::Record => match self.recorder.take() {
                Some(mut recorder) => self.notices.add(recorder.finish()?),
                None => self.recorder = Some(Recorder::start(gpu, &mut self.scene, size)?),
            },
            Action::Keep => self.keeps = true,
            Action::Shadows => self.shadows = !self.shadows,
            Action::Packing => self.posing.switch_packing(&mut self.scene.crowd)?,
            Action::Posing => self.posing.cycle(&mut self.scene.crowd),
            Action::Show(panel) => {
                if !self.shown.remove(&panel) {
                    self.shown.insert(panel);
                }
            }
            Action::Switch(effect) => {
                self.effects.switch(&mut self.scene, effect)?.into_iter().for_each(|excuse| self.notices.add(excuse));
            }
            Action::Steer(order) => {
                if order != Order::Dismiss {
                    self.pick_someone()?;
                }
                self.pilot.obey(&mut self.scene, order)?;
            }
        }
        Ok(())
    }

    /// Goes on from `off` to the next preset, if the full meshes are too many.
    fn limit_detail(&mut self) -> Result<()> {
        if self.scene.crowd.lod().mesh_error > 0.0 {
            return Ok(());
        }
        let triangles: usize = self.scene.members.iter().map(|member| self.scene.roles[member.role].triangles).sum();
        if triangles > MOST_FULL_TRIANGLES {
            let millions = triangles / 1_000_000;
            self.notices
                .add(format!("Detail can't be off for this crowd: {millions} million triangles could stall the GPU"));
            self.posing.cycle_detail(&mut self.scene.crowd)?;
        }
        Ok(())
    }

    /// Everything that must be said to the crowd before its update.
    fn direct(&mut self, featured: &[Member]) -> Result<()> {
        if self.posing.compares() || self.shown.contains(&Panel::Graph) {
            self.pick_someone()?;
        }
        let picked = self.pilot.member(&self.scene).map(|member| member.actor);
        self.posing.before_update(&mut self.scene.crowd, picked)?;
        self.log.listen(&mut self.scene.crowd, if self.shown.contains(&Panel::Events) { featured } else { &[] });
        self.effects.update(&mut self.scene, self.view.eye(), featured, self.clock.seconds)
    }

    /// If nobody is picked, picks a near actor in the middle of the picture.
    fn pick_someone(&mut self) -> Result<()> {
        if self.pilot.picked().is_some() {
            return Ok(());
        }
        let index = self.nearest(0.45, 1).first().copied().unwrap_or(0);
        self.pilot.pick(&mut self.scene, Some(index))
    }

    fn features(&self) -> bool {
        let panels = [Panel::Skeletons, Panel::Events].iter().any(|panel| self.shown.contains(panel));
        panels || self.effects.is_on(Effect::Look) || self.effects.is_on(Effect::Ik)
    }

    fn needs_places(&self) -> bool {
        self.features() || self.pilot.picked().is_some()
    }

    /// The picked actor and the nearest in sight. Finding them visits everybody, so it is done only if they are needed.
    fn featured(&self) -> Vec<Member> {
        let mut indices = if self.features() { self.nearest(1.0, FEATURED) } else { Vec::new() };
        indices.extend(self.pilot.picked().filter(|picked| !indices.contains(picked)));
        indices.into_iter().filter_map(|index| self.scene.members.get(index).copied()).collect()
    }

    /// The nearest members of those within a share of the way from the picture's middle to its edges.
    fn nearest(&self, share: f32, count: usize) -> Vec<usize> {
        let middle = DVec3::Y * f64::from(0.5 * self.scene.extent().height);
        let distance = |(index, member)| {
            let point = self.position(member) + middle;
            let in_sight = self.view.project(point)?.abs().max_element() < share;
            in_sight.then(|| (point.distance(self.view.eye()), index))
        };
        let mut seen: Vec<(f64, usize)> = self.scene.members.iter().enumerate().filter_map(distance).collect();
        seen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        seen.into_iter().take(count).map(|(_, index)| index).collect()
    }

    fn position(&self, member: &Member) -> DVec3 {
        self.scene.crowd.transform(member.actor).map_or(DVec3::ZERO, |transform| transform.translation)
    }

    fn draw_overlay(&self, ui: &Ui, stage: &Response, featured: &[Member]) -> Result<()> {
        let overlay = Overlay { painter: ui.painter(), view: self.view, rect: stage.rect, scene: &self.scene };
        if self.shown.contains(&Panel::Skeletons) {
            featured.iter().try_for_each(|member| overlay.skeleton(member, &self.effects))?;
            overlay.targets(&self.effects);
        }
        let words = self.posing.compares().then(|| "on the GPU".to_owned());
        self.pilot.member(&self.scene).map_or(Ok(()), |member| overlay.mark(&member, words))
    }

    fn show_panels(&mut self, context: &egui::Context) {
        let effects = Effect::ALL.into_iter().filter(|&effect| self.effects.is_on(effect)).map(Effect::name);
        let busy = [
            (self.pilot.drives, "root drive"),
            (self.recorder.is_some(), "recording"),
            (self.arrivals.is_loading(), "loading"),
        ];
        let busy = busy.into_iter().filter_map(|(is_on, name)| is_on.then_some(name));
        let switches: Vec<&str> = effects.chain(busy).chain(self.clock.switches()).collect();
        if let Some(actors) = self.overview.show(context, &self.scene, &self.posing, &switches) {
            let resized = self.resize(actors);
            self.notices.report(resized);
        }
        if self.shown.contains(&Panel::Help) {
            panels::help(context);
        }
        if self.shown.contains(&Panel::Profile) {
            panels::profile(context, self.canvas.profiler.latest.as_ref());
        }
        if self.shown.contains(&Panel::Graph) {
            self.notices.report(panels::graph(context, &mut self.scene, &mut self.pilot));
        }
        if self.shown.contains(&Panel::Events) {
            self.log.show(context, &self.scene);
        }
        self.notices.show(context);
    }

    fn resize(&mut self, actors: usize) -> Result<()> {
        let before = self.scene.members.len();
        if self.pilot.picked().is_some_and(|picked| picked >= actors) {
            self.pilot.pick(&mut self.scene, None)?;
        }
        self.scene.resize(actors)?;
        self.limit_detail()?;
        self.effects.welcome(&mut self.scene, before)
    }
}
