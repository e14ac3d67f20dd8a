//! The side pool, for the parts of a record that most actors don't have.

use super::CrowdError;
use super::gpu::{Gpu, Mirror, Ranges};
use crate::pose::quad::Quad;

const CONTENTS: &str = "actors' tracks, goals and colours";

pub(crate) struct Pool {
    pub quads: Mirror<Quad>,
    ranges: Ranges,
    /// At each block's address, its length.
    lengths: Vec<u32>,
    limit: u64,
}

impl Pool {
    pub fn new(gpu: &Gpu) -> Self {
        let (quads, limit) = (Mirror::new(&gpu.device, "side pool"), gpu.binding_limit / size_of::<Quad>() as u64);
        Self { quads, ranges: Ranges::from_one(), lengths: vec![0], limit }
    }

    pub fn check_fits(&self, gpu: &Gpu) -> Result<(), CrowdError> {
        CrowdError::check_room::<Quad>(CONTENTS, self.quads.len(), gpu.binding_limit)
    }

    pub fn move_to(&mut self, gpu: &mut Gpu) {
        self.quads.move_to(gpu);
        self.limit = gpu.binding_limit / size_of::<Quad>() as u64;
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
            let full = |end| CrowdError::out_of_room::<Quad>(CONTENTS, end, self.limit);
            address = self.ranges.take(length, self.limit).map_err(full)?;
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
