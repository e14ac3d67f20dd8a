//! A target off screen that can be read back.

use exr::prelude::f16;
use image::{DynamicImage, RgbImage, Rgba32FImage, RgbaImage};

use super::device::{DeviceError, Gpu};
use crate::gpu::readback::elements;
use crate::render::targets::{download_bytes, target};

/// A target off screen that can be read back.
pub struct Picture {
    /// What to draw into.
    pub view: wgpu::TextureView,
}

impl Picture {
    /// That of a usual one.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
    /// That of one that holds linear light, which may be above 1.
    pub const LINEAR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

    /// Of a width and a height in pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, DeviceError> {
        Self::of_format(gpu, size, Self::FORMAT)
    }

    /// In one of those two.
    pub(crate) fn of_format(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Result<Self, DeviceError> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let fits = size.iter().all(|side| (1..=limit).contains(side));
        fits.then(|| Self { view: target(&gpu.device, format, size, 1) }).ok_or(DeviceError::Size(size, limit))
    }

    /// What has been drawn into it and submitted.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbImage, DeviceError> {
        self.read_rgba(gpu).map(DynamicImage::into_rgb8)
    }

    /// The same with its alpha, in bytes or in floats.
    pub(crate) fn read_rgba(&self, gpu: &Gpu) -> Result<DynamicImage, DeviceError> {
        let bytes = gpu.check().map(|()| download_bytes(&gpu.device, &gpu.queue, &self.view))?;
        gpu.check()?;
        let (width, height) = (self.view.texture().width(), self.view.texture().height());
        let picture = bytes.and_then(|bytes| match self.view.texture().format() {
            Self::LINEAR => {
                let floats = elements(&bytes).map(|bits| f16::from_bits(bits).min(f16::MAX).to_f32());
                Rgba32FImage::from_raw(width, height, floats.collect()).map(DynamicImage::from)
            }
            _ => RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from),
        });
        picture.ok_or_else(|| gpu.failure("the picture can't be read back"))
    }
}
