//! How a camera moves by itself.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::camera::{Camera, FIELD_OF_VIEW, Lens};
use super::extent::Extent;
use super::gltf_camera::GltfCamera;
use crate::drive::CameraPath;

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
    /// Nor does this one. It is orthographic, and shows everybody from above, with X to the right.
    Top,
    /// As the user's table says.
    Path(Arc<CameraPath>),
    /// As the user's glTF file says.
    Gltf(Arc<GltfCamera>),
}

impl Shot {
    /// When one of the user's stops moving.
    pub fn end(&self) -> Option<f64> {
        match self {
            Self::Path(path) => Some(path.end()),
            Self::Gltf(camera) => Some(camera.end()),
            _ => None,
        }
    }

    /// Where it has got to at a time.
    pub fn camera(&self, extent: Extent, seconds: f64) -> Camera {
        match (self, extent.stage) {
            (Self::Path(path), _) => {
                let (field_of_view, roll, orthographic) = path.lens_at(seconds);
                let (field_of_view, roll) = (field_of_view.map(|it| it as f32), Some(roll as f32));
                Camera::between(path.at(seconds), Lens { field_of_view, roll, orthographic })
            }
            (Self::Gltf(camera), _) => camera.at(extent, seconds),
            (Self::Top, _) => extent.fit(0.0, FRAC_PI_2, true, false),
            (_, Some(stage)) => self.over(extent, stage.bounds[1] - stage.bounds[0], seconds),
            (_, None) => self.among(extent, seconds),
        }
    }

    /// The same through a lens. Unless it is the user's, it moves in or out to show as much as it did.
    pub fn camera_with(&self, lens: Lens, extent: Extent, seconds: f64) -> Camera {
        let camera = self.camera(extent, seconds);
        // With no perspective, a field of view could only bring it down among the heads.
        let lens = Lens { field_of_view: lens.field_of_view.filter(|_| !matches!(self, Self::Top)), ..lens };
        let is_fitted = extent.stage.is_some() || camera.lens.orthographic;
        let before = if is_fitted { camera.lens.slope(extent.aspect) } else { (FIELD_OF_VIEW / 2.0).tan() };
        let zoom = lens.field_of_view.filter(|_| self.end().is_none()).map_or(1.0, |_| before / lens.slope(1.0));
        Camera { distance: camera.distance * zoom, lens: lens.or(camera.lens), ..camera }
    }

    /// It shows all of a stage from above, with X to the right, or flies along its longer side.
    fn over(&self, extent: Extent, sides: DVec3, seconds: f64) -> Camera {
        // A corridor along Z fills more of the picture when it is seen from its side.
        let front = if sides.z > 2.0 * sides.x + 4.0 { -1.2 } else { -0.25 };
        let fit = |yaw, is_centred| extent.fit(yaw, 0.6, false, is_centred);
        let centred = fit(front, true);
        match self {
            Self::Orbit => Camera {
                yaw: (f64::from(front) + 0.15 * seconds).rem_euclid(std::f64::consts::TAU) as f32,
                distance: (0..16_u8).map(|step| fit(0.4 * f32::from(step), true).distance).fold(0.0, f32::max),
                ..centred
            },
            Self::Flyover => {
                let longer = sides * if sides.x > sides.z { DVec3::X } else { DVec3::Z };
                Camera {
                    target: centred.target - 0.4 * longer * (3.0 * seconds / (longer.length() + 12.0)).cos(),
                    distance: (0.5 * centred.distance).min(12.0 * extent.size + 2.0 * sides.y as f32),
                    ..centred
                }
            }
            _ => fit(front, false),
        }
    }

    /// It stands back to show all of a small crowd. It goes in among a large one, so that the nearest are still large.
    fn among(&self, Extent { radius, size, height, .. }: Extent, seconds: f64) -> Camera {
        let distance = (1.6 * radius + 2.6 * size).min(4.2 * size + 2.2 * height);
        let (outwards, laps) = ((1.1 * radius - distance).max(0.0), seconds / f64::from(radius / size + 8.0));
        // The radius of a grid reaches its corners, so a target keeps within 0.7 of it.
        let (aside, along) = ((0.56 * outwards).min(0.55 * radius), outwards.min(0.4 * radius));
        let (yaw, aside, along, pitch) = match self {
            Self::Orbit => (FIRST_YAW + 0.6 * laps, aside, along, 0.25),
            Self::Flyover => {
                let half_run = outwards.min(0.64 * radius) + 0.5 * size;
                (FIRST_YAW, 0.5 * aside, half_run * (1.2 * laps + 0.3).cos() as f32, 0.42)
            }
            _ => (FIRST_YAW, aside, along, 0.25),
        };
        let yaw = yaw.rem_euclid(std::f64::consts::TAU) as f32;
        // Off to one side, people come towards the camera as well as across it.
        let target = Quat::from_rotation_y(yaw) * Vec3::new(aside, 0.5 * height, along);
        Camera { target: target.into(), distance, yaw, pitch, lens: Lens::USUAL }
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
                let extent = Extent { radius, size: 1.8, height: 1.8, aspect: 1.5, stage: None };
                let to_edge = radius / std::f32::consts::SQRT_2 + extent.size;
                for seconds in (0..10_000).map(f64::from) {
                    let from_centre = shot.camera(extent, seconds).target.xz().length();
                    assert!(from_centre <= f64::from(to_edge), "{shot:?}, {radius} m, {seconds} s");
                }
            }
        }
    }
}
