//! Reads an equirectangular picture, and takes the sun out of it, so that it can cast shadows.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use glam::{Vec3, Vec4};
use image::{DynamicImage, ImageReader, Rgba32FImage};

use crate::asset::srgb::LINEAR;
use crate::scene::error::SceneError;

/// The most rows that are kept. An environment map is no finer.
const ROWS: u32 = 256;
/// What is more than so many times as bright as the mean, near the brightest pixel, is the sun's.
const GLARE: f32 = 12.0;
/// The cosine of how near: 12°.
const DISC: f32 = 0.978;

pub struct Panorama {
    /// Without the sun.
    pub picture: Rgba32FImage,
    /// The way to the sun, and what a white surface that faces it shows.
    pub sun: (Vec3, Vec3),
    /// The mean colours above the horizon, and at it.
    pub sky: [Vec3; 2],
}

impl Panorama {
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let refuse = |fault: String| SceneError::Panorama(fault).at(format!("{path:?}"));
        if !path.is_file() {
            return Err(SceneError::NoPanorama.at(format!("{path:?}")));
        }
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        let decoded = reader.map_err(image::ImageError::from).and_then(ImageReader::decode);
        let picture = decoded.map_err(|error| refuse(error.to_string()))?;
        let (width, height) = (picture.width(), picture.height());
        if height == 0 || width.abs_diff(2 * height) > width / 50 {
            return Err(refuse(format!("it has {width} by {height} pixels")));
        }
        Ok(Self::of(picture))
    }

    fn of(source: DynamicImage) -> Self {
        let is_linear = matches!(source, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let light = |value: f32| match is_linear {
            true if value > 0.0 => value.min(1e8),
            true => 0.0,
            false => LINEAR[(255.0 * value).round() as usize],
        };
        let source = source.into_rgb32f();
        let (height, width) = (source.height().min(ROWS), source.width().min(2 * ROWS));
        let mut sums = vec![Vec4::ZERO; (width * height) as usize];
        for (x, y, pixel) in source.enumerate_pixels() {
            let colour = Vec3::from(pixel.0.map(light)).extend(1.0);
            for (row, down) in shares(y, [source.height(), height]) {
                for (column, across) in shares(x, [source.width(), width]) {
                    sums[(row * width + column) as usize] += down * across * colour;
                }
            }
        }
        // Each pixel's colour, direction and solid angle.
        let mut pixels = Vec::from_iter(sums.into_iter().zip(0..).map(|(sum, at)| {
            let around = TAU * (((at % width) as f32 + 0.5) / width as f32 - 0.5);
            let (sine, cosine) = (PI * ((at / width) as f32 + 0.5) / height as f32).sin_cos();
            let way = Vec3::new(sine * around.sin(), cosine, -sine * around.cos());
            (sum.truncate() / sum.w, way, sine * PI * TAU / (width * height) as f32)
        }));
        let most = GLARE * mean(&pixels, |_| true).max_element();
        let above = pixels.iter().filter(|(_, way, _)| way.y > 0.0);
        let brightest = above.max_by(|a, b| a.0.element_sum().total_cmp(&b.0.element_sum())).map_or(Vec3::Y, |it| it.1);
        let (mut towards, mut sunlight) = (Vec3::ZERO, Vec3::ZERO);
        for (colour, way, angle) in pixels.iter_mut().filter(|(_, way, _)| way.dot(brightest) > DISC) {
            let excess = *colour * (1.0 - most / colour.max_element()).max(0.0);
            (towards, sunlight) = (towards + *way * excess.element_sum() * *angle, sunlight + excess * *angle / PI);
            *colour -= excess;
        }
        let sky = [mean(&pixels, |way| way.y > 0.0), mean(&pixels, |way| (0.0..0.1).contains(&way.y))];
        // An environment map holds half floats.
        let colour = |x, y| pixels[(y * width + x) as usize].0.min(Vec3::splat(6e4)).extend(1.0).to_array().into();
        Self {
            picture: Rgba32FImage::from_fn(width, height, colour),
            sun: (towards.normalize_or(Vec3::Y), sunlight),
            sky,
        }
    }
}

/// The two coarser pixels that one may lie in, each with its share, so that a small sun keeps its light.
fn shares(at: u32, [fine, coarse]: [u32; 2]) -> [(u32, f32); 2] {
    let [at, fine, coarse] = [at, fine, coarse].map(u64::from);
    let first = at * coarse / fine;
    let share = ((first + 1) * fine - at * coarse).min(coarse) as f32 / coarse as f32;
    [(first as u32, share), ((first + 1).min(coarse - 1) as u32, 1.0 - share)]
}

fn mean(pixels: &[(Vec3, Vec3, f32)], counts: impl Fn(Vec3) -> bool) -> Vec3 {
    let counted = pixels.iter().filter(|(_, way, _)| counts(*way));
    let sum: Vec4 = counted.map(|(colour, _, angle)| colour.extend(1.0) * angle).sum();
    sum.truncate() / sum.w.max(1e-9)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_spot_becomes_a_sun_with_its_light_and_an_even_sky_has_none() {
        let mut picture = image::Rgb32FImage::from_pixel(1440, 720, [0.5; 3].into());
        assert_eq!(Panorama::of(picture.clone().into()).sun.1, Vec3::ZERO);
        // A square degree, a quarter turn right of the middle and 30° up.
        (0..16).for_each(|at| picture.put_pixel(1078 + at % 4, 238 + at / 4, [2e4, 1e4, f32::NAN].into()));
        let Panorama { sun: (way, colour), sky, .. } = Panorama::of(picture.into());
        let solid_angle = 1_f32.to_radians().powi(2) * 30_f32.to_radians().cos();
        assert!(way.abs_diff_eq(Vec3::new(0.75_f32.sqrt(), 0.5, 0.0), 0.01), "{way}");
        assert!((colour.x / (2e4 * solid_angle / PI) - 1.0).abs() < 0.15 && colour.z < 0.01, "{colour}");
        assert!(sky[0].abs_diff_eq(Vec3::splat(0.5), 0.01), "{sky:?}");
    }

    #[test]
    #[cfg(feature = "panoramas")]
    fn fuzzed_panoramas_are_refused_or_give_finite_light() {
        use crate::fuzz::{self, damage};

        let picture = image::Rgb32FImage::from_fn(32, 16, |x, y| [0.37 * x as f32, 0.11 * y as f32, 0.5].into());
        let files = [image::ImageFormat::Hdr, image::ImageFormat::OpenExr].map(|format| {
            let mut bytes = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut bytes, format).unwrap();
            bytes.into_inner()
        });
        fuzz::run("panoramas", 400, |case| {
            let bytes = damage::bytes(case.pick(&files).as_slice(), &mut case.dice);
            let Ok(Panorama { picture, sun, sky }) = Panorama::load(&case.save("damaged", bytes)) else { return false };
            assert!(picture.pixels().flat_map(|pixel| pixel.0).all(f32::is_finite));
            assert!(sun.0.is_normalized() && sun.1.is_finite() && sky.iter().all(|colour| colour.is_finite()));
            true
        });
    }
}
