//! What differs from shot to shot of a data set.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3};

use super::camera::{Camera, Lens};
use super::extent::Extent;
use crate::Lighting;

/// The light, the camera, the sizes and the looks of one shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variation(u64);

impl Variation {
    /// For one of a seed's shots. It depends on no other.
    pub fn new(seed: u64, shot: i64) -> Self {
        Self(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(shot as u64).fork().u64(..))
    }

    /// Others for each number.
    pub(super) fn dice(self, number: u64) -> Rng {
        Rng::with_seed(self.0 ^ Rng::with_seed(number).u64(..)).fork()
    }

    /// From 25° to 70°, and within 3° of level.
    pub fn lens(self) -> Lens {
        let dice = &mut self.dice(u64::MAX);
        Lens {
            field_of_view: Some(between(dice, 25.0, 70.0).to_radians()),
            roll: Some(between(dice, -3.0, 3.0).to_radians()),
            orthographic: false,
        }
    }

    /// From any side, nearer or further, and from just above the heads to 45° up.
    pub fn camera(self, camera: Camera, extent: Extent) -> Camera {
        let dice = &mut self.dice(u64::MAX - 1);
        let distance = camera.distance * between(dice, 0.7, 1.5);
        let lowest = (0.7 * extent.height / distance).min(0.6).asin();
        Camera { distance, yaw: TAU * dice.f32(), pitch: lowest + (0.79 - lowest) * dice.f32().powi(2), ..camera }
    }

    /// From a low, warm sun to noon, from clear to overcast, and over ground of any earthy shade.
    pub(super) fn lighting(self, usual: Lighting) -> Lighting {
        let dice = &mut self.dice(u64::MAX - 2);
        let (height, cloud, brightness) = (between(dice, 0.2, 1.4), dice.f32().powi(2), between(dice, 0.55, 1.15));
        let sun_colour = Vec3::new(1.15, 0.72, 0.42).lerp(Vec3::new(1.05, 1.0, 0.92), (height / 0.9).min(1.0));
        let earth =
            Vec3::splat(0.4).lerp(Vec3::new(between(dice, 0.3, 0.55), 0.42, between(dice, 0.18, 0.4)), dice.f32());
        Lighting {
            sun: Quat::from_rotation_y(TAU * dice.f32()) * Vec3::new(0.0, height.sin(), height.cos()),
            sun_colour: sun_colour * (1.0 - 0.9 * cloud) * brightness,
            sky: usual.sky.lerp(Vec3::splat(0.8), cloud) * brightness,
            horizon: usual.horizon.lerp(Vec3::splat(0.85), cloud) * brightness,
            ground: earth * between(dice, 0.3, 1.2),
            haze_distance: usual.haze_distance * between(dice, 0.3, 2.0),
            tile: usual.tile * between(dice, 0.2, 2.0),
            ..usual
        }
    }
}

fn between(dice: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * dice.f32()
}
