//! A character that is ready to upload, and the cache of that in a GLB. None of it needs a device.

mod baked;
mod cache;
pub(crate) mod clips;
mod codec;
pub(crate) mod levels;
pub(crate) mod mesh;
pub(crate) mod splats;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;

pub use self::baked::Baked;
pub use self::clips::ClipFormat;
use crate::asset::Character;
use crate::export::{ExportError, to_glb, to_glb_with};
use crate::import::load_gltf_bytes;

/// As [`to_glb`], with the character's baked clips and coarser meshes inside, so that adding it to a crowd is quick.
///
/// Any program opens the file. Whatever in that cache is damaged, of another version, or no longer fits the character, is made again.
///
/// ```no_run
/// std::fs::write("knight.glb", throng::to_baked_glb(&throng::load("knight.fbx")?)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_baked_glb(character: &Character) -> Result<Vec<u8>, ExportError> {
    // A file may order joints and meshes otherwise, and the cache is for what comes out of it.
    let reread = |glb: &[u8]| {
        load_gltf_bytes(&character.name, glb).map_err(|error| ExportError::Unreadable { reason: error.to_string() })
    };
    let cache = cache::write(&reread(&to_glb(character)?)?);
    let glb = to_glb_with(
        character,
        Some(&cache.map_err(|cause| ExportError::Invalid { name: character.name.clone(), cause })?),
    )?;
    reread(&glb).map(|_| glb)
}

/// Whether a character came from a [baked file](to_baked_glb) whose coarser meshes still fit it.
pub fn is_baked(character: &Character) -> bool {
    cache::Cache::of(character).stand_ins().is_some()
}
