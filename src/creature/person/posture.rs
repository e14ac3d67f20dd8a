//! Poses a person's trunk and arms in the terms that an animator would use. Angles are in radians.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};

use super::physique::{CHEST, HEAD, HIPS, NECK, Physique, SHOULDERS, SPINE};
use crate::creature::motion::{Pose, turn};
use crate::creature::rig::SIDES;

/// Sets the pitch, yaw and roll of the pelvis, the chest and the head, all in model space.
pub fn trunk(pose: &mut Pose, pelvis: Vec3, chest: Vec3, head: Vec3) {
    let mut parent = Quat::IDENTITY;
    let between = [(SPINE, pelvis.lerp(chest, 0.5)), (CHEST, chest), (NECK, chest.lerp(head, 0.5))];
    for (joint, angles) in [(HIPS, pelvis)].into_iter().chain(between).chain([(HEAD, head)]) {
        let placed = turn(angles.x, angles.y, angles.z);
        pose.turns[joint] = parent.inverse() * placed;
        parent = placed;
    }
}

/// With every angle at 0, it hangs straight down with its palm inwards.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    /// Forwards.
    pub swing: f32,
    /// Out to the side.
    pub spread: f32,
    /// Turns a bent forearm outwards.
    pub twist: f32,
    pub elbow: f32,
    /// The way that the elbow bends.
    pub wrist: f32,
    /// Turns the palm backwards.
    pub palm: f32,
}

impl Arm {
    /// Hangs loosely, clear of the hips.
    pub fn relaxed(physique: &Physique) -> Self {
        let spread = physique.size(0.14, [0.09, 0.09, 0.0]);
        Self { swing: -0.06, spread, twist: -0.1, elbow: 0.28, wrist: 0.05, palm: 0.2 }
    }

    /// Poses the left arm (0) or the right (1). The shoulder follows an arm that rises or swings.
    pub fn apply(self, pose: &mut Pose, side: usize) {
        let (shoulder, sign) = (SHOULDERS[side], SIDES[side].1);
        let hang = Quat::from_rotation_z(-sign * FRAC_PI_4);
        let shrug = turn(0.0, -sign * 0.12 * self.swing, sign * (0.3 * (self.spread - 0.6).max(0.0) - 0.1));
        let aim = turn(-self.swing, 0.0, sign * self.spread) * Quat::from_rotation_y(sign * self.twist);
        let bend = |angle: f32| {
            hang.inverse() * Quat::from_rotation_x(-angle) * Quat::from_rotation_y(-sign * 0.5 * self.palm) * hang
        };
        let turns = [shrug, shrug.inverse() * aim * hang, bend(self.elbow), bend(self.wrist)];
        pose.turns[shoulder..shoulder + 4].copy_from_slice(&turns);
    }
}
