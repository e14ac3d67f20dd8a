//! A buffer that is replaced when it gets too small.

use super::Gpu;

/// Above the largest struct that a shader binds an array of.
const LEAST_BYTES: u64 = 256;

pub(crate) struct Growing {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl Growing {
    /// It can be bound as storage, written and read back, whatever else `usage` allows.
    pub fn new(device: &wgpu::Device, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let usage = usage | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        Self { label, buffer: create(device, label, usage, LEAST_BYTES) }
    }

    pub fn storage(device: &wgpu::Device, label: &'static str) -> Self {
        Self::new(device, label, wgpu::BufferUsages::empty())
    }

    /// Makes room for bytes that fit a binding. If that takes a new buffer, it is empty, and this returns true.
    pub fn reserve(&mut self, gpu: &mut Gpu, bytes: usize) -> bool {
        let grows = bytes as u64 > self.buffer.size();
        if grows {
            let size = (bytes as u64).max(self.buffer.size() / 2 * 3).next_multiple_of(LEAST_BYTES);
            self.buffer = create(&gpu.device, self.label, self.buffer.usage(), size.min(gpu.binding_limit));
            gpu.rebind = true;
        }
        grows
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

fn create(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
