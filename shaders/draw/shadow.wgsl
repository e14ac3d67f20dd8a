// Reads the sun's shadow maps. src/render/shadows.rs draws them.

import package::record::affine::{Affine, move_point};
import super::view::from_eye;

// Whether there are any. Nothing that draws may branch on a uniform alone: lavapipe then compiles the shader again for
// every draw, and never frees it.
override SHADOWED = true;

const CASCADES = 4u;

struct Cascade {
    // To its clip space, from a world position less its eye.
    to_map: Affine,
    cell: vec3i,
    // The width of its texels in the world.
    texel: f32,
    @size(16) offset: vec3f,
}

// The coarsest comes last. With fewer maps, those at the start hold no point.
@group(3) @binding(1) var<uniform> cascades: array<Cascade, CASCADES>;
@group(3) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;

// How far a point is moved off its surface before it is looked up, in texels. A map may hold a coarser mesh than the one that is
// shaded, which stands out by up to two.
fn lift_of(normal: vec3f, to_light: vec3f) -> vec3f {
    return normal * 2.25 + to_light;
}

// Where a point is in a map, and in w how near it is to the map's edge, which is at 1.
fn in_map(index: u32, position: vec3f, lift: vec3f) -> vec4f {
    let cascade = cascades[index];
    let at = move_point(cascade.to_map, position + lift * cascade.texel - from_eye(cascade.cell, cascade.offset));
    return vec4f(at, max(max(abs(at.x), abs(at.y)), at.z));
}

// How much of the sun reaches a point, which is relative to the eye.
fn sunlit(position: vec3f, normal: vec3f, sun: vec3f) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    let lift = lift_of(normal, sun);
    var layer = CASCADES - 1u;
    var at = in_map(layer, position, lift);
    // Shadows fade out towards the last map's edge.
    var faded = smoothstep(0.85, 1.0, at.w);
    for (var index = layer; index > 0u; index--) {
        let finer = in_map(index - 1u, position, lift);
        let inside = finer.w < 0.99;
        at = select(at, finer, inside);
        layer = select(layer, index - 1u, inside);
        faded = select(faded, 0.0, inside);
    }
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let spread = 0.6 / f32(textureDimensions(shadow_maps).x);
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(spread, spread), layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(-spread, spread), layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(spread, -spread), layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - vec2f(spread, spread), layer, at.z);
    return mix(lit / 4.0, 1.0, faded);
}
