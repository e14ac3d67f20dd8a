// The sky, and the ground: a level one without end, or the crowd's height field.

import super::environment::{ENVIRONMENT, environment, specular_environment};
import super::light::{clearness, direct_light, light, shade, sky_towards};
import super::output::{Shaded, motion_of, to_target, tone_mapped};
import super::screen::{Screen, whole_screen};
import super::view::{from_eye, is_orthographic, view};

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
    let lit = shade(albedo, direct_light(position, normal, 1.0), normal, 1.0);
    // A plain background is shown as it is, and the ground fades into that.
    let hazy = tone_mapped(mix(light.background, lit, max(clearness(position), light.is_plain)));
    return mix(hazy, light.background, light.is_plain * (1.0 - clearness(position)));
}

fn sky_colour(ray: vec3f) -> vec3f {
    var sky = sky_towards(ray);
    if ENVIRONMENT {
        sky = environment.sky_share * sky + light.exposure * specular_environment(ray, 0.0);
    }
    return mix(tone_mapped(sky), light.background, light.is_plain);
}

fn to_backdrop(colour: vec3f) -> vec4f {
    return vec4f(to_target(colour).rgb, light.backdrop_alpha);
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Screen {
    return whole_screen(index);
}

fn still_motion(position: vec4f) -> vec4f {
    return motion_of(view.to_clip * position, view.to_last_clip * position);
}

fn sky_or_ground(screen: Screen) -> Shaded {
    let far = view.from_clip * vec4f(screen.at, 0.5, 1.0);
    let point = far.xyz / far.w;
    let axis = view.from_clip[2].xyz;
    let ray = normalize(select(point, axis * dot(axis, point), is_orthographic()));
    let start = select(vec3f(), point - ray * dot(ray, point), is_orthographic());
    let height = start.y - from_eye(vec3i(), vec3f()).y;
    let underfoot = start + ray * (height / max(-ray.y, 1e-6));
    let grounded = (ray.y < 0.0) & (height > 0.0) & (light.has_ground > 0.0);
    let colour = select(sky_colour(ray), ground_colour(underfoot, vec3f(0.0, 1.0, 0.0)), grounded);
    let seen = select(select(vec4f(ray, 0.0), vec4f(point, 1.0), is_orthographic()), vec4f(underfoot, 1.0), grounded);
    return Shaded(to_backdrop(colour), still_motion(seen));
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
    return to_backdrop(ground_colour(slope.position, normalize(slope.normal)));
}

@fragment
fn shade_terrain(slope: Slope) -> @location(0) vec4f {
    return slope_colour(slope);
}

@fragment
fn shade_moving_terrain(slope: Slope) -> Shaded {
    return Shaded(slope_colour(slope), still_motion(vec4f(slope.position, 1.0)));
}
