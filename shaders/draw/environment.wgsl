// Reads an environment map. src/render/environment.rs writes the uniform.

import package::record::affine::{Affine, move_vector};

override ENVIRONMENT = false;

struct Environment {
    to_cube: Affine,
    intensity: f32,
    // The mipmap that is fully rough.
    last_level: f32,
    // 1 while there is no map, and the sky stands in.
    @size(8) sky_share: f32,
}

@group(3) @binding(8) var<uniform> environment: Environment;
@group(3) @binding(9) var diffuse_cube: texture_cube<f32>;
@group(3) @binding(10) var specular_cube: texture_cube<f32>;
@group(3) @binding(11) var cube_sampler: sampler;

// What a matte white surface shows.
fn diffuse_environment(normal: vec3f) -> vec3f {
    return environment.intensity * textureSampleLevel(diffuse_cube, cube_sampler, move_vector(environment.to_cube, normal), 0.0).rgb;
}

fn specular_environment(mirrored: vec3f, roughness: f32) -> vec3f {
    let direction = move_vector(environment.to_cube, mirrored);
    return environment.intensity * textureSampleLevel(specular_cube, cube_sampler, direction, roughness * environment.last_level).rgb;
}
