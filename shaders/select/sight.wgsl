// Which views see an actor, how large it is in them, and so how often it is posed and which mesh it gets.

import package::record::frame::{REPEATABLE, frame};
import package::record::lists::{FAR_LEVELS, LEVELS, OUTSIDE, SPECKS, SPLATS, VIEWS};
import package::record::quad::bits;
import package::record::state::{State, pace_of, score_of};
import super::body::{Body, kinds};

// The frame's number of views, or more than there can be for a build that does for any. With a constant count, the loop
// over the views unrolls, and each reads its own at a fixed address.
override VIEW_COUNT = VIEWS + 1u;

// Radii of an actor's bounds, in pixels. Past the first it is never far, whatever its size at rest. Past the second it looms.
const WIDEST_REACH = 256.0;
const LOOMING_REACH = 64.0;
// What an actor had in the last frame stands until its size is off by this factor.
const KEPT_WITHIN = 1.1;

// From above, an actor that stands covers less, and an error is a larger share of it. So between these sines of a camera's
// elevation, 37° and 60°, what a mesh may be off by falls to half.
const STEEP = vec2f(0.6, 0.866);

// A view, as culling needs it. Positions are relative to its eye, which is at its cell plus its offset.
struct Eye {
    // Each faces inwards, with a normal of unit length or none.
    planes: array<vec4f, 6>,
    // The row of its matrix that gives w.
    depth: vec4f,
    // What is wholly beyond this plane is seen from outside.
    near: vec4f,
    cell: vec3i,
    // Pixels for each unit where w is 1.
    focal: f32,
    offset: vec3f,
    // How many pixels a mesh may be off by.
    tolerance: f32,
    // 1 for a camera. 0 for a light, whose view has no say in how often actors are posed.
    watches: f32,
    // The size below which an actor may be splats, which is 0 in a view with no far field, and the pixels that a speck may be off by.
    splat_pixels: f32,
    speck_tolerance: f32,
    // For a view with no perspective, the sine of the angle at which it looks down or up.
    dip: f32,
}

@group(0) @binding(2) var<uniform> eyes: array<Eye, VIEWS>;

struct Seen {
    anywhere: bool,
    by_camera: bool,
    // 4 bits for each view: 0, or 1 more than its draw list among its kind's.
    levels: u32,
    // Its largest size in any camera, whichever way they face.
    pixels: f32,
    pace: u32,
    is_speck: bool,
    // Whether it is large enough in the view with occlusion to be likely to hide others.
    looms: bool,
}

fn count_true(holds: vec4<bool>) -> u32 {
    let ones = vec4u(holds);
    return ones.x + ones.y + ones.z + ones.w;
}

// The coarsest level whose error is allowed. The first has none.
fn level_for(errors: array<vec4f, 2>, allowed: f32) -> u32 {
    return count_true(errors[0] <= vec4f(allowed)) + count_true(errors[1] <= vec4f(allowed)) - 1u;
}

fn pace_for(pixels: f32) -> u32 {
    return count_true(vec4f(pixels) < frame.steps);
}

// How far a sphere's centre is inside the nearest plane.
fn depth_inside(view: u32, centre: vec3f) -> f32 {
    let point = vec4f(centre, 1.0);
    let planes = eyes[view].planes;
    let sides = min(min(dot(planes[0], point), dot(planes[1], point)), min(dot(planes[2], point), dot(planes[3], point)));
    return min(sides, min(dot(planes[4], point), dot(planes[5], point)));
}

// The level of mesh that goes with a draw list.
fn level_in(list: u32, coarsest: u32) -> u32 {
    return select(list % LEVELS, min(list + 1u, SPECKS) + coarsest - SPECKS, list - SPLATS <= FAR_LEVELS);
}

// With no views, everyone counts as seen, and as equally large. `may_splat` and `may_share` are for the far field and for specks.
fn cull(body: Body, kind: u32, before: State, may_splat: bool, may_share: bool) -> Seen {
    let views = select(VIEW_COUNT, frame.views, VIEW_COUNT > VIEWS);
    // In Metal's language `&` gives an integer, which a struct's field won't take.
    var seen = Seen(body.drawn && views == 0u, views == 0u, 0u, 0.0, 0u, may_share && views > 0u, false);
    let errors = kinds[kind].errors;
    let size = kinds[kind].size;
    let coarsest = level_for(errors, 1e29);
    let slack = select(vec2f(1.0 / KEPT_WITHIN, KEPT_WITHIN), vec2f(1.0), (frame.flags & REPEATABLE) != 0u);
    var in_views = 0u;
    for (var view = 0u; view < views; view++) {
        let from_eye = vec3f(body.cell - eyes[view].cell) - eyes[view].offset;
        let middle = from_eye + body.middle;
        let depth = eyes[view].depth;
        let zoom = max(eyes[view].focal * body.scale, 1e-20);
        let perspective = length(depth.xyz);
        let distance = max(perspective * length(middle) + depth.w, 1e-9);
        seen.pixels = max(seen.pixels, eyes[view].watches * zoom * size / distance);

        let nearest = max(dot(depth, vec4f(middle, 1.0)) - perspective * body.girth, 0.0);
        // In model space.
        let pixel = min(nearest / zoom, 1e24);
        let had = bits(before.levels, 4u * view, 4u) - 1u;
        let far_pixel = pixel * select(slack.x, 1.0, had - SPLATS <= FAR_LEVELS);
        let reach = min(body.radius, 1e24) * eyes[view].focal;
        let is_small = (size < eyes[view].splat_pixels * far_pixel) & (reach < WIDEST_REACH * nearest);
        let suits_splats = may_splat & is_small & (kinds[kind].splat_error <= eyes[view].tolerance * far_pixel);

        let sine = select(middle.y / max(length(middle), 1e-9), eyes[view].dip, perspective == 0.0);
        let steepness = saturate((abs(sine) - STEEP.x) / (STEEP.y - STEEP.x));
        let care = 1.0 - select(0.5 * eyes[view].watches * steepness, 0.0, suits_splats);
        let allowed = eyes[view].tolerance * pixel * care;
        let level = clamp(level_in(had, coarsest), level_for(errors, allowed * slack.x), level_for(errors, allowed));
        let clear = dot(eyes[view].near, vec4f(from_eye + body.centre, 1.0)) > body.radius;
        let mesh = select(level, OUTSIDE, (level == 0u) & clear & body.keeps_sides & (kinds[kind].solids != 0u));
        let is_far = suits_splats & (level + FAR_LEVELS > coarsest);
        let is_tiny = is_far & (level == coarsest) & (kinds[kind].speck_error < eyes[view].speck_tolerance * pixel * select(slack.x, 1.0, had == SPECKS));
        if body.drawn & (depth_inside(view, from_eye + body.centre) >= -body.radius) {
            in_views |= 1u << (4u * view);
            seen.levels |= (select(mesh, SPECKS + level - coarsest - 1u, is_far) + 1u) << (4u * view);
            seen.anywhere = true;
            seen.by_camera |= eyes[view].watches > 0.0;
            seen.is_speck &= is_tiny;
            seen.looms |= (view == frame.occluded_view) & (reach > LOOMING_REACH * nearest);
        }
    }
    seen.is_speck &= seen.anywhere;
    seen.levels += select(0u, in_views, seen.is_speck);
    let kept = clamp(pace_of(before), pace_for(seen.pixels * slack.y), pace_for(seen.pixels * slack.x));
    seen.pace = select(pace_for(seen.pixels), kept, score_of(before) != 0u);
    return seen;
}
