//! Handles on the picked joint that move, turn or scale it along one axis.
//!
//! transform-gizmo-egui 0.11 is for egui 0.36, so it can't be used here.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2};
use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::asset::{Target, Transform};

const COLOURS: [Color32; 3] =
    [Color32::from_rgb(245, 70, 80), Color32::from_rgb(110, 220, 60), Color32::from_rgb(60, 140, 255)];
/// How near the pointer must be to a handle.
const REACH: f32 = 7.0;
const RING_POINTS: u8 = 96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Move,
    #[default]
    Turn,
    Scale,
}

#[derive(Default)]
pub struct Gizmo {
    pub tool: Tool,
    pub grip: Option<Grip>,
}

/// A handle that is held.
#[derive(Clone, Copy)]
pub struct Grip {
    axis: usize,
    /// The joint as it was.
    local: Transform,
    /// The pointer's travel, dotted with this, is how far the joint has gone: in its parent's units, in radians, or as
    /// the logarithm of a factor.
    pull: Vec2,
}

/// A joint's handles in the picture.
pub struct Handles {
    local: Transform,
    /// For each axis, points along its handle, each with its pull.
    lines: [Vec<(Pos2, Vec2)>; 3],
}

impl Gizmo {
    /// `parent` leads to the world, in which a handle is `length` long, and `project` from there to the picture.
    pub fn handles(
        &self,
        local: Transform,
        parent: Affine3A,
        length: f32,
        project: impl Fn(Vec3) -> Option<Pos2>,
    ) -> Handles {
        let centre = parent.transform_point3(local.translation);
        // Arrows lie along the parent's axes, which translation is in. The others lie along the joint's own.
        let turn = if self.tool == Tool::Move { Quat::IDENTITY } else { local.rotation };
        let out = |way: Vec3| parent.transform_vector3(turn * way);
        let tip = |way: Vec3| project(centre + out(way).try_normalize()? * length);
        let ring = |axis: Vec3, step: u8| {
            let at = |angle: f32| tip(Quat::from_axis_angle(axis, angle) * axis.any_orthonormal_vector());
            let angle = TAU * f32::from(step) / f32::from(RING_POINTS);
            let (point, along) = (at(angle)?, at(angle + 0.05)? - at(angle - 0.05)?);
            Some((point, along.normalized() / 70.0))
        };
        let arrow = |axis: Vec3| {
            let (from, to) = (project(centre)?, tip(axis)?);
            let whole = if self.tool == Tool::Move { length / out(axis).length() } else { 1.0 };
            let pull = (to - from) / from.distance_sq(to) * whole;
            // One that points at the eye would leap at the least touch.
            (from.distance(to) > 12.0).then(|| (3..=20_u8).map(move |it| (from.lerp(to, f32::from(it) / 20.0), pull)))
        };
        let line = |axis: Vec3| match self.tool {
            Tool::Turn => (0..=RING_POINTS).filter_map(|step| ring(axis, step)).collect(),
            Tool::Move | Tool::Scale => arrow(axis).into_iter().flatten().collect(),
        };
        Handles { local, lines: Vec3::AXES.map(line) }
    }

    /// The key that the held handle asks for, once the pointer has come this far.
    pub fn pulled(&self, joint: usize, travel: Vec2) -> Option<(Target, Vec4)> {
        let Grip { axis, local, pull } = self.grip?;
        let (axis, amount) = (Vec3::AXES[axis], travel.dot(pull));
        Some(match self.tool {
            Tool::Move => (Target::Translation(joint), (local.translation + axis * amount).extend(0.0)),
            Tool::Turn => (Target::Rotation(joint), (local.rotation * Quat::from_axis_angle(axis, amount)).into()),
            Tool::Scale => (Target::Scale(joint), (local.scale * (axis * amount.min(10.0)).exp()).extend(0.0)),
        })
    }

    pub fn paint(&self, painter: &Painter, handles: &Handles, pointer: Option<Pos2>) {
        let lit = self.grip.or_else(|| handles.grip(pointer?)).map(|grip| grip.axis);
        for (axis, line) in handles.lines.iter().enumerate() {
            let colour = if lit == Some(axis) { Color32::YELLOW } else { COLOURS[axis] };
            let points: Vec<_> = line.iter().map(|&(point, _)| point).collect();
            painter.line(points.clone(), Stroke::new(4.0, Color32::from_black_alpha(110)));
            painter.line(points, Stroke::new(2.2, colour));
            match (self.tool, line.last()) {
                (Tool::Move, Some(&(tip, pull))) => {
                    let way = pull.normalized();
                    let corners =
                        vec![tip + 8.0 * way, tip - 5.0 * (way + way.rot90()), tip - 5.0 * (way - way.rot90())];
                    painter.add(egui::Shape::convex_polygon(corners, colour, Stroke::NONE));
                }
                (Tool::Scale, Some(&(tip, _))) => {
                    painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(9.0)), 1.0, colour);
                }
                _ => {}
            }
        }
    }
}

impl Handles {
    /// That of the handle under a point.
    pub fn grip(&self, pointer: Pos2) -> Option<Grip> {
        let all = self.lines.iter().enumerate().flat_map(|(axis, line)| line.iter().map(move |point| (axis, point)));
        let near = all.map(|(axis, &(point, pull))| (point.distance(pointer), Grip { axis, local: self.local, pull }));
        near.filter(|&(distance, _)| distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_held_point_follows_the_pointer_under_a_turned_scaled_and_mirrored_parent() {
        let project = |point: Vec3| Some(egui::pos2(70.0 * point.x, -70.0 * point.y));
        let local = Transform { translation: Vec3::X, rotation: Quat::from_rotation_z(0.7), ..Transform::IDENTITY };
        for scale in [Vec3::splat(0.01), Vec3::new(-3.0, 3.0, 3.0)] {
            let parent = Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_z(2.0), Vec3::Y);
            for tool in [Tool::Move, Tool::Turn] {
                // The tip of the first arrow, or a point of the ring that faces the eye.
                let way = |local: Transform| {
                    if tool == Tool::Turn { local.rotation * Vec3::ONE.with_z(0.0) } else { Vec3::X }
                };
                let out = |local| parent.transform_vector3(way(local)).normalize();
                let held = |local: Transform| project(parent.transform_point3(local.translation) + out(local)).unwrap();
                let outwards = project(out(local)).unwrap().to_vec2().normalized();
                let travel = 6.0 * if tool == Tool::Turn { outwards.rot90() } else { outwards };
                let mut gizmo = Gizmo { tool, grip: None };
                gizmo.grip = gizmo.handles(local, parent, 1.0, project).grip(held(local));
                let moved = match gizmo.pulled(0, travel) {
                    Some((Target::Translation(0), value)) => Transform { translation: value.truncate(), ..local },
                    Some((Target::Rotation(0), value)) => Transform { rotation: Quat::from_vec4(value), ..local },
                    other => panic!("{other:?}"),
                };
                assert!(held(moved).distance(held(local) + travel) < 0.5, "{tool:?} under {scale}");
            }
        }
    }
}
