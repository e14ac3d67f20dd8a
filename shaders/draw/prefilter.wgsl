// Blurs an environment for each roughness, one face of one mipmap at a time. src/render/prefilter.rs draws them.

import package::record::angle::{PI, angle_of, wide_sine_cosine};
import package::record::quad::bits;

// The mipmap that is fully rough.
const ROUGHEST = 5u;
// The greatest float of 16 bits.
const BRIGHTEST = 65504.0;

@group(0) @binding(0) var source_cube: texture_cube<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(1) @binding(0) var panorama: texture_2d<f32>;

struct Texel {
    @builtin(position) clip: vec4f,
    // From −1 to 1, to the right and down.
    @location(0) at: vec2f,
    // 3 bits each: the face, and the roughness in steps up to ROUGHEST. Then the texels along the face's side.
    @location(1) @interpolate(flat, either) job: u32,
}

// The triangle's number is the job.
@vertex
fn cover_face(@builtin(vertex_index) index: u32) -> Texel {
    let at = vec2f(f32((index % 3u) & 1u), f32(index % 3u / 2u)) * 4.0 - 1.0;
    return Texel(vec4f(at.x, -at.y, 0.5, 1.0), at, index / 3u);
}

fn direction_of(job: u32, at: vec2f) -> vec3f {
    let side = 1.0 - 2.0 * f32(job & 1u);
    let axis = bits(job, 1u, 2u);
    let off_x = select(vec3f(side * at.x, -at.y, side), vec3f(at.x, side, side * at.y), axis == 1u);
    return normalize(select(off_x, vec3f(side, -at.y, -side * at.x), axis == 0u));
}

// Along each side of a texel, for a source that has this many texels along a face.
fn taps_for(job: u32, source_side: u32) -> u32 {
    return clamp((source_side - 1u) / (job >> 6u) + 1u, 2u, 32u);
}

fn tap_direction(job: u32, at: vec2f, tap: u32, taps: u32) -> vec3f {
    let within = (vec2f(f32(tap % taps), f32(tap / taps)) + 0.5) / f32(taps) - 0.5;
    return direction_of(job, at + within * 2.0 / f32(job >> 6u));
}

fn mean_of(sum: vec3f, weight: f32) -> vec4f {
    return vec4f(clamp(sum / weight, vec3f(), vec3f(BRIGHTEST)), 1.0);
}

@fragment
fn average_cube(@location(0) at: vec2f, @location(1) @interpolate(flat, either) job: u32) -> @location(0) vec4f {
    let taps = taps_for(job, textureDimensions(source_cube).x);
    var sum = vec3f();
    for (var tap = 0u; tap < taps * taps; tap++) {
        sum += textureSampleLevel(source_cube, source_sampler, tap_direction(job, at, tap, taps), 0.0).rgb;
    }
    return mean_of(sum, f32(taps * taps));
}

@fragment
fn average_panorama(@location(0) at: vec2f, @location(1) @interpolate(flat, either) job: u32) -> @location(0) vec4f {
    let size = textureDimensions(panorama);
    let taps = taps_for(job, size.x / 3u + 1u);
    var sum = vec3f();
    for (var tap = 0u; tap < taps * taps; tap++) {
        let ray = tap_direction(job, at, tap, taps);
        let uv = vec2f(0.5 + 0.5 * angle_of(ray.x, -ray.z) / PI, angle_of(length(ray.xz), ray.y) / PI);
        sum += textureLoad(panorama, min(vec2u(saturate(uv) * vec2f(size)), size - 1u), 0).rgb;
    }
    return mean_of(sum, f32(taps * taps));
}

// By GGX, seen head on, as in Karis's split sum of 2013. Fully rough, that is the cosine of a matte surface. Each tap reads the
// mipmap whose texels are as wide as its share of the lobe, after Křivánek and Colbert, 2008.
@fragment
fn blur_cube(@location(0) at: vec2f, @location(1) @interpolate(flat, either) job: u32) -> @location(0) vec4f {
    let normal = direction_of(job, at);
    let across = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9)));
    let axes = mat3x3f(across, cross(normal, across), normal);
    let roughness = f32(bits(job, 3u, 3u)) / f32(ROUGHEST);
    let alpha_squared = roughness * roughness * roughness * roughness;
    // Wide lobes need more, and have few texels.
    let taps = select(8192u / (job >> 6u), 2048u, (job >> 6u) <= 16u);
    let source_side = f32(textureDimensions(source_cube).x);
    var sum = vec4f();
    for (var tap = 0u; tap < taps; tap++) {
        let share = (f32(tap) + 0.5) / f32(taps);
        // Of the angle to the halfway vector, which is half that to the light.
        let cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        let cosine = 2.0 * cosine_squared - 1.0;
        let around = wide_sine_cosine((2.0 * fract(f32(tap) * 0.618034) - 1.0) * PI);
        let to_light = axes * vec3f(around * sqrt(saturate(1.0 - cosine * cosine)), cosine);
        let spread = mix(1.0, alpha_squared, cosine_squared);
        let texels = 6.0 * source_side * source_side * spread * spread / (alpha_squared * f32(taps));
        sum += vec4f(textureSampleLevel(source_cube, source_sampler, to_light, 0.5 * log2(max(texels, 1.0))).rgb, 1.0) * max(cosine, 0.0);
    }
    return mean_of(sum.rgb, sum.w);
}
