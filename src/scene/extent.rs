//! How much of a scene there is to see, and how a camera gets it all into a picture.

use glam::{BVec3, DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::camera::{Camera, Lens};
use super::cast::Role;

/// The directions in which a stage's farthest points are kept.
const WAYS: usize = 32;
/// The share of a picture's width or height that a stage fills.
const FILLED: f32 = 0.92;

/// How much there is to see, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Of the crowd, about its centre.
    pub radius: f32,
    /// The largest side of any body.
    pub size: f32,
    /// Of the tallest body.
    pub height: f32,
    /// How many times as wide as it is high the picture is. 16 by 9 unless it is changed.
    pub aspect: f32,
    /// For a crowd that is staged anywhere and should be seen whole.
    pub(super) stage: Option<Stage>,
}

/// Where people stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    /// The lowest and the highest corner of a box around it.
    pub bounds: [DVec3; 2],
    outline: [DVec3; WAYS],
}

pub(super) fn corners([min, max]: [DVec3; 2]) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |bits| DVec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), max, min))
}

impl Extent {
    /// For some roles, within a radius of the origin.
    pub fn of(roles: &[Role], radius: f32) -> Self {
        let bodies = roles.iter().map(|role| role.abilities.body);
        Self {
            radius,
            size: bodies.clone().map(|body| body.size()).fold(0.0, f32::max),
            height: bodies.map(|body| body.standing.y).fold(0.0, f32::max),
            aspect: 16.0 / 9.0,
            stage: None,
        }
    }

    /// For the same bodies, standing among these points.
    pub fn around(self, points: impl IntoIterator<Item = DVec3>) -> Self {
        let ways: [DVec3; WAYS] = std::array::from_fn(|way| {
            let (sine, cosine) = (way as f64 * std::f64::consts::TAU / WAYS as f64).sin_cos();
            DVec3::new(sine, [0.0, 1.0, 0.0, -1.0][way % 4], cosine)
        });
        let mut stage = None;
        for point in points {
            let Stage { bounds, outline } = stage.get_or_insert(Stage { bounds: [point; 2], outline: [point; WAYS] });
            *bounds = [bounds[0].min(point), bounds[1].max(point)];
            outline.iter_mut().zip(ways).filter(|(far, way)| way.dot(point - **far) > 0.0).for_each(|it| *it.0 = point);
        }
        let radius = stage.map_or(0.0, |Stage { bounds: [min, max], .. }| (min.distance(max) / 2.0) as f32);
        Self { radius, stage, ..self }
    }

    /// Of the crowd, in the world.
    pub fn centre(&self) -> DVec3 {
        self.stage.map_or(DVec3::ZERO, |Stage { bounds: [min, max], .. }| min.midpoint(max))
    }

    /// How far under the ground the lowest actor stands.
    pub fn depth(&self) -> f32 {
        self.stage.map_or(0.0, |stage| -stage.bounds[0].y.min(0.0) as f32)
    }

    /// The nearest camera from a side that has everybody in the picture. If it must look at their centre, it is further.
    pub(super) fn fit(&self, yaw: f32, pitch: f32, orthographic: bool, is_centred: bool) -> Camera {
        let lens = Lens { orthographic, ..Lens::USUAL };
        let centre = self.centre() + DVec3::Y * f64::from(0.5 * self.height);
        let to_camera = Quat::from_rotation_x(pitch) * Quat::from_rotation_y(-yaw);
        let slopes = FILLED * lens.slope(self.aspect) * Vec2::new(self.aspect, 1.0);
        let disc = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|way| way * f64::from(self.radius));
        let feet = self.stage.as_ref().map_or(&disc[..], |stage| &stage.outline);
        let (mut low, mut high, mut nearest) = (Vec2::MAX, Vec2::MIN, 0.0_f32);
        for point in feet.iter().flat_map(|foot| [0.0, self.height].map(|up| (foot - centre).as_vec3() + Vec3::Y * up))
        {
            let point = to_camera * point;
            let room = 0.3 * self.size + slopes * if orthographic { 0.0 } else { point.z };
            (low, high, nearest) = (low.min(point.xy() - room), high.max(point.xy() + room), nearest.max(point.z));
        }
        let aside = if is_centred { Vec2::ZERO } else { low.midpoint(high) };
        let distance = ((high - aside).max(aside - low) / slopes).max_element().max(nearest + self.size);
        Camera { target: centre + (to_camera.inverse() * aside.extend(0.0)).as_dvec3(), distance, yaw, pitch, lens }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_camera_has_everybody_in_a_picture_of_any_shape_and_little_else() {
        let places = [[100.0, 0.0, 3.0], [112.0, 0.0, -9.0], [104.0, 2.0, -20.0], [103.0, 0.0, 0.0]].map(DVec3::from);
        for (size, orthographic) in [([160, 90], false), ([90, 160], false), ([160, 90], true), ([90, 160], true)] {
            let aspect = size[0] as f32 / size[1] as f32;
            let extent = Extent { radius: 0.0, size: 1.8, height: 1.8, aspect, stage: None }.around(places);
            let view = extent.fit(-0.25, 0.6, orthographic, false).view(size);
            let seen = places.map(|foot| [foot, foot + 1.8 * DVec3::Y].map(|point| view.project(point).unwrap()));
            let [low, high] = [Vec2::min, Vec2::max].map(|end| seen.into_iter().flatten().reduce(end).unwrap());
            assert!(low.min_element() > -0.95 && high.max_element() < 0.95, "{low} {high}");
            assert!((high - low).max_element() > 1.6, "{low} {high}");
        }
    }
}
