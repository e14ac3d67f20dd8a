//! The cameras and the lights of a file.

use glam::{Affine3A, Vec3};

use super::{Clip, Skeleton};

/// The cameras and the lights of a glTF file, with all that moves them. Each looks along its joint's −Z.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixtures {
    /// What was left out.
    pub warnings: Vec<String>,
    pub(crate) skeleton: Skeleton,
    /// All of the file's animations at once.
    pub(crate) motion: Clip,
    /// Each with its joint.
    pub(crate) cameras: Vec<(usize, Projection)>,
    pub(crate) lamps: Vec<Lamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Projection {
    /// With its vertical field of view.
    Perspective(f32),
    /// With half the height that it sees.
    Orthographic(f32),
}

/// A light of `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lamp {
    pub joint: usize,
    pub shape: LampShape,
    /// Linear.
    pub colour: Vec3,
    /// In candela, or for a sun in lux.
    pub intensity: f32,
    pub range: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LampShape {
    Sun,
    Point,
    /// With the angles from its axis at which it starts to fade and ends.
    Spot([f32; 2]),
}

impl Fixtures {
    /// From each joint's space to the file's, at a time on the file's own axis.
    pub(crate) fn placed_at(&self, seconds: f64) -> Vec<Affine3A> {
        let mut pose = self.skeleton.rest_pose();
        self.motion.apply(seconds, &mut pose, &mut []);
        self.skeleton.to_model_space(&pose)
    }
}
