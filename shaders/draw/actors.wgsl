// Draws one kind of character's materials that differ only in their base colour, for every actor in some draw lists.

import super::coverage::{covered_samples, scrambled};
import super::dress::{HOLDOUT, PAINT, dress_of, dressed_colour, treatment_of};
import super::dye::treated;
import super::light::{direct_light, shade, shade_glossy, through_haze};
import super::material::{
    UNLIT, base_texel, emissive_map, emissive_sampler, material, metallic_roughness_map, metallic_roughness_sampler, normal_map,
    normal_sampler, occlusion_map, occlusion_sampler, surface_normal,
};
import super::output::{Shaded, motion_of, to_target, tone_mapped};
import super::placed::{DRESSED, Placed, last_clip, place_vertex};
import super::vertex::{Vertex, annex, fine_colour, piece_of};
import super::view::view;

// Whether the material has holes. Without them a GPU can test depth before it shades.
override CUT_OUT = true;
// Whether it reflects more than a matte surface does.
override GLOSSY = true;
// Whether a blended one writes motion vectors.
override MOVING = false;
// Which further textures it has. Occlusion goes with the metallic-roughness map.
override METALLIC_ROUGHNESS_MAP = true;
override NORMAL_MAP = true;
override EMISSIVE_MAP = true;

// Most of a crowd's triangles are tiny, and setting them up costs by the vector. So the UV rides in two spare places,
// and four times the actor's treatment is added to the alpha.
struct Surface {
    @builtin(position) @invariant clip: vec4f,
    // Relative to the eye.
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) colour: vec4f,
}

// Where there is one material, and neither a vertex nor an actor has a colour of its own.
struct PlainSurface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
}

struct MovingSurface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) colour: vec4f,
    @location(3) last_clip: vec4f,
}

struct BlendedSurface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) colour: vec4f,
    @location(3) last_clip: vec4f,
    @location(4) @interpolate(flat, either) layer: u32,
}

// The same, as a fragment takes it.
struct BlendedFragment {
    @builtin(position) pixel: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) colour: vec4f,
    @location(3) last_clip: vec4f,
    @location(4) @interpolate(flat, either) layer: u32,
}

struct Outline {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv_alpha: vec3f,
}

fn surface_of(vertex: Vertex, placed: Placed) -> Surface {
    let piece = piece_of(vertex);
    let base_colour = bitcast<vec4f>(annex[piece]);
    let pattern = fine_colour(vertex);
    var colour = base_colour * pattern;
    if DRESSED {
        let dress = dress_of(placed.actor);
        if dress != 0u {
            let own = dressed_colour(dress, annex[piece + 1u].x, base_colour.rgb);
            let treatment = treatment_of(dress);
            colour = vec4f(select(own * pattern.rgb, own, treatment == PAINT), colour.a + 4.0 * f32(treatment));
        }
    }
    return Surface(placed.clip, vec4f(placed.position, vertex.uv.x), vec4f(placed.normal, vertex.uv.y), colour);
}

@vertex
fn place_surface(vertex: Vertex, @builtin(instance_index) index: u32) -> Surface {
    return surface_of(vertex, place_vertex(vertex, index));
}

@vertex
fn place_plain(vertex: Vertex, @builtin(instance_index) index: u32) -> PlainSurface {
    let placed = place_vertex(vertex, index);
    return PlainSurface(placed.clip, vec4f(placed.position, vertex.uv.x), vec4f(placed.normal, vertex.uv.y));
}

@vertex
fn place_moving(vertex: Vertex, @builtin(instance_index) index: u32) -> MovingSurface {
    let placed = place_vertex(vertex, index);
    let now = surface_of(vertex, placed);
    return MovingSurface(now.clip, now.position_u, now.normal_v, now.colour, last_clip(vertex, placed.actor));
}

@vertex
fn place_blended(vertex: Vertex, @builtin(instance_index) index: u32) -> BlendedSurface {
    let placed = place_vertex(vertex, index);
    let now = surface_of(vertex, placed);
    var last = now.clip;
    if MOVING {
        last = last_clip(vertex, placed.actor);
    }
    let layer = scrambled(scrambled(vertex.words.x + 3u * vertex.words.y + 5u * vertex.words.z) + placed.actor);
    return BlendedSurface(now.clip, now.position_u, now.normal_v, now.colour, last, layer);
}

@vertex
fn place_outline(vertex: Vertex, @builtin(instance_index) index: u32) -> Outline {
    var alpha = 1.0;
    if CUT_OUT {
        alpha = bitcast<f32>(annex[piece_of(vertex)].a) * vertex.colour.a;
    }
    return Outline(place_vertex(vertex, index).clip, vec3f(vertex.uv, alpha));
}

// Bends a normal by the map. The way that the image lies on the surface follows from how the UV changes on screen.
fn bumped(normal: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let bump = (textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0) * vec3f(vec2f(material.normal_scale), 1.0);
    let across = dpdx(uv);
    let down = dpdy(uv);
    let winding = sign(across.x * down.y - across.y * down.x);
    let right = (dpdx(position) * down.y - dpdy(position) * across.y) * winding;
    let up = (dpdx(position) * down.x - dpdy(position) * across.x) * winding;
    let flat_right = right - normal * dot(right, normal);
    let tangent = flat_right * inverseSqrt(max(dot(flat_right, flat_right), 1e-36));
    let bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), up));
    return normalize(tangent * bump.x + bitangent * bump.y + normal * max(bump.z, 1e-3));
}

fn treatment_in(colour: vec4f) -> u32 {
    return u32(max(colour.a + 1.5, 0.0) / 4.0);
}

fn colour_of(position_u: vec4f, normal_v: vec4f, colour: vec4f, treatment: u32) -> vec4f {
    let position = position_u.xyz;
    let uv = vec2f(position_u.w, normal_v.w);
    let texel = base_texel(uv);
    var normal = surface_normal(normal_v.xyz, position);
    if NORMAL_MAP {
        normal = bumped(normal, position, uv);
    }
    var metal_rough = vec2f(material.roughness, material.metallic);
    var open = 1.0;
    if METALLIC_ROUGHNESS_MAP {
        open = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv).r, material.occlusion_strength);
        metal_rough *= textureSample(metallic_roughness_map, metallic_roughness_sampler, uv).gb;
    }
    var lit = material.emissive;
    if EMISSIVE_MAP {
        lit *= textureSample(emissive_map, emissive_sampler, uv).rgb;
    }
    if CUT_OUT && (colour.a - 4.0 * f32(treatment)) * texel.a < material.alpha_cutoff {
        discard;
    }
    let albedo = treated(colour.rgb, texel.rgb, treatment);
    // Paint is no metal, and covers what glows.
    let unpainted = f32(treatment != PAINT);
    lit *= unpainted;
    let direct = direct_light(position, normal, metal_rough.x);
    if GLOSSY {
        lit += shade_glossy(albedo, metal_rough.x, metal_rough.y * unpainted, position, direct, normal, open);
    } else {
        lit += shade(albedo, direct, normal, open);
    }
    let unlit = (material.flags & UNLIT) != 0u;
    let hazy = through_haze(select(lit, albedo, unlit), position);
    return vec4f(to_target(select(tone_mapped(hazy), hazy, unlit)).rgb, f32(treatment != HOLDOUT));
}

// These don't take the vertex stage's structs, because GLSL allows no invariant position as a fragment's input.
@fragment
fn shade_surface(@location(0) position_u: vec4f, @location(1) normal_v: vec4f, @location(2) colour: vec4f) -> @location(0) vec4f {
    return colour_of(position_u, normal_v, colour, treatment_in(colour));
}

@fragment
fn shade_plain(@location(0) position_u: vec4f, @location(1) normal_v: vec4f) -> @location(0) vec4f {
    return colour_of(position_u, normal_v, material.base_colour, 0u);
}

@fragment
fn shade_moving(
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) colour: vec4f,
    @location(3) last: vec4f,
) -> Shaded {
    let shaded = colour_of(position_u, normal_v, colour, treatment_in(colour));
    return Shaded(shaded, motion_of(view.to_clip * vec4f(position_u.xyz, 1.0), last));
}

@fragment
fn cut_outline(@location(0) uv_alpha: vec3f) {
    if uv_alpha.z * base_texel(uv_alpha.xy).a < material.alpha_cutoff {
        discard;
    }
}

// It may discard, so it comes after all else that samples a texture.
fn keep_if_covered(fragment: BlendedFragment, index: u32) {
    let own = fragment.colour.a - 4.0 * f32(treatment_in(fragment.colour));
    let alpha = own * base_texel(vec2f(fragment.position_u.w, fragment.normal_v.w)).a;
    let samples = covered_samples(alpha, vec2u(fragment.pixel.xy), fragment.layer);
    if ((samples & (1u << index)) == 0u) | (alpha < material.alpha_cutoff) {
        discard;
    }
}

fn blended_colour(fragment: BlendedFragment, index: u32) -> vec4f {
    let colour = colour_of(fragment.position_u, fragment.normal_v, fragment.colour, treatment_in(fragment.colour));
    keep_if_covered(fragment, index);
    return colour;
}

fn blended_motion(fragment: BlendedFragment) -> vec4f {
    return motion_of(view.to_clip * vec4f(fragment.position_u.xyz, 1.0), fragment.last_clip);
}

// These cover a whole pixel or none of it.
@fragment
fn shade_dithered(fragment: BlendedFragment) -> @location(0) vec4f {
    return blended_colour(fragment, 0u);
}

@fragment
fn shade_dithered_moving(fragment: BlendedFragment) -> Shaded {
    return Shaded(blended_colour(fragment, 0u), blended_motion(fragment));
}

@fragment
fn cut_dithered(fragment: BlendedFragment) {
    keep_if_covered(fragment, 0u);
}

// And these run for each sample. A `sample_mask` would be cheaper, but naga writes it as SPIR-V that Vulkan doesn't allow.
@fragment
fn shade_sample(fragment: BlendedFragment, @builtin(sample_index) index: u32) -> @location(0) vec4f {
    return blended_colour(fragment, index);
}

@fragment
fn shade_sample_moving(fragment: BlendedFragment, @builtin(sample_index) index: u32) -> Shaded {
    return Shaded(blended_colour(fragment, index), blended_motion(fragment));
}

@fragment
fn cut_sample(fragment: BlendedFragment, @builtin(sample_index) index: u32) {
    keep_if_covered(fragment, index);
}
