//! A camera, or a light's view for its shadows.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{DVec3, IVec3, Mat4, Vec2, Vec3, Vec4};

use super::CrowdError;
use super::placement::check_position;
use crate::pose::record::split_position;

/// Somewhere that a crowd is drawn from. Its matrix works relative to its eye, so it is as precise anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    eye: DVec3,
    to_clip: Mat4,
}

impl View {
    /// `to_clip` takes a world position, less the eye, to wgpu's clip space: a projection times a rotation.
    pub fn new(eye: impl Into<DVec3>, to_clip: Mat4) -> Self {
        Self { eye: eye.into(), to_clip }
    }

    /// A camera with Y up and no far plane. Its depth is reversed: 1 at `near`, and 0 at infinity.
    ///
    /// `field_of_view` is vertical, and `aspect` is the width over the height.
    pub fn perspective(eye: DVec3, target: DVec3, field_of_view: f32, aspect: f32, near: f32) -> Self {
        let projection = directx::perspective_infinite_reverse(field_of_view, aspect, near);
        Self::new(eye, projection * facing((target - eye).as_vec3()))
    }

    /// Where it is.
    pub fn eye(&self) -> DVec3 {
        self.eye
    }

    /// Where a point appears, from (−1, −1) at the bottom left to (1, 1). `None` if it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<Vec2> {
        let clip = self.clip(point);
        (clip.w > 0.0).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The origin and the unit direction of the ray through a point of the picture, in the terms of [`Self::project`].
    pub fn ray(&self, at: Vec2) -> (DVec3, Vec3) {
        let from_clip = self.to_clip.as_dmat4().inverse();
        let [a, b] = [0.25, 0.75].map(|depth| from_clip.project_point3(at.as_dvec2().extend(depth)));
        // Depth may run either way.
        let along = (b - a).normalize_or_zero();
        let along = if along.dot(a + b) < 0.0 { -along } else { along };
        (self.eye + a.reject_from_normalized(along), along.as_vec3())
    }

    pub(crate) fn clip(&self, point: DVec3) -> Vec4 {
        self.to_clip * (point - self.eye).as_vec3().extend(1.0)
    }

    pub(crate) fn check(&self) -> Result<(), CrowdError> {
        check_position(self.eye, "a view's eye")?;
        CrowdError::check(self.to_clip.is_finite(), "a view's matrix", "finite")
    }

    pub(crate) fn uniform(&self, index: usize) -> ViewUniform {
        let (cell, offset) = split_position(self.eye);
        let from_clip = self.to_clip.as_dmat4().inverse_or_zero().as_mat4();
        ViewUniform { to_clip: self.to_clip, from_clip, cell, index: index as u32, offset, padding: 0 }
    }
}

/// Turns the world so that a direction is −Z, with Y as near to up as it can be.
pub(crate) fn facing(direction: Vec3) -> Mat4 {
    let direction = direction.normalize_or(Vec3::NEG_Z);
    let up = if direction.cross(Vec3::Y).length() > 1e-4 { Vec3::Y } else { Vec3::NEG_Z };
    view::look_to_mat4(Vec3::ZERO, direction, up)
}

/// `View` in `shaders/view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    pub to_clip: Mat4,
    pub from_clip: Mat4,
    pub cell: IVec3,
    pub index: u32,
    pub offset: Vec3,
    pub padding: u32,
}
