//! Puts an actor where it is at this moment. The twin of `shaders/select/place.wgsl`.

use std::f32::consts::TAU;

use glam::{Mat2, Quat, Vec2, Vec3};

use super::affine::{Affine, origin, to_affine};
use super::ground::{Field, ground_at};
use super::record::{GpuPlacement, ON_GROUND, short_time};
use super::tilt::{heading_of, is_tilted, rotation_of, tilt_of};
use super::track::Time;
use crate::asset::Transform;

/// Puts it on the ground, and tilts it to rest there as a board would.
fn set_down(placed: Transform, placement: &GpuPlacement, passed: f32, field: &Field) -> Transform {
    let height_at =
        |away: Vec2| ground_at(field, placement.cell, placed.translation + Vec3::new(away.x, 0.0, away.y)).x;
    let height = height_at(Vec2::ZERO);
    if !is_tilted(placement.rotation) {
        return Transform { translation: placed.translation + Vec3::Y * height, ..placed };
    }
    let (tilt, ahead) = (tilt_of(placement.rotation), heading_of(placed.rotation));
    let axes = Mat2::from_cols(Vec2::new(ahead.y, -ahead.x), ahead);
    let [left, right, front, back] =
        [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| height_at(axes * (tilt.centre + tilt.half * side)));
    let weight = (tilt.weight + tilt.rate * passed).clamp(0.0, 1.0);
    let slope = Vec2::new(left - right, front - back) / (2.0 * tilt.half);
    let (middle, most) = (0.5 * (left + right).max(front + back), 0.5 * tilt.half.max_element());
    let lift = (middle - slope.dot(tilt.centre) - height).clamp(-most, most) * weight;
    let rise = axes * slope * weight;
    let turn = Quat::from_xyzw(-rise.y, 0.0, rise.x, 1.0 + (1.0 + rise.length_squared()).sqrt()).normalize();
    Transform {
        translation: placed.translation + Vec3::Y * (height + lift),
        rotation: turn * placed.rotation,
        ..placed
    }
}

/// From model space to world space, less the placement's cell.
pub(crate) fn place(placement: &GpuPlacement, info: u32, now: Time, field: &Field) -> Affine {
    let passed = passed(placement, now);
    let (translation, turns) = (placement.offset + placement.velocity * passed, placement.spin * passed);
    let rotation = Quat::from_rotation_y((turns - turns.round()) * TAU) * rotation_of(placement.rotation);
    let placed = Transform { translation, rotation, scale: Vec3::splat(placement.scale) };
    to_affine(&if info & ON_GROUND != 0 { set_down(placed, placement, passed, field) } else { placed })
}

/// The translation of [`place`] alone, which is quicker.
pub(crate) fn place_origin(placement: &GpuPlacement, info: u32, now: Time, field: &Field) -> Vec3 {
    if is_tilted(placement.rotation) {
        return origin(&place(placement, info, now, field));
    }
    let mut translation = placement.offset + placement.velocity * passed(placement, now);
    if info & ON_GROUND != 0 {
        translation.y += ground_at(field, placement.cell, translation).x;
    }
    translation
}

fn passed(placement: &GpuPlacement, now: Time) -> f32 {
    short_time(now).wrapping_sub(placement.since) as i32 as f32 / 1_048_576.0
}
