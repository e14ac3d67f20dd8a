// Reads the caller's own shadow maps. src/render/scene_shadows.rs writes the uniform.

import super::shadow::{lift_of, shadow_sampler};
import super::view::from_eye;

override SCENE_SHADOWS = false;

const SUN_SHADOW_MAPS = 4u;
const LIGHT_SHADOW_MAPS = 64u;

struct SceneMap {
    // From a world position less its eye.
    to_clip: mat4x4f,
    cell: vec3i,
    layer: u32,
    offset: vec3f,
    // The width of its texels in the world. In a perspective view, that is at a distance of 1.
    texel: f32,
    // Its middle in the layer's texture coordinates, and half its size.
    area: vec4f,
    // A texel in those.
    step: vec2f,
    // 1 if nearer is greater.
    @size(8) reversed: f32,
}

// The sun's come first, from the finest. Those that it lacks hold no point.
@group(3) @binding(4) var<uniform> scene_maps: array<SceneMap, SUN_SHADOW_MAPS + LIGHT_SHADOW_MAPS>;
@group(3) @binding(5) var sun_depths: texture_depth_2d_array;
@group(3) @binding(6) var light_depths: texture_depth_2d_array;

// Where a point is in a map's clip space, and in w how near it is to the map's side, which is at 1.
fn in_scene_map(index: u32, position: vec3f) -> vec4f {
    let clip = scene_maps[index].to_clip * vec4f(position - from_eye(scene_maps[index].cell, scene_maps[index].offset), 1.0);
    let at = clip.xyz / max(clip.w, 1e-6);
    return vec4f(at, select(2.0, max(abs(at.x), abs(at.y)), clip.w > 1e-6));
}

// The share of the texels about a point that hold nothing nearer.
fn unshadowed(depths: texture_depth_2d_array, index: u32, at: vec3f) -> f32 {
    let map = scene_maps[index];
    let uv = map.area.xy + at.xy * map.area.zw * vec2f(1.0, -1.0);
    let inner = map.area.zw - 0.5 * map.step;
    let low = clamp(uv - 0.6 * map.step, map.area.xy - inner, map.area.xy + inner);
    let high = clamp(uv + 0.6 * map.step, map.area.xy - inner, map.area.xy + inner);
    // An equal depth counts as beyond in a reversed map, so what is past its far plane must stay above its clear value.
    let depth = select(min(at.z, 1.0), 2e-5 * map.reversed, at.z <= 0.0);
    let lesser = textureSampleCompareLevel(depths, shadow_sampler, low, map.layer, depth)
        + textureSampleCompareLevel(depths, shadow_sampler, vec2f(low.x, high.y), map.layer, depth)
        + textureSampleCompareLevel(depths, shadow_sampler, vec2f(high.x, low.y), map.layer, depth)
        + textureSampleCompareLevel(depths, shadow_sampler, high, map.layer, depth);
    return abs(map.reversed - lesser / 4.0);
}

// How much of the sun the scene lets through to a point, which is relative to the eye.
fn sunlit_in_scene(position: vec3f, normal: vec3f, sun: vec3f) -> f32 {
    if !SCENE_SHADOWS {
        return 1.0;
    }
    var at = vec4f(2.0);
    var finest = 0u;
    for (var index = SUN_SHADOW_MAPS; index > 0u; index--) {
        let finer = in_scene_map(index - 1u, position + lift_of(normal, sun) * scene_maps[index - 1u].texel);
        let inside = (finer.w <= 1.0) & (abs(finer.z - 0.5) <= 0.5);
        at = select(at, finer, inside);
        finest = select(finest, index - 1u, inside);
    }
    return select(1.0, unshadowed(sun_depths, finest, at.xyz), at.w <= 1.0);
}

// The same for a light that is `towards` from the point. It has one map, or six that look along +X, −X, +Y and so on.
fn lit_in_scene(first_map: u32, is_cube: bool, position: vec3f, normal: vec3f, towards: vec3f) -> f32 {
    let lift = lift_of(normal * length(towards), towards) * scene_maps[first_map].texel;
    let away = lift - towards;
    let size = abs(away);
    let faces = vec3u(0u, 2u, 4u) + vec3u(away < vec3f());
    let face = select(select(faces.z, faces.y, size.y > size.z), faces.x, size.x > max(size.y, size.z));
    let index = first_map + select(0u, face, is_cube);
    let at = in_scene_map(index, position + lift);
    return select(1.0, unshadowed(light_depths, index, at.xyz), is_cube | (at.w <= 1.0));
}
