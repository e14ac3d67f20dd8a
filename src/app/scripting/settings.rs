//! All the keywords of a scene and its pictures.

use anyhow::{Context, Result};
use glam::DVec3;

use crate::app::flags::figure::FigureFlags;
use crate::app::flags::film::FilmFlags;
use crate::app::flags::scene::SceneFlags;
use crate::app::flags::values;
use crate::drive::CameraPath;
use crate::film::Detail;
use crate::scene::Shot;

/// Those of `throng render`, and of `throng replay` for a scene with tracks.
#[derive(clap::Args)]
pub struct Settings {
    #[arg(long, value_parser = values::finite)]
    pub time: Option<f64>,
    #[arg(long, value_parser = values::positive)]
    pub fps: Option<f32>,
    #[arg(long, default_value_t = 1.0, value_parser = values::positive)]
    pub speed: f32,
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..), conflicts_with_all = ["seconds", "fps", "speed"])]
    pub shots: Option<u32>,
    #[arg(long, value_parser = values::point, requires = "target", conflicts_with = "camera")]
    eye: Option<DVec3>,
    #[arg(long, value_parser = values::point, requires = "eye")]
    target: Option<DVec3>,
    /// What frames in memory come with.
    #[arg(long, value_enum, default_value_t = Detail::Labels)]
    pub detail: Detail,
    #[command(flatten)]
    pub film: FilmFlags,
    #[command(flatten)]
    pub scene: SceneFlags,
    #[command(flatten)]
    pub figure: FigureFlags,
}

impl Settings {
    pub fn shot(&self) -> Result<Shot> {
        let Some((eye, target)) = self.eye.zip(self.target) else {
            return Ok(self.scene.camera.clone().unwrap_or(Shot::Still));
        };
        Ok(Shot::Path(CameraPath::fixed(eye, target).context("--eye is at --target\n  Move one of them.")?.into()))
    }
}
