//! The sun and the sky, as `shaders/draw/light.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::error::CrowdError;

/// The light on a crowd, and the look of its backdrop. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// Towards the sun.
    pub sun: Vec3,
    /// What a white surface that faces the sun gets from it.
    pub sun_colour: Vec3,
    /// Overhead.
    pub sky: Vec3,
    /// At the horizon, and of the haze.
    pub horizon: Vec3,
    /// The ground's own colour, which also lights things from below.
    pub ground: Vec3,
    /// How far off haze hides about two thirds of a thing. Infinity is clear air.
    pub haze_distance: f32,
    /// The width of the ground's tiles.
    pub tile: f32,
    /// What a candela a square metre shows as, for [punctual lights](crate::PunctualLight) and an
    /// [environment map](crate::EnvironmentMap). 1 unless it is changed. The colours above are shown as they are.
    pub exposure: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            sun: Vec3::new(0.55, 0.7, 0.45),
            sun_colour: Vec3::new(0.92, 0.82, 0.66),
            sky: Vec3::new(0.25, 0.42, 0.72),
            horizon: Vec3::new(0.72, 0.78, 0.84),
            ground: Vec3::new(0.36, 0.34, 0.29),
            haze_distance: f32::INFINITY,
            tile: 2.0,
            exposure: 1.0,
        }
    }
}

/// `Light` in `shaders/draw/light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightUniform {
    pub sun: Vec3,
    pub haze: f32,
    pub sun_colour: Vec3,
    pub exposure: f32,
    pub sky: Vec3,
    pub tile: f32,
    pub horizon: Vec4,
    pub ground: Vec4,
}

impl Lighting {
    pub(super) fn check(&self) -> Result<(), CrowdError> {
        let colours = [self.sun_colour, self.sky, self.horizon, self.ground];
        let sound = colours.iter().all(|colour| colour.is_finite() && colour.min_element() >= 0.0);
        CrowdError::check(sound, "a light's colour", "finite, and not negative")?;
        CrowdError::check(self.sun.try_normalize().is_some(), "the way to the sun", "finite, and not zero")?;
        CrowdError::check((0.0..=1e6).contains(&self.exposure), "the exposure", "from 0 to 10⁶")?;
        CrowdError::check(self.haze_distance > 0.0 && self.tile > 0.0, "the haze's distance and a tile", "above 0")
    }

    pub(super) fn uniform(&self) -> LightUniform {
        let &Self { sun, sun_colour, sky, horizon, ground, haze_distance, tile, exposure } = self;
        let [horizon, ground] = [horizon, ground].map(|colour| colour.extend(0.0));
        let haze = 1.0 / haze_distance;
        LightUniform { sun: sun.normalize_or(Vec3::Y), haze, sun_colour, exposure, sky, tile, horizon, ground }
    }
}
