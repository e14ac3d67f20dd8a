// Describes a surface to Bevy, whose own functions give it light, shadow, decals, fog and tone mapping.

import bevy_pbr::decal::clustered::apply_decals;
import bevy_pbr::render::mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT;
import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::pbr_functions::{apply_pbr_lighting, calculate_view, main_pass_post_lighting_processing};
import bevy_pbr::render::pbr_types::{PbrInput, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT, pbr_input_new};
@if(SCREEN_SPACE_AMBIENT_OCCLUSION) import bevy_pbr::render::mesh_view_bindings::screen_space_ambient_occlusion_texture;
@if(SCREEN_SPACE_AMBIENT_OCCLUSION) import bevy_pbr::ssao::utils::ssao_multibounce;
import throng_bevy::material as maps;
import throng_bevy::material::{albedo_of, bumped_normal, cut_holes, material, smooth_normal, texel};
import throng_bevy::surface::Surface;

fn input_of(surface: Surface, is_front: bool) -> PbrInput {
    var input = pbr_input_new();
    input.flags = MESH_FLAGS_SHADOW_RECEIVER_BIT;
    input.frag_coord = surface.clip;
    input.world_position = vec4f(surface.position_u.xyz, 1.0);
    input.is_orthographic = view.clip_from_view[3].w == 1.0;
    input.V = calculate_view(input.world_position, input.is_orthographic);
    input.world_normal = smooth_normal(surface, is_front);
    input.N = bumped_normal(surface, input.world_normal, is_front);

    input.material.flags |= STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    input.material.base_color = albedo_of(surface);
    input.material.metallic = material.metallic;
    input.material.perceptual_roughness = material.roughness;
    // With a w of 0 it doesn't follow the camera's exposure, as in a glTF that Bevy loads.
    input.material.emissive = vec4f(material.emissive, 0.0);
    @if(THRONG_EMISSIVE_MAP) input.material.emissive *= texel(maps::emissive_map, maps::emissive_sampler, surface);
    @if(THRONG_METAL_MAP) {
        let finish = texel(maps::metal_map, maps::metal_sampler, surface);
        input.material.perceptual_roughness *= finish.g;
        input.material.metallic *= finish.b;
    }
    @if(THRONG_OCCLUSION_MAP) {
        let open = texel(maps::occlusion_map, maps::occlusion_sampler, surface).r;
        input.diffuse_occlusion = vec3f(mix(1.0, open, material.occlusion_strength));
    }
    return input;
}

// The specular part follows Lagarde and de Rousiers (2014), section 4.10.2.
@if(SCREEN_SPACE_AMBIENT_OCCLUSION)
fn occlude(input: ptr<function, PbrInput>) {
    let open = textureLoad(screen_space_ambient_occlusion_texture, vec2u((*input).frag_coord.xy - view.viewport.xy), 0).r;
    (*input).diffuse_occlusion = min((*input).diffuse_occlusion, ssao_multibounce(open, (*input).material.base_color.rgb));
    let spread = exp2(-1.0 - 16.0 * pow((*input).material.perceptual_roughness, 2.0));
    (*input).specular_occlusion = saturate(open - 1.0 + pow(open + max(dot((*input).N, (*input).V), 1e-4), spread));
}

@fragment
fn shade(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var input = input_of(surface, is_front);
    cut_holes(surface, input.material.base_color.a);
    input.material.base_color.a = 1.0;
    @if(SCREEN_SPACE_AMBIENT_OCCLUSION) occlude(&input);
    apply_decals(&input);
    @if(THRONG_UNLIT) let colour = input.material.base_color;
    @else let colour = apply_pbr_lighting(input);
    return main_pass_post_lighting_processing(input, colour);
}
