//! Puts an actor where it is at this moment. The twin of `shaders/select/place.wgsl`.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::affine::{Affine, to_affine};
use super::ground::{Field, ground_at};
use super::record::{GpuPlacement, ON_GROUND, short_time};
use super::track::Time;
use crate::asset::Transform;

/// From model space to world space, less the placement's cell.
pub(crate) fn place(placement: &GpuPlacement, info: u32, now: Time, field: &Field) -> Affine {
    let (translation, turns) = (place_origin(placement, info, now, field), placement.spin * passed(placement, now));
    let rotation = Quat::from_rotation_y((turns - turns.round()) * TAU) * Quat::from_array(placement.rotation);
    to_affine(&Transform { translation, rotation, scale: Vec3::splat(placement.scale) })
}

/// The translation of [`place`] alone.
pub(crate) fn place_origin(placement: &GpuPlacement, info: u32, now: Time, field: &Field) -> Vec3 {
    let mut translation = placement.offset + placement.velocity * passed(placement, now);
    if info & ON_GROUND != 0 {
        translation.y += ground_at(field, placement.cell, translation).x;
    }
    translation
}

fn passed(placement: &GpuPlacement, now: Time) -> f32 {
    short_time(now).wrapping_sub(placement.since) as i32 as f32 / 1_048_576.0
}
