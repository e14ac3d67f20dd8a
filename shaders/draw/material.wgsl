// What a draw binds of its material. src/render/materials.rs writes it.

// Whether it has a base colour texture.
override BASE_MAP = true;

struct Material {
    base_colour: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    flags: u32,
    @size(16) occlusion_strength: f32,
}

const TWO_SIDED = 1u;
const UNLIT = 2u;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_map: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;
// Roughness in green, and metal in blue.
@group(2) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(4) var metallic_roughness_sampler: sampler;
@group(2) @binding(5) var normal_map: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var emissive_map: texture_2d<f32>;
@group(2) @binding(8) var emissive_sampler: sampler;
@group(2) @binding(9) var occlusion_map: texture_2d<f32>;
@group(2) @binding(10) var occlusion_sampler: sampler;

fn base_texel(uv: vec2f) -> vec4f {
    if BASE_MAP {
        return textureSample(base_map, base_sampler, uv);
    }
    return vec4f(1.0);
}

// Of unit length, and on the side that is seen if that is drawn too. Where the mesh gives none, it is the triangle's own.
fn surface_normal(given: vec3f, position: vec3f) -> vec3f {
    let across = cross(dpdx(position), dpdy(position));
    let facet = across * select(1.0, -1.0, dot(across, position) > 0.0);
    let flipped = ((material.flags & TWO_SIDED) != 0u) & (dot(given, facet) < 0.0);
    let chosen = select(facet, select(given, -given, flipped), dot(given, given) > 1e-6);
    return chosen * inverseSqrt(max(dot(chosen, chosen), 1e-37));
}
