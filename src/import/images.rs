//! Decodes the image of a texture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::context::Import;
use super::limits::{Budget, IMAGE_PIXELS};
use crate::asset::limits::TEXTURE_SIDE;
use crate::asset::{InvalidCharacter, Texture};

/// The extensions of the formats that are read.
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "tga", "webp", "bmp", "ktx2"];

/// The image at a path that a model names. The error is the reason, for a warning.
///
/// A model often names the artist's own file, such as `skin.psd`, and is shipped with a `skin.png`.
pub(super) fn read(path: &str, import: &Import) -> Result<Texture, String> {
    let read = |path: &str| decode(&import.files.read(path).map_err(|cause| cause.to_string())?, path, import);
    read(path).or_else(|reason| {
        let is_file = |(_, extension): &(&str, &str)| extension.len() <= 4 && !path.starts_with("data:");
        let (stem, own) = path.rsplit_once('.').filter(is_file).ok_or(&reason)?;
        let others = EXTENSIONS.iter().filter(|other| !own.eq_ignore_ascii_case(other));
        let texture = { others }.find_map(|other| read(&format!("{stem}.{other}")).ok()).ok_or(reason)?;
        import.warnings.add("textures were found under another extension", path);
        Ok(texture)
    })
}

/// Tells the format from the contents. Only TGA, which has no signature, is told from the name.
pub(super) fn decode(bytes: &[u8], name: &str, import: &Import) -> Result<Texture, String> {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
    let pixels = &import.budgets.pixels;
    if bytes.starts_with(b"\xabKTX 20\xbb") {
        return import
            .decoders
            .ktx2
            .ok_or("it is KTX2, and its decoder has been left out: see the Cargo feature ktx2")?(
            bytes, pixels
        );
    }
    let by_contents = image::guess_format(bytes).ok().filter(|format| matches!(format, Png | Jpeg | WebP | Bmp));
    let by_name = || ImageFormat::from_path(name).ok().filter(|&format| format == Tga);
    let format = by_contents.or_else(by_name).ok_or("it is not a PNG, JPEG, WebP, TGA, BMP or KTX2 image")?;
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

#[cfg(feature = "ktx2")]
pub(super) fn decode_ktx2(bytes: &[u8], pixels: &Budget) -> Result<Texture, String> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};
    let damaged = |error| format!("it is KTX2, but not Basis Universal that can be decoded: {error:?}");
    if has_sound_index(bytes) != Some(true) {
        return Err("it is KTX2, and its index points past its end, or states more than 1 GiB of pixels".into());
    }
    let image = Transcoder::new(bytes).map_err(damaged)?;
    let (width, height) = image.base_dimensions();
    admit(width as usize, height as usize, pixels).map_err(|error| error.to_string())?;
    let rgba = image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
    if rgba.is_empty() || rgba.len() != 4 * width as usize * height as usize {
        return Err("it has no pixels".into());
    }
    Ok(Texture { width, height, rgba: rgba.into(), ..Texture::default() })
}

/// Of a KTX2 file. The decoder adds up these numbers unchecked, and allocates as much as they state.
#[cfg(feature = "ktx2")]
fn has_sound_index(bytes: &[u8]) -> Option<bool> {
    let number = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let is_inside = |at: usize| Some(number(at)?.checked_add(number(at + 8)?)? <= bytes.len() as u64);
    // The offset and the length of the global data, and those of the first level, which its unpacked length follows.
    Some(is_inside(64)? && is_inside(80)? && number(96)? <= 1 << 30)
}

/// A texture, or white, with its alpha multiplied by what each pixel of another gives. It is as large as either.
pub(super) fn masked(
    colours: Option<&Texture>,
    mask: &Texture,
    opacity: impl Fn([u8; 4]) -> u8,
    pixels: &Budget,
) -> Result<Texture, String> {
    let sizes = colours.unwrap_or(mask);
    let (width, height) = (sizes.width.max(mask.width) as usize, sizes.height.max(mask.height) as usize);
    admit(width, height, pixels).map_err(|error| error.to_string())?;
    let pixel = |texture: &Texture, index: usize| {
        let (across, down) = (texture.width as usize, texture.height as usize);
        texture.rgba.as_chunks::<4>().0[index / width * down / height * across + index % width * across / width]
    };
    let rgba = (0..width * height).flat_map(|index| {
        let [red, green, blue, alpha] = colours.map_or([u8::MAX; 4], |colours| pixel(colours, index));
        [red, green, blue, (u16::from(alpha) * u16::from(opacity(pixel(mask, index))) / 255) as u8]
    });
    Ok(Texture { width: width as u32, height: height as u32, rgba: rgba.collect(), ..sizes.clone() })
}

fn admit(width: usize, height: usize, pixels: &Budget) -> Result<(), InvalidCharacter> {
    InvalidCharacter::check_count("pixels along one side", width.max(height), TEXTURE_SIDE)?;
    InvalidCharacter::check_count("pixels", width * height, IMAGE_PIXELS)?;
    pixels.spend(width * height)
}
