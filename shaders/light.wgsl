// The sun, the sky and the haze. src/render/lighting.rs writes the uniform.

// Whether the target takes sRGB values as they are, so that the shader must encode them.
override ENCODE_SRGB = false;
// Whether there is a shadow map. Nothing that draws may branch on a uniform alone: lavapipe then compiles the shader
// again for every draw, and never frees it.
override SHADOWED = true;

struct Light {
    // Towards the sun.
    sun: vec3f,
    // The inverse of the distance at which haze hides 63%.
    haze: f32,
    sun_colour: vec3f,
    // The width of the shadow map's texels in the world.
    shadow_texel: f32,
    sky: vec3f,
    // The width of the ground's tiles.
    tile: f32,
    @size(16) horizon: vec3f,
    @size(16) ground: vec3f,
    shadow: View,
}

@group(2) @binding(0) var<uniform> light: Light;
@group(2) @binding(1) var shadow_map: texture_depth_2d;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;

// How much of the sun reaches a point, which is relative to the eye.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    let lifted = position + (normal * 1.5 + light.sun) * light.shadow_texel;
    let clip = light.shadow.to_clip * vec4f(lifted - from_eye(light.shadow.cell, light.shadow.offset), 1.0);
    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    let spread = 0.6 / f32(textureDimensions(shadow_map).x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(spread, spread), clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-spread, spread), clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(spread, -spread), clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - vec2f(spread, spread), clip.z);
    // Shadows fade out towards the map's edge.
    let edge = max(max(abs(clip.x), abs(clip.y)), abs(2.0 * clip.z - 1.0));
    return mix(lit / 4.0, 1.0, smoothstep(0.85, 1.0, edge));
}

fn shade(albedo: vec3f, position: vec3f, normal: vec3f) -> vec3f {
    let bounce = light.ground * (light.sky + light.sun_colour * max(light.sun.y, 0.0));
    let ambient = mix(bounce, mix(light.sky, light.horizon, 0.4) * 0.75, normal.y * 0.5 + 0.5);
    return albedo * (ambient + light.sun_colour * max(dot(normal, light.sun), 0.0) * sunlit(position, normal));
}

fn through_haze(colour: vec3f, position: vec3f) -> vec3f {
    let depth = length(position) * light.haze;
    return mix(light.horizon, colour, exp(-depth * sqrt(depth)));
}

fn to_target(colour: vec3f) -> vec4f {
    if !ENCODE_SRGB {
        return vec4f(colour, 1.0);
    }
    let curved = 1.055 * pow(max(colour, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curved, 12.92 * colour, colour <= vec3f(0.0031308)), 1.0);
}
