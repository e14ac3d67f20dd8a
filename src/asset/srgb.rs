//! Between light and the bytes of an sRGB picture.

use std::sync::LazyLock;

/// The light of each byte.
pub(crate) static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let linear = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    std::array::from_fn(|byte| linear(byte as f32 / 255.0))
});

/// The first byte that has at least so much light, or the last.
#[cfg(feature = "scene")]
pub(crate) fn byte_of(light: f32) -> u8 {
    LINEAR.partition_point(|&other| other < light - 1e-6).min(255) as u8
}
