//! A skeleton while it is being built and animated. At rest no joint is rotated, so each has the model's axes.

use glam::{Affine3A, Vec3};

use super::bind::{Bone, heaviest};
use super::motion::ease;
use crate::asset::{Binding, Influences, Joint, Skeleton, Transform};

/// The names of the two sides, with the sign of their X.
pub(super) const SIDES: [(&str, f32); 2] = [("Left", 1.0), ("Right", -1.0)];
/// The height of the soles. Between two keys a planted foot strays from its path, but by less than this.
pub(super) const SOLE: f32 = 0.004;

/// Four joints in a row: the hip, the knee, the ankle and the ball of the foot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub hip: usize,
    /// How far the foot goes behind its ball.
    pub heel: f32,
    /// How far it goes in front.
    pub toe: f32,
}

/// Makes the end of a limb rigid, so that a sole stays flat and a face keeps its shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pin {
    pub joint: usize,
    /// The pin starts to take hold at the plane through the first point, and holds fully at that through the second.
    pub ramp: [Vec3; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rig {
    names: Vec<String>,
    pub parents: Vec<Option<usize>>,
    /// At rest, in model space.
    pub places: Vec<Vec3>,
    pub bones: Vec<Bone>,
    /// In pairs from the front, each with its left leg first.
    pub legs: Vec<Leg>,
    pub pins: Vec<Pin>,
}

impl Rig {
    /// Adds a joint, and the bone that leads to it.
    pub fn joint(&mut self, name: impl Into<String>, parent: Option<usize>, place: Vec3) -> usize {
        if let Some(parent) = parent {
            self.bone(parent, place);
        }
        self.names.push(name.into());
        self.parents.push(parent);
        self.places.push(place);
        self.places.len() - 1
    }

    /// Adds joints, each the child of the one before. Returns the first.
    pub fn chain(&mut self, parent: usize, joints: impl IntoIterator<Item = (String, Vec3)>) -> usize {
        let first = self.places.len();
        joints.into_iter().fold(parent, |parent, (name, place)| self.joint(name, Some(parent), place));
        first
    }

    /// Gives a joint a claim on the flesh between it and a point.
    pub fn bone(&mut self, joint: usize, tip: Vec3) {
        self.bones.push(Bone { binding: joint, ends: [self.places[joint], tip] });
    }

    /// Applies the pins, in their order, to a vertex.
    pub fn pin(&self, position: Vec3, mut influences: Influences) -> Influences {
        for &Pin { joint, ramp: [start, end] } in &self.pins {
            let owner = usize::from(influences.bindings[0]);
            let related = owner == joint || self.parents[joint] == Some(owner) || self.parents[owner] == Some(joint);
            let hold = ease((position - start).dot(end - start) / start.distance_squared(end));
            if related && hold > 0.0 {
                let mut weights: Vec<_> = influences.iter().map(|(at, weight)| (at, weight * (1.0 - hold))).collect();
                match weights.iter_mut().find(|(at, _)| *at == joint) {
                    Some((_, weight)) => *weight += hold,
                    None => weights.push((joint, hold)),
                }
                influences = heaviest(&mut weights, joint);
            }
        }
        influences
    }

    /// From a joint's parent to the joint, at rest.
    pub fn offset(&self, joint: usize) -> Vec3 {
        self.places[joint] - self.parents[joint].map_or(Vec3::ZERO, |parent| self.places[parent])
    }

    /// The skeleton, with one binding for each joint.
    pub fn skeleton(&self, scale: f32) -> (Skeleton, Vec<Binding>) {
        let each = (0..self.places.len()).map(|joint| {
            let rest = Transform { translation: self.offset(joint) * scale, ..Transform::IDENTITY };
            let inverse_bind = Affine3A::from_translation(-self.places[joint] * scale);
            (Joint::new(&self.names[joint], self.parents[joint], rest), Binding { joint, inverse_bind })
        });
        let (joints, bindings) = each.unzip();
        (Skeleton { joints }, bindings)
    }
}
