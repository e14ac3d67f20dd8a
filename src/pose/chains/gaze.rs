//! A chain that turns to look at something: a neck and head, or a spine and a weapon.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec3};

use super::ChainError;
use super::anatomy::Anatomy;
use crate::asset::Character;
use crate::pose::goal::{Goal, LINKS};

/// Up to 4 joints, each below the one before, that share a turn until an axis of the last points at a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Gaze {
    pub(crate) joints: [usize; LINKS],
    pub(crate) links: usize,
    pub(crate) shares: [f32; LINKS],
    /// In the last joint's space.
    pub(crate) axis: Vec3,
    /// The character's +Z and +Y at rest, in the space above the first joint.
    pub(crate) ahead: Vec3,
    pub(crate) up: Vec3,
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
}

impl Gaze {
    /// Finds the head and its neck by their names. It turns up to 75° to either side, and 45° up or down.
    pub fn head(character: &Character) -> Result<Self, ChainError> {
        let anatomy = Anatomy::of(character)?;
        let named = |names| anatomy.body().filter(|&joint| anatomy.is(joint, names)).collect::<Vec<_>>();
        let (heads, necks) = (named(&["head", "skull"]), named(&["neck"]));
        let none = ChainError::NotFound { part: "head", constructor: "Gaze::new" };
        let head = *heads.first().or(necks.last()).ok_or(none)?;
        let neck = character.skeleton.lineage(head).skip(1).take_while(|joint| necks.contains(joint));
        let mut joints: Vec<usize> = [head].into_iter().chain(neck).take(LINKS).collect();
        joints.reverse();
        Ok(Self::from_joints(&anatomy, &joints)?.limits(75_f32.to_radians(), 45_f32.to_radians()))
    }

    /// Joints by name, from the root down. They share the turn equally, with no limits. The axis is whichever of the last
    /// joint's directions faces +Z in the rest pose.
    pub fn new(character: &Character, joints: &[&str]) -> Result<Self, ChainError> {
        let joints = joints.iter().map(|name| character.find_joint(name)).collect::<Result<Vec<_>, _>>()?;
        Self::from_joints(&Anatomy::of(character)?, &joints)
    }

    /// Sets what points at the target, in the last joint's space.
    pub fn axis(self, axis: Vec3) -> Self {
        Self { axis, ..self }
    }

    /// Sets how far it turns to either side, and up or down, from straight ahead of the body that it sits on.
    pub fn limits(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Sets each joint's share of the turn, from the root down. One with no share, or one left out, is only carried.
    pub fn shares(self, shares: &[f32]) -> Self {
        Self { shares: std::array::from_fn(|link| shares.get(link).copied().unwrap_or(0.0)), ..self }
    }

    /// The joint that looks, as an index into the skeleton, and the direction in its space that it looks along.
    pub fn eye(&self) -> (usize, Vec3) {
        (self.joints[self.links - 1], self.axis)
    }

    /// Whether a character's joints hang together as this chain's do.
    pub(crate) fn fits(&self, character: &Character) -> bool {
        let (skeleton, joints) = (&character.skeleton, &self.joints[..self.links]);
        let in_line = |pair: &[usize]| skeleton.is_within(pair[1], pair[0]);
        joints.iter().all(|&joint| joint < skeleton.joints.len()) && joints.windows(2).all(in_line)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let shares = self.shares.iter().all(|share| share.is_finite() && *share >= 0.0);
        shares && self.axis.length_squared().is_normal() && self.yaw >= 0.0 && self.pitch >= 0.0
    }

    /// A goal with no target and no weight yet.
    pub(crate) fn goal(&self) -> Goal {
        let left = |link: usize| self.shares[..self.links].iter().skip(link).sum::<f32>();
        Goal {
            joints: self.joints.map(|joint| joint as u32),
            links: self.links as u32,
            shares: std::array::from_fn(|link| if left(link) > 0.0 { self.shares[link] / left(link) } else { 0.0 }),
            axis: self.axis.normalize(),
            ahead: self.ahead,
            up: self.up,
            yaw_limit: self.yaw.min(PI),
            pitch_limit: self.pitch.min(FRAC_PI_2),
            ..Goal::default()
        }
    }

    fn from_joints(anatomy: &Anatomy, joints: &[usize]) -> Result<Self, ChainError> {
        let links = joints.len();
        if !(1..=LINKS).contains(&links) {
            return Err(ChainError::Length { count: links, limit: LINKS });
        }
        joints.windows(2).try_for_each(|pair| anatomy.check_below(pair[1], pair[0]))?;
        let base =
            anatomy.character.skeleton.joints[joints[0]].parent.map_or(Affine3A::IDENTITY, |p| anatomy.placed[p]);
        let within = |space: Affine3A, axis: Vec3| space.inverse().transform_vector3(axis).normalize_or(axis);
        let up = within(base, Vec3::Y);
        Ok(Self {
            joints: std::array::from_fn(|link| joints[link.min(links - 1)]),
            links,
            shares: [1.0; LINKS],
            axis: within(anatomy.placed[joints[links - 1]], Vec3::Z),
            ahead: within(base, Vec3::Z).reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()),
            up,
            yaw: PI,
            pitch: FRAC_PI_2,
        })
    }
}
