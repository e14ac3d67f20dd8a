//! Where a scene is seen from.

use std::ops::Range;

use glam::camera::rh::proj::directx;
use glam::{DVec3, EulerRot, Mat4, Quat, Vec3};

use crate::View;

/// Vertical, in radians.
pub(super) const FIELD_OF_VIEW: f32 = 0.62;
/// A far target doesn't push the near plane past this, into the people beside the camera. Reversed depth stays precise anyway.
const FURTHEST_NEAR_PLANE: f32 = 0.1;

/// Looks at a target from a distance.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// In the world.
    pub target: DVec3,
    /// From the target to the eye.
    pub distance: f32,
    /// The eye's side of the target, from +Z towards +X.
    pub yaw: f32,
    /// The eye's angle above the target.
    pub pitch: f32,
    /// What it sees through.
    pub lens: Lens,
}

/// What is `None` is left as it is. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// Vertical. Otherwise it is 35.5°, or in an upright picture, that across.
    pub field_of_view: Option<f32>,
    /// It turns what is in the picture anticlockwise.
    pub roll: Option<f32>,
    /// Whether its rays are parallel. It then shows as much as its field of view does at the target.
    pub orthographic: bool,
}

impl Lens {
    /// It sets nothing.
    pub const USUAL: Self = Self { field_of_view: None, roll: None, orthographic: false };

    /// With another's settings where it has none.
    pub fn or(self, other: Self) -> Self {
        Self {
            field_of_view: self.field_of_view.or(other.field_of_view),
            roll: self.roll.or(other.roll),
            orthographic: self.orthographic || other.orthographic,
        }
    }

    /// How far up it sees at a distance of 1, in a picture that is so many times as wide as it is high.
    pub(super) fn slope(self, aspect: f32) -> f32 {
        // An upright picture keeps the width that a square one has.
        self.field_of_view.map_or((FIELD_OF_VIEW / 2.0).tan() / aspect.min(1.0), |angle| (angle / 2.0).tan())
    }
}

impl Camera {
    pub(super) fn between([eye, target]: [DVec3; 2], lens: Lens) -> Self {
        let back = (eye - target).as_vec3();
        let (yaw, pitch) = (back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z)));
        Self { target, distance: back.length().max(1e-3), yaw, pitch, lens }
    }

    /// It looks along the −Z of a rotation, at a target so far off.
    pub(super) fn at(eye: DVec3, rotation: Quat, distance: f32, lens: Lens) -> Self {
        let back = rotation * Vec3::Z;
        let (yaw, pitch) = (back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z)));
        let right = Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0).inverse() * rotation * Vec3::X;
        let lens = Lens { roll: Some(-right.y.atan2(right.x)), ..lens };
        Self { target: eye - (back * distance).as_dvec3(), distance, yaw, pitch, lens }
    }

    /// From the eye to the target, of unit length.
    pub fn forward(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::NEG_Z
    }

    /// Where it is.
    pub fn eye(&self) -> DVec3 {
        self.target - (self.forward() * self.distance).as_dvec3()
    }

    /// Turns the world's axes into its own: X to the right, Y up, and Z backwards.
    pub fn rotation(&self) -> Mat4 {
        Mat4::from_euler(EulerRot::ZXY, self.lens.roll.unwrap_or(0.0), self.pitch, -self.yaw)
    }

    /// Vertical, for a picture of a width and a height.
    pub fn field_of_view(&self, [width, height]: [u32; 2]) -> f32 {
        2.0 * self.lens.slope(width as f32 / height as f32).atan()
    }

    /// Half the height that it sees at the target, in a picture of a width and a height.
    pub fn half_height(&self, [width, height]: [u32; 2]) -> f32 {
        self.distance * self.lens.slope(width as f32 / height as f32)
    }

    /// What an orthographic view sees, as distances from the view's own eye. Shading takes all rays to come from that, so
    /// it stands far behind the camera's.
    pub(crate) fn orthographic_depths(&self, size: [u32; 2]) -> Range<f32> {
        let behind = 60.0 * self.half_height(size);
        behind..3.0 * behind + 2.0 * self.distance
    }

    /// For a picture of a width and a height.
    pub fn view(&self, size: [u32; 2]) -> View {
        let size @ [width, height] = size.map(|side| side.max(1));
        let aspect = width as f32 / height as f32;
        if self.lens.orthographic {
            let (up, Range { start, end }) = (self.half_height(size), self.orthographic_depths(size));
            let projection = directx::orthographic(-aspect * up, aspect * up, -up, up, end, start);
            return View::new(self.eye() - (self.forward() * start).as_dvec3(), projection * self.rotation(), height);
        }
        let near = (0.01 * self.distance).min(FURTHEST_NEAR_PLANE);
        let projection = directx::perspective_infinite_reverse(self.field_of_view(size), aspect, near);
        View::new(self.eye(), projection * self.rotation(), height)
    }

    /// The text of a [camera table](crate::drive::CameraPath) that shows the same in a picture of a width and a height.
    pub fn table(&self, size: [u32; 2]) -> String {
        // Rounded apart, so that a camera that looks straight down still does.
        let rounded = |point: DVec3| (point * 1e4).round() / 1e4 + 0.0;
        let (target, back) = (rounded(self.target), rounded(self.eye() - self.target));
        let [eye, target] = [target + back, target].map(|DVec3 { x, y, z }| format!("{x:.4},{y:.4},{z:.4}"));
        let [fov, roll] = [self.field_of_view(size), self.lens.roll.unwrap_or(0.0)].map(f32::to_degrees);
        let header = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,fov (deg),roll,orthographic";
        format!("{header}\n0,{eye},{target},{fov:.3},{roll:.3},{}\n", u8::from(self.lens.orthographic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_keeps_any_rotation_even_straight_down() {
        for pitch in [-1.2, 0.0, 0.4, std::f32::consts::FRAC_PI_2] {
            let rotation = Quat::from_euler(EulerRot::YXZ, 2.0, -pitch, 0.7);
            let camera = Camera::at(DVec3::ONE, rotation, 5.0, Lens::USUAL);
            assert!(camera.rotation().abs_diff_eq(Mat4::from_quat(rotation.inverse()), 1e-5), "{camera:?}");
            assert!(camera.eye().abs_diff_eq(DVec3::ONE, 1e-5));
        }
    }

    #[test]
    fn somebody_close_by_is_whole_however_far_off_the_target_is() {
        for distance in [2.0, 100.0, 10_000.0] {
            let view = Camera::at(DVec3::ZERO, Quat::IDENTITY, distance, Lens::USUAL).view([160, 90]);
            let plane = view.near_plane().unwrap();
            assert!(plane.dot((Vec3::NEG_Z * 0.2).extend(1.0)) > 0.0, "{distance}: {plane}");
        }
    }
}
