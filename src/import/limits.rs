//! Bounds on the memory and the time that one file can ask for, beyond those of [`crate::asset::limits`].

use std::cell::Cell;

use crate::asset::{InvalidCharacter, limits};

/// Bytes in a model's file, and in all the files that it names.
pub(super) const FILE_BYTES: usize = 1 << 30;
/// Nodes, materials or the like that a file lists, used or not. Also the primitives that its scene shows.
pub(super) const ITEMS: usize = 1 << 17;
/// Accessors or buffer views that a file lists. Each channel of each clip may have two.
pub(super) const ARRAYS: usize = 1 << 21;
/// Values of JSON inside one of those items.
pub(super) const ITEM_VALUES: usize = 1 << 20;
/// Sets of four joints and weights on one vertex, before the heaviest are picked.
pub(super) const WEIGHT_SETS: usize = 16;
/// Characters of a name that are kept.
pub(super) const NAME: usize = 1024;
/// Values over all channels of all clips. A cubic key has three.
pub(super) const KEYS: usize = 1 << 25;
/// Offsets of positions and normals over all morph targets.
pub(super) const MORPH_OFFSETS: usize = 1 << 25;
/// Elements of sparse accessors, counted for each use.
pub(super) const SPARSE_ELEMENTS: usize = 1 << 26;
/// Pixels in one image.
pub(super) const IMAGE_PIXELS: usize = 1 << 26;
/// Pixels over all images.
pub(super) const PIXELS: usize = 1 << 28;

/// A running count with a limit. Spend from it before allocating, since a file can use the same data many times.
pub(super) struct Budget {
    what: &'static str,
    limit: usize,
    spent: Cell<usize>,
}

impl Budget {
    pub fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, spent: Cell::new(0) }
    }

    /// Spends nothing if it fails.
    pub fn spend(&self, count: usize) -> Result<(), InvalidCharacter> {
        let total = self.spent.get().saturating_add(count);
        InvalidCharacter::check_count(self.what, total, self.limit)?;
        self.spent.set(total);
        Ok(())
    }
}

/// The running counts of one import.
pub(super) struct Budgets {
    pub vertices: Budget,
    pub triangles: Budget,
    pub keys: Budget,
    pub morph_offsets: Budget,
    pub sparse_elements: Budget,
    pub pixels: Budget,
}

impl Budgets {
    pub fn new() -> Self {
        Self {
            vertices: Budget::new("vertices or more", limits::VERTICES),
            triangles: Budget::new("triangles or more", limits::TRIANGLES),
            keys: Budget::new("keys or more", KEYS),
            morph_offsets: Budget::new("morph target offsets or more", MORPH_OFFSETS),
            sparse_elements: Budget::new("sparse elements or more", SPARSE_ELEMENTS),
            pixels: Budget::new("pixels together with the images before it", PIXELS),
        }
    }
}
