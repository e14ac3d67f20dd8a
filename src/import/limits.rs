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

/// Points, indices and elements that are read from FBX or Collada, counted for each use.
#[cfg(any(feature = "fbx", feature = "collada"))]
pub(super) const POINTS: usize = 1 << 27;
/// Levels of XML, one inside another.
#[cfg(any(feature = "collada", feature = "cal3d"))]
pub(super) const XML_DEPTH: usize = 1024;
/// Elements of an XML file.
#[cfg(any(feature = "collada", feature = "cal3d"))]
pub(super) const XML_ELEMENTS: usize = 1 << 23;
/// Transforms in one Collada node.
#[cfg(feature = "collada")]
pub(super) const STEPS: usize = 64;

/// Bytes that ufbx may take for a file of this length, both while it works and for its result.
#[cfg(feature = "fbx")]
pub(super) fn fbx_memory(length: usize) -> usize {
    length.saturating_mul(64).saturating_add(256 << 20).min(u32::MAX as usize)
}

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
    pub unpacked: Budget,
    #[cfg(any(feature = "fbx", feature = "collada"))]
    pub points: Budget,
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
            unpacked: Budget::new("bytes or more when it is decompressed", FILE_BYTES),
            #[cfg(any(feature = "fbx", feature = "collada"))]
            points: Budget::new("points and indices or more", POINTS),
        }
    }
}
