//! Moves feet from the level floor that a clip was made for onto the ground. The twin of `shaders/pose/feet.wgsl`.

use glam::{Vec3, Vec3Swizzles};

use super::affine::{Affine, move_vector, origin};
use super::floors::floor_under;
use super::ground::ground_at;
use super::ik::LimbTarget;
use super::inputs::PoseInputs;
use super::turn::{arc, carry, partly};

pub(crate) struct Footing {
    /// How far the ankle goes up from where the clip has it, in world units.
    pub lift: f32,
    normal: Vec3,
}

/// `in_clip` is where the clip has the ankle, less the cell.
pub(crate) fn footing(inputs: &PoseInputs, in_clip: Vec3, weight: f32) -> Footing {
    let (cell, standing) = (inputs.instance.cell, origin(&inputs.instance.to_cell));
    let ground = match &inputs.field.floors {
        Some(floors) => {
            floor_under(&floors.0, cell, standing, in_clip, move_vector(&inputs.instance.to_cell, Vec3::Z).xz())
        }
        None => ground_at(inputs.field, cell, in_clip) - Vec3::X * ground_at(inputs.field, cell, standing).x,
    };
    let normal = Vec3::new(-ground.y, 1.0, -ground.z).normalize();
    // The ankle is to be as far from the slope as it was from the floor.
    let clearance = (in_clip.y - standing.y) * (1.0 / normal.y - 1.0);
    Footing { lift: (ground.x + clearance) * weight, normal }
}

/// `ankle` is in the space that `to_base` leads to, and has already moved up by `drop`.
pub(crate) fn plant(foot: &Footing, to_base: &Affine, ankle: Vec3, drop: f32, weight: f32) -> LimbTarget {
    let tilt = carry(to_base, partly(arc(Vec3::Y, foot.normal, Vec3::X), weight));
    let aim = ankle + move_vector(to_base, Vec3::Y * (foot.lift - drop));
    LimbTarget { aim, pole: Vec3::ZERO, tilt, weight: 1.0 }
}
