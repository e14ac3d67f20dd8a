//! Actors' colours, hidden parts and custom floats on the GPU. They lie in textures, which leaves storage buffers for a caller's shader.

use crate::crowd::actors::appearances::Appearances;
use crate::crowd::actors::tracked::Tracked;
use crate::gpu::quad_texture::QUADS_WIDTH;
use crate::gpu::{Gpu, QuadTexture};
use crate::pose::quad::Quad;

pub(crate) struct AppearanceTextures {
    pub addresses: QuadTexture,
    pub blocks: QuadTexture,
    pub custom: QuadTexture,
    /// Nothing has been written to them yet.
    are_blank: bool,
}

impl AppearanceTextures {
    pub fn new(gpu: &mut Gpu) -> Self {
        let [addresses, blocks, custom] =
            ["addresses of colours", "colours", "custom floats"].map(|label| QuadTexture::new(gpu, label, 0));
        Self { addresses, blocks, custom, are_blank: true }
    }

    pub fn flush(&mut self, gpu: &mut Gpu, appearances: &mut Appearances) {
        let all = std::mem::take(&mut self.are_blank);
        send(gpu, &mut self.addresses, &mut appearances.addresses, all);
        send(gpu, &mut self.blocks, &mut appearances.blocks.quads, all);
        send(gpu, &mut self.custom, &mut appearances.custom, all);
    }

    pub fn bytes(&self) -> u64 {
        self.addresses.bytes() + self.blocks.bytes() + self.custom.bytes()
    }
}

/// With a write for each row that has changed, from its first change to its last.
fn send(gpu: &mut Gpu, to: &mut QuadTexture, quads: &mut Tracked<Quad>, sends_all: bool) {
    quads.send(|values, changed| {
        if to.reserve(gpu, values.len() as u32) || sends_all {
            return to.write(gpu, 0, values);
        }
        let mut changed = changed.to_vec();
        changed.sort_unstable();
        for row in changed.chunk_by(|a, b| a / QUADS_WIDTH == b / QUADS_WIDTH) {
            to.write(gpu, row[0], &values[row[0] as usize..=row[row.len() - 1] as usize]);
        }
    });
}
