// Draws triangles in their own colours, with no light. src/render/markings.rs writes them.

import super::output::to_target;
import super::view::view;

struct Corner {
    // Relative to the eye.
    position: vec3f,
    // The square roots of its linear RGBA.
    roots: u32,
}

@group(1) @binding(0) var<storage> corners: array<Corner>;

struct Marked {
    @builtin(position) clip: vec4f,
    @location(0) roots: vec4f,
}

@vertex
fn place_corner(@builtin(vertex_index) index: u32) -> Marked {
    return Marked(view.to_clip * vec4f(corners[index].position, 1.0), unpack4x8unorm(corners[index].roots));
}

@fragment
fn mark(@location(0) roots: vec4f) -> @location(0) vec4f {
    let colour = saturate(roots * roots);
    return vec4f(to_target(colour.rgb).rgb, colour.a);
}
