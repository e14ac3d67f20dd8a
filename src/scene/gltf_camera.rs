//! A camera of a glTF file, which moves as the file's animations say.

use glam::{Mat3, Quat, Vec3};

use super::camera::{Camera, FIELD_OF_VIEW, Lens};
use super::error::SceneError;
use super::extent::Extent;
use crate::asset::{Fixtures, Projection, names};
use crate::error::CrowdError;

/// A camera of a glTF file. The file's space is the world, and its time the scene's.
#[derive(Debug)]
pub struct GltfCamera {
    fixtures: Fixtures,
    joint: usize,
    projection: Projection,
}

impl GltfCamera {
    /// By its node's name, or else the first.
    pub fn new(mut fixtures: Fixtures, name: Option<&str>) -> Result<Self, SceneError> {
        let Fixtures { skeleton, cameras, motion, .. } = &mut fixtures;
        let all = Vec::from_iter(cameras.iter().map(|&(joint, _)| skeleton.joints[joint].name.as_str()));
        let index = match (name, &all[..]) {
            (_, []) => return Err(SceneError::NoCamera),
            (Some(name), _) => {
                names::find("camera", name, all.iter().copied().enumerate()).map_err(CrowdError::from)?
            }
            (None, [_]) => 0,
            (None, [first, ..]) => {
                tracing::warn!(
                    "of {} cameras, {first:?} is taken. For another, put # and its name after the file's",
                    all.len()
                );
                0
            }
        };
        let (joint, projection) = cameras[index];
        motion.channels.retain(|it| it.target.joint().is_some_and(|moved| skeleton.is_within(joint, moved)));
        *motion = crate::asset::Clip::new("", std::mem::take(&mut motion.channels));
        Ok(Self { fixtures, joint, projection })
    }

    pub(super) fn end(&self) -> f64 {
        self.fixtures.motion.end.into()
    }

    pub(super) fn at(&self, extent: Extent, seconds: f64) -> Camera {
        let placed = self.fixtures.placed_at(seconds)[self.joint];
        // A camera takes no scale from its nodes.
        let back = Vec3::from(placed.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(placed.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize();
        // It has no target. The near plane and the shadows' detail go by the distance to one.
        let eye = placed.translation.as_dvec3();
        let usual = 3.0 * ((eye.y - extent.centre().y).abs() as f32).max(extent.size);
        let (distance, angle, orthographic) = match self.projection {
            // A long lens is for what is far off.
            Projection::Perspective(angle) => (usual.max(3.0 * extent.size * FIELD_OF_VIEW / angle), angle, false),
            Projection::Orthographic(half_height) => {
                let distance = usual.max(eye.distance(extent.centre()) as f32);
                (distance, 2.0 * (half_height / distance).atan(), true)
            }
        };
        Camera::at(eye, rotation, distance, Lens { field_of_view: Some(angle), roll: None, orthographic })
    }
}
