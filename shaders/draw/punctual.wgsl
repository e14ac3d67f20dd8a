// Point and spot lights, as glTF's KHR_lights_punctual has them. src/render/punctual.rs writes the uniform.

import super::reflectance::{Direct, reflected, together};
import super::scene_shadow::{SCENE_SHADOWS, lit_in_scene};
import super::view::from_eye;

override PUNCTUAL_LIGHTS = false;

const LIGHTS = 64u;

struct Punctual {
    cell: vec3i,
    // The inverse of its range's square.
    shortness: f32,
    offset: vec3f,
    first_map: u32,
    // What a matte white surface that faces it shows from a distance of 1.
    brightness: vec3f,
    maps: u32,
    // The root of its share in a direction is the product of the two, plus the offset.
    cone: vec3f,
    cone_offset: f32,
}

struct Punctuals {
    @size(16) count: u32,
    each: array<Punctual, LIGHTS>,
}

@group(3) @binding(7) var<uniform> punctuals: Punctuals;

// A position is relative to the eye.
fn punctual_light(position: vec3f, normal: vec3f, roughness: f32, exposure: f32) -> Direct {
    var sum = Direct();
    // It depends on the surface, because lavapipe compiles a loop that a uniform alone ends again for every draw.
    let count = select(0u, min(punctuals.count, LIGHTS), dot(normal, normal) > 0.0);
    for (var index = 0u; index < count; index++) {
        let lamp = punctuals.each[index];
        let towards = from_eye(lamp.cell, lamp.offset) - position;
        // Within a centimetre it gets no brighter.
        let square = max(dot(towards, towards), 1e-4);
        let to_light = towards * inverseSqrt(square);
        let of_range = min(square * lamp.shortness, 1.0);
        let in_cone = saturate(lamp.cone_offset - dot(lamp.cone, to_light));
        var share = (1.0 - of_range * of_range) / square * in_cone * in_cone;
        if share * dot(normal, to_light) > 0.0 {
            if SCENE_SHADOWS && lamp.maps > 0u {
                share *= lit_in_scene(lamp.first_map, lamp.maps > 1u, position, normal, towards);
            }
            sum = together(sum, reflected(lamp.brightness * (share * exposure), to_light, position, normal, roughness));
        }
    }
    return sum;
}
