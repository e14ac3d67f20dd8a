//! The caller's device, and every way in which bytes get to it.

use bytemuck::Pod;

use super::bindings::{self, Slot};
use super::{Build, Kernel, Pipelines, filled_buffer, shaders};
use crate::pose::quad::Quad;

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: Pipelines,
    /// The most bytes in a storage buffer.
    pub binding_limit: u64,
    /// Bytes sent since this was last reset.
    pub uploaded: u64,
    /// A buffer or a texture has been replaced, so bind groups are stale.
    pub rebind: bool,
    scatter: Kernel,
}

pub(crate) fn scatter_build() -> Build {
    shaders::SCATTER.build("scatter", &[])
}

impl Gpu {
    pub fn new(pipelines: &Pipelines) -> Self {
        let (device, queue, pipelines) = (pipelines.device().clone(), pipelines.queue().clone(), pipelines.clone());
        let limits = device.limits();
        // Shaders count bytes in 32 bits, and some devices count them signed.
        let binding_limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(i32::MAX as u64);
        let binding_limit = binding_limit / 256 * 256;
        let scatter = pipelines.kernel(&scatter_build(), &[Slot::Read, Slot::Read, Slot::Write]);
        Self { device, queue, pipelines, binding_limit, uploaded: 0, rebind: true, scatter }
    }

    /// Writes from element `first` on.
    pub fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, first: usize, values: &[T]) {
        self.uploaded += size_of_val(values) as u64;
        self.queue.write_buffer(buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(values));
    }

    /// A new buffer. It is never empty, because an empty one can't be bound.
    pub fn create<T: Pod>(&mut self, label: &str, usage: wgpu::BufferUsages, values: &[T]) -> wgpu::Buffer {
        let placeholder = [T::zeroed()];
        let contents = bytemuck::cast_slice(if values.is_empty() { &placeholder } else { values });
        self.uploaded += contents.len() as u64;
        filled_buffer(&self.device, label, usage, contents)
    }

    /// A new texture with no mipmaps, for shaders to load from.
    pub fn create_texture(&mut self, label: &str, format: wgpu::TextureFormat, size: [u32; 2]) -> wgpu::TextureView {
        self.rebind = true;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::STORAGE_BINDING
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Writes a rectangle of a texture that has a quad in each texel.
    pub fn write_texels(&mut self, texture: &wgpu::TextureView, [x, y]: [u32; 2], width: u32, texels: &[Quad]) {
        self.uploaded += size_of_val(texels) as u64;
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.texture().as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * width), rows_per_image: None },
            wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        );
    }

    /// Submits some commands by themselves, so that, as with a write, nothing is lost if the caller drops an encoder.
    pub fn copy_now(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Writes quads to scattered places.
    pub fn scatter(&mut self, destination: &wgpu::Buffer, places: &[u32], changes: &[Quad]) {
        let places = self.create("places", wgpu::BufferUsages::STORAGE, places);
        let sources = self.create("changes", wgpu::BufferUsages::STORAGE, changes);
        let resources = [&places, &sources, destination].map(wgpu::Buffer::as_entire_binding);
        let group = bindings::group(&self.device, &self.scatter.layout, resources);
        self.copy_now(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.scatter.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(changes.len().div_ceil(64) as u32, 1, 1);
        });
    }
}
