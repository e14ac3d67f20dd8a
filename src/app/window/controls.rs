//! Moves the camera with the mouse and W, A, S and D.

use egui::{Key, PointerButton, Response};
use glam::{DVec3, Vec3};

use crate::Crowd;
use crate::scene::{Camera, Extent, Shot};

/// Radians for each point that the pointer moves.
const TURN: f32 = 0.005;
const STEEPEST: f32 = 1.5;

pub struct Controls {
    /// Over level ground.
    camera: Camera,
    /// What moves the camera until the user takes over.
    shot: Shot,
    taken_over: bool,
}

impl Controls {
    pub fn new(shot: Shot, extent: Extent) -> Self {
        Self { camera: shot.camera(extent, 0.0), shot, taken_over: false }
    }

    /// `stage` is the pointer's doings outside the panels, and `step` the frame's length in seconds.
    pub fn update(&mut self, stage: &Response, extent: Extent, step: f32, seconds: f64) {
        let zoom = zoom(stage);
        let zooms = stage.hovered() && zoom != 1.0;
        let flies = stage.is_pointer_button_down_on() && stage.ctx.input(|input| input.pointer.secondary_down());
        self.taken_over |= zooms || flies || stage.dragged();
        if !self.taken_over {
            self.camera = self.shot.camera(extent, seconds);
        }
        let (camera, drag) = (&mut self.camera, stage.drag_delta());
        if zooms {
            camera.distance = (camera.distance * zoom).clamp(0.3 * extent.size, 8.0 * (extent.radius + extent.size));
        }
        if flies {
            let eye = camera.eye();
            turn(camera, 0.5 * drag);
            camera.target += eye - camera.eye() + (flight(stage, camera) * step).as_dvec3();
            keep_above(camera, 0.0, extent);
        } else if stage.dragged_by(PointerButton::Primary) {
            turn(camera, drag);
        } else if stage.dragged_by(PointerButton::Middle) {
            let ahead = camera.forward().with_y(0.0).normalize_or_zero();
            let pull = ahead * drag.y - ahead.cross(Vec3::Y) * drag.x;
            camera.target += (pull * camera.distance / stage.rect.height().max(1.0)).as_dvec3();
        }
    }

    /// Hands the camera back to its shot.
    pub fn go_home(&mut self) {
        self.taken_over = false;
    }

    /// Takes over from the shot, and eases the camera's target towards a point.
    pub fn follow(&mut self, point: DVec3, step: f32) {
        self.taken_over = true;
        self.camera.target = point.lerp(self.camera.target, f64::from(-4.0 * step).exp());
    }

    /// The camera, lifted by the crowd's ground and never under it.
    pub fn camera(&self, crowd: &Crowd, extent: Extent) -> Camera {
        let mut camera = self.camera;
        camera.target.y += f64::from(crowd.ground_height(camera.target));
        let ground = crowd.ground_height(camera.eye());
        keep_above(&mut camera, ground, extent);
        camera
    }
}

fn keep_above(camera: &mut Camera, ground: f32, extent: Extent) {
    camera.target.y += (f64::from(ground - extent.depth() + 0.1 * extent.size) - camera.eye().y).max(0.0);
}

/// What the wheel or a pinch multiplies the camera's distance by in this frame.
pub fn zoom(stage: &Response) -> f32 {
    stage.ctx.input(|input| (-0.002 * input.smooth_scroll_delta.y).exp() / input.zoom_delta())
}

pub fn turn(camera: &mut Camera, drag: egui::Vec2) {
    camera.yaw -= TURN * drag.x;
    camera.pitch = (camera.pitch + TURN * drag.y).clamp(-STEEPEST, STEEPEST);
}

/// The velocity that the held keys ask for.
fn flight(stage: &Response, camera: &Camera) -> Vec3 {
    let (forward, right) = (camera.forward(), camera.forward().cross(Vec3::Y).normalize_or_zero());
    stage.ctx.input(|input| {
        let ways = [(Key::W, forward), (Key::S, -forward), (Key::D, right), (Key::A, -right)];
        let way: Vec3 = ways.into_iter().filter(|&(key, _)| input.key_down(key)).map(|(_, way)| way).sum();
        way * camera.distance * if input.modifiers.shift { 3.0 } else { 0.7 }
    })
}
