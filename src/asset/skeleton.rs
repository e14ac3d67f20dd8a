//! The hierarchy of joints.

use glam::{Affine3A, Quat, Vec3};

/// A joint's place in its parent's space: scaled, then rotated, then translated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// May be non-uniform, zero or negative.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.translation.is_finite() && self.scale.is_finite() && self.rotation.is_normalized()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A node of the hierarchy: a bone of a skin, a rigid part, or a plain node above one of those.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// As the file gives it. Not always unique.
    pub name: String,
    /// Comes earlier in the skeleton than this joint.
    pub parent: Option<usize>,
    /// Holds wherever a clip has no channel.
    pub rest: Transform,
    /// Whether a skin lists this joint.
    pub is_bone: bool,
    /// The part of a humanoid that a VRM's table says it is, such as `leftUpperArm`.
    pub human_bone: Option<String>,
}

impl Joint {
    /// A bone.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, is_bone: true, human_bone: None }
    }
}

/// Joints, each after its parent. There may be several roots.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skeleton {
    /// Everything else names a joint by its index here.
    pub joints: Vec<Joint>,
}

impl Skeleton {
    /// Each joint's rest transform.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// Takes a pose with one transform for each joint from its parents' spaces to model space.
    pub fn to_model_space(&self, pose: &[Transform]) -> Vec<Affine3A> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(pose.len());
        for (joint, local) in self.joints.iter().zip(pose) {
            let parent = joint.parent.and_then(|parent| placed.get(parent));
            placed.push(parent.map_or(local.to_affine(), |parent| *parent * local.to_affine()));
        }
        placed
    }

    /// Each joint's rest transform in model space.
    pub(crate) fn placed_at_rest(&self) -> Vec<Affine3A> {
        self.to_model_space(&self.rest_pose())
    }

    /// For each joint, whether it is a bone or hangs from one.
    pub(crate) fn rigged(&self) -> Vec<bool> {
        let mut rigged = Vec::<bool>::with_capacity(self.joints.len());
        for joint in &self.joints {
            rigged.push(joint.is_bone || joint.parent.is_some_and(|parent| rigged[parent]));
        }
        rigged
    }

    /// A joint, its parent, and so on up to its root.
    pub(crate) fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// Whether a joint is another, or hangs from it.
    pub(crate) fn is_within(&self, joint: usize, top: usize) -> bool {
        self.lineage(joint).any(|above| above == top)
    }

    pub(crate) fn is_below(&self, lower: usize, upper: usize) -> bool {
        lower != upper && self.is_within(lower, upper)
    }
}
