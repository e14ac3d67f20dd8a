//! The camera, the gun, and the panel for one robot.

use egui::{Color32, ProgressBar, Sense, Slider, Stroke, Ui};
use throng::View;
use throng::glam::{DVec3, Quat, Vec2, Vec3};

use crate::Result;
use crate::game::{CLIPS, Game};

pub struct Controls {
    yaw: f32,
    pitch: f32,
    pub distance: f32,
    /// The index of the robot that the panel is about.
    chosen: usize,
    rate: f32,
    fade: f32,
    /// Where the last shot went, and when.
    shot: Option<(egui::Pos2, f64)>,
}

impl Controls {
    pub fn new() -> Self {
        Self { yaw: 0.3, pitch: 0.4, distance: 16.0, chosen: 0, rate: 1.0, fade: 0.3, shot: None }
    }

    pub fn camera(&self, size: [u32; 2]) -> View {
        let eye = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::Z * self.distance;
        View::perspective(eye.into(), DVec3::Y, 0.7, size, 0.1)
    }

    /// `camera` is the one that the user has been looking through.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, camera: &View) -> Result<()> {
        let stage = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        let stage = stage.on_hover_cursor(egui::CursorIcon::Crosshair);
        let (middle, half) = (stage.rect.center(), stage.rect.size() / 2.0 * egui::vec2(1.0, -1.0));
        let (now, scroll) = ui.input(|input| (input.time, input.smooth_scroll_delta.y));
        if let Some(pointer) = stage.interact_pointer_pos().filter(|_| stage.clicked() || stage.secondary_clicked()) {
            let ray = camera.ray(Vec2::from_array(((pointer - middle) / half).into()));
            let robot = if stage.clicked() { game.fire(ray)? } else { game.aim(ray) };
            self.shot = stage.clicked().then_some((pointer, now));
            self.chosen = game.robots.iter().position(|&other| Some(other) == robot).unwrap_or(self.chosen);
        }
        self.yaw -= 0.005 * stage.drag_delta().x;
        self.pitch = (self.pitch + 0.005 * stage.drag_delta().y).clamp(0.1, 1.5);
        self.distance = (self.distance * (-0.002 * scroll).exp()).clamp(4.0, 150.0);

        if let Some((at, then)) = self.shot {
            let age = (4.0 * (now - then) as f32).min(1.0);
            ui.painter().circle_stroke(at, 6.0 + 30.0 * age, Stroke::new(6.0 * (1.0 - age), Color32::YELLOW));
        }
        if let Some(at) = camera.project(game.crowd.placement(game.robots[self.chosen])?.position + 2.3 * DVec3::Y) {
            let at = middle + half * egui::vec2(at.x, at.y);
            ui.painter().circle(at, 6.0, Color32::RED, Stroke::new(1.5, Color32::WHITE));
        }
        let panel = egui::Window::new("Robots").default_width(240.0).resizable(false);
        panel.show(ui.ctx(), |ui| self.panel(ui, game)).and_then(|panel| panel.inner).unwrap_or(Ok(()))
    }

    fn panel(&mut self, ui: &mut Ui, game: &mut Game) -> Result<()> {
        ui.label("Click to fire. Right-click to choose a robot.");
        ui.label(format!("Hits: {}", game.hits));
        ui.separator();
        ui.add(Slider::new(&mut self.chosen, 0..=game.robots.len() - 1).text("Robot"));
        let robot = game.robots[self.chosen];
        let status = game.crowd.status(robot)?;
        ui.heading(status.state.as_deref().unwrap_or("playing your clip"));
        ui.add(Slider::new(&mut self.fade, 0.0..=2.0).text("Fade"));
        if ui.add(Slider::new(&mut self.rate, -3.0..=3.0).text("Rate")).changed() {
            game.crowd.actor(robot)?.set_rate(self.rate)?;
        }
        let clicked = ui.horizontal(|ui| CLIPS.map(|clip| ui.button(clip).clicked().then_some(clip))).inner;
        clicked.into_iter().flatten().try_for_each(|clip| game.play(robot, clip, self.rate, self.fade))?;
        if ui.add_enabled(status.state.is_none(), egui::Button::new("Back to its state machine")).clicked() {
            game.release(robot, self.fade)?;
        }
        for track in status.tracks {
            let text = format!("{}: phase {:.2}, rate {:.2}", track.clip.unwrap_or_default(), track.phase, track.rate);
            ui.add(ProgressBar::new(track.weight).text(text));
        }
        Ok(())
    }
}
