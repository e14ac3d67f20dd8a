//! Reads `--camera`.

use std::error::Error;
use std::path::Path;

use super::import::INPUTS;
use crate::ImportOptions;
use crate::drive::CameraPath;
use crate::scene::{GltfCamera, Shot};

/// The flag is right, and its file isn't.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct BadFile(anyhow::Error);

pub fn shot(text: &str) -> Result<Shot, Box<dyn Error + Send + Sync>> {
    let (path, name) = match text.rsplit_once('#').filter(|_| !Path::new(text).exists()) {
        Some((path, name)) => (Path::new(path), Some(name)),
        None => (Path::new(text), None),
    };
    let is_gltf = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb") || it.eq_ignore_ascii_case("gltf"));
    match text {
        "orbit" => Ok(Shot::Orbit),
        "flyover" => Ok(Shot::Flyover),
        "still" => Ok(Shot::Still),
        "top" => Ok(Shot::Top),
        _ if !path.exists() || name.is_some() && !is_gltf => {
            Err("it must be orbit, flyover, still, top, or a file that exists".into())
        }
        _ => {
            INPUTS.add(&[path.to_owned()]);
            Ok(if is_gltf { gltf(path, name) } else { table(path) }.map_err(BadFile)?)
        }
    }
}

fn table(path: &Path) -> anyhow::Result<Shot> {
    let table = CameraPath::load(path).map_err(|error| anyhow::anyhow!("{error}"))?;
    table.warnings().iter().for_each(|warning| tracing::warn!("{path:?}: {warning}"));
    Ok(Shot::Path(table.into()))
}

fn gltf(path: &Path, name: Option<&str>) -> anyhow::Result<Shot> {
    let fixtures = ImportOptions::new().load_fixtures(path).map_err(|error| anyhow::anyhow!("{error}"))?;
    fixtures.warnings.iter().for_each(|warning| tracing::warn!("{path:?}: {warning}"));
    let camera = GltfCamera::new(fixtures, name).map_err(|error| anyhow::anyhow!("{path:?}: {error}"))?;
    Ok(Shot::Gltf(camera.into()))
}
