//! What each material of a kind of character binds: its numbers and its textures.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::textures::{self, Encoding};
use crate::asset::{Material, Texture};
use crate::bake::mesh::PackedMesh;
use crate::crowd::residency::meshes::Meshes;
use crate::gpu::bindings::{self, Slot};
use crate::gpu::{Pipelines, filled_buffer};

const TWO_SIDED: u32 = 1;
const UNLIT: u32 = 2;

/// `Material` in `shaders/draw/material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialUniform {
    pub base_colour: Vec4,
    pub emissive: Vec3,
    pub alpha_cutoff: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub flags: u32,
    pub occlusion_strength: f32,
    pub unused: [u32; 3],
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = Slot::Texture(wgpu::TextureSampleType::Float { filterable: true });
    let maps = [texture, Slot::Sampler(wgpu::SamplerBindingType::Filtering)].repeat(5);
    bindings::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[&[Slot::Uniform], &maps[..]].concat())
}

/// Two bind groups for each material: one for meshes that have their own UVs, and one for painted levels.
///
/// A painted level's UVs suit only the base colour, so it gets the average of the other maps.
pub(super) fn groups_of<'a>(cache: &Pipelines, kind: &'a Meshes) -> &'a [[wgpu::BindGroup; 2]] {
    kind.materials.get_or_init(|| bind(cache.device(), cache.queue(), &kind.packed))
}

fn bind(device: &wgpu::Device, queue: &wgpu::Queue, mesh: &PackedMesh) -> Vec<[wgpu::BindGroup; 2]> {
    let layout = &layout(device);
    let white = Texture { width: 1, height: 1, rgba: [255; 4].into(), ..Texture::default() };
    // Textures may share an image, and a device has only so many samplers.
    let (mut images, mut samplers) = (HashMap::new(), HashMap::new());
    let mut map = |index: Option<usize>, encoding: Encoding| {
        let texture = index.map_or(&white, |index| &mesh.textures[index]);
        let image = images.entry((texture.rgba.as_ptr(), encoding));
        let views = image.or_insert_with(|| textures::upload(device, queue, texture, encoding));
        let sampler = samplers.entry((texture.wrap, texture.pixelated));
        (views.clone(), sampler.or_insert_with(|| textures::sampler(device, texture)).clone())
    };
    let groups = |material: &Material| {
        let maps = [
            map(material.base_colour_texture, Encoding::Srgb),
            map(material.metallic_roughness_texture, Encoding::Linear),
            map(material.normal_texture, Encoding::Linear),
            map(material.emissive_texture, Encoding::Srgb),
            map(material.occlusion_texture, Encoding::Linear),
        ];
        [false, true].map(|painted| {
            let bytes = &uniform(material, painted);
            let uniform = filled_buffer(device, "material", wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(bytes));
            let pairs = maps.iter().enumerate().flat_map(|(index, (views, sampler))| {
                let view = if painted && index > 0 { &views.average } else { &views.whole };
                [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
            });
            bindings::group(device, layout, [uniform.as_entire_binding()].into_iter().chain(pairs))
        })
    };
    mesh.materials.iter().map(groups).collect()
}

fn uniform(material: &Material, painted: bool) -> MaterialUniform {
    let &Material { base_colour, emissive, metallic, roughness, occlusion_strength, .. } = material;
    let normal_scale = if painted || material.normal_texture.is_none() { 0.0 } else { material.normal_scale };
    let flags = u32::from(material.double_sided) * TWO_SIDED + u32::from(material.unlit) * UNLIT;
    let alpha_cutoff = material.alpha_cutoff.unwrap_or(0.0);
    MaterialUniform {
        base_colour,
        emissive,
        alpha_cutoff,
        metallic,
        roughness,
        normal_scale,
        flags,
        occlusion_strength,
        unused: [0; 3],
    }
}
