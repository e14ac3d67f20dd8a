//! What a renderer has to know of the caller's pass.

use crate::error::CrowdError;

/// The render pass that a [`Renderer`](super::Renderer) draws into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// A format of 8 or 10 bits gets sRGB values, whether or not it encodes them itself. A float one gets linear light.
    pub colour_format: wgpu::TextureFormat,
    /// `Depth32Float` unless it is changed.
    pub depth_format: wgpu::TextureFormat,
    /// Whether nearer is greater, as in [`View::perspective`](crate::View::perspective). If so, which is the default, clear the depth to 0.
    pub reversed_depth: bool,
    /// For each pixel. 1 unless it is changed.
    pub samples: u32,
    /// Whether bright colours are brought smoothly under 1. It is on for a colour format that isn't a float one.
    pub tone_mapping: bool,
    /// That of a second colour target for motion vectors, such as `Rg16Float`. The crowd must
    /// [keep them](crate::CrowdOptions::motion_vectors).
    ///
    /// A pixel's vector is how far its surface has moved since the last update's view of the same index, in widths and
    /// heights of the picture, to the right and down. So it was at the pixel's texture coordinates less the vector.
    pub motion_format: Option<wgpu::TextureFormat>,
    /// Texels along the side of each shadow map. 2,048 unless it is changed. With 0 there are no shadows, and the
    /// [warm-up](crate::Renderer::warm_up) is shorter.
    pub shadow_size: u32,
    /// Whether it takes [point and spot lights](crate::Renderer::set_lights). This and the next two are off unless they are
    /// changed, and then the shaders have no code for them.
    pub punctual_lights: bool,
    /// Whether it takes your own shadow maps, [for the sun](crate::Renderer::set_sun_shadows) and for those lights.
    pub scene_shadows: bool,
    /// Whether it takes an [environment map](crate::Renderer::set_environment).
    pub environment_map: bool,
}

impl RenderOptions {
    /// The defaults, for a colour target of some format.
    pub fn new(colour_format: wgpu::TextureFormat) -> Self {
        let depth_format = wgpu::TextureFormat::Depth32Float;
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let tone_mapping = !matches!(colour_format, Rg11b10Ufloat | Rgba16Float | Rgba32Float);
        let (samples, motion_format, shadow_size) = (1, None, 2048);
        Self {
            colour_format,
            depth_format,
            reversed_depth: true,
            samples,
            tone_mapping,
            motion_format,
            shadow_size,
            punctual_lights: false,
            scene_shadows: false,
            environment_map: false,
        }
    }

    /// Whether the adapter has this many samples for these formats is left to wgpu.
    pub(super) fn check(&self, device: &wgpu::Device) -> Result<(), CrowdError> {
        let is_drawable = |format: wgpu::TextureFormat| {
            let is_float = matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
            is_float
                && format.target_pixel_byte_cost().is_some()
                && device.features().contains(format.required_features())
        };
        let drawable = is_drawable(self.colour_format) && self.motion_format.is_none_or(is_drawable);
        CrowdError::check(drawable, "a colour or motion format", "one that the device can draw fractions into")?;
        CrowdError::check(self.depth_format.has_depth_aspect(), "the depth format", "one that has depth")?;
        check_samples(self.samples)
    }

    /// Whether the shaders must, since the target doesn't.
    pub(super) fn encodes_srgb(&self) -> bool {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        matches!(self.colour_format, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm)
    }

    /// For the shaders that shade.
    pub(super) fn constants(&self, shadowed: bool) -> [(&'static str, u32); 6] {
        [
            ("ENCODE_SRGB", self.encodes_srgb().into()),
            ("TONE_MAPPING", self.tone_mapping.into()),
            ("SHADOWED", shadowed.into()),
            ("PUNCTUAL_LIGHTS", self.punctual_lights.into()),
            ("SCENE_SHADOWS", self.scene_shadows.into()),
            ("ENVIRONMENT", self.environment_map.into()),
        ]
    }

    pub(super) fn targets(&self) -> Vec<Option<wgpu::ColorTargetState>> {
        [self.colour_format].into_iter().chain(self.motion_format).map(|format| Some(format.into())).collect()
    }

    /// The state that its draws have, as [`draw_depth`](super::Renderer::draw_depth) takes it.
    pub fn depth(&self) -> wgpu::DepthStencilState {
        // An equal depth passes, so that a depth-only pass may come first.
        use wgpu::CompareFunction::{GreaterEqual, LessEqual};
        let nearer = if self.reversed_depth { GreaterEqual } else { LessEqual };
        wgpu::DepthStencilState {
            format: self.depth_format,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }
}

pub(super) fn check_samples(samples: u32) -> Result<(), CrowdError> {
    CrowdError::check(matches!(samples, 1 | 2 | 4 | 8 | 16), "the number of samples", "1, 2, 4, 8 or 16")
}
