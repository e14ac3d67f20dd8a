//! Finds the layer that, laid over a clean plate, gives the whole shot: the actors, and their shadows on all the rest.

use glam::{Vec3, Vec4};
use image::{DynamicImage, Rgba32FImage, RgbaImage};

/// The alpha of `whole` is how much of each pixel the actors cover. The layer is for blending in the pictures' own values.
pub fn layer(whole: DynamicImage, plate: DynamicImage) -> DynamicImage {
    let is_linear = matches!(whole, DynamicImage::ImageRgba32F(_));
    let (whole, plate) = (whole.into_rgba32f(), plate.into_rgb32f());
    let pixel = |x, y| (Vec4::from(whole.get_pixel(x, y).0), Vec3::from(plate.get_pixel(x, y).0));
    if is_linear {
        let premultiplied = |x, y| {
            let (whole, plate) = pixel(x, y);
            let alpha = whole.w.max(loss(whole.truncate(), plate));
            (whole.truncate() - (1.0 - alpha) * plate).max(Vec3::ZERO).extend(alpha).to_array().into()
        };
        return Rgba32FImage::from_fn(whole.width(), whole.height(), premultiplied).into();
    }
    let straight = |x, y| {
        let (whole, plate) = pixel(x, y);
        // A byte can't add more light than its alpha lets it.
        let least = whole.w.max(loss(whole.truncate(), plate)).max(loss(1.0 - whole.truncate(), 1.0 - plate));
        let alpha = (255.0 * least - 1e-3).ceil().max(0.0) / 255.0;
        let colour = if alpha > 0.0 { (whole.truncate() - (1.0 - alpha) * plate) / alpha } else { Vec3::ZERO };
        (255.0 * colour.extend(alpha)).round().as_u8vec4().to_array().into()
    };
    RgbaImage::from_fn(whole.width(), whole.height(), straight).into()
}

/// The largest share that any channel has lost.
fn loss(after: Vec3, before: Vec3) -> f32 {
    ((before - after) / before.max(Vec3::splat(1e-6))).max_element().clamp(0.0, 1.0)
}
