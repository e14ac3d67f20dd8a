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

/// Numbers, points and elements that are read from FBX or Collada, counted for each use.
#[cfg(any(feature = "fbx", feature = "collada"))]
pub(super) const POINTS: usize = 1 << 27;
/// Levels of XML, one inside another. A chain of the most joints fits.
#[cfg(any(feature = "collada", feature = "cal3d"))]
pub(super) const XML_DEPTH: usize = 2 * limits::JOINTS;
/// Attributes of one element. The parser compares each with all before it.
#[cfg(any(feature = "collada", feature = "cal3d"))]
pub(super) const XML_ATTRIBUTES: usize = 64;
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

    /// Fails if this much more can't be spent, so that a count which a file states is refused before its data is read.
    pub fn foresee(&self, count: usize) -> Result<(), InvalidCharacter> {
        InvalidCharacter::check_count(self.what, self.spent.get().saturating_add(count), self.limit)
    }

    /// Spends nothing if it fails.
    pub fn spend(&self, count: usize) -> Result<(), InvalidCharacter> {
        self.foresee(count)?;
        self.spent.set(self.spent.get() + count);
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
            points: Budget::new("numbers, points and elements or more", POINTS),
        }
    }

    /// Takes the vertices and the triangles that each mesh of a scene states.
    #[cfg(any(feature = "fbx", feature = "collada"))]
    pub fn foresee_meshes(&self, sizes: impl Iterator<Item = [usize; 2]>) -> Result<(), InvalidCharacter> {
        let add = |sums: [usize; 2], size: [usize; 2]| [0, 1].map(|which| sums[which].saturating_add(size[which]));
        let [vertices, triangles] = sizes.fold([0; 2], add);
        self.triangles.foresee(triangles).and(self.vertices.foresee(vertices))
    }
}
