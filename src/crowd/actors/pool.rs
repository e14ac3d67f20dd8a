//! Blocks of quads, for the parts of a record that most actors don't have.

use super::tracked::Tracked;
use crate::error::CrowdError;
use crate::gpu::Ranges;
use crate::pose::quad::Quad;

pub(crate) struct Pool {
    /// For an error.
    contents: &'static str,
    pub quads: Tracked<Quad>,
    ranges: Ranges,
    /// At each block's address, its length.
    lengths: Vec<u32>,
    pub binding_limit: u64,
}

impl Pool {
    pub fn new(contents: &'static str, binding_limit: u64) -> Self {
        Self { contents, quads: Tracked::default(), ranges: Ranges::from_one(), lengths: vec![0], binding_limit }
    }

    pub fn check_fits(&self, binding_limit: u64) -> Result<(), CrowdError> {
        CrowdError::check_room::<Quad>(self.contents, self.quads.len(), binding_limit)
    }

    /// Empty at the address 0.
    pub fn block(&self, address: u32) -> &[Quad] {
        if address == 0 { &[] } else { &self.quads[address as usize..][..self.lengths[address as usize] as usize] }
    }

    /// Replaces a block, and gives the new one's address. An empty block is at 0. After an error the old one stands.
    pub fn replace(&mut self, old: u32, block: &[Quad]) -> Result<u32, CrowdError> {
        let length = block.len() as u32;
        if length == 0 {
            self.free(old);
            return Ok(0);
        }
        let mut address = old;
        if self.lengths[old as usize] != length {
            let limit = self.binding_limit / size_of::<Quad>() as u64;
            let full = |end| CrowdError::out_of_room::<Quad>(self.contents, end, limit);
            address = self.ranges.take(length, limit).map_err(full)?;
            self.lengths.resize(self.lengths.len().max(address as usize + 1), 0);
            self.lengths[address as usize] = length;
            self.free(old);
        }
        for (at, &quad) in (address..).zip(block) {
            *self.quads.edit(at) = quad;
        }
        Ok(address)
    }

    pub fn free(&mut self, address: u32) {
        if address != 0 {
            self.ranges.free(address, self.lengths[address as usize]);
        }
    }
}
