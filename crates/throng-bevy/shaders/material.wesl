// A material's numbers and maps, which src/render/upload.rs binds, and what every pass takes from them.

import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::utils::interleaved_gradient_noise;
import throng_bevy::surface::{Surface, uv_of};

struct Material {
    base_colour: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
}

@group(4) @binding(0) var<uniform> material: Material;
@group(4) @binding(1) var base_map: texture_2d<f32>;
@group(4) @binding(2) var base_sampler: sampler;
@group(4) @binding(3) var emissive_map: texture_2d<f32>;
@group(4) @binding(4) var emissive_sampler: sampler;
// Roughness in green, and metal in blue.
@group(4) @binding(5) var metal_map: texture_2d<f32>;
@group(4) @binding(6) var metal_sampler: sampler;
@group(4) @binding(7) var occlusion_map: texture_2d<f32>;
@group(4) @binding(8) var occlusion_sampler: sampler;
@group(4) @binding(9) var normal_map: texture_2d<f32>;
@group(4) @binding(10) var normal_sampler: sampler;

fn texel(map: texture_2d<f32>, how: sampler, surface: Surface) -> vec4f {
    return textureSampleBias(map, how, uv_of(surface), view.mip_bias);
}

fn albedo_of(surface: Surface) -> vec4f {
    @if(THRONG_BASE_MAP) return surface.colour * texel(base_map, base_sampler, surface);
    @else return surface.colour;
}

// A blended surface keeps its alpha's share of the pixels, which needs no sorting. Every pass keeps the same ones.
fn cut_holes(surface: Surface, alpha: f32) {
    @if(THRONG_CUT_OUT) if alpha < material.alpha_cutoff {
        discard;
    }
    @if(THRONG_BLENDED) {
        @if(TEMPORAL_JITTER) let frame = view.frame_count;
        @else let frame = 0u;
        if alpha <= interleaved_gradient_noise(surface.clip.xy, frame) {
            discard;
        }
    }
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// Of the mesh, on the side that is seen.
fn smooth_normal(surface: Surface, is_front: bool) -> vec3f {
    let facet = cross(dpdy(surface.position_u.xyz), dpdx(surface.position_u.xyz));
    let facing = facet * sign(dot(facet, view.world_position - surface.position_u.xyz));
    let given = select(-surface.normal_v.xyz, surface.normal_v.xyz, is_front);
    return unit(select(facing, given, dot(given, given) > 1e-6));
}

// With the map's bumps. Vertices have no tangents, so the map's axes come from how the UV changes across the screen.
fn bumped_normal(surface: Surface, normal: vec3f, is_front: bool) -> vec3f {
    @if(THRONG_NORMAL_MAP) {
        let bump = texel(normal_map, normal_sampler, surface).xyz * 2.0 - 1.0;
        let steps = mat2x3f(dpdx(surface.position_u.xyz), dpdy(surface.position_u.xyz));
        let uvs = mat2x2f(dpdx(uv_of(surface)), dpdy(uv_of(surface)));
        let way = sign(determinant(uvs)) * select(-1.0, 1.0, is_front);
        let along_u = steps * vec2f(uvs[1].y, -uvs[0].y) * way;
        let against_v = steps * vec2f(uvs[1].x, -uvs[0].x) * way;
        let right = unit(along_u - normal * dot(along_u, normal));
        let up = cross(normal, right) * sign(dot(cross(normal, right), against_v));
        return unit((right * bump.x + up * bump.y) * material.normal_scale + normal * max(bump.z, 1e-3));
    }
    @else {
        return normal;
    }
}
