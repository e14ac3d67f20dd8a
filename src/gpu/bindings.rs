//! Short ways to describe bind groups.

/// Where a uniform buffer's dynamic offsets may fall, on any device.
pub(crate) const UNIFORM_STRIDE: u32 = 256;

/// What a shader has at one binding.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Uniform,
    /// A uniform at a dynamic offset.
    OneOfUniforms,
    Read,
    Write,
    Texture(wgpu::TextureSampleType),
    /// A texture of floats with several samples.
    Multisampled,
    /// A storage texture of quads, to read.
    Quads,
    /// An array of depth textures.
    DepthLayers,
    Cube {
        filterable: bool,
    },
    Sampler(wgpu::SamplerBindingType),
}

/// A texture of 32-bit floats, which can't be filtered on every device.
pub(crate) const FLOAT_TEXTURE: Slot = Slot::Texture(wgpu::TextureSampleType::Float { filterable: false });

impl Slot {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::TextureSampleType::{Depth, Float};
        use wgpu::TextureViewDimension::{Cube, D2, D2Array};
        let texture = |sample_type, view_dimension, multisampled| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let buffer =
            |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform, false),
            Self::OneOfUniforms => buffer(wgpu::BufferBindingType::Uniform, true),
            Self::Read => buffer(wgpu::BufferBindingType::Storage { read_only: true }, false),
            Self::Write => buffer(wgpu::BufferBindingType::Storage { read_only: false }, false),
            Self::Texture(sample_type) => texture(sample_type, D2, false),
            Self::Multisampled => texture(Float { filterable: false }, D2, true),
            Self::Quads => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::ReadOnly,
                format: wgpu::TextureFormat::Rgba32Uint,
                view_dimension: D2,
            },
            Self::DepthLayers => texture(Depth, D2Array, false),
            Self::Cube { filterable } => texture(Float { filterable }, Cube, false),
            Self::Sampler(kind) => wgpu::BindingType::Sampler(kind),
        }
    }
}

/// Bindings are numbered from 0, in the order given.
pub(crate) fn layout(device: &wgpu::Device, visibility: wgpu::ShaderStages, slots: &[Slot]) -> wgpu::BindGroupLayout {
    layout_with(device, &entries(visibility, (0..).zip(slots.iter().copied())))
}

pub(crate) fn entries(
    visibility: wgpu::ShaderStages,
    slots: impl Iterator<Item = (u32, Slot)>,
) -> Vec<wgpu::BindGroupLayoutEntry> {
    let entry = |(binding, slot): (u32, Slot)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: slot.binding_type(),
        count: None,
    };
    slots.map(entry).collect()
}

pub(crate) fn layout_with(device: &wgpu::Device, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// Bindings are numbered from 0, in the order given.
pub(crate) fn group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    numbered_group(device, layout, (0..).zip(resources))
}

pub(crate) fn numbered_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl Iterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Some bytes of a buffer.
pub(crate) fn part(buffer: &wgpu::Buffer, offset: u64, size: usize) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(size as u64) })
}

pub(crate) fn pipeline_layout(device: &wgpu::Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().map(|&group| Some(group)).collect();
    let descriptor = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
    device.create_pipeline_layout(&descriptor)
}

/// For a compute stage that has only some of its shader's bindings, which keep their numbers.
pub(crate) fn layout_of(device: &wgpu::Device, all: &[Slot], numbers: &[u32]) -> wgpu::BindGroupLayout {
    let slots = numbers.iter().map(|&number| (number, all[number as usize]));
    layout_with(device, &entries(wgpu::ShaderStages::COMPUTE, slots))
}

/// For a layout of [`layout_of`].
pub(crate) fn group_of(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    all: &[wgpu::BindingResource],
    numbers: &[u32],
) -> wgpu::BindGroup {
    numbered_group(device, layout, numbers.iter().map(|&number| (number, all[number as usize].clone())))
}
