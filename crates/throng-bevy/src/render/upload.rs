//! What each material of a kind of character binds: its numbers and its maps.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use throng::asset::{Material, Texture, Wrap};
use throng::wgpu::util::DeviceExt;
use throng::{Character, wgpu};

use super::mipmaps::{Level, Mipmaps, maps};
use crate::filled_buffer::filled_buffer;

/// What a material's pipelines depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Features {
    /// In the order of [`maps`].
    pub maps: [bool; 5],
    pub is_cut_out: bool,
    pub is_blended: bool,
    pub is_two_sided: bool,
    pub is_unlit: bool,
}

#[derive(Clone)]
pub(crate) struct Bound {
    pub(super) group: wgpu::BindGroup,
    pub(super) features: Features,
}

/// A map on the GPU, and its last level.
#[derive(Clone)]
struct Uploaded {
    whole: wgpu::TextureView,
    average: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

/// It works on any thread.
pub(crate) struct Uploader {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
}

pub(crate) struct KindMaterials {
    /// It tells the device that they are on.
    pub(super) uploader: Arc<Uploader>,
    /// For each material: as meshes with their own UVs take it, and as painted levels do.
    pub(super) bound: Vec<[Bound; 2]>,
}

pub(super) fn layout_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    let numbers = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let image = wgpu::BindingType::Texture { sample_type: default(), view_dimension: default(), multisampled: false };
    let maps = [image, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)].repeat(5);
    let entry = |(ty, binding)| {
        let visibility = if binding == 0 { wgpu::ShaderStages::VERTEX_FRAGMENT } else { wgpu::ShaderStages::FRAGMENT };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    [numbers].into_iter().chain(maps).zip(0..).map(entry).collect()
}

impl Uploader {
    pub fn upload(self: Arc<Self>, character: &Character, mipmaps: &Mipmaps) -> KindMaterials {
        let upload = |(&(index, is_srgb), levels): (_, &Vec<Level>)| {
            ((index, is_srgb), self.upload_map(&character.textures[index], levels, is_srgb))
        };
        let uploaded: HashMap<_, _> = mipmaps.0.iter().map(upload).collect();
        let unused = self.upload_map(&default(), &[Level { size: UVec2::ONE, rgba: [255; 4].into() }], false);
        let both = |material: &Material| {
            let maps = maps(material).map(|map| map.and_then(|map| uploaded.get(&map)).unwrap_or(&unused));
            [false, true].map(|is_painted| self.bind(material, maps, is_painted))
        };
        let bound = character.materials.iter().map(both).collect();
        KindMaterials { uploader: self, bound }
    }

    /// A painted level's UVs suit only the base colour, so it gets the average of the other maps, and no bumps.
    fn bind(&self, material: &Material, uploaded: [&Uploaded; 5], is_painted: bool) -> Bound {
        let &Material { base_colour, emissive, metallic, roughness, normal_scale, occlusion_strength, .. } = material;
        // `Material` in `shaders/material.wesl`.
        let numbers = [
            base_colour.to_array(),
            emissive.extend(material.alpha_cutoff.unwrap_or(0.0)).to_array(),
            [metallic, roughness, if is_painted { 0.0 } else { normal_scale }, occlusion_strength],
        ];
        let label = Some("throng material");
        let numbers =
            filled_buffer((&self.device, &self.queue), wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&numbers));
        let pairs = uploaded.iter().enumerate().flat_map(|(index, map)| {
            let view = if is_painted && index > 0 { &map.average } else { &map.whole };
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(&map.sampler)]
        });
        let resources = [numbers.as_entire_binding()].into_iter().chain(pairs);
        let entries =
            Vec::from_iter(resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }));
        let layout = &self
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &layout_entries() });
        let features = Features {
            maps: maps(material).map(|map| map.is_some()),
            is_cut_out: material.alpha_cutoff.is_some(),
            is_blended: material.blended,
            is_two_sided: material.double_sided,
            is_unlit: material.unlit,
        };
        Bound {
            group: self.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries }),
            features,
        }
    }

    /// Levels that are too large for the device are left out.
    fn upload_map(&self, texture: &Texture, levels: &[Level], is_srgb: bool) -> Uploaded {
        let largest = self.device.limits().max_texture_dimension_2d;
        let levels = &levels[levels.partition_point(|level| level.size.max_element() > largest)..];
        let descriptor = wgpu::TextureDescriptor {
            label: Some("throng map"),
            size: wgpu::Extent3d { width: levels[0].size.x, height: levels[0].size.y, depth_or_array_layers: 1 },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: if is_srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm },
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = Vec::from_iter(levels.iter().map(|level| &*level.rgba)).concat();
        let image = self.device.create_texture_with_data(&self.queue, &descriptor, default(), &bytes);
        let [whole, average] = [0, descriptor.mip_level_count - 1]
            .map(|base_mip_level| image.create_view(&wgpu::TextureViewDescriptor { base_mip_level, ..default() }));
        Uploaded { whole, average, sampler: self.device.create_sampler(&sampler(texture)) }
    }
}

fn sampler(texture: &Texture) -> wgpu::SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..default()
    }
}
