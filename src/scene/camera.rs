//! Where a scene is seen from.

use std::sync::Arc;

use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat4, Quat, Vec3};

use super::Role;
use crate::View;
use crate::crowd::view::facing;
use crate::drive::CameraPath;

/// Vertical, in radians.
const FIELD_OF_VIEW: f32 = 0.62;
/// The side that the camera starts from, so that the sun lights faces from the side and the front.
const FIRST_YAW: f64 = -0.4;

/// How a camera moves by itself.
#[derive(Clone, Debug)]
pub enum Shot {
    /// Slowly round the crowd.
    Orbit,
    /// Across the crowd, above its heads.
    Flyover,
    /// Not at all.
    Still,
    /// As the user's table says.
    Path(Arc<CameraPath>),
}

/// How much there is to see, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Of the crowd, about its centre.
    pub radius: f32,
    /// The largest side of any body.
    pub size: f32,
    /// Of the tallest body.
    pub height: f32,
    /// The corners of a box that people stand in, for a crowd that is staged anywhere and should be seen whole.
    stage: Option<[DVec3; 2]>,
}

impl Extent {
    /// For some roles, within a radius of the origin.
    pub fn of(roles: &[Role], radius: f32) -> Self {
        let bodies = roles.iter().map(|role| role.abilities.body);
        Self {
            radius,
            size: bodies.clone().map(|body| body.size()).fold(0.0, f32::max),
            height: bodies.map(|body| body.standing.y).fold(0.0, f32::max),
            stage: None,
        }
    }

    /// For the same bodies, standing among these points.
    pub fn around(self, points: impl IntoIterator<Item = DVec3>) -> Self {
        let stage = points.into_iter().map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Self { radius: stage.map_or(0.0, |[min, max]| (min.distance(max) / 2.0) as f32), stage, ..self }
    }

    /// Of the crowd, in the world.
    pub fn centre(&self) -> DVec3 {
        self.stage.map_or(DVec3::ZERO, |[min, max]| min.midpoint(max))
    }

    /// How far under the ground the lowest actor stands.
    pub fn depth(&self) -> f32 {
        self.stage.map_or(0.0, |[min, _]| -min.y.min(0.0) as f32)
    }

    /// How far back a camera must stand to have all of the stage in a picture of 3 by 2.
    fn distance_to_fit(&self, [min, max]: [DVec3; 2], yaw: f32, pitch: f32) -> f32 {
        let half = ((max - min).as_vec3() + Vec3::new(self.size, self.height, self.size)) / 2.0;
        let (to_camera, slope) =
            (Quat::from_rotation_x(pitch) * Quat::from_rotation_y(-yaw), (FIELD_OF_VIEW / 2.0).tan());
        let corners = (0..8)
            .map(|bits| to_camera * (half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))));
        // The box's corners are mostly air, so they may be a little out of sight.
        corners.map(|corner| corner.z + (corner.x.abs() / 1.6).max(corner.y.abs() / 1.2) / slope).fold(0.0, f32::max)
    }
}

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
}

impl Lens {
    /// It sets nothing.
    pub const USUAL: Self = Self { field_of_view: None, roll: None };

    /// With another's settings where it has none.
    pub fn or(self, other: Self) -> Self {
        Self { field_of_view: self.field_of_view.or(other.field_of_view), roll: self.roll.or(other.roll) }
    }
}

impl Shot {
    /// When a path ends.
    pub fn end(&self) -> Option<f64> {
        if let Self::Path(path) = self { Some(path.end()) } else { None }
    }

    /// Where it has got to at a time.
    pub fn camera(&self, extent: Extent, seconds: f64) -> Camera {
        match (self, extent.stage) {
            (Self::Path(path), _) => {
                let (field_of_view, roll) = path.lens_at(seconds);
                let lens = Lens { field_of_view: field_of_view.map(|it| it as f32), roll: Some(roll as f32) };
                Camera { lens, ..Camera::between(path.at(seconds)) }
            }
            (_, Some(stage)) => self.over(extent, stage, seconds),
            (_, None) => self.among(extent, seconds),
        }
    }

    /// The same through a lens. Unless it is on a path, it moves in or out to show as much as it did.
    pub fn camera_with(&self, lens: Lens, extent: Extent, seconds: f64) -> Camera {
        let camera = self.camera(extent, seconds);
        let zoom = lens.field_of_view.filter(|_| self.end().is_none());
        let zoom = zoom.map_or(1.0, |angle| (FIELD_OF_VIEW / 2.0).tan() / (angle / 2.0).tan());
        Camera { distance: camera.distance * zoom, lens: lens.or(camera.lens), ..camera }
    }

    /// It shows all of a stage from above, with X to the right, or flies along its longer side.
    fn over(&self, extent: Extent, stage: [DVec3; 2], seconds: f64) -> Camera {
        let (mut target, sides) = (extent.centre() + DVec3::Y * f64::from(0.5 * extent.height), stage[1] - stage[0]);
        let (pitch, fit) = (0.6, |yaw| extent.distance_to_fit(stage, yaw, 0.6));
        // A corridor along Z fills more of the picture when it is seen from its side.
        let front = if sides.z > 2.0 * sides.x + 4.0 { -1.2 } else { -0.25 };
        let (yaw, distance) = match self {
            Self::Orbit => {
                let yaw = (f64::from(front) + 0.15 * seconds).rem_euclid(std::f64::consts::TAU) as f32;
                (yaw, (0..8_u8).map(|step| fit(0.4 * f32::from(step))).fold(0.0, f32::max))
            }
            Self::Flyover => {
                let longer = sides * if sides.x > sides.z { DVec3::X } else { DVec3::Z };
                target -= 0.4 * longer * (3.0 * seconds / (longer.length() + 12.0)).cos();
                (front, (0.5 * fit(front)).min(12.0 * extent.size + 2.0 * sides.y as f32))
            }
            _ => (front, fit(front)),
        };
        Camera { target, distance, yaw, pitch, lens: Lens::USUAL }
    }

    /// It stands back to show all of a small crowd. It goes in among a large one, so that the nearest are still large.
    fn among(&self, Extent { radius, size, height, .. }: Extent, seconds: f64) -> Camera {
        let distance = (1.6 * radius + 2.6 * size).min(4.2 * size + 2.2 * height);
        let (outwards, laps) = ((1.1 * radius - distance).max(0.0), seconds / f64::from(radius / size + 8.0));
        // The radius of a grid reaches its corners, so a target keeps within 0.7 of it.
        let (aside, along) = ((0.56 * outwards).min(0.55 * radius), outwards.min(0.4 * radius));
        let (yaw, aside, along, pitch) = match self {
            Self::Still | Self::Path(_) => (FIRST_YAW, aside, along, 0.25),
            Self::Orbit => (FIRST_YAW + 0.6 * laps, aside, along, 0.25),
            Self::Flyover => {
                let half_run = outwards.min(0.64 * radius) + 0.5 * size;
                (FIRST_YAW, 0.5 * aside, half_run * (1.2 * laps + 0.3).cos() as f32, 0.42)
            }
        };
        let yaw = yaw.rem_euclid(std::f64::consts::TAU) as f32;
        // Off to one side, the lanes come towards the camera as well as across it.
        let target = Quat::from_rotation_y(yaw) * Vec3::new(aside, 0.5 * height, along);
        Camera { target: target.into(), distance, yaw, pitch, lens: Lens::USUAL }
    }
}

impl Camera {
    fn between([eye, target]: [DVec3; 2]) -> Self {
        let back = (eye - target).as_vec3();
        let (yaw, pitch) = (back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z)));
        Self { target, distance: back.length().max(1e-3), yaw, pitch, lens: Lens::USUAL }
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
        Mat4::from_rotation_z(self.lens.roll.unwrap_or(0.0)) * facing((self.target - self.eye()).as_vec3())
    }

    /// Vertical, for a picture of a width and a height.
    pub fn field_of_view(&self, [width, height]: [u32; 2]) -> f32 {
        // An upright picture keeps the width that a square one has.
        let usual = 2.0 * ((FIELD_OF_VIEW / 2.0).tan() / (width as f32 / height as f32).min(1.0)).atan();
        self.lens.field_of_view.unwrap_or(usual)
    }

    /// For a picture of a width and a height.
    pub fn view(&self, size: [u32; 2]) -> View {
        let [width, height] = size.map(|side| side.max(1));
        let (angle, aspect) = (self.field_of_view([width, height]), width as f32 / height as f32);
        let projection = directx::perspective_infinite_reverse(angle, aspect, 0.01 * self.distance);
        View::new(self.eye(), projection * self.rotation(), height)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    #[test]
    fn every_shot_stays_on_a_round_or_square_crowd_of_any_size() {
        for shot in [Shot::Still, Shot::Orbit, Shot::Flyover] {
            for radius in [0.0, 3.0, 30.0, 100.0, 2000.0] {
                let extent = Extent { radius, size: 1.8, height: 1.8, stage: None };
                let to_edge = radius / std::f32::consts::SQRT_2 + extent.size;
                for seconds in (0..10_000).map(f64::from) {
                    let from_centre = shot.camera(extent, seconds).target.xz().length();
                    assert!(from_centre <= f64::from(to_edge), "{shot:?}, {radius} m, {seconds} s");
                }
            }
        }
    }
}
