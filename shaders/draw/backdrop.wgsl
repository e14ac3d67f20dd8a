// The sky, and the ground: a level one without end, or the crowd's height field.

import super::light::{direct_light, light, shade, sky_towards, through_haze};
import super::output::{Shaded, motion_of, to_target, tone_mapped};
import super::view::{from_eye, view};

// Where the height field is, and how many squares are drawn along each of its sides.
struct Terrain {
    cell: vec3i,
    spacing: f32,
    @size(16) offset: vec3f,
    @size(16) squares: vec2u,
}

@group(0) @binding(6) var field: texture_2d<f32>;
@group(1) @binding(0) var<uniform> terrain: Terrain;

// `position` is relative to the eye.
fn ground_colour(position: vec3f, normal: vec3f) -> vec3f {
    // Two tiles repeat, so only the eye's place within them counts.
    let period = 2.0 * light.tile;
    let eye = vec2f(view.cell.xz) % period + view.offset.xz;
    let tiles = (position.xz + eye) / light.tile;
    // A checker, averaged over the pixel.
    let width = fwidth(tiles) + 1e-4;
    let squares = 2.0 * (abs(fract((tiles - width / 2.0) / 2.0) - 0.5) - abs(fract((tiles + width / 2.0) / 2.0) - 0.5)) / width;
    let albedo = light.ground * (1.0 + 0.05 * squares.x * squares.y);
    return through_haze(shade(albedo, direct_light(position, normal, 1.0), normal, 1.0), position);
}

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Screen {
    let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(at, 0.5, 1.0), at);
}

fn still_motion(position: vec4f) -> vec4f {
    return motion_of(view.to_clip * position, view.to_last_clip * position);
}

fn sky_or_ground(screen: Screen) -> Shaded {
    let far = view.from_clip * vec4f(screen.at, 0.5, 1.0);
    let ray = normalize(far.xyz / far.w);
    let height = -from_eye(vec3i(), vec3f()).y;
    let underfoot = ray * (height / max(-ray.y, 1e-6));
    let grounded = (ray.y < 0.0) & (height > 0.0);
    let colour = select(sky_towards(ray), ground_colour(underfoot, vec3f(0.0, 1.0, 0.0)), grounded);
    return Shaded(to_target(tone_mapped(colour)), still_motion(select(vec4f(ray, 0.0), vec4f(underfoot, 1.0), grounded)));
}

@fragment
fn shade_sky(screen: Screen) -> @location(0) vec4f {
    return sky_or_ground(screen).colour;
}

@fragment
fn shade_moving_sky(screen: Screen) -> Shaded {
    return sky_or_ground(screen);
}

struct Slope {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

// An instance is a strip of squares along X.
@vertex
fn place_terrain(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> Slope {
    let corner = vec2u(index / 2u, strip + index % 2u);
    let texel = corner * (textureDimensions(field) - 1u) / terrain.squares;
    let ground = textureLoad(field, texel, 0);
    let along = vec2f(texel) * terrain.spacing;
    let position = from_eye(terrain.cell, terrain.offset + vec3f(along.x, ground.x, along.y));
    return Slope(view.to_clip * vec4f(position, 1.0), position, vec3f(-ground.y, 1.0, -ground.z));
}

fn slope_colour(slope: Slope) -> vec4f {
    return to_target(tone_mapped(ground_colour(slope.position, normalize(slope.normal))));
}

@fragment
fn shade_terrain(slope: Slope) -> @location(0) vec4f {
    return slope_colour(slope);
}

@fragment
fn shade_moving_terrain(slope: Slope) -> Shaded {
    return Shaded(slope_colour(slope), still_motion(vec4f(slope.position, 1.0)));
}
