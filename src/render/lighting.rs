//! The sun, the sky and the sun's shadow map, as `shaders/light.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Vec3};

use crate::crowd::View;
use crate::crowd::gpu::bindings::{self, Slot};
use crate::crowd::view::{ViewUniform, facing};

pub(super) const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The light on a crowd, and the look of its backdrop. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// Towards the sun.
    pub sun: Vec3,
    /// What a white surface that faces the sun gets from it.
    pub sun_colour: Vec3,
    /// Overhead.
    pub sky: Vec3,
    /// At the horizon, and of the haze.
    pub horizon: Vec3,
    /// The ground's own colour, which also lights things from below.
    pub ground: Vec3,
    /// How far off haze hides about two thirds of a thing. Infinity is clear air.
    pub haze_distance: f32,
    /// The width of the ground's tiles.
    pub tile: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            sun: Vec3::new(0.55, 0.7, 0.45),
            sun_colour: Vec3::new(0.92, 0.82, 0.66),
            sky: Vec3::new(0.25, 0.42, 0.72),
            horizon: Vec3::new(0.72, 0.78, 0.84),
            ground: Vec3::new(0.36, 0.34, 0.29),
            haze_distance: f32::INFINITY,
            tile: 2.0,
        }
    }
}

/// `Light` in `shaders/light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightUniform {
    pub sun: Vec3,
    pub haze: f32,
    pub sun_colour: Vec3,
    pub shadow_texel: f32,
    pub sky: Vec3,
    pub tile: f32,
    pub horizon: glam::Vec4,
    pub ground: glam::Vec4,
    pub shadow: ViewUniform,
}

pub(super) struct Light {
    pub lighting: Lighting,
    /// What the shadow map was last drawn from.
    pub shadow_view: Option<View>,
    pub shadow_map: wgpu::TextureView,
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
}

impl Light {
    pub fn new(device: &wgpu::Device, shadow_size: u32) -> Self {
        let side = shadow_size.clamp(1, device.limits().max_texture_dimension_2d);
        let shadow_map = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow map"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: SHADOW_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let shadow_map = shadow_map.create_view(&Default::default());
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("light"),
            size: size_of::<LightUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let slots = [
            Slot::Uniform,
            Slot::Texture(wgpu::TextureSampleType::Depth),
            Slot::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let layout = bindings::layout(device, wgpu::ShaderStages::FRAGMENT, &slots);
        let resources = [
            uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(&shadow_map),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let group = bindings::group(device, &layout, resources);
        Self { lighting: Lighting::default(), shadow_view: None, shadow_map, layout, group, uniform }
    }

    fn sun(&self) -> Vec3 {
        self.lighting.sun.normalize_or(Vec3::Y)
    }

    /// The sun's view of a sphere. It moves in whole texels, so that shadows don't crawl as the sphere moves.
    pub fn view_of(&self, centre: DVec3, radius: f32) -> View {
        let rotation = facing(-self.sun());
        let texel = 2.0 * f64::from(radius) / f64::from(self.shadow_map.texture().width());
        let axes = [0, 1].map(|axis| rotation.row(axis).truncate().as_dvec3());
        let eye = axes.into_iter().fold(centre, |eye, axis| eye - axis * centre.dot(axis).rem_euclid(texel));
        let projection = directx::orthographic(-radius, radius, -radius, radius, -2.0 * radius, 2.0 * radius);
        View::new(eye, projection * rotation, self.shadow_map.texture().height()).for_shadows()
    }

    pub fn upload(&self, queue: &wgpu::Queue) {
        let Lighting { sun_colour, sky, horizon, ground, haze_distance, tile, .. } = self.lighting;
        let shadow = self.shadow_view.map_or(ViewUniform::zeroed(), |view| view.uniform(&view, 0));
        let width = 2.0 * shadow.from_clip.x_axis.length();
        let uniform = LightUniform {
            sun: self.sun(),
            haze: if haze_distance > 0.0 { 1.0 / haze_distance } else { 0.0 },
            sun_colour,
            shadow_texel: width / self.shadow_map.texture().width() as f32,
            sky,
            tile,
            horizon: horizon.extend(0.0),
            ground: ground.extend(0.0),
            shadow,
        };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }
}
