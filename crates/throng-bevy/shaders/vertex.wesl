// The crowd skins a vertex, and Bevy's view projects it, so it has the jitter and the depth of its neighbours.

import bevy_pbr::render::mesh_view_bindings::view;
import throng_bevy::material::material;
import throng_bevy::skinning::{ThrongVertex, throng_dressed, throng_fine_colour, throng_last_clip, throng_place_vertex};
import throng_bevy::surface::Surface;

// The clip position that the crowd gives to a part that an actor hides.
const HIDDEN = vec4f(2.0, 2.0, 2.0, 1.0);

@vertex
fn place(vertex: ThrongVertex, @builtin(instance_index) index: u32) -> Surface {
    let placed = throng_place_vertex(vertex, index);
    // The crowd's view of a light has its eye at the origin.
    @if(THRONG_SHADOW) let position = placed.position;
    @else let position = placed.position + view.world_position;

    var clip = view.clip_from_world * vec4f(position, 1.0);
    // A cascade's near plane fits the camera's frustum, and what is nearer to the sun is flattened onto it.
    @if(THRONG_SHADOW) clip.z = select(clip.z, min(clip.z, 1.0), view.clip_from_view[3].w == 1.0);

    var surface: Surface;
    surface.clip = select(clip, HIDDEN, all(placed.clip == HIDDEN));
    surface.position_u = vec4f(position, vertex.uv.x);
    surface.normal_v = vec4f(placed.normal, vertex.uv.y);
    let colour = vec4f(throng_dressed(placed.actor, material.base_colour.rgb), material.base_colour.a);
    surface.colour = colour * throng_fine_colour(vertex);
    @if(THRONG_MOTION) surface.now = placed.clip.xyw;
    @if(THRONG_MOTION) surface.before = throng_last_clip(vertex, placed.actor).xyw;
    return surface;
}
