//! Uploads a character's textures, with mipmaps.

use std::borrow::Cow;

use glam::Vec4;
use wgpu::util::DeviceExt;

use crate::asset::{Texture, Wrap};

/// What a texture's bytes stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// A colour, and its alpha.
    Srgb,
    /// Four numbers.
    Linear,
}

#[derive(Clone)]
pub(super) struct Views {
    pub whole: wgpu::TextureView,
    /// Its last mipmap.
    pub average: wgpu::TextureView,
}

/// Pixels, and their width and height.
struct Level<'a>(Cow<'a, [u8]>, usize, usize);

/// Leaves out any levels that are too large for the device.
pub(super) fn upload(device: &wgpu::Device, queue: &wgpu::Queue, texture: &Texture, encoding: Encoding) -> Views {
    let full = Level(Cow::Borrowed(&texture.rgba), texture.width as usize, texture.height as usize);
    let largest = device.limits().max_texture_dimension_2d as usize;
    let levels = std::iter::successors(Some(full), |level| (level.1 * level.2 > 1).then(|| halve(level, encoding)));
    let levels: Vec<Level> = levels.filter(|level| level.1.max(level.2) <= largest).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("material"),
        size: wgpu::Extent3d { width: levels[0].1 as u32, height: levels[0].2 as u32, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: match encoding {
            Encoding::Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            Encoding::Linear => wgpu::TextureFormat::Rgba8Unorm,
        },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = levels.iter().map(|level| &*level.0).collect::<Vec<_>>().concat();
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes);
    let last = wgpu::TextureViewDescriptor { base_mip_level: descriptor.mip_level_count - 1, ..Default::default() };
    Views { whole: texture.create_view(&Default::default()), average: texture.create_view(&last) }
}

pub(super) fn sampler(device: &wgpu::Device, texture: &Texture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Averages light and not sRGB values, which would darken fine detail. A gamma of 2 is near enough for that. Colour counts
/// by its alpha, so that what is cut out doesn't bleed into what is left.
fn halve<'a>(Level(pixels, width, height): &Level, encoding: Encoding) -> Level<'a> {
    let (pixels, _) = pixels.as_chunks::<4>();
    let (narrow, low) = ((width / 2).max(1), (height / 2).max(1));
    let average = |index: usize| {
        let (x, y) = (index % narrow * 2, index / narrow * 2);
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            Vec4::from(pixels[(y + down).min(height - 1) * width + (x + right).min(width - 1)].map(f32::from))
        });
        if encoding == Encoding::Linear {
            return (four.into_iter().sum::<Vec4>() / 4.0 + 0.5).as_u8vec4().to_array();
        }
        let sum: Vec4 = four.into_iter().map(|it| (it * it).with_w(1.0) * (it.w + 1.0)).sum();
        ((sum.truncate() / sum.w).sqrt().extend(sum.w / 4.0 - 1.0) + 0.5).as_u8vec4().to_array()
    };
    Level((0..narrow * low).flat_map(average).collect(), narrow, low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_to_half_the_light() {
        // Half the light is 188 in sRGB. Averaging the bytes would give 128.
        let halved = halve(&Level(Cow::Borrowed(&[0, 0, 0, 255, 255, 255, 255, 255]), 2, 1), Encoding::Srgb);
        assert!(halved.0[0].abs_diff(188) < 10 && halved.0[3] == 255);
    }

    #[test]
    fn a_clear_pixel_lends_no_colour() {
        let halved = halve(&Level(Cow::Borrowed(&[255, 0, 0, 255, 0, 255, 0, 0]), 2, 1), Encoding::Srgb);
        assert!(halved.0[0] > 250 && halved.0[1] < 20 && halved.0[3] == 128);
    }
}
