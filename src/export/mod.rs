//! Writes characters to files. `docs/formats.md` says what is written.

mod collada;
mod gltf;
mod png;
#[cfg(test)]
mod tests;

use crate::asset::{Character, InvalidCharacter};

/// Why a character can't be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// It fails [`Character::validate`].
    #[error("character {name:?} can't be exported: {cause}")]
    Invalid {
        /// The character's name.
        name: String,
        /// What is wrong with it.
        cause: InvalidCharacter,
    },
    /// There is nothing to write.
    #[error("character {name:?} can't be exported: it has no joints. Give it at least one")]
    Empty {
        /// The character's name.
        name: String,
    },
    /// The file would be larger than its format allows.
    #[error("the file would have {bytes} bytes or more, and the limit is {limit}. Leave out some clips or textures")]
    TooLarge {
        /// How large it would be.
        bytes: u64,
        /// How large it may be.
        limit: u64,
    },
    /// The image encoder refused a texture.
    #[error("texture {index} can't be encoded: {reason}. Replace it, or leave it out")]
    Texture {
        /// Among the character's textures.
        index: usize,
        /// In the encoder's words.
        reason: String,
    },
}

/// A character as one self-contained glTF 2.0 file. The same character always gives the same bytes.
///
/// ```no_run
/// let knight = throng::load("knight.gltf")?;
/// std::fs::write("knight.glb", throng::to_glb(&knight)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_glb(character: &Character) -> Result<Vec<u8>, ExportError> {
    check(character)?;
    gltf::write(character)
}

/// A Collada file, and the images that it names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collada {
    /// The text of the `.dae`.
    pub document: String,
    /// The name and the bytes of each PNG file, to be saved beside it.
    pub images: Vec<(String, Vec<u8>)>,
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
