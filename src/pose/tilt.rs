//! How a placement tilts its actor to the ground's slope. The twin of `shaders/record/tilt.wgsl`.
//!
//! A placement's `rotation` is four floats, or with [`TILTED`] in its last word, which no unit quaternion has:
//!
//! | Word | Holds |
//! |---|---|
//! | 0, 1 | The quaternion, in 16 bits each |
//! | 2 | The footprint's centre and half its size, in 8 bits each |
//! | 3 | 10 bits: the weight. 6 bits: the exponent of the footprint's unit. 14 bits: the top of the rate's size, as a float. The flag, and the rate's sign |

use glam::{Quat, Vec2, Vec4, Vec4Swizzles};

use super::quad::{Quad, bits, floats};

pub(crate) const TILTED: u32 = 1 << 30;
const SIGN: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Tilt {
    /// Of the rectangle of ground that the body covers, from its origin. In the world's units, aside and ahead.
    pub centre: Vec2,
    pub half: Vec2,
    /// From 0, upright, to 1, along the slope.
    pub weight: f32,
    /// What the weight gains in a second.
    pub rate: f32,
}

impl Tilt {
    pub fn pack(self, rotation: Quat) -> Quad {
        let footprint = Vec4::from((self.centre, self.half));
        let exponent = (footprint.abs().max_element().log2().ceil() as i32).clamp(-32, 31);
        let steps = (footprint * (-exponent as f32).exp2() * 127.0).round().as_i8vec4();
        let steps = steps.max([-127, -127, 1, 1].into()).to_array().map(|step| step as u8);
        let [x, y, z, w] = rotation.to_array().map(|part| u32::from((part * 32767.0).round() as i16 as u16));
        let (weight, rate) = ((self.weight * 1023.0).round() as u32, self.rate.to_bits() + (1 << 16));
        let last = weight | ((exponent + 32) as u32) << 10 | bits(rate, 17, 14) << 16 | TILTED | rate & SIGN;
        [x | y << 16, z | w << 16, u32::from_le_bytes(steps), last]
    }
}

pub(crate) fn is_tilted(words: Quad) -> bool {
    words[3] & TILTED != 0
}

pub(crate) fn rotation_of(words: Quad) -> Quat {
    if !is_tilted(words) {
        return Quat::from_vec4(floats(words));
    }
    Quat::from_array([words[0], words[0] >> 16, words[1], words[1] >> 16].map(|half| (half as i16).into())).normalize()
}

pub(crate) fn tilt_of(words: Quad) -> Tilt {
    let unit = f32::from_bits((bits(words[3], 10, 6) + 95) << 23);
    let footprint = Vec4::from(words[2].to_le_bytes().map(|step| f32::from(step as i8))) / 127.0 * unit;
    let (weight, rate) =
        (bits(words[3], 0, 10) as f32 / 1023.0, f32::from_bits(bits(words[3], 16, 14) << 17 | words[3] & SIGN));
    Tilt { centre: footprint.xy(), half: footprint.zw(), weight, rate }
}

/// The x and z to which a rotation's twist about Y takes +Z.
pub(crate) fn heading_of(q: Quat) -> Vec2 {
    let size = q.y * q.y + q.w * q.w;
    if size > 1e-6 { Vec2::new(2.0 * q.y * q.w, q.w * q.w - q.y * q.y) / size } else { Vec2::Y }
}
