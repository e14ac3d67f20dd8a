//! Decodes the image of a texture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{
    Import,
    limits::{Budget, IMAGE_PIXELS},
};
use crate::asset::{InvalidCharacter, Texture, limits::TEXTURE_SIDE};

/// The image at a path that a model names. The error is the reason, for a warning.
pub(super) fn read(path: &str, import: &Import) -> Result<Texture, String> {
    decode(&import.files.read(path).map_err(|cause| cause.to_string())?, path, &import.budgets.pixels)
}

/// Tells the format from the contents. Only TGA, which has no signature, is told from the name.
pub(super) fn decode(bytes: &[u8], name: &str, pixels: &Budget) -> Result<Texture, String> {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
    let by_contents = image::guess_format(bytes).ok().filter(|format| matches!(format, Png | Jpeg | WebP | Bmp));
    let by_name = || ImageFormat::from_path(name).ok().filter(|&format| format == Tga);
    let format = by_contents.or_else(by_name).ok_or("it is not a PNG, JPEG, WebP, TGA or BMP image")?;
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
