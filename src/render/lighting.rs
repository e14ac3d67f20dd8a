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
    /// Beside the haze, and in its colour.
    pub fog: Option<Fog>,
    /// The width of the ground's tiles.
    pub tile: f32,
    /// What a candela a square metre shows as, for [punctual lights](crate::PunctualLight) and an
    /// [environment map](crate::EnvironmentMap). 1 unless it is changed. The colours above are shown as they are.
    pub exposure: f32,
    /// A plain colour for the backdrop to show in the place of the sky, and for the haze. It lights nothing.
    pub background: Option<Vec3>,
    /// Whether the backdrop has a level ground without end. It has, unless this is changed.
    pub has_ground: bool,
    /// What the backdrop writes as alpha. 1 unless it is changed.
    pub backdrop_alpha: f32,
}

/// The fog of three.js and of many engines, which goes by how far ahead of the camera a thing is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// The way that the camera looks. A thing's depth is this, times the way from the eye to it.
    pub ahead: Vec3,
    /// The depth at which it starts to hide things, in a smooth step.
    pub near: f32,
    /// Where that step ends. With infinity there is none.
    pub far: f32,
    /// It also lets only exp(−(density × depth)²) of the light through.
    pub density: f32,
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
            fog: None,
            tile: 2.0,
            exposure: 1.0,
            background: None,
            has_ground: true,
            backdrop_alpha: 1.0,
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
    pub horizon: Vec3,
    pub has_ground: f32,
    pub ground: Vec3,
    pub backdrop_alpha: f32,
    pub background: Vec3,
    pub is_plain: f32,
    pub fog_ahead: Vec3,
    pub fog_density: f32,
    pub fog_step: Vec4,
}

impl Lighting {
    /// Sets the sky and the ground, for the sun that it has, by what a matte white surface gets from them as it faces up, and down.
    pub fn set_hemispheres(&mut self, above: Vec3, below: Vec3) {
        self.sky = (above / 0.75).max(Vec3::splat(1e-6));
        self.horizon = self.sky;
        self.ground = below / (self.sky + self.sun_colour * self.sun.normalize_or_zero().y.max(0.0));
    }

    pub(super) fn check(&self) -> Result<(), CrowdError> {
        let colours = [self.sun_colour, self.sky, self.horizon, self.ground, self.background.unwrap_or_default()];
        let sound = colours.iter().all(|colour| colour.is_finite() && colour.min_element() >= 0.0);
        CrowdError::check(sound, "a light's colour", "finite, and not negative")?;
        CrowdError::check(self.sun.try_normalize().is_some(), "the way to the sun", "finite, and not zero")?;
        CrowdError::check((0.0..=1e6).contains(&self.exposure), "the exposure", "from 0 to 10⁶")?;
        CrowdError::check((0.0..=1.0).contains(&self.backdrop_alpha), "the backdrop's alpha", "from 0 to 1")?;
        let is_sound =
            |fog: Fog| fog.ahead.is_finite() && fog.density.is_finite() && fog.near.is_finite() && fog.near <= fog.far;
        CrowdError::check(self.fog.is_none_or(is_sound), "a fog", "finite, and end no nearer than it starts")?;
        CrowdError::check(self.haze_distance > 0.0 && self.tile > 0.0, "the haze's distance and a tile", "above 0")
    }

    pub(super) fn uniform(&self) -> LightUniform {
        let &Self { sun_colour, sky, horizon, ground, tile, exposure, backdrop_alpha, .. } = self;
        let fog = self.fog.unwrap_or(Fog { ahead: Vec3::ZERO, near: 0.0, far: f32::INFINITY, density: 0.0 });
        LightUniform {
            fog_ahead: fog.ahead,
            fog_density: fog.density,
            fog_step: Vec4::new(fog.near, 1.0 / (fog.far - fog.near).max(1e-6), 0.0, 0.0),
            sun: self.sun.normalize_or(Vec3::Y),
            haze: 1.0 / self.haze_distance,
            sun_colour,
            exposure,
            sky,
            tile,
            horizon,
            has_ground: self.has_ground.into(),
            ground,
            backdrop_alpha,
            background: self.background.unwrap_or(horizon),
            is_plain: self.background.is_some().into(),
        }
    }
}
