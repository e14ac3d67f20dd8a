//! An array of quads in a texture, row after row. It takes none of a stage's few storage buffers.

use super::Gpu;

/// Quads in a row.
pub(crate) const QUADS_WIDTH: u32 = 4096;
const QUAD: u64 = size_of::<[u32; 4]>() as u64;

pub(crate) struct QuadTexture {
    label: &'static str,
    pub view: wgpu::TextureView,
}

impl QuadTexture {
    /// Of zeros, with room for some quads.
    pub fn new(gpu: &mut Gpu, label: &'static str, quads: u32) -> Self {
        let size = [QUADS_WIDTH, quads.div_ceil(QUADS_WIDTH).max(1)];
        Self { label, view: gpu.create_texture(label, wgpu::TextureFormat::Rgba32Uint, size) }
    }

    /// The most quads that one can hold on a device.
    pub fn limit(gpu: &Gpu) -> u32 {
        gpu.device.limits().max_texture_dimension_2d.min(1 << 15) * QUADS_WIDTH
    }

    pub fn room(&self) -> u32 {
        self.view.texture().height() * QUADS_WIDTH
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.room()) * QUAD
    }

    /// Makes room for quads within the limit. If that takes a new texture, it is empty, and this returns true.
    pub fn reserve(&mut self, gpu: &mut Gpu, quads: u32) -> bool {
        let grows = quads > self.room();
        if grows {
            *self = Self::new(gpu, self.label, quads.max(self.room() / 2 * 3).min(Self::limit(gpu)));
        }
        grows
    }

    pub fn write(&self, gpu: &mut Gpu, mut at: u32, mut left: &[[u32; 4]]) {
        // The rest of a row, then whole rows, then the start of a row.
        while !left.is_empty() {
            let width = (QUADS_WIDTH - at % QUADS_WIDTH).min(left.len() as u32);
            let count = if width == QUADS_WIDTH { left.len() as u32 / QUADS_WIDTH * QUADS_WIDTH } else { width };
            gpu.write_texels(&self.view, [at % QUADS_WIDTH, at / QUADS_WIDTH], width, &left[..count as usize]);
            (at, left) = (at + count, &left[count as usize..]);
        }
    }

    /// Fills it from its start with all of a buffer, for which it must have room.
    pub fn copy_from(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (quads, row) = (buffer.size() / QUAD, u64::from(QUADS_WIDTH));
        let parts = [[0, row, quads / row], [quads / row, quads % row, 1]];
        for [first, width, height] in parts.into_iter().filter(|[_, width, height]| width * height > 0) {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: first * row * QUAD,
                bytes_per_row: Some((row * QUAD) as u32),
                rows_per_image: None,
            };
            let origin = wgpu::Origin3d { x: 0, y: first as u32, z: 0 };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            );
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}
