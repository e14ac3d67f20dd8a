// Takes some of the sky's light from a perspective picture, where its depth shows that something near is in the way.
//
// At half the size, `measure` finds each pixel's distance, and `darken` counts how many points of a low cone around it have
// something just before them. Points in the world find the feet on a floor that is seen at a slant, which points on the screen
// mostly miss. `apply` smooths that along surfaces, and the target is multiplied by what it gives.

import super::light::{clearness, light, skylight};
import super::output::to_target;
import super::screen::{Screen, whole_screen};
import super::shadow::sunlit;
import super::view::{from_eye, view};

const TAPS = 24u;
// The distance of the sky.
const NOTHING = 1e9;

@group(1) @binding(0) var plain_depth: texture_2d<f32>;
@group(1) @binding(1) var multisampled_depth: texture_multisampled_2d<f32>;
@group(1) @binding(2) var distances: texture_2d<f32>;
@group(1) @binding(3) var darkness: texture_2d<f32>;
// The reach of the search in metres, and then the picture's width and height.
@group(1) @binding(4) var<uniform> search: vec4f;

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Screen {
    return whole_screen(index);
}

fn unprojected(pixel: vec2i, depth: f32) -> vec4f {
    return view.from_clip * vec4f(((vec2f(pixel) + 0.5) / search.yz - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
}

// Along the camera's axis. The level ground leaves no depth.
fn distance_at(pixel: vec2i, depth: f32) -> f32 {
    let point = unprojected(pixel, depth);
    let height = -from_eye(vec3i(), vec3f()).y;
    let grounded = (point.y < 0.0) & (height > 0.0) & (light.has_ground > 0.0);
    let ground = select(NOTHING, height / max(-point.y, 1e-9), grounded);
    return min(select(ground, 1.0 / max(point.w, 1e-9), depth > 0.0), NOTHING);
}

@fragment
fn measure(screen: Screen) -> @location(0) vec4f {
    let pixel = 2 * vec2i(screen.clip.xy);
    return vec4f(distance_at(pixel, textureLoad(plain_depth, pixel, 0).x));
}

@fragment
fn measure_multisampled(screen: Screen) -> @location(0) vec4f {
    let pixel = 2 * vec2i(screen.clip.xy);
    return vec4f(distance_at(pixel, textureLoad(multisampled_depth, pixel, 0).x));
}

fn inside(cell: vec2i) -> vec2i {
    return clamp(cell, vec2i(0), vec2i(search.yz - 1.0) / 2);
}

// Relative to the eye. Past the picture's edge, the distance there goes on.
fn position_at(cell: vec2i) -> vec3f {
    return unprojected(2 * cell, 0.5).xyz * textureLoad(distances, inside(cell), 0).x;
}

// To the neighbour that is more likely on the same surface.
fn along(cell: vec2i, step: vec2i, position: vec3f) -> vec3f {
    let ahead = position_at(cell + step) - position;
    let behind = position - position_at(cell - step);
    let is_last = any(inside(cell + step) != cell + step);
    let is_first = any(inside(cell - step) != cell - step);
    return select(ahead, behind, is_last | (!is_first & (dot(behind, behind) < dot(ahead, ahead))));
}

@fragment
fn darken(screen: Screen) -> @location(0) vec4f {
    let cell = vec2i(screen.clip.xy);
    let distance = textureLoad(distances, cell, 0).x;
    let position = position_at(cell);
    let across = cross(along(cell, vec2i(0, 1), position) / distance, along(cell, vec2i(1, 0), position) / distance);
    let normal = across * inverseSqrt(max(dot(across, across), 1e-37));
    let cell_width = distance * length(unprojected(vec2i(2, 0), 0.5).xyz - unprojected(vec2i(0), 0.5).xyz);
    let tangent = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.7)));
    let bitangent = cross(normal, tangent);
    // Each cell of four by four has its own points, which are a golden angle apart.
    let number = u32((cell.x & 3) + 4 * (cell.y & 3));
    let first = (f32(number * 7u % 16u) + 0.5) / 16.0;
    let slant = (f32(number / 2u) + 0.5) / 4.0 - 1.0;
    var way = normalize(vec2f(slant, 1.0 - abs(slant))) * select(1.0, -1.0, number % 2u == 1u);
    var blocked = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let share = (f32(tap) + first) / f32(TAPS);
        let radius = search.x * (0.05 + share * share);
        let point = position + radius * (way.x * tangent + way.y * bitangent + 0.45 * normal);
        let clip = view.to_clip * vec4f(point, 1.0);
        let other = vec2i(floor((clip.xy / max(clip.w, 1e-6) * vec2f(0.25, -0.25) + 0.25) * search.yz + 0.25));
        let seen = position_at(other);
        let stands_out = saturate(dot(seen - position, normal) / (0.01 * search.x + 0.3 * cell_width) - 1.0);
        let gap = (clip.w - textureLoad(distances, inside(other), 0).x) / (0.2 * search.x + 0.6 * radius);
        let hides = stands_out * saturate(2.0 - gap) * saturate(2.0 + 4.0 * gap);
        blocked += select(0.0, hides * (1.6 - 1.4 * share), all(inside(other) == other));
        way = vec2f(-0.7373689 * way.x - 0.6754903 * way.y, 0.6754903 * way.x - 0.7373689 * way.y);
    }
    let sky = dot(skylight(normal), vec3f(1.0)) + 1e-6;
    let sun = dot(light.sun_colour, vec3f(1.0)) * saturate(dot(normal, light.sun)) * sunlit(position, normal, light.sun);
    // Legs hide few of the points, though the body above them hides much of the sky. So the first few count for most.
    let lost = 0.7 * (1.0 - exp(-8.0 * blocked / f32(TAPS))) * sky / (sky + sun) * clearness(position);
    // It fades out where the search is too few cells wide to see anything.
    return vec4f(lost * saturate(search.x / cell_width / 4.0 - 0.5));
}

fn openness_at(pixel: vec2i, depth: f32) -> vec4f {
    let distance = distance_at(pixel, depth);
    // A floor gets further with each row.
    let above = abs(textureLoad(distances, inside(pixel / 2 - vec2i(0, 1)), 0).x - distance);
    let below = abs(textureLoad(distances, inside(pixel / 2 + vec2i(0, 1)), 0).x - distance);
    let tolerance = min(0.01 * distance + 3.0 * min(above, below), 0.1 * distance);
    var sum = vec2f(0.0, 1e-3);
    for (var tap = 0; tap < 16; tap++) {
        let cell = inside(pixel / 2 + vec2i(tap & 3, tap >> 2u) - 1);
        let weight = saturate(2.0 - abs(textureLoad(distances, cell, 0).x - distance) / tolerance);
        sum += weight * vec2f(textureLoad(darkness, cell, 0).x, 1.0);
    }
    return to_target(vec3f(1.0 - sum.x / sum.y));
}

@fragment
fn apply(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    return openness_at(pixel, textureLoad(plain_depth, pixel, 0).x);
}

@fragment
fn apply_multisampled(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.clip.xy);
    return openness_at(pixel, textureLoad(multisampled_depth, pixel, 0).x);
}
