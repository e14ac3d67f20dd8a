//! A camera, or a light's view for its shadows.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{DVec3, IVec3, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::actors::placement::check_position;
use super::{CrowdError, Lod};
use crate::pose::record::split_position;

/// How many times a camera's error a shadow's mesh may have. A shadow's edge is blurred over about that many texels.
const SHADOW_COARSENESS: f32 = 2.0;
/// The most pixels that an actor may be across as splats. A thread draws all of one.
pub(crate) const SPLAT_PIXELS: f32 = 32.0;
/// The most pixels that a speck may be off by, whatever a mesh may.
const SPECK_TOLERANCE: f32 = 2.0;
/// No device draws a larger picture.
const LONGEST_SIDE: u32 = 1 << 15;

/// Somewhere that a crowd is drawn from. Its matrix works relative to its eye, so it is as precise anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    eye: DVec3,
    to_clip: Mat4,
    /// Of its target, in pixels.
    height: u32,
    for_shadows: bool,
    has_occlusion: bool,
    /// Its target may have several samples in a pixel.
    is_multisampled: bool,
    /// If the caller has said.
    is_reversed: Option<bool>,
}

impl View {
    /// `to_clip` takes a world position, less the eye, to wgpu's clip space: a projection times a rotation.
    ///
    /// `height` is that of the target, in pixels. Levels of detail follow from it.
    pub fn new(eye: impl Into<DVec3>, to_clip: Mat4, height: u32) -> Self {
        Self {
            eye: eye.into(),
            to_clip,
            height,
            for_shadows: false,
            has_occlusion: false,
            is_multisampled: true,
            is_reversed: None,
        }
    }

    /// A camera with Y up and no far plane. Its depth is reversed: 1 at `near`, and 0 at infinity.
    ///
    /// `field_of_view` is vertical, and `size` is the target's width and height in pixels.
    pub fn perspective(eye: DVec3, target: DVec3, field_of_view: f32, size: [u32; 2], near: f32) -> Self {
        let [width, height] = size.map(|side| side.max(1));
        let projection = directx::perspective_infinite_reverse(field_of_view, width as f32 / height as f32, near);
        Self::new(eye, projection * facing((target - eye).as_vec3()), height)
    }

    /// Makes it a light's view. It gets coarser meshes than a camera, and has no say in how often actors are posed.
    #[must_use]
    pub fn for_shadows(self) -> Self {
        Self { for_shadows: true, ..self }
    }

    /// Leaves out the actors that others hide, or that your own geometry does. The view is then drawn in two phases, with
    /// [`Crowd::reveal`](crate::Crowd::reveal) between them. One view of an update can have it.
    #[must_use]
    pub fn with_occlusion(self) -> Self {
        Self { has_occlusion: true, ..self }
    }

    /// Says how many samples its target has in a pixel. With 1, the far field takes a quarter of the memory and less time.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { is_multisampled: samples > 1, ..self }
    }

    /// Says whether nearer is greater in an orthographic view. That is needed only if it mirrors the world or is left-handed,
    /// since it is otherwise taken to look the way from which front faces are counter-clockwise.
    #[must_use]
    pub fn with_reversed_depth(self, is_reversed: bool) -> Self {
        Self { is_reversed: Some(is_reversed), ..self }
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
        // Depth may run either way. It is all ahead of the eye, unless the view is orthographic and reaches behind that.
        let along = (b - a).normalize_or_zero();
        let is_around_eye = self.is_orthographic() && along.dot(a + b).abs() < 1.999 * a.distance(b);
        let is_backwards = if is_around_eye { self.is_reversed() } else { along.dot(a + b) < 0.0 };
        let along = if is_backwards { -along } else { along };
        (self.eye + a.reject_from_normalized(along), along.as_vec3())
    }

    pub(crate) fn clip(&self, point: DVec3) -> Vec4 {
        self.to_clip * (point - self.eye).as_vec3().extend(1.0)
    }

    pub(crate) fn check(&self) -> Result<(), CrowdError> {
        check_position(self.eye, "a view's eye")?;
        CrowdError::check(self.to_clip.is_finite(), "a view's matrix", "finite")
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.to_clip.row(3).abs_diff_eq(Vec4::W, 1e-6)
    }

    pub(crate) fn watches(&self) -> bool {
        !self.for_shadows
    }

    pub(crate) fn has_occlusion(&self) -> bool {
        self.has_occlusion
    }

    pub(crate) fn far_samples(&self) -> u32 {
        if self.is_multisampled && self.watches() { 4 } else { 1 }
    }

    pub(crate) fn rows(&self) -> [Vec4; 4] {
        [0, 1, 2, 3].map(|row| self.to_clip.row(row))
    }

    /// Pixels for each unit where w is 1.
    pub(crate) fn focal(&self) -> f32 {
        0.5 * self.height as f32 * self.to_clip.row(1).truncate().length()
    }

    /// That of a target whose pixels are square.
    pub(crate) fn size(&self) -> UVec2 {
        let [x, y, _, w] = self.rows().map(Vec4::truncate);
        let [across, up] = [x, y].map(|row| row.reject_from_normalized(w.normalize_or_zero()).length());
        UVec2::new((self.height as f32 * up / across).round() as u32, self.height)
            .clamp(UVec2::ONE, UVec2::splat(LONGEST_SIDE))
    }

    /// Its rows as columns, with z less the multiple of w that it is mostly made of, and that multiple.
    pub(crate) fn occluder(&self) -> (Mat4, f32) {
        let [x, y, z, w] = self.rows();
        let multiple = Some(z.truncate().dot(w.truncate()) / w.truncate().length_squared()).filter(|it| it.is_finite());
        (Mat4::from_cols(x, y, z - w * multiple.unwrap_or(0.0), w), multiple.unwrap_or(0.0))
    }

    /// Whether nearer is greater.
    pub(crate) fn is_reversed(&self) -> bool {
        let [x, y, z, w] = self.rows().map(Vec4::truncate);
        if w == Vec3::ZERO {
            self.is_reversed.unwrap_or(z.dot(x.cross(y)) > 0.0)
        } else {
            self.occluder().0.z_axis.w > 0.0
        }
    }

    /// The row that gives a position's distance: its w in a perspective view, and otherwise its depth from 0 to 1. `None` for a
    /// matrix that flattens space.
    pub(crate) fn distance(&self) -> Option<Vec4> {
        let [x, y, z, w] = self.rows();
        let row = if w.truncate() != Vec3::ZERO {
            w
        } else if self.is_reversed() {
            (w - z) / w.w
        } else {
            z / w.w
        };
        x.truncate().cross(y.truncate()).as_dvec3().dot(row.truncate().into()).is_normal().then_some(row)
    }

    /// It faces away from the eye. `None` unless the view is a perspective that keeps the triangles' winding.
    pub(crate) fn near_plane(&self) -> Option<Vec4> {
        let [x, y, z, w] = self.rows();
        let keeps_winding = x.truncate().cross(y.truncate()).dot(w.truncate()) < 0.0;
        // Depth may run either way.
        let mut planes = [z, w - z].into_iter().map(|plane| plane / plane.truncate().length());
        planes.find(|plane| keeps_winding && plane.is_finite() && plane.w < 0.0)
    }

    /// `last` is the same view in the last frame, and `lists` its first draw list.
    pub(crate) fn uniform(&self, last: &Self, lists: u32) -> ViewUniform {
        let (cell, offset) = split_position(self.eye);
        let from_clip = self.to_clip.as_dmat4().inverse_or_zero().as_mat4();
        let to_last_clip = last.to_clip * Mat4::from_translation((self.eye - last.eye).as_vec3());
        ViewUniform { to_clip: self.to_clip, from_clip, to_last_clip, cell, lists, offset, padding: 0 }
    }

    pub(crate) fn eye_for(&self, lod: &Lod, has_far_field: bool) -> Eye {
        let (cell, offset) = split_position(self.eye);
        let ([x, y, z, w], tolerance) =
            (self.rows(), lod.mesh_error * if self.for_shadows { SHADOW_COARSENESS } else { 1.0 });
        // A plane at infinity has no normal, and culls nothing.
        let unit = |plane: Vec4| Some(plane / plane.truncate().length()).filter(|it| lod.culling && it.is_finite());
        Eye {
            planes: [w + x, w - x, w + y, w - y, z, w - z].map(|plane| unit(plane).unwrap_or(Vec4::W)),
            depth: w,
            near: self.near_plane().unwrap_or(Vec4::NEG_W),
            cell,
            focal: self.focal(),
            offset,
            tolerance,
            watches: self.watches().into(),
            splat_pixels: if has_far_field { SPLAT_PIXELS } else { 0.0 },
            speck_tolerance: SPECK_TOLERANCE.min(tolerance),
            dip: z.truncate().normalize_or_zero().y,
        }
    }
}

/// Turns the world so that a direction is −Z, with Y as near to up as it can be.
pub(crate) fn facing(direction: Vec3) -> Mat4 {
    let direction = direction.normalize_or(Vec3::NEG_Z);
    let up = if direction.cross(Vec3::Y).length() > 1e-4 { Vec3::Y } else { Vec3::NEG_Z };
    view::look_to_mat4(Vec3::ZERO, direction, up)
}

/// `View` in `shaders/draw/view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    pub to_clip: Mat4,
    pub from_clip: Mat4,
    pub to_last_clip: Mat4,
    pub cell: IVec3,
    pub lists: u32,
    pub offset: Vec3,
    pub padding: u32,
}

/// `Eye` in `shaders/select/sight.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Eye {
    pub planes: [Vec4; 6],
    pub depth: Vec4,
    pub near: Vec4,
    pub cell: IVec3,
    pub focal: f32,
    pub offset: Vec3,
    pub tolerance: f32,
    pub watches: f32,
    pub splat_pixels: f32,
    pub speck_tolerance: f32,
    pub dip: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_orthographic_ray_runs_ahead_wherever_its_depths_begin_and_end() {
        for [near, far] in [[0.0, 10.0], [1.0, 10.0], [-100.0, 100.0], [-1000.0, 100.0]] {
            for [zero, one] in [[near, far], [far, near]] {
                let view = View::new(DVec3::ZERO, directx::orthographic(-1.0, 1.0, -1.0, 1.0, zero, one), 100);
                assert!(view.ray(Vec2::new(0.5, 0.0)).1.abs_diff_eq(Vec3::NEG_Z, 1e-6), "from {zero} to {one}");
            }
        }
    }
}
