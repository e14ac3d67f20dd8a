// Draws one material of one kind of character, for every actor in a draw list.

// Whether any actor has colours of its own, or hidden parts.
override DRESSED = true;
// Whether the material has holes. Without them a GPU can test depth before it shades.
override CUT_OUT = true;
// Whether the material has a texture.
override TEXTURED = true;

struct Material {
    base_colour: vec4f,
    alpha_cutoff: f32,
    // Its draw list, counted from the view's first.
    list: u32,
    // Among the character's materials.
    index: u32,
    flags: u32,
}

const TWO_SIDED = 1u;
const UNLIT = 2u;

@group(0) @binding(1) var<storage> lists: array<u32>;
@group(0) @binding(2) var<storage> instances: array<Instance>;
@group(0) @binding(4) var<storage> actors: array<Actor>;

@group(1) @binding(1) var<uniform> material: Material;
@group(1) @binding(2) var base_colour_texture: texture_2d<f32>;
@group(1) @binding(3) var base_colour_sampler: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    // Relative to the eye.
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
}

@vertex
fn place_vertex(vertex: Vertex, @builtin(instance_index) index: u32) -> Surface {
    let actor = lists[lists[2u * (view.lists + material.list)] + index];
    let instance = instances[actor];
    let skinned = skin(vertex, instance.palette, instance.to_cell);
    let position = from_eye(instance.cell, skinned.position);
    var clip = view.to_clip * vec4f(position, 1.0);
    var colour = material.base_colour;
    if DRESSED {
        let dress = actors[actor].dress;
        if dress != 0u {
            colour = vec4f(dressed_colour(dress, material.index, colour.rgb), colour.a);
            clip = select(clip, vec4f(2.0, 2.0, 2.0, 1.0), is_hidden(dress, vertex.part));
        }
    }
    return Surface(clip, position, skinned.normal, colour * vertex.colour, vertex.uv);
}

fn albedo(surface: Surface) -> vec4f {
    if TEXTURED {
        return surface.colour * textureSample(base_colour_texture, base_colour_sampler, surface.uv);
    }
    return surface.colour;
}

@fragment
fn shade_surface(surface: Surface) -> @location(0) vec4f {
    let colour = albedo(surface);
    // The triangle's own normal, on the side that is seen.
    let across = cross(normalize(dpdx(surface.position)), normalize(dpdy(surface.position)));
    let facet = normalize(across) * select(1.0, -1.0, dot(across, surface.position) > 0.0);
    if CUT_OUT && colour.a < material.alpha_cutoff {
        discard;
    }
    var normal = select(facet, normalize(surface.normal), dot(surface.normal, surface.normal) > 1e-6);
    if ((material.flags & TWO_SIDED) != 0u) & (dot(normal, facet) < 0.0) {
        normal = -normal;
    }
    let lit = select(shade(colour.rgb, surface.position, normal), colour.rgb, (material.flags & UNLIT) != 0u);
    return to_target(through_haze(lit, surface.position));
}

// For a depth-only pass.
@fragment
fn cut_surface(surface: Surface) {
    if albedo(surface).a < material.alpha_cutoff {
        discard;
    }
}
