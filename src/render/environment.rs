//! An environment map, as `shaders/draw/environment.wgsl` reads it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};

use super::prefilter::{Source, cube_view, prefilter};
use crate::error::CrowdError;
use crate::gpu::Pipelines;
use crate::pose::affine::Affine;

/// The light that comes from far off in each direction, in candela a square metre. A clone shares its textures.
///
/// A cube's layers are its faces along +X, −X, +Y, −Y, +Z and −Z, and it is sampled with the world's directions.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct EnvironmentMap {
    /// The diffuse one, and the specular one.
    pub(super) cubes: [wgpu::TextureView; 2],
    intensity: f32,
    rotation: Quat,
    flips_z: bool,
}

/// `Environment` in `shaders/draw/environment.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct EnvironmentUniform {
    pub to_cube: Affine,
    pub intensity: f32,
    pub last_level: f32,
    pub sky_share: f32,
    pub padding: u32,
}

impl EnvironmentUniform {
    pub(super) const NONE: Self =
        Self { to_cube: Affine::IDENTITY, intensity: 0.0, last_level: 0.0, sky_share: 1.0, padding: 0 };
}

impl EnvironmentMap {
    /// Blurs a cube texture for each roughness. It builds pipelines and submits its own work, so call it while you load.
    ///
    /// `pipelines` are [the crowd's](crate::Crowd::pipelines). The result has 128 texels along a face, and doesn't need the source.
    pub fn from_cube(pipelines: &Pipelines, cube: &wgpu::Texture) -> Result<Self, CrowdError> {
        check_cube(cube)?;
        Ok(Self::of(prefilter(pipelines, Source::Cube(cube))))
    }

    /// As [`Self::from_cube`], from an equirectangular picture. Its top is +Y, its middle −Z, and +X is to the right of that.
    pub fn from_panorama(pipelines: &Pipelines, panorama: &wgpu::Texture) -> Result<Self, CrowdError> {
        check_colours(panorama)?;
        CrowdError::check(panorama.depth_or_array_layers() == 1, "a panorama", "a texture of one layer")?;
        Ok(Self::of(prefilter(pipelines, Source::Panorama(panorama))))
    }

    /// From two cubes that your engine has blurred already, which are read where they are.
    ///
    /// `diffuse` holds what a matte white surface shows. The mipmaps of `specular` go evenly from a roughness of 0 to one of 1.
    pub fn from_prefiltered(diffuse: &wgpu::Texture, specular: &wgpu::Texture) -> Result<Self, CrowdError> {
        check_cube(diffuse).and(check_cube(specular))?;
        Ok(Self::of([diffuse, specular].map(cube_view)))
    }

    fn of(cubes: [wgpu::TextureView; 2]) -> Self {
        Self { cubes, intensity: 1.0, rotation: Quat::IDENTITY, flips_z: false }
    }

    /// Multiplies its light.
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Turns it in the world.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// For a cube whose +Z face shows what is along the world's −Z, as Bevy's do.
    pub fn left_handed(self) -> Self {
        Self { flips_z: true, ..self }
    }

    pub(super) fn uniform(&self, device: &wgpu::Device) -> Result<EnvironmentUniform, CrowdError> {
        CrowdError::check((0.0..=1e9).contains(&self.intensity), "an environment's intensity", "from 0 to 10⁹")?;
        CrowdError::check(self.rotation.length_squared().is_normal(), "a rotation", "finite, and not zero")?;
        let filters = |cube: &wgpu::TextureView| {
            let sample_type = cube.texture().format().sample_type(None, Some(device.features()));
            sample_type == Some(wgpu::TextureSampleType::Float { filterable: true })
        };
        let allowed = "of a format that the device can filter, such as `Rgba16Float`";
        CrowdError::check(self.cubes.iter().all(filters), "a prefiltered cube", allowed)?;
        let mirror = Affine3A::from_scale(Vec3::new(1.0, 1.0, if self.flips_z { -1.0 } else { 1.0 }));
        Ok(EnvironmentUniform {
            to_cube: (mirror * Affine3A::from_quat(self.rotation.normalize().inverse())).into(),
            intensity: self.intensity,
            last_level: (self.cubes[1].texture().mip_level_count() - 1) as f32,
            sky_share: 0.0,
            padding: 0,
        })
    }
}

fn check_colours(texture: &wgpu::Texture) -> Result<(), CrowdError> {
    let is_float = matches!(texture.format().sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
    let is_flat = texture.dimension() == wgpu::TextureDimension::D2 && texture.sample_count() == 1;
    let what = "an environment's texture";
    CrowdError::check(is_float && is_flat, what, "of two dimensions and one sample, with float or normalised colours")?;
    let binds = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
    CrowdError::check(binds, what, "made with `TextureUsages::TEXTURE_BINDING`")
}

fn check_cube(texture: &wgpu::Texture) -> Result<(), CrowdError> {
    let is_cube = texture.depth_or_array_layers() == 6 && texture.width() == texture.height();
    check_colours(texture).and(CrowdError::check(is_cube, "a cube", "a texture of six square layers"))
}
