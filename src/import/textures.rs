//! The textures of a format that names its images by path.

use std::collections::HashMap;

use super::context::Import;
use crate::asset::{Texture, Wrap};

/// A colour texture, an opacity map, and whether that one is inverted.
type Masking = (Option<usize>, usize, bool);

/// Each image is decoded once, and only if it is used.
#[cfg_attr(not(any(feature = "fbx", feature = "collada")), expect(dead_code, reason = "Cal3D has no opacity"))]
pub(super) struct Textures<'a> {
    pub list: Vec<Texture>,
    known: HashMap<(String, [Wrap; 2]), Option<usize>>,
    /// Many materials may share a texture, so what is found out or made of one is kept.
    pub extremes: HashMap<usize, [f32; 2]>,
    pub masked: HashMap<Masking, Result<Option<usize>, String>>,
    pub import: &'a Import,
}

impl<'a> Textures<'a> {
    pub fn new(import: &'a Import) -> Self {
        Self { list: Vec::new(), known: HashMap::new(), extremes: HashMap::new(), masked: HashMap::new(), import }
    }

    /// A texture's place in the list. `None`, with a warning that gives `decode`'s reason, if it can't be had.
    pub fn index(
        &mut self,
        name: &str,
        wrap: [Wrap; 2],
        decode: impl FnOnce(&Import) -> Result<Texture, String>,
    ) -> Option<usize> {
        *self.known.entry((name.to_owned(), wrap)).or_insert_with(|| {
            let warn = |reason: String| self.import.warnings.add_with_reason("textures were left out", name, &reason);
            self.list.push(Texture { wrap, ..decode(self.import).map_err(warn).ok()? });
            Some(self.list.len() - 1)
        })
    }
}
