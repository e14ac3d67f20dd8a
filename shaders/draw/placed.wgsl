// Takes a vertex of one of a draw's actors to the screen. A caller's own shader starts here too.

import package::record::actor::Instance;
import super::dress::{dress_of, dressed_colour, is_hidden};
import super::skin::skin;
import super::vertex::{Vertex, annex, batch, lean_of, level_of, piece_of};
import super::view::{from_eye, view};

// Whether any actor has colours of its own, or hidden parts.
override DRESSED = true;
// Whether any vertex may have a lean.
override LEANS = true;

struct Placed {
    // Outside the screen for a part that the actor hides.
    clip: vec4f,
    // Along the world's axes, and relative to the eye.
    position: vec3f,
    // Of unit length, or zero for flat shading.
    normal: vec3f,
    // Its slot, which it keeps until it is despawned.
    actor: u32,
}

@group(0) @binding(1) var<storage> lists: array<u32>;
@group(0) @binding(2) var<storage> instances: array<Instance>;
// Without motion vectors, these are the same as `instances`.
@group(0) @binding(7) var<storage> last_instances: array<Instance>;

fn place_vertex(vertex: Vertex, instance_index: u32) -> Placed {
    let actor = lists[lists[2u * (view.lists + batch.list + level_of(vertex))] + instance_index];
    let instance = instances[actor];
    let skinned = skin(vertex, instance.palette, instance.to_cell);
    let position = from_eye(instance.cell, skinned.position);
    var clip = view.to_clip * vec4f(position, 1.0);
    if DRESSED {
        let dress = dress_of(actor);
        if dress != 0u {
            clip = select(clip, vec4f(2.0, 2.0, 2.0, 1.0), is_hidden(dress, annex[piece_of(vertex) + 1u].y));
        }
    }
    var normal = skinned.normal;
    if LEANS {
        normal -= position * (lean_of(vertex) * dot(normal, normal) * inverseSqrt(max(dot(position, position), 1e-36)));
        normal *= inverseSqrt(max(dot(normal, normal), 1e-36));
    }
    return Placed(clip, position, normal, actor);
}

// Where the vertex was in the last frame's clip space.
fn last_clip(vertex: Vertex, actor: u32) -> vec4f {
    let instance = last_instances[actor];
    return view.to_last_clip * vec4f(from_eye(instance.cell, skin(vertex, instance.palette, instance.to_cell).position), 1.0);
}

// The base colour of a draw's one material on this actor, with its colour zone and its tint or its paint.
fn dressed(actor: u32, base_colour: vec3f) -> vec3f {
    if DRESSED {
        let dress = dress_of(actor);
        if dress != 0u {
            return dressed_colour(dress, batch.material, base_colour);
        }
    }
    return base_colour;
}
