//! What lights a scene: the sun and the sky, a panorama, and a set's lamps.

mod lamps;
mod options;
mod panorama;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub use self::options::{Fill, LightOptions, Sun};
use self::panorama::Panorama;
use super::camera::Camera;
use super::error::SceneError;
use super::extent::Extent;
use super::set::Set;
use super::variation::Variation;
use crate::Lighting;
use crate::offscreen::Lights;

/// What lights a scene. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Light(Arc<Sources>);

#[derive(Debug)]
struct Sources {
    lights: Lights,
    options: LightOptions,
    /// Before the options and the camera have their say.
    usual: Lighting,
}

impl Default for Light {
    fn default() -> Self {
        Self(Arc::new(Sources::new(LightOptions::default())))
    }
}

impl Sources {
    fn new(options: LightOptions) -> Self {
        let usual = Lighting {
            sun: Vec3::new(0.55, 0.68, 0.5),
            sun_colour: Vec3::new(1.08, 0.96, 0.78),
            sky: Vec3::new(0.2, 0.42, 0.86),
            horizon: Vec3::new(0.76, 0.83, 0.92),
            ground: Vec3::new(0.47, 0.4, 0.31),
            ..Lighting::default()
        };
        let lights = Lights { ambient_occlusion: options.ambient_occlusion.unwrap_or(true), ..Lights::default() };
        Self { lights, options, usual }
    }
}

impl Light {
    /// Reads any environment that the options name. The sun is that environment's, or else the set's.
    pub fn new(options: LightOptions, set: Option<&Set>) -> Result<Self, SceneError> {
        options.check()?;
        let mut sources = Sources::new(options);
        let Sources { lights, options, usual } = &mut sources;
        if let Some(path) = &options.environment {
            let (Panorama { mut picture, sun, sky }, strength) = (Panorama::load(path)?, options.sky_strength);
            picture.iter_mut().for_each(|value| *value = (*value * strength.unwrap_or(1.0)).min(6e4));
            lights.rotation = Quat::from_rotation_y(options.environment_yaw.unwrap_or(0.0).to_radians());
            lights.panorama = Some(Arc::new(picture));
            (usual.sun, usual.sun_colour, [usual.sky, usual.horizon]) = (lights.rotation * sun.0, sun.1, sky);
        }
        if let Some((lamps, sun)) = set.map(lamps::of) {
            let sun = sun.filter(|_| options.environment.is_none());
            (lights.lamps, (usual.sun, usual.sun_colour)) = (lamps, sun.unwrap_or((usual.sun, usual.sun_colour)));
        }
        Ok(Self(Arc::new(sources)))
    }

    /// For a [`Canvas`](crate::offscreen::Canvas).
    pub fn lights(&self) -> &Lights {
        &self.0.lights
    }

    /// Whether the level ground is drawn.
    pub(crate) fn has_ground(&self) -> bool {
        self.0.options.ground != Some(Fill(None))
    }

    /// It doesn't depend on how many actors there are, so a clean plate has the same.
    pub(super) fn lighting(
        &self,
        Extent { size, .. }: Extent,
        camera: &Camera,
        variation: Option<Variation>,
    ) -> Lighting {
        let Sources { options, usual, .. } = &*self.0;
        let usual = Lighting { haze_distance: (250.0 * size).max(20.0 * camera.distance), tile: size, ..*usual };
        let usual = variation.map_or(usual, |variation| variation.lighting(usual));
        let exposure = options.exposure.unwrap_or(0.0).exp2();
        let [sun, sky] = [options.sun_strength, options.sky_strength].map(|it| exposure * it.unwrap_or(1.0));
        let towards = |Sun(angles)| {
            let [side, height] = angles.map(f32::to_radians);
            Quat::from_rotation_y(side) * Vec3::new(0.0, height.sin(), height.cos())
        };
        let is_clear = options.haze == Some(0.0) || camera.lens.orthographic;
        Lighting {
            sun: options.sun.map_or(usual.sun, towards),
            sun_colour: usual.sun_colour * sun,
            sky: usual.sky * sky,
            horizon: usual.horizon * sky,
            ground: options.ground.and_then(|fill| fill.0).unwrap_or(usual.ground),
            haze_distance: if is_clear { f32::INFINITY } else { options.haze.unwrap_or(usual.haze_distance).max(0.01) },
            exposure,
            background: options.background.and_then(|fill| fill.0),
            has_ground: self.has_ground(),
            ..usual
        }
    }
}
