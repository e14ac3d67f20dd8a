//! Moving and turning on the ground.

use glam::{Affine3A, DVec2, Quat, Vec3};

/// A move along the ground, and a turn about the vertical at its end. Both are in the space that it starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    /// Along x and z.
    pub offset: DVec2,
    /// Radians from +Z towards +X. It counts whole turns.
    pub yaw: f64,
}

/// The x and z of a point.
pub(crate) fn on_ground(point: impl Into<Vec3>) -> DVec2 {
    let point = point.into();
    DVec2::new(point.x.into(), point.z.into())
}

/// The vector with this x and z.
pub(crate) fn from_ground(vector: DVec2) -> Vec3 {
    Vec3::new(vector.x as f32, 0.0, vector.y as f32)
}

/// A vector on the ground, turned about +Y.
pub(crate) fn turned(vector: DVec2, yaw: f64) -> DVec2 {
    DVec2::from_angle(-yaw).rotate(vector)
}

impl Motion {
    /// This motion, and then another from where it ends.
    pub fn then(self, next: Self) -> Self {
        Self { offset: self.offset + turned(next.offset, self.yaw), yaw: self.yaw + next.yaw }
    }

    pub fn inverse(self) -> Self {
        Self { offset: -turned(self.offset, -self.yaw), yaw: -self.yaw }
    }

    /// The motion made a number of times, which may be negative or a fraction: it follows a circular arc.
    pub fn repeated(self, times: f64) -> Self {
        let (half, yaw) = (self.yaw / 2.0, self.yaw * times);
        // The ratio of the chords. At a whole turn no circle fits, and the motion is taken as straight.
        if half.sin().abs() < 1e-6 {
            return Self { offset: self.offset * times, yaw };
        }
        Self { offset: turned(self.offset, yaw / 2.0 - half) * ((yaw / 2.0).sin() / half.sin()), yaw }
    }

    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw as f32), from_ground(self.offset))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_quarter_circle_repeats_around_the_same_circle() {
        // Its centre is at x = 1.
        let quarter = Motion { offset: DVec2::ONE, yaw: FRAC_PI_2 };
        let root = 0.5_f64.sqrt();
        for (times, x, z) in [(0.5, 1.0 - root, root), (2.0, 2.0, 0.0), (-1.0, 1.0, -1.0), (4001.0, 1.0, 1.0)] {
            assert!(quarter.repeated(times).offset.abs_diff_eq(DVec2::new(x, z), 1e-9));
        }
        assert!(quarter.then(quarter).offset.abs_diff_eq(DVec2::new(2.0, 0.0), 1e-9));
        assert!(quarter.inverse().offset.abs_diff_eq(DVec2::new(1.0, -1.0), 1e-9));
    }
}
