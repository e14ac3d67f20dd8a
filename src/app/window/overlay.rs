//! Lines over the crowd: skeletons, look rays, IK targets, and the mark of the picked actor.

use anyhow::Result;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke};
use glam::{DVec3, Vec2};

use super::effects::{Effect, Effects};
use super::interface::ACTIVE;
use crate::View;
use crate::scene::{Member, Scene, Subject};

pub const BONE: Color32 = Color32::from_rgb(90, 255, 200);
const RAY: Color32 = Color32::from_rgb(255, 230, 60);
const TARGET: Color32 = Color32::from_rgb(255, 70, 160);
const OUTLINE: Color32 = Color32::from_black_alpha(170);

pub struct Overlay<'a> {
    pub painter: &'a Painter,
    pub view: View,
    /// Where the picture is, in egui's points.
    pub rect: Rect,
    pub scene: &'a Scene,
}

/// A point of a picture that fills `rect`, in the terms of [`View::project`].
pub fn to_view(rect: Rect, point: Pos2) -> Vec2 {
    let from_centre = (point - rect.center()) / (rect.size() / 2.0);
    Vec2::new(from_centre.x, -from_centre.y)
}

/// Where a point of the world is in a picture that fills `rect`, unless it is far outside.
pub fn project(view: &View, rect: Rect, point: DVec3) -> Option<Pos2> {
    let at = view.project(point).filter(|at| at.abs().max_element() < 8.0)?;
    Some(rect.center() + egui::vec2(at.x, -at.y) * rect.size() / 2.0)
}

/// Points down at an actor, and gives the room that this takes.
pub fn arrowhead(painter: &Painter, tip: Pos2) -> Rect {
    let corners = [tip, tip + egui::vec2(-8.0, -13.0), tip + egui::vec2(8.0, -13.0)];
    painter.add(Shape::convex_polygon(corners.into(), ACTIVE, Stroke::new(1.0, OUTLINE)));
    Rect::from_points(&corners)
}

/// One that shows on any background.
pub fn line(painter: &Painter, ends: [Pos2; 2], colour: Color32) {
    painter.line_segment(ends, Stroke::new(3.0, OUTLINE));
    painter.line_segment(ends, Stroke::new(1.5, colour));
}

impl Overlay<'_> {
    /// The joints that move any skin, and where the head points while it looks.
    pub fn skeleton(&self, member: &Member, effects: &Effects) -> Result<()> {
        let (crowd, kit) = (&self.scene.crowd, &effects.kits[member.role]);
        let skeleton = &crowd.character(self.scene.roles[member.role].kind)?.skeleton;
        let (placed, to_world) = (skeleton.to_model_space(&crowd.pose(member.actor)?), crowd.transform(member.actor)?);
        let position = |joint: usize| to_world.transform_point3(placed[joint].translation.as_dvec3());
        for &(parent, joint) in &kit.bones {
            self.line(position(parent), position(joint), BONE);
            self.dot(position(joint), 1.8, Color32::WHITE);
        }
        if let (Ok(gaze), true) = (&kit.gaze, effects.is_on(Effect::Look)) {
            let (head, axis) = gaze.eye();
            let along = to_world.transform_vector3(placed[head].transform_vector3(axis).into()).normalize_or_zero();
            self.line(position(head), position(head) + along * f64::from(0.6 * self.scene.extent().size), RAY);
        }
        for leg in kit.legs.iter().flatten().filter(|_| effects.is_on(Effect::Ik)) {
            let foot = position(leg.joints()[2]);
            self.dot(foot.with_y(crowd.ground_height(foot).into()), 3.0, RAY);
        }
        Ok(())
    }

    pub fn targets(&self, effects: &Effects) {
        effects.reaches.iter().for_each(|&(.., target)| self.dot(target, 4.5, TARGET));
    }

    /// An arrowhead over a member, with any words above that.
    pub fn mark(&self, member: &Member, words: Option<String>) -> Result<()> {
        let body = self.scene.roles[member.role].abilities.body;
        let top = DVec3::Y * f64::from(1.08 * body.standing.y / body.scale) - body.offset.as_dvec3();
        let Some(tip) = self.project(self.scene.crowd.transform(member.actor)?.transform_point3(top)) else {
            return Ok(());
        };
        arrowhead(self.painter, tip);
        if let Some(words) = words {
            let words = self.painter.layout_no_wrap(words, FontId::proportional(13.0), Color32::WHITE);
            let rect = Align2::CENTER_BOTTOM.anchor_size(tip - egui::vec2(0.0, 19.0), words.size());
            self.painter.rect_filled(rect.expand(3.0), 3.0, OUTLINE);
            self.painter.galley(rect.min, words, Color32::WHITE);
        }
        Ok(())
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        project(&self.view, self.rect, point)
    }

    fn line(&self, from: DVec3, to: DVec3, colour: Color32) {
        if let Some(ends) = self.project(from).zip(self.project(to)) {
            line(self.painter, ends.into(), colour);
        }
    }

    fn dot(&self, point: DVec3, radius: f32, colour: Color32) {
        if let Some(at) = self.project(point) {
            self.painter.circle(at, radius, colour, Stroke::new(0.8, OUTLINE));
        }
    }
}
