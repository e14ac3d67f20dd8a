//! The kinds of value that flags take.

use clap::ValueEnum;
use glam::DVec3;

use crate::{ClipFormat, CrowdOptions, Processor};

/// Seconds. A crowd's clock runs somewhat further.
pub const LATEST: f64 = 1e9;

/// Where poses are computed, and from what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// On all the CPU's cores
    Cpu,
    /// In a compute pass, from clips stored as floats
    #[default]
    Gpu,
    /// In a compute pass, from quantised clips
    GpuPacked,
}

impl Mode {
    pub fn options(self, lod: Lod) -> CrowdOptions {
        CrowdOptions {
            lod: lod.preset(),
            processor: if self == Self::Cpu { Processor::Cpu } else { Processor::Gpu },
            clip_format: if self == Self::GpuPacked { ClipFormat::Packed } else { ClipFormat::Float },
            ..CrowdOptions::default()
        }
    }
}

/// How much detail distant actors keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, ValueEnum)]
pub enum Lod {
    /// Everyone has the full mesh, and a new pose in every frame
    Off,
    /// Poses at 30 to 4 Hz, and outlines within 2.5 pixels
    Low,
    /// Poses at 45 to 6 Hz, and outlines within 1.5 pixels
    Medium,
    /// Poses at 60 to 8 Hz, and outlines within a pixel
    #[default]
    High,
}

impl Lod {
    pub fn preset(self) -> crate::Lod {
        match self {
            Self::Off => crate::Lod::OFF,
            Self::Low => crate::Lod::LOW,
            Self::Medium => crate::Lod::MEDIUM,
            Self::High => crate::Lod::HIGH,
        }
    }
}

pub fn actors(text: &str) -> Result<usize, String> {
    let limit = crate::limits::ACTORS;
    let count = text.parse().ok().filter(|count| (1..=limit).contains(count));
    count.ok_or_else(|| format!("it must be a whole number from 1 to {limit}"))
}

pub fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| "it must be a number, such as 1.5".into())
}

pub fn point(text: &str) -> Result<DVec3, String> {
    let axis = |text: &str| finite(text.trim()).ok().filter(|metres| metres.abs() <= 1e8);
    let axes: Option<Vec<f64>> = text.split(',').map(axis).collect();
    let axes = axes.filter(|axes| axes.len() == 3).ok_or("it must be three numbers, such as 10,0,-2.5")?;
    Ok(DVec3::from_slice(&axes))
}

pub fn positive(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number: &f32| number.is_normal() && *number > 0.0);
    number.ok_or_else(|| "it must be a number above 0".into())
}

pub fn share(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or_else(|| "it must be a number from 0 to 1".into())
}

/// Seconds of a scene.
pub fn time(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LATEST).contains(seconds));
    seconds.ok_or_else(|| format!("it must be a number from 0 to {LATEST}"))
}

pub fn radians(degrees: f64) -> f32 {
    (degrees % 360.0).to_radians() as f32
}
