//! Encodes textures.

use image::{
    ExtendedColorType, ImageEncoder, ImageResult,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

use super::ExportError;
use crate::asset::Texture;

/// `index` is the texture's, for the error.
pub(super) fn encode(texture: &Texture, index: usize) -> Result<Vec<u8>, ExportError> {
    write(texture).map_err(|error| ExportError::Texture { index, reason: error.to_string() })
}

/// An opaque image is stored without its alpha.
fn write(texture: &Texture) -> ImageResult<Vec<u8>> {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive);
    let pixels = texture.rgba.as_chunks::<4>().0;
    if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encoder.write_image(&rgb, texture.width, texture.height, ExtendedColorType::Rgb8)?;
    } else {
        encoder.write_image(&texture.rgba, texture.width, texture.height, ExtendedColorType::Rgba8)?;
    }
    Ok(png)
}
