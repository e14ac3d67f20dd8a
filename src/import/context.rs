//! The state of one import.

use super::files::Files;
use super::limits::{Budget, Budgets};
use super::warnings::Warnings;
use crate::asset::Texture;

/// What the reader of any format works with, for the length of one import.
pub(super) struct Import {
    /// The file's name, less its extension.
    pub name: String,
    #[cfg_attr(not(feature = "cal3d"), expect(dead_code, reason = "only Cal3D looks for its other parts"))]
    pub file: String,
    pub files: Files,
    pub budgets: Budgets,
    pub warnings: Warnings,
    pub decoders: Decoders,
}

/// The large ones. A program that never names them isn't linked with them.
#[derive(Default)]
pub(super) struct Decoders {
    pub ktx2: Option<Decoder<Budget, Texture>>,
    pub draco: Option<Decoder<draco_core::DecodeLimits, draco_core::Mesh>>,
}

/// Of some bytes, within some limits.
type Decoder<Limits, T> = fn(&[u8], &Limits) -> Result<T, String>;
