//! Small buffers that are written once.

use throng::wgpu;

/// wgpu's own `create_buffer_init` panics on a device that has been lost.
pub(crate) fn filled_buffer(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    usage: wgpu::BufferUsages,
    bytes: &[u8],
) -> wgpu::Buffer {
    let (size, usage) = (bytes.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: Some("throng"), size, usage, mapped_at_creation: false });
    queue.write_buffer(&buffer, 0, bytes);
    buffer
}
