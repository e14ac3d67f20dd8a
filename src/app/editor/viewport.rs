//! The picture between the panels: its camera, the skeleton, and picking and posing with the pointer.

use egui::{Color32, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui};
use glam::{Affine3A, Vec3};

use super::document::{Document, Part};
use super::gizmo::Gizmo;
use crate::Character;
use crate::app::window::interface::ACTIVE;
use crate::app::window::{controls, overlay};
use crate::asset::Bounds;
use crate::scene::{Body, Camera};

/// How near the pointer must be to a joint or a bone.
const REACH: f32 = 9.0;

pub struct Viewport {
    pub gizmo: Gizmo,
    pub shows_skeleton: bool,
    pub shows_crowd: bool,
    /// As if the picture were the whole window.
    camera: Camera,
    body: Body,
    /// Those that move a mesh, or all if none does.
    drawn: Vec<bool>,
    /// Where on the ground the camera takes the body to be.
    followed: Option<Vec3>,
}

/// A joint in the picture, and its parent if that is drawn too.
type Mark = (usize, Pos2, Option<(usize, Pos2)>);

impl Viewport {
    pub fn new(character: &Character, body: Body) -> Self {
        let joints = &character.skeleton.joints;
        let has_bones = joints.iter().any(|joint| joint.is_bone);
        let drawn = joints.iter().map(|joint| joint.is_bone || !has_bones).collect();
        let target = (Vec3::Y * 0.5 * body.standing.y).into();
        let camera =
            Camera { target, distance: Self::whole(body), yaw: 0.7, pitch: 0.2, lens: crate::scene::Lens::USUAL };
        Self { gizmo: Gizmo::default(), shows_skeleton: true, shows_crowd: false, camera, body, drawn, followed: None }
    }

    /// The distance from which all of a body is seen.
    fn whole(body: Body) -> f32 {
        (2.1 * body.standing.y).max(1.5 * body.size())
    }

    fn to_world(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.body.scale)) * Affine3A::from_translation(self.body.offset)
    }

    /// Each joint at the playhead, in the world.
    fn placed(&self, document: &Document) -> Vec<Affine3A> {
        let placed = document.character().skeleton.to_model_space(&document.pose());
        placed.into_iter().map(|joint| self.to_world() * joint).collect()
    }

    fn middle(&self, placed: &[Affine3A]) -> Vec3 {
        let drawn = placed.iter().zip(&self.drawn).filter(|(_, drawn)| **drawn);
        Bounds::around(drawn.map(|(joint, _)| joint.translation.into())).unwrap_or_default().centre()
    }

    /// Looks at the picked joint. If it does already, or none is picked, it looks at the whole body.
    pub fn focus(&mut self, document: &Document) {
        let placed = self.placed(document);
        let joint = document.picked_joint().map(|joint| placed[joint].translation.as_dvec3());
        (self.camera.target, self.camera.distance) = match joint {
            Some(joint) if joint != self.camera.target => (joint, 0.5 * Self::whole(self.body)),
            _ => (self.middle(&placed).with_y(0.5 * self.body.standing.y).into(), Self::whole(self.body)),
        };
    }

    /// The camera stands back, to see over the crowd.
    pub fn switch_crowd(&mut self) {
        self.shows_crowd ^= true;
        let (farther, pitch) = if self.shows_crowd { (2.4, 0.42) } else { (1.0, 0.2) };
        (self.camera.distance, self.camera.pitch) = (farther * Self::whole(self.body), pitch);
    }

    /// Takes the room that the panels have left, and gives the camera for the whole window.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Camera {
        let (screen, rect) = (ui.ctx().viewport_rect(), ui.available_rect_before_wrap());
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Picture"));
        self.drag(&response, document);
        let is_still = document.transport.previewed.is_none();
        let placed = self.placed(document);
        if is_still && !document.dragging {
            self.follow(self.middle(&placed).with_y(0.0));
        }
        let size = [screen.width(), screen.height()].map(|side| side.max(1.0) as u32);
        let camera = self.centred(screen, rect, size);
        let view = camera.view(size);
        let project = |point: Vec3| overlay::project(&view, screen, point.into());
        let (painter, joints) = (ui.painter_at(rect), &document.character().skeleton.joints);

        let picked = document.picked_joint();
        let place = |joint: usize| Some((joint, project(placed[joint].translation.into())?));
        let is_drawn = |&joint: &usize| is_still && self.shows_skeleton && (self.drawn[joint] || picked == Some(joint));
        let mark = |(joint, at): (usize, Pos2)| (joint, at, joints[joint].parent.filter(is_drawn).and_then(place));
        let marks: Vec<Mark> = (0..joints.len()).filter(is_drawn).filter_map(place).map(mark).collect();
        let hovered = response.hover_pos().and_then(|pointer| nearest(&marks, pointer));
        paint(&painter, &marks, picked, hovered);

        if let Some(joint) = picked.filter(|_| is_still && document.clip().is_some()) {
            let parent = joints[joint].parent.map_or(self.to_world(), |parent| placed[parent]);
            let length = 48.0 / screen.height() * camera.eye().distance(placed[joint].translation.as_dvec3()) as f32;
            let handles = self.gizmo.handles(document.pose()[joint], parent, length, project);
            self.gizmo.paint(&painter, &handles, response.hover_pos());
            let press = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
            if let Some(press) = press.filter(|_| response.is_pointer_button_down_on()) {
                self.gizmo.grip = handles.grip(press);
            }
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let on_handle = document.picked.filter(|_| self.gizmo.grip.is_some());
            document.picked = nearest(&marks, pointer).map(Part::Joint).or(on_handle);
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.gizmo.grip = None;
        }
        camera
    }

    fn drag(&mut self, response: &Response, document: &mut Document) {
        let (camera, drag, size) = (&mut self.camera, response.drag_delta(), self.body.size());
        if response.hovered() {
            camera.distance = (camera.distance * controls::zoom(response)).clamp(0.05 * size, 60.0 * size);
        }
        if let (Some(joint), Some(_)) = (document.picked_joint(), self.gizmo.grip) {
            let travel = response.ctx.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
            if let Some((target, value)) =
                travel.filter(|_| drag != egui::Vec2::ZERO).and_then(|it| self.gizmo.pulled(joint, it))
            {
                document.set(target, value, true);
            }
        } else if response.dragged_by(PointerButton::Primary) {
            controls::turn(camera, drag);
        } else if response.dragged() {
            let right = camera.forward().cross(Vec3::Y).normalize_or_zero();
            let pull = right.cross(camera.forward()) * drag.y - right * drag.x;
            camera.target += (pull * 0.64 * camera.distance / response.rect.height().max(1.0)).as_dvec3();
        }
    }

    /// Keeps up with a clip that travels, but not with one that only sways.
    fn follow(&mut self, middle: Vec3) {
        let followed = self.followed.get_or_insert(Vec3::ZERO);
        let gap = middle - *followed;
        let step = gap - gap.clamp_length_max(0.4 * self.body.size());
        if step.is_finite() {
            *followed += step;
            self.camera.target += step.as_dvec3();
        }
    }

    /// Stands back and aside, so that what would fill the window fills the picture.
    fn centred(&self, screen: Rect, rect: Rect, size: [u32; 2]) -> Camera {
        let mut camera = self.camera;
        camera.distance *= screen.height().max(1.0) / rect.size().min_elem().max(100.0);
        let (_, through) = camera.view(size).ray(overlay::to_view(screen, rect.center()));
        let aside = (through / through.dot(camera.forward()) - camera.forward()) * camera.distance;
        camera.target -= if aside.is_finite() { aside } else { Vec3::ZERO }.as_dvec3();
        camera.target = camera.target.map(|along| along.clamp(-1e8, 1e8));
        camera
    }
}

/// A joint under the pointer, or else the joint that turns a bone under it.
fn nearest(marks: &[Mark], pointer: Pos2) -> Option<usize> {
    let joints = marks.iter().map(|&(joint, at, _)| (joint, at));
    let bones = marks.iter().filter_map(|&(_, to, parent)| {
        let (parent, from) = parent?;
        Some((parent, from.lerp(to, ((pointer - from).dot(to - from) / from.distance_sq(to).max(1.0)).clamp(0.0, 1.0))))
    });
    let best = |points: &mut dyn Iterator<Item = (usize, Pos2)>| {
        let near = points.map(|(joint, at)| (joint, at.distance(pointer))).filter(|&(_, distance)| distance <= REACH);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
    };
    best(&mut { joints }).or_else(|| best(&mut { bones }))
}

fn paint(painter: &Painter, marks: &[Mark], picked: Option<usize>, hovered: Option<usize>) {
    let colour = |joint: usize, plain: Color32| match Some(joint) {
        joint if joint == picked => ACTIVE,
        joint if joint == hovered => Color32::YELLOW,
        _ => plain,
    };
    for &(_, to, parent) in marks {
        parent.into_iter().for_each(|(parent, from)| overlay::line(painter, [from, to], colour(parent, overlay::BONE)));
    }
    for &(joint, at, _) in marks {
        let radius = if [picked, hovered].contains(&Some(joint)) { 4.5 } else { 2.5 };
        painter.circle(at, radius, colour(joint, Color32::WHITE), Stroke::new(0.8, Color32::BLACK));
    }
}
