//! Puts an actor where it is at this moment. The twin of `shaders/place.wgsl`.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::affine::{Affine, to_affine};
use super::ground::{Field, ground_at};
use super::record::{Course, ON_GROUND, short_time};
use super::track::Time;
use crate::asset::Transform;

/// From model space to world space, less the course's cell.
pub(crate) fn place(course: &Course, info: u32, now: Time, field: &Field) -> Affine {
    let seconds = short_time(now).wrapping_sub(course.since) as i32 as f32 / 1_048_576.0;
    let mut translation = course.offset + course.velocity * seconds;
    if info & ON_GROUND != 0 {
        translation.y += ground_at(field, course.cell, translation).x;
    }
    let turns = course.spin * seconds;
    let rotation = Quat::from_rotation_y((turns - turns.round()) * TAU) * Quat::from_array(course.rotation);
    to_affine(&Transform { translation, rotation, scale: Vec3::splat(course.scale) })
}
