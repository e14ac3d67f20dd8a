//! Why a character can't be written.

use crate::asset::InvalidCharacter;

/// Why a character can't be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// It fails [`Character::validate`](crate::Character::validate).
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
    /// It can't be baked, since its file would be past a limit of the importer's.
    #[error("the baked file couldn't be opened again: {reason}")]
    Unreadable {
        /// In the importer's words.
        reason: String,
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
