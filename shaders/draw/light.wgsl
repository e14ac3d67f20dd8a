// All the light on a surface, and the haze. src/render/lighting.rs writes the uniform.

import super::environment::{ENVIRONMENT, diffuse_environment, environment, specular_environment};
import super::punctual::{PUNCTUAL_LIGHTS, punctual_light};
import super::reflectance::{Direct, grazing_share, reflected, together};
import super::scene_shadow::sunlit_in_scene;
import super::shadow::sunlit;

// Towards the sun, `sun_colour` is what a matte white surface shows.
struct Light {
    // Towards the sun.
    sun: vec3f,
    // The inverse of the distance at which haze hides 63%.
    haze: f32,
    sun_colour: vec3f,
    // For the punctual lights and the environment.
    exposure: f32,
    sky: vec3f,
    // The width of the ground's tiles.
    tile: f32,
    horizon: vec3f,
    // 1 if the backdrop has the level ground, or else 0.
    has_ground: f32,
    ground: vec3f,
    backdrop_alpha: f32,
    // Of the haze.
    background: vec3f,
    // 1 if that is shown in the place of the sky, or else 0.
    is_plain: f32,
    fog_ahead: vec3f,
    fog_density: f32,
    // The depth at which it starts, and the inverse of its length.
    fog_step: vec4f,
}

@group(3) @binding(0) var<uniform> light: Light;

// The light that comes up from the ground.
fn bounce() -> vec3f {
    return light.ground * (light.sky + light.sun_colour * max(light.sun.y, 0.0));
}

// What a matte white surface gets from the sky and the ground.
fn skylight(normal: vec3f) -> vec3f {
    return mix(bounce(), mix(light.sky, light.horizon, 0.4) * 0.75, normal.y * 0.5 + 0.5);
}

fn sky_towards(ray: vec3f) -> vec3f {
    return mix(light.horizon, light.sky, sqrt(saturate(1.6 * ray.y)) * saturate(12.0 * ray.y));
}

// What it gets from all but the sun and the punctual lights.
fn ambient(normal: vec3f) -> vec3f {
    if ENVIRONMENT {
        return environment.sky_share * skylight(normal) + light.exposure * diffuse_environment(normal);
    }
    return skylight(normal);
}

// What a white mirror of some roughness shows of that.
fn scenery(mirrored: vec3f, roughness: f32) -> vec3f {
    let sky = mix(mix(sky_towards(mirrored), bounce(), saturate(-8.0 * mirrored.y)), skylight(mirrored), roughness);
    if ENVIRONMENT {
        return environment.sky_share * sky + light.exposure * specular_environment(mirrored, roughness);
    }
    return sky;
}

// From the sun and the punctual lights. A position is relative to the eye.
fn direct_light(position: vec3f, normal: vec3f, roughness: f32) -> Direct {
    // The same caster may be in both kinds of map, and must not darken its shadow's edge twice.
    let unshaded = min(sunlit(position, normal, light.sun), sunlit_in_scene(position, normal, light.sun));
    let sun = reflected(light.sun_colour * unshaded, light.sun, position, normal, roughness);
    if PUNCTUAL_LIGHTS {
        return together(sun, punctual_light(position, normal, roughness, light.exposure));
    }
    return sun;
}

// For a matte surface. `open` is the share of the ambient light that gets there.
fn shade(albedo: vec3f, direct: Direct, normal: vec3f, open: f32) -> vec3f {
    return albedo * (open * ambient(normal) + direct.matte);
}

fn shade_glossy(albedo: vec3f, roughness: f32, metallic: f32, position: vec3f, direct: Direct, normal: vec3f, open: f32) -> vec3f {
    let to_eye = -normalize(position);
    let head_on = mix(vec3f(0.04), albedo, metallic);
    let diffuse = albedo * (1.0 - metallic) * 0.96;
    let reflectance = mix(head_on, max(vec3f(1.0 - roughness), head_on), grazing_share(max(dot(normal, to_eye), 1e-3)));
    let sheen = reflectance * scenery(reflect(-to_eye, normal), roughness);
    return diffuse * direct.matte + head_on * direct.head_on + direct.grazing + open * (diffuse * ambient(normal) + sheen);
}

// The share of a surface's light that gets through the haze and the fog.
fn clearness(position: vec3f) -> f32 {
    let depth = length(position) * light.haze;
    let ahead = dot(position, light.fog_ahead);
    let thickness = ahead * light.fog_density;
    let stepped = smoothstep(0.0, 1.0, (ahead - light.fog_step.x) * light.fog_step.y);
    return exp(-depth * sqrt(depth) - thickness * thickness) * (1.0 - stepped);
}

fn through_haze(colour: vec3f, position: vec3f) -> vec3f {
    return mix(light.background, colour, clearness(position));
}
