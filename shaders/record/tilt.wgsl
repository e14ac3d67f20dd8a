// How a placement tilts its actor to the ground's slope. Its twin, src/pose/tilt.rs, describes the words.

import super::affine::unit;
import super::quad::bits;

const TILTED = 0x40000000u;

struct Tilt {
    centre: vec2f,
    half: vec2f,
    weight: f32,
    rate: f32,
}

fn is_tilted(words: vec4u) -> bool {
    return (words.w & TILTED) != 0u;
}

fn rotation_of(words: vec4u) -> vec4f {
    let halves = vec4f(bitcast<vec4i>(words.xxyy << vec4u(16u, 0u, 16u, 0u)) >> vec4u(16u));
    let packed = unit(select(vec4f(1.0), halves, is_tilted(words)));
    return bitcast<vec4f>(select(words, bitcast<vec4u>(packed), is_tilted(words)));
}

// One that isn't tilted has no weight.
fn tilt_of(packed: vec4u) -> Tilt {
    let words = select(vec2u(0x7f7f0000u, 32u << 10u), packed.zw, is_tilted(packed));
    let steps = vec4f(bitcast<vec4i>(words.xxxx << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));
    let footprint = steps / 127.0 * bitcast<f32>((bits(words.y, 10u, 6u) + 95u) << 23u);
    let rate = bitcast<f32>((bits(words.y, 16u, 14u) << 17u) | (words.y & 0x80000000u));
    return Tilt(footprint.xy, footprint.zw, f32(bits(words.y, 0u, 10u)) / 1023.0, rate);
}

// The x and z to which a rotation's twist about Y takes +Z.
fn heading_of(q: vec4f) -> vec2f {
    let size = q.y * q.y + q.w * q.w;
    return select(vec2f(0.0, 1.0), vec2f(2.0 * q.y * q.w, q.w * q.w - q.y * q.y) / max(size, 1e-6), size > 1e-6);
}
