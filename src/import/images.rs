//! Decodes the image of a texture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::limits::{Budget, IMAGE_PIXELS};
use crate::asset::{InvalidCharacter, Texture, limits::TEXTURE_SIDE};

/// Tells the format from the contents. The error is the reason, for a warning.
pub(super) fn decode(bytes: &[u8], pixels: &Budget) -> Result<Texture, String> {
    let known = |format: &ImageFormat| matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP);
    let format = image::guess_format(bytes).ok().filter(known).ok_or("it is not a PNG, JPEG or WebP image")?;
    let damaged = |error: ImageError| format!("it can't be decoded: {}", error.to_string().trim().escape_debug());
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    admit(width as usize, height as usize, pixels).map_err(|error| error.to_string())?;
    let rgba = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().into_raw();
    if rgba.is_empty() {
        return Err("it has no pixels".into());
    }
    Ok(Texture { width, height, rgba: rgba.into(), ..Texture::default() })
}

fn admit(width: usize, height: usize, pixels: &Budget) -> Result<(), InvalidCharacter> {
    InvalidCharacter::check_count("pixels along one side", width.max(height), TEXTURE_SIDE)?;
    InvalidCharacter::check_count("pixels", width * height, IMAGE_PIXELS)?;
    pixels.spend(width * height)
}
