//! Textures to draw into, and their pixels afterwards.

/// One that has a colour and a single sample can be read, and bound. A depth can be culled against, if the adapter allows that.
pub(crate) fn target(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    sample_count: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::COPY_SRC, format.has_color_aspect() && sample_count == 1);
    usage.set(
        wgpu::TextureUsages::TEXTURE_BINDING,
        sample_count == 1 || format.has_depth_aspect() && can_bind(device, sample_count),
    );
    let (size, dimension) = (wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, wgpu::TextureDimension::D2);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// On GL, a multisampled target that can be bound as a texture doesn't work.
pub(crate) fn can_bind(device: &wgpu::Device, samples: u32) -> bool {
    samples == 1 || device.adapter_info().backend != wgpu::Backend::Gl
}

/// Waits for all that has been submitted, and gives a target of four bytes a pixel. `None` if the device has failed.
pub(crate) fn download(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    target: &wgpu::TextureView,
) -> Option<image::RgbaImage> {
    let size = target.texture().size();
    image::RgbaImage::from_raw(size.width, size.height, download_bytes(device, queue, target)?)
}

/// The same for a colour target of any format, row after row.
pub(crate) fn download_bytes(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    target: &wgpu::TextureView,
) -> Option<Vec<u8>> {
    let (texture, mut encoder) = (target.texture(), device.create_command_encoder(&Default::default()));
    let (width, height) = (texture.width() * texture.format().block_copy_size(None)?, texture.height());
    let row = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let (size, usage) =
        (u64::from(row) * u64::from(height), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
    let bytes = buffer.get_mapped_range(..).ok()?;
    Some(Vec::from_iter(bytes.chunks(row as usize).map(|row| &row[..width as usize])).concat())
}
