//! One moment of a clip, and the two-bone IK that puts its feet where they belong.

use glam::{EulerRot, Mat3, Quat, Vec3};

use crate::creature::rig::{Leg, Rig};

/// A leg stretches to this share of its length. Any straighter, and the knee would snap.
const STRAIGHTEST: f32 = 0.996;

/// In radians: leaning forwards, turning to the left, and leaning to the right.
pub fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

/// Where a foot is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// From its rest position, before it rolls.
    pub offset: Vec3,
    /// Above 0 the heel rises and the foot turns on its ball. Below 0 the toes rise and it turns on its heel.
    pub pitch: f32,
    /// How far the toes follow a raised heel, from 0, flat, to 1.
    pub point: f32,
    /// To the left, around the ball.
    pub yaw: f32,
    /// Whether it bears weight, so that the body must stay low enough for it to reach the ground.
    pub planted: bool,
}

impl Step {
    /// The ankle's position, the foot's rotation and the toes' rotation, in model space.
    fn place(&self, rig: &Rig, leg: Leg) -> (Vec3, Quat, Quat) {
        let (ankle, ball) = (rig.places[leg.hip + 2], rig.places[leg.hip + 3]);
        let on_heel = self.pitch < 0.0 && leg.heel > 0.0;
        let pivot = if on_heel { Vec3::new(0.0, -ball.y, -leg.heel) } else { Vec3::ZERO };
        let toes = if on_heel { self.pitch } else { self.pitch.max(0.0) * self.point };
        let clearance = Vec3::Y * leg.toe * toes.max(0.0).sin();
        let foot = turn(self.pitch, self.yaw, 0.0);
        let rolled = Quat::from_rotation_y(self.yaw) * pivot + foot * (ankle - ball - pivot);
        (ball + self.offset + clearance + rolled, foot, turn(toes, self.yaw, 0.0))
    }
}

#[derive(Clone, Debug)]
pub struct Pose {
    /// How far the root is from its rest position.
    pub shift: Vec3,
    /// Each joint's rotation in its parent's space.
    pub turns: Vec<Quat>,
    /// One for each leg.
    pub steps: Vec<Step>,
}

impl Pose {
    /// At rest, with every foot planted.
    pub fn new(rig: &Rig) -> Self {
        let steps = vec![Step { planted: true, ..Step::default() }; rig.legs.len()];
        Self { shift: Vec3::ZERO, turns: vec![Quat::IDENTITY; rig.places.len()], steps }
    }

    /// A joint's position and rotation in model space.
    fn place(&self, rig: &Rig, joint: usize) -> (Vec3, Quat) {
        let (origin, axes) = rig.parents[joint].map_or((self.shift, Quat::IDENTITY), |parent| self.place(rig, parent));
        (origin + axes * rig.offset(joint), axes * self.turns[joint])
    }

    /// How far the body must sink for every planted foot to reach the ground.
    pub(super) fn overreach(&self, rig: &Rig) -> f32 {
        let planted = rig.legs.iter().zip(&self.steps).filter(|(_, step)| step.planted);
        let each = planted.map(|(&leg, step)| {
            let apart = self.place(rig, leg.hip).0 - step.place(rig, leg).0;
            let reach = STRAIGHTEST * (rig.offset(leg.hip + 1).length() + rig.offset(leg.hip + 2).length());
            apart.y - (reach * reach - apart.with_y(0.0).length_squared()).max(0.0).sqrt()
        });
        each.fold(0.0, f32::max)
    }

    /// Turns each leg's joints to suit its step. A knee bends the way that it does at rest.
    pub(super) fn solve_legs(&mut self, rig: &Rig) {
        for (index, &leg) in rig.legs.iter().enumerate() {
            let (ankle, foot, toes) = self.steps[index].place(rig, leg);
            self.turns[leg.hip] = Quat::IDENTITY;
            let (hip, body) = self.place(rig, leg.hip);
            let (thigh, shin) = (rig.offset(leg.hip + 1), rig.offset(leg.hip + 2));
            let (upper, lower) = (thigh.length(), shin.length());
            let (aim, distance) = (ankle - hip).normalize_and_length();
            let distance = distance.clamp((upper - lower).abs() + 0.05 * upper, STRAIGHTEST * (upper + lower));

            let rest_hinge = thigh.cross(shin).normalize();
            let facing = Quat::from_rotation_y(self.steps[index].yaw);
            let hinge = Quat::from_rotation_arc(facing * (thigh + shin).normalize(), aim) * facing * rest_hinge;
            let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
            let knee = aim * along + aim.cross(hinge) * (upper * upper - along * along).max(0.0).sqrt();
            let point = |rest: Vec3, now: Vec3| axes(now, hinge) * axes(rest, rest_hinge).inverse();

            let placed = [body, point(thigh, knee), point(shin, aim * distance - knee), foot, toes];
            for (joint, pair) in (leg.hip..).zip(placed.windows(2)) {
                self.turns[joint] = (pair[0].inverse() * pair[1]).normalize();
            }
        }
    }
}

/// The axes of a bone that turns on a hinge.
fn axes(bone: Vec3, hinge: Vec3) -> Quat {
    let bone = bone.normalize();
    Quat::from_mat3(&Mat3::from_cols(hinge, bone, hinge.cross(bone)))
}
