//! What lights a canvas, beside the sun and the sky of each frame.

use std::sync::Arc;

use glam::Quat;
use image::Rgba32FImage;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::error::CrowdError;
use crate::{EnvironmentMap, PunctualLight, Renderer};

/// What lights a canvas, beside the sun and the sky of each frame. It is on no device. The default is nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lights {
    /// With no shadow maps.
    pub lamps: Vec<PunctualLight>,
    /// It takes the place of the sky, as [`EnvironmentMap::from_panorama`] has it.
    pub panorama: Option<Arc<Rgba32FImage>>,
    /// Turns the panorama.
    pub rotation: Quat,
    /// Whether things keep the sky's light from those near them. An orthographic view has none, and nor has one with
    /// several samples on GL.
    pub ambient_occlusion: bool,
}

impl Lights {
    pub(super) fn give_to(&self, gpu: &Gpu, renderer: &mut Renderer) -> Result<(), CrowdError> {
        renderer.set_lights(&self.lamps)?;
        let Some(panorama) = &self.panorama else { return Ok(()) };
        let descriptor = wgpu::TextureDescriptor {
            label: Some("panorama"),
            size: wgpu::Extent3d { width: panorama.width(), height: panorama.height(), depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = bytemuck::cast_slice(panorama.as_raw());
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes);
        renderer
            .set_environment(Some(&EnvironmentMap::from_panorama(&gpu.pipelines, &texture)?.rotation(self.rotation)))
    }
}
