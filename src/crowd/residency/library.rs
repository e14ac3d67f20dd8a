//! Rigs, baked clips and masks on the GPU, as `shaders/pose/library.wgsl` reads them.
//!
//! They lie in a texture and not in a buffer. That leaves a storage binding free, holds four times as much within the
//! default limits, and is much faster to read on a software adapter. As a storage texture it has no mipmaps to work out.

use std::collections::BTreeMap;

use crate::gpu::quad_texture::QUADS_WIDTH;
use crate::gpu::{Gpu, QuadTexture, Ranges};
use crate::pose::quad::Block;

pub(crate) struct Library {
    ranges: Ranges,
    /// The host's copy of each block, by address.
    blocks: BTreeMap<u32, Block>,
    /// The addresses of blocks that aren't uploaded yet.
    waiting: Vec<u32>,
    limit: u32,
    shrinks: bool,
    pub texture: QuadTexture,
}

impl Library {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            ranges: Ranges::from_one(),
            blocks: BTreeMap::new(),
            waiting: Vec::new(),
            shrinks: false,
            limit: QuadTexture::limit(gpu),
            texture: QuadTexture::new(gpu, "library", 0),
        }
    }

    /// Stores all the blocks, and gives their addresses, or stores none.
    pub fn store(&mut self, blocks: &[Block]) -> Option<Vec<u32>> {
        let mut ranges = self.ranges.clone();
        let take = |block: &Block| ranges.take(block.len() as u32, self.limit.into()).ok();
        let addresses: Vec<u32> = blocks.iter().map(take).collect::<Option<_>>()?;
        self.ranges = ranges;
        self.blocks.extend(addresses.iter().copied().zip(blocks.iter().cloned()));
        self.waiting.extend(&addresses);
        Some(addresses)
    }

    /// Does nothing for a block that is already gone.
    pub fn remove(&mut self, address: u32) {
        if let Some(block) = self.blocks.remove(&address) {
            self.ranges.free(address, block.len() as u32);
        }
    }

    /// If half of the texture is unused, closes the gaps for a smaller one. Gives the new address for each old one.
    pub fn compact(&mut self) -> BTreeMap<u32, u32> {
        let used: usize = self.blocks.values().map(|block| block.len()).sum();
        if 2 * (used as u32 + 1).next_multiple_of(QUADS_WIDTH) > self.texture.room() {
            return BTreeMap::new();
        }
        let (old, blocks): (Vec<u32>, Vec<Block>) = std::mem::take(&mut self.blocks).into_iter().unzip();
        (self.ranges, self.shrinks) = (Ranges::from_one(), true);
        old.into_iter().zip(self.store(&blocks).unwrap_or_default()).collect()
    }

    pub fn flush(&mut self, gpu: &mut Gpu) {
        let shrinks = std::mem::take(&mut self.shrinks);
        if shrinks {
            self.texture = QuadTexture::new(gpu, "library", self.ranges.end());
        }
        if self.texture.reserve(gpu, self.ranges.end()) || shrinks {
            self.waiting = self.blocks.keys().copied().collect();
        }
        for at in self.waiting.drain(..) {
            self.texture.write(gpu, at, self.blocks.get(&at).map_or(&[], |block| block));
        }
    }
}
