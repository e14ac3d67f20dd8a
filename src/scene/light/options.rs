//! The settings of a scene's light, as flags and as the `[light]` table of a scene file.

use std::path::PathBuf;
use std::str::FromStr;

use glam::Vec3;
use serde::Deserialize;

use crate::error::CrowdError;

/// What is `None` is left as it is. Start from `default()`, and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LightOptions {
    /// The sun's side, in degrees from +Z towards +X, and its height in degrees [default: 48,42]
    #[cfg_attr(feature = "app", arg(long, value_name = "SIDE,HEIGHT", allow_hyphen_values = true))]
    pub sun: Option<Sun>,
    /// Multiplies the sun's light. 0 is an overcast day [default: 1]
    #[cfg_attr(feature = "app", arg(long, value_name = "X"))]
    pub sun_strength: Option<f32>,
    /// Multiplies the light of the sky or the environment [default: 1]
    #[cfg_attr(feature = "app", arg(long, value_name = "X"))]
    pub sky_strength: Option<f32>,
    /// Each stop doubles all light [default: 0]
    #[cfg_attr(feature = "app", arg(long, value_name = "STOPS", allow_negative_numbers = true))]
    pub exposure: Option<f32>,
    /// How far off haze hides two thirds of a thing, or 0 for clear air [default: 250 times a person's height]
    #[cfg_attr(feature = "app", arg(long, value_name = "METRES"))]
    pub haze: Option<f32>,
    /// A plain colour in the place of the sky, such as white or #203040
    #[cfg_attr(feature = "app", arg(long, value_name = "COLOUR"))]
    pub background: Option<Fill>,
    /// The ground's colour, or none
    #[cfg_attr(feature = "app", arg(long, value_name = "COLOUR"))]
    pub ground: Option<Fill>,
    /// An .hdr or .exr panorama to take the sun's and the sky's place
    #[cfg_attr(feature = "app", arg(long, value_name = "FILE"))]
    pub environment: Option<PathBuf>,
    /// Turns that about the vertical
    #[cfg_attr(feature = "app", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub environment_yaw: Option<f32>,
    /// Whether feet, creases and corners get less of the sky's light: on or off [default: on]
    #[cfg_attr(feature = "app", arg(long, value_name = "SWITCH", value_parser = clap::builder::BoolishValueParser::new()))]
    #[cfg_attr(feature = "app", arg(hide_possible_values = true))]
    pub ambient_occlusion: Option<bool>,
}

/// Its side, from +Z towards +X, and its height, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Sun(pub [f32; 2]);

/// A linear colour, or none.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Fill(pub Option<Vec3>);

impl FromStr for Sun {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let angles = text.split_once(',').and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
        angles.map(Self).ok_or("it must be two angles, such as 120,25")
    }
}

impl FromStr for Fill {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let colour = match text.trim().to_lowercase().as_str() {
            "none" => return Ok(Self(None)),
            // Those of clothes are a little grey.
            "white" => Some(Vec3::ONE),
            "black" => Some(Vec3::ZERO),
            other => crate::drive::colour(other),
        };
        colour.map(|colour| Self(Some(colour))).ok_or("it must be like #d0342c, a plain word such as white, or none")
    }
}

impl TryFrom<String> for Fill {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl LightOptions {
    /// With another's settings where it has none.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            sun: self.sun.or(other.sun),
            sun_strength: self.sun_strength.or(other.sun_strength),
            sky_strength: self.sky_strength.or(other.sky_strength),
            exposure: self.exposure.or(other.exposure),
            haze: self.haze.or(other.haze),
            background: self.background.or(other.background),
            ground: self.ground.or(other.ground),
            environment: self.environment.or(other.environment),
            environment_yaw: self.environment_yaw.or(other.environment_yaw),
            ambient_occlusion: self.ambient_occlusion.or(other.ambient_occlusion),
        }
    }

    /// Refuses a number that is out of its range.
    pub fn check(&self) -> Result<(), CrowdError> {
        let [side, height] = [0, 1].map(|angle| self.sun.map(|sun| sun.0[angle]));
        let ranges = [
            (side, -360.0..=360.0, "the sun's side", "from -360 to 360"),
            (height, 0.0..=90.0, "the sun's height", "from 0 to 90"),
            (self.sun_strength, 0.0..=1e3, "the sun's strength", "from 0 to 1000"),
            (self.sky_strength, 0.0..=1e3, "the sky's strength", "from 0 to 1000"),
            (self.exposure, -16.0..=16.0, "the exposure", "from -16 to 16"),
            (self.haze, 0.0..=f32::INFINITY, "the haze's distance", "0 or more"),
            (self.environment_yaw, -360.0..=360.0, "the environment's yaw", "from -360 to 360"),
        ];
        for (value, range, what, allowed) in ranges {
            CrowdError::check(value.is_none_or(|value| range.contains(&value)), what, allowed)?;
        }
        let allowed = "a colour. For none, ask for a transparent picture";
        CrowdError::check(self.background != Some(Fill(None)), "the background", allowed)
    }
}
