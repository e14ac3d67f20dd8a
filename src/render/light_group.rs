//! The last bind group of every pass that shades: all lights, shadow maps and environment maps.

use bytemuck::Zeroable;
use wgpu::BindingResource::{Sampler, TextureView};

use super::environment::EnvironmentUniform;
use super::lighting::Lighting;
use super::prefilter::{cube, cube_view, smooth_sampler};
use super::punctual::Punctuals;
use super::scene_shadows::SceneMap;
use super::shadows::{CASCADES, Cascade, ShadowMaps};
use crate::crowd::limits::{LIGHT_SHADOW_MAPS, SUN_SHADOW_MAPS};
use crate::gpu::bindings::{self, Slot};
use crate::gpu::filled_buffer;

/// Whose depth texture of the caller's it is.
#[derive(Clone, Copy)]
pub(super) enum Caster {
    Sun,
    Lights,
}

pub(super) struct LightGroup {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    pub bound: Bound,
    /// Of one texel, for what the caller hasn't given.
    no_depths: wgpu::TextureView,
    no_cube: wgpu::TextureView,
}

pub(super) struct Bound {
    pub lighting: wgpu::Buffer,
    pub cascades: wgpu::Buffer,
    /// Of one texel, until shadows are drawn.
    pub maps: ShadowMaps,
    pub scene_maps: wgpu::Buffer,
    pub punctuals: wgpu::Buffer,
    pub environment: wgpu::Buffer,
    /// By [`Caster`].
    depths: [wgpu::TextureView; 2],
    cubes: [wgpu::TextureView; 2],
    comparing: wgpu::Sampler,
    smooth: wgpu::Sampler,
}

impl LightGroup {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = |label, bytes: &[u8]| filled_buffer(device, label, usage, bytes);
        let (no_depths, no_cube) = (ShadowMaps::new(device, 1).all, cube_view(&cube(device, 1, 1)));
        let scene_maps = [SceneMap::zeroed(); SUN_SHADOW_MAPS + LIGHT_SHADOW_MAPS];
        let bound = Bound {
            lighting: buffer("light", bytemuck::bytes_of(&Lighting::default().uniform())),
            cascades: buffer("cascades", bytemuck::cast_slice(&[Cascade::zeroed(); CASCADES])),
            maps: ShadowMaps::new(device, 1),
            scene_maps: buffer("scene's shadow maps", bytemuck::cast_slice(&scene_maps)),
            punctuals: buffer("punctual lights", bytemuck::bytes_of(&Punctuals::zeroed())),
            environment: buffer("environment", bytemuck::bytes_of(&EnvironmentUniform::NONE)),
            depths: [no_depths.clone(), no_depths.clone()],
            cubes: [no_cube.clone(), no_cube.clone()],
            comparing: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
            smooth: smooth_sampler(device),
        };
        let layout = bindings::layout(device, wgpu::ShaderStages::FRAGMENT, &bound.entries().map(|(slot, _)| slot));
        Self { group: bound.group(device, &layout), layout, bound, no_depths, no_cube }
    }

    /// Gives the renderer's own shadow maps this many texels along a side.
    pub fn size_maps(&mut self, device: &wgpu::Device, side: u32) {
        if self.bound.maps.side() != side {
            self.bound.maps = ShadowMaps::new(device, side);
            self.group = self.bound.group(device, &self.layout);
        }
    }

    pub fn bind_depths(&mut self, device: &wgpu::Device, caster: Caster, texture: Option<&wgpu::Texture>) {
        let bound = &mut self.bound.depths[caster as usize];
        if bound.texture() != texture.unwrap_or(self.no_depths.texture()) {
            let layers = wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                aspect: wgpu::TextureAspect::DepthOnly,
                ..Default::default()
            };
            *bound = texture.map_or(self.no_depths.clone(), |texture| texture.create_view(&layers));
            self.group = self.bound.group(device, &self.layout);
        }
    }

    pub fn bind_cubes(&mut self, device: &wgpu::Device, cubes: Option<&[wgpu::TextureView; 2]>) {
        let cubes = cubes.cloned().unwrap_or([self.no_cube.clone(), self.no_cube.clone()]);
        if self.bound.cubes != cubes {
            self.bound.cubes = cubes;
            self.group = self.bound.group(device, &self.layout);
        }
    }
}

impl Bound {
    fn entries(&self) -> [(Slot, wgpu::BindingResource<'_>); 12] {
        [
            (Slot::Uniform, self.lighting.as_entire_binding()),
            (Slot::Uniform, self.cascades.as_entire_binding()),
            (Slot::DepthLayers, TextureView(&self.maps.all)),
            (Slot::Sampler(wgpu::SamplerBindingType::Comparison), Sampler(&self.comparing)),
            (Slot::Uniform, self.scene_maps.as_entire_binding()),
            (Slot::DepthLayers, TextureView(&self.depths[0])),
            (Slot::DepthLayers, TextureView(&self.depths[1])),
            (Slot::Uniform, self.punctuals.as_entire_binding()),
            (Slot::Uniform, self.environment.as_entire_binding()),
            (Slot::Cube { filterable: true }, TextureView(&self.cubes[0])),
            (Slot::Cube { filterable: true }, TextureView(&self.cubes[1])),
            (Slot::Sampler(wgpu::SamplerBindingType::Filtering), Sampler(&self.smooth)),
        ]
    }

    fn group(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        bindings::group(device, layout, self.entries().map(|(_, resource)| resource))
    }
}
