// Writes who and what is at each pixel, for a film's passes and labels. The targets hold words, which any device can draw.

import super::material::{base_texel, material, surface_normal};
import super::output::motion_of;
import super::placed::{last_clip, place_vertex};
import super::vertex::{Vertex, annex, piece_of};
import super::view::{is_orthographic, view};

// Whether the material is blended. It then counts where it hides at least half.
override BLENDED = false;

struct Located {
    @builtin(position) clip: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) last_clip: vec4f,
    @location(3) alpha: f32,
    @location(4) @interpolate(flat, either) actor: u32,
}

struct Surfaces {
    // The normal, and the distance along the camera's axis, or in an orthographic view the depth.
    @location(0) shape: vec4u,
    // The motion vector, and 1 more than the actor.
    @location(1) subject: vec4u,
}

@vertex
fn locate(vertex: Vertex, @builtin(instance_index) index: u32) -> Located {
    let placed = place_vertex(vertex, index);
    let alpha = bitcast<f32>(annex[piece_of(vertex)].a) * vertex.colour.a;
    let last = last_clip(vertex, placed.actor);
    return Located(placed.clip, vec4f(placed.position, vertex.uv.x), vec4f(placed.normal, vertex.uv.y), last, alpha, placed.actor);
}

@fragment
fn describe(located: Located) -> Surfaces {
    let normal = surface_normal(located.normal_v.xyz, located.position_u.xyz);
    let alpha = located.alpha * base_texel(vec2f(located.position_u.w, located.normal_v.w)).a;
    if alpha < max(material.alpha_cutoff, select(0.0, 0.5, BLENDED)) {
        discard;
    }
    let clip = view.to_clip * vec4f(located.position_u.xyz, 1.0);
    let motion = bitcast<vec2u>(motion_of(clip, located.last_clip).xy);
    return Surfaces(bitcast<vec4u>(vec4f(normal, select(clip.w, clip.z, is_orthographic()))), vec4u(motion, located.actor + 1u, 0u));
}
