//! Ways to make buffers, and one that is replaced when it gets too small.

use super::Gpu;

/// Above the largest struct that a shader binds an array of.
const LEAST_BYTES: u64 = 256;
/// Bound as storage, written and read back.
const STORED: wgpu::BufferUsages =
    wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::COPY_DST).union(wgpu::BufferUsages::COPY_SRC);

pub(crate) struct Growing {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl Growing {
    /// It can be bound as storage, written and read back, whatever else `usage` allows.
    pub fn new(device: &wgpu::Device, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, buffer: blank_buffer(device, label, usage | STORED, LEAST_BYTES) }
    }

    pub fn storage(device: &wgpu::Device, label: &'static str) -> Self {
        Self::new(device, label, wgpu::BufferUsages::empty())
    }

    /// Makes room for bytes that fit a binding. If that takes a new buffer, it is empty, and this returns true.
    pub fn reserve(&mut self, gpu: &mut Gpu, bytes: usize) -> bool {
        let grows = bytes as u64 > self.buffer.size();
        if grows {
            let size = (bytes as u64).max(self.buffer.size() / 2 * 3).next_multiple_of(LEAST_BYTES);
            self.buffer = blank_buffer(&gpu.device, self.label, self.buffer.usage(), size.min(gpu.binding_limit));
            gpu.rebind = true;
        }
        grows
    }

    /// As [`Self::reserve`], but a new buffer starts with what the old one held.
    pub fn reserve_keeping(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, bytes: usize) {
        let old = self.buffer.clone();
        if self.reserve(gpu, bytes) {
            gpu.lasting(encoder).copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

/// A buffer of zeros, of at least some size.
pub(crate) fn storage_buffer(device: &wgpu::Device, label: &str, bytes: u64) -> wgpu::Buffer {
    blank_buffer(device, label, STORED, bytes.max(LEAST_BYTES))
}

/// A buffer of some whole words. Unlike wgpu's own helper, it doesn't panic on a device that is lost.
pub(crate) fn filled_buffer(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    bytes: &[u8],
) -> wgpu::Buffer {
    let (label, size) = (Some(label), bytes.len() as u64);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true });
    if buffer.get_mapped_range_mut(..).map(|mut mapped| mapped.copy_from_slice(bytes)).is_ok() {
        buffer.unmap();
    }
    buffer
}

/// A buffer of zeros, of exactly this size.
pub(crate) fn blank_buffer(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
