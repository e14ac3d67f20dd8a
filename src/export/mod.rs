//! Writes characters to files. `docs/formats.md` says what is written.

mod collada;
mod error;
pub(crate) mod gltf;
mod png;
#[cfg(test)]
mod tests;

pub use self::collada::Collada;
pub use self::error::ExportError;
use crate::asset::Character;

/// A character as one self-contained glTF 2.0 file. The same character always gives the same bytes.
///
/// ```no_run
/// let knight = throng::load("knight.gltf")?;
/// std::fs::write("knight.glb", throng::to_glb(&knight)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_glb(character: &Character) -> Result<Vec<u8>, ExportError> {
    to_glb_with(character, None)
}

pub(crate) fn to_glb_with(character: &Character, bake_cache: Option<&[u8]>) -> Result<Vec<u8>, ExportError> {
    check(character)?;
    gltf::write(character, bake_cache)
}

/// A character as Collada 1.4.1. Loading it again gives the same events, and exactly the same keys.
pub fn to_collada(character: &Character) -> Result<Collada, ExportError> {
    check(character)?;
    collada::write(character)
}

fn check(character: &Character) -> Result<(), ExportError> {
    let name = || character.name.clone();
    character.validate().map_err(|cause| ExportError::Invalid { name: name(), cause })?;
    if character.skeleton.joints.is_empty() {
        return Err(ExportError::Empty { name: name() });
    }
    Ok(())
}
