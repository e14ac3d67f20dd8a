//! What each batch of a kind of character binds: its material, its texture and its morph deltas.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::util::DeviceExt;

use super::textures;
use crate::asset::Texture;
use crate::crowd::geometry::Batch;
use crate::crowd::gpu::bindings::{self, Slot};
use crate::crowd::kind::Kind;
use crate::crowd::lists::LEVELS;

const TWO_SIDED: u32 = 1;
const UNLIT: u32 = 2;

/// `Material` in `shaders/actors.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialUniform {
    pub base_colour: Vec4,
    pub alpha_cutoff: f32,
    pub list: u32,
    pub index: u32,
    pub flags: u32,
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = Slot::Texture(wgpu::TextureSampleType::Float { filterable: true });
    let slots = [Slot::Read, Slot::Uniform, texture, Slot::Sampler(wgpu::SamplerBindingType::Filtering)];
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &slots)
}

/// A bind group for each batch. `number` is the kind's, in its crowd.
pub(super) fn bind(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    kind: &Kind,
    number: usize,
) -> Vec<wgpu::BindGroup> {
    let white = Texture { width: 1, height: 1, rgba: [255; 4].into(), ..Texture::default() };
    // Textures may share an image, and a device has only so many samplers.
    let (mut images, mut samplers) = (HashMap::new(), HashMap::new());
    let group = |batch: &Batch| {
        let material = &kind.character.materials[batch.material];
        let texture = material.base_colour_texture.map_or(&white, |index| &kind.character.textures[index]);
        let image = images.entry(texture.rgba.as_ptr()).or_insert_with(|| textures::upload(device, queue, texture));
        let sampler =
            samplers.entry((texture.wrap, texture.pixelated)).or_insert_with(|| textures::sampler(device, texture));
        let uniform = MaterialUniform {
            base_colour: material.base_colour,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            list: (number * LEVELS + batch.level) as u32,
            index: batch.material as u32,
            flags: u32::from(material.double_sided) * TWO_SIDED + u32::from(material.unlit) * UNLIT,
        };
        let uniform = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("material"),
            contents: bytemuck::bytes_of(&uniform),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let resources = [
            kind.geometry.deltas.as_entire_binding(),
            uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(image),
            wgpu::BindingResource::Sampler(sampler),
        ];
        bindings::group(device, layout, resources)
    };
    kind.geometry.batches.iter().map(group).collect()
}
